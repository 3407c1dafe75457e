#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/export/exporter.hpp"
#include "ui/workbench.hpp"

#include <QMenu>

namespace warpfit::ui {

class ChartGrid;

/// Everything that leaves the window: pictures, data and text, to files or the clipboard.
class ExportMenu : public QMenu {
    Q_OBJECT

public:
    /// `page` is the part of `window` that shows the device and its current page.
    ExportMenu(Workbench& workbench, Exporter& exporter, ChartGrid& charts, QWidget* page, QWidget* window);

    /// For what only one page can export.
    void addFileActions(const QList<QAction*>& actions) { insertActions(m_endOfFileActions, actions); }
    /// For the Edit menu.
    [[nodiscard]] QList<QAction*> copyActions() const { return m_copyActions; }

private:
    void addChartMenu(const QString& title, void (ExportMenu::*perform)(ChartKind));
    [[nodiscard]] Exporter::Subject chartSubject(ChartKind kind) const;
    [[nodiscard]] QString chartFileName(ChartKind kind) const;
    void copyChart(ChartKind kind);
    void saveChart(ChartKind kind);
    void saveChartData(ChartKind kind);
    void saveProperties();

    Workbench& m_workbench;
    Exporter& m_exporter;
    ChartGrid& m_charts;
    QAction* m_endOfFileActions = nullptr;
    QList<QAction*> m_copyActions;
};

} // namespace warpfit::ui
