#pragma once

#include "warpfit/gpu/shared_library.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

// Some Toolkit installs lack nvml.h, so the few calls used are declared here. A test checks them against it.
namespace warpfit::nvml {

using Status = int;
inline constexpr Status success = 0;
inline constexpr Status invalidArgument = 2;
inline constexpr Status notSupported = 3;
inline constexpr Status noPermission = 4;
inline constexpr Status insufficientPower = 8;
inline constexpr Status timedOut = 10;
inline constexpr Status interruptIssue = 11;
inline constexpr Status functionNotFound = 13;
inline constexpr Status gpuIsLost = 15;
inline constexpr Status resetRequired = 16;
inline constexpr Status versionMismatch = 25;
inline constexpr Status gpuNotFound = 28;
inline constexpr Status unknownError = 999;
inline constexpr unsigned smClock = 1;
inline constexpr unsigned memoryClock = 2;
inline constexpr unsigned coreSensor = 0;
inline constexpr unsigned mostNvLinks = 36;
inline constexpr unsigned uncorrectedErrors = 1;
inline constexpr unsigned sinceReset = 0;
inline constexpr unsigned inLifetime = 1;
inline constexpr unsigned switchDevice = 2;
inline constexpr unsigned char fabricCompleted = 3;
inline constexpr unsigned fabricFlagMask = 3;
inline constexpr unsigned fabricFlagSet = 1;
inline constexpr unsigned fabricRouteShift = 4;
// The levels of a common ancestor count in tens: one switch, switches, a host bridge, a NUMA node, the system.
inline constexpr unsigned ancestorStep = 10;

inline constexpr unsigned linkSpeedField = 164;
inline constexpr unsigned commonLinkSpeedField = 90;
inline constexpr unsigned switchLinksField = 147;
inline constexpr unsigned recoveryActionField = 230;
inline constexpr unsigned softwareThermalNsField = 269;
inline constexpr unsigned powerBrakeNsField = 271;
inline constexpr unsigned unsignedIntValue = 1;

using Handle = struct OpaqueDevice*;

struct PciInfo {
    std::array<char, 16> legacyBusId;
    unsigned domain, bus, device, deviceId, subsystemId;
    std::array<char, 32> busId;
};
struct Utilization {
    unsigned gpu, memory;
};
struct Memory {
    unsigned long long total, free, used;
};
struct MemoryV2 {
    unsigned version = sizeof(MemoryV2) | (2U << 24U);
    unsigned long long total, reserved, free, used;
};
struct ProcessInfo {
    unsigned id;
    unsigned long long usedBytes;
    unsigned gpuInstance, computeInstance;
};
struct SliceAttributes {
    unsigned multiprocessors;
    std::array<unsigned, 7> engines;
    unsigned long long memoryMib;
};

struct FieldValue {
    unsigned field, scope;
    long long timestamp, latency;
    unsigned type;
    Status status;
    std::array<unsigned, 2> value; ///< The low half first.
};
struct SramStatus {
    unsigned version = sizeof(SramStatus) | (1U << 24U);
    std::array<unsigned long long, 11> counts;
    unsigned isOverThreshold;
};
struct RepairStatus {
    unsigned version = sizeof(RepairStatus) | (1U << 24U);
    unsigned isChannelPending, isTpcPending;
};
struct FabricInfo {
    std::array<unsigned char, 16> cluster;
    Status status;
    unsigned clique;
    unsigned char state;
};
struct FabricInfoV2 {
    unsigned version = sizeof(FabricInfoV2) | (2U << 24U);
    FabricInfo info;
    unsigned healthMask;
};

/// Any call can be missing from an old driver, and then fails like one that the GPU does not support.
template <typename... Arguments>
class Call {
public:
    Call(SharedLibrary::Symbol symbol) : m_function(symbol) {} // NOLINT(*-explicit-constructor)
    Status operator()(Arguments... arguments) const {
        return m_function != nullptr ? m_function(arguments...) : functionNotFound;
    }

private:
    Status (*m_function)(Arguments...);
};

using TextCall = Call<Handle, char*, unsigned>;
using NumberCall = Call<Handle, unsigned*>;

/// NVML, initialised for as long as this lives.
class Library {
public:
    /// Throws UnavailableError, with the cause.
    explicit Library(const std::string& libraryName);
    ~Library() { shutdown(); }
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;

    [[nodiscard]] unsigned gpuCount() const;
    /// "error 15, GPU is lost"
    [[nodiscard]] std::string errorText(Status status) const;
    [[nodiscard]] std::vector<Handle> slicesOf(Handle gpu) const;

    /// Asks for the clock event reasons, by their newer name or their older.
    Status readClockEvents(Handle gpu, unsigned long long* mask) const;

    SharedLibrary file;

    Call<> init = file.find("nvmlInit_v2");
    Call<> shutdown = file.find("nvmlShutdown");
    Call<char*, unsigned> driverVersion = file.find("nvmlSystemGetDriverVersion");
    Call<unsigned, char*, unsigned> processName = file.find("nvmlSystemGetProcessName");
    Call<unsigned*> count = file.find("nvmlDeviceGetCount_v2");
    Call<unsigned, Handle*> byIndex = file.find("nvmlDeviceGetHandleByIndex_v2");
    NumberCall index = file.find("nvmlDeviceGetIndex");
    TextCall name = file.find("nvmlDeviceGetName");
    TextCall uuid = file.find("nvmlDeviceGetUUID");
    TextCall serial = file.find("nvmlDeviceGetSerial");
    TextCall vbios = file.find("nvmlDeviceGetVbiosVersion");
    Call<Handle, PciInfo*> pciInfo = file.find("nvmlDeviceGetPciInfo_v3");
    Call<Handle, int*, int*> capability = file.find("nvmlDeviceGetCudaComputeCapability");
    NumberCall linkGeneration = file.find("nvmlDeviceGetCurrPcieLinkGeneration");
    NumberCall linkWidth = file.find("nvmlDeviceGetCurrPcieLinkWidth");
    NumberCall maxLinkGeneration = file.find("nvmlDeviceGetMaxPcieLinkGeneration");
    NumberCall maxLinkWidth = file.find("nvmlDeviceGetMaxPcieLinkWidth");
    NumberCall powerLimit = file.find("nvmlDeviceGetEnforcedPowerLimit");
    NumberCall defaultPowerLimit = file.find("nvmlDeviceGetPowerManagementDefaultLimit");
    NumberCall persistenceMode = file.find("nvmlDeviceGetPersistenceMode");
    Call<Handle, unsigned*, unsigned*> eccMode = file.find("nvmlDeviceGetEccMode");
    Call<Handle, unsigned*, unsigned*> migMode = file.find("nvmlDeviceGetMigMode");
    Call<Handle, unsigned, unsigned*> nvLinkState = file.find("nvmlDeviceGetNvLinkState");
    NumberCall maxSliceCount = file.find("nvmlDeviceGetMaxMigDeviceCount");
    Call<Handle, unsigned, Handle*> sliceByIndex = file.find("nvmlDeviceGetMigDeviceHandleByIndex");
    NumberCall gpuInstance = file.find("nvmlDeviceGetGpuInstanceId");
    NumberCall computeInstance = file.find("nvmlDeviceGetComputeInstanceId");
    Call<Handle, SliceAttributes*> sliceAttributes = file.find("nvmlDeviceGetAttributes_v2");
    Call<Handle, Memory*> memory = file.find("nvmlDeviceGetMemoryInfo");
    Call<Handle, MemoryV2*> memoryV2 = file.find("nvmlDeviceGetMemoryInfo_v2");
    Call<Handle, Utilization*> utilization = file.find("nvmlDeviceGetUtilizationRates");
    Call<Handle, unsigned, unsigned*> clock = file.find("nvmlDeviceGetClockInfo");
    Call<Handle, unsigned, unsigned*> maxClock = file.find("nvmlDeviceGetMaxClockInfo");
    NumberCall power = file.find("nvmlDeviceGetPowerUsage");
    Call<Handle, unsigned, unsigned*> temperature = file.find("nvmlDeviceGetTemperature");
    Call<Handle, unsigned long long*> clockEvents = file.find("nvmlDeviceGetCurrentClocksEventReasons");
    Call<Handle, unsigned long long*> throttleReasons = file.find("nvmlDeviceGetCurrentClocksThrottleReasons");
    NumberCall computeMode = file.find("nvmlDeviceGetComputeMode");
    NumberCall fanSpeed = file.find("nvmlDeviceGetFanSpeed");
    NumberCall replays = file.find("nvmlDeviceGetPcieReplayCounter");
    Call<Handle, unsigned, unsigned, unsigned long long*> eccErrors = file.find("nvmlDeviceGetTotalEccErrors");
    Call<Handle, SramStatus*> sramStatus = file.find("nvmlDeviceGetSramEccErrorStatus");
    Call<Handle, unsigned*, unsigned*, unsigned*, unsigned*> remappedRows = file.find("nvmlDeviceGetRemappedRows");
    NumberCall retirementPending = file.find("nvmlDeviceGetRetiredPagesPendingStatus");
    Call<Handle, RepairStatus*> repairStatus = file.find("nvmlDeviceGetRepairStatus");
    NumberCall unrepairableMemory = file.find("nvmlDeviceGetUnrepairableMemoryFlag_v1");
    Call<Handle, FabricInfo*> fabric = file.find("nvmlDeviceGetGpuFabricInfo");
    Call<Handle, FabricInfoV2*> fabricV2 = file.find("nvmlDeviceGetGpuFabricInfoV");
    Call<Handle, int, FieldValue*> fieldValues = file.find("nvmlDeviceGetFieldValues");
    Call<Handle, unsigned, PciInfo*> nvLinkPeer = file.find("nvmlDeviceGetNvLinkRemotePciInfo_v2");
    Call<Handle, unsigned, unsigned*> nvLinkPeerType = file.find("nvmlDeviceGetNvLinkRemoteDeviceType");
    Call<Handle, Handle, unsigned*> commonAncestor = file.find("nvmlDeviceGetTopologyCommonAncestor");
    Call<int*> cudaVersion = file.find("nvmlSystemGetCudaDriverVersion_v2");
    // Not _v3: driver 470 lacks it, and early 535 drivers give it a longer struct.
    Call<Handle, unsigned*, ProcessInfo*> computeProcesses = file.find("nvmlDeviceGetComputeRunningProcesses_v2");
    Call<Handle, unsigned*, ProcessInfo*> graphicsProcesses = file.find("nvmlDeviceGetGraphicsRunningProcesses_v2");
};

/// For the calls that end in a buffer and its size.
template <typename Function, typename... Arguments>
std::optional<std::string> textOf(const Function& call, Arguments... arguments) {
    std::array<char, 256> text{};
    const bool found = call(arguments..., text.data(), static_cast<unsigned>(text.size() - 1)) == success;
    return found ? std::optional<std::string>(text.data()) : std::nullopt;
}

} // namespace warpfit::nvml
