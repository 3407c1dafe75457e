#pragma once

#include "warpfit/device/comparison.hpp"
#include "warpfit/device/key_figure.hpp"

#include <QWidget>

#include <array>

namespace warpfit::ui {

class Figure;
class FigureBars;
class LegendView;
class RooflineChart;
struct LegendEntry;

/// The bars and the roofline, side by side over their legend.
class ComparisonCharts : public QWidget {
    Q_OBJECT

public:
    /// As many as there are colours.
    static constexpr std::size_t mostDevices = 8;

    ComparisonCharts();

    void setColumns(std::span<const DeviceGroup> columns, const RateKind& rate);
    void compose(Figure& figure) const;

private:
    [[nodiscard]] std::vector<LegendEntry> legend() const;

    std::array<FigureBars*, 4> m_bars;
    RooflineChart* m_roofline;
    LegendView* m_legend;
    QStringList m_names;
};

} // namespace warpfit::ui
