#pragma once

#include "ui/pages/occupancy/hardware/probe_panel.hpp"
#include "warpfit/occupancy/verification.hpp"

class QTableView;

namespace warpfit::ui {

class SmPicture;
class TableModel;

/// Counts the launch's resident blocks on the GPU, beside the model's and the driver's figures.
class VerifyPanel : public ProbePanel {
    Q_OBJECT

public:
    VerifyPanel(Workbench& workbench, const std::filesystem::path& program, QWidget* parent = nullptr);

    /// The run must have a result.
    void showRun(const Device& device, const VerificationRun& run);

protected:
    [[nodiscard]] std::vector<std::string> arguments() const override;
    [[nodiscard]] std::chrono::seconds patience() const override { return std::chrono::seconds(30); }
    void take(const Device& device, const ProcessResult& result) override;

private:
    QLabel* m_subject;
    TableModel* m_model;
    QTableView* m_table;
    QLabel* m_verdict;
    SmPicture* m_picture;
};

} // namespace warpfit::ui
