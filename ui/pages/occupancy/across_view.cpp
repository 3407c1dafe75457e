#include "ui/pages/occupancy/across_view.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/across_tables.hpp"

#include <QHeaderView>
#include <QHelpEvent>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace warpfit::ui {
namespace {

constexpr int cellPaddingPixels = 3;
constexpr int headerPaddingPixels = 4;
constexpr int mostWrappedLines = 5;

/// Draws all text from kept layouts, since a slider changes most cells.
class AcrossDelegate : public QStyledItemDelegate {
public:
    explicit AcrossDelegate(AcrossView* view) : QStyledItemDelegate(view), m_view(*view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QString text = index.data().toString();
        const bool isMatrix = m_view.shape() == AcrossView::Shape::Occupancies;
        const QRectF inside = option.rect.adjusted(cellPaddingPixels, 0, -cellPaddingPixels, 0);
        painter->setPen(option.palette.color(QPalette::Text));
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, option.palette.highlight());
            painter->setPen(option.palette.color(QPalette::HighlightedText));
        } else if (isMatrix ? index.column() > 0 : index.column() == 1) {
            paintOccupancy(*painter, option, text);
        }
        painter->setFont(option.font);
        if (isMatrix && index.column() == 0) {
            const QStaticText name = laidOut(text, option.font, qFloor(inside.width()));
            painter->save();
            painter->setClipRect(inside);
            const double spareHeight = std::max(0.0, inside.height() - name.size().height());
            painter->drawStaticText(inside.topLeft() + QPointF(0, spareHeight / 2), name);
            painter->restore();
        } else {
            paintLabel(*painter, {inside.left(), inside.center().y()}, Qt::AlignLeft, text, inside.width());
        }
    }

private:
    /// It also chooses the pen. A figure from another GPU's code is grey.
    static void paintOccupancy(QPainter& painter, const QStyleOptionViewItem& option, const QString& text) {
        const bool isOtherCode = text.endsWith(qs(otherCodeMark));
        const auto digits = std::ranges::find_if(text, [](QChar each) { return !each.isDigit() && each != u'.'; });
        // Of a range, the lower end.
        const double percent = text.first(digits - text.begin()).toDouble();
        const int marginPixels = std::max(2, (option.rect.height() - (option.fontMetrics.height() * 5 / 4)) / 2);
        QRectF bar = option.rect.adjusted(1, marginPixels, -2, -marginPixels);
        bar.setWidth(bar.width() * percent / 100);
        painter.fillRect(bar, tint(option.palette, isOtherCode ? QColor(Qt::gray) : accentColor(option.palette)));
        if (text.startsWith(qs(cannotRunMark))) {
            painter.setPen(errorColor(option.palette));
        }
    }

    const AcrossView& m_view;
};

} // namespace

AcrossView::AcrossView(std::function<QString(const QModelIndex&)> details)
    : m_model(new TableModel(this)), m_details(std::move(details)) {
    setModel(m_model);
    setItemDelegate(new AcrossDelegate(this));
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setShowGrid(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMinimumSectionSize(1);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignBottom | Qt::Alignment::fromInt(Qt::TextWordWrap));
}

const Table& AcrossView::table() const {
    return m_model->table();
}

void AcrossView::setTable(Table table, Shape shape) {
    const auto haveOneFrame = [](const Row& one, const Row& other) {
        const auto hasAsMany = [&](const char* text) {
            return std::ranges::count(one, text) == std::ranges::count(other, text);
        };
        return one.front() == other.front() && hasAsMany("-") && hasAsMany("none");
    };
    const bool hasSameFrame = shape == m_shape && table.header == this->table().header &&
                              std::ranges::equal(table.rows, this->table().rows, haveOneFrame);
    m_shape = shape;
    m_model->setTable(std::move(table));
    if (!hasSameFrame) {
        setSelectionBehavior(shape == Shape::Figures ? SelectRows : SelectItems);
        layOut();
    }
}

bool AcrossView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QModelIndex index = indexAt(help->pos());
        QToolTip::showText(help->globalPos(), index.isValid() ? plainToolTip(m_details(index)) : QString(), viewport(),
                           visualRect(index));
        return true;
    }
    if (event->type() == QEvent::Resize) {
        layOut();
    }
    return QTableView::viewportEvent(event);
}

int AcrossView::widestCellPixels(int column) const {
    int widest = 0;
    for (const Row& row : table().rows) {
        widest = std::max(widest, fontMetrics().horizontalAdvance(qs(row.at(column))));
    }
    return widest + (2 * cellPaddingPixels) + 1;
}

void AcrossView::layOut() {
    for (int column = 0; column < m_model->columnCount(); ++column) {
        showColumn(column);
    }
    if (m_model->columnCount() < 2) {
        return;
    }
    if (m_shape == Shape::Figures) {
        layOutFigures();
    } else {
        layOutOccupancies();
    }
}

void AcrossView::layOutFigures() {
    const Row& titles = table().header;
    const int last = m_model->columnCount() - 1;
    int leftPixels = viewport()->width();
    for (int column = 0; column < last; ++column) {
        // A slider can turn any occupancy into these words.
        const QString title = column == 1 ? QStringLiteral("Cannot run*") : qs(titles[column]);
        const int titlePixels = fontMetrics().horizontalAdvance(title) + (2 * headerPaddingPixels);
        const int pixels = std::max(titlePixels, widestCellPixels(column)) + inLines(this, 0.3);
        setColumnWidth(column, std::min(pixels, viewport()->width() * 2 / 5));
        const auto isBlank = [column](const Row& row) { return row.at(column) == "-"; };
        if (!table().rows.empty() && std::ranges::all_of(table().rows, isBlank)) {
            hideColumn(column);
        }
        leftPixels -= columnWidth(column);
    }
    const int limitPixels = fontMetrics().horizontalAdvance(QStringLiteral("shared memory")) + (2 * cellPaddingPixels);
    for (const char* title : {"Warps", "Blocks", "Idle SMs", "Registers", "Clusters", "Waves"}) {
        const auto column = static_cast<int>(std::ranges::find(titles, title) - titles.begin());
        if (leftPixels < limitPixels && column < last) {
            leftPixels += columnWidth(column);
            hideColumn(column);
        }
    }
    setColumnWidth(last, std::max(leftPixels, limitPixels));
    horizontalHeader()->setFixedHeight(inLines(this, 1) + (2 * headerPaddingPixels));
    verticalHeader()->setDefaultSectionSize(inLines(this, 1.5));
}

void AcrossView::layOutOccupancies() {
    const int count = m_model->columnCount() - 1;
    int cellPixels = fontMetrics().horizontalAdvance(QStringLiteral("66.67*")) + (2 * cellPaddingPixels);
    const int namePixels =
        std::min(widestCellPixels(0), std::max(viewport()->width() - (count * cellPixels), inLines(this, 6)));
    cellPixels = std::max(cellPixels, (viewport()->width() - namePixels) / count);
    const auto heightOf = [this](const std::string& text, int widthPixels) {
        const int pixels = fontMetrics().boundingRect(0, 0, widthPixels, 0, Qt::TextWordWrap, qs(text)).height();
        return std::min(pixels, inLines(this, mostWrappedLines));
    };
    int titlePixels = 0;
    for (int column = 0; column <= count; ++column) {
        setColumnWidth(column, column == 0 ? namePixels : cellPixels);
        titlePixels =
            std::max(titlePixels, heightOf(table().header[column], columnWidth(column) - (2 * headerPaddingPixels)));
    }
    int rowPixels = 0;
    for (const Row& row : table().rows) {
        rowPixels = std::max(rowPixels, heightOf(row.front(), namePixels - (2 * cellPaddingPixels)));
    }
    horizontalHeader()->setFixedHeight(titlePixels + (2 * headerPaddingPixels));
    verticalHeader()->setDefaultSectionSize(rowPixels + inLines(this, 0.5));
}

} // namespace warpfit::ui
