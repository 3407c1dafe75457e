#include "warpfit/report/runs_on_text.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

constexpr std::size_t mostListedForAGpu = 5;
constexpr std::size_t mostNamedGpus = 8;
constexpr std::size_t longestKernelNameBytes = 100;

std::string fewInWords(std::vector<std::string> names, std::size_t most, std::string_view conjunction = "and") {
    if (const std::size_t count = names.size(); count > most) {
        names.resize(most - 1);
        names.push_back(formatCount(static_cast<std::int64_t>(count - names.size())) + " more");
    }
    return listInWords(names, conjunction);
}

std::string targetsInWords(std::span<const Target> targets) {
    std::vector<std::string> names;
    std::ranges::transform(targets, std::back_inserter(names), &Target::toString);
    return listInWords(names);
}

std::string labelWithTarget(const GpuOutcome& outcome) {
    const auto capability = outcome.gpu.device.capability();
    return !capability || outcome.gpu.device.source() == DeviceSource::Architecture
               ? outcome.label()
               : fmt::format("{} ({})", outcome.label(), capability->targetName());
}

bool isAllFrom(const CodeSurvey& survey, CodeModule::Source source) {
    return std::ranges::count(survey.groups, source, &CodeGroup::source) == std::ssize(survey.groups);
}

std::string leadFor(const CodeSurvey& survey, std::span<const GpuOutcome> outcomes) {
    std::int64_t all = 0;
    std::int64_t fine = 0;
    std::int64_t faulty = 0;
    bool loadsAny = false;
    for (const GpuOutcome& outcome : outcomes) {
        all += std::ssize(outcome.members);
        faulty += outcome.hasFault() ? std::ssize(outcome.members) : 0;
        fine += outcome.hasFault() || outcome.isInDoubt() ? 0 : std::ssize(outcome.members);
        loadsAny = loadsAny || outcome.modulesThatLoad() > 0;
    }
    if (fine == all) {
        return survey.errors.empty() && survey.gaps.empty() ? "Yes." : "Yes, as far as it could be read.";
    }
    if (fine > 0) {
        return fmt::format("On {} of {} GPUs.", formatCount(fine), formatCount(all));
    }
    if (faulty == 0) {
        return "Perhaps.";
    }
    return loadsAny ? "Partly." : "No.";
}

std::string whatTheBuildHas(const CodeSurvey& survey) {
    std::set<Target> machine;
    std::set<Target> ptx;
    for (const CodeGroup& group : survey.groups) {
        for (const CodeImage& image : group.images) {
            (image.isPtx ? ptx : machine).insert(image.target);
        }
    }
    const auto part = [](std::string_view kind, const std::set<Target>& targets) {
        return targets.empty()
                   ? fmt::format("no {}", kind)
                   : fmt::format("{} for {}", kind, targetsInWords(std::vector(targets.begin(), targets.end())));
    };
    if (ptx.empty() && isAllFrom(survey, CodeModule::Source::TorchWarning)) {
        return fmt::format("By its warning, it has {}.", part("machine code", machine));
    }
    // Its PTX files never reach the driver.
    if (isAllFrom(survey, CodeModule::Source::Triton)) {
        return fmt::format("It has {}.", part("machine code", machine));
    }
    return fmt::format("It has {}, and {}.", part("machine code", machine),
                       replaced(part("PTX", ptx), "sm_", "compute_"));
}

/// Each group once, with the GPUs that it lacks code for. A GPU without any code needs no list.
List groupsWithoutCode(const CodeSurvey& survey, std::span<const GpuOutcome> outcomes) {
    constexpr std::size_t mostGroups = 10;
    List list{"Modules without code"};
    std::int64_t leftOut = 0;
    for (std::size_t index = 0; index < survey.groups.size(); ++index) {
        const CodeGroup& group = survey.groups[index];
        std::vector<std::string> labels;
        for (const GpuOutcome& outcome : outcomes) {
            if (outcome.verdict == CodeVerdict::Partial && outcome.groups[index].image == nullptr &&
                !outcome.groups[index].isSpare) {
                labels.push_back(outcome.label());
            }
        }
        if (!labels.empty() && list.items.size() == mostGroups) {
            leftOut += group.moduleCount;
        } else if (!labels.empty()) {
            list.items.push_back(
                fmt::format("{}: {} with only {}{}", survey.labelOf(group), formatCount(group.moduleCount, "module"),
                            joined(group.imageNames(), " "),
                            outcomes.size() > 1 ? ", so none for " + fewInWords(labels, mostNamedGpus, "or") : ""));
        }
    }
    if (leftOut > 0) {
        list.items.push_back(fmt::format("and {}; JSON lists all", formatCount(leftOut, "further module")));
    }
    return list;
}

std::string hostsOf(const RunsOn& runs, const GpuOutcome& outcome) {
    std::set<std::string> hosts;
    for (const std::size_t member : outcome.members) {
        hosts.insert(runs.gpus[member].host);
    }
    hosts.erase("");
    return outcome.members.size() == 1 || hosts.empty()
               ? ""
               : " on " + fewInWords({hosts.begin(), hosts.end()}, mostListedForAGpu);
}

std::string whyTooOld(const GpuOutcome& outcome, const Driver& driver, const DriverNeed& need) {
    const std::string cuda = "for CUDA " + driver.cuda.version.toString();
    std::string why =
        fmt::format("{} is {}, and {} needs {}.", driver.name == cuda ? "the driver" : "driver " + driver.name, cuda,
                    need.cause, driverNeedText(need));
    if (outcome.modulesThatLoad() > 0) {
        why += fmt::format(" That stops {} of {}.", formatCount(outcome.modulesTooNew),
                           formatCount(outcome.nativeModules + outcome.jitModules, "module"));
    }
    return why;
}

List driversTooOld(const RunsOn& runs, std::span<const GpuOutcome> outcomes) {
    std::map<std::string, std::vector<std::string>> gpusByCause;
    for (const GpuOutcome& outcome : outcomes) {
        if (outcome.modulesTooNew > 0 && outcome.gpu.driver && outcome.driverNeed) {
            gpusByCause[whyTooOld(outcome, *outcome.gpu.driver, *outcome.driverNeed)].push_back(outcome.label() +
                                                                                                hostsOf(runs, outcome));
        }
    }
    List list{"Drivers that are too old"};
    for (const auto& [cause, labels] : gpusByCause) {
        list.items.push_back(fmt::format("{}: {}", fewInWords(labels, mostNamedGpus), cause));
    }
    return list;
}

List kernelsThatCannotLaunch(std::span<const GpuOutcome> outcomes) {
    List list{"Kernels that cannot launch"};
    for (const GpuOutcome& outcome : outcomes) {
        const std::size_t listed = std::min(outcome.blocked.size(), mostListedForAGpu);
        for (const BlockedKernel& blocked : std::span(outcome.blocked).first(listed)) {
            list.items.push_back(fmt::format("{}: {}, with {}. {}", outcome.label(),
                                             shortened(demangled(blocked.kernel->symbol), longestKernelNameBytes),
                                             formatCount(blocked.threads, "thread"), blocked.reason));
        }
        if (const auto leftOut = static_cast<std::int64_t>(outcome.blocked.size() - listed); leftOut > 0) {
            list.items.push_back(
                fmt::format("{}: and {}; JSON lists all", outcome.label(), formatCount(leftOut, "further kernel")));
        }
    }
    return list;
}

List runsOnNotes(const CodeSurvey& survey, std::span<const GpuOutcome> outcomes) {
    List list{"Notes"};
    if (std::ranges::count(outcomes, CodeVerdict::Partial, &GpuOutcome::verdict) > 0) {
        list.items.emplace_back("A library may keep kernels for particular GPUs, and never launch them on others.");
    }
    std::vector<std::string> unchecked;
    for (const GpuOutcome& outcome : outcomes) {
        if (outcome.caveat) {
            list.items.push_back(*outcome.caveat + '.');
        }
        if (outcome.droppedAfterBranch) {
            list.items.push_back(
                fmt::format("The last driver for {} is {}.", outcome.label(), *outcome.droppedAfterBranch));
        }
        if (outcome.isDriverInDoubt) {
            list.items.push_back(
                fmt::format("Whether the driver of {} is new enough cannot be told.", outcome.label()));
        }
        if (!survey.hasKernels || outcome.modulesNotLaunchChecked == outcome.modulesWithoutCode) {
            continue;
        }
        if (limitsOf(outcome.gpu.device)) {
            unchecked.push_back(outcome.label());
        } else {
            list.items.push_back(whyNotModelled(outcome.gpu.device));
        }
    }
    if (!unchecked.empty() && !isAllFrom(survey, CodeModule::Source::TorchWarning)) {
        list.items.push_back(
            fmt::format("On {}, launches are not checked for code that is still to be compiled or linked.",
                        fewInWords(unchecked, mostNamedGpus)));
    }
    if (!survey.filesWithoutCode.empty()) {
        list.items.push_back(
            fmt::format("There is no GPU code in {}.", fewInWords(survey.filesWithoutCode, mostListedForAGpu)));
    }
    if (const auto count = std::ssize(survey.errors) + std::ssize(survey.gaps); count > 0) {
        list.items.push_back(fmt::format("{} could not be read or judged, such as {}", formatCount(count, "part"),
                                         survey.errors.empty() ? survey.gaps.front() : survey.errors.front()));
    }
    return list;
}

/// Those of the modules that have no plain target.
std::vector<Target> targetsOfSpecialCode(const CodeSurvey& survey) {
    const auto isPlain = [](const CodeImage& image) { return image.target.variant == Target::Variant::Plain; };
    std::set<Target> targets;
    for (const CodeGroup& group : survey.groups) {
        if (group.source != CodeModule::Source::Triton && !isInLibraryFile(group.file) &&
            std::ranges::none_of(group.images, isPlain)) {
            std::ranges::transform(group.images, std::inserter(targets, targets.end()), &CodeImage::target);
        }
    }
    return {targets.begin(), targets.end()};
}

std::string toolkitsInWords(const ToolkitRange& range) {
    const std::string first = range.first.toString();
    if (!range.last) {
        return fmt::format("CUDA {} or later", first);
    }
    if (range.first == CudaVersion{}) {
        return fmt::format("CUDA {} or earlier", range.last->toString());
    }
    return range.first == *range.last ? "CUDA " + first : fmt::format("CUDA {} to {}", first, range.last->toString());
}

} // namespace

std::string codeVerdictWord(const GpuOutcome& outcome) {
    constexpr std::array<const char*, 4> words{"native", "JIT", "partly", "no code"};
    return outcome.verdict ? words.at(static_cast<std::size_t>(*outcome.verdict)) : "unknown";
}

std::string driverNeedText(const DriverNeed& need) {
    const auto branch = driverBranchFor(need.cuda.version);
    return (branch ? std::to_string(*branch) : "one for CUDA " + need.cuda.version.toString()) + " or later";
}

Paragraph runsOnAnswer(const RunsOn& runs, std::span<const GpuOutcome> outcomes) {
    const CodeSurvey& survey = *runs.survey;
    Paragraph answer{.lead = leadFor(survey, outcomes)};
    // In each sentence, {0} is the build and {1} the GPUs.
    const auto say = [&](std::string_view sentence, const std::function<bool(const GpuOutcome&)>& applies) {
        std::vector<std::string> labels;
        for (const GpuOutcome& outcome : outcomes) {
            if (applies(outcome)) {
                labels.push_back(labelWithTarget(outcome));
            }
        }
        if (!labels.empty()) {
            const bool isFirst = answer.lines.empty();
            const bool isAll = labels.size() == outcomes.size() && labels.size() > 2;
            answer.lines.push_back(fmt::format(fmt::runtime(sentence), isFirst ? ' ' + survey.name() : "It",
                                               isAll ? "these GPUs" : fewInWords(labels, mostNamedGpus)));
        }
    };
    const std::string then = isAllFrom(survey, CodeModule::Source::Triton)
                                 ? "Triton would compile anew."
                                 : "a launch fails with \"no kernel image is available\".";
    say("{0} has no code for {1}: " + then, [](const auto& each) { return each.verdict == CodeVerdict::NoCode; });
    say("{0} lacks some code for {1}; for those kernels, " + then,
        [](const auto& each) { return each.verdict == CodeVerdict::Partial; });
    say("{0} needs a newer driver on {1}.", [](const auto& each) { return each.modulesTooNew > 0; });
    say("{0} cannot run on {1}, which that driver no longer supports.",
        [](const auto& each) { return each.droppedAfterBranch && each.gpu.driver; });
    say("{0} needs a driver that no longer supports {1}.",
        [](const auto& each) { return each.droppedAfterBranch && !each.gpu.driver; });
    say("{0} has kernels that cannot launch on {1}.", [](const auto& each) { return !each.blocked.empty(); });
    say("{0} cannot be judged on {1}, whose compute capability is unknown.",
        [](const auto& each) { return !each.verdict; });
    say("{0} may run on {1}; see the notes.",
        [](const auto& each) { return each.verdict && !each.hasFault() && each.isInDoubt(); });
    const auto isFine = [](const GpuOutcome& each) { return !each.hasFault() && !each.isInDoubt(); };
    say("{0} runs on {1} once the driver has compiled its PTX, which slows the first start.",
        [&](const auto& each) { return isFine(each) && each.jitModules > 0; });
    say("{0} runs natively on {1}.", [&](const auto& each) { return isFine(each) && each.jitModules == 0; });
    answer.lines.push_back(whatTheBuildHas(survey));
    return answer;
}

std::vector<List> runsOnDetails(const RunsOn& runs, std::span<const GpuOutcome> outcomes) {
    return {driversTooOld(runs, outcomes), kernelsThatCannotLaunch(outcomes), groupsWithoutCode(*runs.survey, outcomes),
            runsOnNotes(*runs.survey, outcomes)};
}

std::vector<std::string> remedySentences(const CodeSurvey& survey, const BuildFlags& flags) {
    const std::string added = targetsInWords(flags.added);
    const bool isBounded = flags.toolkits.last || flags.toolkits.first != CudaVersion{};
    const bool isTorch = isAllFrom(survey, CodeModule::Source::TorchWarning);
    std::vector<std::string> sentences;
    if (flags.toolkits.isEmpty()) {
        sentences.push_back(
            fmt::format("No one Toolkit compiles for all of {}: share these between two builds.", added));
    } else if (isTorch || std::ranges::all_of(survey.groups, isInLibraryFile, &CodeGroup::file)) {
        ToolkitRange needed;
        for (const Target& target : flags.added) {
            needed = needed.sharedWith(toolkitsFor(target));
        }
        sentences.push_back(fmt::format("Install a {} that was built for {}, which takes {}.",
                                        isTorch ? "PyTorch" : "release", added, toolkitsInWords(needed)));
        sentences.push_back(fmt::format("Or build it from source{}, with {} and these flags.",
                                        isTorch ? "" : ", if that is open", toolkitsInWords(flags.toolkits)));
    } else {
        sentences.push_back(fmt::format("For machine code on {}, build every source with these flags{}.", added,
                                        isBounded ? " and " + toolkitsInWords(flags.toolkits) : ""));
    }
    if (!flags.dropped.empty()) {
        sentences.push_back(fmt::format("They leave out {}, which that Toolkit lacks.", targetsInWords(flags.dropped)));
    }
    if (const std::vector<Target> special = targetsOfSpecialCode(survey); !special.empty()) {
        sentences.push_back(fmt::format("Code that is built only for {} may use instructions that other GPUs lack, and "
                                        "then its source needs another path for them.",
                                        targetsInWords(special)));
    }
    return sentences;
}

std::vector<std::pair<std::string, std::string>> remedyFlags(const BuildFlags& flags) {
    return {{"nvcc", flags.gencode},
            {"CMake", fmt::format("-DCMAKE_CUDA_ARCHITECTURES=\"{}\"", flags.cmakeArchitectures)},
            {"PyTorch", fmt::format("TORCH_CUDA_ARCH_LIST=\"{}\"", flags.torchArchList)}};
}

} // namespace warpfit
