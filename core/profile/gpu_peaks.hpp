#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/profile/step_summary.hpp"

namespace warpfit {

/// What a GPU can do at most. A trace says little of its GPU, so the rest is the catalog's for that name.
class GpuPeaks {
public:
    explicit GpuPeaks(std::optional<Device> device);

    [[nodiscard]] const std::optional<Device>& device() const { return m_device; }
    /// Absent if it is not known, or if the GPU has no such units.
    [[nodiscard]] std::optional<double> rate(std::string_view key) const;
    /// The property with the most that this row's arithmetic can reach. Empty without arithmetic.
    [[nodiscard]] std::string_view keyFor(const StepWork& row, const KernelTraits& traits) const;
    /// The property with its 16-bit Tensor Core rate.
    [[nodiscard]] std::string_view halfPrecisionKey() const;
    /// The time that such work takes at the limit. Absent if a peak that it needs is not known.
    [[nodiscard]] std::optional<double> leastNs(double flops, double bytes, std::string_view key) const;

private:
    std::optional<Device> m_device;
};

/// Adds up rows into one rate.
class RateSum {
public:
    void add(const StepWork& row, const KernelTraits& traits, const GpuPeaks& peaks);
    /// Absent if no row had flops or bytes.
    [[nodiscard]] std::optional<WorkRate> rate() const;

private:
    WorkRate m_sum;
    std::optional<double> m_leastNs = 0;
    std::int64_t m_memoryBoundNs = 0;
    double m_mostFlops = 0;
};

} // namespace warpfit
