#include "warpfit/toolkit/ncu.hpp"

#include "warpfit/read/open_file.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/report_folder.hpp"

#include <fmt/format.h>

namespace warpfit {

std::string importNsightReport(const std::filesystem::path& report, const std::stop_token& stop) {
    const auto ncu = findToolkitProgram("ncu");
    if (!ncu) {
        throw UnavailableError(fmt::format("{} needs Nsight Compute's ncu, which is not on PATH. Where it is, run: {}",
                                           displayName(report), nsightExportCommand(report)));
    }
    // The absolute path cannot be taken for an option.
    std::filesystem::path plain = std::filesystem::absolute(report);
    // Older versions of ncu do not unpack an .ncu-repz themselves.
    std::optional<ReportFolder> folder;
    if (isPackedReport(report)) {
        plain = folder.emplace().path() / "report.ncu-rep";
        unpackReport(report, plain, stop);
    }
    const ProcessResult result =
        runProcess(*ncu, {"--import", plain.string(), "--csv", "--page", "raw", "--print-units", "base"}, stop);
    if (!result.succeeded) {
        throw InputError(fmt::format("ncu could not import it: {}",
                                     trimmed(singleLine(shortened(result.errors + result.output, 400)))));
    }
    return result.output;
}

} // namespace warpfit
