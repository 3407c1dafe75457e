#include "warpfit/device/architecture.hpp"
#include "warpfit/read/logs/passages.hpp"
#include "warpfit/read/logs/tool_messages.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include "warpfit/kernel/refusal.hpp"
#include "warpfit/read/readers.hpp"
#include <algorithm>
#include <ranges>

namespace warpfit {
namespace {

std::optional<int> countAfter(std::string_view text, std::string_view label) {
    constexpr std::size_t mostDigits = 9;
    const auto at = text.find(label);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + label.size());
    text = text.substr(0, text.find_first_not_of("0123456789"));
    const auto count = text.size() <= mostDigits ? toInteger(text) : std::nullopt;
    return count ? std::optional(static_cast<int>(*count)) : std::nullopt;
}

/// The name in the traceback's last `name[grid](…)`.
std::string launchedName(std::string_view traceback) {
    const auto rows = split(traceback, "\n");
    for (const std::string_view row : std::views::reverse(rows)) {
        const auto bracket = std::min(row.find("[grid"), row.find("[("));
        if (bracket == std::string_view::npos || !contains(row.substr(bracket), "](")) {
            continue;
        }
        const std::string_view called = row.substr(0, bracket);
        const auto start =
            std::find_if(called.rbegin(), called.rend(), [](char c) { return !isSymbolCharacter(c) || c == '.'; });
        if (start != called.rbegin()) {
            return {start.base(), called.end()};
        }
    }
    return "triton_kernel";
}

/// Inductor's autotuner names the configuration that it gave up.
void readTritonChoice(std::string_view packed, Kernel& kernel) {
    constexpr std::string_view opening = "mayhelp.forbenchmarkchoice";
    const auto at = packed.find("mayhelp.");
    if (at == std::string_view::npos || !packed.substr(at).starts_with(opening)) {
        return;
    }
    const std::string_view choice = packed.substr(at, packed.find(')', at) - at);
    kernel.pipelineStages = countAfter(choice, "num_stages=");
    if (const auto warps = countAfter(choice, "num_warps="); warps && !kernel.tritonThreads) {
        kernel.tritonThreads = kernel.requiredThreads = std::int64_t{*warps} * threadsPerWarp;
    }
}

/// "shared memory, Required: 131072, Hardware limit: 101376." Inductor checks only shared memory, has no commas, and
/// puts the kernel's name first. Absent if the text is no such error.
std::optional<Kernel> refusedTritonKernel(const Passage& passage) {
    constexpr std::size_t longestSubjectBytes = 300;
    const std::string packed = withoutBlanks(passage.after);
    const auto figures = packed.find("Required:");
    const std::string_view before =
        passage.before.substr(passage.before.size() - std::min<std::size_t>(passage.before.size(), 16));
    if (figures > longestSubjectBytes || !withoutBlanks(before).ends_with("outof")) {
        return std::nullopt;
    }
    const std::string subject = packed.substr(0, figures);
    const auto required = countAfter(packed, "Required:");
    const auto limit = countAfter(packed, "Hardwarelimit:");
    if (!required) {
        return std::nullopt;
    }
    // Every such limit is a multiple of 32, and few of their first digits are.
    if (!limit || *limit == 0 || *limit % threadsPerWarp != 0 || *required <= *limit) {
        throw InputError("Triton's out-of-resource error in it is cut short or garbled; paste its whole line");
    }
    Kernel kernel{.symbol = launchedName(passage.before), .isTriton = true, .hasRegisterCount = false};
    if (subject == "threads,") {
        kernel.tritonThreads = *required;
        kernel.launchBoundThreads = limit;
        kernel.refusal = {Refusal::Resource::Threads, *limit};
    } else if (subject == "tensormemory,") {
        kernel.usesTensorMemory = true;
        kernel.tensorColumns = required;
        kernel.refusal = {Refusal::Resource::TensorColumns, *limit};
    } else if (subject == "sharedmemory," || std::ranges::all_of(subject, isSymbolCharacter)) {
        kernel.tritonSharedBytes = required;
        kernel.refusal = {Refusal::Resource::DynamicShared, *limit};
        if (subject != "sharedmemory," && subject != "sharedmemory" && !subject.empty()) {
            kernel.symbol = subject;
        }
    } else {
        throw InputError(fmt::format("Triton ran out of {}, which is no resource that Warpfit models",
                                     inQuotes(trimmed(passage.after.substr(0, passage.after.find(','))))));
    }
    readTritonChoice(packed, kernel);
    validate(kernel);
    return kernel;
}

std::string tritonRefusalText(const Kernel& kernel, const Refusal& refusal) {
    return fmt::format("Triton refused {}: a block needs {}", inQuotes(kernel.symbol), refusalExcess(kernel, refusal));
}

} // namespace

bool hasTritonError(std::string_view head) {
    return contains(head, "resource:");
}

void readTritonErrors(const InputFile& input, Sink& sink) {
    // Sources and notes quote it, and an autotuner's log has it for choices that nobody needs.
    if (!input.isChosen) {
        return;
    }
    std::vector<Kernel> kernels;
    std::set<std::string> said;
    forEachPassage(input.lines(), "resource:", [&](const Passage& passage) {
        try {
            const auto kernel = refusedTritonKernel(passage);
            if (!kernel || !kernel->refusal) {
                return;
            }
            if (const auto [text, isNew] = said.insert(tritonRefusalText(*kernel, *kernel->refusal)); isNew) {
                sink.addGap(input.name, *text);
                kernels.push_back(*kernel);
            }
        } catch (const InputError& error) {
            if (said.insert(error.what()).second) {
                sink.fail(input.name, error.what());
            }
        }
        input_limits::check(said.size(), input_limits::shapes, "different errors");
    });
    if (!kernels.empty()) {
        sink.addKernels(input, std::move(kernels));
    }
}

} // namespace warpfit
