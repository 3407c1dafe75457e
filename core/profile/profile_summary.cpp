#include "warpfit/profile/profile_summary.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/profile/build_join.hpp"
#include "warpfit/profile/findings.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace warpfit {
namespace {

/// Where the launches of one of the profile's GPUs are judged.
struct Place {
    std::optional<Device> device;
    std::optional<GpuLimits> limits;
    bool ranThere = true;
    bool isAssumed = false; ///< The user's device stands in for what the file does not say.
};

Place placeFor(const std::optional<Device>& recorded, const Device* chosen) {
    Place place{recorded};
    if (chosen != nullptr) {
        const auto capability = recorded ? recorded->capability() : std::nullopt;
        const auto recordedSms = recorded ? recorded->number("multiprocessors") : std::nullopt;
        const auto chosenSms = chosen->number("multiprocessors");
        place.ranThere = !capability || (capability == chosen->capability() &&
                                         (!recordedSms || !chosenSms || recordedSms == chosenSms));
        place.isAssumed = !capability || (place.ranThere && !recordedSms && chosenSms);
        if (!place.ranThere || place.isAssumed) {
            place.device = *chosen;
        }
    }
    place.limits = place.device ? limitsOf(*place.device) : std::nullopt;
    return place;
}

bool takesLonger(const CallTally& one, const CallTally& other) {
    return std::tie(one.totalNs, one.calls) > std::tie(other.totalNs, other.calls);
}

void addCompiled(const Kernel& code, bool ranThere, LaunchShape& shape) {
    if (ranThere && shape.staticSharedBytes == 0) {
        shape.dynamicSharedBytes = std::max(0, shape.sharedBytes() - code.staticSharedBytes);
        shape.staticSharedBytes = code.staticSharedBytes;
    } else if (!ranThere && code.tritonSharedBytes) {
        shape.dynamicSharedBytes = code.tritonSharedBytes;
        shape.staticSharedBytes = code.staticSharedBytes;
    }
    if (!ranThere || !shape.registers) {
        shape.registers = code.registers;
    }
    if (code.barriers) {
        shape.barriers = code.barriers;
        shape.barriersAreInferred = false;
    }
    if (code.stackBytes) {
        shape.stackBytes = code.stackBytes;
    }
    if (code.cluster) {
        shape.cluster = code.cluster;
    }
}

std::optional<Launch> launchOf(const LaunchShape& shape) {
    if (!shape.threads || !shape.registers) {
        return std::nullopt;
    }
    return Launch{.threads = *shape.threads,
                  .registers = *shape.registers,
                  .staticSharedBytes = shape.staticSharedBytes,
                  .dynamicSharedBytes = shape.dynamicSharedBytes.value_or(0),
                  .barriers = shape.barriers.value_or(1),
                  .carveoutPercent = shape.carveoutPercent,
                  .cluster = shape.cluster,
                  .grid = shape.grid,
                  .multiprocessors = shape.multiprocessors};
}

void judge(const GpuLimits& limits, Launch launch, bool ranThere, LaunchSummary& summary) {
    const int toleranceBytes = summary.shape.sharedToleranceBytes;
    const auto blocksWith = [&limits, launch](int moreBytes) {
        Launch changed = launch;
        changed.setFixedSharedBytes(std::max(0, launch.fixedSharedBytes() + moreBytes));
        return evaluate(limits, changed).blocksPerSm;
    };
    std::pair range{blocksWith(toleranceBytes), blocksWith(-toleranceBytes)};
    if (ranThere && blocksWith(0) == 0 && range.second > 0) {
        // It ran, so only the rounding put it over the limit.
        launch.setFixedSharedBytes(limits.maxSharedPerBlockBytes);
        summary.launch = launch;
    }
    const Occupancy occupancy = evaluate(limits, launch);
    const bool fits = occupancy.blocksPerSm > 0 && !gridProblem(limits, launch);
    if (ranThere && !fits) {
        // The file's figures or the GPU must be wrong.
        return;
    }
    range.first = std::max(range.first, ranThere ? 1 : 0);
    if (range.first != range.second) {
        summary.blocksPerSmRange = range;
    }
    summary.verdict = fits ? Verdict::Fits : Verdict::CannotLaunch;
    summary.occupancy = occupancy;
    summary.waves = wavesOf(limits, launch);
    summary.reach = reachOf(limits, launch);
    summary.isJustPastCliff = isJustPastCliff(limits, launch);
}

class Summarizer {
public:
    Summarizer(const Profile& profile, const Device* device, std::span<const Kernel> build)
        : m_build(build), m_index(build), m_summary{.profiler = profile.profiler,
                                                    .tally = profile.tally(),
                                                    .gpus = profile.gpus,
                                                    .notes = profile.notes,
                                                    .isCutToDuration = profile.isCutToDuration,
                                                    .mayLackGraphs = profile.mayLackGraphs} {
        for (const ProfiledGpu& gpu : profile.gpus) {
            if (const Place& place = m_places.emplace_back(placeFor(gpu.device, device)); !place.ranThere) {
                m_summary.otherDevice = place.device;
            }
        }
        const auto isReplayedElsewhere = [this](const LaunchGroup& group) {
            return group.replay && !m_places.at(group.gpu).ranThere;
        };
        for (const ProfiledKernel& kernel : profile.kernels) {
            m_summary.kernels.push_back(summaryOf(kernel));
            if (std::ranges::any_of(kernel.launches, isReplayedElsewhere)) {
                note("What replay measured is left out, as it holds only for the GPU that it ran on.");
            }
            m_hasRecordedCode = m_hasRecordedCode || (!kernel.launches.empty() &&
                                                      codeAsRecorded(kernel.name, kernel.launches.front()) != nullptr);
        }
    }

    ProfileSummary finish() && {
        std::vector<KernelSummary>& kernels = m_summary.kernels;
        std::ranges::stable_sort(kernels, takesLonger, &KernelSummary::tally);
        std::vector<std::string_view> names(kernels.size());
        std::ranges::transform(kernels, names.begin(), &KernelSummary::name);
        std::vector<std::string> shortNames = shortKernelNames(names);
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            kernels[i].shortName = std::move(shortNames[i]);
        }
        const auto assumed = std::ranges::find_if(m_places, &Place::isAssumed);
        const JudgedStep step(m_summary, assumed != m_places.end() ? assumed->device : std::nullopt);
        step.describe(m_summary);
        addFindings(m_summary, step);
        noteGpus();
        noteLaunches();
        return std::move(m_summary);
    }

private:
    /// Null if there is none, or if several differ.
    [[nodiscard]] const Kernel* codeOf(const std::string& name, const LaunchGroup& group) const {
        const Place& place = m_places.at(group.gpu);
        const auto found =
            m_index.find(name, group.shape, place.device ? place.device->capability() : std::nullopt, place.ranThere);
        const auto figures = [this](std::size_t i) {
            const Kernel& code = m_build[i];
            return std::tuple(code.registers, code.stackBytes, code.barriers, code.tritonSharedBytes);
        };
        const bool agree = std::ranges::adjacent_find(found, std::not_equal_to(), figures) == found.end();
        return !found.empty() && agree ? &m_build[found.front()] : nullptr;
    }

    /// The code that ran, which is not that of another device. Null if there is none.
    [[nodiscard]] const Kernel* codeAsRecorded(const std::string& name, const LaunchGroup& group) const {
        if (m_places.at(group.gpu).ranThere) {
            return nullptr;
        }
        const auto& device = m_summary.gpus.at(group.gpu).device;
        const auto found = m_index.find(name, group.shape, device ? device->capability() : std::nullopt, true);
        return found.empty() ? nullptr : &m_build[found.front()];
    }

    LaunchSummary summaryOf(const std::string& name, const LaunchGroup& group, KernelOrigin& origin) const {
        const Place& place = m_places.at(group.gpu);
        LaunchSummary summary{.shape = group.shape, .tally = group.tally, .gpu = group.gpu, .device = place.device};
        if (const Kernel* code = codeOf(name, group)) {
            summary.compiled = *code;
            addCompiled(*code, place.ranThere, summary.shape);
        }
        const Kernel* known = summary.compiled ? &*summary.compiled : codeAsRecorded(name, group);
        if (origin == KernelOrigin::Cuda && known != nullptr && known->isTriton) {
            origin = KernelOrigin::Triton;
        }
        if (place.ranThere) {
            summary.replay = group.replay;
        }
        if (place.ranThere && group.achievedOccupancyCalls > 0) {
            summary.achievedOccupancy = group.achievedOccupancySum / static_cast<double>(group.achievedOccupancyCalls);
        }
        std::optional<Launch> launch = launchOf(summary.shape);
        if (launch && summary.compiled) {
            const Launch compiled = launchOf(*summary.compiled);
            launch->tensorColumns = compiled.tensorColumns;
            launch->launchBoundThreads = compiled.launchBoundThreads;
            launch->requiredThreads = compiled.requiredThreads;
        }
        summary.launch = launch;
        if (!place.ranThere && origin == KernelOrigin::Library) {
            summary.verdict = Verdict::ChosenPerGpu;
        } else if (place.limits && launch) {
            judge(*place.limits, *launch, place.ranThere, summary);
        }
        return summary;
    }

    [[nodiscard]] KernelSummary summaryOf(const ProfiledKernel& kernel) const {
        KernelSummary summary{.name = kernel.name, .origin = originByName(kernel.name)};
        if (kernel.isFromLibrary && summary.origin == KernelOrigin::Cuda) {
            summary.origin = KernelOrigin::Library;
        }
        double fillSum = 0;
        double weightSum = 0;
        for (const LaunchGroup& group : kernel.launches) {
            summary.tally += group.tally;
            if (const auto& reach =
                    summary.launches.emplace_back(summaryOf(kernel.name, group, summary.origin)).reach) {
                const auto weight = static_cast<double>(std::max(group.tally.totalNs, group.tally.calls));
                fillSum += reach->gpuFill * weight;
                weightSum += weight;
            }
        }
        std::ranges::stable_sort(summary.launches, takesLonger, &LaunchSummary::tally);
        if (weightSum > 0) {
            summary.gpuFill = fillSum / weightSum;
        }
        if (summary.tally.timedCalls > 0 && m_summary.tally.totalNs > 0) {
            summary.share = static_cast<double>(summary.tally.totalNs) / static_cast<double>(m_summary.tally.totalNs);
        }
        for (const auto& [name, ns] : kernel.nsByOperator) {
            summary.operators.push_back(name);
        }
        std::ranges::stable_sort(summary.operators, std::greater(),
                                 [&kernel](const std::string& name) { return kernel.nsByOperator.at(name); });
        return summary;
    }

    void note(std::string text) {
        if (std::ranges::count(m_summary.notes, text) == 0) {
            m_summary.notes.push_back(std::move(text));
        }
    }

    void noteGpus() {
        if (const auto activity = totalActivity(m_summary.gpus);
            activity && activity->leftOutNs > activity->spanNs / 100) {
            note(fmt::format(
                "The GPU's busy share leaves out {} of pauses for {}.", formatDuration(activity->leftOutNs),
                m_summary.profiler == ownRecording ? "start-up, as kernels ran for the first time, or for captures"
                                                   : "the profiler's own work"));
        }
        for (const Place& place : m_places) {
            if (!place.device || !place.device->capability()) {
                note("The file does not say what GPU ran it, or what that can hold, so there is no occupancy. Choose "
                     "the device that it ran on.");
            } else if (!place.limits) {
                note(whyNotModelled(*place.device));
            } else if (!place.ranThere) {
                note(fmt::format(
                    "On {}, your own kernels keep their recorded shapes, and their registers unless a build "
                    "has code for it. Libraries choose their kernels per GPU, so those are not judged. "
                    "Times are the recorded ones, not predictions.",
                    labelledName(*place.device)));
            } else if (place.isAssumed) {
                note(fmt::format("The file does not describe its GPU; it is taken to be {}.",
                                 labelledName(*place.device)));
            }
            if (place.limits && !place.limits->multiprocessors) {
                note("Without an SM count, grids are not judged. Choose a GPU by its name.");
            }
        }
    }

    void noteLaunches() {
        const auto noteCalls = [this](std::string_view text, const auto& holds) {
            std::int64_t calls = 0;
            for (const KernelSummary& kernel : m_summary.kernels) {
                for (const LaunchSummary& launch : kernel.launches) {
                    calls += holds(launch) ? launch.tally.calls : 0;
                }
            }
            if (calls > 0) {
                note(fmt::format("{} ({} of {} launches).", text, formatCount(calls),
                                 formatCount(m_summary.tally.calls)));
            }
        };
        noteCalls("Without a block size or register count there is no occupancy",
                  [](const LaunchSummary& each) { return !each.launch; });
        noteCalls("Some launches cannot have run on that GPU with these figures, so they are not judged",
                  [](const LaunchSummary& each) {
                      return each.verdict == Verdict::Unknown && each.launch && each.device && limitsOf(*each.device);
                  });
        noteCalls("A green context or MPS gave some launches fewer SMs, and they are judged on those",
                  [](const LaunchSummary& each) { return each.shape.multiprocessors.has_value(); });
        noteCalls("The profiler rounded shared memory, marked ≈",
                  [](const LaunchSummary& each) { return each.shape.sharedToleranceBytes > 0; });
        noteCalls("That rounding straddles a cliff, so the blocks per SM are uncertain",
                  [](const LaunchSummary& each) { return each.blocksPerSmRange.has_value(); });
        if (m_summary.profiler != ownRecording) {
            noteCalls("The build gave stack and barriers",
                      [](const LaunchSummary& each) { return each.compiled.has_value(); });
        }
        if (const CallTally& all = m_summary.tally; all.timedCalls > 0 && all.timedCalls < all.calls) {
            note(fmt::format("{} of {} launches have no time.", formatCount(all.calls - all.timedCalls),
                             formatCount(all.calls)));
        }
        const auto isJoined = [](const KernelSummary& kernel) {
            return std::ranges::any_of(kernel.launches,
                                       [](const LaunchSummary& each) { return each.compiled.has_value(); });
        };
        if (!m_index.isEmpty() && !m_hasRecordedCode && !m_summary.kernels.empty() &&
            std::ranges::none_of(m_summary.kernels, isJoined)) {
            note("No kernel of the build has the name, target and registers of one in the profile.");
        }
    }

    std::span<const Kernel> m_build;
    BuildIndex m_index;
    std::vector<Place> m_places; ///< One for each GPU.
    ProfileSummary m_summary;
    bool m_hasRecordedCode = false;
};

} // namespace

ProfileSummary summarize(const Profile& profile, const Device* device, std::span<const Kernel> build) {
    return Summarizer(profile, device, build).finish();
}

} // namespace warpfit
