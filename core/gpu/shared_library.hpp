#pragma once

#include <string>

namespace warpfit {

/// A library loaded at run time. It is never unloaded, because NVIDIA's leave threads running.
class SharedLibrary {
public:
    /// Converts to the function pointer that it initialises; null if the library lacks the symbol.
    struct Symbol {
        void* address;

        template <typename Function>
        operator Function*() const { // NOLINT(*-explicit-constructor)
            return reinterpret_cast<Function*>(address);
        }
    };

    explicit SharedLibrary(const std::string& name);

    [[nodiscard]] bool isLoaded() const { return m_handle != nullptr; }
    [[nodiscard]] const std::string& loadError() const { return m_loadError; }

    [[nodiscard]] Symbol find(const char* name) const;

private:
    void* m_handle;
    std::string m_loadError;
};

} // namespace warpfit
