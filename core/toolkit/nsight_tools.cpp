#include "warpfit/toolkit/nsight_tools.hpp"

#include "warpfit/read/input_file.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/scratch_folder.hpp"

#include <fmt/format.h>

#include <fstream>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

/// A path that cannot be taken for an option. What gzip or zstd packed is unpacked to `copy`: nsys does not do that,
/// nor do older versions of ncu for an .ncu-repz.
fs::path unpackedReport(const fs::path& report, const fs::path& copy, const std::stop_token& stop) {
    std::error_code ignored;
    const InputFile input{.bytes = fs::is_regular_file(report, ignored) ? Bytes::open(report, 0) : Bytes()};
    if (!input.isPacked()) {
        return fs::absolute(report);
    }
    const Stream bytes = limited(input.stream(), input_limits::memberBytes, "unpacked bytes");
    std::ofstream out(copy, std::ios::binary);
    for (std::string_view piece = bytes(); !piece.empty() && out; piece = bytes()) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        out << piece;
    }
    if (!out.flush()) {
        throw InputError("the temporary folder does not take the unpacked report; set TMPDIR");
    }
    return copy;
}

std::string complaintOf(const ProcessResult& result) {
    return std::string(trimmed(singleLine(shortened(result.errors + result.output, 400))));
}

} // namespace

std::string importNsightReport(const fs::path& report, const std::stop_token& stop) {
    const auto ncu = findToolkitProgram("ncu");
    if (!ncu) {
        throw UnavailableError(fmt::format("{} needs Nsight Compute's ncu, which is not on PATH. Where it is, run: {}",
                                           displayName(report), nsightExportCommand(report)));
    }
    const ScratchFolder folder;
    const fs::path plain = unpackedReport(report, folder.path() / "report.ncu-rep", stop);
    const ProcessResult result =
        runProcess(*ncu, {"--import", plain.string(), "--csv", "--page", "raw", "--print-units", "base"}, stop);
    if (!result.succeeded) {
        throw InputError("ncu could not import it: " + complaintOf(result));
    }
    return result.output;
}

Bytes exportSystemsReport(const fs::path& report, const std::stop_token& stop) {
    const auto nsys = findToolkitProgram("nsys");
    if (!nsys) {
        throw UnavailableError(fmt::format("{} needs Nsight Systems' nsys, which is not on PATH. Where it is, run: {}",
                                           displayName(report), systemsExportCommand(report)));
    }
    const ScratchFolder folder;
    const fs::path plain = unpackedReport(report, folder.path() / "report.nsys-rep", stop);
    const fs::path database = folder.path() / "report.sqlite";
    const ProcessResult result = runProcess(
        *nsys, {"export", "--type", "sqlite", "--output", database.string(), plain.string()}, stop, folder.path());
    std::error_code ignored;
    if (!result.succeeded || !fs::is_regular_file(database, ignored)) {
        throw InputError("nsys could not export it, as happens where nsys is older than the report: " +
                         complaintOf(result));
    }
    // An open file outlives its folder.
    return Bytes::open(database, 0);
}

} // namespace warpfit
