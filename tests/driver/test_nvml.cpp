// A libnvidia-ml.so.1 for tests, with made-up readings. It lists the plain computer's GPUs in reverse, lacks some calls
// as an old driver does, and has no power sensor for that computer's H100. TEST_NVML_INIT_ERROR is what nvmlInit
// returns. test_nvml_health.cpp has the calls about health.
#include "tests/driver/test_nvml.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>

using namespace warpfit::nvml;
using namespace warpfit::test_host;

namespace {

constexpr int mostSlots = 16;
constexpr unsigned long long gibibyte = 1ULL << 30U;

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
    return machine() != nullptr ? position : static_cast<int>(gpus().size()) - 1 - position;
}

bool lacksPowerSensor(Handle gpu) {
    return machine() == nullptr && gpus().at(gpu->slot) == '1';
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
    const int slot = reversed(static_cast<int>(index));
    if (hasFault(slot, "lost") || hasFault(slot, "denied")) {
        return hasFault(slot, "lost") ? gpuIsLost : noPermission;
    }
    return give(gpu, handleOf(slot, -1));
}

Status nvmlDeviceGetIndex(Handle gpu, unsigned* index) {
    return give(index, reversed(gpu->slot));
}

Status nvmlDeviceGetName(Handle gpu, char* text, unsigned capacity) {
    return giveText(text, capacity, gpuName(gpu->slot) + (gpu->slice < 0 ? "" : " MIG 2g"));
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
    return give(pci, pciOf(gpu->slot));
}

Status nvmlDeviceGetCudaComputeCapability(Handle gpu, int* major, int* minor) {
    *major = static_cast<int>(attribute(gpu->slot, 75));
    return give(minor, static_cast<int>(attribute(gpu->slot, 76)));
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
    return giveFor(gpu, rates, {hasFault(gpu->slot, "idle") ? 0U : 50U + gpu->slot, 20});
}

Status nvmlDeviceGetClockInfo(Handle gpu, unsigned clock, unsigned* megahertz) {
    const bool isSlowed = hasFault(gpu->slot, "hot") || hasFault(gpu->slot, "brake");
    return giveFor(gpu, megahertz, (clock == smClock ? 1500 : 3000) / (isSlowed ? 2 : 1));
}

Status nvmlDeviceGetPowerUsage(Handle gpu, unsigned* milliwatts) {
    return lacksPowerSensor(gpu) ? notSupported
                                 : give(milliwatts, machine() != nullptr ? 600 * machine()->watts : 250'500);
}

Status nvmlDeviceGetEnforcedPowerLimit(Handle gpu, unsigned* milliwatts) {
    const unsigned watts = machine() != nullptr ? machine()->watts : 700;
    return lacksPowerSensor(gpu) ? notSupported
                                 : give(milliwatts, watts * (hasFault(gpu->slot, "capped") ? 500 : 1000));
}

Status nvmlDeviceGetTemperature(Handle gpu, unsigned /*sensor*/, unsigned* celsius) {
    return giveFor(gpu, celsius, hasFault(gpu->slot, "hot") ? 91 : 60 + gpu->slot);
}

Status nvmlDeviceGetCurrentClocksThrottleReasons(Handle gpu, unsigned long long* mask) {
    const unsigned heat = hasFault(gpu->slot, "hot") ? 0x68 : 0;
    return giveFor(gpu, mask, 4U | heat | (hasFault(gpu->slot, "brake") ? 0x88U : 0U));
}

Status nvmlDeviceGetComputeRunningProcesses_v2(Handle /*gpu*/, unsigned* count, ProcessInfo* processes) {
    *count = 1;
    return give(processes, {.id = 4242, .usedBytes = gibibyte});
}
}
// NOLINTEND(readability-identifier-naming)
