#include "warpfit/occupancy/waves.hpp"

#include "warpfit/occupancy/clusters.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit {
namespace {

constexpr std::array<std::pair<char, std::int64_t Extent::*>, 3> axes{
    {{'x', &Extent::x}, {'y', &Extent::y}, {'z', &Extent::z}}};

/// A grid given as one number stands for its block count, whatever the cluster's shape.
Extent gridUnit(const Extent& grid, const Launch& launch) {
    if (launch.cluster && launch.cluster->count() < 1) {
        return 1;
    }
    const Extent cluster = launch.cluster.value_or(1);
    return grid.isFlat() ? Extent(cluster.count()) : cluster;
}

} // namespace

double Waves::exact() const {
    return static_cast<double>(gridBlocks) / static_cast<double>(blocksPerWave);
}

std::int64_t Waves::count() const {
    return divideRoundingUp(gridBlocks, blocksPerWave);
}

std::int64_t Waves::lastWaveBlocks() const {
    return gridBlocks - ((count() - 1) * blocksPerWave);
}

double Waves::lastWaveFill() const {
    return static_cast<double>(lastWaveBlocks()) / static_cast<double>(blocksPerWave);
}

std::optional<std::int64_t> Waves::wholeGridBelow() const {
    return gridBlocks < blocksPerWave ? std::nullopt : std::optional(gridBlocks - (gridBlocks % blocksPerWave));
}

std::int64_t Waves::wholeGridAbove() const {
    return roundUp(gridBlocks, blocksPerWave);
}

std::optional<std::int64_t> residentBlocks(const GpuLimits& limits, const Launch& launch) {
    if (const auto fit = clusterFit(limits, launch)) {
        return fit->activeBlocks;
    }
    const auto multiprocessors = limits.multiprocessorsFor(launch);
    if (!multiprocessors) {
        return std::nullopt;
    }
    return std::int64_t{*multiprocessors} * evaluate(limits, launch).blocksPerSm;
}

std::optional<Waves> wavesOf(const GpuLimits& limits, const Launch& launch) {
    const auto blocks = residentBlocks(limits, launch);
    if (!launch.grid || !blocks || *blocks == 0 || gridProblem(limits, launch)) {
        return std::nullopt;
    }
    return Waves{launch.grid->count(), *blocks};
}

std::optional<GridReach> reachOf(const GpuLimits& limits, const Launch& launch) {
    const auto waves = wavesOf(limits, launch);
    const auto multiprocessors = limits.multiprocessorsFor(launch);
    if (!waves || !multiprocessors) {
        return std::nullopt;
    }
    const Occupancy room = evaluate(limits, launch);
    const auto fit = clusterFit(limits, launch);
    const std::int64_t grid = waves->gridBlocks;
    const std::int64_t atOnce = std::min(grid, waves->blocksPerWave);
    const int usable = *multiprocessors - (fit ? fit->idleMultiprocessors.value_or(0) : 0);
    const auto blocks =
        std::min<std::int64_t>(room.blocksPerSm, divideRoundingUp<std::int64_t>(grid, *multiprocessors));
    const auto shareOfAnSm = [&room](std::int64_t count) {
        return static_cast<double>(count * room.warpsPerBlock) / room.maxWarpsPerSm;
    };
    return GridReach{.gridBlocks = grid,
                     .multiprocessors = *multiprocessors,
                     .busyMultiprocessors = static_cast<int>(std::min<std::int64_t>(atOnce, usable)),
                     .blocksPerBusySm = static_cast<int>(blocks),
                     .occupancy = shareOfAnSm(blocks),
                     .gpuFill = shareOfAnSm(atOnce) / *multiprocessors,
                     .isLimitedByGrid = blocks < room.blocksPerSm || grid < usable};
}

std::string describe(const GridReach& reach) {
    const int idle = reach.multiprocessors - reach.busyMultiprocessors;
    return fmt::format("{} on {}: {} idle", formatCount(reach.gridBlocks, "block"),
                       formatCount(reach.multiprocessors, "SM"), idle > 0 ? formatCount(idle) : "none");
}

std::string describe(const Waves& waves) {
    const std::string size = formatCount(waves.blocksPerWave, "block");
    if (waves.lastWaveBlocks() == waves.blocksPerWave) {
        return fmt::format("{} of {}.", formatCount(waves.count(), "full wave"), size);
    }
    return fmt::format("{} of {}; {} is {} full ({}).", formatCount(waves.count(), "wave"), size,
                       waves.count() == 1 ? "it" : "the last", formatPercent(waves.lastWaveFill()),
                       formatCount(waves.lastWaveBlocks(), "block"));
}

std::optional<std::string> gridProblem(const GpuLimits& limits, const Launch& launch) {
    if (!launch.grid) {
        return std::nullopt;
    }
    const Extent unit = gridUnit(*launch.grid, launch);
    for (const auto& [name, size] : axes) {
        const std::int64_t blocks = (*launch.grid).*size;
        const std::int64_t most = limits.maxGridDims.*size;
        if (blocks > most) {
            return fmt::format("The grid's {} size of {} is {} over the limit of {}.", name, formatCount(blocks),
                               formatCount(blocks - most), formatCount(most));
        }
        if (blocks % (unit.*size) != 0) {
            return fmt::format("The grid's {} size of {} is {} short of a multiple of the cluster's {}.", name,
                               formatCount(blocks), formatCount(roundUp(blocks, unit.*size) - blocks), unit.*size);
        }
    }
    return std::nullopt;
}

std::optional<Extent> nearestValidGrid(const GpuLimits& limits, const Launch& launch) {
    if (!launch.grid) {
        return std::nullopt;
    }
    Extent grid = *launch.grid;
    const Extent& most = limits.maxGridDims;
    // No block may be dropped, so what is too long for one axis goes to another.
    for (const auto size : {&Extent::y, &Extent::z}) {
        if (grid.*size > most.*size && grid.x <= most.*size) {
            std::swap(grid.x, grid.*size);
        } else if (grid.*size > most.*size && grid.*size <= most.x / grid.x) {
            grid.x *= std::exchange(grid.*size, 1);
        }
    }
    if (const std::int64_t parts = divideRoundingUp(grid.x, most.x); parts > 1 && grid.y <= most.y / parts) {
        grid.x = divideRoundingUp(grid.x, parts);
        grid.y *= parts;
    }
    const Extent unit = gridUnit(grid, launch);
    for (const auto& [name, size] : axes) {
        grid.*size = roundUp(grid.*size, unit.*size);
    }
    return grid;
}

} // namespace warpfit
