#pragma once

#include <cuda.h>

#include <cstdint>
#include <vector>

// The stand-in GPU's handles, as test_solver makes and reads them.
struct CUgraphNode_st {
    CUDA_KERNEL_NODE_PARAMS kernel;
};

/// A chain. Its nodes are listed from the last, as nothing promises another order.
struct CUgraph_st {
    std::vector<CUgraphNode_st> nodes;
};

/// The GPU's clock, which only kernels move on.
std::uint64_t testGpuNowNs();
/// Pieces side by side in one reservation, as PyTorch's expandable segments are.
CUdeviceptr testGpuAllocate(std::size_t pieceBytes, int count, CUmemorytype type);
