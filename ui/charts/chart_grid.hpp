#pragma once

#include "ui/charts/occupancy_chart.hpp"
#include "ui/widgets/workbench_view.hpp"

#include <vector>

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

signals:
    void dataExportRequested(const warpfit::ui::OccupancyChart& chart);

protected:
    void refresh() override;

private:
    OccupancyChart* addChart(ChartKind kind);

    std::vector<OccupancyChart*> m_charts; ///< By ChartKind.
    LegendView* m_legend;
    QAction* m_warpsAction;
    QAction* m_limitersAction;
};

} // namespace warpfit::ui
