#include "warpfit/gpu/replay_runner.hpp"

#include "warpfit/kernel/float_difference.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpfit {
namespace {

// Runs that must agree before a kernel counts as giving one output.
constexpr int agreeingRuns = 3;
constexpr std::uint64_t mostDescribedBytes = 64 * mebibyte;

/// The driver will not launch a variant, and nothing is harmed.
class LaunchRefused : public InputError {
public:
    using InputError::InputError;
};

} // namespace

ReplayRunner::ReplayRunner(GpuContext& context, const Device& device, CapturedWork work,
                           const std::filesystem::path& folder, std::size_t step)
    : m_context(context), m_work(std::move(work)), m_stepPlace(step), m_step(m_work.steps.at(step)),
      m_memory(context, m_work, folder, device.number("l2_cache_bytes").value_or(0)) {
    for (const CapturedStep& each : m_work.steps) {
        if (!each.symbol.empty() && !m_modules.contains(each.cubin)) {
            m_modules[each.cubin] = load(folder / each.cubin, each.cubin);
        }
    }
    findOperands();
}

ReplayRunner::Module ReplayRunner::load(const std::filesystem::path& cubin, const std::string& capturedName) {
    Module module;
    const std::string image = readFile(cubin, input_limits::cubinBytes);
    if (const CUresult result = WARPFIT_CU(m_context, cuModuleLoadData).attempt(&module.handle, image.c_str());
        result != CUDA_SUCCESS) {
        throw LaunchRefused(fmt::format("the driver does not load its code ({})", m_context.errorText(result)));
    }
    for (const CapturedRegion& region : m_work.memory.regions) {
        CUdeviceptr address = 0;
        std::size_t bytes = 0;
        if (region.cubin == capturedName &&
            WARPFIT_CU(m_context, cuModuleGetGlobal)
                    .attempt(&address, &bytes, module.handle, region.variable.c_str()) == CUDA_SUCCESS) {
            module.variables.emplace_back(
                DeviceSpan{m_memory.addressOf(region), std::min<std::uint64_t>(bytes, region.bytes)}, address);
        }
    }
    return module;
}

ReplayRunner::Code ReplayRunner::codeOf(const Module& module, const std::string& symbol, const LaunchSizes& sizes) {
    CUfunction function = m_context.entry(module.handle, symbol);
    // Where one of these fails and matters, the launch says so.
    const auto set = WARPFIT_CU(m_context, cuFuncSetAttribute).attempt;
    set(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, sizes.dynamicSharedBytes);
    set(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, sizes.carveoutPercent);
    set(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    return {&module, function, sizes};
}

void ReplayRunner::findOperands() {
    std::map<CUdeviceptr, CapturedPointer> pointers;
    for (const CapturedPointer& pointer : m_work.memory.pointers) {
        if (pointer.step < 0 || std::cmp_equal(pointer.step, m_stepPlace)) {
            pointers.try_emplace(pointer.address, pointer);
        }
    }
    for (auto each = pointers.begin(); each != pointers.end(); ++each) {
        const CapturedPointer& pointer = each->second;
        const auto next = std::next(each);
        const std::uint64_t end =
            next != pointers.end() ? std::min<std::uint64_t>(next->first, pointer.end) : pointer.end;
        if (const DeviceSpan span = m_memory.mappedPartOf({pointer.address, end - pointer.address});
            span.bytes > 0 && !pointer.leadsToPointers) {
            m_operands.push_back({span, pointer.parameter});
        }
    }
    std::ranges::stable_partition(m_operands, [](const Operand& operand) { return operand.parameter >= 0; });
    for (const auto& [place, own] : m_modules[m_step.cubin].variables) {
        if (const DeviceSpan span = m_memory.mappedPartOf(place); span.bytes > 0) {
            m_operands.push_back({span});
        }
    }
}

void ReplayRunner::copyVariables(const Module& module, bool isToModule) {
    for (const auto& [place, own] : module.variables) {
        WARPFIT_CU(m_context, cuMemcpyDtoDAsync)
        (isToModule ? own : place.address, isToModule ? place.address : own, place.bytes, nullptr);
    }
}

CUresult ReplayRunner::launch(const CapturedStep& step, const Code& code) {
    const auto& [grid, threads, sharedBytes, carveoutPercent] = code.sizes;
    std::array<CUlaunchAttribute, 3> options{};
    if (step.cluster[0] > 0) {
        options[0].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
        options[0].value.clusterDim = {step.cluster[0], step.cluster[1], step.cluster[2]};
    }
    if (step.clusterPolicy != 0) {
        options[1].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE;
        options[1].value.clusterSchedulingPolicyPreference = static_cast<CUclusterSchedulingPolicy>(step.clusterPolicy);
    }
    if (step.isCooperative) {
        options[2].id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
        options[2].value.cooperative = 1;
    }
    const CUlaunchConfig config{
        grid[0], grid[1],        grid[2],       threads[0], threads[1], threads[2], static_cast<unsigned>(sharedBytes),
        nullptr, options.data(), options.size()};
    std::size_t bytes = step.parameterBytes;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    std::array<void*, 5> packed{CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<std::uint64_t*>(step.parameterWords.data()),
                                CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
    // NOLINTEND(performance-no-int-to-ptr)
    return WARPFIT_CU(m_context, cuLaunchKernelEx)
        .attempt(&config, code.function, nullptr, bytes > 0 ? packed.data() : nullptr);
}

std::int64_t ReplayRunner::run(const CapturedStep& step, const Code& code) {
    copyVariables(*code.module, true);
    const double seconds = m_context.secondsFor([&] {
        if (const CUresult result = launch(step, code); result != CUDA_SUCCESS) {
            throw LaunchRefused(fmt::format("the driver refuses the launch ({})", m_context.errorText(result)));
        }
    });
    copyVariables(*code.module, false);
    return std::llround(seconds * 1e9);
}

void ReplayRunner::runSteps(std::size_t end) {
    m_memory.copyAll(Image::Live, Image::Start);
    for (const CapturedStep& step : std::span(m_work.steps).first(end)) {
        if (!step.symbol.empty()) {
            run(step, codeOf(m_modules[step.cubin], step.symbol, step.sizes));
        } else if (!step.isFill) {
            WARPFIT_CU(m_context, cuMemcpyDtoDAsync)(step.to, step.from, step.elements, nullptr);
        } else if (step.elementBytes == 1) {
            WARPFIT_CU(m_context, cuMemsetD8)(step.to, static_cast<unsigned char>(step.from), step.elements);
        } else if (step.elementBytes == 2) {
            WARPFIT_CU(m_context, cuMemsetD16)(step.to, static_cast<unsigned short>(step.from), step.elements);
        } else {
            WARPFIT_CU(m_context, cuMemsetD32)(step.to, static_cast<unsigned>(step.from), step.elements);
        }
    }
}

std::string ReplayRunner::describeDifference() {
    const std::vector<ReplayMemory::Difference> differences = m_memory.differences(Image::Live, Image::Expected);
    if (differences.empty()) {
        return {};
    }
    std::uint64_t words = 0;
    for (const ReplayMemory::Difference& difference : differences) {
        words += difference.words;
    }
    const DeviceSpan first = differences.front().span;
    const auto operand = std::ranges::find_if(
        m_operands, [&first](const Operand& each) { return first.address - each.span.address < each.span.bytes; });
    const auto type =
        operand != m_operands.end() ? floatTypeOfParameter(demangled(m_step.symbol), operand->parameter) : std::nullopt;
    if (!type) {
        return fmt::format("{} of memory {}", formatCount(static_cast<std::int64_t>(words), "word"),
                           words == 1 ? "differs" : "differ");
    }
    const CUdeviceptr from = first.address - ((first.address - operand->span.address) % sizeof(double));
    const CUdeviceptr to =
        std::min<CUdeviceptr>({first.end() + sizeof(float), operand->span.end(), from + mostDescribedBytes});
    const DeviceSpan part{from, to - from};
    return fmt::format(
        "{}{}", describeFloatDifference(*type, m_memory.read(Image::Expected, part), m_memory.read(Image::Live, part)),
        differences.size() > 1 || first.end() > to ? "; more memory differs" : "");
}

WorkerReply ReplayRunner::runAsRun() {
    WorkerReply reply{.count = m_operands.size()};
    const auto differenceOfReruns = [this](const std::function<void()>& rerun) {
        m_memory.copyAll(Image::Expected, Image::Live);
        std::string difference;
        for (int round = 1; round < agreeingRuns && difference.empty(); ++round) {
            rerun();
            difference = describeDifference();
        }
        return difference;
    };
    const auto runAll = [this] { runSteps(m_work.steps.size()); };
    runAll();
    const std::string fromProgram = describeDifference();
    const std::string fromItself = fromProgram.empty() ? "" : differenceOfReruns(runAll);
    if (!fromProgram.empty() && fromItself.empty()) {
        return {.detail = fromProgram, .output = VariantOutput::Differs};
    }
    runSteps(m_stepPlace);
    m_memory.copyAll(Image::Start, Image::Live);
    m_asRun = codeOf(m_modules[m_step.cubin], m_step.symbol, m_step.sizes);
    const auto runStep = [&] {
        m_memory.copyAll(Image::Live, Image::Start);
        reply.timesNs = {run(m_step, m_asRun)};
    };
    runStep();
    const bool isAlone = m_work.steps.size() == 1;
    reply.detail = isAlone ? describeDifference() : "";
    if (const std::string again = differenceOfReruns(runStep); !again.empty() || (isAlone && !fromItself.empty())) {
        reply.detail = again.empty() ? fromItself : again;
    } else if (!fromItself.empty()) {
        reply.notes.emplace_back("Its graph's output differs from run to run, so variants are compared with this "
                                 "kernel's own output in the replay, and not with the program's.");
    }
    reply.output = reply.detail.empty() ? VariantOutput::Same : VariantOutput::Unstable;
    m_asRun.written = m_memory.differences(Image::Start, Image::Expected);
    reply.hasEffect = !m_asRun.written.empty();
    return reply;
}

WorkerReply ReplayRunner::probe(std::size_t pointer, bool spoilsAll) {
    DeviceSpan span = m_operands.at(pointer).span;
    m_memory.copyAll(Image::Live, Image::Start);
    if (!spoilsAll) {
        // Zeros do the least harm if it is an input, such as indices.
        WARPFIT_CU(m_context, cuMemsetD32)(span.address, 0, span.bytes / sizeof(std::uint32_t));
        run(m_step, m_asRun);
        span = m_memory.nonZeroPartOf(span);
    } else if (const auto overlaps =
                   [&span](const ReplayMemory::Difference& written) {
                       return written.span.address < span.end() && span.address < written.span.end();
                   };
               !m_asRun.written.empty() && std::ranges::none_of(m_asRun.written, overlaps)) {
        // It is an input, unless all that the kernel writes there is zeros.
        constexpr std::uint64_t leastZeroBytes = 64;
        const DeviceSpan nonZero = m_memory.nonZeroPartOf(span);
        const std::uint64_t zeroBytes = nonZero.bytes > 0 ? nonZero.address - span.address : span.bytes;
        span.bytes = zeroBytes >= leastZeroBytes ? zeroBytes : 0;
    }
    const auto runSpoiled = [&](Image evidence) {
        m_memory.spoil(span, evidence);
        m_memory.restoreAllBut(span);
        run(m_step, m_asRun);
        return isAsExpected();
    };
    // First all the words that it leaves as they were, and if that fails, only those that it has put right.
    const bool overwritesAll = span.bytes > 0 && runSpoiled(Image::Start);
    if (!overwritesAll && (span.bytes == 0 || !runSpoiled(Image::Live))) {
        return {};
    }
    if (!overwritesAll) {
        // The last run has wiped the evidence of which they are.
        runSpoiled(Image::Start);
    }
    m_memory.spoil(span, Image::Live);
    m_memory.copy(Image::Start, Image::Live, span);
    m_asRun.written = m_memory.differences(Image::Start, Image::Expected);
    return {.count = span.bytes, .hasEffect = !m_asRun.written.empty()};
}

bool ReplayRunner::hasSameParameters(CUfunction function) const {
    const auto parameterAt =
        m_context.function<CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*)>("cuFuncGetParamInfo");
    std::vector<std::uint32_t> offsets;
    std::size_t end = 0;
    for (std::size_t offset = 0, bytes = 0;
         parameterAt.attempt(function, offsets.size(), &offset, &bytes) == CUDA_SUCCESS; end = offset + bytes) {
        offsets.push_back(static_cast<std::uint32_t>(offset));
    }
    return offsets == m_step.parameterOffsets && end == m_step.parameterBytes;
}

WorkerReply ReplayRunner::check(const std::filesystem::path& cubin, const LaunchSizes& sizes) {
    if (m_variantModule.handle != nullptr) {
        WARPFIT_CU(m_context, cuModuleUnload)(std::exchange(m_variantModule, {}).handle);
    }
    try {
        m_variantModule = load(cubin, m_step.cubin);
        m_variant = codeOf(m_variantModule, m_step.symbol, sizes);
        if (!hasSameParameters(m_variant.function)) {
            throw LaunchRefused("it takes other parameters than the captured kernel");
        }
        int blocksPerSm = 0;
        WARPFIT_CU(m_context, cuOccupancyMaxActiveBlocksPerMultiprocessor)
            .attempt(&blocksPerSm, m_variant.function, static_cast<int>(extentOf(sizes.threads).count()),
                     sizes.dynamicSharedBytes);
        m_memory.copyAll(Image::Live, Image::Start);
        const std::int64_t timeNs = run(m_step, m_variant);
        m_variant.written = m_memory.differences(Image::Live, Image::Start);
        const std::string difference = describeDifference();
        return {.detail = difference,
                .output = difference.empty() ? VariantOutput::Same : VariantOutput::Differs,
                .count = static_cast<std::size_t>(blocksPerSm),
                .timesNs = {timeNs}};
    } catch (const LaunchRefused& refusal) {
        return {WorkerReply::Status::Refused, refusal.what()};
    }
}

WorkerReply ReplayRunner::time(std::size_t repeats) {
    while (m_events.size() < 4 * repeats) {
        WARPFIT_CU(m_context, cuEventCreate)(&m_events.emplace_back(), CU_EVENT_DEFAULT);
    }
    const auto record = WARPFIT_CU(m_context, cuEventRecord);
    const Code* last = &m_variant;
    for (std::size_t turn = 0; turn < 2 * repeats; ++turn) {
        for (const ReplayMemory::Difference& written : last->written) {
            m_memory.copy(Image::Live, Image::Start, written.span);
        }
        last = turn % 2 == 0 ? &m_asRun : &m_variant;
        copyVariables(*last->module, true);
        m_memory.emptyCache();
        record(m_events[2 * turn], nullptr);
        m_context.check(launch(m_step, *last), "cuLaunchKernelEx");
        record(m_events[(2 * turn) + 1], nullptr);
    }
    // A race may have spared the first run.
    copyVariables(*m_variant.module, false);
    WorkerReply reply{.detail = describeDifference()};
    for (std::size_t turn = 0; turn < 2 * repeats; ++turn) {
        const double seconds = m_context.secondsBetween(m_events[2 * turn], m_events[(2 * turn) + 1]);
        (turn % 2 == 0 ? reply.asRunTimesNs : reply.timesNs).push_back(std::llround(seconds * 1e9));
    }
    return reply;
}

} // namespace warpfit
