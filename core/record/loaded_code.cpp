#include "warpfit/record/loaded_code.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace warpfit {

std::string LoadedCode::add(std::string_view cubin, std::uint64_t loadedNs) {
    std::string name = fmt::format("{:016x}.cubin", std::hash<std::string_view>()(cubin));
    std::optional<bool> hasPythonSource;
    for (Kernel& kernel : readCubin(cubin, /*isLoadedAsItIs=*/true).kernels) {
        kernel.file = name;
        // Triton fixes the block size, and its line table names a Python file.
        if (kernel.requiredThreads && !hasPythonSource) {
            hasPythonSource = contains(cubin, std::string_view(".py\0", 4));
        }
        kernel.isTriton = kernel.requiredThreads && hasPythonSource.value_or(false);
        std::vector<Entry>& entries = m_bySymbol[kernel.symbol];
        if (std::ranges::none_of(entries, [&name](const Entry& entry) { return entry.kernel.file == name; })) {
            entries.push_back({std::move(kernel), loadedNs});
        }
    }
    return m_namesByLoadedNs[loadedNs] = name;
}

const Kernel* LoadedCode::find(const std::string& symbol, const messages::Launch& launch) const {
    const auto found = m_bySymbol.find(symbol);
    if (found == m_bySymbol.end()) {
        return nullptr;
    }
    const messages::Shape& shape = launch.shape;
    const std::int64_t threads = Extent(shape.threads[0], shape.threads[1], shape.threads[2]).count();
    const Kernel* best = nullptr;
    std::pair<bool, bool> bestFit;
    for (const auto& [kernel, loadedNs] : found->second) {
        // The driver adds registers to a kernel that calls its assert or printf.
        if (kernel.registers > shape.registers || kernel.requiredThreads.value_or(threads).count() != threads) {
            continue;
        }
        const std::pair fit(loadedNs <= launch.interval.startNs,
                            std::max(kernel.registers, fewestRegistersInProfiles) >= shape.registers);
        if (fit >= bestFit) {
            best = &kernel;
            bestFit = fit;
        }
    }
    return best;
}

std::string LoadedCode::cubinOf(const std::string& symbol, const Extent& threads, int registers,
                                std::uint64_t loadedNs) const {
    const auto named = m_namesByLoadedNs.find(loadedNs);
    const auto entries = m_bySymbol.find(symbol);
    if (named != m_namesByLoadedNs.end() && entries != m_bySymbol.end() &&
        std::ranges::any_of(entries->second, [&](const Entry& entry) { return entry.kernel.file == named->second; })) {
        return named->second;
    }
    const messages::Shape shape{.threads = {static_cast<std::int32_t>(threads.count()), 1, 1},
                                .registers = std::max(registers, fewestRegistersInProfiles)};
    const Kernel* kernel = find(symbol, {{UINT64_MAX, UINT64_MAX}, shape});
    if (kernel == nullptr) {
        throw InputError("its machine code was not seen as it was loaded");
    }
    return kernel->file;
}

void CodeKeeper::hold(const std::string& name, std::string_view cubin) {
    if (m_places.contains(name)) {
        return;
    }
    if (!m_held || pwrite(fileno(m_held.get()), cubin.data(), cubin.size(), m_heldBytes) != std::ssize(cubin)) {
        throw InputError("there is no room for it in /tmp");
    }
    m_places[name] = {m_heldBytes, cubin.size()};
    m_heldBytes += std::ssize(cubin);
}

std::string CodeKeeper::cubinNamed(const std::string& name) const {
    const auto found = m_places.find(name);
    std::string cubin(found != m_places.end() ? found->second.bytes : 0, '\0');
    if (cubin.empty() ||
        pread(fileno(m_held.get()), cubin.data(), cubin.size(), found->second.offset) != std::ssize(cubin)) {
        throw InputError("there is no room for its code in /tmp");
    }
    return cubin;
}

void CodeKeeper::keep(const std::string& name, const std::filesystem::path& folder) {
    if (const auto found = m_places.find(name); found == m_places.end() || !found->second.isKept) {
        const std::string cubin = cubinNamed(name);
        std::error_code ignored;
        std::filesystem::create_directory(folder, ignored);
        writeFile(folder / name, cubin);
        m_places[name].isKept = true;
    }
}

} // namespace warpfit
