#include "warpfit/profile/profile.hpp"

#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/profile/shape_hash.hpp"
#include "warpfit/profile/step_profile.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <unordered_map>

namespace warpfit {
namespace {

// Ten years, so that sums of such totals stay far from overflow.
constexpr std::int64_t longestTotalNs = 315'360'000'000'000'000;

bool isSameGpu(const ProfiledGpu& one, const ProfiledGpu& other) {
    if (!isSameModel(one.device, other.device)) {
        return false;
    }
    if (const auto uuid = one.device ? one.device->text("uuid") : std::nullopt;
        uuid && other.device && other.device->text("uuid")) {
        return other.device->text("uuid") == uuid;
    }
    if (!one.shift || !other.shift) {
        return false;
    }
    const GpuShift& first = *one.shift;
    const GpuShift& second = *other.shift;
    // Without ranks, each host has a GPU 0, and they work at the same time.
    return first.rank == second.rank && first.number == second.number &&
           (first.rank || first.toNs <= second.fromNs || second.toNs <= first.fromNs);
}

void addRunOf(ProfiledGpu& sum, const ProfiledGpu& more) {
    sum.tally += more.tally;
    if (sum.activity && more.activity) {
        *sum.activity += *more.activity;
    } else if (more.activity) {
        sum.activity = more.activity;
    }
    if (sum.steps && more.steps && more.steps->time.elapsedNs() < longestTotalNs - sum.steps->time.elapsedNs()) {
        sum.steps = std::make_shared<const StepProfile>(StepProfile(*sum.steps) += *more.steps);
    } else {
        sum.steps.reset();
    }
}

class Merger {
public:
    void add(Profile& part) {
        std::vector<std::size_t> models;
        const std::size_t earlierCount = m_all.gpus.size();
        for (const ProfiledGpu& gpu : part.gpus) {
            const auto earlier = std::span(m_all.gpus).first(earlierCount);
            // The ranks of a job have one profiler, so another one's file is of another run.
            const auto isIt = [&](const ProfiledGpu& other) {
                return isSameGpu(gpu, other) || (part.profiler != m_all.profiler && part.gpus.size() == 1 &&
                                                 isSameModel(gpu.device, other.device));
            };
            if (const auto same = std::ranges::find_if(earlier, isIt); same != earlier.end()) {
                addRunOf(*same, gpu);
            } else {
                m_all.gpus.push_back(gpu);
            }
            const auto first = std::ranges::find_if(
                m_all.gpus, [&gpu](const ProfiledGpu& each) { return isSameModel(each.device, gpu.device); });
            models.push_back(first - m_all.gpus.begin());
        }
        for (const ProfiledKernel& kernel : part.kernels) {
            addKernel(kernel, models);
        }
        for (std::string& note : part.notes) {
            if (std::ranges::count(m_all.notes, note) == 0) {
                m_all.notes.push_back(std::move(note));
            }
        }
        if (m_all.profiler.empty()) {
            m_all.profiler = part.profiler;
        }
        moveOnto(m_all.runs, part.runs);
        m_all.isCutToDuration |= part.isCutToDuration;
        m_all.mayLackGraphs |= part.mayLackGraphs;
        m_total += part.tally();
    }

    Profile finish() && { return std::move(m_all); }

private:
    void addKernel(const ProfiledKernel& kernel, const std::vector<std::size_t>& models) {
        const auto [place, isNew] = m_kernelsByName.try_emplace(kernel.name, m_all.kernels.size());
        if (isNew) {
            m_all.kernels.push_back({kernel.name});
        }
        ProfiledKernel& merged = m_all.kernels[place->second];
        merged.isFromLibrary |= kernel.isFromLibrary;
        for (const auto& [name, ns] : kernel.nsByOperator) {
            merged.nsByOperator[name] += ns;
        }
        for (const LaunchGroup& group : kernel.launches) {
            const std::size_t gpu = models.at(group.gpu);
            const auto [at, isNewShape] = m_groups.try_emplace(
                {place->second, static_cast<std::int64_t>(gpu), group.shape}, merged.launches.size());
            if (isNewShape) {
                input_limits::check(m_groups.size(), input_limits::shapes, "different launch shapes");
                merged.launches.push_back({gpu, group.shape});
            }
            LaunchGroup& sum = merged.launches[at->second];
            sum.tally += group.tally;
            sum.offerReplay(group.replay);
            sum.achievedOccupancySum += group.achievedOccupancySum;
            sum.achievedOccupancyCalls += group.achievedOccupancyCalls;
        }
    }

    Profile m_all;
    CallTally m_total; ///< Only to refuse a sum that is too long.
    std::unordered_map<std::string, std::size_t> m_kernelsByName;
    std::unordered_map<ShapeKey, std::size_t, ShapeHash> m_groups;
};

} // namespace

CallTally& CallTally::operator+=(const CallTally& other) {
    if (other.totalNs > longestTotalNs - totalNs) {
        throw InputError("its kernels' times add up to more than ten years");
    }
    calls += other.calls;
    timedCalls += other.timedCalls;
    totalNs += other.totalNs;
    return *this;
}

Activity& Activity::operator+=(const Activity& other) {
    for (const auto part :
         {&Activity::spanNs, &Activity::busyNs, &Activity::longPausesNs, &Activity::copiesNs, &Activity::leftOutNs}) {
        // Only a damaged file comes near the limit.
        this->*part += std::min(other.*part, std::numeric_limits<std::int64_t>::max() - this->*part);
    }
    return *this;
}

void LaunchGroup::offerReplay(const ReplayPointer& other) {
    if (!replay || (other && wasReplayed(*other) && !wasReplayed(*replay))) {
        replay = other;
    }
}

bool RepeatFilter::admits(const Profile& profile) {
    const auto isRepeat = [this](const ProfiledRun& run) {
        const auto [first, end] = m_runsByTime.equal_range(run.kernelsNs);
        return std::any_of(first, end, [&run](const auto& earlier) {
            const ProfiledRun& other = earlier.second;
            return other.profiler != run.profiler
                       ? run.kernelsNs > 0
                       : run.totalNs > 0 && other.totalNs == run.totalNs && other.firstShift == run.firstShift;
        });
    };
    const auto repeat = std::ranges::find_if(profile.runs, isRepeat);
    if (repeat == profile.runs.end()) {
        for (const ProfiledRun& run : profile.runs) {
            m_runsByTime.emplace(run.kernelsNs, run);
        }
        return true;
    }
    if (!std::ranges::all_of(profile.runs, isRepeat)) {
        throw InputError(repeat->file + " would count twice, as it is in a folder and named too");
    }
    return false;
}

CallTally Profile::tally() const {
    CallTally sum;
    for (const ProfiledGpu& gpu : gpus) {
        sum += gpu.tally;
    }
    return sum;
}

std::optional<Device> Profile::firstGpu() const {
    const auto described = std::ranges::find_if(gpus, [](const ProfiledGpu& gpu) { return gpu.device.has_value(); });
    return described != gpus.end() ? described->device : std::nullopt;
}

bool Profile::ranOn(const Device& device) const {
    return std::ranges::count(gpus, device, &ProfiledGpu::device) > 0;
}

bool isSameModel(const std::optional<Device>& one, const std::optional<Device>& other) {
    if (!one || !other) {
        return !one && !other;
    }
    return one->name() == other->name() && one->capability() == other->capability() &&
           one->number("multiprocessors") == other->number("multiprocessors");
}

Profile mergeProfiles(std::vector<Profile> profiles) {
    Merger merger;
    for (Profile& part : profiles) {
        merger.add(part);
        part = {};
    }
    return std::move(merger).finish();
}

} // namespace warpfit
