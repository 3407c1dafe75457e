#include "warpfit/kernel/kernel_origin.hpp"

#include "warpfit/kernel/library_names.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using namespace std::string_view_literals;

// Of a file's name, on Linux after "lib".
constexpr std::array libraryFileStems{"cublas"sv,   "cudnn"sv,    "cufft"sv,   "curand"sv,    "cusolver"sv,
                                      "cusparse"sv, "cutensor"sv, "cudss"sv,   "nccl"sv,      "npp"sv,
                                      "nvjpeg"sv,   "nvshmem"sv,  "nvinfer"sv, "torch_cuda"sv};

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

std::string_view kernelStem(std::string_view name) {
    constexpr std::string_view unnamed = "(anonymous namespace)";
    if (name.starts_with("void ")) {
        name.remove_prefix(name.find(' ') + 1);
    }
    std::size_t end = name.find_first_of("<(");
    while (end != std::string_view::npos && name.substr(end).starts_with(unnamed)) {
        end = name.find_first_of("<(", end + unnamed.size());
    }
    return name.substr(0, end);
}

std::string_view originKey(KernelOrigin origin) {
    return std::array{"cuda"sv, "triton"sv, "library"sv}.at(static_cast<std::size_t>(origin));
}

KernelOrigin originByName(std::string_view name) {
    const std::string qualified = namePartsOf(name).qualified;
    if (qualified.starts_with("triton_")) {
        return KernelOrigin::Triton;
    }
    return isLibraryName(name, qualified) ? KernelOrigin::Library : KernelOrigin::Cuda;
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

} // namespace warpfit
