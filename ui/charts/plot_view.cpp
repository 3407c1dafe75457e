#include "ui/charts/plot_view.hpp"

#include "ui/charts/chart_canvas.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAction>

#include <algorithm>
#include <cmath>

namespace warpfit::ui {
namespace {

constexpr double titleRowLines = 1.9;
constexpr double edgeLines = 0.6;
constexpr double axisTitleLines = 1.3;
constexpr double rightAxisLines = 1.5;
constexpr double buttonLines = 1.6;

} // namespace

PlotView::PlotView(const QString& objectName) {
    setObjectName(objectName);
    setMouseTracking(true);
    setFocusPolicy(Qt::WheelFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumSize(inLines(this, 7), inLines(this, 5));
    createActions();
}

PlotView* PlotView::forFigure(bool standsAlone) const {
    PlotView* chart = twin();
    chart->m_x = m_x;
    chart->m_y = m_y;
    chart->m_isInFigure = true;
    chart->m_isAloneInFigure = standsAlone;
    return chart;
}

bool PlotView::standsAlone() const {
    return m_isAloneInFigure || m_fill->isChecked();
}

bool PlotView::event(QEvent* event) {
    switch (event->type()) {
    case QEvent::Show:
        if (m_canvas == nullptr) {
            m_canvas = new ChartCanvas(this, std::bind_front(&PlotView::paintUnder, this),
                                       std::bind_front(&PlotView::paintOver, this));
            m_canvas->show();
            createButtons();
        }
        [[fallthrough]];
    case QEvent::Resize:
    case QEvent::PaletteChange:
        replot();
        redraw();
        break;
    case QEvent::Leave: m_pointer.reset(); [[fallthrough]];
    case QEvent::FocusIn:
    case QEvent::FocusOut: redraw(); break;
    default: break;
    }
    return QWidget::event(event);
}

void PlotView::replot() {
    if (!isVisible() || m_canvas == nullptr) {
        return;
    }
    const bool hasPlot = placeholder().isEmpty();
    Plot former = std::exchange(m_plot, hasPlot ? plot() : Plot());
    if (hasPlot) {
        m_x.setScale(m_plot.x);
        m_y.setScale(m_plot.y);
    }
    const QRectF formerArea = m_area;
    arrange();
    m_canvas->setGeometry(rect());
    if (hasPlot) {
        m_canvas->showPlot(m_plot, m_area, shownX(), shownY(), hasAxisTitles());
    } else {
        m_canvas->showNothing();
    }
    m_fit->setEnabled(isZoomed());
    if (m_fillButton != nullptr) {
        m_fillButton->setVisible(hasFillButton());
    }
    const bool hasOtherLines = std::exchange(former.lines, m_plot.lines) != m_plot.lines;
    const QString heading = title() + placeholder();
    if (std::exchange(m_heading, heading) != heading || former != m_plot || formerArea != m_area) {
        setAccessibleName(title());
        redraw();
    } else if (hasOtherLines) {
        redraw(m_area.toRect().adjusted(-1, -1, 2, 2));
    }
}

void PlotView::redraw(const QRegion& region) {
    if (m_canvas != nullptr) {
        // A readout can lie anywhere.
        m_canvas->viewport()->update(region.isEmpty() || m_pointer ? rect() : region);
    }
}

void PlotView::arrange() {
    QMarginsF lines = m_plot.marginLines;
    if (hasAxisTitles()) {
        lines += QMarginsF(m_plot.y.title.isEmpty() ? 0 : axisTitleLines, 0, 0,
                           m_plot.x.title.isEmpty() ? 0 : axisTitleLines);
    }
    if (m_plot.right) {
        lines.setRight(lines.right() + rightAxisLines + (hasAxisTitles() ? axisTitleLines : 0));
    }
    QMargins margins = (lines * inLines(this, 1)).toMargins();
    const int edge = inLines(this, edgeLines);
    m_legend = Legend(m_plot.legend, scaledFont(font(), 0.9), width() - (2 * edge));
    const QSize legend = m_legend.size();
    if (const QRect row = titleRowRest().toRect();
        legend.isEmpty() || (m_legend.isOneRow() && legend.width() <= row.width())) {
        m_legendCorner = {row.right() - legend.width(), (row.height() - legend.height()) / 2};
    } else {
        m_legendCorner = {edge, height() - legend.height() - (edge / 2)};
        margins.setBottom(margins.bottom() + legend.height() + (edge / 2));
    }
    m_area = QRectF(QPointF(margins.left(), margins.top()), size().shrunkBy(margins).expandedTo({8, 8}));
    if (m_isInFigure && m_plot.bars.empty() && (m_isAloneInFigure || m_plot.y.kind != Scale::Kind::Unlabelled)) {
        // With less, the plot would be squashed or the title of its axis cut.
        const auto lengthOf = [&](const Scale& scale) {
            return qCeil(laidOut(scale.title, scaledFont(font(), 0.88)).size().width()) + edge;
        };
        const QSize least(inLines(this, 12), inLines(this, m_isAloneInFigure ? 11 : 7));
        setMinimumSize(least.expandedTo({lengthOf(m_plot.x), lengthOf(m_plot.y)}).grownBy(margins));
    }
}

bool PlotView::hasFillButton() const {
    return width() > inLines(this, 16);
}

QRectF PlotView::titleRowRest() const {
    const double titleWidth = laidOut(title(), scaledFont(font(), 1, true)).size().width();
    const double buttons =
        m_isInFigure ? edgeLines : 0.5 + (buttonLines * (1 + (isZoomed() ? 1 : 0) + (hasFillButton() ? 1 : 0)));
    return {QPointF(titleWidth + inLines(this, 1.6), 0),
            QPointF(width() - inLines(this, buttons), inLines(this, titleRowLines))};
}

QPointF PlotView::positionOf(double x, double y) const {
    return {m_area.left() + (m_area.width() * (x - shownX().least) / shownX().length()),
            m_area.bottom() - (m_area.height() * (y - shownY().least) / shownY().length())};
}

QPointF PlotView::valueAt(QPointF position) const {
    const double across = std::clamp((position.x() - m_area.left()) / m_area.width(), 0.0, 1.0);
    const double up = std::clamp((m_area.bottom() - position.y()) / m_area.height(), 0.0, 1.0);
    return {std::lerp(shownX().least, shownX().most, across), std::lerp(shownY().least, shownY().most, up)};
}

bool PlotView::shows(QPointF value) const {
    return m_area.adjusted(-1, -1, 1, 1).contains(positionOf(value.x(), value.y()));
}

QRect PlotView::areaBetween(QPointF firstValue, QPointF secondValue) const {
    // Whole pixels, so that neighbouring areas meet without a seam.
    const auto corner = [x = shownX(), y = shownY(), this](QPointF value) {
        return positionOf(std::clamp(value.x(), x.least, x.most), std::clamp(value.y(), y.least, y.most)).toPoint();
    };
    return QRectF(corner(firstValue), corner(secondValue)).normalized().toRect();
}

std::vector<QRectF> PlotView::placesOfLines() const {
    constexpr int piecesOfSlant = 8;
    std::vector<QRectF> places;
    for (const PlotLine& line : m_plot.lines) {
        for (qsizetype i = 1; i < line.points.size(); ++i) {
            const QPointF from = line.points[i - 1];
            const QPointF to = line.points[i];
            const QLineF segment(positionOf(from.x(), from.y()), positionOf(to.x(), to.y()));
            const int pieces = from.x() != to.x() && from.y() != to.y() ? piecesOfSlant : 1;
            for (int piece = 0; piece < pieces; ++piece) {
                const QRectF box(segment.pointAt(1.0 * piece / pieces), segment.pointAt((piece + 1.0) / pieces));
                places.push_back(box.normalized().adjusted(-2, -2, 2, 2));
            }
        }
    }
    return places;
}

QRectF PlotView::placeForLabel(QPointF value, QSizeF size, const std::vector<QRectF>& marks) const {
    constexpr int gap = 6;
    const QPoint at = positionOf(value.x(), value.y()).toPoint();
    std::vector<QRectF> boxes;
    for (int distance = gap; distance < m_area.height(); distance += gap) {
        for (const double top : {at.y() - distance - size.height(), 1.0 * (at.y() + distance)}) {
            for (const double left : {1.0 * (at.x() + gap), at.x() - gap - size.width()}) {
                if (const QRectF box(QPointF(left, top), size); m_area.contains(box)) {
                    boxes.push_back(box);
                }
            }
        }
    }
    const auto isClearOf = [](const std::vector<QRectF>& others, const QRectF& box) {
        return std::ranges::none_of(others, [&box](const QRectF& other) { return other.intersects(box); });
    };
    const std::vector<QRectF> lines = placesOfLines();
    auto found =
        std::ranges::find_if(boxes, [&](const QRectF& box) { return isClearOf(marks, box) && isClearOf(lines, box); });
    if (found == boxes.end()) {
        found = std::ranges::find_if(boxes, [&](const QRectF& box) { return isClearOf(marks, box); });
    }
    if (found != boxes.end()) {
        return *found;
    }
    return boxes.empty() ? QRectF(m_area.topLeft(), size) : boxes.front();
}

QString PlotView::readout() const {
    return m_pointer && placeholder().isEmpty() ? readoutAt(valueAt(*m_pointer)) : QString();
}

void PlotView::paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const {
    if (shows(value)) {
        const QPointF center = positionOf(value.x(), value.y());
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().base());
        painter.drawEllipse(center, radius + 1, radius + 1);
        painter.setBrush(color);
        painter.drawEllipse(center, radius - 1, radius - 1);
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
}

void PlotView::paintUnder(QPainter& painter, const QRectF& exposed) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintCard(painter, *this);
    if (exposed.top() < inLines(this, titleRowLines - 0.4)) {
        paintTitleRow(painter);
    }
    if (const QString text = placeholder(); text.isEmpty()) {
        m_legend.paint(painter, m_legendCorner, palette());
        paintAreas(painter);
    } else {
        painter.setFont(font());
        painter.setPen(mutedText(palette()));
        painter.drawText(rect().adjusted(8, inLines(this, titleRowLines), -8, -8), Qt::AlignCenter | Qt::TextWordWrap,
                         text);
    }
    painter.restore();
}

void PlotView::paintTitleRow(QPainter& painter) const {
    const QRectF rest = titleRowRest();
    const double edge = inLines(this, edgeLines);
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    paintLabel(painter, {edge, rest.center().y()}, Qt::AlignLeft, title(), rest.right() - edge);
    if (!m_pointer || (m_legendCorner.y() < rest.bottom() && !m_plot.legend.empty())) {
        return;
    }
    QString hint = draggedPoint() ? tr("Scroll or Shift+drag to zoom") : tr("Scroll or drag to zoom");
    if (isZoomed() && m_plot.bars.empty()) {
        hint = tr("Ctrl+drag to pan");
    }
    painter.setFont(scaledFont(font(), 0.85));
    painter.setPen(mutedText(palette()));
    if (laidOut(hint, painter.font()).size().width() < rest.width()) {
        paintLabel(painter, {rest.right(), rest.center().y()}, Qt::AlignRight, hint);
    }
}

void PlotView::paintOver(QPainter& painter, const QRectF& /*exposed*/) const {
    if (!placeholder().isEmpty()) {
        return;
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintMarks(painter);
    if (m_drag == Drag::Band) {
        QColor color = accentColor(palette());
        painter.setPen(color);
        color.setAlphaF(0.18F);
        painter.setBrush(color);
        painter.drawRect(areaBetween(valueAt(m_dragFrom), valueAt(m_dragTo)));
    } else if (m_pointer && m_drag != Drag::Pan) {
        paintReadout(painter, *m_pointer);
    }
    painter.restore();
}

void PlotView::paintReadout(QPainter& painter, QPointF pointer) const {
    if (const auto point = pointNear(valueAt(pointer))) {
        paintDot(painter, *point, mutedText(palette()), 4.5);
    }
    const QString text = readout();
    if (text.isEmpty()) {
        return;
    }
    painter.setFont(scaledFont(font(), 0.9));
    constexpr int padding = 5;
    const QRect room = rect().adjusted(2, 2, -2, -2);
    QRectF box = painter.fontMetrics()
                     .boundingRect(room.adjusted(0, 0, -2 * padding, 0), Qt::TextWordWrap, text)
                     .adjusted(0, 0, (2 * padding) + 1, 2 * padding);
    const double gap = inLines(this, 0.9);
    const bool fitsRight = pointer.x() + gap + box.width() < room.right();
    box.moveLeft(std::max<double>(room.left(), fitsRight ? pointer.x() + gap : pointer.x() - gap - box.width()));
    box.moveTop(std::max<double>(room.top(), std::min(pointer.y() + gap, room.bottom() - box.height())));
    painter.setPen(mutedText(palette()));
    painter.setBrush(palette().color(QPalette::Base));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(box.adjusted(padding, padding, -padding, -padding), Qt::TextWordWrap, text);
}

} // namespace warpfit::ui
