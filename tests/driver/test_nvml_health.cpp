// The test NVML's calls about links, memory errors and the fabric. The plain computer supports next to none.
#include "tests/driver/test_nvml.hpp"

#include <span>

using namespace warpfit::nvml;
using namespace warpfit::test_host;

namespace {

bool hasEcc() {
    return machine() != nullptr && machine()->hasEcc;
}

bool hasNvSwitch() {
    return machine() != nullptr && machine()->hasNvSwitch;
}

template <typename T>
Status giveIf(bool isSupported, Handle gpu, T* place, std::type_identity_t<T> value) {
    return isSupported ? giveFor(gpu, place, value) : notSupported;
}

unsigned flagOf(Handle gpu, const char* fault) {
    return hasFault(gpu->slot, fault) ? 1 : 0;
}

bool isLinkUp(Handle gpu, unsigned link) {
    return !hasFault(gpu->slot, "nolinks") && (link != 2 || !hasFault(gpu->slot, "link")) &&
           gpus().at(gpu->slot) != 'm';
}

std::optional<unsigned> fieldOf(Handle gpu, unsigned field) {
    switch (field) {
    case linkSpeedField: return machine()->nvLinkMegabytesPerSecond;
    case recoveryActionField: return flagOf(gpu, "recovery");
    case softwareThermalNsField: {
        static std::atomic<unsigned> nanoseconds = 0;
        return hasFault(gpu->slot, "heating") ? nanoseconds += 20'000'000 : 0;
    }
    default: return std::nullopt;
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Status nvmlDeviceGetCurrPcieLinkGeneration(Handle gpu, unsigned* generation) {
    return machine() == nullptr ? notSupported
                                : give(generation, hasFault(gpu->slot, "idle") ? 1 : machine()->pcieGeneration);
}

Status nvmlDeviceGetMaxPcieLinkGeneration(Handle /*gpu*/, unsigned* generation) {
    return machine() == nullptr ? notSupported : give(generation, machine()->pcieGeneration);
}

Status nvmlDeviceGetCurrPcieLinkWidth(Handle gpu, unsigned* width) {
    return machine() == nullptr ? notSupported : give(width, hasFault(gpu->slot, "narrow") ? 4 : machine()->pcieWidth);
}

Status nvmlDeviceGetMaxPcieLinkWidth(Handle /*gpu*/, unsigned* width) {
    return machine() == nullptr ? notSupported : give(width, 16);
}

Status nvmlDeviceGetPcieReplayCounter(Handle gpu, unsigned* count) {
    static std::atomic<unsigned> rising = 0;
    return giveIf(machine() != nullptr, gpu, count, hasFault(gpu->slot, "replays") ? ++rising : 9);
}

Status nvmlDeviceGetPowerManagementDefaultLimit(Handle /*gpu*/, unsigned* milliwatts) {
    return machine() == nullptr ? notSupported : give(milliwatts, machine()->watts * 1000);
}

Status nvmlDeviceGetMaxClockInfo(Handle /*gpu*/, unsigned /*clock*/, unsigned* megahertz) {
    return machine() == nullptr ? notSupported : give(megahertz, 1980);
}

Status nvmlDeviceGetEccMode(Handle gpu, unsigned* now, unsigned* pending) {
    *pending = 1 - flagOf(gpu, "eccoff");
    return hasEcc() ? give(now, *pending) : notSupported;
}

Status nvmlDeviceGetTotalEccErrors(Handle gpu, unsigned kind, unsigned period, unsigned long long* count) {
    const unsigned uncorrected = (3 * flagOf(gpu, "ecc")) + (period == inLifetime ? 2 * flagOf(gpu, "olderrors") : 0);
    if (hasFault(gpu->slot, "eccdenied")) {
        return noPermission;
    }
    return giveIf(hasEcc() && !hasFault(gpu->slot, "eccoff"), gpu, count, kind == uncorrectedErrors ? uncorrected : 17);
}

Status nvmlDeviceGetSramEccErrorStatus(Handle gpu, SramStatus* status) {
    if (status->version != SramStatus().version) {
        return versionMismatch;
    }
    return giveIf(hasEcc(), gpu, &status->isOverThreshold, flagOf(gpu, "sram"));
}

Status nvmlDeviceGetRemappedRows(Handle gpu, unsigned* corrected, unsigned* uncorrected, unsigned* isPending,
                                 unsigned* hasFailed) {
    *corrected = 0;
    *uncorrected = flagOf(gpu, "olderrors");
    *hasFailed = flagOf(gpu, "remapfailed");
    return giveIf(hasEcc() && gpus().at(gpu->slot) != 'm', gpu, isPending, flagOf(gpu, "remap"));
}

Status nvmlDeviceGetNvLinkState(Handle gpu, unsigned link, unsigned* isActive) {
    return link < (machine() != nullptr ? machine()->nvLinks : 4) ? give(isActive, isLinkUp(gpu, link) ? 1 : 0)
                                                                  : notSupported;
}

Status nvmlDeviceGetNvLinkRemoteDeviceType(Handle gpu, unsigned /*link*/, unsigned* type) {
    return giveIf(machine() != nullptr, gpu, type, hasNvSwitch() ? switchDevice : 0);
}

Status nvmlDeviceGetNvLinkRemotePciInfo_v2(Handle gpu, unsigned /*link*/, PciInfo* pci) {
    return machine() == nullptr ? notSupported : give(pci, pciOf(gpu->slot + (gpu->slot % 2 == 0 ? 1 : -1)));
}

Status nvmlDeviceGetGpuFabricInfoV(Handle gpu, FabricInfoV2* fabric) {
    if (fabric->version != FabricInfoV2().version) {
        return versionMismatch;
    }
    return giveIf(hasNvSwitch(), gpu, &fabric->info.state, hasFault(gpu->slot, "fabric") ? 2 : fabricCompleted);
}

/// Two sockets. A server has a switch for each pair of GPUs.
Status nvmlDeviceGetTopologyCommonAncestor(Handle first, Handle second, unsigned* level) {
    const int perSocket = std::max(static_cast<int>(gpus().size()) / 2, 1);
    unsigned steps = first->slot / perSocket == second->slot / perSocket ? 4 : 5;
    if (hasNvSwitch() && first->slot / 2 == second->slot / 2) {
        steps = 1;
    }
    return machine() == nullptr ? notSupported : give(level, steps * ancestorStep);
}

Status nvmlDeviceGetFieldValues(Handle gpu, int count, FieldValue* values) {
    for (FieldValue& each : std::span(values, count)) {
        const auto value = machine() != nullptr ? fieldOf(gpu, each.field) : std::nullopt;
        each.type = unsignedIntValue;
        each.status = value ? success : notSupported;
        // The rest of the union is undefined.
        each.value = {value.value_or(0), 0xDEAD};
    }
    return health();
}
}
// NOLINTEND(readability-identifier-naming)
