#pragma once

#include "ui/pages/occupancy/hardware/probe_panel.hpp"

class QTableView;

namespace warpfit::ui {

class LineChart;
class TableModel;

/// The selected device's measured rates, and whether more warps would speed up a memory-bound kernel.
class MeasurePanel : public ProbePanel {
    Q_OBJECT

public:
    MeasurePanel(Workbench& workbench, const std::filesystem::path& program, QWidget* parent = nullptr);

protected:
    [[nodiscard]] std::vector<std::string> arguments() const override { return {"measure", "-o", "-"}; }
    [[nodiscard]] std::chrono::seconds patience() const override { return std::chrono::seconds(120); }
    void take(const Device& device, const ProcessResult& result) override;
    void refresh() override;

private:
    LineChart* m_chart;
    QLabel* m_answer;
    TableModel* m_model;
    QTableView* m_table;
};

} // namespace warpfit::ui
