#pragma once

#include "warpfit/gpu/gpu_context.hpp"
#include "warpfit/gpu/probe_kernels.hpp"

#include <map>

namespace warpfit {

/// Runs the counter kernel of probe_kernels.hpp.
class BlockCounter {
public:
    struct Compiled {
        CUfunction function = nullptr;
        int registers = 0;
        int staticSharedBytes = 0;
    };
    struct Count {
        int driverAnswer = 0;            ///< Blocks per SM, or for a clustered launch, clusters.
        std::map<int, int> blocksBySmId; ///< Empty if the driver refused the launch.
        std::vector<std::uint32_t> smIdByBlock;
        bool wasInterrupted = false;
    };

    BlockCounter(GpuContext& context, const Device& device);

    /// As near to the wanted registers as the compiler goes. Any thread may call this.
    [[nodiscard]] Compiled compile(const CounterKernel& kernel) const;
    /// The launch's static shared memory must be the kernel's.
    Count count(const Compiled& kernel, const Launch& launch);

    /// The ids of all SMs, ascending.
    const std::vector<int>& smIds();
    /// The sizes of the groups that clusters live in, largest first: SMs that ever share a cluster are in one.
    std::vector<int> smGroups();

private:
    Count run(const Compiled& kernel, const Launch& launch, const CUlaunchConfig& config);
    const Compiled& smallKernel();

    GpuContext& m_context;
    int m_multiprocessors;
    CUdeviceptr m_memory;
    std::optional<Compiled> m_smallKernel;
    std::vector<int> m_smIds;
};

} // namespace warpfit
