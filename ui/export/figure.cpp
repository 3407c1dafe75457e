#include "ui/export/figure.hpp"

#include "ui/export/picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>
#include <QToolButton>
#include <QVBoxLayout>

namespace warpfit::ui {
namespace {

constexpr int mostFigureRows = 15;
constexpr int mostExcerptRows = 25;

/// Some rows of another model, so that a view of them costs nothing however many there are.
class RowRange : public QAbstractTableModel {
public:
    RowRange(const QAbstractItemModel& all, int first, int count, QObject* parent)
        : QAbstractTableModel(parent), m_all(all), m_first(first), m_count(count) {}

    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/ = {}) const override { return m_count; }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return m_all.columnCount(); }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        const QVariant value = m_all.index(m_first + index.row(), index.column()).data(role);
        return value.typeId() == QMetaType::QString ? withoutFolders(value.toString()) : value;
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return m_all.headerData(section, orientation, role);
    }

private:
    const QAbstractItemModel& m_all;
    int m_first;
    int m_count;
};

} // namespace

Figure::Figure() : m_layout(new QVBoxLayout(this)), m_heading(paragraphLabel()), m_caption(muted(paragraphLabel())) {
    setAttribute(Qt::WA_DontShowOnScreen);
    QPalette paper;
    paper.setColor(QPalette::Window, palette().color(QPalette::Base));
    setPalette(paper);
    setAutoFillBackground(true);
    m_layout->setContentsMargins(20, 16, 20, 14);
    m_layout->addWidget(m_heading);
    m_layout->addWidget(m_caption);
}

void Figure::setHeading(const QString& heading, const QString& caption) {
    m_heading->setFont(scaledFont(font(), 1.4, true));
    m_heading->setText(heading);
    m_caption->setText(caption);
    m_caption->setHidden(caption.isEmpty());
}

void Figure::add(QWidget* part, int heightPixels) {
    if (heightPixels > 0) {
        part->setFixedHeight(heightPixels);
    }
    m_layout->addWidget(part);
}

void Figure::addText(const QString& text) {
    if (!text.isEmpty()) {
        add(paragraphLabel(text));
    }
}

void Figure::addTable(const QTableView& shown) {
    const int rows = shown.model()->rowCount();
    addRows(shown, 0, std::min(rows, mostFigureRows));
    if (rows > mostFigureRows) {
        add(muted(plainLabel(tr("…and %1").arg(qs(formatCount(rows - mostFigureRows, "more row"))))));
    }
}

void Figure::addExcerpt(const QTableView& shown) {
    const int current = shown.currentIndex().row();
    const int count = std::min(shown.model()->rowCount(), mostExcerptRows);
    const int first = std::clamp(current - (count / 2), 0, shown.model()->rowCount() - count);
    addRows(shown, first, count)->selectRow(current - first);
}

QTableView* Figure::addRows(const QTableView& shown, int firstRow, int rowCount) {
    QTableView* table = gridView({}, {});
    table->setModel(new RowRange(*shown.model(), firstRow, rowCount, table));
    table->setFont(shown.font());
    table->horizontalHeader()->setFont(shown.horizontalHeader()->font());
    table->setItemDelegate(shown.itemDelegate());
    table->setTextElideMode(shown.textElideMode());
    table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->verticalHeader()->setDefaultSectionSize(shown.verticalHeader()->defaultSectionSize());
    table->horizontalHeader()->restoreState(shown.horizontalHeader()->saveState());
    table->horizontalHeader()->setSortIndicatorShown(false);
    table->horizontalHeader()->setStretchLastSection(true);
    table->setMinimumWidth(shown.horizontalHeader()->length() + (2 * table->frameWidth()));
    fitHeight(table);
    add(table);
    return table;
}

void Figure::finish(int widthPixels) {
    const QMargins margins = m_layout->contentsMargins();
    setFixedWidth(std::max(widthPixels + margins.left() + margins.right(), m_layout->minimumSize().width()));
    // Parts take their contents as they are shown.
    show();
    for (QWidget* child : findChildren<QWidget*>()) {
        child->setFocusPolicy(Qt::NoFocus);
        if (qobject_cast<QToolButton*>(child) != nullptr || qobject_cast<QPushButton*>(child) != nullptr) {
            child->hide();
        }
    }
    m_layout->invalidate();
    setFixedHeight(m_layout->totalHeightForWidth(width()));
}

} // namespace warpfit::ui
