#include "ui/pages/compare/figure_bars.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpfit::ui {
namespace {

constexpr double barTopLines = 1.7;
constexpr double barBottomLines = 0.3;

QString figureText(const FigureBars::Bar& bar) {
    return bar.figure ? qs(bar.figure->text) : QObject::tr("unknown");
}

QString nameOfBar(const FigureBars::Bar& bar) {
    return bar.name;
}

double lengthOfBar(const FigureBars::Bar& bar) {
    return std::max(0.0, bar.figure.value_or(KeyFigure()).amount);
}

} // namespace

void FigureBars::setBars(const QString& title, std::vector<Bar> bars) {
    m_title = title;
    m_bars = std::move(bars);
    QStringList lines;
    for (const Bar& bar : m_bars) {
        lines << tr("%1: %2").arg(bar.name, figureText(bar));
    }
    setAccessibleDescription(lines.join(u'\n'));
    setMinimumHeight(inLines(this, barTopLines + barBottomLines + (1.2 * static_cast<double>(m_bars.size()))));
    replot();
    redraw();
}

PlotView* FigureBars::twin() const {
    auto* chart = new FigureBars({});
    chart->setBars(m_title, m_bars);
    chart->setMinimumWidth(std::max(
        qCeil(laidOut(m_title, scaledFont(font(), 1, true)).size().width()) + inLines(this, 1.5), inLines(this, 19)));
    return chart;
}

QString FigureBars::placeholder() const {
    return m_bars.empty() ? tr("No GPUs are compared.") : QString();
}

double FigureBars::widest(QString (*text)(const Bar&)) const {
    double pixels = 0;
    for (const Bar& bar : m_bars) {
        pixels = std::max(pixels, laidOut(text(bar), scaledFont(font(), 0.88)).size().width());
    }
    return pixels / inLines(this, 1);
}

bool FigureBars::hasRoomForNames() const {
    return inLines(this, widest(nameOfBar) + widest(figureText) + 5) < width();
}

Plot FigureBars::plot() const {
    const int count = static_cast<int>(m_bars.size());
    const double most = std::max(1.0, lengthOfBar(std::ranges::max(m_bars, {}, lengthOfBar)));
    Plot plot{.x = {.whole = {0, most}, .interval = most, .narrowest = most / 1000, .kind = Scale::Kind::Lengths},
              .y = {.whole = {-0.5, count - 0.5}, .kind = Scale::Kind::Names},
              .hasGrid = false,
              .marginLines = {hasRoomForNames() ? widest(nameOfBar) + 1 : 0.6, barTopLines,
                              widest(figureText) + (isZoomed() ? 1.8 : 0.9), barBottomLines}};
    for (int bar = 0; bar < count; ++bar) {
        plot.y.names.prepend(hasRoomForNames() ? m_bars[bar].name : QString());
        BarPart& part = plot.bars.emplace_back(BarPart{seriesColor(bar), QList<double>(count)});
        part.lengths[placeOf(bar)] = lengthOfBar(m_bars[bar]);
        if (standsAlone() && !hasRoomForNames()) {
            plot.legend.push_back({m_bars[bar].name, part.color});
        }
    }
    return plot;
}

void FigureBars::paintMarks(QPainter& painter) const {
    painter.setFont(scaledFont(font(), 0.88));
    for (int number = 0; number < std::ssize(m_bars); ++number) {
        const Bar& bar = m_bars[number];
        const QPointF end = positionOf(std::min(lengthOfBar(bar), shownX().most), placeOf(number));
        painter.setPen(bar.figure ? palette().color(QPalette::Text) : mutedText(palette()));
        paintLabel(painter, end + QPointF(5, 0), Qt::AlignLeft,
                   (lengthOfBar(bar) > shownX().most ? QStringLiteral("→ ") : QString()) + figureText(bar));
    }
}

QString FigureBars::readoutAt(QPointF value) const {
    const Bar& bar = m_bars.at(std::clamp(placeOf(qRound(value.y())), 0, placeOf(0)));
    return tr("%1: %2").arg(bar.name, figureText(bar));
}

} // namespace warpfit::ui
