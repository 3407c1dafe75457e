#pragma once

#include "ui/pages/page.hpp"

class QSettings;

namespace warpfit::ui {

class DevicePanel;
class FileIntake;
class PageTabs;
struct IncomingFiles;

/// Keeps the tree's files and the pages in step. A page holds one build or profile at a time, and another is read
/// again when it is picked, so that files cost no memory while they wait.
class TreeFiles : public QObject {
    Q_OBJECT

public:
    TreeFiles(const PageContext& context, DevicePanel& tree, FileIntake& intake, PageTabs& pages, QObject* parent);

    void save(QSettings& settings) const;
    /// Lists the saved files, and reads those with devices. With `refillsPages`, pages get theirs back too.
    void restore(QSettings& settings, bool refillsPages);

private:
    void takeOpened(const IncomingFiles& files);
    void show(const DeviceNode& file);
    void close(const DeviceNode& file);

    const DeviceTreeModel& m_devices;
    DevicePanel& m_tree;
    FileIntake& m_intake;
    PageTabs& m_pages;
    QStringList m_pickedPaths; ///< Those that are still being read, the latest last.
};

} // namespace warpfit::ui
