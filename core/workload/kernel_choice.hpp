#pragma once

#include "warpfit/profile/profile_summary.hpp"
#include "warpfit/workload/kernel_list.hpp"

// From a workload to one kernel on one device, with one launch.
namespace warpfit {

struct ChosenKernel {
    Kernel kernel;
    KernelRunPointer run;
    Device device;
    Launch launch;
    std::vector<std::string> notes;   ///< What was chosen for the user, and why.
    std::vector<std::string> missing; ///< What could not be read of its files.
};

/// The symbol of the kernel that the profile lists under that short name, or else the name as it is.
std::string withShortNameResolved(const Workload& workload, const std::string& name);

/// The row that a name means, as KernelChooser takes it or as a profile shortens it. One name can stand for several
/// targets, variants or launches: code that `device` runs comes first, then a replay, then the most time, then the
/// newest target. Throws InputError, which lists names to choose from.
std::size_t findKernel(const KernelList& list, const std::string& name, const std::optional<Device>& device = {});

/// With no `device`, the row is on the one that it was fitted to, else on one with the limit that refused it, else on
/// GPU 0. `changes` are made on top of the list's own choice of launch. Throws UnavailableError.
ChosenKernel chooseRow(const KernelList& list, std::size_t row, const std::optional<Device>& device = {},
                       const LaunchChoice& changes = {});

/// findKernel() and chooseRow(). The workload should hold all code, since whether a kernel would fit on another GPU is
/// a fair question.
ChosenKernel chooseKernel(WorkloadPointer workload, const std::string& name, const std::optional<Device>& device = {},
                          const LaunchChoice& choice = {});

/// One shape of a profile's kernel, on the device that it was judged on, or else on `fallback`. Absent if the profile
/// lacks one of its figures.
std::optional<ChosenKernel> chooseLaunch(const ProfileSummary& summary, const KernelSummary& kernel,
                                         const LaunchSummary& launch, const Device& fallback);

/// Empty if the device runs the kernel's code, or if either is unknown.
std::string otherCodeNote(const Kernel& kernel, const Device& device);

} // namespace warpfit
