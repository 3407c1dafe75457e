#pragma once

#include "ui/charts/plot.hpp"

namespace warpfit::ui {

/// The part of one scale that shows. It never leaves the scale.
class Zoom {
public:
    /// The part stays as far as it can, unless the scale is now in another unit.
    void setScale(const Scale& scale);

    [[nodiscard]] Span shown() const { return m_part.value_or(m_whole); }
    [[nodiscard]] bool isZoomed() const { return m_part.has_value(); }

    void show(Span part);
    /// `anchor` keeps its place.
    void magnify(double factor, double anchor);
    /// By a share of what shows.
    void pan(double share);
    void reveal(double value);
    void fit() { m_part.reset(); }

private:
    Span m_whole;
    double m_narrowest = 0;
    std::optional<Scale::Kind> m_kind;
    double m_interval = 0;
    std::optional<Span> m_part;
};

} // namespace warpfit::ui
