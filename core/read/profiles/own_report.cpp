#include "warpfit/read/profiles/own_report.hpp"

#include "warpfit/support/error.hpp"

namespace warpfit {

bool OwnReport::isToBeExported(const InputFile& input, bool hasExporter, Sink& sink) const {
    const std::string what = "it is an " + std::string(profiler) + " report";
    if (!input.isChosen) {
        sink.warn(input.name, what + ", which is read only when it is opened by itself");
        sink.passOver(input.name, what);
        return false;
    }
    if (!hasExporter || input.path.empty()) {
        throw InputError(what + "; export it with: " + exportCommand(input.path.empty() ? exampleName : input.path));
    }
    return true;
}

} // namespace warpfit
