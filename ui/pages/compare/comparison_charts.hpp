#pragma once

#include "warpfit/device/comparison.hpp"
#include "warpfit/device/key_figure.hpp"

#include <QWidget>

namespace warpfit::ui {

class FigureBars;
class RooflineChart;

/// The bars and the roofline, side by side.
class ComparisonCharts : public QWidget {
    Q_OBJECT

public:
    /// As many as there are colours.
    static constexpr std::size_t mostDevices = 8;

    ComparisonCharts();

    void setColumns(std::span<const DeviceGroup> columns, const RateKind& rate);

private:
    FigureBars* m_bars;
    RooflineChart* m_roofline;
};

} // namespace warpfit::ui
