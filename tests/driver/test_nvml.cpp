// A libnvidia-ml.so.1 for tests. It lists the GPUs of test_host.hpp in reverse, with made-up readings. It lacks some
// calls, as an old driver does, and the H100 has no power sensor. TEST_NVML_INIT_ERROR is what nvmlInit returns.
#include "tests/driver/nvml_state.hpp"
#include "tests/driver/test_host.hpp"
#include "warpfit/gpu/nvml.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>

using namespace warpfit::nvml;
using namespace warpfit::test_host;

struct warpfit::nvml::OpaqueDevice {
    int slot;
    int slice;
};

namespace {

constexpr int mostSlots = 16;
constexpr unsigned long long gibibyte = 1ULL << 30U;

warpfit::test::NvmlState state;

Handle handleOf(int slot, int slice) {
    static auto all = [] {
        std::map<std::pair<int, int>, OpaqueDevice> devices;
        for (int each = 0; each < mostSlots; ++each) {
            for (int part = -1; part < slicesPerGpu; ++part) {
                devices[{each, part}] = {each, part};
            }
        }
        return devices;
    }();
    return &all.at({slot, slice});
}

int reversed(int position) {
    return static_cast<int>(gpus().size()) - 1 - position;
}

unsigned attribute(Handle gpu, int id) {
    return recordingFor(gpu->slot).attributes.at(id - 1);
}

Status health() {
    while (state.hangs) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return state.isLost ? gpuIsLost : success;
}

template <typename T>
Status give(T* place, std::type_identity_t<T> value) {
    *place = value;
    return health();
}

Status giveText(char* place, unsigned capacity, const std::string& text) {
    place[text.copy(place, capacity - 1)] = '\0';
    return health();
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

warpfit::test::NvmlState* testNvmlState() {
    return &state;
}

Status nvmlInit_v2() {
    state.lastStart = std::chrono::steady_clock::now();
    const Status status = setting("TEST_NVML_INIT_ERROR", success);
    state.sessions += status == success ? 1 : 0;
    return status;
}

Status nvmlShutdown() {
    if (syscall(SYS_gettid) == getpid()) {
        ++state.mainThreadShutdowns;
    }
    --state.sessions;
    return success;
}

Status nvmlSystemGetDriverVersion(char* text, unsigned capacity) {
    return giveText(text, capacity, "580.0.test");
}

Status nvmlSystemGetProcessName(unsigned /*id*/, char* text, unsigned capacity) {
    return giveText(text, capacity, "<b>train</b>.py");
}

Status nvmlDeviceGetCount_v2(unsigned* count) {
    return give(count, static_cast<unsigned>(gpus().size()));
}

Status nvmlDeviceGetHandleByIndex_v2(unsigned index, Handle* gpu) {
    return give(gpu, handleOf(reversed(static_cast<int>(index)), -1));
}

Status nvmlDeviceGetIndex(Handle gpu, unsigned* index) {
    return give(index, reversed(gpu->slot));
}

Status nvmlDeviceGetName(Handle gpu, char* text, unsigned capacity) {
    return giveText(text, capacity, recordingFor(gpu->slot).named.at("name") + (gpu->slice < 0 ? "" : " MIG 2g"));
}

Status nvmlDeviceGetUUID(Handle gpu, char* text, unsigned capacity) {
    std::array<char, 16> digits{};
    std::snprintf(digits.data(), digits.size(), "%02x", uuidByte(gpu->slot, gpu->slice));
    std::string uuid = gpu->slice < 0 ? "GPU" : "MIG";
    for (int i = 0; i < 16; ++i) {
        uuid.append(i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "").append(digits.data());
    }
    return giveText(text, capacity, uuid);
}

Status nvmlDeviceGetSerial(Handle gpu, char* text, unsigned capacity) {
    return giveText(text, capacity, std::to_string(gpu->slot) + "-serial");
}

Status nvmlDeviceGetPciInfo_v3(Handle gpu, PciInfo* pci) {
    return give(pci,
                {.domain = attribute(gpu, 50), .bus = attribute(gpu, 33) + gpu->slot, .device = attribute(gpu, 34)});
}

Status nvmlDeviceGetCudaComputeCapability(Handle gpu, int* major, int* minor) {
    *major = static_cast<int>(attribute(gpu, 75));
    return give(minor, static_cast<int>(attribute(gpu, 76)));
}

Status nvmlDeviceGetNvLinkState(Handle /*gpu*/, unsigned link, unsigned* active) {
    return link < 4 ? give(active, link < 3 ? 1 : 0) : notSupported;
}

Status nvmlDeviceGetMigMode(Handle gpu, unsigned* now, unsigned* pending) {
    *pending = gpus().at(gpu->slot) == 'm' ? 1 : 0;
    return give(now, *pending);
}

Status nvmlDeviceGetMaxMigDeviceCount(Handle /*gpu*/, unsigned* count) {
    return give(count, 7);
}

Status nvmlDeviceGetMigDeviceHandleByIndex(Handle gpu, unsigned index, Handle* slice) {
    const bool exists = gpus().at(gpu->slot) == 'm' && index < slicesPerGpu;
    return exists ? give(slice, handleOf(gpu->slot, static_cast<int>(index))) : notSupported;
}

Status nvmlDeviceGetAttributes_v2(Handle /*slice*/, SliceAttributes* attributes) {
    return give(attributes, {.multiprocessors = sliceMultiprocessors});
}

Status nvmlDeviceGetMemoryInfo(Handle gpu, Memory* memory) {
    const auto total =
        gpu->slice < 0 ? std::stoull(recordingFor(gpu->slot).named.at("global_memory_bytes")) : 32 * gibibyte;
    return give(memory, {total, total - gibibyte, gibibyte});
}

Status nvmlDeviceGetUtilizationRates(Handle gpu, Utilization* rates) {
    ++state.readings;
    return give(rates, {50U + gpu->slot, 20});
}

Status nvmlDeviceGetClockInfo(Handle /*gpu*/, unsigned clock, unsigned* megahertz) {
    return give(megahertz, clock == smClock ? 1500 : 3000);
}

Status nvmlDeviceGetPowerUsage(Handle gpu, unsigned* milliwatts) {
    return gpus().at(gpu->slot) == '1' ? notSupported : give(milliwatts, 250'500);
}

Status nvmlDeviceGetEnforcedPowerLimit(Handle gpu, unsigned* milliwatts) {
    return gpus().at(gpu->slot) == '1' ? notSupported : give(milliwatts, 700'000);
}

Status nvmlDeviceGetTemperature(Handle /*gpu*/, unsigned /*sensor*/, unsigned* celsius) {
    return give(celsius, 60);
}

Status nvmlDeviceGetCurrentClocksThrottleReasons(Handle /*gpu*/, unsigned long long* mask) {
    return give(mask, 4);
}

Status nvmlDeviceGetComputeRunningProcesses_v2(Handle /*gpu*/, unsigned* count, ProcessInfo* processes) {
    *count = 1;
    return give(processes, {.id = 4242, .usedBytes = gibibyte});
}
}
// NOLINTEND(readability-identifier-naming)
