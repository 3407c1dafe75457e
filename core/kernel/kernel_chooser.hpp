#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace warpfit {

/// Finds the one kernel that a user means, among symbols that come one at a time. Not for several threads at once.
class KernelChooser {
public:
    enum class Match : std::uint8_t { None, Part, Exact };

    /// A symbol, a demangled name, or either without its namespaces, template arguments or parameters. It may be empty
    /// if there is only one kernel.
    explicit KernelChooser(std::string_view wanted);

    /// A symbol may come several times. The one with the greatest match so far is the only one that can be chosen.
    Match offer(const std::string& symbol);

    [[nodiscard]] bool sawKernels() const { return !m_names.empty(); }
    /// Throws InputError, which names `file` and some kernels to choose from, unless exactly one fits.
    [[nodiscard]] std::string chosenSymbol(const std::filesystem::path& file) const;

private:
    std::string m_wanted;
    std::map<std::string, std::string> m_names; ///< By symbol.
    std::map<std::string, std::string> m_matches;
    std::string m_exactSymbol;
};

} // namespace warpfit
