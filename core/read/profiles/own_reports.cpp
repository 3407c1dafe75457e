// A profiler's own file, which only its program can turn into something that we read.
#include "warpfit/read/readers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

/// False for a member of a folder or archive, which it passes over. Throws InputError, with the command to run, if
/// there is no exporter or no file to give it.
bool isToBeExported(const InputFile& input, const std::string& what, bool hasExporter, const std::string& command,
                    Sink& sink) {
    if (!input.isChosen) {
        sink.warn(input.name, what + ", which is read only when it is opened by itself");
        sink.passOver(input.name, what);
        return false;
    }
    if (!hasExporter || input.path.empty()) {
        throw InputError(what + "; export it with: " + command);
    }
    return true;
}

} // namespace

bool isNsightReport(std::string_view head) {
    return head.starts_with(std::string_view("NVR\0", 4));
}

void readNsightReport(const InputFile& input, Sink& sink) {
    const OpenOptions& options = sink.options();
    if (isToBeExported(input, "it is an Nsight Compute report", options.importNsightReport != nullptr,
                       nsightExportCommand(input.path.empty() ? "report.ncu-rep" : input.path), sink)) {
        InputFile exported = input;
        exported.bytes = Bytes(options.importNsightReport(input.path, options.stop));
        readNsightCsv(exported, sink);
    }
}

std::string nsightExportCommand(const std::filesystem::path& report) {
    return fmt::format("ncu --import {} --csv --page raw --print-units base > {}", shellWord(report.string()),
                       shellWord(std::filesystem::path(report).replace_extension(".csv").string()));
}

bool isSystemsReport(std::string_view head) {
    return head.starts_with("NVIDIA Tegra Profiler Report");
}

void readSystemsReport(const InputFile& input, Sink& sink) {
    const OpenOptions& options = sink.options();
    if (isToBeExported(input, "it is an Nsight Systems report", options.exportSystemsReport != nullptr,
                       systemsExportCommand(input.path.empty() ? "report.nsys-rep" : input.path), sink)) {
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
