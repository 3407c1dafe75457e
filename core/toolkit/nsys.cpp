#include "warpfit/toolkit/nsys.hpp"

#include "warpfit/read/profiles/systems_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/report_folder.hpp"

#include <fmt/format.h>

namespace warpfit {

Bytes exportSystemsReport(const std::filesystem::path& report, const std::stop_token& stop) {
    const auto nsys = findToolkitProgram("nsys");
    if (!nsys) {
        throw UnavailableError(fmt::format("{} needs Nsight Systems' nsys, which is not on PATH. Where it is, run: {}",
                                           displayName(report), systemsExportCommand(report)));
    }
    const ReportFolder folder;
    // The absolute path cannot be taken for an option.
    std::filesystem::path plain = std::filesystem::absolute(report);
    if (isPackedReport(report)) {
        plain = folder.path() / "report.nsys-rep";
        unpackReport(report, plain, stop);
    }
    const std::filesystem::path database = folder.path() / "report.sqlite";
    const ProcessResult result = runProcess(
        *nsys, {"export", "--type", "sqlite", "--output", database.string(), plain.string()}, stop, folder.path());
    std::error_code ignored;
    if (!result.succeeded || !std::filesystem::is_regular_file(database, ignored)) {
        throw InputError(fmt::format("nsys could not export it, as happens where nsys is older than the report: {}",
                                     trimmed(singleLine(shortened(result.errors + result.output, 400)))));
    }
    // An open file outlives its folder.
    return Bytes::open(database, 0);
}

} // namespace warpfit
