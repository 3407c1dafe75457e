#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/kernel/kernel_run.hpp"

#include <span>

// Following one kernel, and the launch that the user is trying with it, from one GPU to another.
namespace warpfit {

/// One kernel as it was compiled for each target.
class KernelCode {
public:
    /// `kernel` stands for its own target. Of `build`, a target counts only where it is clear which code is the same.
    explicit KernelCode(const Kernel& kernel, std::span<const Kernel> build = {});

    /// The one that it was made from.
    [[nodiscard]] const Kernel& original() const { return m_byTarget.front(); }
    /// What the driver would load. Null if none of it runs there.
    [[nodiscard]] const Kernel* pickedFor(std::optional<ComputeCapability> device) const;
    /// "sm_80 and sm_90"
    [[nodiscard]] std::string targetsText() const;

private:
    std::vector<Kernel> m_byTarget;
};

struct VariantCode {
    std::string name; ///< "2 of 5: num_warps 8"
    KernelCode code;
};

/// Triton's variants of the kernel, itself among them. Empty if it stands alone.
std::vector<VariantCode> variantCodeOf(const Kernel& kernel, std::span<const Kernel> build);

/// `launch` with other code of its kernel. What it still had of `compiled`, the launch of `from`, follows the code, and
/// what the user changed stays.
Launch launchWithCode(Launch launch, const Launch& compiled, const Kernel& from, const Kernel& to,
                      const KernelRun* run = nullptr);

} // namespace warpfit
