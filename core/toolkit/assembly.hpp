#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/toolkit/compiler_error.hpp"

#include <filesystem>
#include <stop_token>

namespace warpfit {

struct PtxUnit {
    std::string text;
    std::vector<std::string> ptxasFlags;
    std::vector<std::filesystem::path> sources; ///< The user's files that it was compiled from, headers too.
};

/// What it takes to turn PTX into the code that a GPU loads.
struct Assembly {
    std::filesystem::path ptxas;
    Target target;
    PtxUnit unit;
    bool isRelocatable = false;
    // What relocatable code is linked with.
    std::vector<PtxUnit> linkedUnits;
    std::vector<std::filesystem::path> linkedObjects;
    bool linksDeviceRuntime = false;
};

/// The user's files that all its units were compiled from.
std::vector<std::filesystem::path> sourcesOf(const Assembly& assembly);

// These throw CompilerError, UnavailableError and Cancelled. Any number of threads may call them.

/// With an empty `symbol`, of all the kernels.
std::string assembleCubin(const Assembly& assembly, const std::string& symbol, const std::stop_token& stop);

struct AssembledKernel {
    Kernel kernel; ///< Its final figures, with its spills.
    std::string cubin;
};

AssembledKernel assembleKernel(const Assembly& assembly, const std::string& symbol, std::optional<int> registerCap,
                               const std::stop_token& stop);

/// What relocatable code needs and nothing in the assembly defines. It adds the device runtime if that is needed.
std::vector<std::string> missingSymbols(Assembly& assembly, const std::string& symbol, const std::stop_token& stop);

/// Says that the figures depend on `missing`, and then the `remedy`.
[[noreturn]] void refuseUnlinked(const std::vector<std::string>& missing, std::string_view remedy);

/// All that the compiler printed.
std::string runCompiler(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& scratch, const std::stop_token& stop);

} // namespace warpfit
