#pragma once

#include "ui/state/fleet.hpp"
#include "warpfit/gpu/enumerate.hpp"

#include <QString>

// The device tree's contents. They are plain values, so a large branch can be made and freed off the GUI thread.
namespace warpfit::ui {

struct DeviceNode;
using DeviceBranch = std::shared_ptr<DeviceNode>;

enum class FileKind : std::uint8_t { Devices, Code, Profile };

/// A device, or a heading that may stand for a host, a fleet or a file.
struct DeviceNode {
    QString text;
    QString toolTip;    ///< Of a heading.
    QString searchText; ///< Of a device, in lower case.
    QString listedName; ///< Of a device, for use outside the tree.
    QString path;       ///< Of an opened file, or the first of several.
    FileKind fileKind = FileKind::Devices;
    std::vector<FileSource> sources;
    bool isHint = false;
    bool hasProblem = false;
    std::optional<Device> device;
    HealthPointer health;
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

/// "a.so", or "a.so and 2 more".
QString sourcesName(const std::vector<FileSource>& sources);
/// One name for a file, however it was reached.
QString pathInTree(const FileSource& source);

/// For files that have not been read.
DeviceBranch unreadBranch(FileKind kind, std::vector<FileSource> sources);
DeviceBranch fileBranch(FileKind kind, std::span<const OpenedFile> files);
DeviceBranch hostBranch(const HealthPointer& health, std::vector<FileSource> sources);
DeviceBranch fleetBranch(const FleetPointer& fleet);

} // namespace warpfit::ui
