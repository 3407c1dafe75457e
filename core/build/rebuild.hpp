#pragma once

#include "warpfit/build/build_diff.hpp"

#include <span>
#include <string_view>

// Following one kernel, and the launch that the user is trying with it, from one build to the next.
namespace warpfit {

struct Successor {
    const Kernel* kernel = nullptr; ///< Null if it is gone, or could be any of several.
    std::size_t newNamesakes = 0;   ///< The kernels with its stem that only the later build has, apart from that one.
    /// Triton keeps the old compilation beside the new: the one new variant with its options and shared memory, if any.
    const Kernel* recompiled = nullptr;
};

/// What became of `kernel`. The lists hold the kernels with its stem in the two builds. One with another signature or
/// file is taken only if it is new, so that an overload or another variant never stands in for it.
Successor successorOf(const Kernel& kernel, std::span<const Kernel* const> before,
                      std::span<const Kernel* const> after);

/// Whether `middle` was only a stage on the way from `first` to `last`, as when a build deletes its files and writes
/// them one by one. `last` is then best compared with `first`.
bool isStageOfOneBuild(std::span<const Kernel> first, std::span<const Kernel> middle, std::span<const Kernel> last);

/// `compiled`, the launch that `before` was opened with, changed only where the two builds differ. The program is
/// taken to launch it as in `run` still.
Launch compiledAfterRebuild(const Kernel& before, const Kernel& after, const Launch& compiled,
                            const KernelRun* run = nullptr);

/// What a compiler decides comes from `to`, and so does whatever `launch` still had from `from`. The rest stays.
Launch carriedOver(Launch launch, const Launch& from, const Launch& to);

/// The inputs that the user had changed in `before`, and that `carriedOver()` took from the compiler.
std::vector<Input> replacedWhatIfs(const Launch& before, const Launch& from, const Launch& to);

/// What the rebuild did, on this device and for the launch that the user chose.
KernelChange changeOfRebuild(const Kernel& before, const Launch& from, const Kernel& after, const Launch& to,
                             const Device& device, const Launch& chosen);

} // namespace warpfit
