#include "ui/pages/host/host_view.hpp"

#include "ui/export/figure.hpp"
#include "ui/pages/host/host_findings.hpp"
#include "ui/pages/host/wiring_picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/support/input_limits.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QTableView>

namespace warpfit::ui {

HostView::HostView()
    : m_findings(qobject_cast<QScrollArea*>(scrolling(new QWidget))), m_wiring(new WiringPicture),
      m_path(paragraphLabel()), m_model(new TableModel(this)),
      m_table(gridView(QStringLiteral("hostTable"), tr("The host's GPUs"))) {
    m_path->setObjectName("gpuPath");
    m_findings->setMinimumHeight(1);
    m_table->setModel(m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->setMinimumHeight(inLines(this, 3));
    setLayout(inColumn({{m_findings, 1000}, m_wiring, m_path, {m_table, 1}}, {}, 4));
    connect(m_wiring, &WiringPicture::selectionChanged, this, &HostView::showSelection);
    connect(m_wiring, &WiringPicture::gpuActivated, this, &HostView::gpuActivated);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &HostView::takeTableSelection);
    connect(m_table, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit gpuActivated(m_health->host.boards.at(index.row()).ordinal); });
}

void HostView::setHealth(const HealthPointer& health) {
    if (std::exchange(m_health, health) == health) {
        return;
    }
    m_findings->setWidget(widgetOf(inColumn({findingsOf(*health), {Space(), 1}}, {}, 0)));
    m_findings->widget()->setAutoFillBackground(false);
    m_wiring->setHealth(health);
    m_wiring->setHidden(health->host.boards.empty());
    {
        const QScopedValueRollback marking(m_isMarkingRows, true);
        m_model->setTable(boardTable(health->host));
    }
    fitColumns(m_table);
    showSelection();
    shareHeight();
}

/// The problems come first, then the picture, and the table has what is left.
void HostView::shareHeight() {
    const int wiringHeight = m_wiring->heightForWidth(width());
    const int others = wiringHeight + m_path->heightForWidth(width()) + m_table->minimumHeight() + inLines(this, 1);
    const int wanted = m_findings->widget()->heightForWidth(width());
    // Their least heights stay small, or the window could not be made smaller again.
    m_wiring->setMaximumHeight(wiringHeight);
    m_findings->setMaximumHeight(std::max(0, std::min(wanted, std::max(height() - others, height() / 3))));
}

void HostView::takeTableSelection() {
    if (m_isMarkingRows) {
        return;
    }
    std::vector<int> gpus;
    for (const QModelIndex& row : m_table->selectionModel()->selectedRows().mid(0, 2)) {
        gpus.push_back(m_health->host.boards.at(row.row()).ordinal);
    }
    const QScopedValueRollback marking(m_isMarkingRows, true);
    m_wiring->setSelection(gpus);
}

void HostView::showSelection() {
    const Host& host = m_health->host;
    const std::vector<int>& gpus = m_wiring->selection();
    QString text = tr("Double-click a GPU to see its properties.");
    if (gpus.size() == 2) {
        text = qs(pathBetween(host, gpus[0], gpus[1]).text + peerAccessText(host, gpus[0], gpus[1])).remove(u'`');
    } else if (host.boards.size() > 1 && host.wiring.isEmpty()) {
        text = tr("The wiring is not known. Paste the output of “nvidia-smi topo -m” to add it.");
    } else if (host.boards.size() > 1) {
        text = gpus.empty() ? tr("Click two GPUs to see their path and its peak rate.") : tr("Click a second GPU.");
    }
    m_path->setText(text);
    m_path->setFont(scaledFont(font(), 1, gpus.size() == 2));
    if (std::exchange(m_isMarkingRows, true)) {
        return;
    }
    m_table->clearSelection();
    for (const int gpu : gpus) {
        const QModelIndex row = m_model->index(static_cast<int>(host.board(gpu) - host.boards.data()), 0);
        m_table->selectionModel()->select(row, QItemSelectionModel::Select | QItemSelectionModel::Rows);
        m_table->scrollTo(row);
    }
    m_isMarkingRows = false;
}

void HostView::composeWiring(Figure& figure) const {
    auto* picture = new WiringPicture;
    picture->setHealth(m_health);
    picture->setSelection(m_wiring->selection());
    figure.add(picture);
    if (m_wiring->selection().size() == 2) {
        figure.addText(m_path->text());
    }
}

void HostView::compose(Figure& figure, bool hasSerialNumbers) const {
    figure.add(findingsOf(*m_health, figure.isNarrow()));
    if (m_health->host.boards.empty()) {
        return;
    }
    composeWiring(figure);
    QTableView* table = gridView({}, {});
    table->setParent(&figure);
    table->hide();
    auto* model = new TableModel(table);
    model->setTable(boardTable(m_health->host, hasSerialNumbers));
    table->setModel(model);
    // A slide has no room for it.
    if (figure.height() > figure.width()) {
        figure.addTable(*table, {.keepsAllColumns = true, .mostRows = input_limits::boards});
    }
}

} // namespace warpfit::ui
