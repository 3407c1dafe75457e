#include "warpfit/toolkit/kernel_places.hpp"

#include "warpfit/read/binaries/disassembly.hpp"
#include "warpfit/read/read_request.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/toolkit/nvdisasm.hpp"
#include "warpfit/toolkit/process.hpp"

#include <mutex>
#include <tuple>

namespace warpfit {
namespace {

std::map<std::string, SourcePlace> firstLinesIn(std::string_view image, std::span<const std::string> symbols,
                                                const std::stop_token& stop) {
    std::map<std::string, SourcePlace> places;
    try {
        const CubinDebug debug = readCubinDebug(image, symbols);
        const std::string text =
            debug.hasLineTable ? disassemble(std::string(image), debug, Listing::SourceLines, stop) : "";
        for (const ListedFunction& function : readDisassembly(text)) {
            if (function.places.size() > 1) {
                places[std::string(function.symbol)] = function.places[1].back();
            }
        }
    } catch (const Error&) {
        return {};
    }
    return places;
}

} // namespace

std::filesystem::path fileHolding(const Kernel& kernel) {
    std::error_code ignored;
    for (std::string name = kernel.file;; name.resize(name.rfind('('))) {
        if (std::filesystem::is_regular_file(name, ignored)) {
            return name;
        }
        if (name.find('(') == std::string::npos) {
            return {};
        }
    }
}

std::vector<std::optional<SourcePlace>> placesOfKernels(std::span<const Kernel> kernels, const std::stop_token& stop) {
    std::vector<std::optional<SourcePlace>> places(kernels.size());
    if (!findToolkitProgram("nvdisasm")) {
        return places;
    }
    using Key = std::tuple<std::string_view, std::optional<Target>, std::string_view>;
    std::map<Key, std::optional<SourcePlace>> wanted;
    std::set<std::filesystem::path> files;
    for (const Kernel& kernel : kernels) {
        wanted[{kernel.file, kernel.target, kernel.symbol}];
        files.insert(fileHolding(kernel));
    }
    files.erase("");
    std::mutex writing;
    const auto look = [&](const FoundCubin& cubin) {
        std::vector<std::string> symbols;
        for (const Kernel& kernel : cubin.kernels) {
            if (wanted.contains({cubin.file, cubin.target, kernel.symbol})) {
                symbols.push_back(kernel.symbol);
            }
        }
        if (symbols.empty()) {
            return;
        }
        for (const auto& [symbol, place] : firstLinesIn(cubin.image, symbols, stop)) {
            if (const auto found = wanted.find({cubin.file, cubin.target, symbol}); found != wanted.end()) {
                const std::scoped_lock lock(writing);
                found->second = place;
            }
        }
    };
    const std::vector<std::filesystem::path> paths(files.begin(), files.end());
    forEachInParallel(paths.size(), [&](std::size_t i, std::size_t /*worker*/) {
        try {
            readSource({paths[i]}, {{.stop = stop}, {.onCubin = look}});
        } catch (const Error&) {
            // Whoever read the kernels has reported the file.
            return;
        }
    });
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        places[i] = wanted[{kernels[i].file, kernels[i].target, kernels[i].symbol}];
    }
    return places;
}

} // namespace warpfit
