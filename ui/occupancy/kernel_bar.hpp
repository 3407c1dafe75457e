#pragma once

#include "ui/workbench.hpp"

#include <QWidget>

class QLabel;

namespace warpfit::ui {

/// Names the kernel that the launch came from, and leads back to its compiled values. Hidden without one.
class KernelBar : public QWidget {
    Q_OBJECT

public:
    explicit KernelBar(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    Workbench& m_workbench;
    QLabel* m_name;
    QLabel* m_remarks;
    QAction* m_revert;
};

} // namespace warpfit::ui
