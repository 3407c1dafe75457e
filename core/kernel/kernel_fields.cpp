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

/// A member of Kernel, of KernelFit, or of the fit's KernelRun.
template <auto Member>
FieldValue member(const Kernel& kernel, const KernelFit& fit) {
    if constexpr (std::is_invocable_v<decltype(Member), const Kernel&>) {
        return valueOf(std::invoke(Member, kernel));
    } else if constexpr (std::is_invocable_v<decltype(Member), const KernelFit&>) {
        return valueOf(std::invoke(Member, fit));
    } else {
        return fit.run ? valueOf(std::invoke(Member, *fit.run)) : nullptr;
    }
}

std::optional<Extent> gridOf(const KernelRun& run) {
    return run.shape.grid;
}

bool isSharedRounded(const KernelFit& fit) {
    return fit.run && fit.run->shape.sharedToleranceBytes > 0;
}

int sharedBytesOf(const Kernel& kernel, const KernelFit& fit) {
    return kernel.staticSharedBytes + dynamicSharedBytesOf(kernel, fit.run.get()).value_or(0);
}

std::string sharedText(const Kernel& kernel, const KernelFit& fit) {
    return fmt::format("{}{}", isSharedRounded(fit) ? "≈" : "", sharedBytesOf(kernel, fit));
}

std::string threadsText(const Kernel& /*kernel*/, const KernelFit& fit) {
    constexpr std::array sources{"file", "bound", "yours"};
    return fmt::format("{} ({})", fit.threads, sources.at(static_cast<std::size_t>(fit.threadsSource)));
}

std::string plainerThreadsText(const Kernel& /*kernel*/, const KernelFit& fit) {
    constexpr std::array sources{"recorded", "launch bound", "assumed"};
    return fmt::format("{} ({})", fit.threads, sources.at(static_cast<std::size_t>(fit.threadsSource)));
}

/// Spills go to the stack, so a binary without one has none.
std::string plainerSpillsText(const Kernel& kernel, const KernelFit& /*fit*/) {
    if (const auto bytes = kernel.allSpillBytes()) {
        return std::to_string(*bytes);
    }
    if (!kernel.stackBytes) {
        return "-";
    }
    return kernel.maySpill() ? "possible" : "none";
}

std::string tensorColumnsText(const Kernel& kernel, const KernelFit& /*fit*/) {
    if (!kernel.usesTensorMemory) {
        return "-";
    }
    return kernel.tensorColumns ? std::to_string(*kernel.tensorColumns) : "some";
}

std::string gridText(const Kernel& /*kernel*/, const KernelFit& fit) {
    const auto grid = fit.run ? fit.run->shape.grid : std::nullopt;
    return grid ? grid->toString() : "-";
}

std::string totalTimeText(const Kernel& /*kernel*/, const KernelFit& fit) {
    const auto totalNs = fit.run ? fit.run->totalNs : std::nullopt;
    return totalNs ? formatDuration(*totalNs) : "-";
}

FieldValue clusterValue(const Kernel& kernel, const KernelFit& fit) {
    return valueOf(kernel.cluster || !fit.run ? kernel.cluster : fit.run->shape.cluster);
}

using enum KernelField::Shown;

// clang-format off
constexpr auto table = std::to_array<KernelField>({
    {.key = "symbol", .value = member<&Kernel::symbol>},
    {.key = "name", .title = "Kernel", .meaning = "Its name, shortened. Click it for the full one", .value = member<&Kernel::name>, .isNumber = false},
    {.key = "architecture", .title = "Target", .meaning = "The architecture that it was compiled for",
     .value = member<&Kernel::target>, .isNumber = false, .usualLetters = 7},
    {.key = "registers", .diffLabel = "registers", .title = "Registers", .meaning = "Registers per thread",
     .value = [](auto& kernel, auto&) { return kernel.hasRegisterCount ? valueOf(kernel.registers) : nullptr; }},
    {.key = "static_shared_bytes", .diffLabel = "static shared", .value = member<&Kernel::staticSharedBytes>},
    {.key = "dynamic_shared_bytes", .diffLabel = "dynamic shared",
     .value = [](auto& kernel, auto& fit) { return valueOf(dynamicSharedBytesOf(kernel, fit.run.get())); }},
    {.title = "Shared",
     .meaning = "Bytes of shared memory per block: static, plus dynamic where it is recorded. ≈ marks a rounded value",
     .value = [](auto& kernel, auto& fit) { return valueOf(sharedBytesOf(kernel, fit)); },
     .ownText = sharedText, .usualLetters = 7},
    {.title = "Tensor", .meaning = "Columns of tensor memory (TMEM) per block. A binary shows only that it uses some",
     .value = [](auto& kernel, auto&) { return kernel.usesTensorMemory ? valueOf(kernel.tensorColumns) : nullptr; },
     .ownText = tensorColumnsText, .shown = IfTensorMemory},
    {.key = "barriers", .diffLabel = "barriers", .value = member<&Kernel::barriers>},
    {.key = "stack_bytes", .diffLabel = "stack", .title = "Stack",
     .meaning = "The stack frame: bytes of local memory per thread, for arrays, calls and spilled registers",
     .value = member<&Kernel::stackBytes>, .shown = IfCompiled},
    {.key = "spill_store_bytes", .value = member<&Kernel::spillStoreBytes>},
    {.diffLabel = "spill bytes", .title = "Spills",
     .meaning = "Bytes of spill stores, as ptxas -v prints them, with those of called functions. A binary records only "
                "the stack frame, so with one, spills are possible; Show Source finds them",
     .value = member<&Kernel::allSpillBytes>, .plainerText = plainerSpillsText, .shown = IfCompiled, .usualLetters = 7},
    {.key = "launch_bound_threads", .diffLabel = "launch bound", .value = member<&Kernel::launchBoundThreads>},
    {.key = "cluster", .diffLabel = "cluster", .value = clusterValue},
    {.key = "threads", .diffLabel = "threads", .title = "Threads",
     .meaning = "Threads per block: recorded by a profiler or Triton, the most that its __launch_bounds__ allow, "
                "or assumed from the box above",
     .value = member<&KernelFit::threads>, .ownText = threadsText, .plainerText = plainerThreadsText,
     .usualLetters = 19},
    {.key = "threads_source",
     .value = [](auto&, auto& fit) { return valueOf(std::string(threadsSourceKey(fit.threadsSource))); }},
    {.key = "blocks_per_sm",
     .value = [](auto&, auto& fit) { return fit.occupancy ? valueOf(fit.occupancy->blocksPerSm) : nullptr; }},
    {.key = "occupancy", .title = "Occupancy",
     .meaning = "Theoretical occupancy: the active warps of an SM, as a share of its maximum",
     .value = member<&KernelFit::fraction>, .ownText = [](auto&, auto& fit) { return occupancyText(fit); },
     .usualLetters = 13},
    {.key = "limiters", .title = "Limited by", .meaning = "The resource that keeps another block from fitting on an SM",
     .value = [](auto&, auto& fit) { return fit.occupancy ? valueOf(limiterKeys(fit.occupancy->limiters())) : nullptr; },
     .ownText = [](auto&, auto& fit) { return fit.occupancy ? limiterNames(fit.occupancy->limiters()) : "-"; },
     .isNumber = false, .usualLetters = 23},
    {.key = "just_past_cliff",
     .value = [](auto&, auto& fit) { return fit.occupancy ? valueOf(fit.isJustPastCliff) : nullptr; }},
    {.key = "grid", .title = "Grid", .meaning = "Blocks in the profiled launch", .value = member<gridOf>,
     .ownText = gridText, .shown = IfKnown, .usualLetters = 7},
    {.title = "With grid", .meaning = "The occupancy of a busy SM, which is lower if the grid has too few blocks to fill it",
     .value = member<&KernelFit::reachableOccupancy>, .shown = IfProfiled},
    {.title = "Time", .meaning = "The total time of its launches in the profile", .value = member<&KernelRun::totalNs>,
     .ownText = totalTimeText, .shown = IfKnown, .usualLetters = 7},
    {.title = "Calls", .meaning = "How often the profile saw it launched",
     .value = member<&KernelRun::calls>, .shown = IfKnown},
    {.key = "profiler_occupancy", .title = "Nsight's", .meaning = "Theoretical occupancy as Nsight Compute gives it",
     .value = member<&KernelRun::profilerOccupancy>, .shown = IfKnown},
    {.key = "achieved_occupancy", .title = "Achieved", .meaning = "Achieved occupancy, as the profiler measured it",
     .value = member<&KernelRun::achievedOccupancy>, .shown = IfKnown},
    {.key = "shared_is_rounded", .value = member<isSharedRounded>},
    {.key = "uses_tensor_memory", .value = member<&Kernel::usesTensorMemory>},
    {.key = "file", .title = "File", .meaning = "Where the kernel was found", .value = member<&Kernel::file>,
     .shown = IfSeveralFiles, .isNumber = false, .usualLetters = 22},
    {.key = "callee_spill_store_bytes",
     .value = [](auto& kernel, auto&) { return kernel.spillStoreBytes ? valueOf(kernel.calleeSpillStoreBytes) : nullptr; }},
    {.key = "calls", .value = member<&KernelRun::calls>},
    {.key = "total_ns", .value = member<&KernelRun::totalNs>},
    {.key = "reachable_occupancy", .value = member<&KernelFit::reachableOccupancy>},
    {.key = "tensor_columns", .diffLabel = "tensor columns", .value = member<&Kernel::tensorColumns>},
    {.key = "max_blocks_per_sm",
     .value = [](auto&, auto& fit) { return fit.occupancy ? valueOf(fit.occupancy->mostBlocksPerSm()) : nullptr; }},
    {.key = "max_occupancy", .value = member<&KernelFit::highestFraction>},
    {.key = "origin", .value = [](auto& kernel, auto&) { return valueOf(std::string(originKey(originOf(kernel)))); }},
    {.key = "num_warps", .value = member<tritonWarpsOf>},
    {.key = "num_stages", .diffLabel = "num_stages", .value = member<&Kernel::pipelineStages>},
    {.key = "maxnreg", .diffLabel = "maxnreg", .value = member<&Kernel::registerCap>},
    {.key = "device", .value = [](auto&, auto& fit) { return fit.device ? valueOf(fit.device->text("name")) : nullptr; }},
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

bool KernelField::isShownFor(std::span<const Kernel> kernels, std::span<const KernelFit> fits) const {
    const auto isKnown = [&](const KernelFit& fit) {
        return !std::holds_alternative<std::nullptr_t>(value(kernels[&fit - fits.data()], fit));
    };
    switch (shown) {
    case IfCompiled:
        return fits.empty() || std::ranges::any_of(fits, [](const KernelFit& fit) {
                   return !fit.run || fit.run->hasCode || fit.run->shape.stackBytes;
               });
    case IfProfiled:
        return std::ranges::any_of(fits, [](const KernelFit& fit) { return fit.run && fit.run->shape.grid; });
    case IfTensorMemory: return std::ranges::any_of(kernels, &Kernel::usesTensorMemory);
    case IfKnown: return std::ranges::any_of(fits, isKnown);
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

} // namespace warpfit
