#include "ui/pages/occupancy/across_panel.hpp"

#include "ui/devices/device_picker.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/results_report.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace warpfit::ui {
namespace {

constexpr int occupancyColumn = 1;

/// Draws a percentage's bar behind it, and all text from kept layouts, since a slider changes most cells.
class AcrossDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {qCeil(laidOut(index.data().toString(), option.font).size().width()) + 6,
                option.fontMetrics.height() * 3 / 2};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QString text = index.data().toString();
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        if (isSelected) {
            painter->fillRect(option.rect, option.palette.highlight());
        } else if (index.column() == occupancyColumn) {
            QRectF bar = option.rect.adjusted(1, 2, -4, -2);
            // Of a range, the lower end.
            bar.setWidth(bar.width() * text.section(u' ', 0, 0).section(u'–', 0, 0).toDouble() / 100);
            painter->fillRect(bar, tint(option.palette, accentColor(option.palette)));
        }
        painter->setFont(option.font);
        painter->setPen(option.palette.color(isSelected ? QPalette::HighlightedText : QPalette::Text));
        paintLabel(*painter, {option.rect.left() + 3.0, QRectF(option.rect).center().y()}, Qt::AlignLeft, text,
                   option.rect.width() - 6);
    }
};

} // namespace

AcrossPanel::AcrossPanel(Workbench& workbench, const DeviceTreeModel& devices, QWidget* parent)
    : WorkbenchView(workbench, parent), m_architectures(modelledArchitectures()), m_scope(new QComboBox),
      m_model(new TableModel(this)), m_table(rowView(QStringLiteral("acrossTable"), tr("The launch on other devices"))),
      m_hint(muted(paragraphLabel(tr("Add GPUs with the box above, or by right-clicking them in the tree.")))) {
    std::ranges::reverse(m_architectures);
    m_scope->setObjectName("acrossScope");
    m_scope->setAccessibleName(tr("Devices to show"));
    m_scope->addItems({tr("All architectures"), tr("Chosen GPUs")});
    m_table->setModel(m_model);
    m_table->setRootIsDecorated(false);
    m_table->setItemDelegate(new AcrossDelegate(this));
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_remove = m_table->addAction(tr("&Remove"), QKeySequence::Delete, this, &AcrossPanel::removeCurrentRow);
    m_table->addAction(tr("&Copy Table"), QKeySequence::Copy, this, [this] {
        QGuiApplication::clipboard()->setText(
            qs(reportText(acrossReport(shownDevices(), this->workbench().launch()), Format::Markdown)));
    });
    for (QAction* action : m_table->actions()) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }

    setLayout(inColumn({inRow({m_scope, {new DevicePicker(workbench, devices), 1}}), m_hint, {m_table, 1}}));

    // Even while hidden, since a row's number stands for one of shownDevices().
    connect(m_scope, &QComboBox::currentIndexChanged, this, &AcrossPanel::refresh);
    connect(m_table, &QTreeView::activated, this,
            [this](const QModelIndex& index) { this->workbench().selectDevice(shownDevices().at(index.row())); });
    connect(&workbench, &Workbench::chosenDevicesChanged, this, [this] {
        m_scope->setCurrentIndex(this->workbench().chosenDevices().empty() ? 0 : 1);
        refresh();
    });
}

bool AcrossPanel::showsChosen() const {
    return m_scope->currentIndex() == 1;
}

const std::vector<Device>& AcrossPanel::shownDevices() const {
    return showsChosen() ? workbench().chosenDevices() : m_architectures;
}

void AcrossPanel::removeCurrentRow() {
    if (const QModelIndex index = m_table->currentIndex(); index.isValid()) {
        std::vector<Device> devices = workbench().chosenDevices();
        devices.erase(devices.begin() + index.row());
        workbench().setChosenDevices(std::move(devices));
    }
}

void AcrossPanel::refresh() {
    const auto oldShape = std::pair(m_model->rowCount(), m_model->columnCount());
    m_model->setTable(acrossTable(shownDevices(), workbench().launch()));
    if (oldShape != std::pair(m_model->rowCount(), m_model->columnCount())) {
        for (int column = 0; column < m_model->columnCount() - 1; ++column) {
            m_table->resizeColumnToContents(column);
            m_table->setColumnWidth(column, m_table->columnWidth(column) + inLines(this, 0.5));
        }
    }
    m_hint->setVisible(shownDevices().empty());
    m_remove->setEnabled(showsChosen());
}

} // namespace warpfit::ui
