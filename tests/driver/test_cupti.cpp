// A libcupti.so.13 for tests. test_program makes its records through the functions at the end.
//   TEST_CUPTI_VERSION       what cuptiGetVersion gives; below 130000 it behaves as CUPTI 12
//   TEST_CUPTI_ENABLE_ERROR  what cuptiActivityEnable returns
#include "app/recorder/cupti.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

using namespace warpfit::cupti;

namespace {

// Longer than the part that the recorder knows, as the real ones are.
constexpr std::size_t recordBytes = 224;

constexpr int firstToTakeNoBuffer = 27;

struct Buffer {
    std::uint8_t* start = nullptr;
    std::size_t bytes = 0;
    std::size_t usedBytes = 0;
};

struct State {
    std::recursive_mutex mutex;
    Callback callback = nullptr;
    std::set<std::uint32_t> events;
    std::set<std::uint32_t> calls;
    BufferRequest request = nullptr;
    BufferReturn giveBack = nullptr;
    std::set<int> kinds;
    Buffer open;
    bool holdsBuffers = false;
    std::vector<Buffer> held;
    std::atomic<bool> hasContext = false;
    std::size_t dropped = 0;
    std::uint64_t nowNs = 1'000'000'000;
};

// Never destroyed, since the recorder calls at exit.
State& state = *new State;
thread_local Result lastError = success;

int setting(const char* name, int usual) {
    const char* value = std::getenv(name);
    return value != nullptr ? static_cast<int>(std::strtol(value, nullptr, 10)) : usual;
}

int version() {
    return setting("TEST_CUPTI_VERSION", 130001);
}

bool isCupti12() {
    return version() < 130000;
}

/// To whoever has the callbacks now, which need not be who lent the buffer.
void deliver() {
    if (const Buffer full = std::exchange(state.open, {}); state.holdsBuffers) {
        state.held.push_back(full);
    } else if (full.start != nullptr) {
        state.giveBack(nullptr, 0, full.start, full.bytes, full.usedBytes);
    }
}

template <typename AnyRecord>
void addRecord(const AnyRecord& record) {
    const std::scoped_lock lock(state.mutex);
    Buffer& open = state.open;
    if (!state.kinds.contains(record.kind)) {
        return;
    }
    if (open.usedBytes + recordBytes > open.bytes) {
        deliver();
        std::size_t mostRecords = 0;
        state.request(&open.start, &open.bytes, &mostRecords);
    }
    if (open.start == nullptr) {
        if (version() < firstToTakeNoBuffer) {
            std::abort();
        }
        ++state.dropped;
        return;
    }
    std::memcpy(open.start + open.usedBytes, &record, sizeof record);
    open.usedBytes += recordBytes;
}

void notify(std::uint32_t id, const Module* module) {
    if (const Resource resource{.module = module}; state.events.contains(id)) {
        state.callback(nullptr, resourceDomain, id, &resource);
    }
}

} // namespace

extern "C" {

Result cuptiGetVersion(std::uint32_t* number) {
    *number = version();
    return success;
}

Result cuptiGetResultString(Result /*result*/, const char** text) {
    *text = "CUPTI_ERROR_OF_THE_TEST";
    return success;
}

Result cuptiGetLastError() {
    return std::exchange(lastError, success);
}

Result cuptiGetTimestamp(std::uint64_t* nowNs) {
    *nowNs = state.nowNs;
    return success;
}

Result cuptiSubscribe(void** /*subscriber*/, Callback callback, void* /*user*/) {
    if (state.callback != nullptr) {
        if (isCupti12()) {
            lastError = multipleSubscribers;
        }
        return multipleSubscribers;
    }
    state.callback = callback;
    return success;
}

Result cuptiEnableCallback(std::uint32_t isOn, void* /*subscriber*/, int domain, std::uint32_t id) {
    if (domain == resourceDomain && isOn != 0) {
        state.events.insert(id);
    } else if (domain == driverDomain) {
        state.calls.insert(id);
    }
    return success;
}

Result cuptiActivityRegisterCallbacks(BufferRequest request, BufferReturn giveBack) {
    const std::scoped_lock lock(state.mutex);
    state.request = request;
    state.giveBack = giveBack;
    return success;
}

Result cuptiActivityEnable(int kind) {
    const std::scoped_lock lock(state.mutex);
    state.kinds.insert(kind);
    return setting("TEST_CUPTI_ENABLE_ERROR", success);
}

Result cuptiActivityEnableAndDump(int kind) {
    cuptiActivityEnable(kind);
    if (kind != contextKind || state.hasContext) {
        addRecord(ContextRecord{.kind = kind});
    }
    return success;
}

Result cuptiActivityDisable(int kind) {
    const std::scoped_lock lock(state.mutex);
    state.kinds.erase(kind);
    return success;
}

Result cuptiActivityGetAttribute(int /*attribute*/, std::size_t* /*bytes*/, void* value) {
    *static_cast<std::uint8_t*>(value) = isCupti12() ? 0 : 1;
    return success;
}

Result cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t usedBytes, Record** record) {
    constexpr Result noMore = 12;
    std::uint8_t* next = *record != nullptr ? reinterpret_cast<std::uint8_t*>(*record) + recordBytes : buffer;
    *record = reinterpret_cast<Record*>(next);
    return next < buffer + usedBytes ? success : noMore;
}

Result cuptiActivityGetNumDroppedRecords(void* /*context*/, std::uint32_t /*stream*/, std::size_t* dropped) {
    const std::scoped_lock lock(state.mutex);
    *dropped = std::exchange(state.dropped, 0);
    return success;
}

Result cuptiActivityFlushAll(std::uint32_t /*flags*/) {
    const std::scoped_lock lock(state.mutex);
    deliver();
    return success;
}

void testCuptiCreateContext() {
    state.hasContext = true;
    notify(contextCreated, nullptr);
}

void testCuptiCreateGreenContext(std::uint32_t id, std::uint16_t multiprocessors) {
    addRecord(ContextRecord{.kind = contextKind, .id = id, .isGreen = 1, .multiprocessors = multiprocessors});
}

void testCuptiSynchronize() {
    for (const int site : {0, callReturns}) {
        if (const DriverCall call{site, "cuCtxSynchronize"}; state.calls.contains(waitingCalls.front())) {
            state.callback(nullptr, driverDomain, waitingCalls.front(), &call);
        }
    }
}

/// Its result is success.
void testCuptiCall(std::uint32_t id, int site, const void* parameters) {
    if (const DriverCall call{site, "", parameters, &success}; state.calls.contains(id)) {
        state.callback(nullptr, driverDomain, id, &call);
    }
}

/// As behind a kernel that never ends.
void testCuptiHoldBuffers() {
    const std::scoped_lock lock(state.mutex);
    state.holdsBuffers = true;
}

void testCuptiDestroyContext() {
    state.hasContext = false;
}

void testCuptiLoad(const char* cubin, std::size_t bytes) {
    const Module module{0, bytes, cubin};
    notify(moduleLoaded, &module);
}

/// Its clock moves on by the kernel's time and the pause after it. Returns whether kernels are being recorded.
bool testCuptiLaunch(KernelRecord record, std::uint64_t durationNs, std::uint64_t pauseNs) {
    const std::scoped_lock lock(state.mutex);
    record.startNs = state.nowNs;
    record.endNs = state.nowNs + durationNs;
    state.nowNs += durationNs + pauseNs;
    addRecord(record);
    return state.kinds.contains(kernelKind);
}

void testCuptiDrop(std::size_t count) {
    const std::scoped_lock lock(state.mutex);
    state.dropped += count;
}
}
