#include "warpfit/kernel/kernel_fields.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace warpfit {
namespace {

template <typename T>
FieldValue valueOf(const T& value) {
    if constexpr (std::is_same_v<T, Extent>) {
        return value.count();
    } else if constexpr (std::is_same_v<T, Target>) {
        return value.toString();
    } else if constexpr (requires { value.has_value(); }) {
        return value ? valueOf(*value) : nullptr;
    } else {
        return value;
    }
}

/// A member of Kernel or of KernelFit.
template <auto Member>
FieldValue of(const Kernel& kernel, const KernelFit& fit) {
    if constexpr (std::is_invocable_v<decltype(Member), const Kernel&>) {
        return valueOf(std::invoke(Member, kernel));
    } else {
        return valueOf(std::invoke(Member, fit));
    }
}

std::string tensorColumnsText(const Kernel& kernel) {
    if (!kernel.usesTensorMemory) {
        return "-";
    }
    return kernel.tensorColumns ? std::to_string(*kernel.tensorColumns) : "some";
}

using K = const Kernel&;
using F = const KernelFit&;
using enum KernelField::Shown;

// clang-format off
constexpr auto table = std::to_array<KernelField>({
    {.key = "symbol", .value = of<&Kernel::symbol>},
    {.key = "name", .title = "Kernel", .meaning = "The demangled name", .value = of<&Kernel::name>, .isNumber = false},
    {.key = "architecture", .title = "Target", .meaning = "The architecture that it was compiled for",
     .value = of<&Kernel::target>, .isNumber = false, .usualLetters = 7},
    {.key = "registers", .diffLabel = "registers", .title = "Registers", .meaning = "Registers per thread",
     .value = [](K kernel, F) { return kernel.hasRegisterCount ? valueOf(kernel.registers) : nullptr; }},
    {.key = "static_shared_bytes", .diffLabel = "static shared", .value = of<&Kernel::staticSharedBytes>},
    {.key = "dynamic_shared_bytes", .diffLabel = "dynamic shared", .value = of<&Kernel::dynamicSharedBytes>},
    {.title = "Shared",
     .meaning = "Bytes per block: static, plus dynamic where the file records it. ≈ marks a rounded value",
     .value = [](K kernel, F) { return valueOf(kernel.staticSharedBytes + kernel.dynamicSharedBytes.value_or(0)); },
     .ownText = [](K kernel, F) { return sharedText(kernel); }, .usualLetters = 7},
    {.title = "Tensor", .meaning = "Columns of tensor memory per block. A binary shows only that there are some",
     .value = [](K kernel, F) { return kernel.usesTensorMemory ? valueOf(kernel.tensorColumns) : nullptr; },
     .ownText = [](K kernel, F) { return tensorColumnsText(kernel); }, .shown = IfTensorMemory},
    {.key = "barriers", .diffLabel = "barriers", .value = of<&Kernel::barriers>},
    {.key = "stack_bytes", .diffLabel = "stack", .title = "Stack",
     .meaning = "Bytes of local memory per thread, spills included",
     .value = of<&Kernel::stackBytes>, .shown = IfCompiled},
    {.key = "spill_store_bytes", .value = of<&Kernel::spillStoreBytes>},
    {.diffLabel = "spill bytes", .title = "Spills",
     .meaning = "Bytes of spill stores, with those of called functions. Only build logs record them",
     .value = of<&Kernel::allSpillBytes>, .shown = IfCompiled},
    {.key = "launch_bound_threads", .diffLabel = "launch bound", .value = of<&Kernel::launchBoundThreads>},
    {.key = "cluster", .diffLabel = "cluster", .value = of<&Kernel::cluster>},
    {.key = "threads", .diffLabel = "threads", .title = "Threads",
     .meaning = "The block size: recorded in the file, the kernel's launch bound, or yours",
     .value = of<&KernelFit::threads>, .ownText = [](K, F fit) { return threadsText(fit); }, .usualLetters = 11},
    {.key = "threads_source",
     .value = [](K, F fit) { return valueOf(std::string(threadsSourceKey(fit.threadsSource))); }},
    {.key = "blocks_per_sm",
     .value = [](K, F fit) { return fit.occupancy ? valueOf(fit.occupancy->blocksPerSm) : nullptr; }},
    {.key = "occupancy", .title = "Occupancy", .meaning = "Resident warps over the SM's most, by Warpfit's model",
     .value = of<&KernelFit::fraction>, .ownText = [](K, F fit) { return occupancyText(fit); },
     .usualLetters = 13},
    {.key = "limiters", .title = "Limited by", .meaning = "What stops another block from fitting",
     .value = [](K, F fit) { return fit.occupancy ? valueOf(limiterKeys(fit.occupancy->limiters())) : nullptr; },
     .ownText = [](K, F fit) { return fit.occupancy ? limiterNames(fit.occupancy->limiters()) : "-"; },
     .isNumber = false, .usualLetters = 23},
    {.key = "just_past_cliff",
     .value = [](K, F fit) { return fit.occupancy ? valueOf(fit.isJustPastCliff) : nullptr; }},
    {.key = "grid", .title = "Grid", .meaning = "Blocks in the profiled launch", .value = of<&Kernel::grid>,
     .ownText = [](K kernel, F) { return kernel.grid ? kernel.grid->toString() : "-"; }, .shown = IfKnown,
     .usualLetters = 7},
    {.title = "Reaches", .meaning = "The occupancy that this grid gives a busy SM",
     .value = of<&KernelFit::reachableOccupancy>, .shown = IfProfiled},
    {.title = "Time", .meaning = "The time of its launches in the open profile", .value = of<&Kernel::totalNs>,
     .ownText = [](K kernel, F) { return kernel.totalNs ? formatDuration(*kernel.totalNs) : "-"; }, .shown = IfKnown,
     .usualLetters = 7},
    {.title = "Calls", .meaning = "The number of those launches", .value = of<&Kernel::calls>, .shown = IfKnown},
    {.key = "profiler_occupancy", .title = "Profiler's", .meaning = "The profiler's own theoretical occupancy",
     .value = of<&Kernel::profilerOccupancy>, .shown = IfKnown},
    {.key = "achieved_occupancy", .title = "Achieved", .meaning = "The occupancy that the profiler measured",
     .value = of<&Kernel::achievedOccupancy>, .shown = IfKnown},
    {.key = "shared_is_rounded", .value = of<&Kernel::sharedIsRounded>},
    {.key = "uses_tensor_memory", .value = of<&Kernel::usesTensorMemory>},
    {.key = "file", .title = "File", .meaning = "Where the kernel was found", .value = of<&Kernel::file>,
     .shown = IfSeveralFiles, .isNumber = false, .usualLetters = 22},
    {.key = "callee_spill_store_bytes",
     .value = [](K kernel, F) { return kernel.spillStoreBytes ? valueOf(kernel.calleeSpillStoreBytes) : nullptr; }},
    {.key = "calls", .value = of<&Kernel::calls>},
    {.key = "total_ns", .value = of<&Kernel::totalNs>},
    {.key = "reachable_occupancy", .value = of<&KernelFit::reachableOccupancy>},
    {.key = "tensor_columns", .diffLabel = "tensor columns", .value = of<&Kernel::tensorColumns>},
    {.key = "max_blocks_per_sm",
     .value = [](K, F fit) { return fit.occupancy ? valueOf(fit.occupancy->mostBlocksPerSm()) : nullptr; }},
    {.key = "max_occupancy", .value = of<&KernelFit::highestFraction>},
    {.key = "origin", .value = [](K kernel, F) { return valueOf(std::string(originKey(originOf(kernel)))); }},
    {.key = "num_warps", .value = [](K kernel, F) { return valueOf(tritonWarpsOf(kernel)); }},
    {.key = "num_stages", .diffLabel = "num_stages", .value = of<&Kernel::pipelineStages>},
    {.key = "maxnreg", .diffLabel = "maxnreg", .value = of<&Kernel::registerCap>},
});
// clang-format on

} // namespace

std::string KernelField::text(const Kernel& kernel, const KernelFit& fit) const {
    if (ownText != nullptr) {
        return ownText(kernel, fit);
    }
    FieldValue held = value(kernel, fit);
    if (const auto* number = std::get_if<std::int64_t>(&held)) {
        return std::to_string(*number);
    }
    if (const auto* fraction = std::get_if<double>(&held)) {
        return formatPercent(*fraction);
    }
    auto* words = std::get_if<std::string>(&held);
    return words != nullptr ? std::move(*words) : "-";
}

bool KernelField::isShownFor(std::span<const Kernel> kernels) const {
    const auto wasProfiled = [](K kernel) { return kernel.grid && !kernel.stackBytes; };
    const auto isKnown = [this](K kernel) { return !std::holds_alternative<std::nullptr_t>(value(kernel, {})); };
    switch (shown) {
    case IfCompiled: return kernels.empty() || !std::ranges::all_of(kernels, wasProfiled);
    case IfProfiled: return std::ranges::any_of(kernels, [](K kernel) { return kernel.grid.has_value(); });
    case IfTensorMemory: return std::ranges::any_of(kernels, &Kernel::usesTensorMemory);
    case IfKnown: return std::ranges::any_of(kernels, isKnown);
    case IfSeveralFiles:
        return std::ranges::adjacent_find(kernels, std::ranges::not_equal_to(), &Kernel::file) != kernels.end();
    case Always: break;
    }
    return !title.empty();
}

std::span<const KernelField> kernelFields() {
    return table;
}

std::string occupancyText(const KernelFit& fit) {
    if (fit.cannotLaunch()) {
        return "cannot launch";
    }
    return fit.occupancy ? percentText(*fit.occupancy) : "-";
}

std::string sharedText(const Kernel& kernel) {
    return fmt::format("{}{}", kernel.sharedIsRounded ? "≈" : "",
                       kernel.staticSharedBytes + kernel.dynamicSharedBytes.value_or(0));
}

std::string threadsText(const KernelFit& fit) {
    constexpr std::array sources{"file", "bound", "yours"};
    return fmt::format("{} ({})", fit.threads, sources.at(static_cast<std::size_t>(fit.threadsSource)));
}

} // namespace warpfit
