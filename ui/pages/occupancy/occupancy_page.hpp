#pragma once

#include "ui/pages/page.hpp"

namespace warpfit::ui {

class AcrossPanel;
class AnswerRow;
class Banner;
class ChartGrid;
class LaunchEditor;
class LiveMeasurer;
class MeasuredBar;
class SidePanel;
class SourcePanel;
class VariantsPanel;

/// What was measured, the answer, its cause and the advice on top; charts below, with room for one panel beside them.
class OccupancyPage : public Page {
    Q_OBJECT

public:
    explicit OccupancyPage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    [[nodiscard]] std::vector<FileSource> sources() const override;
    [[nodiscard]] std::vector<Subject> subjects() override;
    void reveal(const QString& name) override;

protected:
    void head(Figure& figure) override;
    void compose(Figure& figure) override;
    void resizeEvent(QResizeEvent* /*event*/) override;

private:
    void createActions();
    void createExports(Exporter& exporter);
    void createVariantsExport(Exporter& exporter);
    void createLayout();
    void addCausePanels();
    void addRemedyPanels();
    void addComparingPanels(const DeviceTreeModel& devices);
    void addHardwarePanels();

    const WindowRequest& m_request;
    LaunchEditor* m_editor;
    AnswerRow* m_answer;
    Banner* m_banner;
    ChartGrid* m_charts;
    SidePanel* m_panels;
    QAction* m_pin;
    QAction* m_applyAdvice;
    QAction* m_reset;
    QAction* m_exportVariants;
    LiveMeasurer* m_measurer;
    QList<QAction*> m_copyActions;
    AcrossPanel* m_across = nullptr;
    SourcePanel* m_source = nullptr;
    VariantsPanel* m_variants = nullptr;
    MeasuredBar* m_measured = nullptr;
};

} // namespace warpfit::ui
