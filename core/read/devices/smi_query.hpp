#pragma once

#include "warpfit/read/devices/smi_listings.hpp"

namespace warpfit::smi {

/// `nvidia-smi -q` and `-q -x`. Both are a run of headings and labelled values, and pastes of them are seldom whole or
/// indented, so a value is known by its label and the latest heading.
class QueryReader {
public:
    /// `line` has its blanks folded.
    void take(std::string_view line, Listings& listings);

private:
    void takeTags(std::string_view line, Listings& listings);
    void takeHeading(std::string_view heading, Listings& listings);
    void takeValue(std::string_view label, std::string_view value, Listings& listings);
    [[nodiscard]] std::string_view keyOf(const std::string& label, std::string_view value) const;
    void startGpu(Facts facts, Listings& listings);

    std::string m_heading;
    std::set<std::string_view> m_seenKeys; ///< Of this GPU. A module's power repeats the labels of the GPU's.
    std::string m_eccPeriod;               ///< "volatile" or "aggregate", under those headings.
    bool m_isInSlice = false;
    bool m_lacksHeadings = false;
};

} // namespace warpfit::smi
