#pragma once

#include "ui/common/read_files.hpp"
#include "warpfit/gpu/enumerate.hpp"

// The device tree's contents. They are plain values, so a large branch can be made and freed off the GUI thread.
namespace warpfit::ui {

struct DeviceNode;
using DeviceBranch = std::shared_ptr<DeviceNode>;

/// A device, or a heading that may stand for a host, a fleet or a file.
struct DeviceNode {
    QString text;
    QString toolTip;    ///< Of a heading.
    QString searchText; ///< Of a device, in lower case.
    QString listedName; ///< Of a device, for use outside the tree.
    QString path;       ///< Of an opened file.
    bool isHint = false;
    std::optional<Device> device;
    std::shared_ptr<const Host> host;
    FleetPointer fleet;

    DeviceNode* parent = nullptr;
    std::vector<DeviceBranch> children;

    // DeviceTreeModel keeps these.
    std::vector<const DeviceNode*> shownChildren;
    int shownRow = -1; ///< Negative while a search hides it.

    DeviceNode& add(DeviceBranch child);
    DeviceNode& addHeading(const QString& title);
    void addHint(const QString& hint, const QString& explanation = {});
};

/// Replaces what the section held.
void fillWithLiveGpus(DeviceNode& section, const LiveGpus& gpus);
void fillWithCatalog(DeviceNode& gpuSection, DeviceNode& architectureSection);

DeviceBranch fileBranch(const OpenedFile& file);
DeviceBranch fleetBranch(const FleetPointer& fleet);

} // namespace warpfit::ui
