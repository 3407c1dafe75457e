#include "warpfit/read/profiles/systems_report.hpp"

#include "warpfit/read/profiles/own_report.hpp"
#include "warpfit/read/profiles/systems_database.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

bool isSystemsReport(std::string_view head) {
    return head.starts_with("NVIDIA Tegra Profiler Report");
}

void readSystemsReport(const InputFile& input, Sink& sink) {
    const OpenOptions& options = sink.options();
    constexpr OwnReport report{"Nsight Systems", "report.nsys-rep", systemsExportCommand};
    if (report.isToBeExported(input, options.exportSystemsReport != nullptr, sink)) {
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
