#pragma once

#include <QIcon>

#include <cstdint>

namespace warpfit::ui {

enum class Icon : std::uint8_t {
    Open,
    Paste,
    Record,
    Undo,
    Redo,
    Copy,
    Export,
    Refresh,
    Close,
    Columns,
    Gpu,
    Code,
    Profile,
    Compare,
    Live,
    Occupancy,
    Working,
    Tune,
    Pin,
    Scenarios,
    Verify,
    Fit,
    FillPage,
    File,
    Host,
    Problem,
};

/// Line drawings on one grid, in the palette's text colour at the time that they are painted.
QIcon iconOf(Icon icon);

} // namespace warpfit::ui
