#include "warpfit/kernel/kernel_origin.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using namespace std::string_view_literals;

// Of a qualified name. Nsight Compute leaves out the outermost namespace.
constexpr std::array libraryPrefixes{"at::"sv,
                                     "at_cuda_detail::"sv,
                                     "native::"sv,
                                     "c10::"sv,
                                     "cutlass"sv,
                                     "cublas"sv,
                                     "cudnn"sv,
                                     "cask"sv,
                                     "cusparse"sv,
                                     "cusolver"sv,
                                     "cufft"sv,
                                     "curand"sv,
                                     "cutensor"sv,
                                     "cub::"sv,
                                     "thrust::"sv,
                                     "nccl"sv,
                                     "nvshmem"sv,
                                     "nvjet_"sv,
                                     "flash::"sv,
                                     "pytorch_flash::"sv,
                                     "fmha_"sv,
                                     "flashinfer::"sv,
                                     "fbgemm_gpu::"sv,
                                     "transformer_engine::"sv,
                                     "magma"sv,
                                     "xla::"sv,
                                     "mbtopk::"sv,
                                     "sbtopk::"sv,
                                     "epilogue::impl::"sv,
                                     "internal::gemvx::"sv,
                                     "cupy_"sv,
                                     "ampere_"sv,
                                     "volta_"sv,
                                     "turing_"sv,
                                     "maxwell_"sv,
                                     "gemv2"sv,
                                     "gemvNSP_"sv,
                                     "gemmk1_"sv,
                                     "gemmSN_"sv,
                                     "splitKreduce_"sv,
                                     "sgemm_largek"sv,
                                     "regular_fft"sv,
                                     "vector_fft"sv,
                                     "fft2d_"sv,
                                     "xxtrf4_"sv,
                                     "implicit_convolve"sv,
                                     "gemmcn_"sv,
                                     "gesvd"sv,
                                     "geqr2_"sv,
                                     "syevj_"sv,
                                     "larft_"sv,
                                     "lascl_"sv,
                                     "pegasus"sv,
                                     "svd_column_rotate"sv,
                                     "svd_row_rotate"sv,
                                     "offA_stage"sv,
                                     "batch_FnrmA_"sv,
                                     "softmax_warp_"sv,
                                     "elementwise_kernel_with_index"sv};
// Anywhere in a name.
constexpr std::array libraryMarks{"_xmma_"sv,
                                  "<getrf_"sv,
                                  "<potrf_"sv,
                                  "cublasGemv"sv,
                                  "(cublas"sv,
                                  "_vectorized2_kernel"sv,
                                  "_vectorized4_kernel"sv,
                                  "_vectorized8_kernel"sv};
// Of a file's name, on Linux after "lib".
constexpr std::array libraryFileStems{"cublas"sv,   "cudnn"sv,    "cufft"sv,   "curand"sv,    "cusolver"sv,
                                      "cusparse"sv, "cutensor"sv, "cudss"sv,   "nccl"sv,      "npp"sv,
                                      "nvjpeg"sv,   "nvshmem"sv,  "nvinfer"sv, "torch_cuda"sv};

bool nameHasAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [text](std::string_view part) { return contains(text, part); });
}

} // namespace

std::string_view libraryHolding(std::string_view file) {
    const auto parts = split(file, "()");
    const auto library = std::ranges::find_if(parts, [](std::string_view path) {
        std::string_view name = path.substr(path.find_last_of("/\\") + 1);
        const bool hasPrefix = name.starts_with("lib");
        name.remove_prefix(hasPrefix ? "lib"sv.size() : 0);
        return (hasPrefix || name.ends_with(".dll")) &&
               std::ranges::any_of(libraryFileStems, [name](std::string_view stem) { return name.starts_with(stem); });
    });
    return library != parts.end() ? file.substr(0, library->data() + library->size() - file.data()) : "";
}

bool isInLibraryFile(std::string_view file) {
    return !libraryHolding(file).empty();
}

NameParts namePartsOf(std::string_view whole) {
    std::string name = replaced(whole, "\u00A0", " ");
    for (const std::string_view scope : {"(anonymous namespace)::"sv, "<unnamed>::"sv, "unnamed>::"sv}) {
        name = replaced(name, scope, "");
    }
    NameParts parts;
    int depth = 0;
    bool followsBlank = false;
    const bool hasParameters = contains(name, "(");
    for (const char c : name) {
        if (depth == 0 && c == '(') {
            break;
        }
        depth -= static_cast<int>(c == '>' && depth > 0);
        if (depth > 0) {
            parts.arguments += c;
        } else if (c != '<' && c != '>' && c != ' ') {
            // What came before a blank was the return type.
            if (followsBlank && hasParameters) {
                parts = {};
            } else if (followsBlank) {
                parts.qualified = parts.qualified == "void" ? "" : parts.qualified + ' ';
            }
            parts.qualified += c;
        }
        followsBlank = depth == 0 && c == ' ';
        depth += static_cast<int>(c == '<');
    }
    return parts;
}

std::string_view originKey(KernelOrigin origin) {
    return std::array{"cuda"sv, "triton"sv, "library"sv}.at(static_cast<std::size_t>(origin));
}

KernelOrigin originByName(std::string_view name) {
    const std::string qualified = namePartsOf(name).qualified;
    if (qualified.starts_with("triton_")) {
        return KernelOrigin::Triton;
    }
    const auto begins = [&qualified](std::string_view prefix) { return qualified.starts_with(prefix); };
    const auto marks = [name](std::string_view mark) { return contains(name, mark); };
    // The demangler gives up on the longest of CUTLASS's symbols.
    const bool isLibrary = std::ranges::any_of(libraryPrefixes, begins) || std::ranges::any_of(libraryMarks, marks) ||
                           contains(name, "<cutlass_") || (name.starts_with("_Z") && contains(name, "cutlass"));
    return isLibrary ? KernelOrigin::Library : KernelOrigin::Cuda;
}

KernelOrigin originOf(const Kernel& kernel) {
    if (kernel.isTriton) {
        return KernelOrigin::Triton;
    }
    if (kernel.isFromLibrary || isInLibraryFile(kernel.file)) {
        return KernelOrigin::Library;
    }
    const KernelOrigin named = originByName(kernel.name);
    const bool isFromLog = kernel.spillStoreBytes || kernel.refusal;
    return named == KernelOrigin::Library && isFromLog ? KernelOrigin::Cuda : named;
}

std::optional<int> tritonWarpsOf(const Kernel& kernel) {
    const auto threads = kernel.tritonThreads ? kernel.tritonThreads : kernel.requiredThreads;
    if (!threads || originOf(kernel) != KernelOrigin::Triton) {
        return std::nullopt;
    }
    return static_cast<int>(divideRoundingUp<std::int64_t>(threads->count(), threadsPerWarp));
}

bool isCommunication(std::string_view name) {
    return nameHasAny(namePartsOf(name).qualified, {"nccl", "nvshmem", "cross_device_reduce"});
}

bool isMatrixProduct(std::string_view name) {
    return nameHasAny(lowerCase(name), {"gemm", "gemv", "nvjet_"});
}

std::optional<int> missedAlignment(std::string_view name) {
    // Tensor Cores load 16 bytes at a time. Kernels without them, and those for doubles, are always "align1".
    const auto at = name.rfind("_align");
    if (at == std::string_view::npos || !isMatrixProduct(name) || !nameHasAny(name, {"tensorop", "wmma"})) {
        return std::nullopt;
    }
    const std::string_view rest = name.substr(at + "_align"sv.size());
    const auto elements = toInteger(rest.substr(0, rest.find_first_not_of("0123456789")));
    int wanted = 1;
    if (nameHasAny(name, {"f16", "_h884", "_h16"})) {
        wanted = 8;
    } else if (nameHasAny(name, {"_s8", "_i88", "_i16"})) {
        wanted = 16;
    } else if (nameHasAny(name, {"_s1688", "tf32"})) {
        wanted = 4;
    }
    return elements && *elements < wanted ? std::optional(wanted) : std::nullopt;
}

} // namespace warpfit
