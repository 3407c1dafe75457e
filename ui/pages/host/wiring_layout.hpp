#pragma once

#include "warpfit/device/health.hpp"

#include <QPainterPath>
#include <QStringList>

// Where the parts of a host's wiring go.
namespace warpfit::ui {

struct WiringBox {
    enum class Kind : std::uint8_t { Node, Unknown, Switch, Nic, Gpu, NvSwitch };

    Kind kind;
    QRectF box;
    QString text;
    QString toolTip;
    // Of a GPU.
    int gpu = -1;
    QString detail; ///< Its problem, or else its model.
    QStringList slices;
    bool hasProblem = false;
};

struct WiringLine {
    enum class Kind : std::uint8_t { Pcie, BetweenNodes, ToNvSwitch, NvLink };

    Kind kind;
    QPainterPath path;
    std::vector<int> gpus; ///< Those below a PCIe link, or at an NVLink's ends.
    QString label;
    QPointF labelPlace;
    bool hasProblem = false;
    int nvLinks = 0;

    /// Whether data between two GPUs takes it.
    [[nodiscard]] bool isOnPath(int first, int second, const GpuLink& link) const;
};

struct WiringLayout {
    std::vector<WiringBox> boxes;
    std::vector<WiringLine> lines;
    QSizeF size;
};

/// From the top: NUMA nodes, PCIe switches and network cards, GPUs, NVLinks. It is wider than `widthPixels` only where
/// its GPUs would be too narrow to read.
WiringLayout layOutWiring(const Health& health, double widthPixels, double linePixels);

} // namespace warpfit::ui
