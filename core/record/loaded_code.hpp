#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/record/messages.hpp"

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <unordered_map>

namespace warpfit {

/// The kernels of the cubins that one process has loaded. Each one's `file` is a name for its cubin, by content.
class LoadedCode {
public:
    /// Returns that name. Throws InputError.
    std::string add(std::string_view cubin, std::uint64_t loadedNs);

    /// Of those that fit the launch, the last that was loaded before it: Triton's variants share a name. Or null.
    [[nodiscard]] const Kernel* find(const std::string& symbol, const messages::Launch& launch) const;
    /// The name of the cubin that a launch would run now. `loadedNs` is that of its module, or 0 if that is unknown.
    /// Throws InputError, with a phrase for the user.
    [[nodiscard]] std::string cubinOf(const std::string& symbol, const Extent& threads, int registers,
                                      std::uint64_t loadedNs) const;

private:
    struct Entry {
        Kernel kernel;
        std::uint64_t loadedNs = 0;
    };

    std::unordered_map<std::string, std::vector<Entry>> m_bySymbol;
    std::map<std::uint64_t, std::string> m_namesByLoadedNs;
};

/// Holds loaded cubins in a temporary file, until a launch shows which of them are worth keeping.
class CodeKeeper {
public:
    // These throw InputError.
    void hold(const std::string& name, std::string_view cubin);
    [[nodiscard]] std::string cubinNamed(const std::string& name) const;
    void keep(const std::string& name, const std::filesystem::path& folder);

private:
    struct Place {
        long offset = 0;
        std::size_t bytes = 0;
        bool isKept = false;
    };

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_held{std::tmpfile(), std::fclose};
    long m_heldBytes = 0;
    std::map<std::string, Place> m_places;
};

} // namespace warpfit
