#include "ui/window/tree_files.hpp"

#include "ui/devices/device_panel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/window/file_intake.hpp"
#include "ui/window/page_tabs.hpp"

#include <QAction>
#include <QSettings>

namespace warpfit::ui {

TreeFiles::TreeFiles(const PageContext& context, DevicePanel& tree, FileIntake& intake, PageTabs& pages,
                     QObject* parent)
    : QObject(parent), m_devices(context.devices), m_tree(tree), m_intake(intake), m_pages(pages) {
    connect(&tree, &DevicePanel::filePicked, this, &TreeFiles::show);
    connect(&tree, &DevicePanel::devicePicked, this, [this](const DeviceNode& heading) {
        // While a profile is in front, another's GPU means that other profile.
        if (heading.fileKind == FileKind::Profile && m_pages.currentPage() == m_pages.pageFor(FileKind::Profile)) {
            show(heading);
        }
    });
    connect(&tree, &DevicePanel::closeRequested, this, &TreeFiles::close);
    connect(&tree, &DevicePanel::comparisonRequested, this,
            [this, &workbench = context.workbench](const DeviceNode& file) {
                workbench.workload().compareWith(file.fileKind, file.sources);
                m_pages.bringToFront(m_pages.pageFor(file.fileKind));
            });
    connect(&intake, &FileIntake::opened, this, &TreeFiles::takeOpened);
    connect(&intake.task(), &Task::runningChanged, this, [this] {
        if (!m_intake.task().isRunning()) {
            m_pickedPaths.clear();
        }
    });
    const OpenWorkload& workload = context.workbench.workload();
    connect(&workload, &OpenWorkload::opening, this,
            [this](FileKind kind, const FileSetPointer& coming) { m_tree.setShownFile(kind, coming->branch->path); });
    connect(&workload, &OpenWorkload::profileReread, this, [this, &workload] {
        m_tree.addFile(workload.set(FileKind::Profile).files->branch);
        m_tree.markCurrentDevice();
    });
    connect(&workload, &OpenWorkload::closed, this, [this, &workload](const std::vector<FileSource>& sources) {
        for (const FileKind kind : {FileKind::Code, FileKind::Profile}) {
            if (!workload.set(kind).files) {
                m_tree.setShownFile(kind, {});
            }
        }
        if (!sources.empty()) {
            m_tree.closeFile(pathInTree(sources.front()));
        }
    });
}

void TreeFiles::takeOpened(const IncomingFiles& files) {
    bool wasPicked = false;
    for (const DeviceBranch& branch : files.branches) {
        m_tree.addFile(branch);
        wasPicked = wasPicked || m_pickedPaths.contains(branch->path);
    }
    if (!wasPicked && (files.build || files.profile)) {
        m_tree.leaveCurrentRow();
    }
}

void TreeFiles::show(const DeviceNode& file) {
    // One that is shown is read again if another that was picked before is about to take its place.
    if (m_devices.isShown(file) && m_pickedPaths.isEmpty()) {
        m_pages.bringToFront(m_pages.pageFor(file.fileKind));
    } else if (!m_pickedPaths.endsWith(file.path)) {
        m_pickedPaths << file.path;
        m_intake.open(file.sources);
    }
}

void TreeFiles::close(const DeviceNode& file) {
    const QString path = file.path;
    if (m_devices.isShown(file)) {
        m_pages.pageFor(file.fileKind)->closeAction()->trigger();
    }
    m_tree.closeFile(path);
}

void TreeFiles::save(QSettings& settings) const {
    settings.remove("openFiles");
    settings.beginWriteArray("openFiles");
    int position = 0;
    for (const DeviceBranch& file : m_devices.files()) {
        QStringList paths;
        for (const FileSource& source : file->sources) {
            if (!source.contents) {
                paths << pathInTree(source);
            }
        }
        if (!paths.isEmpty()) {
            settings.setArrayIndex(position++);
            settings.setValue("paths", paths);
            settings.setValue("kind", static_cast<int>(file->fileKind));
            settings.setValue("shown", m_devices.isShown(*file));
        }
    }
    settings.endArray();
}

void TreeFiles::restore(QSettings& settings, bool refillsPages) {
    constexpr int mostFiles = 1000;
    const int count = std::min(settings.beginReadArray("openFiles"), mostFiles);
    for (int position = 0; position < count; ++position) {
        settings.setArrayIndex(position);
        std::vector<FileSource> sources;
        for (const QString& path : settings.value("paths").toStringList()) {
            sources.push_back({toPath(path)});
        }
        if (sources.empty()) {
            continue;
        }
        const auto kind =
            static_cast<FileKind>(std::clamp(settings.value("kind").toInt(), 0, static_cast<int>(FileKind::Profile)));
        m_tree.addFile(unreadBranch(kind, sources));
        if (kind == FileKind::Devices || (refillsPages && settings.value("shown").toBool())) {
            m_intake.open(std::move(sources), OpeningCause::Restart);
        }
    }
    settings.endArray();
}

} // namespace warpfit::ui
