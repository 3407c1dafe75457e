#include "warpfit/kernel/kernel_chooser.hpp"

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::size_t mostListedNames = 8;

/// Whether `wanted` is a whole name inside `name`: "staged" and "staged<256>" are in "void ns::staged<256>(float*)".
bool isPartOfName(std::string_view wanted, std::string_view name) {
    for (auto at = name.find(wanted); at != std::string_view::npos && at <= name.find('<');
         at = name.find(wanted, at + 1)) {
        const auto end = at + wanted.size();
        if ((at == 0 || contains(" :", name.substr(at - 1, 1))) &&
            (end == name.size() || contains("(<", name.substr(end, 1)))) {
            return true;
        }
    }
    return false;
}

} // namespace

// A demangled name has a space after each comma.
KernelChooser::KernelChooser(std::string_view wanted)
    : m_wanted(replaced(replaced(trimmed(wanted), ", ", ","), ",", ", ")) {}

KernelChooser::Match KernelChooser::offer(const std::string& symbol) {
    const auto [entry, isNew] = m_names.try_emplace(symbol);
    if (isNew) {
        entry->second = demangled(symbol);
    }
    const std::string& name = entry->second;
    if (symbol == m_wanted || name == m_wanted) {
        if (m_exactSymbol.empty()) {
            m_exactSymbol = symbol;
        }
        return symbol == m_exactSymbol ? Match::Exact : Match::Part;
    }
    if (!m_wanted.empty() && !isPartOfName(m_wanted, name)) {
        return Match::None;
    }
    m_matches.insert(*entry);
    return Match::Part;
}

std::string KernelChooser::chosenSymbol(const std::filesystem::path& file) const {
    if (!m_exactSymbol.empty()) {
        return m_exactSymbol;
    }
    if (m_matches.size() == 1) {
        return m_matches.begin()->first;
    }
    std::vector<std::string> names;
    for (const auto& [symbol, name] : m_matches.empty() ? m_names : m_matches) {
        names.push_back(name);
    }
    if (m_matches.empty() && names.size() > mostListedNames) {
        names = nearestNames(m_wanted, names);
    }
    names.resize(std::min(names.size(), mostListedNames));
    std::ranges::transform(names, names.begin(), inQuotes);
    throw InputError(fmt::format("{} has {}{}{}", displayName(file),
                                 m_matches.empty() ? "no kernel " + inQuotes(m_wanted)
                                                   : fmt::format("{} kernels that could be meant", m_matches.size()),
                                 names.empty() ? "" : "; name one such as ", listInWords(names, "or")));
}

} // namespace warpfit
