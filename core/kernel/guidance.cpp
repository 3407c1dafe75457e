#include "warpfit/kernel/guidance.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/library_names.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace warpfit {
namespace {

KernelOrigin languageOf(const Kernel* kernel) {
    return kernel != nullptr ? originOf(*kernel) : KernelOrigin::Cuda;
}

std::vector<std::string> libraryExplanation(const Kernel& kernel, const Occupancy& occupancy) {
    std::vector<std::string> sentences{
        "This is a library's kernel: its authors chose its registers, shared memory and block size."};
    if (occupancy.blocksPerSm == 0) {
        sentences.emplace_back("A library picks its kernels by GPU, so it may well run another here.");
    } else if (const auto elements = missedAlignment(kernel.name)) {
        sentences.push_back(fmt::format("It is the fall-back for a matrix product that is not aligned. Pad each "
                                        "dimension to a multiple of {}, and the library can pick another.",
                                        *elements));
    } else if (isMatrixProduct(kernel.name)) {
        sentences.emplace_back(
            "Matrix products keep large tiles in registers and shared memory, so low occupancy is by "
            "design. Your sizes, data types and alignment decide which kernel runs.");
    } else if (isCommunication(kernel.name)) {
        sentences.emplace_back("Communication takes few SMs by design, to leave the rest to other kernels.");
    } else {
        sentences.emplace_back(
            "You choose what it is called with: sizes, data types, and how much work each call has.");
    }
    return sentences;
}

void addTritonSuggestions(Guidance& guidance, std::span<const Advice> allAdvice, const Launch& launch,
                          const Kernel& kernel) {
    bool changesStages = false;
    bool changesWarps = false;
    for (const Advice& advice : allAdvice) {
        const std::string change = describeTritonChange(advice, kernel);
        // An option keeps its case, even at the start of a sentence.
        guidance.suggestions.push_back({advice, change, fmt::format("{} gives {}", change, describeGain(advice))});
        changesStages = changesStages || advisedStages(advice, kernel);
        changesWarps = changesWarps || advice.launch.threads != launch.threads;
    }
    if (changesStages) {
        guidance.remarks.emplace_back("All shared memory is taken to be the stages' buffers.");
    }
    if (changesWarps) {
        guidance.remarks.emplace_back("Another num_warps changes the registers too.");
    }
    if (!guidance.suggestions.empty() && kernel.name.starts_with("triton_") && contains(kernel.name, "_fused")) {
        guidance.remarks.emplace_back("torch.compile wrote this kernel; its max-autotune mode tries more settings.");
    }
}

std::string whyNoSuggestion(const GpuLimits& limits, const Launch& launch, const Occupancy& occupancy) {
    const auto reach = reachOf(limits, launch);
    if (isWholeGridResident(limits, launch) && reach && reach->gpuFill < 1) {
        return "The whole grid is resident at once, so only more blocks or more work can fill more of the GPU.";
    }
    if (occupancy.isRange()) {
        return "The tensor columns decide: give them to see where in the range it lies.";
    }
    return occupancy.fraction() >= 1 ? "Every warp slot is in use." : "No change raises occupancy.";
}

void addSpillCosts(Guidance& guidance, const Launch& launch, const Kernel* kernel, const Tuning* tuning) {
    const auto isCostly = [tuning](int registers) {
        const TuningStep* step = tuning != nullptr ? tuning->stepFor(registers) : nullptr;
        return step != nullptr && (step->spillBytes() > 0 || step->kernel.registers > registers);
    };
    for (Suggestion& each : guidance.suggestions) {
        if (!each.advice.maySpill) {
            continue;
        }
        const int registers = each.advice.launch.registers;
        if (const std::string cost = tunedCostOf(registers, tuning); !cost.empty()) {
            each.isCostly = isCostly(registers);
            each.sentence += fmt::format(", {} {}", each.isCostly ? "but" : "and", cost);
        } else {
            guidance.spillWarning = spillWarningFor(kernel);
        }
    }
    std::ranges::stable_partition(guidance.suggestions, std::not_fn(&Suggestion::isCostly));
    if (kernel != nullptr && launch.registers < kernel->registers && isCostly(launch.registers)) {
        guidance.remarks.insert(guidance.remarks.begin(), tunedCostOf(launch.registers, tuning) + '.');
    }
}

} // namespace

std::string tunedCostOf(int registers, const Tuning* tuning) {
    const TuningStep* step = tuning != nullptr ? tuning->stepFor(registers) : nullptr;
    if (step == nullptr) {
        return {};
    }
    const std::string reached = formatCount(step->kernel.registers, "register");
    if (step->kernel.registers > step->registerCap) {
        return fmt::format("Tune could not get below {}", reached);
    }
    return fmt::format("Tune found {} at {}",
                       step->spillBytes() > 0 ? formatCount(step->spillBytes(), "spill byte") : "no spills", reached);
}

Guidance guidanceFor(const GpuLimits& limits, const Launch& launch, const Kernel* kernel, const Tuning* tuning,
                     const Replay* replay) {
    const Occupancy occupancy = evaluate(limits, launch);
    const KernelOrigin origin = languageOf(kernel);
    Guidance guidance;
    if (occupancy.blocksPerSm == 0) {
        guidance.whereItWouldFit = whereItWouldFit(launch);
    }
    if (kernel != nullptr && origin == KernelOrigin::Library) {
        guidance.remarks = libraryExplanation(*kernel, occupancy);
        return guidance;
    }
    // An error message gives too few figures for more than making it launch.
    if (kernel != nullptr && !kernel->hasRegisterCount && occupancy.blocksPerSm > 0) {
        guidance.remarks.emplace_back("It fits here. Open its binary or cache for its real occupancy, and for advice.");
        return guidance;
    }
    const bool isTriton = kernel != nullptr && origin == KernelOrigin::Triton;
    std::vector<Advice> allAdvice = isTriton ? tritonAdviceFor(limits, launch, *kernel) : adviceFor(limits, launch);
    const bool canRun = occupancy.blocksPerSm > 0 && !gridProblem(limits, launch);
    const auto isSuperseded = [replay](const Advice& advice) { return supersedes(*replay, advice); };
    if (canRun && replay != nullptr && std::erase_if(allAdvice, isSuperseded) > 0) {
        guidance.remarks.emplace_back("Changes that were timed are not suggested again.");
    } else if (allAdvice.empty() && occupancy.blocksPerSm > 0) {
        guidance.remarks.push_back(whyNoSuggestion(limits, launch, occupancy));
    }
    if (isTriton) {
        addTritonSuggestions(guidance, allAdvice, launch, *kernel);
    } else {
        for (const Advice& advice : allAdvice) {
            guidance.suggestions.push_back({advice, describeChange(advice), describe(advice)});
        }
    }
    addSpillCosts(guidance, launch, kernel, tuning);
    if (canRun && !allAdvice.empty()) {
        guidance.caveats = costsOf(launch, allAdvice, origin);
        guidance.caveats.emplace(guidance.caveats.begin(), untimedWarning);
    }
    if (const auto headroom = headroomOf(limits, launch); headroom && !isWholeGridResident(limits, launch)) {
        guidance.headroom = describe(*headroom, launch);
    }
    return guidance;
}

std::string spillWarningFor(const Kernel* kernel) {
    return languageOf(kernel) == KernelOrigin::Triton ? replaced(spillWarning, "ptxas -v", "n_spills")
                                                      : std::string(spillWarning);
}

std::vector<Note> notesToTell(const Analysis& analysis, const Kernel* kernel) {
    std::vector<Note> notes = analysis.notes;
    const bool isLaunchedByOthers = languageOf(kernel) != KernelOrigin::Cuda;
    std::erase_if(notes, [&](const Note& note) {
        return (isLaunchedByOthers && (note.code == "opt_in_needed" || note.code == "static_shared_not_portable")) ||
               (kernel != nullptr && kernel->usesTensorMemory && note.code == "tensor_memory_not_measured");
    });
    for (Note& note : notes) {
        // Triton has no launch bounds: the limit in its error is what the kernel's registers allow.
        if (note.code == "over_launch_bound" && languageOf(kernel) == KernelOrigin::Triton) {
            note.message = replaced(note.message, "launch bounds", "registers");
        }
    }
    return notes;
}

std::optional<std::string> budgetSetting(const Budget& budget, const Launch& launch, const Kernel* kernel) {
    const KernelOrigin origin = languageOf(kernel);
    if (!budget.registers || origin == KernelOrigin::Library) {
        return std::nullopt;
    }
    if (kernel == nullptr || origin == KernelOrigin::Cuda) {
        return budget.launchBounds;
    }
    std::string setting = isTritonWarpCount(warpsOf(launch)) ? fmt::format("num_warps={}, ", warpsOf(launch)) : "";
    if (const auto stages = stagesWithin(budget.dynamicSharedBytes.value_or(0), *kernel)) {
        setting += fmt::format("num_stages={}, ", std::min(*stages, kernel->pipelineStages.value_or(*stages)));
    }
    return fmt::format("{}maxnreg={}", setting, *budget.registers);
}

std::string describeBestSizes(const GpuLimits& limits, const Launch& launch, const Kernel* kernel) {
    const KernelOrigin origin = languageOf(kernel);
    if (origin == KernelOrigin::Library || launch.tensorColumns == Launch::unknownColumns) {
        return {};
    }
    return origin == KernelOrigin::Triton ? describeBestTritonWarps(limits, launch)
                                          : describe(bestBlockSizes(limits, launch));
}

} // namespace warpfit
