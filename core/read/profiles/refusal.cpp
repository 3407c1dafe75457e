#include "warpfit/read/profiles/refusal.hpp"

#include "warpfit/read/registry.hpp"
#include "warpfit/support/error.hpp"

namespace warpfit {

void refuse(const InputFile& input, Sink& sink, const std::string& reason) {
    if (input.isChosen) {
        throw InputError(reason);
    }
    sink.passOver(input.name, reason);
}

void refuseText(const InputFile& input, Sink& sink, const std::string& reason) {
    // In a folder, the registry passes it over if nothing reads it.
    if (!input.isChosen || sink.additions() > 0) {
        return;
    }
    InputFile trial = input;
    trial.isChosen = false;
    Sink found(sink.request());
    readInput(trial, found);
    if (found.additions() == 0) {
        throw InputError(reason);
    }
}

} // namespace warpfit
