#pragma once

#include <QIcon>

namespace warpfit::ui {

/// A square of colour for a table's cell. Its rim sets it off from a selected row, which does not tint it either.
QIcon swatchOf(const QColor& color);

} // namespace warpfit::ui
