#pragma once

#include "warpfit/device/host.hpp"

namespace warpfit {

/// The tree that a host's table of routes stands for.
struct WiringPlan {
    /// What hangs on one PCIe switch or one tree of them, or else a single device on the CPU's own lanes.
    struct Branch {
        bool isSwitch = false;
        std::vector<int> gpus;
        std::vector<std::string> nics;
    };

    struct Node {
        std::optional<std::int64_t> number;
        std::string cpus; ///< "0-47,96-143", or empty.
        std::vector<Branch> branches;
        bool isKnown = true; ///< False for the one that holds the GPUs whose place was not read.

        /// "NUMA node 0, CPUs 0-47", with what is known of that.
        [[nodiscard]] std::string title() const;
    };

    std::vector<Node> nodes;
    bool hasNvSwitch = false;
};

WiringPlan planWiring(const Host& host);

/// Whether NVML says so, or a GPU has more links to its peers than any GPU has in all.
bool hasNvSwitch(const Host& host);

/// The most NVLinks that the wiring shows from a board to any other.
int mostNvLinksToPeer(const Host& host, int ordinal);

/// What carries data between two GPUs.
struct GpuPath {
    std::string kind; ///< As GpuLink::kind(); empty if it is not known.
    std::string route;
    /// Each way, from what was read of the links. Protocols take some of it.
    std::optional<std::int64_t> peakBytesPerSecond;
    std::string text; ///< All of it in sentences.
};

GpuPath pathBetween(const Host& host, int first, int second);

/// A sentence with a blank before it, or nothing where CUDA was not asked.
std::string peerAccessText(const Host& host, int first, int second);

/// Each way, for the width in use and the highest generation, since an idle link drops to a lower one.
std::optional<std::int64_t> pcieBytesPerSecond(const Board& board);

/// "Gen 4 ×4 of ×16", "Gen 1 ×8 of Gen 4 ×16", or "Gen 5 ×16" at the maximum. Empty if neither was read.
std::string pcieText(const Board& board);

/// "18 links", "17 of 18 links" or "none active". Empty if it has none, or they were not read.
std::string nvLinkText(const Board& board);

/// "478 GB/s"
std::string linkRateText(std::int64_t bytesPerSecond);

} // namespace warpfit
