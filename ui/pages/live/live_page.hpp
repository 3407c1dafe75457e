#pragma once

#include "ui/pages/live/reading_feed.hpp"
#include "ui/pages/page.hpp"

class QLabel;
class QStackedLayout;

namespace warpfit::ui {

class Banner;
class LegendView;
class LineChart;
class TableModel;

/// Rolling charts of the sensors of this computer's GPUs, and their processes. It polls only while it can be seen.
class LivePage : public Page {
    Q_OBJECT

public:
    explicit LivePage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    void head(Figure& figure) override;
    void compose(Figure& figure) override;

protected:
    void refresh() override;
    void hideEvent(QHideEvent* event) override;

private:
    void createContents();
    void showReadings();
    /// Empty unless the selected device is one of them.
    [[nodiscard]] std::vector<const GpuHistory*> shownGpus() const;
    void showProcesses(const std::vector<const GpuHistory*>& gpus);

    const DeviceTreeModel& m_devices;
    ReadingFeed* m_feed;
    QStackedLayout* m_stack;
    QAction* m_pause;
    QAction* m_export;
    // Made when a live GPU is first shown, which keeps them out of the start-up time.
    QLabel* m_throttle = nullptr;
    Banner* m_banner = nullptr;
    LegendView* m_legend = nullptr;
    std::vector<LineChart*> m_charts;
    QLabel* m_processTitle = nullptr;
    TableModel* m_processes;
};

} // namespace warpfit::ui
