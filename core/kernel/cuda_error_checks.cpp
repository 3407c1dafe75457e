#include "warpfit/kernel/cuda_error_checks.hpp"

#include "warpfit/device/board_model.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit::error_checks {
namespace {

std::string gpuOf(const ErrorSetting& setting) {
    return setting.device ? shortName(setting.device->name()) : "";
}

std::optional<GpuLimits> limitsIn(const ErrorSetting& setting) {
    return setting.device ? limitsOf(*setting.device) : std::nullopt;
}

/// The text's own driver counts first, since it may be from another machine.
Sentences compareVersions(const CudaError& error, const ErrorSetting& setting, bool isAboutPtx) {
    const auto driver = error.driver || !setting.device ? error.driver : Driver::of(*setting.device);
    if (!driver) {
        return {};
    }
    const std::string supported = driver->cuda.version.toString();
    const std::string start = fmt::format("{} supports CUDA {}{}",
                                          error.driver ? "The driver in the text" : "The driver of " + gpuOf(setting),
                                          supported, driver->cuda.mayBeLater ? " or later" : "");
    if (!error.toolkit) {
        return {isAboutPtx ? fmt::format("{}, so it compiles only PTX from a Toolkit up to {}.", start, supported)
                           : fmt::format("{}, so it runs no build for CUDA {} or later.", start,
                                         driver->cuda.version.major + 1)};
    }
    const CudaVersion needed = isAboutPtx ? *error.toolkit : releaseThatLoads(*error.toolkit);
    if (needed <= driver->cuda.version) {
        return {fmt::format("{}, which is enough for the text's CUDA {}. So look for a library or a JIT compiler of a "
                            "newer Toolkit.",
                            start, error.toolkit->toString())};
    }
    const auto branch = driverBranchFor(needed);
    return {fmt::format("{}, and the program was built with {}.{}", start, error.toolkit->toString(),
                        branch ? fmt::format(" That needs driver {} or later.", *branch) : "")};
}

} // namespace

Sentences ptxVersions(const CudaError& error, const ErrorSetting& setting) {
    Sentences sentences = compareVersions(error, setting, /*isAboutPtx=*/true);
    if (const auto capability = setting.device ? setting.device->capability() : std::nullopt) {
        sentences.push_back(fmt::format("For {}, -arch={} gives machine code, which needs no PTX.", gpuOf(setting),
                                        capability->targetName()));
    }
    return sentences;
}

Sentences runtimeVersions(const CudaError& error, const ErrorSetting& setting) {
    return compareVersions(error, setting, /*isAboutPtx=*/false);
}

Sentences fabric(const CudaError& /*error*/, const ErrorSetting& setting) {
    if (!setting.device || setting.device->source() == DeviceSource::Architecture) {
        return {};
    }
    return {isSxmModule(setting.device->name())
                ? gpuOf(setting) +
                      " is an SXM module. Servers with eight of them have NVSwitch, and need Fabric Manager."
                : gpuOf(setting) + " is not made for NVSwitch, so the error is likely from another machine."};
}

Sentences target(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto capability = setting.device ? setting.device->capability() : std::nullopt;
    if (!capability) {
        return {};
    }
    return {fmt::format("{} needs code for {}, or PTX for that or an older target.", gpuOf(setting),
                        capability->targetName())};
}

Sentences launchSizes(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto limits = limitsIn(setting);
    if (!limits) {
        return {};
    }
    const Extent& block = limits->maxBlockDims;
    const Extent& grid = limits->maxGridDims;
    return {fmt::format("On {} a block has 1 to {} threads, and at most {} along z. A grid has 1 to {} blocks along x, "
                        "but only {} along y and z.",
                        gpuOf(setting), formatCount(limits->maxThreadsPerBlock), formatCount(block.z),
                        formatCount(grid.x), formatCount(grid.y))};
}

Sentences registers(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto limits = limitsIn(setting);
    if (!limits) {
        return {};
    }
    std::vector<std::string> sizes;
    for (const int threads : {limits->maxThreadsPerBlock, limits->maxThreadsPerBlock / 2}) {
        Launch launch{.threads = threads, .registers = limits->maxRegistersPerThread};
        while (launch.registers > 1 && evaluate(*limits, launch).blocksPerSm == 0) {
            --launch.registers;
        }
        sizes.push_back(fmt::format("{} registers in a block of {}", launch.registers, formatCount(threads)));
    }
    return {fmt::format("On {} a thread can have at most {}.", gpuOf(setting), listInWords(sizes))};
}

Sentences sharedMemory(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto limits = limitsIn(setting);
    if (!limits) {
        return {};
    }
    return {fmt::format("On {} a block can have {} of shared memory, or {} after the opt-in.", gpuOf(setting),
                        formatExactBytes(limits->sharedWithoutOptInBytes),
                        formatExactBytes(limits->maxSharedPerBlockBytes))};
}

Sentences cooperativeGrid(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto limits = limitsIn(setting);
    if (!limits) {
        return {};
    }
    const auto blocksOf = [&limits](const Launch& launch) {
        return formatCount(std::int64_t{evaluate(*limits, launch).blocksPerSm} * limits->multiprocessors.value_or(1));
    };
    const std::string holder = limits->multiprocessors
                                   ? fmt::format("The {} SMs of {} hold", *limits->multiprocessors, gpuOf(setting))
                                   : fmt::format("Each SM of {} holds", gpuOf(setting));
    std::vector<std::string> sizes;
    for (const int threads : {128, 256, 512, 1024}) {
        sizes.push_back(
            fmt::format("{} blocks of {}", blocksOf({.threads = threads, .registers = 0}), formatCount(threads)));
    }
    Sentences sentences{fmt::format("{} at most {} threads. Registers and shared memory lower that.", holder,
                                    listInWords(sizes, "or"))};
    if (const auto& launch = setting.launch) {
        sentences.push_back(
            fmt::format("With the sliders' {} threads, {} registers and {} of shared memory, the most is {}.",
                        formatCount(launch->threads.count()), launch->registers,
                        formatExactBytes(launch->sharedBytes()), blocksOf(*launch)));
    }
    return sentences;
}

Sentences clusters(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto limits = limitsIn(setting);
    if (!limits) {
        return {};
    }
    return {limits->maxPortableClusterBlocks == 0
                ? gpuOf(setting) + " has no clusters."
                : fmt::format(
                      "On {} a cluster has at most {} blocks, unless the kernel allows sizes that are not portable.",
                      gpuOf(setting), limits->maxPortableClusterBlocks)};
}

Sentences watchdog(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto isOn = setting.device ? setting.device->number("kernel_timeout") : std::nullopt;
    if (!isOn) {
        return {};
    }
    return {fmt::format("{} has {} time limit on kernels.", gpuOf(setting), *isOn != 0 ? "a" : "no")};
}

Sentences computeMode(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto mode = setting.device ? setting.device->number("compute_mode") : std::nullopt;
    if (!mode) {
        return {};
    }
    return {fmt::format("The compute mode of {} is {}.", gpuOf(setting),
                        inQuotes(readableText(propertyWithKey("compute_mode"), *mode)))};
}

Sentences gpuCount(const CudaError& /*error*/, const ErrorSetting& setting) {
    if (setting.health == nullptr) {
        return {};
    }
    const Host& host = setting.health->host;
    const auto numbered =
        std::ranges::count_if(host.devices, [](const Device& each) { return each.ordinal().has_value(); });
    return {fmt::format("{} has {} for CUDA, numbered from 0.", host.label(), formatCount(numbered, "device"))};
}

Sentences memory(const CudaError& /*error*/, const ErrorSetting& setting) {
    const auto size = setting.device ? memoryText(*setting.device) : std::nullopt;
    return size ? Sentences{fmt::format("{} has {}.", gpuOf(setting), *size)} : Sentences();
}

} // namespace warpfit::error_checks
