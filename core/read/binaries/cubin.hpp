#pragma once

#include "warpfit/read/sink.hpp"

#include <string_view>
#include <vector>

namespace warpfit {

struct Cubin {
    Target target;
    bool isUnlinked = false; ///< Compiled with -rdc. Its figures are not final, so it lists no kernels.
    std::vector<Kernel> kernels;
};

/// By the first 20 bytes.
bool isCubin(std::string_view head);

/// Reads GPU machine code from CUDA 12 or 13. Throws InputError.
/// `isLoadedAsItIs` makes relocatable code count as final: cuBLASLt ships thousands of kernels that way.
Cubin readCubin(std::string_view image, bool isLoadedAsItIs = false);

/// The names of its __device__ and __constant__ variables. Throws InputError.
std::vector<std::string> cubinVariables(std::string_view image);

/// The same machine code, which claims more registers for the kernel: fewer blocks fit, and unlike with more shared
/// memory, the L1 cache keeps its size. Throws InputError.
std::string withClaimedRegisters(std::string image, std::string_view symbol, int registers);

void readLooseCubin(const InputFile& input, Sink& sink);

} // namespace warpfit
