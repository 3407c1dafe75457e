#pragma once

#include "warpfit/read/devices/smi_listings.hpp"

namespace warpfit::smi {

/// The matrix of `nvidia-smi topo -m`. Web pages run its cells together or empty them, and terminals wrap its rows, so
/// cells are known by their spelling and never by their place in the line.
class TopologyReader {
public:
    /// Whether take() must see the line, which has its blanks folded.
    [[nodiscard]] bool wants(std::string_view line) const;
    /// False if it is no part of the matrix.
    bool take(std::string_view line, std::string_view unfolded, Listings& listings);
    /// Ends the matrix, if one is open.
    void finish(Listings& listings);

private:
    struct Row {
        std::string label;
        std::string rest;
        std::size_t lastJoint = 0; ///< Where a wrapped line was joined with no blank.
    };

    std::string m_header;
    std::vector<Row> m_rows;
    std::size_t m_widestLine = 0;
    bool m_mayEndInMidWord = false; ///< Of the last line.
};

} // namespace warpfit::smi
