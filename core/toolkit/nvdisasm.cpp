#include "warpfit/toolkit/nvdisasm.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/scratch_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpfit {

std::string disassemble(std::string image, const CubinDebug& debug, Listing listing, const std::stop_token& stop) {
    const std::filesystem::path program = requireToolkitProgram("nvdisasm");
    const ScratchFolder folder;
    const std::filesystem::path cubin = folder.path() / "code.cubin";
    const auto run = [&] {
        writeFile(cubin, image);
        return runProcess(program,
                          {"--print-code", listing == Listing::SourceLines ? "-gi" : "--life-range-mode=count", "-fun",
                           fmt::format("{}", fmt::join(debug.functions, ",")), cubin.string()},
                          stop);
    };
    lowerFullRegisterCounts(image);
    ProcessResult result = run();
    if (!result.succeeded && contains(result.errors, "flow analysis is disabled") && relabelAsCuda13(image)) {
        result = run();
    }
    if (!result.succeeded) {
        const std::vector<std::string_view> lines = split(result.errors, "\n");
        const std::string_view last = lines.empty() ? "it gave no reason" : lines.back();
        throw InputError(fmt::format("{} could not read the code ({})", displayName(program),
                                     singleLine(trimmed(last.substr(last.find(':') + 1)))));
    }
    return std::move(result.output);
}

} // namespace warpfit
