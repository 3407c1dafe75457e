#include "warpfit/occupancy/launch_input.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <array>

namespace warpfit {
namespace {

constexpr std::int64_t mostSharedBytes = 256 * mebibyte;

// clang-format off
constexpr auto table = std::to_array<InputInfo>({
    {Input::Threads, InputKind::Shape, "threads", "--threads", "Threads",
     "Threads per block", 1, 1 << 20, ""},
    {Input::Registers, InputKind::Count, "registers", "--registers", "Registers",
     "Registers per thread, as ptxas -v prints them", 0, 65535, ""},
    {Input::StaticShared, InputKind::Bytes, "static_shared_bytes", "--static-shared", "Static shared",
     "Shared memory per block that the kernel declares", 0, mostSharedBytes, ""},
    {Input::DynamicShared, InputKind::Bytes, "dynamic_shared_bytes", "--dynamic-shared", "Dynamic shared",
     "Shared memory per block that the launch asks for", 0, mostSharedBytes, ""},
    {Input::SharedPerThread, InputKind::Bytes, "shared_per_thread_bytes", "--shared-per-thread",
     "Shared per thread", "Further dynamic shared memory for each thread of the block", 0, mebibyte, ""},
    {Input::Barriers, InputKind::Count, "barriers", "--barriers", "Barriers",
     "Named barriers per block; __syncthreads() uses one", 0, maxBarriersPerBlock, ""},
    {Input::Carveout, InputKind::Percent, "carveout", "--carveout", "Carve-out",
     "Preferred shared memory carve-out, as a percentage of the maximum per SM", 0, 100, "driver's choice"},
    {Input::Cluster, InputKind::Shape, "cluster", "--cluster", "Cluster",
     "Thread blocks per cluster, on compute capability 9.0 and later", 1, 65535, "none"},
    {Input::Grid, InputKind::Shape, "grid", "--grid", "Grid",
     "Blocks in the whole launch", 1, std::int64_t{1} << 62, "none"},
    {Input::Multiprocessors, InputKind::Count, "multiprocessors", "--multiprocessors", "SMs",
     "SM count, for a MIG slice or an architecture such as sm_90", 1, 65535, "the device's"},
    {Input::LaunchBound, InputKind::Count, "launch_bound_threads", "--launch-bound", "Launch bound",
     "The most threads that the kernel's __launch_bounds__ allow", 1, 1 << 20, "none"},
    {Input::RequiredThreads, InputKind::Count, "required_threads", "--required-threads", "Required threads",
     "The only block size that the kernel accepts, as in Triton", 1, 1 << 20, "none"},
    {Input::TensorColumns, InputKind::Count, "tensor_columns", "--tensor-columns", "Tensor columns",
     "Columns of tensor memory that a block holds; \"unknown\" gives the range", 0, 1 << 20, "none"},
});
// clang-format on

constexpr std::string_view unknownColumnsWord = "unknown";

bool isUnknownColumns(Input input, const std::optional<Extent>& value) {
    return input == Input::TensorColumns && value == Launch::unknownColumns;
}

void checkRange(const InputInfo& info, const Extent& value) {
    std::int64_t count = 0;
    const bool overflows =
        __builtin_mul_overflow(value.x, value.y, &count) || __builtin_mul_overflow(count, value.z, &count);
    if (!value.isFlat() && info.kind != InputKind::Shape) {
        throw InputError(fmt::format("{} is not a whole number", value.toString()));
    }
    if (overflows || value.y < 1 || value.z < 1 || count < info.minimum || count > info.maximum) {
        throw InputError(fmt::format("{} is not between {} and {}", value.toString(), formatCount(info.minimum),
                                     formatCount(info.maximum)));
    }
}

bool meansAbsent(const InputInfo& info, std::string_view text) {
    const std::string word = lowerCase(text);
    if (word.empty() || info.absentLabel.empty()) {
        return word.empty();
    }
    // -1 is cudaSharedmemCarveoutDefault.
    return word == "none" || word == "default" || word == info.absentLabel ||
           (info.input == Input::Carveout && word == "-1");
}

} // namespace

std::span<const InputInfo> launchInputs() {
    return table;
}

const InputInfo& infoOf(Input input) {
    return table.at(static_cast<std::size_t>(input));
}

std::optional<Extent> inputValue(const Launch& launch, Input input) {
    switch (input) {
    case Input::Threads: return launch.threads;
    case Input::Registers: return launch.registers;
    case Input::StaticShared: return launch.staticSharedBytes;
    case Input::DynamicShared: return launch.dynamicSharedBytes;
    case Input::SharedPerThread: return launch.sharedPerThreadBytes;
    case Input::Barriers: return launch.barriers;
    case Input::Carveout: return launch.carveoutPercent;
    case Input::Cluster: return launch.cluster;
    case Input::Grid: return launch.grid;
    case Input::Multiprocessors: return launch.multiprocessors;
    case Input::LaunchBound: return launch.launchBoundThreads;
    case Input::RequiredThreads: return launch.requiredThreads;
    case Input::TensorColumns: return launch.tensorColumns;
    }
    return std::nullopt;
}

void setInput(Launch& launch, Input input, std::optional<Extent> value) {
    if (!value) {
        value = inputValue(Launch{}, input);
    } else if (!isUnknownColumns(input, value)) {
        checkRange(infoOf(input), *value);
    }
    const auto number = value ? std::optional(static_cast<int>(value->x)) : std::nullopt;
    switch (input) {
    case Input::Threads: launch.threads = value.value_or(1); break;
    case Input::Registers: launch.registers = number.value_or(0); break;
    case Input::StaticShared: launch.staticSharedBytes = number.value_or(0); break;
    case Input::DynamicShared: launch.dynamicSharedBytes = number.value_or(0); break;
    case Input::SharedPerThread: launch.sharedPerThreadBytes = number.value_or(0); break;
    case Input::Barriers: launch.barriers = number.value_or(0); break;
    case Input::Carveout: launch.carveoutPercent = number; break;
    case Input::Cluster: launch.cluster = value; break;
    case Input::Grid: launch.grid = value; break;
    case Input::Multiprocessors: launch.multiprocessors = number; break;
    case Input::LaunchBound: launch.launchBoundThreads = number; break;
    case Input::RequiredThreads: launch.requiredThreads = number; break;
    case Input::TensorColumns: launch.tensorColumns = number == 0 ? std::nullopt : number; break;
    }
}

void parseInput(Launch& launch, Input input, std::string_view text) {
    const InputInfo& info = infoOf(input);
    text = trimmed(text);
    if (meansAbsent(info, text)) {
        setInput(launch, input, std::nullopt);
    } else if (input == Input::TensorColumns && lowerCase(text) == unknownColumnsWord) {
        launch.tensorColumns = Launch::unknownColumns;
    } else if (info.kind == InputKind::Shape) {
        setInput(launch, input, Extent::parse(text));
    } else if (info.kind == InputKind::Bytes) {
        setInput(launch, input, parseBytes(text));
    } else {
        text.remove_suffix(info.kind == InputKind::Percent && text.ends_with('%') ? 1 : 0);
        const std::int64_t count = parseCount(text);
        checkRange(info, count);
        setInput(launch, input, count);
    }
}

std::string inputText(const Launch& launch, Input input) {
    const auto value = inputValue(launch, input);
    if (isUnknownColumns(input, value)) {
        return std::string(unknownColumnsWord);
    }
    return value ? value->toString() : std::string();
}

std::string readableInput(const Launch& launch, Input input) {
    const InputInfo& info = infoOf(input);
    const auto value = inputValue(launch, input);
    if (!value) {
        return std::string(info.absentLabel);
    }
    if (info.kind == InputKind::Bytes) {
        return formatExactBytes(value->x);
    }
    return inputText(launch, input) + (info.kind == InputKind::Percent ? " %" : "");
}

std::string inputPhrase(const Launch& launch, Input input) {
    const std::string value = readableInput(launch, input);
    const auto counted = [&value](std::string_view noun) {
        return fmt::format("{} {}{}", value, noun, value == "1" ? "" : "s");
    };
    switch (input) {
    case Input::Threads: return counted("thread");
    case Input::Registers: return counted("register");
    case Input::StaticShared: return value + " static shared";
    case Input::DynamicShared: return value + " dynamic shared";
    case Input::SharedPerThread: return value + " shared per thread";
    case Input::Barriers: return counted("barrier");
    case Input::Carveout: return launch.carveoutPercent ? value + " carve-out" : "no carve-out preference";
    case Input::Cluster: return launch.cluster ? fmt::format("clusters of {}", value) : "no cluster";
    case Input::Grid: return launch.grid ? fmt::format("a grid of {}", value) : "no grid";
    case Input::Multiprocessors: return launch.multiprocessors ? counted("SM") : "the device's SMs";
    case Input::LaunchBound:
        return launch.launchBoundThreads ? fmt::format("a launch bound of {}", value) : "no launch bound";
    case Input::RequiredThreads: return launch.requiredThreads ? counted("required thread") : "any block size";
    case Input::TensorColumns: return launch.tensorColumns ? counted("tensor column") : "no tensor memory";
    }
    return {};
}

std::vector<Input> differingInputs(const Launch& first, const Launch& second) {
    std::vector<Input> inputs;
    for (const InputInfo& info : table) {
        if (inputValue(first, info.input) != inputValue(second, info.input)) {
            inputs.push_back(info.input);
        }
    }
    return inputs;
}

std::string describe(const Launch& launch) {
    std::vector<std::string> phrases{inputPhrase(launch, Input::Threads), inputPhrase(launch, Input::Registers)};
    for (const Input input : differingInputs(launch, {.threads = launch.threads, .registers = launch.registers})) {
        phrases.push_back(inputPhrase(launch, input));
    }
    return joined(phrases, " · ");
}

Launch withoutKernelBounds(Launch launch) {
    launch.launchBoundThreads = launch.requiredThreads = launch.staticSharedLimitBytes = std::nullopt;
    return launch;
}

void validate(const Launch& launch) {
    for (const InputInfo& info : table) {
        try {
            if (const auto value = inputValue(launch, info.input); value && !isUnknownColumns(info.input, value)) {
                checkRange(info, *value);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", info.key, error.what()));
        }
    }
}

} // namespace warpfit
