#pragma once

#include "warpfit/kernel/kernel_fit.hpp"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace warpfit {

/// Why a file gave no kernels, or maybe not all. That is usual in a build folder, so it matters only where another
/// build had more from the same file.
struct PassedOver {
    std::string reason;
    std::int64_t count = 1; ///< Of the parts of the file that it goes for.
};

/// The kernels of some files, and what is known to be missing from them. Each message names its file.
struct Build {
    std::vector<Kernel> kernels;
    std::vector<std::string> roots; ///< The names of the files and folders that were opened.
    std::vector<std::string> warnings;
    std::vector<std::string> errors;
    std::vector<std::string> gaps;                ///< Those of the warnings that mean missing or doubtful kernels.
    std::map<std::string, PassedOver> passedOver; ///< By file.

    /// The file's name below its root, which is the same in two builds of one project.
    [[nodiscard]] std::string_view memberName(std::string_view file) const;
    /// From the name of the opened file or folder on.
    [[nodiscard]] std::string_view withoutOuterFolders(std::string_view file) const;
};

/// A build's kernels, and a fit for each.
struct BuildView {
    std::span<const Kernel> kernels;
    std::span<const KernelFit> fits;
};

/// A build and its fitKernels(). The build must outlive it.
struct FittedBuild {
    FittedBuild(const Build& whole, const Device* device, const LaunchChoice& choice, const ProfiledRuns& runs = {})
        : build(&whole), fits(fitKernels(whole.kernels, device, choice, runs)), isForOneDevice(device != nullptr) {}

    [[nodiscard]] BuildView view() const { return {build->kernels, fits}; }
    /// What a reader of the figures should know, each with the number of kernels that it goes for.
    [[nodiscard]] std::vector<std::string> remarks() const;

    const Build* build;
    std::vector<KernelFit> fits;
    bool isForOneDevice;
};

} // namespace warpfit
