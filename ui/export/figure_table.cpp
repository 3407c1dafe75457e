#include "ui/export/figure_table.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QGuiApplication>
#include <QHeaderView>
#include <QRegularExpression>
#include <QTableView>

#include <numeric>

namespace warpfit::ui {
namespace {

constexpr int cellPadPixels = 3;
constexpr int blockGapPixels = 8;
constexpr std::size_t mostBlocks = 3;

/// Models colour their cells for the window, whose theme may be the other one.
QColor inColorsOf(const QPalette& palette, const QColor& color) {
    const QPalette window = QGuiApplication::palette();
    for (const auto& role : {errorColor, mutedText}) {
        if (color == role(window)) {
            return role(palette);
        }
    }
    return color == window.color(QPalette::Base) || color == window.color(QPalette::AlternateBase) ? Qt::transparent
                                                                                                   : color;
}

} // namespace

/// Some rows of another model, so that a table of them costs nothing however many there are.
class RowRange : public QAbstractTableModel {
public:
    RowRange(const QAbstractItemModel& all, QList<int> rows, FigureTable::TextFilter withoutFolders, QWidget* table)
        : QAbstractTableModel(table), m_all(all), m_table(*table), m_rows(std::move(rows)),
          m_withoutFolders(std::move(withoutFolders)) {}

    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/ = {}) const override {
        return static_cast<int>(m_rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return m_all.columnCount(); }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        QVariant value = m_all.index(m_rows.value(index.row(), -1), index.column()).data(role);
        switch (value.typeId()) {
        case QMetaType::QString: return m_withoutFolders(value.toString());
        case QMetaType::QIcon: return {};
        case QMetaType::QColor: return inColorsOf(m_table.palette(), value.value<QColor>());
        case QMetaType::QBrush: return QBrush(inColorsOf(m_table.palette(), value.value<QBrush>().color()));
        default: return value;
        }
    }
    /// Its colour, since an icon would be a bitmap. Invalid for a cell without one.
    [[nodiscard]] QColor swatchAt(const QModelIndex& index) const {
        const auto icon =
            m_all.index(m_rows.value(index.row(), -1), index.column()).data(Qt::DecorationRole).value<QIcon>();
        return icon.isNull() ? QColor() : inColorsOf(m_table.palette(), icon.pixmap(1).toImage().pixelColor(0, 0));
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const QVariant value = m_all.headerData(section, orientation, role);
        return value.typeId() == QMetaType::QString ? m_withoutFolders(value.toString()) : value;
    }

private:
    const QAbstractItemModel& m_all;
    const QWidget& m_table;
    QList<int> m_rows;
    FigureTable::TextFilter m_withoutFolders;
};

namespace {

QString headingOf(const QAbstractItemModel& model, int column) {
    return model.headerData(column, Qt::Horizontal).toString();
}

/// Cut in the middle only where it would take more than a few lines.
QStaticText wrappedName(const QModelIndex& index, const QFont& font, int columnPixels) {
    const int width = columnPixels - (2 * cellPadPixels);
    const QFontMetrics metrics(font);
    QString name = metrics.elidedText(index.data().toString(), Qt::ElideMiddle, 6 * width);
    if (metrics.horizontalAdvance(name) > width) {
        // A word joiner keeps a unit whole.
        name = withLongWordsBreakable(name, metrics, width).replace(QStringLiteral("/s"), QStringLiteral("/\u2060s"));
    }
    return laidOut(name, font, width);
}

QString aWordToALine(QString text) {
    static const QRegularExpression breaks(QStringLiteral(R"(\s|(?<=-)(?!\d))"));
    return text.replace(breaks, QStringLiteral("\n"));
}

} // namespace

FigureTable::FigureTable(const QTableView& shown, TextFilter withoutFolders, QWidget* figure)
    : QWidget(figure), m_shown(shown), m_withoutFolders(std::move(withoutFolders)) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

QStyleOptionViewItem FigureTable::cellOption() const {
    QStyleOptionViewItem option;
    option.palette = palette();
    option.state = QStyle::State_Enabled | QStyle::State_Active;
    option.font = m_shown.font();
    option.font.setFamily(QFontInfo(option.font).family());
    option.font.setHintingPreference(font().hintingPreference());
    option.fontMetrics = QFontMetrics(option.font);
    option.displayAlignment = Qt::AlignLeft | Qt::AlignVCenter;
    option.textElideMode = m_shown.textElideMode();
    return option;
}

QFont FigureTable::headingFont() const {
    return scaledFont(font(), 0.9, true);
}

void FigureTable::arrange(const TableChoice& choice, int widthPixels) {
    const int allRows = m_shown.model()->rowCount();
    const int count = std::min(allRows, choice.mostRows);
    int first = 0;
    if (choice.isExcerpt) {
        first = std::clamp(m_shown.currentIndex().row() - (count / 2), 0, allRows - count);
        m_markedRow = std::max(0, m_shown.currentIndex().row() - first);
    }
    QList<int> rows = choice.leadingRows.mid(0, count);
    for (int row = first; rows.size() < count; ++row) {
        if (!rows.contains(row)) {
            rows << row;
        }
    }
    m_rows = new RowRange(*m_shown.model(), rows, m_withoutFolders, this);
    m_widthPixels = widthPixels;

    std::vector<Column> columns = measureColumns(choice.takesHiddenColumns);
    if (choice.keepsAllColumns && std::transform_reduce(columns.begin(), columns.end(), 0, std::plus(),
                                                        std::mem_fn(&Column::widthPixels)) > widthPixels) {
        m_wrapsCells = true;
        columns = measureColumns(choice.takesHiddenColumns);
    }
    shareOutColumns(columns, choice);
    setMinimumHeight(heightOfRows(std::min(count, choice.isExcerpt ? 11 : 4)));
    setMaximumHeight(std::max(heightOfRows(count), minimumHeight()));
}

void FigureTable::shareOutColumns(const std::vector<Column>& columns, const TableChoice& choice) {
    if (columns.empty()) {
        return;
    }
    std::vector<Column> others(columns.begin() + 1, columns.end());
    std::ranges::stable_sort(others, {}, [&choice](const Column& column) {
        const qsizetype rank = choice.mainColumns.indexOf(column.number);
        // The first of them is what the table is for.
        return std::pair(column.isConstant && rank != 0 && !choice.keepsAllColumns,
                         rank < 0 ? choice.mainColumns.size() : rank);
    });
    if (choice.hasEqualColumns && !others.empty()) {
        const int widest = std::ranges::max(others, {}, &Column::widthPixels).widthPixels;
        for (Column& column : others) {
            column.widthPixels = column.wantedPixels = widest;
        }
    }
    m_blocks = {{columns.front()}};
    int used = columns.front().widthPixels;
    for (const Column& column : others) {
        const bool fits = used + column.widthPixels <= m_widthPixels || choice.isExcerpt;
        if (!fits && choice.keepsAllColumns && m_blocks.size() < mostBlocks) {
            m_blocks.push_back({columns.front()});
            used = columns.front().widthPixels;
        } else if (!fits || !m_leftOut.isEmpty()) {
            m_leftOut << headingOf(*m_rows, column.number).simplified();
            continue;
        }
        m_blocks.back().push_back(column);
        used += column.widthPixels;
    }
    for (Block& block : m_blocks) {
        std::ranges::sort(
            block, {}, [this](const Column& column) { return m_shown.horizontalHeader()->visualIndex(column.number); });
        if (!choice.hasEqualColumns || m_blocks.size() == 1) {
            fillWidth(block, m_widthPixels);
        }
    }
}

Qt::Alignment FigureTable::sideOf(int column) const {
    const QVariant side = m_rows->index(0, column).data(Qt::TextAlignmentRole);
    const auto both = side.typeId() == QMetaType::Int ? Qt::Alignment(side.toInt()) : side.value<Qt::Alignment>();
    return both & (Qt::AlignRight | Qt::AlignHCenter);
}

int FigureTable::indentOf(int column) const {
    const bool followsNumbers = column > 0 && sideOf(column - 1) == Qt::AlignRight && m_markedRow < 0;
    return followsNumbers && !sideOf(column) ? inLines(this, 0.6) : 0;
}

int FigureTable::cellWidth(const QModelIndex& index) const {
    const QString text = index.data().toString();
    if (text.isEmpty()) {
        return 0;
    }
    const int swatch = m_rows->swatchAt(index).isValid() ? inLines(this, 1) : 0;
    const int whole = m_shown.itemDelegate()->sizeHint(cellOption(), index).width() + (2 * cellPadPixels) + swatch;
    if (!wrapsColumn(index.column())) {
        return whole;
    }
    // On no more than about four lines.
    return std::max(qCeil(laidOut(aWordToALine(text), font()).size().width()) + (3 * cellPadPixels), whole / 4);
}

std::vector<FigureTable::Column> FigureTable::measureColumns(bool takesHidden) const {
    const auto widthOf = [this](const QString& heading) {
        return qCeil(laidOut(heading, headingFont()).size().width()) + (3 * cellPadPixels);
    };
    std::vector<Column> columns;
    for (int place = 0; place < m_rows->columnCount(); ++place) {
        const int number = m_shown.horizontalHeader()->logicalIndex(place);
        int cells = 0;
        QSet<QString> texts;
        for (int row = 0; row < m_rows->rowCount(); ++row) {
            cells = std::max(cells, cellWidth(m_rows->index(row, number)));
            texts << m_rows->index(row, number).data().toString();
        }
        if ((m_shown.isColumnHidden(number) && !takesHidden) || cells == 0 || texts == QSet{QStringLiteral("-")}) {
            continue;
        }
        const QString heading = headingOf(*m_rows, number);
        const int wanted = std::max({cells, widthOf(heading), std::min(m_shown.columnWidth(number), inLines(this, 9))});
        cells = std::max(cells, widthOf(aWordToALine(heading))) + indentOf(number);
        if (m_markedRow >= 0) {
            // For the marks that stand beside a line's figures.
            cells += inLines(this, 0.9);
        }
        columns.push_back(
            {number, std::min(cells, m_widthPixels * 9 / 20), texts.size() == 1 && m_rows->rowCount() > 1, wanted});
    }
    return columns;
}

void FigureTable::fillWidth(Block& block, int widthPixels) const {
    int spare = widthPixels;
    int lacking = 0;
    for (const Column& column : block) {
        spare -= column.widthPixels;
        lacking += std::max(0, column.wantedPixels - column.widthPixels);
    }
    const double share = std::clamp(1.0 * spare / std::max(lacking, 1), 0.0, 1.0);
    for (Column& column : block) {
        const int more = qFloor(share * std::max(0, column.wantedPixels - column.widthPixels));
        column.widthPixels += more;
        spare -= more;
    }
    if (m_markedRow >= 0) {
        block.back().widthPixels += spare;
        return;
    }
    for (Column& column : block) {
        column.widthPixels += std::max(0, spare) / static_cast<int>(block.size());
    }
}

int FigureTable::headingHeight(const Block& block) const {
    double highest = 0;
    for (const Column& column : block) {
        const QStaticText heading = laidOut(headingOf(*m_rows, column.number), headingFont(),
                                            column.widthPixels - (2 * cellPadPixels) - indentOf(column.number));
        highest = std::max(highest, heading.size().height());
    }
    return qCeil(highest) + (2 * cellPadPixels);
}

bool FigureTable::isWrapped(const Block& block, const Column& column, int row) const {
    if (m_markedRow >= 0 || &column == block.data()) {
        return m_markedRow < 0;
    }
    const QModelIndex index = m_rows->index(row, column.number);
    const int room = column.widthPixels - indentOf(column.number) - (2 * cellPadPixels);
    return !sideOf(column.number) && fontMetrics().horizontalAdvance(index.data().toString()) > room;
}

int FigureTable::rowHeight(const Block& block, int row) const {
    if (m_markedRow >= 0) {
        return m_shown.verticalHeader()->defaultSectionSize();
    }
    double highest = 0;
    for (const Column& column : block) {
        if (isWrapped(block, column, row)) {
            highest = std::max(
                highest, wrappedName(m_rows->index(row, column.number), font(), column.widthPixels).size().height());
        }
    }
    return qCeil(highest) + 5;
}

int FigureTable::firstOfRows(int count) const {
    return std::clamp(m_markedRow - (count / 2), 0, m_rows->rowCount() - count);
}

QString FigureTable::footnote(int rowCount) const {
    QStringList parts;
    if (const int others = m_shown.model()->rowCount() - rowCount; others > 0 && m_markedRow < 0) {
        parts << qs(formatCount(others, "more row"));
    }
    if (!m_leftOut.isEmpty()) {
        parts << (m_leftOut.size() > 1 ? qs(formatCount(m_leftOut.size(), "more column"))
                                       : tr("the column %1").arg(m_leftOut.front()));
    }
    return parts.isEmpty() ? QString() : tr("Not shown: %1.").arg(parts.join(tr(" and ")));
}

int FigureTable::heightOfRows(int count) const {
    int height = 0;
    for (const Block& block : m_blocks) {
        height += headingHeight(block) + (&block == m_blocks.data() ? 0 : blockGapPixels);
        for (int row = firstOfRows(count); row < firstOfRows(count) + count; ++row) {
            height += rowHeight(block, row);
        }
    }
    const QString note = footnote(count);
    return height +
           (note.isEmpty() ? 0 : qCeil(laidOut(note, scaledFont(font(), 0.9), m_widthPixels).size().height()) + 3);
}

void FigureTable::paintHeadings(QPainter& painter, const Block& block, int top) const {
    painter.setFont(headingFont());
    painter.setPen(mutedText(palette()));
    QRect place(0, top, 0, headingHeight(block) - cellPadPixels);
    for (const Column& column : block) {
        place.moveLeft(place.right() + 1);
        place.setWidth(column.widthPixels);
        QTextOption option(sideOf(column.number) | Qt::AlignBottom);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        painter.drawText(place.adjusted(cellPadPixels + indentOf(column.number), 0, -cellPadPixels, 0),
                         headingOf(*m_rows, column.number), option);
    }
    painter.fillRect(0, top + headingHeight(block) - 1, width(), 1, mutedText(palette()));
}

void FigureTable::paintCell(QPainter& painter, QStyleOptionViewItem option, const QModelIndex& index) const {
    const QColor swatch = m_rows->swatchAt(index);
    QRect before = option.rect;
    before.setWidth(indentOf(index.column()) + (swatch.isValid() ? inLines(this, 1) : 0));
    painter.fillRect(before, index.data(Qt::BackgroundRole).value<QBrush>());
    if (const int side = inLines(this, 0.7); swatch.isValid()) {
        painter.fillRect(before.right() - side, before.center().y() - (side / 2) + 1, side, side, swatch);
    }
    option.rect.setLeft(before.right() + 1);
    m_shown.itemDelegate()->paint(&painter, option, index);
}

void FigureTable::paintRow(QPainter& painter, const Block& block, int row, int top) const {
    QStyleOptionViewItem option = cellOption();
    option.state.setFlag(QStyle::State_Selected, row == m_markedRow);
    option.rect = QRect(0, top, 0, rowHeight(block, row));
    for (const Column& column : block) {
        const QModelIndex index = m_rows->index(row, column.number);
        option.rect.moveLeft(option.rect.right() + 1);
        option.rect.setWidth(column.widthPixels);
        if (!isWrapped(block, column, row)) {
            paintCell(painter, option, index);
            continue;
        }
        painter.fillRect(option.rect, index.data(Qt::BackgroundRole).value<QBrush>());
        QFont nameFont = font();
        nameFont.setStrikeOut(index.data(Qt::FontRole).value<QFont>().strikeOut());
        painter.setFont(nameFont);
        const QVariant ink = index.data(Qt::ForegroundRole);
        painter.setPen(ink.isValid() ? ink.value<QBrush>().color() : palette().color(QPalette::Text));
        const QStaticText name = wrappedName(index, nameFont, column.widthPixels);
        painter.drawStaticText(option.rect.left() + cellPadPixels,
                               top + qFloor((option.rect.height() - name.size().height()) / 2), name);
    }
    if (m_markedRow < 0) {
        painter.fillRect(0, option.rect.bottom(), width(), 1, hairline(palette()));
    }
}

void FigureTable::paintEvent(QPaintEvent* /*event*/) {
    int count = m_rows->rowCount();
    while (count > 1 && heightOfRows(count) > height()) {
        --count;
    }
    QPainter painter(this);
    int top = -blockGapPixels;
    for (const Block& block : m_blocks) {
        paintHeadings(painter, block, top + blockGapPixels);
        top += blockGapPixels + headingHeight(block);
        for (int row = firstOfRows(count); row < firstOfRows(count) + count; ++row) {
            paintRow(painter, block, row, top);
            top += rowHeight(block, row);
        }
    }
    painter.setFont(scaledFont(font(), 0.9));
    painter.setPen(mutedText(palette()));
    painter.drawStaticText(0, top + 3, laidOut(footnote(count), painter.font(), m_widthPixels));
}

} // namespace warpfit::ui
