#include "ui/charts/map_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/chart_data.hpp"
#include "warpfit/support/numbers.hpp"

#include <QPainter>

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

MapChart::MapChart(Workbench& workbench) : OccupancyChart(ChartKind::Map, workbench, QStringLiteral("mapChart")) {}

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
    return std::exchange(m_showsLimiters, options().mapShowsLimiters) != options().mapShowsLimiters || m_map != former;
}

bool MapChart::hasGaps() const {
    return std::ranges::count(m_map.cells, 0, &OccupancyMap::Cell::blocksPerSm) > 0;
}

QColor MapChart::gapColor() const {
    return blend(palette().color(QPalette::Base), hairline(palette()), 0.6);
}

Plot MapChart::plot() const {
    const Scale threads{{0, 1.0 * m_threads.last}, 1.0 * m_threads.unit, tr("Threads per block"), 4.0 * m_threads.unit};
    Plot plot{.x = showsWarpCounts() ? warpCountScale() : threads,
              .y = {{0, 1.0 * roundUp(m_registers.last, m_registers.unit)}, 8, tr("Registers per thread"), 32},
              .direction = Qt::Horizontal | Qt::Vertical,
              .hasGrid = false};
    if (!options().mapShowsLimiters) {
        plot.legend.push_back({.text = isInFigure() ? tr("100 % occupancy") : tr("100 %"), .isOccupancyScale = true});
    }
    if (hasGaps()) {
        plot.legend.push_back({tr("cannot run"), gapColor()});
    }
    if (standsAlone()) {
        plot.legend.push_back({.text = wholePointLabel(), .area = palette().color(QPalette::Text), .isDot = true});
        std::ranges::copy(legendOf({this}, palette()), std::back_inserter(plot.legend));
    }
    return plot;
}

void MapChart::paintAreas(QPainter& painter) const {
    if (hasGaps()) {
        painter.fillRect(plotArea(), gapColor());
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
    int index = 0;
    for (const Scenario& scenario : workbench().pinned()) {
        paintDot(painter, pointOf(scenario.launch), scenarioPen(index++, palette()).color(), 4.5);
    }
    paintCurrentPoint(painter);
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
