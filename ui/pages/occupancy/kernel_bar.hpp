#pragma once

#include "ui/state/workbench.hpp"

#include <QWidget>

class QLabel;

namespace warpfit::ui {

class Banner;

/// Names the kernel that the launch came from, says what a rebuild did to it, and leads back to its compiled values.
/// Hidden without one.
class KernelBar : public QWidget {
    Q_OBJECT

public:
    explicit KernelBar(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void showRebuild(const OpenKernel& open);

    Workbench& m_workbench;
    QLabel* m_name;
    QLabel* m_remarks;
    Banner* m_rebuild;
    QAction* m_revert;
    QString m_rebuildShown; ///< Tells one piece of news from the next, so that a dismissed one stays away.
};

} // namespace warpfit::ui
