#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/widgets/workbench_view.hpp"

#include <vector>

namespace warpfit::ui {

class ChartLegend;
class OccupancyChart;

/// The curves and the map, with their legend and menus.
class ChartGrid : public WorkbenchView {
    Q_OBJECT

public:
    explicit ChartGrid(Workbench& workbench, QWidget* parent = nullptr);

    [[nodiscard]] const std::vector<OccupancyChart*>& charts() const { return m_charts; }
    [[nodiscard]] ChartOptions options() const;
    [[nodiscard]] QAction* warpsAction() const { return m_warpsAction; }
    [[nodiscard]] QAction* limitersAction() const { return m_limitersAction; }

signals:
    void copyRequested(warpfit::ui::ChartKind kind);
    void pictureExportRequested(warpfit::ui::ChartKind kind);
    void dataExportRequested(warpfit::ui::ChartKind kind);

protected:
    void refresh() override;

private:
    OccupancyChart* addChart(ChartKind kind);

    std::vector<OccupancyChart*> m_charts; ///< By ChartKind.
    ChartLegend* m_legend;
    QAction* m_warpsAction;
    QAction* m_limitersAction;
};

} // namespace warpfit::ui
