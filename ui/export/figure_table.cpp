#include "ui/export/figure_table.hpp"

#include "ui/export/picture.hpp"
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

/// Some rows of another model, so that a table of them costs nothing however many there are.
class RowRange : public QAbstractTableModel {
public:
    RowRange(const QAbstractItemModel& all, int first, int count, QWidget* table)
        : QAbstractTableModel(table), m_all(all), m_table(*table), m_first(first), m_count(count) {}

    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/ = {}) const override { return m_count; }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return m_all.columnCount(); }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        const QVariant value = m_all.index(m_first + index.row(), index.column()).data(role);
        switch (value.typeId()) {
        case QMetaType::QString: return withoutFolders(value.toString());
        case QMetaType::QColor: return inColorsOf(m_table.palette(), value.value<QColor>());
        case QMetaType::QBrush: return QBrush(inColorsOf(m_table.palette(), value.value<QBrush>().color()));
        default: return value;
        }
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return m_all.headerData(section, orientation, role);
    }

private:
    const QAbstractItemModel& m_all;
    const QWidget& m_table;
    int m_first;
    int m_count;
};

QString headingOf(const QAbstractItemModel& model, int column) {
    return withoutFolders(model.headerData(column, Qt::Horizontal).toString());
}

/// Cut in the middle only where it would take more than a few lines.
QStaticText wrappedName(const QModelIndex& index, const QFont& font, int columnPixels) {
    const int width = columnPixels - (2 * cellPadPixels);
    return laidOut(QFontMetrics(font).elidedText(index.data().toString(), Qt::ElideMiddle, 4 * width), font, width);
}

} // namespace

FigureTable::FigureTable(const QTableView& shown, QWidget* figure) : QWidget(figure), m_shown(shown) {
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
    option.decorationSize = m_shown.iconSize();
    option.decorationAlignment = Qt::AlignCenter;
    return option;
}

QFont FigureTable::headingFont() const {
    return scaledFont(font(), 0.9, true);
}

void FigureTable::arrange(const TableChoice& choice, int widthPixels, bool isNarrow) {
    const int allRows = m_shown.model()->rowCount();
    int count = std::min(allRows, choice.isExcerpt ? 25 : 15);
    if (isNarrow && !choice.isExcerpt) {
        count = std::min(count, choice.keepsAllColumns && allRows > 12 ? 6 : 12);
    }
    int first = 0;
    if (choice.isExcerpt) {
        first = std::clamp(m_shown.currentIndex().row() - (count / 2), 0, allRows - count);
        m_markedRow = std::max(0, m_shown.currentIndex().row() - first);
    }
    m_rows = new RowRange(*m_shown.model(), first, count, this);
    m_widthPixels = widthPixels;

    const std::vector<Column> columns = measureColumns(widthPixels * 2 / 5);
    std::vector<Column> wanted = columns;
    const auto rankOf = [&](const Column& column) {
        const qsizetype rank = choice.mainColumns.indexOf(column.number);
        return rank < 0 ? choice.mainColumns.size() : rank;
    };
    std::stable_sort(wanted.begin() + (wanted.empty() ? 0 : 1), wanted.end(),
                     [&](const Column& one, const Column& other) { return rankOf(one) < rankOf(other); });
    int used = 0;
    for (const Column& column : wanted) {
        const bool fits = used + column.widthPixels <= widthPixels || choice.isExcerpt;
        if (m_blocks.empty()) {
            m_blocks.emplace_back();
        } else if (!fits && isNarrow && choice.keepsAllColumns) {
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
        std::ranges::sort(block, {}, [this](const Column& column) {
            return m_shown.horizontalHeader()->visualIndex(column.number);
        });
        fillWidth(block, widthPixels);
    }
    if (choice.keepsAllColumns && !m_leftOut.isEmpty()) {
        // It asks for smaller text, within reason.
        const int all = std::transform_reduce(columns.begin(), columns.end(), 0, std::plus(), std::mem_fn(&Column::widthPixels));
        setMinimumWidth(std::min(all, inLines(this, 88)));
    }
    setMinimumHeight(heightOfRows(std::min(count, choice.isExcerpt ? 11 : 5)));
    setMaximumHeight(std::max(heightOfRows(count), minimumHeight()));
}

std::vector<FigureTable::Column> FigureTable::measureColumns(int mostPixels) const {
    static const QRegularExpression spaces(QStringLiteral(R"(\s)"));
    const QStyleOptionViewItem option = cellOption();
    const auto widthOf = [this](const QString& heading) {
        return qCeil(laidOut(heading, headingFont()).size().width()) + (3 * cellPadPixels);
    };
    std::vector<Column> columns;
    for (int place = 0; place < m_rows->columnCount(); ++place) {
        const int number = m_shown.horizontalHeader()->logicalIndex(place);
        int cells = 0;
        for (int row = 0; row < m_rows->rowCount(); ++row) {
            if (const QModelIndex index = m_rows->index(row, number); !index.data().toString().isEmpty()) {
                cells = std::max(cells, m_shown.itemDelegate()->sizeHint(option, index).width() + (2 * cellPadPixels));
            }
        }
        if (m_shown.isColumnHidden(number) || cells == 0) {
            continue;
        }
        const QString heading = headingOf(*m_rows, number);
        const int wanted = std::max({cells, widthOf(heading), std::min(m_shown.columnWidth(number), inLines(this, 9))});
        cells = std::max(cells, widthOf(QString(heading).replace(spaces, QStringLiteral("\n"))));
        columns.push_back({number, std::min(cells + (m_markedRow < 0 ? 0 : inLines(this, 0.9)), mostPixels), wanted});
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
        const QStaticText heading =
            laidOut(headingOf(*m_rows, column.number), headingFont(), column.widthPixels - (2 * cellPadPixels));
        highest = std::max(highest, heading.size().height());
    }
    return qCeil(highest) + (2 * cellPadPixels);
}

int FigureTable::rowHeight(const Block& block, int row) const {
    if (m_markedRow >= 0) {
        return m_shown.verticalHeader()->defaultSectionSize();
    }
    const Column& first = block.front();
    return qCeil(wrappedName(m_rows->index(row, first.number), font(), first.widthPixels).size().height()) + 5;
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
        parts << (m_leftOut.size() > 3 ? qs(formatCount(m_leftOut.size(), "more column"))
                                       : m_leftOut.join(QStringLiteral(", ")));
    }
    return parts.isEmpty() ? QString() : tr("Not shown: %1.").arg(parts.join(QStringLiteral("; ")));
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

void FigureTable::paintRow(QPainter& painter, const Block& block, int row, int top) const {
    QStyleOptionViewItem option = cellOption();
    option.state.setFlag(QStyle::State_Selected, row == m_markedRow);
    option.rect = QRect(0, top, 0, rowHeight(block, row));
    for (const Column& column : block) {
        const QModelIndex index = m_rows->index(row, column.number);
        option.rect.moveLeft(option.rect.right() + 1);
        option.rect.setWidth(column.widthPixels);
        if (&column != block.data() || m_markedRow >= 0) {
            m_shown.itemDelegate()->paint(&painter, option, index);
            continue;
        }
        painter.fillRect(option.rect, index.data(Qt::BackgroundRole).value<QBrush>());
        QFont nameFont = font();
        nameFont.setStrikeOut(index.data(Qt::FontRole).value<QFont>().strikeOut());
        painter.setFont(nameFont);
        const QVariant ink = index.data(Qt::ForegroundRole);
        painter.setPen(ink.isValid() ? ink.value<QBrush>().color() : palette().color(QPalette::Text));
        painter.drawStaticText(cellPadPixels, top + 2, wrappedName(index, nameFont, column.widthPixels));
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
        top += blockGapPixels + headingHeight(block);
        painter.setFont(headingFont());
        painter.setPen(mutedText(palette()));
        QRect place(0, top - headingHeight(block), 0, headingHeight(block) - cellPadPixels);
        for (const Column& column : block) {
            place.moveLeft(place.right() + 1);
            place.setWidth(column.widthPixels);
            const QVariant side = m_rows->index(0, column.number).data(Qt::TextAlignmentRole);
            const int across = side.typeId() == QMetaType::Int ? side.toInt() : side.value<Qt::Alignment>().toInt();
            QTextOption option((Qt::Alignment(across) & Qt::AlignHorizontal_Mask) | Qt::AlignBottom);
            option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
            painter.drawText(place.adjusted(cellPadPixels, 0, -cellPadPixels, 0), headingOf(*m_rows, column.number), option);
        }
        painter.fillRect(0, top - 1, width(), 1, mutedText(palette()));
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
