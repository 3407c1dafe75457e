#include "ui/window/host_follower.hpp"

#include "ui/devices/device_panel.hpp"
#include "ui/state/shown_host.hpp"
#include "ui/window/page_tabs.hpp"

namespace warpfit::ui {

HostFollower::HostFollower(const PageContext& context, DevicePanel& tree, PageTabs& pages, QObject* parent)
    : QObject(parent), m_workbench(context.workbench), m_devices(context.devices) {
    connect(&tree, &DevicePanel::hostPicked, this, [this, &pages](const DeviceNode& node) {
        m_workbench.shownHost().setErrors({});
        if (node.fleet) {
            m_workbench.setFleet(node.fleet);
        }
        // A fleet's inner headings are its configurations.
        const bool isConfiguration = node.fleet && node.path.isEmpty();
        show(&node);
        pages.bringToFront(pages.pageNamed(isConfiguration ? QStringLiteral("compare") : QStringLiteral("host")));
    });
    connect(&m_workbench, &Workbench::deviceSelected, this, [this] {
        if (const DeviceNode* node = m_devices.hostNodeOf(m_workbench.device())) {
            show(node);
        }
    });
    connect(&m_devices, &DeviceTreeModel::devicesChanged, this, &HostFollower::followTree);
}

void HostFollower::show(const DeviceNode* node) {
    const DeviceNode* fleetNode = node;
    while (fleetNode != nullptr && !fleetNode->fleet) {
        fleetNode = fleetNode->parent;
    }
    m_workbench.shownHost().show(node != nullptr ? node->health : nullptr,
                                 fleetNode != nullptr ? fleetNode->fleet : nullptr);
}

void HostFollower::followTree() {
    const ShownHost& shown = m_workbench.shownHost();
    const auto holdsIt = [&shown](const DeviceBranch& file) {
        return shown.fleet() ? file->fleet == shown.fleet() : shown.health() && file->health == shown.health();
    };
    if (std::ranges::none_of(m_devices.files(), holdsIt)) {
        show(&m_devices.thisComputer());
    }
}

std::optional<PastedHost> HostFollower::pastedHost() const {
    const HealthPointer& health = m_workbench.shownHost().health();
    for (const DeviceBranch& file : m_devices.files()) {
        if (health && file->health == health && file->fileKind == FileKind::Devices) {
            return PastedHost{health, file->sources};
        }
    }
    return std::nullopt;
}

} // namespace warpfit::ui
