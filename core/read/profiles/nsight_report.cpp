#include "warpfit/read/profiles/nsight_report.hpp"

#include "warpfit/read/profiles/nsight_csv.hpp"
#include "warpfit/read/profiles/own_report.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

bool isNsightReport(std::string_view head) {
    return head.starts_with(std::string_view("NVR\0", 4));
}

void readNsightReport(const InputFile& input, Sink& sink) {
    const OpenOptions& options = sink.options();
    constexpr OwnReport report{"Nsight Compute", "report.ncu-rep", nsightExportCommand};
    if (report.isToBeExported(input, options.importNsightReport != nullptr, sink)) {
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
