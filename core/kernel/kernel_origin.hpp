#pragma once

#include "warpfit/kernel/kernel.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpfit {

/// Who can change a kernel, and in what terms.
enum class KernelOrigin : std::uint8_t { Cuda, Triton, Library };

/// "cuda", "triton" or "library".
std::string_view originKey(KernelOrigin origin);

/// By a demangled name, in the spelling of any profiler.
KernelOrigin originByName(std::string_view name);

/// By what its file says, the file's name and its own. A kernel in a build log is the user's to compile.
KernelOrigin originOf(const Kernel& kernel);

/// By its name. Also for a member, as in "a.whl(lib/libcublas.so.13)" and "libcublas_static.a(gemm.o)".
bool isInLibraryFile(std::string_view file);
/// `file` up to the end of that library's name; empty without one.
std::string_view libraryHolding(std::string_view file);

/// Triton's num_warps, with any that warp specialisation added. Absent for other kernels.
std::optional<int> tritonWarpsOf(const Kernel& kernel);

/// "void at::fill<4>(int)" has the qualified name "at::fill" and the arguments "4".
struct NameParts {
    std::string qualified;
    std::string arguments;
};

NameParts namePartsOf(std::string_view whole);

/// "ns::scale" for "void ns::scale<4>(float*)": what stays when a signature changes.
std::string_view kernelStem(std::string_view name);

} // namespace warpfit
