#include "warpfit/workload/kernel_gate.hpp"

#include "warpfit/build/gate.hpp"
#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace warpfit {
namespace {

struct GatedKernel {
    const Kernel& kernel;
    const KernelFit& fit;
    const LaunchChoice& choice;
    const KernelGate& gate;
    BlockSizeTrials& trials;

    [[nodiscard]] bool wasGiven(Input input) const { return std::ranges::count(choice.overrides, input) > 0; }
};

/// Both are empty for a pass.
struct KernelRuling {
    std::string failure;
    std::string_view obstacle;
};

std::string gatedBlockSize(const GatedKernel& gated) {
    const bool isAssumed = isBlockSizeAssumed(gated.fit, gated.choice);
    return fmt::format("with {}{}", formatCount(gated.fit.threads, "thread"), isAssumed ? " (assumed)" : "");
}

/// Why the fit is unknown, or only the best case.
std::string_view whyFitProvesNothing(const GatedKernel& gated) {
    const Kernel& kernel = gated.kernel;
    if (!gated.fit.occupancy) {
        return "the architecture is unknown or not modelled; name a modelled --device";
    }
    if (!kernel.hasRegisterCount) {
        return "an error message gives no register count";
    }
    if (!dynamicSharedBytesOf(kernel, gated.fit.run.get()) && !gated.wasGiven(Input::DynamicShared) &&
        originOf(kernel) == KernelOrigin::Triton) {
        return "Triton's shared memory is in the JSON beside its cubin; add that, or give --dynamic-shared";
    }
    return {};
}

KernelRuling ruleOnLaunch(const GatedKernel& gated) {
    if (!gated.fit.cannotLaunch()) {
        return {.obstacle = whyFitProvesNothing(gated)};
    }
    const auto causes = whyItCannotLaunch(gated.kernel, gated.fit, gated.choice);
    std::string reason = "cannot launch " + gatedBlockSize(gated);
    if (!causes.empty()) {
        reason += ". " + causes.front().substr(0, causes.front().find_last_not_of('.') + 1);
    }
    return {reason};
}

KernelRuling ruleOnSpills(const GatedKernel& gated) {
    if (const auto bytes = gated.kernel.allSpillBytes()) {
        return {*bytes > 0 ? "spills " + formatCount(*bytes, "byte") : ""};
    }
    if (const auto bytes = gated.kernel.stackBytes) {
        return {*bytes > 0 ? fmt::format("has a stack of {}: spills or local arrays", formatCount(*bytes, "byte"))
                           : ""};
    }
    return {.obstacle = "the file records neither spill bytes nor a stack size"};
}

KernelRuling ruleOnOccupancy(const GatedKernel& gated) {
    const KernelFit& fit = gated.fit;
    if (fit.cannotLaunch()) {
        const bool isExplained = std::ranges::count(gated.gate.checks, KernelCheck::Launch) > 0;
        return isExplained ? KernelRuling{"has no occupancy, as it cannot launch"} : ruleOnLaunch(gated);
    }
    // As it is printed, so that two thirds meet 66.67.
    const auto isTooLow = [least = gated.gate.leastOccupancyPercent](double fraction) {
        return std::max(fraction * 100, std::round(fraction * 10'000) / 100) < least;
    };
    if (fit.occupancy && gated.kernel.hasRegisterCount && isTooLow(fit.occupancy->highestFraction())) {
        return {fmt::format("has an occupancy of {} {}, under {} %", occupancyText(fit), gatedBlockSize(gated),
                            gated.gate.leastOccupancyPercent)};
    }
    if (fit.isRange() && isTooLow(fit.fraction().value_or(0))) {
        return {.obstacle = unknownColumnsObstacle};
    }
    if (whyFitProvesNothing(gated).empty() && isBlockSizeAssumed(fit, gated.choice) &&
        std::ranges::any_of(gated.trials.occupanciesOf(gated.kernel, fit, gated.choice),
                            [&isTooLow](double fraction) { return fraction > 0 && isTooLow(fraction); })) {
        return {.obstacle = unknownBlockSizeObstacle};
    }
    return {.obstacle = whyFitProvesNothing(gated)};
}

struct KernelCheckRow {
    std::string_view key;
    KernelRuling (*rule)(const GatedKernel&);
};

constexpr std::array<KernelCheckRow, allKernelChecks.size()> kernelCheckRows{{
    {"launch", ruleOnLaunch},
    {"spills", ruleOnSpills},
    {"occupancy", ruleOnOccupancy},
}};

/// Without an earlier build to say what mattered, this is all that is known to be code and gave no kernels.
std::vector<std::string> codeLeftOut(const Build& build) {
    constexpr std::array signsOfCode{"no code for", "no machine code", "only as PTX",
                                     "unlinked",    "Windows binary",  "build in it failed"};
    std::vector<std::string> parts = build.errors;
    parts.insert(parts.end(), build.gaps.begin(), build.gaps.end());
    std::set<std::string_view> files;
    for (const Kernel& kernel : build.kernels) {
        files.insert(kernel.file);
    }
    for (const std::string& root : build.roots) {
        if (const auto inside = files.lower_bound(root); inside == files.end() || !inside->starts_with(root)) {
            std::ranges::copy_if(build.warnings, std::back_inserter(parts),
                                 [&root](const std::string& warning) { return warning.starts_with(root); });
        }
    }
    for (const auto& [file, passedOver] : build.passedOver) {
        const bool lacksItsCubin =
            contains(passedOver.reason, "Triton's metadata") && !files.contains(replaced(file, ".json", ".cubin"));
        if (lacksItsCubin || std::ranges::any_of(signsOfCode, [&reason = passedOver.reason](auto sign) {
                return contains(reason, sign);
            })) {
            parts.push_back(fmt::format("{}: {}", file, passedOver.reason));
        }
    }
    dropRepeatedParts(parts);
    return parts;
}

} // namespace

std::string_view kernelCheckKey(KernelCheck check) {
    return kernelCheckRows.at(static_cast<std::size_t>(check)).key;
}

GateVerdict judgeKernels(const KernelList& list, const KernelGate& gate) {
    const std::vector<Kernel>& kernels = list.build->kernels;
    GateVerdict verdict{.unchecked = codeLeftOut(*list.build)};
    ObstacleTally obstacles;
    BlockSizeTrials trials;
    for (const KernelCheck check : gate.checks) {
        const KernelCheckRow& row = kernelCheckRows.at(static_cast<std::size_t>(check));
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            KernelRuling ruling = row.rule({kernels[i], list.fits[i], list.choice, gate, trials});
            if (!ruling.failure.empty()) {
                verdict.failures.push_back({i, check, std::move(ruling.failure)});
            }
            obstacles.add(row.key, ruling.obstacle, kernels[i]);
        }
    }
    obstacles.appendTo(verdict.unchecked);
    const auto assumed = std::ranges::count_if(
        list.fits, [&list](const KernelFit& fit) { return isBlockSizeAssumed(fit, list.choice); });
    if (assumed > 0 && gate.checks != std::vector{KernelCheck::Spills}) {
        verdict.notes.push_back(
            fmt::format("The file gives no block size, so {} threads are assumed; --threads sets it ({})",
                        list.choice.launch.threads.count(), formatCount(assumed, "kernel")));
    }
    if (kernels.empty()) {
        verdict.unchecked.emplace_back("everything, because there are no kernels");
    }
    std::ranges::move(list.workload->unreadParts(), std::back_inserter(verdict.unchecked));
    return verdict;
}

} // namespace warpfit
