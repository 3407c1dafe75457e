#include "warpfit/device/other_vendor.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"
#include "warpfit/read/profiles/trace_host.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/read_ahead.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace warpfit {
namespace {

using namespace std::string_view_literals;
using enum TraceEvent::Field;

constexpr std::string_view recordingCommand =
    "with torch.profiler.profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) as p: step(); then "
    "p.export_chrome_trace(\"trace.json.gz\")";
// XLA keeps no more in the JSON beside its full trace.
constexpr std::int64_t mostXlaEvents = 1'000'000;

/// The operator of each external id. PyTorch writes all of them before the first kernel, so each takes two bytes.
class Operators {
public:
    /// False if there is no room for it.
    bool add(std::int64_t id, std::string_view name) {
        m_name = name.substr(0, longestNameBytes);
        auto number = m_numbersByName.find(m_name);
        if (m_pages.size() >= mostPages || (number == m_numbersByName.end() && m_names.size() > UINT16_MAX)) {
            return false;
        }
        if (number == m_numbersByName.end()) {
            number = m_numbersByName.emplace(m_name, m_names.size()).first;
            m_names.push_back(number->first);
        }
        m_pages[id >> pageBits].at(id & pageMask) = number->second;
        return true;
    }

    [[nodiscard]] std::string_view of(std::int64_t id) const {
        const auto page = m_pages.find(id >> pageBits);
        return m_names[page != m_pages.end() ? page->second.at(id & pageMask) : 0];
    }

private:
    static constexpr int pageBits = 6;
    static constexpr std::int64_t pageMask = (1 << pageBits) - 1;
    static constexpr std::size_t mostPages = 300'000;
    static constexpr std::size_t longestNameBytes = 256;

    std::unordered_map<std::int64_t, std::array<std::uint16_t, pageMask + 1>> m_pages;
    std::unordered_map<std::string, std::uint16_t> m_numbersByName;
    std::vector<std::string_view> m_names{""};
    std::string m_name;
};

std::optional<int> countIn(std::string_view text) {
    const auto number = toInteger(text);
    if (!number && !text.empty()) {
        throw InputError(inQuotes(text) + " is no whole number");
    }
    return clampedCount(number);
}

/// Absent for zeros too, which profilers write where they do not know.
std::optional<Extent> extentIn(std::span<const std::string_view> sizes) {
    std::array<std::int64_t, 3> counts{0, 1, 1};
    for (std::size_t i = 0; i < std::min(sizes.size(), counts.size()) && !sizes[i].empty(); ++i) {
        const auto count = toInteger(sizes[i]);
        if (!count || *count < 0 || *count > (i == 0 ? INT32_MAX : UINT16_MAX)) {
            throw InputError(inQuotes(sizes[i]) + " is no size of a grid or block");
        }
        counts.at(i) = *count;
    }
    return std::ranges::count(counts, 0) > 0 ? std::nullopt : std::optional(Extent(counts[0], counts[1], counts[2]));
}

/// From "regs:184 static_shared:0 dynamic_shared:49152 grid:256,1,1 block:64,1,1 occ_pct:12.5".
LaunchShape shapeIn(std::string_view details) {
    const std::vector<std::string_view> words = split(details, " \n");
    const auto value = [&words](std::string_view key) {
        const auto found = std::ranges::find_if(words, [key](std::string_view word) { return word.starts_with(key); });
        return found != words.end() ? found->substr(key.size()) : "";
    };
    return {.threads = extentIn(split(value("block:"), ",")),
            .grid = extentIn(split(value("grid:"), ",")),
            .registers = countIn(value("regs:")),
            .staticSharedBytes = countIn(value("static_shared:")).value_or(0),
            .dynamicSharedBytes = countIn(value("dynamic_shared:"))};
}

/// These operations call code from outside, and a command buffer holds any kind, so there only the name tells.
bool isMadeByXla(std::string_view operation, std::string_view kernel) {
    if (operation.starts_with("command_buffer")) {
        return !contains(kernel, "(") && (contains(kernel, "fusion") || kernel.starts_with("wrapped_"));
    }
    constexpr std::array callers{"custom"sv, "pallas"sv, "ffi_call"sv, "triton_kernel_call"sv, "mosaic"sv};
    return !operation.empty() && std::ranges::none_of(callers, [operation](std::string_view caller) {
        return operation.starts_with(caller);
    });
}

Device deviceOf(const TraceDeviceProperties& properties, int ordinal) {
    // clang-format off
    constexpr auto keys = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"totalGlobalMem",              "global_memory_bytes"},
        {"computeMajor",                "compute_capability_major"},
        {"computeMinor",                "compute_capability_minor"},
        {"maxThreadsPerBlock",          "max_threads_per_block"},
        {"maxThreadsPerMultiprocessor", "max_threads_per_sm"},
        {"regsPerBlock",                "max_registers_per_block"},
        {"regsPerMultiprocessor",       "registers_per_sm"},
        {"sharedMemPerBlock",           "shared_per_block_bytes"},
        {"sharedMemPerBlockOptin",      "shared_per_block_optin_bytes"},
        {"sharedMemPerMultiprocessor",  "shared_per_sm_bytes"},
        {"numSms",                      "multiprocessors"},
    });
    // clang-format on
    Device device(DeviceSource::File, ordinal);
    for (const auto& [theirs, ours] : keys) {
        const auto found = properties.find(theirs);
        if (const auto number = found != properties.end() ? toInteger(found->second) : std::nullopt) {
            device.set(ours, *number);
        }
    }
    if (const auto name = properties.find("name"); name != properties.end()) {
        device.set("name", shortened(name->second, 256));
    }
    device.complete();
    return device;
}

enum class EventKind : std::uint8_t { Other, Kernel, Copy, Fill, AmdCall };

EventKind kindOf(const TraceEvent& event) {
    const std::string_view category = event[Category];
    if (category == "kernel"sv || category == "Kernel"sv || !event[KernelDetails].empty()) {
        return EventKind::Kernel;
    }
    if (category == "gpu_memcpy"sv || category == "Memcpy"sv || !event[CopyDetails].empty()) {
        return EventKind::Copy;
    }
    if (category == "gpu_memset"sv || category == "Memset"sv) {
        return EventKind::Fill;
    }
    return category.starts_with("cuda_") && event[Name].starts_with("hip") ? EventKind::AmdCall : EventKind::Other;
}

class TraceReader {
public:
    TraceReader(const InputFile& input, Sink& sink) : m_input(input), m_sink(sink) {}

    void read() {
        const Stream text = readAhead(decoded(limited(m_input.stream(), input_limits::traceBytes, "bytes of trace")));
        try {
            readTraceEvents(
                text, {[](const TraceEvent& event) { return kindOf(event) != EventKind::Other || hostTypeOf(event); },
                       std::bind_front(&TraceReader::take, this), std::bind_front(&TraceReader::describe, this),
                       [this](std::int64_t rank) { m_trace.recorder.setRank(rank); },
                       std::bind_front(&TraceReader::finish, this)});
        } catch (const InputError& error) {
            if (m_trace.isAmd || (m_hasAddedOne && m_trace.recorder.calls() == 0)) {
                throw;
            }
            if (const std::int64_t calls = m_trace.recorder.calls(); calls > 0) {
                m_sink.fail(m_input.name, fmt::format("{}; only the {} before that {} counted", error.what(),
                                                      calls == 1 ? "launch" : formatCount(calls) + " launches",
                                                      calls == 1 ? "is" : "are"));
                finish(0);
            } else if (m_input.isChosen || m_trace.isFromPytorch) {
                throw InputError(fmt::format("{}, before its first kernel", error.what()));
            }
        }
    }

private:
    struct Trace {
        ProfileRecorder recorder;
        Operators operators;
        bool isFromPytorch = false;
        bool isFromXla = false;
        bool isAmd = false;
    };

    [[noreturn]] void refuseAmd(const std::optional<std::string>& byName = std::nullopt) {
        m_trace.isAmd = true;
        throw InputError(fmt::format("{}. On one of those, record: {}",
                                     byName.value_or("it is a trace of an AMD GPU, and Warpfit models only NVIDIA's"),
                                     recordingCommand));
    }

    void describe(const TraceDeviceProperties& properties) {
        const auto text = [&properties](std::string_view key) {
            const auto found = properties.find(key);
            return found != properties.end() ? found->second : "";
        };
        if (const auto refusal = otherVendorRefusal(text("name")); refusal || text("warpSize") == "64") {
            refuseAmd(refusal);
        }
        m_trace.isFromPytorch = true;
        if (const auto id = toInteger(text("id")); id && *id >= 0 && *id < input_limits::devicesPerFile) {
            m_trace.recorder.describeGpu(*id, deviceOf(properties, static_cast<int>(*id)));
        }
    }

    void take(const TraceEvent& event) {
        switch (kindOf(event)) {
        case EventKind::Kernel: takeKernel(event); break;
        case EventKind::Copy: takeTransfer(event, GpuEvent::Type::Copy); break;
        case EventKind::Fill: takeTransfer(event, GpuEvent::Type::Fill); break;
        case EventKind::AmdCall: refuseAmd();
        case EventKind::Other:
            if (event[Category] == "cpu_op"sv || event[Category] == "Operator"sv) {
                takeOperator(event);
            }
            if (const auto type = hostTypeOf(event)) {
                addHostEvent(event, *type, m_trace.recorder);
            }
        }
    }

    void takeTransfer(const TraceEvent& event, GpuEvent::Type type) {
        m_trace.recorder.addTransfer(gpuOf(event),
                                     {.size = toInteger(event[Bytes]).value_or(0),
                                      .correlation = correlationOf(event),
                                      .type = type,
                                      .copy = copyKindIn(event[Name])},
                                     microsecondsToNs(event[StartMicroseconds]),
                                     microsecondsToNs(event[DurationMicroseconds]).value_or(0));
    }

    void takeOperator(const TraceEvent& event) {
        m_trace.isFromPytorch = true;
        const auto id = toInteger(event[ExternalId]);
        if (id && *id > 0 && !event[Name].starts_with("ProfilerStep#") && !m_trace.operators.add(*id, event[Name])) {
            m_trace.recorder.note("The trace has too many operators to name all of them.");
        }
    }

    static std::int64_t gpuOf(const TraceEvent& event) {
        return toInteger(event[event[Gpu].empty() ? ProcessId : Gpu]).value_or(0);
    }

    void takeKernel(const TraceEvent& event) {
        RecordedLaunch& launch = m_launch;
        launch.name = event[Name];
        launch.startNs = microsecondsToNs(event[StartMicroseconds]);
        launch.durationNs = microsecondsToNs(event[DurationMicroseconds]);
        try {
            if (event[KernelDetails].empty()) {
                m_trace.isFromPytorch = true;
                launch.shape = {.threads = extentIn(std::span(event.texts).subspan(BlockX, 3)),
                                .grid = extentIn(std::span(event.texts).subspan(GridX, 3)),
                                .registers = countIn(event[Registers]),
                                .dynamicSharedBytes = countIn(event[SharedBytes])};
                launch.operatorName = m_trace.operators.of(toInteger(event[ExternalId]).value_or(0));
                launch.isFromLibrary = launch.operatorName.starts_with("aten::");
            } else {
                m_trace.isFromXla = true;
                launch.shape = shapeIn(event[KernelDetails]);
                const std::string_view operation = event[HloOperation];
                // A command buffer is a CUDA graph of many operations.
                launch.operatorName = operation.starts_with("command_buffer") ? "" : operation;
                launch.isFromLibrary = isMadeByXla(operation, launch.name);
            }
        } catch (const InputError& error) {
            m_trace.recorder.leaveOut(error.what());
            return;
        }
        m_trace.recorder.add(gpuOf(event), launch, {.correlation = correlationOf(event)});
    }

    void finish(std::int64_t events) {
        Trace trace = std::exchange(m_trace, {});
        if (trace.recorder.calls() == 0 && !trace.isFromPytorch && !trace.isFromXla &&
            (!m_input.isChosen || events == 0)) {
            // Compilers and build tools write this format too.
            return;
        }
        if (trace.recorder.calls() == 0) {
            trace.recorder.note(
                fmt::format("{} has no GPU kernels: only the CPU was profiled, or CUPTI could not start. Record: {}",
                            std::filesystem::path(m_input.name).filename().string(), recordingCommand));
        } else if (trace.isFromXla && events >= mostXlaEvents) {
            m_sink.addGap(m_input.name,
                          "JAX keeps about a million events in this file, so later kernels may be missing; "
                          "trace fewer steps");
        }
        m_hasAddedOne = true;
        m_sink.addProfile(m_input, std::move(trace.recorder),
                          std::string(trace.isFromXla ? "JAX trace" : pytorchTrace));
    }

    const InputFile& m_input;
    Sink& m_sink;
    Trace m_trace;
    bool m_hasAddedOne = false;
    RecordedLaunch m_launch; ///< Reused, for its name's memory.
};

} // namespace

bool isChromeTrace(std::string_view head) {
    head = trimmed(head);
    if (head.starts_with('[')) {
        return trimmed(head.substr(1)).starts_with('{') && contains(head, "\"ph\"");
    }
    return head.starts_with('{') && contains(head, "\"traceEvents\"");
}

void readChromeTrace(const InputFile& input, Sink& sink) {
    if (!input.isChosen && input.path.filename() == "perfetto_trace.json.gz") {
        sink.passOver(input.name, "it is JAX's copy of the trace beside it");
        return;
    }
    TraceReader(input, sink).read();
}

} // namespace warpfit
