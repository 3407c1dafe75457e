#include "warpfit/profile/kernel_kind.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/library_names.hpp"
#include "warpfit/support/text.hpp"

#include <array>

namespace warpfit {
namespace {

// clang-format off
constexpr std::array<std::pair<std::string_view, std::string_view>, kernelKindCount> kindWords{{
    {"matmul", "matrix products"}, {"convolution", "convolutions"}, {"attention", "attention"},
    {"elementwise", "elementwise"}, {"reduction", "reductions and norms"}, {"layout", "layout changes"},
    {"optimizer", "optimizer"}, {"communication", "communication"}, {"other", "other kernels"},
}};
// clang-format on

/// Both are in lower case. Template arguments name types of any kind, so mostly the `stem` decides.
KernelKind kindByName(std::string_view name, std::string_view stem) {
    using enum KernelKind;
    // Inductor's names list the operators that it fused, with those of the products beside them.
    if (stem.starts_with("triton_poi") || stem.starts_with("triton_for")) {
        return Elementwise;
    }
    if (stem.starts_with("triton_red") || stem.starts_with("triton_per")) {
        return Reduction;
    }
    if (containsAny(stem, {"flash", "fmha", "sdpa", "attention", "attn", "compute_dot_do_o", "convert_dq"})) {
        return Attention;
    }
    if (containsAny(stem,
                    {"transpose", "nchwtonhwc", "nhwctonchw", "catarraybatchedcopy", "tensortransform", "permute"})) {
        return Layout;
    }
    if (containsAny(name, {"fprop", "dgrad", "wgrad", "scudnn", "winograd", "implicit_gemm", "implicitgemm"}) ||
        containsAny(stem, {"convol", "conv1d", "conv2d", "conv3d", "conv_", "im2col"})) {
        return Convolution;
    }
    if (isMatrixProduct(name) || containsAny(stem, {"matmul", "splitkreduce", "triton_tem", "triton_mm"})) {
        return Matmul;
    }
    if (containsAny(name, {"fusedadam", "fusedsgd", "fusedadagrad", "adamfunctor", "lambstage"}) ||
        contains(stem, "adam")) {
        return Optimizer;
    }
    if (containsAny(stem,
                    {"reduce", "softmax", "norm", "bn_fw", "bn_bw", "gammabeta", "moments", "nll_loss", "pool"}) ||
        contains(name, "lpnormfunctor")) {
        return Reduction;
    }
    if (containsAny(stem, {"index", "scatter", "gather"})) {
        return Other;
    }
    return containsAny(stem, {"elementwise", "multi_tensor_apply", "dropout"}) ? Elementwise : Other;
}

int elementBytesIn(std::string_view name) {
    if (containsAny(name, {"bfloat16", "::half", "opaquetype<2"})) {
        return 2;
    }
    if (containsAny(name, {"<float", "opaquetype<4"})) {
        return 4;
    }
    return containsAny(name, {"<double", "opaquetype<8"}) ? 8 : 0;
}

} // namespace

std::string_view kindKey(KernelKind kind) {
    return kindWords.at(static_cast<std::size_t>(kind)).first;
}

std::string_view kindLabel(KernelKind kind) {
    return kindWords.at(static_cast<std::size_t>(kind)).second;
}

KernelTraits traitsOfKernel(std::string_view name) {
    using enum KernelKind;
    if (isCommunication(name)) {
        return {.kind = Communication};
    }
    const std::string lower = lowerCase(name);
    const std::string stem = lowerCase(namePartsOf(name).qualified);
    KernelTraits traits{.kind = kindByName(lower, stem), .elementBytes = elementBytesIn(lower)};
    traits.isFromPytorch = contains(stem, "native::");
    traits.isOverTensorList = contains(stem, "multi_tensor_apply");
    traits.isFusible = traits.isFromPytorch && !traits.isOverTensorList &&
                       (traits.kind == Elementwise || stem.ends_with("::reduce_kernel"));
    traits.isCopyOrFill = containsAny(lower, {"copy_kernel", "fillfunctor"});
    // PyTorch's other forms of this kernel are for tensors that lie in one piece.
    traits.isStridedCopy = stem.ends_with("::elementwise_kernel") && contains(lower, "direct_copy_kernel");
    traits.kind = traits.isStridedCopy ? Layout : traits.kind;
    traits.isFormatChange = containsAny(stem, {"nchwtonhwc", "nhwctonchw"});
    traits.isNchwBatchNorm =
        containsAny(stem, {"batch_norm", "bn_fw", "bn_bw"}) && !containsAny(stem, {"channels_last", "nhwc"});
    traits.usesTensorCores =
        containsAny(lower, {"tensorop", "wmma", "tf32", "1688", "_tensor", "nvjet", "warpgroup", "fmha"}) &&
        !contains(lower, "_ffma");
    const bool multiplies = traits.kind == Matmul || traits.kind == Convolution;
    const bool isFp32Attention = stem.starts_with("fmha_cutlass") && contains(stem, "_f32_");
    traits.isPlainFp32 =
        isFp32Attention || (multiplies && !traits.usesTensorCores && originByName(name) == KernelOrigin::Library &&
                            containsAny(lower, {"sgemm", "scudnn", "f32f32_f32f32", "_engine<float"}) &&
                            !containsAny(lower, {"fp16", "half", "bfloat16"}));
    // The warp's form has a flag for the logarithm, after its size.
    const bool isWarpLogarithm = contains(stem, "softmax_warp_") && containsAny(lower, {", true, false>", ", true>("});
    traits.isSoftmax = traits.kind == Reduction && contains(stem, "softmax") &&
                       !containsAny(lower, {"logsoftmax", "log_softmax"}) && !isWarpLogarithm;
    traits.isBackward = containsAny(stem, {"backward", "_bw"});
    traits.isAdamUpdate = contains(lower, "addcdiv") ||
                          (traits.isOverTensorList && contains(lower, "pointwiseop") && contains(lower, "divides"));
    traits.isIndexedSum = contains(stem, "indexing_backward_kernel");
    return traits;
}

} // namespace warpfit
