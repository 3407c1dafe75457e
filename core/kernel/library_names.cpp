#include "warpfit/kernel/library_names.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

// Of a qualified name. One that a user might choose too, such as transpose_kernel, is left out.
// clang-format off
constexpr auto libraryPrefixes = std::to_array<std::string_view>({
    // Whole libraries. Nsight Compute leaves out the outermost namespace.
    "at::", "at_cuda_detail::", "native::", "c10::", "c10d::", "torch::distributed::", "cutlass", "cublas", "cudnn",
    "cask", "cusparse", "cusolver", "cufft", "curand", "cutensor", "cub::", "thrust::", "nccl", "nvshmem", "gloo::",
    "deep_ep::", "symm_mem::", "flash::", "pytorch_flash::", "flashinfer::", "fbgemm_gpu::", "transformer_engine::",
    "magma", "xla::", "stream_executor::", "cupy_", "cupyx_",
    // PyTorch
    "fmha_", "mbtopk::", "sbtopk::", "softmax_warp_", "elementwise_kernel_with_index", "indexing_backward_kernel",
    "randperm_handle_", "compute_cuda_kernel", "_bfloat16_to_float_cuda", "_float_to_bfloat16_cuda",
    "one_shot_all_reduce", "two_shot_all_reduce", "multimem_",
    // NCCL and NVSHMEM
    "diagP2p", "oneRankReduce", "rdxn_on_stream", "reducescatter_on_stream", "alltoall_on_stream",
    "broadcast_on_stream", "fcollect_on_stream", "barrier_on_stream", "sync_on_stream",
    // cuBLAS
    "nvjet_", "ampere_", "volta_", "turing_", "maxwell_", "xmma", "epilogue::impl::", "internal::gemvx::",
    "internal::region_transform", "gemv2", "gemvNSP_", "gemmk1_", "gemmSN_", "gemmcn_", "splitKreduce_", "sgemm_largek",
    "dgemm_largek", "cgemm_largek", "zgemm_largek", "batch_gemm_kernel1", "batch_gemm_kernel2", "batch_gemm_kernel3",
    "batch_gemm_kernel_64", "gemm_kernel1x", "gemm_kernel2x", "syhemv", "symv_lo_direct", "symv_up_direct", "cuds_",
    "kernel_trsm_", "kernel_minv_", "trsm_ln_", "trsm_lt_", "trsv_ln_", "trsv_lt_", "dtrsv_init", "geqrSolve_",
    "getri_", "rotg_real", "rotg_complex", "rotmg_", "offsetPointerArray_", "batchGemvArray",
    // cuDNN
    "_5x_cudnn", "Volta_scale_bias", "implicit_convolve", "explicit_convolve_", "precomputed_convolve_",
    "convolve_common_engine", "convolve_wgrad", "convolve_dgrad", "convolve_sgemm", "convolveNd_", "wgrad_alg",
    "dgrad_alg", "dgrad_engine", "transposeWarp_", "transposeBlock_", "fft1d_r2c", "fft1d_c2r", "fft2d_", "fft3d_r2c",
    "fft3d_c2r", "DSE::", "RNN_persist_", "RNN_blockPersist_", "RNN_bidirectional_", "RNN_elementWise_",
    "RNN_skipInput", "RNN_handle", "RNN_copy_dh", "RNN_init_", "RNNInputRe", "RNNOutputRe", "RNNCopySeq",
    "elemWiseRNNcell", "persistRNN_", "GENERIC_elementWise_", "GRU_elementWise_", "LSTM_elementWise_", "LSTM_dgrad_",
    "applyBatchedGemmBias", "applyGemmBias", "applyOutDropoutAnd", "fusedSoftmaxForwardKernel",
    "fusedSoftmaxBackwardKernel", "setBatchedGemmPtrs", "memcpyWithTypeConv", "memcpy2DWithTypeConv",
    "multiHeadAttnBackwardData", "calc_bias_diff", "SbarGen", "SBAR_", "combineScaleBiasStats_", "finalizeBNStats_",
    "arbitrary_fusion_", "softmax_fw_small_kernel", "softmax_bw_small_kernel", "computeBiasGradientKernel",
    "flip_filter", "pointwise_mult_and_sum_complex",
    // cuFFT and cuRAND
    "regular_fft", "vector_fft", "MT19937_kernel", "mt19937_scratch", "mt19937_jump", "generate_seed_pseudo",
    // cuSOLVER, whose kernels have the names of LAPACK's inner routines
    "xxtrf4_", "gesvd", "geqr2_", "geqr4_", "syevj_", "larft_", "lascl_", "pegasus", "svd_column_rotate",
    "svd_row_rotate", "offA_stage", "FnrmA_", "batch_FnrmA_", "batch_offA_", "batch_parallel_jacobi", "batch_gemmnn_",
    "batch_trsv_left", "batch_trsm_", "batchsyevj_", "kernel::batched_geqrf", "kernel::batched_orgqr", "kernel::syevj_",
    "kernel::laqr", "chase_bulge_", "sytrd4_", "sytd2_", "getf2_", "getf4_", "getrf_semiwarp", "getrf_2x2",
    "getrf_panel", "getrf_schur", "getrf_square_", "getrf_trsm_", "getrf_pivot", "getrf2_", "getrf3_", "potrf_alg",
    "potrf_reset_", "potrf_set_", "potrfBatch_", "potrsBatch_", "ipiv_", "laed", "dlaed", "slaed", "lasr_", "latrd_",
    "laswp_", "larfg_", "larfb_", "labrd_", "lansy_", "lacpy_", "xlange_", "xlaset_", "gebd2_", "gehd2_", "gebal_",
    "ormql_", "ormqr_", "ormtr_", "orgqr_", "orgtr_", "steqr_", "trtri_", "gemvn_template_", "glu_ilu", "iglu_",
    "sulu_", "csrqr", "csrIlu0_", "rfcsrsv", "spcsrsv",
    // cuSPARSE
    "spmvop::", "bsrxmv_", "dbsrxmv_", "csr2gebsr_", "gebsr2csr_", "bsrsm2_", "bsrsv2_", "bsrilu02_", "bsric02_",
    "csric0_", "csrilu0", "gtsv_", "gpsv_", "crGlobal", "crCopyMemoryGlobal", "pcrGlobalMem", "pcrGtsv", "pcrLastStage",
    "pcrSharedMem", "sortI32_", "sortI64_",
});
// Anywhere in a name, mostly as the type of an argument.
constexpr auto libraryMarks = std::to_array<std::string_view>({
    "_xmma_", "<cutlass_", "<getrf_", "<potrf_", "cublasGemv", "(cublas", "cudnn::", "(cudnn", "cudnnTensorStruct",
    "cudnnTensor4dStruct", "cudnnFilterStruct", "cudnnTensorTransformStruct", "cusparse::", "nvshmemi_",
    "_vectorized2_kernel", "_vectorized4_kernel", "_vectorized8_kernel",
});
// clang-format on

/// As "sgemm_128x128x8_NT_vec": a tile and the transposes, in capitals.
bool isOldBlasProduct(std::string_view qualified) {
    const auto parts = split(qualified, "_");
    return parts.size() >= 3 && parts[0].size() == 5 && parts[0].ends_with("gemm") &&
           std::ranges::count(parts[1], 'x') == 2 && parts[2].size() == 2 &&
           parts[2].find_first_not_of("NTC") == std::string_view::npos;
}

std::optional<std::int64_t> numberAfter(std::string_view mark, std::string_view name) {
    const auto at = name.find(mark);
    const std::string_view rest = at != std::string_view::npos ? name.substr(at + mark.size()) : "";
    return toInteger(rest.substr(0, rest.find_first_not_of("0123456789")));
}

/// Of a type that starts `text`. Absent for doubles and complex numbers, which Tensor Cores take at any alignment.
std::optional<int> bytesOfLeadingType(std::string_view text) {
    const auto startsWithAny = [text](std::initializer_list<std::string_view> types) {
        return std::ranges::any_of(types, [text](std::string_view type) { return text.starts_with(type); });
    };
    if (startsWithAny({"e4m3", "e5m2", "f8", "s8", "u8", "i8"})) {
        return 1;
    }
    if (startsWithAny({"f16", "bf16"})) {
        return 2;
    }
    return startsWithAny({"f32", "tf32"}) ? std::optional(4) : std::nullopt;
}

/// The input's type follows "gemm_" where it is not the accumulator's, whose letter starts the instruction: so
/// "s16816gemm_bf16" reads BF16, "h884gemm" FP16, and "s1688gemm" and "s1688f16gemm" FP32.
std::optional<int> inputBytesOf(std::string_view name) {
    const auto at = name.find("gemm_");
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    for (const std::string_view word : split(name.substr(at), "_")) {
        if (word.find_first_of("0123456789") == std::string_view::npos) {
            continue;
        }
        if (const auto bytes = bytesOfLeadingType(word); bytes || word.front() > '9') {
            return bytes;
        }
        break;
    }
    switch (name[name.rfind('_', at) + 1]) {
    case 'h': return 2;
    case 's': return contains(name, "s1688") ? 4 : 2;
    default: return std::nullopt;
    }
}

} // namespace

bool isLibraryName(std::string_view name, std::string_view qualified) {
    return std::ranges::any_of(libraryPrefixes,
                               [qualified](std::string_view start) { return qualified.starts_with(start); }) ||
           std::ranges::any_of(libraryMarks, [name](std::string_view mark) { return contains(name, mark); }) ||
           isOldBlasProduct(qualified) ||
           // The demangler gives up on the longest symbols.
           (name.starts_with("_Z") && containsAny(name, {"cutlass", "xmma", "cudnn"}));
}

bool isCommunication(std::string_view name) {
    return containsAny(namePartsOf(name).qualified,
                       {"nccl", "nvshmem", "c10d::", "gloo::", "deep_ep::", "symm_mem::", "multimem_",
                        "_shot_all_reduce", "_on_stream_kernel", "cross_device_reduce", "oneRankReduce"});
}

bool isMatrixProduct(std::string_view name) {
    return containsAny(lowerCase(name), {"gemm", "gemv", "nvjet_"});
}

std::optional<int> missedAlignment(std::string_view name) {
    // Tensor Cores load 16 bytes at a time. Kernels without them are unaligned by design.
    constexpr int loadBytes = 16;
    const bool usesTensorCores =
        containsAny(name, {"tensorop", "wmma", "_tensor", "warpgroupsize"}) && !contains(name, "_ffma");
    const auto elementBytes = usesTensorCores && contains(name, "_align") ? inputBytesOf(name) : std::nullopt;
    if (!elementBytes) {
        return std::nullopt;
    }
    // CUTLASS's names count elements, and XMMA's bytes.
    const auto elements = numberAfter("_align", name);
    const auto bytes = elements ? std::optional(std::min<std::int64_t>(*elements, loadBytes) * *elementBytes)
                                : numberAfter("_aligna", name);
    return bytes && *bytes < loadBytes ? std::optional(loadBytes / *elementBytes) : std::nullopt;
}

} // namespace warpfit
