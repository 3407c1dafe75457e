#pragma once

#include "ui/common/workbench_view.hpp"
#include "ui/live/reading_feed.hpp"

class QLabel;
class QStackedLayout;
class QTreeView;

namespace warpfit::ui {

class Banner;
class Exporter;
class LineChart;
class TableModel;

/// Rolling charts of the selected GPU's sensors, and its processes. It polls only while it can be seen.
class LivePage : public WorkbenchView {
    Q_OBJECT

public:
    LivePage(Workbench& workbench, Exporter& exporter, const DriverLocation& location, QWidget* parent = nullptr);

    [[nodiscard]] QAction* exportAction() const { return m_export; }
    [[nodiscard]] const ReadingFeed& feed() const { return *m_feed; }

protected:
    void refresh() override;
    void hideEvent(QHideEvent* event) override;

private:
    void createContents();
    void showReadings();
    void showProcesses(const Reading& latest);

    ReadingFeed* m_feed;
    QStackedLayout* m_stack;
    QAction* m_pause;
    QAction* m_export;
    // Made when a live GPU is first shown, which keeps them out of the start-up time.
    QLabel* m_throttle = nullptr;
    Banner* m_banner = nullptr;
    std::vector<LineChart*> m_charts;
    QLabel* m_processTitle = nullptr;
    TableModel* m_processes;
};

} // namespace warpfit::ui
