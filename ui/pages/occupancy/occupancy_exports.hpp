#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/export/exporter.hpp"
#include "ui/state/workbench.hpp"

class QAction;

namespace warpfit::ui {

class ChartGrid;

/// The charts, the SM and the result, to files or the clipboard.
class OccupancyExports : public QObject {
    Q_OBJECT

public:
    OccupancyExports(Workbench& workbench, Exporter& exporter, ChartGrid& charts, QWidget& sm);

    [[nodiscard]] const QList<QAction*>& saveActions() const { return m_saveActions; }
    [[nodiscard]] const QList<QAction*>& copyActions() const { return m_copyActions; }

private:
    void addSmActions(QWidget& sm);
    QAction* chartMenu(const QString& title, void (OccupancyExports::*perform)(ChartKind));
    [[nodiscard]] Exporter::Subject chartSubject(ChartKind kind) const;
    [[nodiscard]] QString chartFileName(ChartKind kind) const;
    void copyChart(ChartKind kind);
    void saveChart(ChartKind kind);
    void saveChartData(ChartKind kind);

    Workbench& m_workbench;
    Exporter& m_exporter;
    ChartGrid& m_charts;
    QList<QAction*> m_saveActions;
    QList<QAction*> m_copyActions;
};

} // namespace warpfit::ui
