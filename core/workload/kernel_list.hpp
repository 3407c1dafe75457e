#pragma once

#include "warpfit/workload/workload.hpp"

namespace warpfit {

/// A workload's kernels, each fitted to a device. Compiled ones come first, with the launches that its profile
/// recorded. Then come Nsight Compute's launches and, where there is no compiled kernel, a row for each shape of the
/// profile.
struct KernelList : FittedBuild {
    /// The same for some of its rows.
    [[nodiscard]] std::shared_ptr<const KernelList> only(std::span<const std::size_t> rows) const;
    /// The device that every row is judged on, if it was named or a profile names it. Otherwise null.
    [[nodiscard]] const Device* commonDevice() const;
    /// What a reader of the figures should know.
    [[nodiscard]] std::vector<std::string> notes() const;
    /// Why some kernels cannot launch, or why the profile gave none.
    [[nodiscard]] std::vector<std::string> explanations() const;
    /// It is a profile with no register counts, and so can list nothing.
    [[nodiscard]] bool lacksRegisters() const;

    WorkloadPointer workload;
    std::shared_ptr<const Build> listed; ///< It owns `build`.
    std::optional<Device> device;        ///< The one that was named.
    LaunchChoice choice;
};

using KernelListPointer = std::shared_ptr<const KernelList>;

/// A `device` takes a workload that was opened for it. With none, fitKernels() chooses one for each kernel.
KernelListPointer listKernels(WorkloadPointer workload, std::optional<Device> device = {}, LaunchChoice choice = {});

} // namespace warpfit
