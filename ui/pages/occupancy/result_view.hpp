#pragma once

#include "ui/widgets/workbench_view.hpp"

class QLabel;

namespace warpfit::ui {

/// The answer: occupancy, and what limits it.
class ResultView : public WorkbenchView {
    Q_OBJECT

public:
    explicit ResultView(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* /*event*/) override { placeLines(); }

private:
    void placeLines();

    QLabel* m_reach;
    QLabel* m_headline;
    QLabel* m_noun;
    QLabel* m_residency;
    QLabel* m_limiters;
    QLabel* m_room;
};

} // namespace warpfit::ui
