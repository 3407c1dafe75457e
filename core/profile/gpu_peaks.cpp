#include "warpfit/profile/gpu_peaks.hpp"

#include "warpfit/device/printed_gpu.hpp"

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::string_view bandwidthKey = "peak_bandwidth_bytes_per_second";

} // namespace

GpuPeaks::GpuPeaks(std::optional<Device> device) : m_device(std::move(device)) {
    if (m_device) {
        fillFromCatalog(*m_device);
    }
}

std::optional<double> GpuPeaks::rate(std::string_view key) const {
    const auto number = m_device && !key.empty() ? m_device->number(key) : std::nullopt;
    return number && *number > 0 ? std::optional(static_cast<double>(*number)) : std::nullopt;
}

std::string_view GpuPeaks::halfPrecisionKey() const {
    return rate("peak_tensor_bf16_flops") ? "peak_tensor_bf16_flops" : "peak_tensor_fp16_flops";
}

std::string_view GpuPeaks::keyFor(const StepWork& row, const KernelTraits& traits) const {
    const auto either = [this](std::string_view tensor, std::string_view plain) {
        return rate(tensor) ? tensor : plain;
    };
    switch (row.cost && row.flops > 0 ? row.cost->type : NumberType::Other) {
    case NumberType::Fp64: return either("peak_tensor_fp64_flops", "peak_fp64_flops");
    case NumberType::Fp32:
        return traits.isPlainFp32 && !traits.usesTensorCores ? "peak_fp32_flops"
                                                             : either("peak_tensor_tf32_flops", "peak_fp32_flops");
    case NumberType::Fp16: return "peak_tensor_fp16_flops";
    case NumberType::Bf16: return "peak_tensor_bf16_flops";
    case NumberType::Fp8: return "peak_tensor_fp8_flops";
    case NumberType::Int8: return "peak_tensor_int8_ops";
    case NumberType::Other: break;
    }
    return {};
}

std::optional<double> GpuPeaks::leastNs(double flops, double bytes, std::string_view key) const {
    const auto bytesPerSecond = rate(bandwidthKey);
    const auto flopsPerSecond = flops > 0 ? rate(key) : 1;
    if (!bytesPerSecond || !flopsPerSecond) {
        return std::nullopt;
    }
    return 1e9 * std::max(flops / *flopsPerSecond, bytes / *bytesPerSecond);
}

void RateSum::add(const StepWork& row, const KernelTraits& traits, const GpuPeaks& peaks) {
    if ((row.flops <= 0 && row.bytes <= 0) || row.ns <= 0) {
        return;
    }
    const std::string_view key = peaks.keyFor(row, traits);
    const auto leastNs = peaks.leastNs(row.flops, row.bytes, key);
    const bool isBoundByMemory = row.flops <= 0 || (leastNs && leastNs == peaks.leastNs(0, row.bytes, {}));
    if (leastNs && *leastNs > static_cast<double>(row.ns)) {
        // The cache, which is a few times as fast as memory, can serve small tensors. Failing a reason, the count is
        // wrong.
        constexpr double mostCacheGain = 4;
        const auto cacheBytes = peaks.rate("l2_cache_bytes");
        const double servedBytes = row.bytes * (1 - (static_cast<double>(row.ns) / *leastNs));
        if (isBoundByMemory && *leastNs < mostCacheGain * static_cast<double>(row.ns) &&
            servedBytes / static_cast<double>(row.calls) <= cacheBytes) {
            m_sum.overPeakReason = "That is over the memory's peak, as the L2 cache still held part of the data.";
        } else {
            return;
        }
    }
    m_sum.flops += row.flops;
    m_sum.bytes += row.bytes;
    m_sum.ns += row.ns;
    m_memoryBoundNs += isBoundByMemory ? row.ns : 0;
    m_leastNs = m_leastNs && leastNs ? std::optional(*m_leastNs + *leastNs) : std::nullopt;
    if (row.flops > m_mostFlops) {
        m_mostFlops = row.flops;
        m_sum.peakKey = key;
    }
}

std::optional<WorkRate> RateSum::rate() const {
    if (m_sum.ns == 0) {
        return std::nullopt;
    }
    WorkRate rate = m_sum;
    rate.isBoundByMemory = 2 * m_memoryBoundNs > m_sum.ns;
    if (m_leastNs) {
        rate.shareOfPeak = *m_leastNs / static_cast<double>(m_sum.ns);
    }
    rate.overPeakReason = rate.shareOfPeak > 1 ? rate.overPeakReason : "";
    return rate;
}

} // namespace warpfit
