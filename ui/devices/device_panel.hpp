#pragma once

#include "ui/devices/device_tree_model.hpp"
#include "ui/state/workbench.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QToolButton;
class QTreeView;

namespace warpfit::ui {

/// The searchable device tree, with the reason for a missing GPU below it.
class DevicePanel : public QWidget {
    Q_OBJECT

public:
    DevicePanel(Workbench& workbench, DeviceTreeModel& model, QWidget* parent = nullptr);

    void showLiveGpus(const LiveGpus& gpus);
    void addFile(const DeviceBranch& branch);
    void closeFile(const QString& path);
    /// See DeviceTreeModel::setShownFile().
    void setShownFile(FileKind kind, const QString& path);
    /// For when other files were opened than the one that was picked last.
    void leaveCurrentRow();
    void focusSearch();
    /// Moves the selection back from a heading.
    void markCurrentDevice();
    /// The reason for a missing GPU that the user has seen enough of. Another reason shows again.
    [[nodiscard]] const QString& dismissedProblem() const { return m_dismissedProblem; }
    void dismissProblem(const QString& problem);

signals:
    /// Code or a profile.
    void filePicked(const warpfit::ui::DeviceNode& file);
    void closeRequested(const warpfit::ui::DeviceNode& file);
    /// Of the shown file of its kind with this one, as the earlier.
    void comparisonRequested(const warpfit::ui::DeviceNode& file);
    /// `heading` is the row that it stands under.
    void devicePicked(const warpfit::ui::DeviceNode& heading);
    /// A host, a fleet, or one of a fleet's configurations.
    void hostPicked(const warpfit::ui::DeviceNode& heading);

private:
    void pick(const QModelIndex& index);
    void pickFirstMatch();
    void addSliceMenu(QMenu& menu, const Device& board);
    void arrangeTree();
    /// Returns what is left of `mostHeadings`.
    int unfold(const QModelIndex& index, int mostHeadings);
    void showStatus();
    void showMenu(const QPoint& position);

    Workbench& m_workbench;
    DeviceTreeModel& m_model;
    QLineEdit* m_search;
    QTreeView* m_tree;
    QLabel* m_status;
    QToolButton* m_dismiss;
    QString m_problem;
    QString m_dismissedProblem;
    /// Marking a row must not pick its device.
    bool m_isMarking = false;
};

} // namespace warpfit::ui
