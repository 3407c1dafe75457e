#pragma once

#include <cstdint>
#include <string_view>

namespace warpfit {

enum class KernelKind : std::uint8_t {
    Matmul,
    Convolution,
    Attention,
    Elementwise,
    Reduction,
    Layout,
    Optimizer,
    Communication,
    Other,
};
inline constexpr std::size_t kernelKindCount = 9;

/// "matmul"
std::string_view kindKey(KernelKind kind);
/// "matrix products"
std::string_view kindLabel(KernelKind kind);

/// What a kernel's demangled name says about its work.
struct KernelTraits {
    KernelKind kind = KernelKind::Other;
    int elementBytes = 0;       ///< Of the type that it names; 0 if it names none.
    bool isFromPytorch = false; ///< One of PyTorch's own, and not of a library that it calls.
    bool isFusible = false;     ///< One elementwise operator or plain reduction of PyTorch's.
    bool isCopyOrFill = false;
    bool usesTensorCores = false;
    bool isPlainFp32 = false; ///< It multiplies FP32 matrices, and not at the Tensor Cores' full rate.
    bool isSoftmax = false;   ///< Not its logarithm, which ends a model and is no part of attention.
    bool isBackward = false;  ///< Only known of a softmax.
    bool isStridedCopy = false;
    bool isFormatChange = false; ///< Between NCHW and NHWC.
    bool isNchwBatchNorm = false;
    bool isOverTensorList = false;
    bool isAdamUpdate = false; ///< The last of the separate kernels of Adam and its kin.
    bool isIndexedSum = false;
};

KernelTraits traitsOfKernel(std::string_view name);

} // namespace warpfit
