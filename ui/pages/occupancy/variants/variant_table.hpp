#pragma once

#include "ui/widgets/workbench_view.hpp"

class QSortFilterProxyModel;
class QTableView;

namespace warpfit::ui {

class Figure;
class VariantModel;

/// The measured variants. The selected one is the one that the sliders stand on.
class VariantTable : public WorkbenchView {
    Q_OBJECT

public:
    explicit VariantTable(Workbench& workbench);

    void compose(Figure& figure);

protected:
    void refresh() override;

private:
    void showReplay(const ReplayPointer& replay);

    VariantModel* m_model;
    QSortFilterProxyModel* m_sorted;
    QTableView* m_view;
    ReplayPointer m_shown;
    bool m_isRefreshing = false;
};

} // namespace warpfit::ui
