#pragma once

#include "warpfit/kernel/target.hpp"

// Which CUDA release brought each driver branch, PTX version and target.
namespace warpfit {

/// Of CUDA or of the PTX ISA.
struct CudaVersion {
    int major = 0;
    int minor = 0;

    /// Reads "12.4" and "12", and the start of "580.65.06".
    static std::optional<CudaVersion> parse(std::string_view text);
    [[nodiscard]] std::string toString() const;

    auto operator<=>(const CudaVersion&) const = default;
};

/// A CUDA release, or the earliest that it can be where it is newer than the table.
struct CudaLevel {
    CudaVersion version;
    bool mayBeLater = false;

    auto operator<=>(const CudaLevel&) const = default;
};

/// An installed driver.
struct Driver {
    std::string name; ///< "580.65.06" or "for CUDA 13.0".
    CudaLevel cuda;   ///< The newest that it supports.

    /// Reads a driver's version ("580.65.06", "R550") or its CUDA version ("12.4"). Throws InputError.
    static Driver parse(std::string_view text);
    /// Absent unless the device records it.
    static std::optional<Driver> of(const Device& device);

    auto operator<=>(const Driver&) const = default;
};

/// The first branch that supports the release: 570 for 12.8.
std::optional<int> driverBranchFor(CudaVersion cuda);
/// The release of the last driver that supports a GPU. Absent while the newest does, and for a Jetson, which has its
/// own.
std::optional<CudaVersion> lastDriverFor(ComputeCapability gpu);
/// The first release whose driver compiles PTX of this version.
CudaLevel releaseOfPtx(CudaVersion isa);
/// The first release whose driver loads machine code from this Toolkit, by minor version compatibility.
CudaVersion releaseThatLoads(CudaVersion toolkit);

/// The Toolkits that compile for some targets.
struct ToolkitRange {
    CudaVersion first;               ///< 0.0 if any will do, or if it is not known.
    std::optional<CudaVersion> last; ///< Absent while the newest still does.

    [[nodiscard]] bool isEmpty() const { return last && first > *last; }
    [[nodiscard]] ToolkitRange sharedWith(const ToolkitRange& other) const;
};

ToolkitRange toolkitsFor(const Target& target);

} // namespace warpfit
