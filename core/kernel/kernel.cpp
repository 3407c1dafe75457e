#include "warpfit/kernel/kernel.hpp"

#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>

namespace warpfit {

std::string demangled(const std::string& symbol) {
    // With -rdc, nvcc starts a static kernel's symbol with hashes of its source and folder.
    if (const auto start = symbol.starts_with("__nv_static_") ? symbol.find("__Z") : std::string::npos;
        start != std::string::npos) {
        return demangled(symbol.substr(start + 1));
    }
    // The demangler would read a plain name such as "f" as a type.
    if (!symbol.starts_with("_Z")) {
        return symbol;
    }
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    return name ? name.get() : symbol;
}

void validate(const Kernel& kernel) {
    validateLaunchOf(kernel.symbol, {.threads = kernel.tritonThreads.value_or(1),
                                     .registers = kernel.registers,
                                     .staticSharedBytes = kernel.staticSharedBytes,
                                     .dynamicSharedBytes = kernel.tritonSharedBytes.value_or(0),
                                     .barriers = kernel.barriers.value_or(0),
                                     .cluster = kernel.cluster,
                                     .launchBoundThreads = kernel.launchBoundThreads,
                                     .tensorColumns = kernel.tensorColumns});
    validateLaunchOf(kernel.symbol, {.threads = kernel.requiredThreads.value_or(1)});
}

void validateLaunchOf(std::string_view symbol, const Launch& launch) {
    try {
        validate(launch);
    } catch (const InputError& error) {
        throw InputError(fmt::format("kernel {}: {}", inQuotes(symbol), error.what()));
    }
}

} // namespace warpfit
