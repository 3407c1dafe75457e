#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace warpfit {

/// A source file as the compiler saw it. Zeros if it recorded nothing.
struct SourceStamp {
    std::uint64_t modifiedSeconds = 0; ///< Since 1970.
    std::uint64_t bytes = 0;
};

/// What a cubin says about some kernels' code, and nvdisasm does not print.
struct CubinDebug {
    /// The symbol numbers of the kernels and of all that they call.
    std::set<std::uint64_t> functions;
    /// By the function that names a code section: the offsets of the instructions that ptxas marked as spills.
    std::map<std::string, std::set<std::uint64_t>> spillOffsets;
    bool marksSpills = false; ///< Older compilers do not.
    bool hasLineTable = false;
    std::map<std::string, SourceStamp> sources; ///< By the name that nvdisasm prints.
};

/// Throws InputError.
CubinDebug readCubinDebug(std::string_view image, std::span<const std::string> kernelSymbols);

/// Makes kernels of 255 registers claim 254, since nvdisasm 13 refuses to follow 255. Their code names no more than
/// 253, so the counts stay the same. Throws InputError.
void lowerFullRegisterCounts(std::string& image);

/// Gives a cubin of CUDA 12 the header of CUDA 13, whose nvdisasm follows no registers without it. The code is the
/// same in both. False if it is no such cubin.
bool relabelAsCuda13(std::string& image);

} // namespace warpfit
