#include "warpfit/read/profiles/nsight_report.hpp"

#include "warpfit/read/profiles/nsight_csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

bool isNsightReport(std::string_view head) {
    return head.starts_with(std::string_view("NVR\0", 4));
}

void readNsightReport(const InputFile& input, Sink& sink) {
    const OpenOptions& options = sink.options();
    if (!input.isChosen) {
        sink.warn(input.name, "it is an Nsight Compute report, which is read only when it is opened by itself");
        sink.passOver(input.name, "it is an Nsight Compute report");
    } else if (!options.importNsightReport || input.path.empty()) {
        throw InputError("it is an Nsight Compute report; export it with: " +
                         nsightExportCommand(input.path.empty() ? "report.ncu-rep" : input.path));
    } else {
        InputFile exported = input;
        exported.bytes = Bytes(options.importNsightReport(input.path, options.stop));
        readNsightCsv(exported, sink);
    }
}

std::string nsightExportCommand(const std::filesystem::path& report) {
    return fmt::format("ncu --import {} --csv --page raw --print-units base > {}", shellWord(report.string()),
                       shellWord(std::filesystem::path(report).replace_extension(".csv").string()));
}

} // namespace warpfit
