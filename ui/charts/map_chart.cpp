#include "ui/charts/map_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/chart_data.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

/// The last value of the cell that holds `value`.
int cellEnd(double value, const AxisRange& range) {
    return std::min(std::max(1, qCeil(value / range.unit)) * range.unit, range.last);
}

double cellCenter(int value, const AxisRange& range) {
    return roundUp(std::max(value, 1), range.unit) - (range.unit / 2.0);
}

} // namespace

MapChart::MapChart(Workbench& workbench, QWidget* parent) : OccupancyChart(ChartKind::Map, workbench, parent) {
    setObjectName("mapChart");
}

QString MapChart::title() const {
    const QString inputs = showsWarpCounts() ? tr("num_warps × registers") : tr("Block size × registers");
    const auto& occupancy = workbench().analysis().occupancy;
    return occupancy && occupancy->isRange() ? tr("%1, at least").arg(inputs) : inputs;
}

LimiterSet MapChart::shownLimiters() const {
    LimiterSet shown;
    for (const auto& cell : m_map.cells) {
        if (options().mapShowsLimiters && cell.blocksPerSm > 0) {
            shown.add(cell.limiters);
        }
    }
    return shown;
}

std::string MapChart::dataCsv() const {
    return mapCsv(workbench().device(), placeholder().isEmpty() ? m_map : OccupancyMap());
}

bool MapChart::rebuild(const GpuLimits& limits) {
    const OccupancyMap former =
        std::exchange(m_map, showsWarpCounts() ? tritonOccupancyMap(limits, workbench().launch())
                                               : occupancyMap(limits, workbench().launch()));
    m_threads = axisRange(limits, Axis::Threads);
    m_registers = axisRange(limits, Axis::Registers);
    setScales(showsWarpCounts() ? warpCountScale()
                                : Scale{0, 1.0 * m_threads.last, 1.0 * m_threads.unit, tr("Threads per block")},
              {0, 1.0 * roundUp(m_registers.last, m_registers.unit), 8, tr("Registers per thread")});
    const auto formerPoints = std::exchange(m_pinnedPoints, {});
    for (const Scenario& scenario : workbench().pinned()) {
        m_pinnedPoints.push_back(pointOf(scenario.launch));
    }
    return std::exchange(m_showsLimiters, options().mapShowsLimiters) != options().mapShowsLimiters ||
           m_map != former || m_pinnedPoints != formerPoints;
}

void MapChart::paintAreas(QPainter& painter) const {
    const QRectF plot = plotArea();
    if (std::ranges::count(m_map.cells, 0, &OccupancyMap::Cell::blocksPerSm) > 0) {
        painter.fillRect(plot, blend(palette().color(QPalette::Base), hairline(palette()), 0.45));
        painter.setPen(mutedText(palette()));
        painter.setFont(scaledFont(font(), 0.9));
        paintLabel(painter, plot.topRight() + QPointF(-8, inLines(this, 0.7)), Qt::AlignRight, tr("cannot run"));
    }
    // Up each column, cells that look alike are one rectangle.
    const auto columns = static_cast<std::size_t>(m_map.columns);
    for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t first = column, end = column; first < m_map.cells.size(); first = end) {
            const auto& cell = m_map.cells[first];
            do {
                end += columns;
            } while (!m_showsLimiters && end < m_map.cells.size() && m_map.cells[end].warpsPerSm == cell.warpsPerSm);
            if (cell.blocksPerSm > 0) {
                paintCells(painter, cell, m_map.cells[end - columns]);
            }
        }
    }
}

void MapChart::paintCells(QPainter& painter, const OccupancyMap::Cell& lowest,
                          const OccupancyMap::Cell& highest) const {
    const double left = pointOf({.threads = lowest.threads}).x() - (columnWidth() / 2.0);
    const QRect area = areaBetween(QPointF(left, lowest.firstRegisters - 1),
                                   QPointF(left + columnWidth(), highest.firstRegisters - 1 + m_registers.unit));
    if (m_showsLimiters) {
        fillByLimiters(painter, area, lowest.limiters);
    } else {
        painter.fillRect(area, occupancyColor(lowest.occupancy));
    }
}

void MapChart::paintMarks(QPainter& painter) const {
    if (!options().mapShowsLimiters) {
        paintScale(painter);
    }
    int index = 0;
    for (const QPointF point : m_pinnedPoints) {
        paintDot(painter, point, scenarioPen(index++, palette()).color(), 4.5);
    }
    paintCurrentPoint(painter);
}

void MapChart::paintScale(QPainter& painter) const {
    painter.setFont(scaledFont(font(), 0.9));
    const QString low = QStringLiteral("0");
    const QString high = QStringLiteral("100 %");
    const double lowWidth = laidOut(low, painter.font()).size().width() + 4;
    const double highWidth = laidOut(high, painter.font()).size().width() + 4;
    QRectF row = titleRowRest();
    if (row.width() < lowWidth + highWidth + inLines(this, 2)) {
        // Beside a narrow chart's title there is no room. Its corner that cannot run is empty, except by num_warps.
        if (plotArea().width() < inLines(this, 12) || showsWarpCounts()) {
            return;
        }
        row = plotArea().adjusted(0, inLines(this, 1.2), -8, 0);
        row.setHeight(inLines(this, 1.4));
    }
    row.setLeft(std::max(row.left(), row.right() - inLines(this, row.top() > 0 ? 6.5 : 11)));
    painter.setPen(mutedText(palette()));
    paintLabel(painter, {row.left(), row.center().y()}, Qt::AlignLeft, low);
    paintLabel(painter, {row.right(), row.center().y()}, Qt::AlignRight, high);
    const QRectF bar(row.left() + lowWidth, row.center().y() - 4, row.width() - lowWidth - highWidth, 8);
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (const double stop : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        gradient.setColorAt(stop, occupancyColor(stop));
    }
    painter.fillRect(bar, gradient);
}

Launch MapChart::launchAt(Launch base, QPointF value) const {
    if (showsWarpCounts()) {
        base = withWarpCountAt(base, value.x());
    } else {
        base.threads = cellEnd(value.x(), m_threads);
    }
    base.registers = cellEnd(value.y(), m_registers);
    return base;
}

QString MapChart::inputsText(const Launch& launch) const {
    return tr("%1, %2").arg(showsWarpCounts() ? QStringLiteral("num_warps=%1").arg(warpsOf(launch))
                                              : qs(inputPhrase(launch, Input::Threads)),
                            qs(inputPhrase(launch, Input::Registers)));
}

QString MapChart::readoutFor(const Launch& launch) const {
    return inputsText(launch) + u'\n' + resultText(launch);
}

QPointF MapChart::pointOf(const Launch& launch) const {
    return {showsWarpCounts() ? warpCountColumn(launch) + 0.5 : cellCenter(axisValue(launch, Axis::Threads), m_threads),
            cellCenter(launch.registers, m_registers)};
}

Launch MapChart::nudged(QPoint direction) const {
    Launch launch = workbench().launch();
    const Launch moved =
        launchAt(launch, pointOf(launch) + QPointF(direction.x() * columnWidth(), direction.y() * m_registers.unit));
    if (direction.x() != 0) {
        launch.threads = moved.threads;
        launch.requiredThreads = moved.requiredThreads;
    } else {
        launch.registers = moved.registers;
    }
    return launch;
}

} // namespace warpfit::ui
