#include "warpfit/gpu/block_counter.hpp"

#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <numeric>

namespace warpfit {
namespace {

constexpr unsigned holdNs = 400'000;
constexpr int mostGridBlocks = 1 << 18;
constexpr int mostAttempts = 8;
constexpr std::size_t headerWords = sizeof(CounterHeader) / sizeof(std::uint32_t);
constexpr std::size_t countWords = headerWords + mostSmIds;

unsigned narrowed(std::int64_t size) {
    return static_cast<unsigned>(std::min<std::int64_t>(size, gibibyte));
}

/// Errors that say the launch does not fit, and leave the context usable.
bool isRefusal(CUresult result) {
    return result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
           result == CUDA_ERROR_INVALID_CLUSTER_SIZE || result == CUDA_ERROR_NOT_SUPPORTED;
}

} // namespace

BlockCounter::BlockCounter(GpuContext& context, const Device& device)
    : m_context(context), m_multiprocessors(static_cast<int>(device.number("multiprocessors").value_or(1))),
      m_memory(context.allocate(sizeof(std::uint32_t) * (countWords + mostGridBlocks))) {}

BlockCounter::Compiled BlockCounter::compile(const CounterKernel& kernel) const {
    const auto attribute = WARPFIT_CU(m_context, cuFuncGetAttribute);
    Compiled compiled;
    // The compiler ignores a cap below 16 or 24, so there the number of live values has to do it.
    for (int live = liveValuesToFill(kernel.registers); live >= 0; live = std::min(live, kernel.registers) - 1) {
        compiled.function = m_context.entry(m_context.compile(counterPtx(kernel, live)), "count");
        attribute(&compiled.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, compiled.function);
        attribute(&compiled.staticSharedBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, compiled.function);
        if (compiled.registers <= kernel.registers) {
            break;
        }
    }
    return compiled;
}

BlockCounter::Count BlockCounter::count(const Compiled& kernel, const Launch& launch) {
    const Extent cluster = launch.cluster.value_or(1);
    CUlaunchAttribute clusterSize{.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
    clusterSize.value.clusterDim = {narrowed(cluster.x), narrowed(cluster.y), narrowed(cluster.z)};
    CUlaunchConfig config{.gridDimX = narrowed(cluster.x),
                          .gridDimY = narrowed(cluster.y),
                          .gridDimZ = narrowed(cluster.z),
                          .blockDimX = narrowed(launch.threads.x),
                          .blockDimY = narrowed(launch.threads.y),
                          .blockDimZ = narrowed(launch.threads.z),
                          .sharedMemBytes = narrowed(launch.sharedBytes() - launch.staticSharedBytes),
                          .attrs = &clusterSize,
                          .numAttrs = launch.cluster ? 1U : 0U};

    // A setting that the driver refuses shows in the launch.
    const auto set = WARPFIT_CU(m_context, cuFuncSetAttribute).attempt;
    set(kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(config.sharedMemBytes));
    set(kernel.function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, launch.carveoutPercent.value_or(-1));
    int answer = 0;
    if (launch.cluster) {
        set(kernel.function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
        WARPFIT_CU(m_context, cuOccupancyMaxActiveClusters).attempt(&answer, kernel.function, &config);
    } else {
        WARPFIT_CU(m_context, cuOccupancyMaxActiveBlocksPerMultiprocessor)
            .attempt(&answer, kernel.function, static_cast<int>(launch.threads.count()), config.sharedMemBytes);
    }
    // Twice what any SM so far holds, so that the count does not lean on an answer that it is to check.
    constexpr std::int64_t blocksForEachSm = 64;
    config.gridDimX *= narrowed(std::max<std::int64_t>(
        1, std::min<std::int64_t>(m_multiprocessors * blocksForEachSm, mostGridBlocks) / cluster.count()));

    Count result = run(kernel, launch, config);
    for (int attempt = 1; result.wasInterrupted && attempt < mostAttempts; ++attempt) {
        result = run(kernel, launch, config);
    }
    result.driverAnswer = answer;
    return result;
}

BlockCounter::Count BlockCounter::run(const Compiled& kernel, const Launch& launch, const CUlaunchConfig& config) {
    m_context.checkStop();
    WARPFIT_CU(m_context, cuMemsetD32)(m_memory, 0, countWords);
    unsigned hold = holdNs;
    unsigned zero = 0;
    std::array<void*, 3> arguments{&m_memory, &hold, &zero};
    const CUresult started =
        launch.cluster
            ? WARPFIT_CU(m_context, cuLaunchKernelEx).attempt(&config, kernel.function, arguments.data(), nullptr)
            : WARPFIT_CU(m_context, cuLaunchKernel)
                  .attempt(kernel.function, config.gridDimX, 1, 1, config.blockDimX, config.blockDimY, config.blockDimZ,
                           config.sharedMemBytes, nullptr, arguments.data(), nullptr);
    if (isRefusal(started)) {
        return {};
    }
    m_context.check(started, "a launch");
    std::vector<std::uint32_t> words(countWords + config.gridDimX);
    WARPFIT_CU(m_context, cuMemcpyDtoH)(words.data(), m_memory, words.size() * sizeof(std::uint32_t));
    Count result{.smIdByBlock = {words.begin() + countWords, words.end()},
                 .wasInterrupted = words[offsetof(CounterHeader, ranUnbroken) / sizeof(std::uint32_t)] == 0};
    for (int id = 0; id < mostSmIds; ++id) {
        if (const std::uint32_t blocks = words[headerWords + id]; blocks > 0) {
            result.blocksBySmId[id] = static_cast<int>(blocks);
        }
    }
    return result;
}

const BlockCounter::Compiled& BlockCounter::smallKernel() {
    return m_smallKernel ? *m_smallKernel : m_smallKernel.emplace(compile({.registers = 32}));
}

const std::vector<int>& BlockCounter::smIds() {
    if (m_smIds.empty()) {
        for (const auto& [id, blocks] : count(smallKernel(), {}).blocksBySmId) {
            m_smIds.push_back(id);
        }
    }
    return m_smIds;
}

std::vector<int> BlockCounter::smGroups() {
    constexpr int portableBlocks = 8;
    std::vector<int> groupOf(mostSmIds);
    std::iota(groupOf.begin(), groupOf.end(), 0);
    for (int size = 2; size <= portableBlocks; ++size) {
        const auto ids = count(smallKernel(), {.cluster = size}).smIdByBlock;
        for (std::size_t block = 0; block < ids.size(); ++block) {
            const int own = groupOf.at(ids[block]);
            const int first = groupOf.at(ids[block - (block % size)]);
            if (own != first) {
                std::ranges::replace(groupOf, own, first);
            }
        }
    }
    std::vector<int> sizes(mostSmIds);
    for (const int id : smIds()) {
        ++sizes[groupOf[id]];
    }
    std::erase(sizes, 0);
    std::ranges::sort(sizes, std::greater());
    return sizes;
}

} // namespace warpfit
