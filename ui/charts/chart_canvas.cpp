#include "ui/charts/chart_canvas.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"

#include <QBarSet>
#include <QGraphicsLayout>
#include <QHorizontalStackedBarSeries>
#include <QLegend>
#include <QLineSeries>
#include <QStackedBarSeries>

#include <cmath>

namespace warpfit::ui {
namespace {

/// Narrows the share of a segment that shows to where one of its coordinates is within `span`.
Span shareWithin(Span share, double from, double to, Span span) {
    if (from == to) {
        return from < span.least || from > span.most ? Span{1, 0} : share;
    }
    const double atLeast = (span.least - from) / (to - from);
    const double atMost = (span.most - from) / (to - from);
    return {std::max(share.least, std::min(atLeast, atMost)), std::min(share.most, std::max(atLeast, atMost))};
}

/// The runs of a line that show. Qt's SVG has no clipping, and dashing a line far outside the plot is slow.
std::vector<QPolygonF> runsWithin(const QPolygonF& points, Span x, Span y) {
    std::vector<QPolygonF> runs;
    bool goesOn = false;
    for (qsizetype i = 1; i < points.size(); ++i) {
        const QLineF segment(points[i - 1], points[i]);
        const Span share =
            shareWithin(shareWithin({0, 1}, segment.x1(), segment.x2(), x), segment.y1(), segment.y2(), y);
        if (share.length() > 0) {
            if (!goesOn) {
                runs.emplace_back() << segment.pointAt(share.least);
            }
            runs.back() << segment.pointAt(share.most);
        }
        goesOn = share.length() > 0 && share.most == 1;
    }
    return runs;
}

/// The parts with the bars cut off at `most`.
std::vector<BarPart> partsWithin(std::vector<BarPart> parts, double most) {
    QList<double> room(parts.empty() ? 0 : parts.front().lengths.size(), most);
    for (BarPart& part : parts) {
        for (qsizetype bar = 0; bar < room.size(); ++bar) {
            part.lengths[bar] = std::min(part.lengths.at(bar), room[bar]);
            room[bar] -= part.lengths[bar];
        }
    }
    return parts;
}

} // namespace

ChartCanvas::ChartCanvas(QWidget* parent, Paint under, Paint over)
    : QChartView(parent), m_under(std::move(under)), m_over(std::move(over)), m_x(*chart(), Qt::AlignBottom),
      m_y(*chart(), Qt::AlignLeft), m_right(*chart(), Qt::AlignRight) {
    // With no background there is no drop shadow, which would turn SVG and PDF into bitmaps.
    chart()->setBackgroundVisible(false);
    chart()->legend()->hide();
    chart()->setMargins({});
    chart()->setMinimumSize(1, 1);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    setInteractive(false);
    setFocusPolicy(Qt::NoFocus);
    setAcceptDrops(false);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    viewport()->setAutoFillBackground(false);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
}

void ChartCanvas::showPlot(const Plot& plot, const QRectF& area, Span x, Span y, bool hasAxisTitles) {
    chart()->show();
    if (chart()->plotArea() != area) {
        chart()->setPlotArea(area);
        chart()->layout()->invalidate();
    }
    showAxes(plot, x, y, hasAxisTitles);
    showLines(plot.lines, x, y);
    showBars(plot.bars, plot.direction, plot.direction == Qt::Horizontal ? x.most : y.most);
    // Or the marks would move a frame before the axes do.
    chart()->layout()->activate();
    // Steps are sharper without it.
    const auto slants = [](const PlotLine& line) {
        return std::ranges::adjacent_find(line.points, [](QPointF from, QPointF to) {
                   return from.x() != to.x() && from.y() != to.y();
               }) != line.points.end();
    };
    setRenderHint(QPainter::Antialiasing, std::ranges::any_of(plot.lines, slants));
}

void ChartCanvas::showAxes(const Plot& plot, Span x, Span y, bool hasTitles) {
    const QSizeF lines = chart()->plotArea().size() / inLines(this, 1);
    const auto stateOf = [&](const Scale& scale, Span shown, double lengthLines) {
        return ChartAxis::State{scale,
                                shown,
                                lengthLines,
                                hasTitles,
                                plot.hasGrid,
                                scaledFont(font(), 0.88),
                                mutedText(palette()),
                                hairline(palette())};
    };
    std::optional<ChartAxis::State> right;
    if (plot.right) {
        const double factor = plot.right->whole.most / plot.y.whole.most;
        right = stateOf(*plot.right, y == plot.y.whole ? plot.right->whole : Span{factor * y.least, factor * y.most},
                        lines.height());
        right->hasGrid = false;
        right->textColor = plot.rightColor;
    }
    m_right.show(right);
    const bool hasOtherX = m_x.show(stateOf(plot.x, x, lines.width()));
    if (m_y.show(stateOf(plot.y, y, lines.height())) || hasOtherX) {
        chart()->removeAllSeries();
        m_lines.clear();
        m_bars = nullptr;
        m_barParts.clear();
    }
}

void ChartCanvas::add(QAbstractSeries* series) {
    chart()->addSeries(series);
    series->attachAxis(m_x.axis());
    series->attachAxis(m_y.axis());
}

void ChartCanvas::showLines(const std::vector<PlotLine>& lines, Span x, Span y) {
    std::size_t used = 0;
    for (const PlotLine& line : lines) {
        for (QPolygonF& run : runsWithin(line.points, x, y)) {
            for (QPointF& point : run) {
                point = {m_x.labelled(point.x()), m_y.labelled(point.y())};
            }
            if (used == m_lines.size()) {
                add(m_lines.emplace_back(new QLineSeries));
            }
            QLineSeries* series = m_lines[used++];
            series->setPen(line.pen);
            if (series->points() != run) {
                series->replace(run);
            }
        }
    }
    for (; m_lines.size() > used; m_lines.pop_back()) {
        chart()->removeSeries(m_lines.back());
        delete m_lines.back();
    }
}

void ChartCanvas::showBars(const std::vector<BarPart>& parts, Qt::Orientations direction, double most) {
    std::vector<BarPart> cut = partsWithin(parts, most);
    if (cut == m_barParts) {
        return;
    }
    m_barParts = std::move(cut);
    if (m_bars == nullptr) {
        if (direction == Qt::Horizontal) {
            m_bars = new QHorizontalStackedBarSeries;
        } else {
            m_bars = new QStackedBarSeries;
        }
        m_bars->setBarWidth(0.72);
        add(m_bars);
    }
    QList<QBarSet*> sets;
    for (const BarPart& part : m_barParts) {
        QBarSet* set = sets.emplace_back(new QBarSet({}));
        set->append(part.lengths);
        set->setBrush(part.color);
        set->setPen(Qt::NoPen);
    }
    m_bars->clear();
    m_bars->append(sets);
}

} // namespace warpfit::ui
