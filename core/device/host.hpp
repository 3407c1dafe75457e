#pragma once

#include "warpfit/device/device.hpp"

#include <optional>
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

/// The GPUs of one computer.
struct Host {
    std::optional<std::string> name;
    std::optional<std::string> takenAt; ///< ISO 8601, in UTC.
    /// Those that CUDA numbers come first, then hidden ones and GPUs that are split into MIG slices.
    std::vector<Device> devices;
    std::vector<PeerAccess> peers;
    std::string file; ///< Where it was read from. It is not saved.

    /// Its name, or else its file's.
    [[nodiscard]] std::string label() const;
    /// The whole GPU that a MIG slice is part of; null for other devices, or if it is not listed.
    [[nodiscard]] const Device* parentOf(const Device& slice) const;
    /// Without the host's name, serial numbers and UUIDs.
    [[nodiscard]] Host anonymous() const;

    bool operator==(const Host&) const = default;
};

/// The values of the property "cuda_visibility".
enum class Visibility : std::uint8_t { Visible, Hidden, SplitIntoSlices, Unavailable };

Visibility visibilityOf(const Device& device);
bool isMigSlice(const Device& device);

} // namespace warpfit
