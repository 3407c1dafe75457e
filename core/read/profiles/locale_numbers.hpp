#pragma once

#include <optional>
#include <string_view>

namespace warpfit {

/// Reads the numbers of a file that was written in an unknown locale, from what its other numbers give away.
class LocaleNumbers {
public:
    struct Decimal {
        double value = 0;
        int places = 0; ///< After the decimal mark; below 0 for "1.5E+11", whose last digits are lost.
    };

    /// `isWhole` says that the number cannot have a fraction, so that "4.096" settles the matter.
    void learnFrom(std::string_view text, bool isWhole);

    [[nodiscard]] bool isSettled() const { return m_decimalMark.has_value(); }

    /// Absent for an empty cell or "n/a". Throws InputError for other text, and for "1.024" if nothing settled it.
    [[nodiscard]] std::optional<Decimal> read(std::string_view text) const;

private:
    std::optional<char> m_decimalMark;
};

} // namespace warpfit
