#include "warpfit/workload/kernel_list.hpp"

#include "warpfit/profile/build_join.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace warpfit {
namespace {

/// Rows for launches, whose code no build has.
class LaunchRows {
public:
    LaunchRows(const Workload& workload, std::optional<ComputeCapability> device) : m_device(device) {
        std::unordered_set<std::string> listedNames;
        for (const SingleLaunch& launch : workload.singleLaunches) {
            Kernel kernel = kernelOfShape(launch.symbol, launch.capability, launch.run->shape);
            kernel.file = launch.file;
            listedNames.insert(kernel.name);
            add(std::move(kernel), launch.run);
        }
        if (!workload.profile || !workload.build.kernels.empty()) {
            return;
        }
        for (const ProfiledKernel& kernel : workload.profile->kernels) {
            if (!listedNames.contains(kernel.name)) {
                addShapes(kernel, *workload.profile);
            }
        }
    }

    [[nodiscard]] bool isEmpty() const { return m_kernels.empty() && m_callsByGap.empty(); }

    /// What could not be listed becomes a gap.
    void moveInto(Build& build, std::vector<KernelRunPointer>& runs) {
        runs.resize(build.kernels.size());
        moveOnto(build.kernels, m_kernels);
        moveOnto(runs, m_runs);
        for (const auto& [gap, calls] : m_callsByGap) {
            const auto& [file, cause] = gap;
            build.gaps.push_back(fmt::format("{}: {}", file, fmt::format(fmt::runtime(cause), launchesText(calls))));
            build.warnings.push_back(build.gaps.back());
        }
    }

private:
    void addShapes(const ProfiledKernel& profiled, const Profile& profile) {
        for (const LaunchGroup& group : profiled.launches) {
            Kernel kernel = kernelOfShape(profiled.name, capabilityOf(group, profile), group.shape);
            kernel.file = profile.gpus.at(group.gpu).file;
            kernel.isFromLibrary = profiled.isFromLibrary;
            add(std::move(kernel), std::make_shared<const KernelRun>(runOf(group, profile)));
        }
    }

    void add(Kernel kernel, KernelRunPointer run) {
        const std::int64_t calls = run->calls.value_or(1);
        if (kernel.name == wholeGraphs) {
            m_callsByGap[{kernel.file, "it has {} of CUDA graphs without their kernels"}] += calls;
        } else if (!run->shape.registers) {
            m_callsByGap[{kernel.file, "there is no register count for {}"}] += calls;
        } else if (m_device && kernel.target && !kernel.target->runsOn(*m_device)) {
            m_callsByGap[{kernel.file, "the code of {} is for another GPU; `profile --device` judges them"}] += calls;
        } else {
            m_kernels.push_back(std::move(kernel));
            m_runs.push_back(std::move(run));
        }
    }

    std::optional<ComputeCapability> m_device;
    std::vector<Kernel> m_kernels;
    std::vector<KernelRunPointer> m_runs;
    std::map<std::pair<std::string, std::string_view>, std::int64_t> m_callsByGap; ///< By file and cause.
};

ProfiledRuns profiledRunsOf(const Workload& workload) {
    ProfiledRuns runs;
    if (workload.profile) {
        runs.byKernel = runsOf(workload.build.kernels, *workload.profile);
        for (const ProfiledGpu& gpu : workload.profile->gpus) {
            if (gpu.device) {
                runs.gpus.push_back(*gpu.device);
            }
        }
    }
    return runs;
}

} // namespace

KernelListPointer KernelList::only(std::span<const std::size_t> rows) const {
    const auto some = std::make_shared<Build>();
    KernelList list{{*some, device ? &*device : nullptr, choice}, workload, some, device, choice};
    for (const std::size_t row : rows) {
        some->kernels.push_back(build->kernels.at(row));
        list.fits.push_back(fits.at(row));
    }
    return std::make_shared<const KernelList>(std::move(list));
}

const Device* KernelList::commonDevice() const {
    if (device || fits.empty()) {
        return device ? &*device : nullptr;
    }
    const std::optional<Device>& first = fits.front().device;
    const bool isProfiledGpu = first && first->source() != DeviceSource::Architecture;
    const auto isOnIt = [&first](const KernelFit& fit) {
        return fit.device == first || isSameModel(fit.device, first);
    };
    return isProfiledGpu && std::ranges::all_of(fits, isOnIt) ? &*first : nullptr;
}

std::vector<std::string> KernelList::notes() const {
    std::vector<std::string> lines = remarks();
    if (device && !limitsOf(*device)) {
        lines.insert(lines.begin(), whyNotModelled(*device));
    }
    return lines;
}

std::vector<std::string> KernelList::explanations() const {
    constexpr int mostExplained = 3;
    if (workload->profile && lacksRegisters()) {
        return workload->profile->notes;
    }
    std::vector<std::string> lines;
    int count = 0;
    for (std::size_t row = 0; row < fits.size(); ++row) {
        const Kernel& kernel = build->kernels[row];
        if (fits[row].cannotLaunch() && !kernel.refusal && ++count <= mostExplained) {
            lines.push_back(fmt::format("{} cannot launch. {}", inQuotes(kernel.name),
                                        joined(whyItCannotLaunch(kernel, fits[row], choice), " ")));
        }
    }
    if (count > mostExplained) {
        lines.push_back(
            fmt::format("{} more cannot launch; --fail-on launch says why", formatCount(count - mostExplained)));
    }
    return lines;
}

bool KernelList::lacksRegisters() const {
    const auto hasRegisters = [](const ProfiledKernel& kernel) {
        return std::ranges::any_of(kernel.launches,
                                   [](const LaunchGroup& group) { return group.shape.registers.has_value(); });
    };
    return fits.empty() && workload->profile && std::ranges::none_of(workload->profile->kernels, hasRegisters);
}

KernelListPointer listKernels(WorkloadPointer workload, std::optional<Device> device, LaunchChoice choice) {
    ProfiledRuns runs = profiledRunsOf(*workload);
    // A large library is not copied.
    std::shared_ptr<const Build> listed(workload, &workload->build);
    if (LaunchRows launches(*workload, device ? device->capability() : std::nullopt); !launches.isEmpty()) {
        Build extended = workload->build;
        launches.moveInto(extended, runs.byKernel);
        listed = std::make_shared<const Build>(std::move(extended));
    }
    FittedBuild fitted(*listed, device ? &*device : nullptr, choice, runs);
    return std::make_shared<const KernelList>(
        KernelList{std::move(fitted), std::move(workload), std::move(listed), std::move(device), std::move(choice)});
}

} // namespace warpfit
