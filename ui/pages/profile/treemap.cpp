#include "ui/pages/profile/treemap.hpp"

#include <algorithm>
#include <numeric>

namespace warpfit::ui {
namespace {

double sumOf(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

double worstAspectRatio(std::span<const double> areas, double stripLength) {
    const double thickness = sumOf(areas) / stripLength;
    const auto [least, most] = std::ranges::minmax(areas);
    return std::max(most / (thickness * thickness), thickness * thickness / least);
}

/// The first areas, for as long as another makes their strip squarer.
std::span<const double> bestStrip(std::span<const double> areas, double stripLength) {
    std::size_t count = 1;
    while (count < areas.size() &&
           worstAspectRatio(areas.first(count + 1), stripLength) <= worstAspectRatio(areas.first(count), stripLength)) {
        ++count;
    }
    return areas.first(count);
}

} // namespace

std::vector<QRectF> squarify(std::span<const double> weights, QRectF area) {
    if (area.isEmpty()) {
        return std::vector<QRectF>(weights.size());
    }
    std::vector<double> areas(weights.size());
    const double scale = area.width() * area.height() / sumOf(weights);
    std::ranges::transform(weights, areas.begin(), [scale](double weight) { return weight * scale; });
    std::vector<QRectF> tiles;
    while (tiles.size() < areas.size()) {
        const bool isUpright = area.width() >= area.height();
        const double stripLength = isUpright ? area.height() : area.width();
        const auto strip = bestStrip(std::span(areas).subspan(tiles.size()), stripLength);
        const double thickness = sumOf(strip) / stripLength;
        double offset = 0;
        for (const double tileArea : strip) {
            const double length = tileArea / thickness;
            tiles.push_back(isUpright ? QRectF(area.left(), area.top() + offset, thickness, length)
                                      : QRectF(area.left() + offset, area.top(), length, thickness));
            offset += length;
        }
        area.adjust(isUpright ? thickness : 0, isUpright ? 0 : thickness, 0, 0);
    }
    return tiles;
}

} // namespace warpfit::ui
