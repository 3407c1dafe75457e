#include "warpfit/read/profiles/systems_report.hpp"

#include "warpfit/read/profiles/systems_database.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

bool isSystemsReport(std::string_view head) {
    return head.starts_with("NVIDIA Tegra Profiler Report");
}

void readSystemsReport(const InputFile& input, Sink& sink) {
    const OpenOptions& options = sink.options();
    if (!input.isChosen) {
        sink.warn(input.name, "it is an Nsight Systems report, which is read only when it is opened by itself");
        sink.passOver(input.name, "it is an Nsight Systems report");
    } else if (!options.exportSystemsReport || input.path.empty()) {
        throw InputError("it is an Nsight Systems report; export it with: " +
                         systemsExportCommand(input.path.empty() ? "report.nsys-rep" : input.path));
    } else {
        InputFile exported = input;
        exported.bytes = options.exportSystemsReport(input.path, options.stop);
        readSystemsDatabase(exported, sink);
    }
}

std::string systemsExportCommand(const std::filesystem::path& report) {
    return fmt::format("nsys export --type sqlite --output {} {}",
                       shellWord(std::filesystem::path(report).replace_extension(".sqlite").string()),
                       shellWord(report.string()));
}

} // namespace warpfit
