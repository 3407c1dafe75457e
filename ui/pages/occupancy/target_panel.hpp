#pragma once

#include "ui/widgets/workbench_view.hpp"

class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace warpfit::ui {

class ChoiceRow;

/// Solves backwards: the budgets for a number of blocks per SM, and the block sizes that fit most warps.
class TargetPanel : public WorkbenchView {
    Q_OBJECT

public:
    explicit TargetPanel(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    void showBestSizes();

    QSpinBox* m_target;
    QLabel* m_budget;
    QLineEdit* m_launchBounds;
    QPushButton* m_copy;
    QLabel* m_bestSizes;
    ChoiceRow* m_sizeChoices;
    ChoiceRow* m_warpChoices;
    bool m_hasTarget = false;
};

} // namespace warpfit::ui
