#pragma once

#include "warpfit/device/comparison.hpp"
#include "warpfit/read/open_file.hpp"

namespace warpfit::ui {

struct Comparison {
    std::vector<DeviceGroup> columns;
    std::vector<ComparisonRow> rows = compareDevices(columns);
};

using ComparisonPointer = std::shared_ptr<const Comparison>;

/// Many hosts that were opened together.
struct Fleet {
    std::vector<FileSource> sources;
    std::vector<Host> hosts;
    Comparison comparison; ///< A column for each configuration, the commonest first.
};

using FleetPointer = std::shared_ptr<const Fleet>;

} // namespace warpfit::ui
