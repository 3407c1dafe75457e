#pragma once

#include <QRectF>

#include <span>
#include <vector>

namespace warpfit::ui {

/// Divides `area` into one rectangle for each weight, as near to square as it can. The weights are positive, and
/// best come largest first. After Bruls, Huizing and van Wijk, "Squarified Treemaps", 2000.
std::vector<QRectF> squarify(std::span<const double> weights, QRectF area);

} // namespace warpfit::ui
