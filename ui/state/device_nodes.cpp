#include "ui/state/device_nodes.hpp"

#include "ui/support/background.hpp"
#include "ui/support/qt_text.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <QDir>

#include <map>

namespace warpfit::ui {
namespace {

DeviceNode& addDevice(DeviceNode& parent, const Device& device) {
    const std::string name = singleLine(device.name());
    const QString architecture = qs(device.text("architecture").value_or(""));
    QString label = qs(shortName(name));
    if (device.source() == DeviceSource::Architecture) {
        label += u' ' + architecture;
    } else if (const auto ordinal = device.ordinal()) {
        label = QStringLiteral("%1  %2").arg(QString::number(*ordinal), label);
    } else if (visibilityOf(device) != Visibility::Visible) {
        label = QStringLiteral("%1: %2").arg(qs(placeLabel(device)), label);
    }
    // The name is there a second time without spaces, so that "rtx4090" matches.
    QStringList words{qs(name), qs(name).remove(u' '), parent.text, architecture, QStringLiteral("NVIDIA")};
    if (const auto capability = device.capability()) {
        words << qs(capability->toString()) << qs(capability->targetName());
    }
    if (device.get("mig_profiles")) {
        words << QStringLiteral("MIG");
    }
    DeviceNode& node = parent.addHeading(label);
    node.device = device;
    node.searchText = words.join(u' ').toLower();
    node.listedName = device.source() == DeviceSource::File ? QObject::tr("%1: %2").arg(parent.text, label)
                                                            : qs(labelledName(device));
    return node;
}

DeviceNode& addDeviceOfHost(DeviceNode& parent, const Device& device, const Health& health) {
    DeviceNode& node = addDevice(parent, device);
    const Board* board = health.problems.empty() ? nullptr : health.host.boardHolding(device);
    node.hasProblem = board != nullptr && !health.problemsOf(board->ordinal).empty();
    return node;
}

void standForHost(DeviceNode& heading, const HealthPointer& health) {
    heading.health = health;
    heading.hasProblem = !health->problems.empty();
}

/// MIG slices go under their GPU.
void addHostDevices(DeviceNode& heading, const HealthPointer& health) {
    standForHost(heading, health);
    const Host& host = health->host;
    std::map<const Device*, DeviceNode*> nodes;
    std::set<const Board*> listed;
    for (const Device& device : host.devices) {
        listed.insert(host.boardHolding(device));
        if (host.parentOf(device) == nullptr) {
            nodes[&device] = &addDeviceOfHost(heading, device, *health);
        }
    }
    for (const Device& device : host.devices) {
        if (const Device* whole = host.parentOf(device)) {
            addDeviceOfHost(*nodes.at(whole), device, *health);
        }
    }
    for (const Board& board : host.boards) {
        if (board.hasFailed() && !listed.contains(&board)) {
            heading.addHint(QObject::tr("GPU %1 is out of order").arg(board.ordinal));
            heading.children.back()->hasProblem = true;
        }
    }
}

HealthPointer healthOfHost(const Host& host) {
    return std::make_shared<const Health>(judgeHost(host));
}

} // namespace

DeviceNode& DeviceNode::add(DeviceBranch child) {
    child->parent = this;
    return *children.emplace_back(std::move(child));
}

DeviceNode& DeviceNode::addHeading(const QString& title) {
    return add(std::make_shared<DeviceNode>(DeviceNode{.text = title}));
}

void DeviceNode::addHint(const QString& hint, const QString& explanation) {
    add(std::make_shared<DeviceNode>(DeviceNode{.text = hint, .toolTip = explanation, .isHint = true}));
}

void fillWithLiveGpus(DeviceNode& section, const LiveGpus& gpus) {
    section.children.clear();
    section.health.reset();
    section.hasProblem = false;
    if (const Host host = gpus.host(); host.tellsOfGpus()) {
        addHostDevices(section, healthOfHost(host));
    }
    if (section.children.empty() && gpus.problem) {
        const bool off = gpus.problem->cause == GpuProblemCause::BuiltWithoutToolkit;
        section.addHint(off ? QObject::tr("Live GPUs are off") : QObject::tr("No GPU found"), qs(gpus.problem->text()));
    }
}

void fillWithCatalog(DeviceNode& gpuSection, DeviceNode& architectureSection) {
    std::map<std::optional<ComputeCapability>, std::vector<const Device*>> gpusByCapability;
    for (const Device& gpu : catalogGpus()) {
        gpusByCapability[gpu.capability()].push_back(&gpu);
    }
    DeviceNode* family = nullptr;
    const auto all = catalogArchitectures();
    for (std::size_t position = all.size(); position-- > 0;) {
        const Device& architecture = all[position];
        addDevice(architectureSection, architecture);
        const QString familyName = qs(architecture.text("architecture").value_or(""));
        for (const Device* gpu : gpusByCapability[architecture.capability()]) {
            if (family == nullptr || family->text != familyName) {
                family = &gpuSection.addHeading(familyName);
            }
            addDevice(*family, *gpu);
        }
    }
}

QString sourcesName(const std::vector<FileSource>& sources) {
    if (sources.empty()) {
        return {};
    }
    const auto& path = sources.front().path;
    const QString first = qs(displayName((path.has_filename() ? path : path.parent_path()).filename()));
    return sources.size() == 1 ? first : QObject::tr("%1 and %2 more").arg(first, QString::number(sources.size() - 1));
}

QString pathInTree(const FileSource& source) {
    // Only a paste has a path that is none.
    const QString path = qs(source.path.string());
    return source.contents ? path : QDir::cleanPath(QDir::current().absoluteFilePath(path));
}

DeviceBranch unreadBranch(FileKind kind, std::vector<FileSource> sources) {
    const QString name = sourcesName(sources);
    const QString path = pathInTree(sources.front());
    return makeFreedInBackground<DeviceNode>(
        DeviceNode{.text = name, .toolTip = path, .path = path, .fileKind = kind, .sources = std::move(sources)});
}

DeviceBranch fileBranch(FileKind kind, std::span<const OpenedFile> files) {
    std::vector<FileSource> sources(files.size());
    std::ranges::transform(files, sources.begin(), &OpenedFile::source);
    DeviceBranch branch = unreadBranch(kind, std::move(sources));
    for (const OpenedFile& file : files) {
        if (files.size() == 1 && file.hosts.size() == 1) {
            addHostDevices(*branch, healthOfHost(file.hosts.front()));
            continue;
        }
        for (const Device& device : file.devices) {
            const auto isListed = [&device](const DeviceBranch& node) { return node->device == device; };
            if (files.size() == 1 || std::ranges::none_of(branch->children, isListed)) {
                addDevice(*branch, device);
            }
        }
    }
    return branch;
}

DeviceBranch hostBranch(const HealthPointer& health, std::vector<FileSource> sources) {
    DeviceBranch branch = unreadBranch(FileKind::Devices, std::move(sources));
    addHostDevices(*branch, health);
    return branch;
}

DeviceBranch fleetBranch(const FleetPointer& fleet) {
    DeviceBranch branch = unreadBranch(FileKind::Devices, fleet->sources);
    branch->fleet = fleet;
    const std::vector<DeviceGroup>& groups = fleet->comparison.columns;
    for (const DeviceGroup& group : groups) {
        DeviceNode& heading = branch->addHeading(qs(group.label()));
        if (&group != &groups.front()) {
            heading.text = QObject::tr("%1: %2").arg(heading.text, qs(describeDifference(group, groups.front())));
        }
        heading.toolTip = heading.text;
        heading.fleet = fleet;
        for (const DeviceGroup::Member& member : group.members) {
            const Health* health = &fleet->list.hosts.at(member.hostPosition);
            if (heading.children.empty() || heading.children.back()->health.get() != health) {
                standForHost(heading.addHeading(qs(singleLine(member.host))), {fleet, health});
            }
            addDeviceOfHost(*heading.children.back(), member.device, *health);
        }
    }
    return branch;
}

} // namespace warpfit::ui
