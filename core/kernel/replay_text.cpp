#include "warpfit/kernel/replay_text.hpp"

#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

std::string dim3Text(const Extent& extent) {
    if (extent.isFlat()) {
        return std::to_string(extent.x);
    }
    return fmt::format("dim3({}, {}{})", extent.x, extent.y, extent.z > 1 ? fmt::format(", {}", extent.z) : "");
}

/// As source names the kernel: with its template arguments, and without its parameters.
std::string callableName(std::string_view name) {
    const NameParts parts = namePartsOf(name);
    return parts.arguments.empty() ? parts.qualified : fmt::format("{}<{}>", parts.qualified, parts.arguments);
}

std::string timeAndGain(const VariantTiming& timing) {
    return fmt::format("{} against {} ({})", formatDuration(timing.timeNs), formatDuration(timing.asRunNs),
                       speedupText(timing.speedup()));
}

bool ranToItsEnd(const TimedVariant& variant) {
    return variant.timing.has_value();
}

/// What the variants with fewer blocks say about occupancy. Empty if there are none.
std::string fewerBlocksSentence(const Replay& replay) {
    const TimedVariant* fewestAsFast = nullptr;
    const TimedVariant* firstSlower = nullptr;
    for (const TimedVariant& variant : replay.variants) {
        if (variant.change.kind() != VariantKind::FewerBlocks || !variant.change.blocksPerSm || !variant.timing) {
            continue;
        }
        if (variant.timing->isFasterBeyondNoise()) {
            return fmt::format("With {} it takes {}, so its blocks get in each other's way.",
                               changeText(variant.change), timeAndGain(*variant.timing));
        }
        constexpr double leastLoss = 0.05;
        const bool isSlower = variant.timing->isSlowerBeyondNoise() && variant.timing->speedup() < 1 - leastLoss;
        if (isSlower && (firstSlower == nullptr || variant.blocksPerSm > firstSlower->blocksPerSm)) {
            firstSlower = &variant;
        } else if (!isSlower && (fewestAsFast == nullptr || variant.blocksPerSm < fewestAsFast->blocksPerSm)) {
            fewestAsFast = &variant;
        }
    }
    if (fewestAsFast != nullptr && (firstSlower == nullptr || firstSlower->blocksPerSm < fewestAsFast->blocksPerSm)) {
        return fmt::format("Occupancy does not limit this kernel: it is about as fast at {} as at {}.",
                           formatPercent(fewestAsFast->occupancy), formatPercent(replay.variants.front().occupancy));
    }
    if (firstSlower != nullptr) {
        return fmt::format("It needs its occupancy: at {} it takes {}.", formatPercent(firstSlower->occupancy),
                           timeAndGain(firstSlower->timing.value_or(VariantTiming())));
    }
    return {};
}

std::vector<std::string> adoptionSentences(const Replay& replay, const TimedVariant& best) {
    std::vector<std::string> sentences;
    if (best.change.registerCap && replay.origin == KernelOrigin::Triton) {
        sentences.emplace_back("maxnreg goes in the launch or its triton.Config.");
    } else if (best.change.registerCap) {
        sentences.push_back(fmt::format(
            "{} goes before the kernel's name{}. It needs CUDA 12.4{}.", "__maxnreg__",
            replay.hasOwnBounds ? ", in place of its own bounds" : "",
            best.equalBounds.empty() ? "" : fmt::format("; {} gives the same machine code", best.equalBounds)));
    }
    if (best.change.threads) {
        sentences.emplace_back(
            "The grid shown fits only this input, so compute yours from the new block size. Keep any stream argument.");
        sentences.emplace_back("Equal output on one input is evidence and no proof: check that the kernel is right "
                               "for this block size.");
    }
    return sentences;
}

} // namespace

std::string changeText(const VariantChange& change) {
    std::vector<std::string> parts;
    if (!change.code.empty()) {
        parts.push_back(change.code);
    }
    if (change.threads) {
        parts.push_back(change.threads->toString() + " threads");
    }
    if (change.registerCap) {
        parts.push_back("at most " + formatCount(*change.registerCap, "register"));
    }
    if (change.blocksPerSm) {
        parts.push_back(formatCount(*change.blocksPerSm, "block") + " per SM");
    }
    if (change.dynamicSharedBytes) {
        parts.push_back(formatExactBytes(*change.dynamicSharedBytes) + " of dynamic shared memory");
    }
    if (change.carveoutPercent) {
        parts.push_back(fmt::format("carve-out {} %", *change.carveoutPercent));
    }
    return parts.empty() ? "as run" : joined(parts, ", ");
}

std::string speedupText(double speedup) {
    return fmt::format("{:.2f}×", speedup);
}

std::string_view outputText(VariantOutput output) {
    constexpr std::array<std::string_view, variantOutputKeys.size()> texts{"same",   "differs",    "unstable",
                                                                           "faults", "never ends", "not checked"};
    return texts.at(static_cast<std::size_t>(output));
}

std::vector<std::string> linesToPaste(const Replay& replay, const TimedVariant& variant) {
    const VariantChange& change = variant.change;
    const LaunchShape& shape = variant.shape;
    std::vector<std::string> lines;
    if (change.registerCap) {
        lines.push_back(replay.origin == KernelOrigin::Triton ? fmt::format("maxnreg={}", *change.registerCap)
                                                              : fmt::format("__maxnreg__({})", *change.registerCap));
    }
    if (change.threads || change.dynamicSharedBytes) {
        const int sharedBytes = shape.dynamicSharedBytes.value_or(0);
        lines.push_back(fmt::format("<<<{}, {}{}>>>", dim3Text(shape.grid.value_or(Extent())),
                                    dim3Text(shape.threads.value_or(Extent())),
                                    sharedBytes > 0 ? fmt::format(", {}", sharedBytes) : ""));
    }
    if (change.carveoutPercent) {
        lines.push_back(fmt::format("cudaFuncSetAttribute({}, cudaFuncAttributePreferredSharedMemoryCarveout, {});",
                                    callableName(replay.name), *change.carveoutPercent));
    }
    return lines;
}

std::string replayHeadline(const Replay& replay) {
    if (!wasReplayed(replay)) {
        return fmt::format("Not replayed: {}.", replay.notReplayed.empty() ? "nothing was timed" : replay.notReplayed);
    }
    if (const auto best = replay.best()) {
        const TimedVariant& variant = replay.variants[*best];
        return fmt::format("Fastest: {}: {}, same output.", changeText(variant.change),
                           timeAndGain(variant.timing.value_or(VariantTiming())));
    }
    const VariantOutput own = replay.variants.front().output;
    if (own == VariantOutput::Unstable) {
        return "Nothing is recommended: its output differs from run to run, so no variant can be checked.";
    }
    if (own == VariantOutput::Unchecked) {
        return "Nothing is recommended: it was not seen to write anything, so no variant can be checked.";
    }
    if (replay.origin == KernelOrigin::Library) {
        return "It is a library's kernel, so there is no setting to change.";
    }
    const auto others = std::ranges::count_if(replay.variants, ranToItsEnd) - 1;
    if (others < 1) {
        return "No variant of it could be timed.";
    }
    const bool isAnyFaster = std::ranges::any_of(replay.variants, [](const TimedVariant& variant) {
        return variant.timing && variant.timing->isFasterBeyondNoise();
    });
    return fmt::format("Nothing {}, of {} timed.",
                       isAnyFaster ? "that you can adopt is faster with the same output" : "is faster",
                       formatCount(others, "variant"));
}

std::vector<std::string> replayConclusions(const Replay& replay) {
    const auto best = replay.best();
    std::vector<std::string> sentences =
        best ? adoptionSentences(replay, replay.variants[*best]) : std::vector<std::string>();
    for (std::size_t place = 0; place < replay.variants.size(); ++place) {
        const TimedVariant& variant = replay.variants[place];
        if (variant.change.kind() == VariantKind::Code && place != best) {
            sentences.push_back(fmt::format(
                "{}: {}{}{}.", variant.change.code, variant.timing ? timeAndGain(*variant.timing) + "; output " : "",
                outputText(variant.output), variant.detail.empty() ? "" : " (" + variant.detail + ")"));
        }
    }
    if (std::string sentence = fewerBlocksSentence(replay); !sentence.empty()) {
        sentences.push_back(std::move(sentence));
    }
    return sentences;
}

} // namespace warpfit
