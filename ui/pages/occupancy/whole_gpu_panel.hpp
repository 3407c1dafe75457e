#pragma once

#include "ui/widgets/workbench_view.hpp"

class QLabel;

namespace warpfit::ui {

class ChoiceRow;
class FillPicture;

/// The grid's waves, and how clusters fill the GPU.
class WholeGpuPanel : public WorkbenchView {
    Q_OBJECT

public:
    explicit WholeGpuPanel(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    void showWaves(const Analysis& analysis);
    void showClusters(const Analysis& analysis);

    QLabel* m_waves;
    QLabel* m_gridsLabel;
    ChoiceRow* m_gridChoices;
    QLabel* m_cooperative;
    QLabel* m_clusters;
    FillPicture* m_groupPicture;
};

} // namespace warpfit::ui
