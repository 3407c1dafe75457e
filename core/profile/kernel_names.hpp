#pragma once

#include "warpfit/kernel/kernel_origin.hpp"

#include <span>
#include <string>
#include <vector>

// What a kernel's demangled name gives away, in the spelling of any profiler.
namespace warpfit {

/// "gemm<128, 64>" or "vectorized_elementwise<MulFunctor>": short template arguments stay whole, and of long ones
/// those stay that tell the names apart. Different names get different short ones.
std::vector<std::string> shortKernelNames(std::span<const std::string_view> names);

/// The same for a kernel in a build and in any profiler's file. Overloads share one.
std::string joinKey(std::string_view name);

} // namespace warpfit
