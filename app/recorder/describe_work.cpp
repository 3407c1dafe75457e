#include "app/recorder/describe_work.hpp"

#include "app/recorder/heap_array.hpp"
#include "warpfit/record/capture_messages.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace warpfit::recorder {
namespace {

using messages::Step;
using messages::StepKind;

constexpr std::size_t mostParameterBytes = 32768;

std::uint64_t numberOf(driver::Handle handle) {
    return reinterpret_cast<std::uintptr_t>(handle);
}

void takeOption(Step& step, const driver::LaunchOption& option) {
    switch (option.id) {
    case driver::cooperativeOption: step.isCooperative |= option.value[0]; break;
    case driver::clusterOption: std::copy_n(option.value.begin(), 3, step.cluster.begin()); break;
    case driver::clusterPolicyOption: step.clusterPolicy = option.value[0]; break;
    case driver::carveoutOption: step.carveoutPercent = static_cast<std::int32_t>(option.value[0]); break;
    default: break;
    }
}

/// False if they cannot be read.
bool packParameters(const driver::Library& cuda, const KernelLaunch& launch, Step& step, std::uint32_t* offsets,
                    char* packed) {
    for (std::size_t offset = 0, bytes = 0;
         cuda.funcGetParamInfo(launch.function, step.parameterCount, &offset, &bytes) == driver::success;) {
        if (offset + bytes > mostParameterBytes || step.parameterCount == mostParameterBytes) {
            return false;
        }
        if (launch.parameters != nullptr) {
            std::memcpy(packed + offset, launch.parameters[step.parameterCount], bytes);
        }
        offsets[step.parameterCount++] = static_cast<std::uint32_t>(offset);
        step.parameterBytes = std::max(step.parameterBytes, static_cast<std::uint32_t>(offset + bytes));
    }
    if (launch.parameters != nullptr || step.parameterCount == 0) {
        return true;
    }
    const void* buffer = nullptr;
    std::size_t bufferBytes = 0;
    for (void** pair = launch.extra; pair != nullptr && pair[0] != nullptr; pair += 2) {
        if (numberOf(pair[0]) == driver::parameterBufferKey) {
            buffer = pair[1];
        } else if (numberOf(pair[0]) == driver::parameterSizeKey) {
            bufferBytes = *static_cast<std::size_t*>(pair[1]);
        }
    }
    if (buffer != nullptr) {
        std::memcpy(packed, buffer, std::min<std::size_t>(bufferBytes, step.parameterBytes));
    }
    return buffer != nullptr;
}

void describeKernel(const driver::Library& cuda, KernelLaunch launch, driver::Handle node, Channel& records) {
    const driver::LaunchConfig& config = launch.config;
    Step step{.node = numberOf(node),
              .kind = StepKind::Unreadable,
              .grid = config.grid,
              .threads = config.threads,
              .dynamicSharedBytes = config.sharedBytes,
              .carveoutPercent = -1,
              .isCooperative = launch.isCooperative ? 1U : 0U};
    const auto readRegisters = [&] {
        return cuda.funcGetAttribute(&step.registers, driver::registersAttribute, launch.function) == driver::success;
    };
    const HeapArray<std::uint32_t> offsets(mostParameterBytes);
    const HeapArray<char> packed(mostParameterBytes);
    const char* symbol = "";
    driver::Handle module = nullptr;
    if ((readRegisters() ||
         (cuda.kernelGetFunction(&launch.function, launch.function) == driver::success && readRegisters())) &&
        cuda.funcGetName(&symbol, launch.function) == driver::success &&
        cuda.funcGetModule(&module, launch.function) == driver::success && offsets && packed &&
        packParameters(cuda, launch, step, offsets.get(), packed.get())) {
        step.kind = StepKind::Kernel;
        step.module = numberOf(module);
        cuda.funcGetAttribute(&step.carveoutPercent, driver::carveoutAttribute, launch.function);
        for (const driver::LaunchOption& option : std::span(config.options, config.optionCount)) {
            takeOption(step, option);
        }
    }
    Channel::Batch(records).putParts(messages::Kind::Step, {bytesOf(step), offsets.bytes(step.parameterCount),
                                                            packed.bytes(step.parameterBytes), symbol});
}

KernelLaunch launchOfNode(const driver::KernelNode& kernel, std::span<const driver::LaunchOption> options) {
    return {kernel.function != nullptr ? kernel.function : kernel.kernel,
            {kernel.grid, kernel.threads, kernel.sharedBytes, nullptr, options.data(),
             static_cast<std::uint32_t>(options.size())},
            kernel.parameters,
            kernel.extra};
}

void describeKernelNode(const driver::Library& cuda, driver::Handle node, const driver::KernelNode& kernel,
                        Channel& records) {
    std::array<driver::LaunchOption, 3> options{
        {{driver::cooperativeOption}, {driver::clusterOption}, {driver::clusterPolicyOption}}};
    for (driver::LaunchOption& option : options) {
        cuda.graphKernelNodeGetAttribute(node, option.id, &option.value);
    }
    describeKernel(cuda, launchOfNode(kernel, options), node, records);
}

void takeCopy(Step& step, const driver::CopyNode& copy) {
    const auto isFlat = [](const driver::CopyEnd& end) {
        return end.memoryType != driver::arrayMemory && end.yZAndLevel == std::array<std::size_t, 3>{};
    };
    const auto addressOf = [](const driver::CopyEnd& end) {
        return (end.memoryType == driver::hostMemory ? end.host : end.device) + end.xBytes;
    };
    if (copy.to.memoryType == driver::hostMemory) {
        step.kind = StepKind::Nothing;
    } else if (isFlat(copy.from) && isFlat(copy.to) && copy.height <= 1 && copy.depth <= 1) {
        step.kind = StepKind::Copy;
        step.to = addressOf(copy.to);
        step.from = addressOf(copy.from);
        step.elementBytes = 1;
        step.elements = copy.widthBytes;
    }
}

void describeNode(const driver::Library& cuda, driver::Handle node, Channel& records) {
    int type = -1;
    cuda.graphNodeGetType(node, &type);
    Step step{.node = numberOf(node), .kind = StepKind::Other};
    if (driver::KernelNode kernel{};
        type == driver::kernelNode && cuda.graphKernelNodeGetParams(node, &kernel) == driver::success) {
        describeKernelNode(cuda, node, kernel, records);
        return;
    }
    driver::CopyNode copy{};
    driver::FillNode fill{};
    if (type == driver::copyNode && cuda.graphMemcpyNodeGetParams(node, &copy) == driver::success) {
        takeCopy(step, copy);
    } else if (type == driver::fillNode && cuda.graphMemsetNodeGetParams(node, &fill) == driver::success &&
               fill.height <= 1) {
        step.kind = StepKind::Fill;
        step.to = fill.to;
        step.from = fill.value;
        step.elementBytes = fill.elementBytes;
        step.elements = fill.width;
    } else if (std::ranges::count(driver::orderingNodes, type) > 0) {
        step.kind = StepKind::Nothing;
    }
    Channel::Batch(records).putValue(messages::Kind::Step, step);
}

} // namespace

void describeLaunch(const driver::Library& cuda, const KernelLaunch& launch, Channel& records) {
    Channel::Batch(records).putValue(messages::Kind::Work, std::uint64_t{0});
    describeKernel(cuda, launch, nullptr, records);
}

void describeGraph(const driver::Library& cuda, driver::Handle instance, driver::Handle graph, Channel& records) {
    Channel::Batch(records).putValue(messages::Kind::Work, numberOf(instance));
    std::size_t nodeCount = 0;
    std::size_t edgeCount = 0;
    cuda.graphGetNodes(graph, nullptr, &nodeCount);
    cuda.graphGetEdges(graph, nullptr, nullptr, nullptr, &edgeCount);
    const HeapArray<driver::Handle> nodes(nodeCount);
    const HeapArray<driver::Handle> ends(2 * edgeCount);
    const HeapArray<std::uint64_t> edgeData(edgeCount);
    if (!nodes || !ends || !edgeData || cuda.graphGetNodes(graph, nodes.get(), &nodeCount) != driver::success ||
        (edgeCount > 0 && cuda.graphGetEdges(graph, ends.get(), ends.get() + edgeCount, edgeData.get(), &edgeCount) !=
                              driver::success)) {
        return;
    }
    for (driver::Handle node : std::span(nodes.get(), nodeCount)) {
        describeNode(cuda, node, records);
    }
    Channel::Batch(records).put(messages::Kind::Edges, ends.bytes(2 * edgeCount));
}

void describeNodeUpdate(const driver::Library& cuda, driver::Handle instance, driver::Handle node,
                        const driver::KernelNode& kernel, Channel& records) {
    Channel::Batch(records).putValue(messages::Kind::Update, numberOf(instance));
    // The program may have destroyed the node, so it is not asked for its options.
    describeKernel(cuda, launchOfNode(kernel, {}), node, records);
}

} // namespace warpfit::recorder
