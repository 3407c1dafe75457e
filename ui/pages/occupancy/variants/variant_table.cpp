#include "ui/pages/occupancy/variants/variant_table.hpp"

#include "ui/export/figure.hpp"
#include "ui/pages/occupancy/variants/variant_model.hpp"
#include "ui/state/replays.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace warpfit::ui {
namespace {

constexpr std::array leadingColumns{VariantModel::Variant, VariantModel::Time, VariantModel::Speedup,
                                    VariantModel::Output};

} // namespace

VariantTable::VariantTable(Workbench& workbench)
    : WorkbenchView(workbench), m_model(new VariantModel(this)), m_sorted(new QSortFilterProxyModel(this)),
      m_view(gridView(QStringLiteral("variantTable"), tr("Measured variants"))) {
    m_sorted->setSortRole(VariantModel::SortRole);
    m_sorted->setSourceModel(m_model);
    m_view->setModel(m_sorted);
    m_view->setSortingEnabled(true);
    m_view->sortByColumn(VariantModel::Variant, Qt::AscendingOrder);
    m_view->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_view->setMinimumHeight(inLines(this, 6));
    setLayout(inColumn({m_view}));
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& now) {
        if (!m_isRefreshing && !now.isEmpty()) {
            this->workbench().replays().choose(
                static_cast<std::size_t>(m_sorted->mapToSource(now.front().topLeft()).row()));
        }
    });
}

void VariantTable::showReplay(const ReplayPointer& replay) {
    m_model->setReplay(replay);
    // What was measured comes first, since the panel is narrow.
    QHeaderView* header = m_view->horizontalHeader();
    for (int position = 0; position < std::ssize(leadingColumns); ++position) {
        header->moveSection(header->visualIndex(leadingColumns.at(position)), position);
    }
    m_view->resizeColumnsToContents();
    for (const auto& [column, mostLines] :
         {std::pair{VariantModel::Variant, 12.0}, {VariantModel::Speedup, 5.4}, {VariantModel::Output, 5.5}}) {
        m_view->setColumnWidth(column, std::min(m_view->columnWidth(column), inLines(this, mostLines)));
    }
}

void VariantTable::refresh() {
    const QScopedValueRollback refreshing(m_isRefreshing, true);
    const Replays& replays = workbench().replays();
    const ReplayPointer replay = replays.shown() ? replays.latest() : nullptr;
    if (std::exchange(m_shown, replay) != replay) {
        showReplay(replay);
    }
    if (const auto place = replays.current()) {
        const int row = m_sorted->mapFromSource(m_model->index(static_cast<int>(*place), 0)).row();
        if (!m_view->selectionModel()->isRowSelected(row)) {
            m_view->selectRow(row);
        }
    } else {
        m_view->clearSelection();
    }
}

void VariantTable::compose(Figure& figure) {
    constexpr int mostPicturedVariants = 40;
    refresh();
    figure.addTable(
        *m_view, {.mainColumns = {leadingColumns.begin() + 1, leadingColumns.end()}, .mostRows = mostPicturedVariants});
}

} // namespace warpfit::ui
