#pragma once

#include "warpfit/device/board.hpp"
#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/device/wiring.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warpfit {

/// Whether kernels on one GPU can use another's memory. Both are CUDA ordinals.
struct PeerAccess {
    int from = 0;
    int to = 0;
    bool isPossible = false;

    bool operator==(const PeerAccess&) const = default;
};

/// The forms in which nvidia-smi prints a host.
enum class SmiOutput : std::uint8_t { Table, List, Query, Rows, TimedRows, Topology };

/// The GPUs of one computer.
struct Host {
    std::optional<std::string> name;
    std::optional<std::string> takenAt; ///< ISO 8601, in UTC.
    /// Those that CUDA numbers come first, then hidden ones and GPUs that are split into MIG slices.
    std::vector<Device> devices;
    std::vector<PeerAccess> peers;
    std::string file; ///< Where it was read from. It is not saved.

    std::vector<Board> boards; ///< By ordinal. Empty where only devices were listed.
    Wiring wiring;
    std::optional<GpuProblem> driverProblem; ///< Why CUDA or NVML did not start.
    std::vector<std::string> remarks;        ///< What else the look at it found worth knowing.
    std::vector<std::string> unread;         ///< Why GPUs or readings may be missing.
    std::set<SmiOutput> outputs;             ///< Those that it was pasted as.

    /// Its name, or else its file's.
    [[nodiscard]] std::string label() const;
    /// The whole GPU that a MIG slice is part of; null for other devices, or if it is not listed.
    [[nodiscard]] const Device* parentOf(const Device& slice) const;
    /// False for a computer that has no GPU, or no driver. One whose driver hangs may have some.
    [[nodiscard]] bool tellsOfGpus() const;
    /// Null if it has no such board.
    [[nodiscard]] const Board* board(int ordinal) const;
    /// The board that a device is, or is a slice of. Null for another host's.
    [[nodiscard]] const Board* boardHolding(const Device& device) const;
    /// The same host, with boards made from its devices if it has none.
    [[nodiscard]] Host withBoards() const;
    /// Without the host's name, serial numbers and UUIDs.
    [[nodiscard]] Host anonymous() const;

    bool operator==(const Host&) const = default;
};

/// The values of the property "cuda_visibility".
enum class Visibility : std::uint8_t { Visible, Hidden, SplitIntoSlices, Unavailable };

Visibility visibilityOf(const Device& device);
bool isMigSlice(const Device& device);

} // namespace warpfit
