#include "warpfit/gpu/measure.hpp"

#include "warpfit/gpu/block_counter.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

// Display watchdogs allow 2 s or more.
constexpr double launchSeconds = 0.025;
constexpr int repeats = 5;
constexpr std::int64_t leastBufferBytes = 16 * mebibyte;
constexpr std::int64_t mostTransferBytes = 64 * mebibyte;
constexpr std::array warpCounts{1, 2, 4, 8, 12, 16, 24, 32, 40, 48, 56, 64};

class RateMeter {
public:
    RateMeter(GpuContext& context, const Device& device)
        : m_context(context), m_module(context.compile(ratePtx())),
          m_multiprocessors(device.number("multiprocessors").value_or(1)),
          m_maxWarps(static_cast<int>(device.number("max_warps_per_sm").value_or(1))) {
        std::size_t freeBytes = 0;
        std::size_t totalBytes = 0;
        WARPFIT_CU(context, cuMemGetInfo)(&freeBytes, &totalBytes);
        m_bufferBytes = std::min(gibibyte, static_cast<std::int64_t>(freeBytes) / 8 / mebibyte * mebibyte);
        if (m_bufferBytes < leastBufferBytes) {
            context.check(CUDA_ERROR_OUT_OF_MEMORY, {});
        }
        m_from = context.allocate(m_bufferBytes);
        m_to = context.allocate(m_bufferBytes);
    }

    [[nodiscard]] std::int64_t bufferBytes() const { return m_bufferBytes; }

    void measureArithmetic(int bits, Measurements& result) {
        constexpr int blockWarps = 8;
        const std::int64_t blocks = m_multiprocessors * (m_maxWarps / blockWarps);
        CUfunction kernel = m_context.entry(m_module, fmt::format("fma{}", bits));
        unsigned rounds = 1;
        std::array<std::uint64_t, 2> cyclesAndNs{};
        const auto run = [&] {
            WARPFIT_CU(m_context, cuMemsetD32)(m_to, 0, sizeof cyclesAndNs / sizeof(std::uint32_t));
            return m_context.secondsFor([&] { launch(kernel, blocks, blockWarps, {&m_to, &rounds}); });
        };
        while (run() < launchSeconds / 2) {
            rounds *= 2;
        }
        // The first runs bring the clock up.
        std::int64_t& best = result.figures[fmt::format("measured_fp{}_flops", bits)];
        for (int repeat = 0; repeat < 4 * repeats; ++repeat) {
            const double operations =
                2.0 * multiplyAddsPerRound * rounds * blockWarps * threadsPerWarp * static_cast<double>(blocks);
            const std::int64_t rate = std::llround(operations / run());
            WARPFIT_CU(m_context, cuMemcpyDtoH)(cyclesAndNs.data(), m_to, sizeof cyclesAndNs);
            if (rate > best && cyclesAndNs.back() > 0) {
                best = rate;
                result.figures[fmt::format("measured_fp{}_clock_khz", bits)] =
                    static_cast<std::int64_t>(cyclesAndNs.front() * 1'000'000 / cyclesAndNs.back());
            }
        }
    }

    void measureCopies(Measurements& result) {
        // Not zeros, which some GPUs compress.
        WARPFIT_CU(m_context, cuMemsetD32)(m_from, 0x9E3779B9, m_bufferBytes / 4);
        double best = 0;
        for (const int inFlight : bytesInFlightChoices) {
            for (const int warps : warpCounts) {
                if (warps <= m_maxWarps) {
                    const double rate = copyRate(inFlight, warps);
                    result.bandwidthByWarps[inFlight][warps] = std::round(rate / 1e6) / 1e3;
                    best = std::max(best, rate);
                }
            }
            best = std::max(best, copyRate(inFlight, std::nullopt));
        }
        result.figures["measured_copy_bytes_per_second"] = std::llround(best);
        result.figures["measured_memcpy_bytes_per_second"] =
            std::llround(2 * bestRate(mebibyte, m_bufferBytes, [this](std::int64_t offset, std::int64_t bytes) {
                             WARPFIT_CU(m_context, cuMemcpyDtoD)(m_to + offset, m_from + offset, bytes);
                         }));
    }

    void measureTransfers(Measurements& result) {
        const std::int64_t size = std::min(m_bufferBytes, mostTransferBytes);
        std::vector<char> pageable(size, 1);
        for (const auto& [kind, memory] : {std::pair{"pinned", static_cast<char*>(m_context.allocatePinned(size))},
                                           std::pair{"pageable", pageable.data()}}) {
            char* host = memory;
            result.figures[fmt::format("measured_{}_upload_bytes_per_second", kind)] =
                std::llround(bestRate(mebibyte, size, [&](std::int64_t offset, std::int64_t bytes) {
                    WARPFIT_CU(m_context, cuMemcpyHtoD)(m_to + offset, host + offset, bytes);
                }));
            result.figures[fmt::format("measured_{}_download_bytes_per_second", kind)] =
                std::llround(bestRate(mebibyte, size, [&](std::int64_t offset, std::int64_t bytes) {
                    WARPFIT_CU(m_context, cuMemcpyDtoH)(host + offset, m_from + offset, bytes);
                }));
        }
    }

private:
    void launch(CUfunction kernel, std::int64_t blocks, int warps, std::vector<void*> arguments) const {
        WARPFIT_CU(m_context, cuLaunchKernel)(kernel, static_cast<unsigned>(blocks), 1, 1, warps * threadsPerWarp, 1, 1,
                                              0, nullptr, arguments.data(), nullptr);
    }

    /// Bytes per second. The size grows in `unit`s until a run is long enough, and each run takes the next part of
    /// the buffer, so that the cache does not hold it.
    double bestRate(std::int64_t unit, std::int64_t capacity,
                    const std::function<void(std::int64_t, std::int64_t)>& move) {
        const std::int64_t most = capacity / unit * unit;
        std::int64_t bytes = std::min(most, roundUp(mebibyte, unit));
        std::int64_t offset = 0;
        const auto run = [&] {
            offset = offset + (2 * bytes) <= capacity ? offset + bytes : 0;
            return m_context.secondsFor([&] { move(offset, bytes); });
        };
        while (run() < launchSeconds / 2 && bytes < most) {
            bytes = std::min(most, 2 * bytes);
        }
        double seconds = run();
        for (int repeat = 1; repeat < repeats; ++repeat) {
            seconds = std::min(seconds, run());
        }
        return static_cast<double>(bytes) / seconds;
    }

    /// Counts reads and writes. Without `warpsPerSm`, the grid is as large as the data.
    double copyRate(int inFlight, std::optional<int> warpsPerSm) {
        const int blockWarps = std::min(warpsPerSm.value_or(8), warpsPerSm ? 4 : 8);
        const std::int64_t blockBytes = std::int64_t{inFlight} * blockWarps * threadsPerWarp;
        const std::int64_t blocks = warpsPerSm ? m_multiprocessors * *warpsPerSm / blockWarps : 1;
        if (blocks * blockBytes > m_bufferBytes) {
            m_context.check(CUDA_ERROR_OUT_OF_MEMORY, {});
        }
        CUfunction kernel = m_context.entry(m_module, fmt::format("copy{}", inFlight));
        return 2 * bestRate(blocks * blockBytes, m_bufferBytes, [&](std::int64_t offset, std::int64_t bytes) {
                   CUdeviceptr from = m_from + offset;
                   CUdeviceptr to = m_to + offset;
                   launch(kernel, warpsPerSm ? blocks : bytes / blockBytes, blockWarps, {&from, &to, &bytes});
               });
    }

    GpuContext& m_context;
    CUmodule m_module;
    std::int64_t m_multiprocessors;
    int m_maxWarps;
    std::int64_t m_bufferBytes = 0;
    CUdeviceptr m_from = 0;
    CUdeviceptr m_to = 0;
};

} // namespace

Measurements measureGpu(const Device& device, const ProbeOptions& options) {
    Measurements result;
    if (const auto busy = whyBusy(device, options.location)) {
        result.notes.push_back(*busy + " The rates are too low.");
    }
    GpuContext context(device, options);
    if (device.number("cluster_launch") == 1) {
        result.smGroups = BlockCounter(context, device).smGroups();
    }
    RateMeter meter(context, device);
    if (meter.bufferBytes() < 4 * device.number("l2_cache_bytes").value_or(0)) {
        result.notes.emplace_back("Little memory was free, so the L2 cache flatters the copy rates.");
    }
    meter.measureArithmetic(32, result);
    meter.measureArithmetic(64, result);
    meter.measureCopies(result);
    meter.measureTransfers(result);
    return result;
}

} // namespace warpfit
