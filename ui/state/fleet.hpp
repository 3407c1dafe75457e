#pragma once

#include "warpfit/device/comparison.hpp"
#include "warpfit/workload/host_list.hpp"

namespace warpfit::ui {

struct Comparison {
    std::vector<DeviceGroup> columns;
    std::vector<ComparisonRow> rows = compareDevices(columns);
};

using ComparisonPointer = std::shared_ptr<const Comparison>;

using HealthPointer = std::shared_ptr<const Health>;

/// Many hosts that were opened together.
struct Fleet {
    Fleet(std::vector<FileSource> files, HostList judged);

    std::vector<FileSource> sources;
    HostList list;
    std::vector<Host> hosts; ///< In the order of the list.
    Comparison comparison;   ///< A column for each configuration, the commonest first.
};

using FleetPointer = std::shared_ptr<const Fleet>;

} // namespace warpfit::ui
