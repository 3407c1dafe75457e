#pragma once

#include "ui/charts/occupancy_chart.hpp"
#include "warpfit/occupancy/sweep.hpp"

namespace warpfit::ui {

/// Block size by registers, coloured by occupancy or by limiter.
class MapChart : public OccupancyChart {
    Q_OBJECT

public:
    explicit MapChart(Workbench& workbench);

    [[nodiscard]] LimiterSet shownLimiters() const override;
    [[nodiscard]] std::string dataCsv() const override;
    [[nodiscard]] QString title() const override;

protected:
    bool rebuild(const GpuLimits& limits) override;
    [[nodiscard]] Plot plot() const override;
    void paintAreas(QPainter& painter) const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] Launch launchAt(Launch base, QPointF value) const override;
    [[nodiscard]] QString readoutFor(const Launch& launch) const override;
    [[nodiscard]] QPointF pointOf(const Launch& launch) const override;
    [[nodiscard]] Launch nudged(QPoint direction) const override;
    [[nodiscard]] QString inputsText(const Launch& launch) const override;

private:
    [[nodiscard]] int columnWidth() const { return showsWarpCounts() ? 1 : m_threads.unit; }
    void paintCells(QPainter& painter, const OccupancyMap::Cell& lowest, const OccupancyMap::Cell& highest) const;
    [[nodiscard]] bool hasGaps() const;
    [[nodiscard]] QColor gapColor() const;

    OccupancyMap m_map;
    bool m_showsLimiters = false;
    AxisRange m_threads;
    AxisRange m_registers;
};

} // namespace warpfit::ui
