#include "warpfit/record/collector.hpp"

#include "warpfit/profile/recorded_launch.hpp"
#include "warpfit/record/payload.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace warpfit {
namespace {

// Half a second of the fastest graphs: far more than one process's records lag behind another's.
constexpr std::size_t mostOpenIntervals = 500'000;
constexpr std::size_t mostRecordingProblems = 8;
// These keep a recording within what its reader takes.
constexpr std::size_t mostRecordedKernels = 50'000;
constexpr std::int64_t mostRecordedSymbolBytes = input_limits::profileNameBytes / 2;

std::optional<std::pair<std::int64_t, std::int64_t>> timesOf(const messages::Interval& interval) {
    const auto [startNs, endNs] = interval;
    if (startNs == 0 || startNs > latestStartNs || endNs < startNs || endNs - startNs > longestCallNs) {
        return std::nullopt;
    }
    return std::pair<std::int64_t, std::int64_t>(startNs, endNs);
}

Device sentDevice(std::string_view payload) {
    const auto gpu = takeFixed<messages::Gpu>(payload);
    Device device;
    device.set("name", std::string(payload));
    device.set("uuid", fmt::format("{:02x}", fmt::join(gpu.uuid, "")));
    device.set("compute_capability_major", std::int64_t{gpu.major});
    device.set("compute_capability_minor", std::int64_t{gpu.minor});
    device.set("multiprocessors", std::int64_t{gpu.multiprocessors});
    device.complete();
    return device;
}

bool hasSameUuid(const Device& listed, const Device& sent) {
    const auto uuid = sent.text("uuid");
    // A GPU that was hidden from the snapshot has too few figures there.
    return uuid && listed.number("multiprocessors") && listed.capability() &&
           replaced(listed.text("uuid").value_or(""), "-", "").ends_with(*uuid);
}

LaunchShape sentShape(const messages::Shape& sent) {
    const auto sentExtent = [](const auto& sizes) {
        return sizes[0] > 0 ? std::optional(Extent(sizes[0], sizes[1], sizes[2])) : std::nullopt;
    };
    return {.threads = sentExtent(sent.threads),
            .grid = sentExtent(sent.grid),
            .cluster = sentExtent(sent.cluster),
            .registers = sent.registers,
            .staticSharedBytes = sent.staticSharedBytes,
            .dynamicSharedBytes = sent.dynamicSharedBytes,
            .carveoutPercent = sent.carveoutPercent >= 0 && sent.carveoutPercent <= 100
                                   ? std::optional(sent.carveoutPercent)
                                   : carveoutOfCacheConfiguration(sent.cacheConfiguration)};
}

bool isPlausibleShape(const messages::Shape& shape) {
    const auto isExtent = [](const auto& sizes, std::int64_t mostAcross) {
        return std::ranges::all_of(sizes, [](auto size) { return size > 0; }) &&
               std::cmp_less_equal(std::max(sizes[1], sizes[2]), mostAcross);
    };
    constexpr std::int64_t mostGridRows = 65535;
    return isExtent(shape.grid, mostGridRows) && isExtent(shape.threads, mostGridRows) &&
           (shape.cluster[0] == 0 || isExtent(shape.cluster, mostGridRows)) && shape.registers >= 0 &&
           shape.staticSharedBytes >= 0 && shape.dynamicSharedBytes >= 0;
}

} // namespace

Collector::Collector(Recording settings, const std::optional<std::filesystem::path>& codeFolder, Capturer* capturer)
    : m_recording(std::move(settings)), m_codeFolder(codeFolder), m_capturer(capturer) {
    if (codeFolder) {
        m_recording.codeFolder = codeFolder->filename().string();
    }
    if (codeFolder || capturer != nullptr) {
        m_keeper.emplace();
    }
}

bool Collector::take(int process, std::string_view bytes) {
    const auto [place, isNew] = m_processes.try_emplace(process);
    Process& sender = place->second;
    sender.number = process;
    if (isNew) {
        sender.serial = static_cast<std::uint32_t>(m_recording.processes.all++);
    }
    std::string_view unread = sender.unread.append(bytes);
    std::size_t awaitedBytes = 0;
    try {
        while (unread.size() >= sizeof(messages::Header)) {
            std::string_view rest = unread;
            const auto header = takeFixed<messages::Header>(rest);
            input_limits::check(header.payloadBytes, input_limits::cubinBytes, "bytes in a message");
            if (rest.size() < header.payloadBytes) {
                awaitedBytes = sizeof header + header.payloadBytes;
                break;
            }
            takeMessage(sender, header.kind, rest.substr(0, header.payloadBytes));
            unread = rest.substr(header.payloadBytes);
        }
    } catch (const InputError& error) {
        fail(sender, fmt::format("the recorder's messages were damaged: {}", error.what()));
        return false;
    }
    // A cubin gets its room at once, and gives it back.
    if (unread.size() < sender.unread.size()) {
        std::string(unread).swap(sender.unread);
    }
    if (awaitedBytes > sender.unread.capacity()) {
        sender.unread.reserve(awaitedBytes + bytes.size());
    }
    return true;
}

void Collector::close(int process) {
    if (m_capturer != nullptr) {
        m_capturer->close(process);
    }
    if (const auto closed = m_processes.extract(process);
        closed && !closed.mapped().hasEnded && !closed.mapped().isCaughtUp) {
        ++m_recording.processes.cutShort;
    }
}

void Collector::takeMessage(Process& process, messages::Kind kind, std::string_view payload) {
    using enum messages::Kind;
    ProcessCounts& counts = m_recording.processes;
    switch (kind) {
    case Started: m_recording.cuptiVersion = takeFixed<std::uint32_t>(payload); return;
    case Failed: fail(process, std::string(payload)); return;
    case Gpu: {
        const Device device = sentDevice(payload);
        process.devicesByOrdinal[takeFixed<messages::Gpu>(payload).ordinal] = device;
        return;
    }
    case GreenContext: takeGreenContext(process, takeFixed<messages::GreenContext>(payload)); return;
    case CaughtUp:
    case Behind: process.isCaughtUp = kind == CaughtUp; return;
    case Code: takeCode(process, payload); return;
    case Name: takeName(process, payload); return;
    case Launch: takeLaunch(process, takeFixed<messages::Launch>(payload)); return;
    case Copy: takeCopy(process, takeFixed<messages::Copy>(payload)); return;
    case Call: {
        const auto interval = takeFixed<messages::Interval>(payload);
        takeCall(process, interval, payload);
        return;
    }
    case Dropped: m_recording.droppedRecords += takeFixed<std::int64_t>(payload); return;
    case ProfilerRefused: ++counts.ownProfilerRefused; break;
    case ProfilerWasFirst: ++counts.ownProfilerWasFirst; break;
    case ProfilerTookOver: ++counts.ownProfilerTookOver; break;
    case Ended: break;
    case Module:
    case Work:
    case Update:
    case Step:
    case Edges:
    case Offer:
    case Ran:
    case Paused: takeCapturing(process, kind, payload); return;
    default: throw InputError("one is of no known kind");
    }
    process.hasEnded = true;
}

void Collector::takeCapturing(Process& process, messages::Kind kind, std::string_view payload) {
    if (m_capturer == nullptr || !m_keeper) {
        throw InputError("one is about a capture that was not asked for");
    }
    const CodeKeeper& keeper = *m_keeper;
    if (kind == messages::Kind::Offer) {
        const auto offer = takeFixed<messages::Offer>(payload);
        const std::size_t device = deviceOf(process, static_cast<std::uint32_t>(offer.ordinal));
        m_capturer->takeOffer(
            process.number, offer,
            {process.code, keeper, m_recording.host.devices[device], m_recording.skipNs == 0 || process.isInSpan});
    } else if (kind == messages::Kind::Paused) {
        const auto pause = takeFixed<messages::Interval>(payload);
        if (pause.endNs == 0) {
            process.pauseEndsByStart[pause.startNs] = UINT64_MAX;
        } else if (!process.pauseEndsByStart.empty()) {
            process.pauseEndsByStart.rbegin()->second = pause.endNs;
        }
        takeCall(process, pause, capturePause);
        if (const auto times = timesOf(pause)) {
            for (const auto& [ordinal, gpu] : process.gpusByOrdinal) {
                m_busyTimes[gpu].addOverhead(times->first, times->second);
            }
        }
    } else {
        m_capturer->takeMessage(process.number, kind, payload);
    }
}

void Collector::fail(Process& process, std::string problem) {
    m_recording.processes.failed += std::exchange(process.hasFailed, true) ? 0 : 1;
    process.hasEnded = true;
    addProblem(std::move(problem));
}

void Collector::addProblem(std::string problem) {
    std::vector<std::string>& problems = m_recording.problems;
    if (problems.size() < mostRecordingProblems && std::ranges::count(problems, problem) == 0) {
        problems.push_back(std::move(problem));
    }
}

void Collector::takeCode(Process& process, std::string_view payload) {
    const auto loadedNs = takeFixed<std::uint64_t>(payload);
    try {
        const std::string name = process.code.add(payload, loadedNs);
        if (m_keeper) {
            m_keeper->hold(name, payload);
        }
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): it matters only if it is launched, and shows then
    }
}

void Collector::takeGreenContext(Process& process, const messages::GreenContext& context) {
    if (context.multiprocessors > 0 &&
        process.multiprocessorsByGreenContext.try_emplace(context.id, context.multiprocessors).second) {
        std::erase_if(process.groupsByShape,
                      [&context](const auto& known) { return known.first.context == context.id; });
    }
}

void Collector::takeName(Process& process, std::string_view payload) {
    const auto slot = takeFixed<std::uint32_t>(payload) % messages::nameSlots;
    const std::string_view symbol = payload.substr(0, input_limits::symbolBytes);
    if (!m_numbersBySymbol.contains(symbol) && m_symbols.size() < mostRecordedKernels) {
        const auto number = static_cast<std::uint32_t>(m_symbols.size());
        m_numbersBySymbol.emplace(m_symbols.emplace_back(symbol), number);
    }
    if (const auto found = m_numbersBySymbol.find(symbol); found != m_numbersBySymbol.end()) {
        process.symbolsBySlot[slot] = found->second;
    } else {
        process.symbolsBySlot.erase(slot);
    }
}

bool Collector::isInSpan(std::int64_t startNs) const {
    // Another process can bring an earlier kernel than the first that came.
    const std::int64_t sinceFirstNs = std::max<std::int64_t>(0, startNs - m_firstStartNs.value_or(startNs));
    return sinceFirstNs >= m_recording.skipNs &&
           (!m_recording.durationNs || sinceFirstNs - m_recording.skipNs < *m_recording.durationNs);
}

void Collector::takeLaunch(Process& process, messages::Launch launch) {
    const auto times = timesOf(launch.interval);
    if (times) {
        m_firstStartNs = m_firstStartNs.value_or(times->first);
        process.isInSpan = isInSpan(times->first);
        m_isSpanOver |= !process.isInSpan && times->first - *m_firstStartNs > m_recording.skipNs;
    }
    if (!process.isInSpan && (m_recording.skipNs > 0 || m_recording.durationNs)) {
        ++m_recording.launchesOutside;
        return;
    }
    const auto place = groupOf(process, launch);
    if (!place) {
        ++m_recording.droppedRecords;
        return;
    }
    RecordedGroup& group = m_recording.groups[*place];
    group.tally += {1, times ? 1 : 0, times ? times->second - times->first : 0};
    if (times) {
        if (m_recording.skipNs == 0 && process.launchedKernels.insert(group.kernel).second) {
            m_busyTimes[group.gpu].markFirstLaunch(times->first);
        }
        m_busyTimes[group.gpu].add(times->first, times->second);
        m_timeline.add({.startNs = times->first,
                        .endNs = times->second,
                        .size = group.shape.grid ? group.shape.grid->count() : 0,
                        .kernel = static_cast<std::uint32_t>(group.kernel),
                        .correlation = static_cast<std::uint32_t>(launch.correlation),
                        .process = process.serial,
                        .gpu = static_cast<std::uint16_t>(group.gpu)});
        if (m_capturer != nullptr && group.shape.grid) {
            m_capturer->takeLaunch(process.number, *place, m_recording.kernels[group.kernel].symbol, launch);
        }
    }
}

void Collector::takeCopy(Process& process, const messages::Copy& copy) {
    if (const auto later = process.pauseEndsByStart.upper_bound(copy.interval.startNs);
        later != process.pauseEndsByStart.begin() && copy.interval.startNs < std::prev(later)->second) {
        return;
    }
    // Loading data before the first kernel is no part of the span.
    if (const auto times = timesOf(copy.interval);
        times && m_firstStartNs && times->first >= *m_firstStartNs && isInSpan(times->first)) {
        const std::size_t gpu = gpuOf(process, static_cast<std::uint32_t>(copy.ordinal));
        m_busyTimes[gpu].addCopy(copy.isFill != 0 ? 0 : times->second - times->first);
        m_timeline.add({.startNs = times->first,
                        .endNs = times->second,
                        .size = static_cast<std::int64_t>(copy.bytes),
                        .process = process.serial,
                        .gpu = static_cast<std::uint16_t>(gpu),
                        .type = copy.isFill != 0 ? GpuEvent::Type::Fill : GpuEvent::Type::Copy,
                        .copy = copyKindOf(copy.isFill != 0 ? 0 : copy.direction, copy.isPageable != 0)});
    }
}

void Collector::takeCall(const Process& process, const messages::Interval& interval, std::string_view function) {
    // An asynchronous copy that takes longer has blocked.
    constexpr std::int64_t longestQueueingNs = 50'000;
    const auto times = timesOf(interval);
    // Calls arrive before the kernels around them, so only the span's end can be told yet.
    if (times && (!m_isSpanOver || isInSpan(times->first)) &&
        (!contains(function, "Async") || times->second - times->first > longestQueueingNs)) {
        m_timeline.add(
            {.startNs = times->first, .endNs = times->second, .type = HostSpan::Type::Wait, .process = process.serial},
            function);
    }
}

std::size_t Collector::deviceOf(Process& process, std::uint32_t ordinal) {
    const Device& sent = process.devicesByOrdinal[ordinal];
    std::vector<Device>& devices = m_recording.host.devices;
    const std::size_t device =
        std::ranges::find_if(devices, [&sent](const Device& each) { return each == sent || hasSameUuid(each, sent); }) -
        devices.begin();
    if (device == devices.size()) {
        input_limits::check(device + 1, input_limits::devicesPerFile, "GPUs");
        devices.push_back(sent);
    }
    return device;
}

std::size_t Collector::gpuOf(Process& process, std::uint32_t ordinal) {
    if (const auto found = process.gpusByOrdinal.find(ordinal); found != process.gpusByOrdinal.end()) {
        return found->second;
    }
    const std::size_t device = deviceOf(process, ordinal);
    std::vector<RecordedGpu>& gpus = m_recording.gpus;
    const std::size_t gpu = std::ranges::find(gpus, device, &RecordedGpu::device) - gpus.begin();
    if (gpu == gpus.size()) {
        gpus.push_back({device});
        m_busyTimes.emplace_back(mostOpenIntervals);
    }
    return process.gpusByOrdinal[ordinal] = gpu;
}

std::optional<int> Collector::multiprocessorsOf(Process& process, const messages::Shape& shape) {
    const auto all =
        m_recording.host.devices[m_recording.gpus[gpuOf(process, shape.ordinal)].device].number("multiprocessors");
    // Under MPS, the driver tells a process only of the SMs that it may use.
    auto own = process.devicesByOrdinal[shape.ordinal].number("multiprocessors");
    if (const auto green = process.multiprocessorsByGreenContext.find(shape.context);
        green != process.multiprocessorsByGreenContext.end()) {
        own = green->second;
    }
    return own && *own > 0 && own < all ? std::optional(static_cast<int>(*own)) : std::nullopt;
}

std::optional<std::size_t> Collector::groupOf(Process& process, messages::Launch launch) {
    messages::Shape& shape = launch.shape;
    const auto symbol = process.symbolsBySlot.find(shape.name);
    if (symbol == process.symbolsBySlot.end() || !isPlausibleShape(shape)) {
        return std::nullopt;
    }
    shape.name = symbol->second;
    auto found = process.groupsByShape.find(shape);
    if (found == process.groupsByShape.end() && m_groups.size() >= mostShapesWithGrids) {
        shape.grid = {};
        found = process.groupsByShape.find(shape);
    }
    if (found != process.groupsByShape.end()) {
        return found->second;
    }
    const auto kernel = m_groups.size() < 2 * mostShapesWithGrids ? kernelOf(process, launch) : std::nullopt;
    if (!kernel) {
        return std::nullopt;
    }
    RecordedGroup group{*kernel, gpuOf(process, shape.ordinal), sentShape(shape)};
    group.shape.multiprocessors = multiprocessorsOf(process, shape);
    const auto [place, isNew] =
        m_groups.try_emplace({group.kernel, static_cast<std::int64_t>(group.gpu), group.shape}, m_groups.size());
    if (isNew) {
        m_recording.groups.push_back(group);
    }
    return process.groupsByShape[shape] = place->second;
}

std::optional<std::size_t> Collector::kernelOf(const Process& process, const messages::Launch& launch) {
    const std::string& symbol = m_symbols[launch.shape.name];
    const Kernel* code = process.code.find(symbol, launch);
    const std::pair key(launch.shape.name, code != nullptr ? code->file : "");
    if (const auto found = m_kernelsBySymbolAndCubin.find(key); found != m_kernelsBySymbolAndCubin.end()) {
        return found->second;
    }
    if (m_recording.kernels.size() >= mostRecordedKernels || m_symbolBytes > mostRecordedSymbolBytes) {
        return std::nullopt;
    }
    m_symbolBytes += std::ssize(symbol);
    RecordedKernel& kernel = m_recording.kernels.emplace_back(RecordedKernel{symbol});
    if (code != nullptr) {
        Kernel& loaded = kernel.code.emplace(*code);
        loaded.file.clear();
        if (launch.shape.registers > fewestRegistersInProfiles) {
            loaded.registers = launch.shape.registers;
        }
        try {
            if (m_keeper && m_codeFolder) {
                m_keeper->keep(code->file, *m_codeFolder);
                loaded.file = code->file;
            }
        } catch (const InputError&) {
            addProblem("some code could not be kept, as /tmp or the recording's folder could not be written");
        }
    }
    return m_kernelsBySymbolAndCubin[key] = m_recording.kernels.size() - 1;
}

Recording Collector::recording() {
    Recording recording = m_recording;
    for (std::size_t gpu = 0; gpu < m_busyTimes.size(); ++gpu) {
        Activity& activity = recording.gpus[gpu].activity = m_busyTimes[gpu].activity();
        if (const std::int64_t restNs = recording.durationNs.value_or(0) - activity.spanNs - activity.leftOutNs;
            m_isSpanOver && restNs >= longPauseNs) {
            activity.spanNs += restNs;
            activity.longPausesNs += restNs;
        }
    }
    m_timeline.settle();
    recording.timeline = keptPartOf(m_timeline, recording.gpus.size());
    recording.timeline.isCut |= recording.skipNs > 0;
    recording.processes.stillRunning =
        std::ranges::count_if(m_processes, [](const auto& each) { return !each.second.hasEnded; });
    return recording;
}

} // namespace warpfit
