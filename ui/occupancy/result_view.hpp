#pragma once

#include "ui/common/workbench_view.hpp"

class QLabel;

namespace warpfit::ui {

class ResourceBars;

/// The answer: occupancy, what limits it, and how the SM is divided.
class ResultView : public WorkbenchView {
    Q_OBJECT

public:
    explicit ResultView(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    QLabel* m_headline;
    QLabel* m_residency;
    QLabel* m_limiters;
    ResourceBars* m_bars;
};

} // namespace warpfit::ui
