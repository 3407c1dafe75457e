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
    void showReach(const Analysis& analysis);

    QLabel* m_reach;
    QLabel* m_headline;
    QLabel* m_residency;
    QLabel* m_limiters;
    QLabel* m_room;
    ResourceBars* m_bars;
};

} // namespace warpfit::ui
