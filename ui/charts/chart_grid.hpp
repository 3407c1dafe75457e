#pragma once

#include "ui/charts/occupancy_chart.hpp"
#include "ui/widgets/workbench_view.hpp"

#include <vector>

class QBoxLayout;

namespace warpfit::ui {

class LegendView;

/// The curves and the map, with their legend and menus.
class ChartGrid : public WorkbenchView {
    Q_OBJECT

public:
    explicit ChartGrid(Workbench& workbench, QWidget* parent = nullptr);

    /// Those that matter for this launch.
    [[nodiscard]] std::vector<const OccupancyChart*> shownCharts() const;
    [[nodiscard]] QAction* warpsAction() const { return m_warpsAction; }
    [[nodiscard]] QAction* limitersAction() const { return m_limitersAction; }
    /// Without it, a kernel with measured times has only the charts that can show them.
    [[nodiscard]] QAction* allChartsAction() const { return m_allChartsAction; }
    [[nodiscard]] bool showsOnlyTimes() const { return m_isOneRow; }

signals:
    void showsOnlyTimesChanged(bool showsOnlyTimes);
    void dataExportRequested(const warpfit::ui::OccupancyChart& chart);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrangeRows(); }

private:
    OccupancyChart* addChart(ChartKind kind);
    [[nodiscard]] OccupancyChart* chartOf(ChartKind kind) const { return m_charts.at(static_cast<std::size_t>(kind)); }
    void chooseCharts();
    void arrangeRows();

    std::vector<OccupancyChart*> m_charts; ///< By ChartKind.
    LegendView* m_legend;
    QAction* m_warpsAction;
    QAction* m_limitersAction;
    QAction* m_allChartsAction;
    QBoxLayout* m_upperRow;
    QBoxLayout* m_lowerRow;
    bool m_isOneRow = false;
};

} // namespace warpfit::ui
