#pragma once

#include "warpfit/profile/profile.hpp"

namespace warpfit {

/// What the launches of a group have in common.
struct ShapeKey {
    std::size_t kernel = 0;
    std::int64_t gpu = 0;
    LaunchShape shape;

    bool operator==(const ShapeKey&) const = default;
};

struct ShapeHash {
    std::size_t operator()(const ShapeKey& key) const {
        const LaunchShape& shape = key.shape;
        std::size_t hash = key.kernel;
        const auto mix = [&hash](std::int64_t value) { hash = (hash * 0x9E3779B97F4A7C15) + value; };
        for (const Extent& extent : {shape.threads.value_or(0), shape.grid.value_or(0), shape.cluster.value_or(0)}) {
            mix(extent.x);
            mix(extent.y);
            mix(extent.z);
        }
        for (const int value : {shape.registers.value_or(0), shape.staticSharedBytes,
                                shape.dynamicSharedBytes.value_or(0), shape.stackBytes.value_or(0)}) {
            mix(value);
        }
        mix(key.gpu);
        return hash;
    }
};

} // namespace warpfit
