#pragma once

#include "warpfit/read/devices/smi_listings.hpp"

namespace warpfit::smi {

/// The table that nvidia-smi prints without arguments, and the one of MIG devices below it. Cells are found by their
/// bars, since widths differ between drivers and web pages fold blanks.
class TableReader {
public:
    /// `line` has its blanks folded. False if it is no part of such a table.
    bool take(std::string_view line, Listings& listings);

private:
    using Cells = std::vector<std::vector<std::string_view>>; ///< Each as its words.

    static bool readGpuRow(const Cells& cells, Listings& listings);
    static bool readSliceRow(const Cells& cells, Listings& listings);
    void readLowerRow(const Cells& cells, ListedGpu& gpu);

    int m_rowOfGpu = 0; ///< Which of a GPU's rows came last, from 1.
};

/// The lines of `nvidia-smi -L`, also as PyTorch's collect_env quotes them.
class ListReader {
public:
    bool take(std::string_view line, Listings& listings);

private:
    bool m_isInList = false;
};

} // namespace warpfit::smi
