#pragma once

#include "ui/pages/page.hpp"
#include "ui/state/incoming_files.hpp"

namespace warpfit::ui {

class DevicePanel;
class PageTabs;

/// Keeps the Host page on the host that was picked, or whose GPU is selected, and else on this computer.
class HostFollower : public QObject {
    Q_OBJECT

public:
    HostFollower(const PageContext& context, DevicePanel& tree, PageTabs& pages, QObject* parent);

    /// The row of the shown host, if a further paste may add to it.
    [[nodiscard]] std::optional<PastedHost> pastedHost() const;

private:
    void show(const DeviceNode* node);
    /// For a host that was read again, or closed.
    void followTree();

    Workbench& m_workbench;
    const DeviceTreeModel& m_devices;
};

} // namespace warpfit::ui
