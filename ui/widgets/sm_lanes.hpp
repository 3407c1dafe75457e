#pragma once

#include "warpfit/occupancy/sm_layout.hpp"

#include <QPainter>
#include <QPalette>

namespace warpfit::ui {

/// Marks what no block can use.
void paintHatching(QPainter& painter, const QRect& area, const QPalette& palette);
void paintNextPiece(QPainter& painter, const QRect& area, bool fits, const QPalette& palette);

/// One resource of an SM in `bar`; what does not fit sticks out, up to `rightLimit`. Blocks from `firstEmptyBlock` on
/// are only room.
void paintLanes(QPainter& painter, const QPalette& palette, const SmResource& resource, const QRect& bar,
                int rightLimit, int firstEmptyBlock);

} // namespace warpfit::ui
