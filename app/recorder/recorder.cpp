// The library that the driver loads into a recorded program. It only passes CUPTI's records on, and memory that the
// collector asks for: all that could fail, grow or touch a disk happens in the collector's process. It needs nothing
// but libc, and prints nothing.
#include "app/recorder/capture.hpp"
#include "app/recorder/channel.hpp"
#include "app/recorder/cupti.hpp"
#include "app/recorder/symbols.hpp"
#include "app/recorder/worker.hpp"
#include "warpfit/record/cupti_places.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <span>
#include <utility>

namespace warpfit::recorder {
namespace {

using Batch = Channel::Batch;
using messages::Kind;

constexpr int sendPatienceSeconds = 5;
constexpr std::int64_t flushPeriodNs = 100'000'000;
constexpr std::int64_t exitPatienceNs = 10'000'000'000;
constexpr std::size_t smallestBufferBytes = 1024;
constexpr std::size_t largestBufferBytes = 65536;
// Past this recording stops. To refuse a buffer would crash CUPTI before 12.9.
constexpr std::size_t mostLentBytes = std::size_t{256} << 20U;
constexpr std::array recordedKinds{cupti::contextKind, cupti::kernelKind, cupti::copyKind, cupti::peerCopyKind,
                                   cupti::fillKind};

// Nothing here has a destructor, since CUPTI calls back until the process is gone.
cupti::Library api;
Channel channel;
void* subscriber;
pid_t recordedProcess;
sem_t exitRequested;
sem_t finished;
Kind ending; ///< Set before `finished` is posted.
std::atomic<std::size_t> lentBytes;
std::atomic<std::uint64_t> bufferCalls;
std::atomic<bool> hasHadContext;
bool knowsGreenContexts;
bool isWorker;
bool isCaughtUp; ///< As the collector was last told. A Batch guards it.

std::int64_t nowNs(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
}

bool waitFor(sem_t& event, std::int64_t patienceNs) {
    const std::int64_t untilNs = nowNs(CLOCK_REALTIME) + patienceNs;
    const timespec until{untilNs / 1'000'000'000, untilNs % 1'000'000'000};
    while (sem_timedwait(&event, &until) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void reportFailure(const char* what, cupti::Result result) {
    const char* name = "an unknown error";
    api.getResultString(result, &name);
    std::array<char, 256> text{};
    std::snprintf(text.data(), text.size(), "%s with %s", what, name);
    Batch(channel).put(Kind::Failed, text.data());
}

/// CUPTI holds a buffer until its last kernel has ended, and a crash loses it. So slow kernels get small ones.
std::size_t nextBufferBytes() {
    thread_local std::int64_t lastNs = 0;
    thread_local std::size_t bytes = smallestBufferBytes;
    const std::int64_t requestNs = nowNs(CLOCK_MONOTONIC);
    const std::int64_t lastedNs = std::max<std::int64_t>(1, requestNs - lastNs);
    lastNs = requestNs;
    bytes = std::clamp<std::size_t>(bytes * (flushPeriodNs / 2) / lastedNs / smallestBufferBytes * smallestBufferBytes,
                                    smallestBufferBytes, std::min(2 * bytes, largestBufferBytes));
    return bytes;
}

void lendBuffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* mostRecords) {
    const std::size_t wantedBytes = nextBufferBytes();
    *buffer = static_cast<std::uint8_t*>(std::malloc(wantedBytes));
    *bytes = *buffer != nullptr ? wantedBytes : 0;
    *mostRecords = 0;
    lentBytes += *bytes;
    ++bufferCalls;
    if (isWorker) {
        if (Batch batch(channel); std::exchange(isCaughtUp, false)) {
            batch.put(Kind::Behind);
        }
    }
}

void putKernel(Batch& batch, const cupti::KernelRecord& record) {
    const messages::Shape shape{.ordinal = record.device,
                                .name = batch.slotFor(record.name != nullptr ? record.name : ""),
                                .grid = record.grid,
                                .threads = record.threads,
                                .cluster = record.cluster,
                                .registers = record.registers,
                                .staticSharedBytes = record.staticSharedBytes,
                                .dynamicSharedBytes = record.dynamicSharedBytes,
                                .carveoutPercent = record.hasCarveout != 0 ? record.carveoutPercent : -1,
                                .cacheConfiguration = record.cacheConfigurations % 16,
                                .context = record.context,
                                .unused = 0};
    batch.putValue(Kind::Launch, messages::Launch{{record.startNs, record.endNs}, shape, record.correlation});
}

void putRecord(Batch& batch, const cupti::Record* record) {
    if (record->kind == cupti::kernelKind) {
        putKernel(batch, *reinterpret_cast<const cupti::KernelRecord*>(record));
    } else if (record->kind == cupti::copyKind || record->kind == cupti::peerCopyKind ||
               record->kind == cupti::fillKind) {
        const auto& copy = *reinterpret_cast<const cupti::CopyRecord*>(record);
        const bool isPageable =
            copy.sourceMemory == cupti::pageableMemory || copy.targetMemory == cupti::pageableMemory;
        batch.putValue(Kind::Copy, messages::Copy{{copy.startNs, copy.endNs},
                                                  copy.device,
                                                  copy.bytes,
                                                  copy.direction,
                                                  isPageable,
                                                  record->kind == cupti::fillKind});
    } else if (record->kind == cupti::contextKind && knowsGreenContexts) {
        if (const auto& context = *reinterpret_cast<const cupti::ContextRecord*>(record); context.isGreen != 0) {
            batch.putValue(Kind::GreenContext, messages::GreenContext{context.id, context.multiprocessors});
        }
    }
}

void takeBuffer(void* /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t bytes,
                std::size_t usedBytes) {
    ++bufferCalls;
    std::array<const cupti::Record*, 512> records{};
    cupti::Record* record = nullptr;
    for (std::size_t count = records.size(); usedBytes > 0 && count == records.size();) {
        // CUPTI may hold a lock while lendBuffer() waits for the channel, so it is not called with the channel held.
        for (count = 0;
             count < records.size() && api.activityGetNextRecord(buffer, usedBytes, &record) == cupti::success;) {
            records[count++] = record;
        }
        Batch batch(channel);
        for (const cupti::Record* each : std::span(records).first(count)) {
            putRecord(batch, each);
        }
    }
    std::free(buffer);
    lentBytes -= bytes;
}

void flush(std::uint32_t flags) {
    api.activityFlushAll(flags);
    std::size_t dropped = 0;
    api.activityGetNumDroppedRecords(nullptr, 0, &dropped);
    if (dropped > 0) {
        Batch(channel).putValue(Kind::Dropped, std::uint64_t{dropped});
    }
}

void sayIfCaughtUp() {
    if (Batch batch(channel); isWorker && lentBytes == 0 && !std::exchange(isCaughtUp, true)) {
        batch.put(Kind::CaughtUp);
    }
}

/// The process may number its GPUs in its own way.
void describeGpus() {
    constexpr int multiprocessorsAttribute = 16;
    constexpr int majorAttribute = 75;
    constexpr int minorAttribute = 76;
    int (*getCount)(int*) = nullptr;
    int (*getDevice)(int*, int) = nullptr;
    int (*getName)(char*, int, int) = nullptr;
    int (*getUuid)(void*, int) = nullptr;
    int (*getAttribute)(int*, int, int) = nullptr;
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int count = 0;
    if (driver != nullptr && resolve(driver, "cuDeviceGetCount", getCount) &&
        resolve(driver, "cuDeviceGet", getDevice) && resolve(driver, "cuDeviceGetName", getName) &&
        resolve(driver, "cuDeviceGetUuid_v2", getUuid) && resolve(driver, "cuDeviceGetAttribute", getAttribute)) {
        getCount(&count);
    }
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        messages::Gpu gpu{.ordinal = static_cast<std::uint32_t>(ordinal)};
        std::array<char, 256> name{};
        if (int device = 0; getDevice(&device, ordinal) == 0) {
            getName(name.data(), name.size() - 1, device);
            getUuid(gpu.uuid.data(), device);
            getAttribute(&gpu.major, majorAttribute, device);
            getAttribute(&gpu.minor, minorAttribute, device);
            getAttribute(&gpu.multiprocessors, multiprocessorsAttribute, device);
            Batch(channel).putValue(Kind::Gpu, gpu, name.data());
        }
    }
}

void timeCall(const cupti::DriverCall& call) {
    thread_local std::uint64_t startNs = 0;
    std::uint64_t timeNs = 0;
    api.getTimestamp(&timeNs);
    if (call.site != cupti::callReturns) {
        startNs = timeNs;
    } else if (call.name != nullptr) {
        channel.putLater(Kind::Call, {bytesOf(messages::Interval{std::exchange(startNs, 0), timeNs}), call.name});
    }
}

void onDriverCall(std::uint32_t id, const cupti::DriverCall& call) {
    const bool waits = std::ranges::count(cupti::waitingCalls, id) > 0;
    if (!waits && std::ranges::count(cupti::holdingCalls, id) == 0) {
        onCallWhileCapturing(id, call);
        return;
    }
    timeCall(call);
    // A worker waits for its results before it hands them over and ends.
    if (waits && isWorker && call.site == cupti::callReturns && lentBytes > 0 && getpid() == recordedProcess) {
        flush(0);
        sayIfCaughtUp();
    }
}

void timeCalls(bool isOn) {
    for (const std::uint32_t id : cupti::waitingCalls) {
        api.enableCallback(isOn || isWorker ? 1 : 0, subscriber, cupti::driverDomain, id);
    }
    for (const std::uint32_t id : cupti::holdingCalls) {
        api.enableCallback(isOn ? 1 : 0, subscriber, cupti::driverDomain, id);
    }
}

void onEvent(void* /*user*/, int domain, std::uint32_t id, const void* data) {
    if (domain == cupti::driverDomain) {
        onDriverCall(id, *static_cast<const cupti::DriverCall*>(data));
    } else if (domain == cupti::stateDomain) {
        reportFailure("CUPTI gave up", static_cast<const cupti::Notification*>(data)->result);
    } else if (id == cupti::contextCreated) {
        describeGpus();
        hasHadContext = true;
    } else if (const cupti::Module* module = static_cast<const cupti::Resource*>(data)->module;
               module != nullptr && module->cubin != nullptr) {
        std::uint64_t loadedNs = 0;
        api.getTimestamp(&loadedNs);
        Batch(channel).putValue(Kind::Code, loadedNs, {module->cubin, module->cubinBytes});
        noteLoadedCode(loadedNs);
    }
}

bool hasThreadBuffers() {
    std::uint8_t isOn = 0;
    std::size_t size = sizeof isOn;
    api.activityGetAttribute(cupti::perThreadBuffersAttribute, &size, &isOn);
    return isOn != 0;
}

/// False if another profiler has replaced the buffer callbacks, which CUPTI allows and does not announce.
bool flushAndCheckOwnership(bool isExiting) {
    const std::uint64_t callsBefore = bufferCalls;
    flush(isExiting ? cupti::forcedFlush : 0);
    if (bufferCalls != callsBefore || !hasHadContext) {
        return true;
    }
    // A forced flush returns every buffer, so these went to someone else.
    if (isExiting && lentBytes > 0) {
        return false;
    }
    // A record that is made on purpose needs a new buffer, unless it can join a long kernel's in a shared one.
    if (lentBytes > 0 && !hasThreadBuffers()) {
        return true;
    }
    // A device's record takes a millisecond, but is there when the last context has gone.
    for (const int kind : {cupti::contextKind, cupti::deviceKind}) {
        const cupti::Result result = api.activityEnableAndDump(kind);
        if (kind == cupti::deviceKind) {
            api.activityDisable(kind);
        }
        if (result != cupti::success || bufferCalls != callsBefore) {
            api.activityFlushAll(0);
            return true;
        }
    }
    return false;
}

void stopRecording() {
    for (const int kind : recordedKinds) {
        api.activityDisable(kind);
    }
    stopCapturing();
    timeCalls(false);
    api.enableCallback(0, subscriber, cupti::resourceDomain, cupti::moduleLoaded);
}

/// Returns how it ended.
Kind flushUntilDone() {
    bool isRecording = true;
    while (true) {
        const bool isExiting = waitFor(exitRequested, flushPeriodNs);
        if (!flushAndCheckOwnership(isExiting)) {
            return Kind::ProfilerTookOver;
        }
        if (isExiting || (!isRecording && lentBytes == 0)) {
            return Kind::Ended;
        }
        sayIfCaughtUp();
        const bool isOverrun = isRecording && lentBytes > mostLentBytes;
        if (isOverrun) {
            Batch(channel).put(Kind::Failed, "CUPTI held back over 256 MiB of records, so recording stopped");
        }
        if (isOverrun || (isRecording && !channel.isWanted())) {
            isRecording = false;
            stopRecording();
        }
    }
}

void* runFlusher(void* /*unused*/) {
    ending = flushUntilDone();
    Batch(channel).put(ending);
    sem_post(&finished);
    return nullptr;
}

/// The flusher does the work, so that an exit from inside CUDA, as by a signal handler, cannot deadlock.
void finishAtExit() {
    if (getpid() != recordedProcess) {
        return;
    }
    sem_post(&exitRequested);
    // The only trace of a profiler that was turned away is the last error of its thread, and CUPTI 13 leaves none.
    if (waitFor(finished, exitPatienceNs) && ending == Kind::Ended &&
        api.getLastError() == cupti::multipleSubscribers) {
        Batch(channel).put(Kind::ProfilerRefused);
    }
}

bool startFlusher() {
    sem_init(&exitRequested, 0, 0);
    sem_init(&finished, 0, 0);
    // The program's signals are for its own threads.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread{};
    const bool hasStarted = pthread_create(&thread, nullptr, runFlusher, nullptr) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return hasStarted && pthread_detach(thread) == 0 && std::atexit(finishAtExit) == 0;
}

cupti::Result startCupti() {
    cupti::Result result = api.subscribe(&subscriber, onEvent, nullptr);
    if (result == cupti::success) {
        for (const std::uint32_t id : {cupti::contextCreated, cupti::moduleLoaded}) {
            api.enableCallback(1, subscriber, cupti::resourceDomain, id);
        }
        api.enableCallback(1, subscriber, cupti::stateDomain, cupti::fatalError);
        timeCalls(true);
        result = api.activityRegisterCallbacks(lendBuffer, takeBuffer);
    }
    for (const int kind : recordedKinds) {
        if (result == cupti::success) {
            result = api.activityEnable(kind);
        }
    }
    return result;
}

void start() {
    const char* address = std::getenv(messages::socketVariable);
    if (address == nullptr || recordedProcess != 0 || !channel.connect(address, sendPatienceSeconds) ||
        !channel.isWanted()) {
        return;
    }
    recordedProcess = getpid();
    pthread_atfork(nullptr, nullptr, [] { channel.abandon(); });
    std::uint32_t version = 0;
    if (!cupti::load(api) || api.getVersion(&version) != cupti::success || !isKnownCupti(version)) {
        Batch(channel).put(Kind::Failed, "no CUPTI of CUDA 12 or 13 could be loaded");
        return;
    }
    knowsGreenContexts = version >= cupti::greenContextsVersion;
    isWorker = isWorkerProcess();
    Batch(channel).putValue(Kind::Started, version);
    if (const cupti::Result result = startCupti(); result == cupti::multipleSubscribers) {
        Batch(channel).put(Kind::ProfilerWasFirst);
    } else if (result != cupti::success) {
        reportFailure("CUPTI did not start", result);
    } else if (!startFlusher()) {
        stopRecording();
        Batch(channel).put(Kind::Failed, "no thread could be started");
    } else {
        startCapturing(api, subscriber, channel);
    }
}

} // namespace
} // namespace warpfit::recorder

// NOLINTNEXTLINE(readability-identifier-naming): the driver calls it by this name
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
    warpfit::recorder::start();
    return 1;
}
