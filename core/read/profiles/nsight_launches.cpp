#include "warpfit/read/profiles/nsight_launches.hpp"

#include "warpfit/read/profiles/gpu_by_name.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit::nsight {
namespace {

constexpr std::string_view noResources =
    "the launch has no register count or shared memory size; profile with --section LaunchStats";

/// A summary prints "132.00".
std::optional<std::int64_t> multiprocessorsOf(const Metrics& metrics) {
    const std::string_view text = metrics[Metric::Multiprocessors].value;
    const auto count = toInteger(text.substr(0, text.find_first_of(".,")));
    return count > 0 ? count : std::nullopt;
}

} // namespace

const Device* Launches::readDevice(const Metrics& metrics, const Attributes& attribute, const LocaleNumbers& numbers) {
    const std::string_view name = attribute("display_name");
    if (name.empty()) {
        return nullptr;
    }
    const auto [entry, isNew] =
        m_devices.try_emplace(fmt::format("{}\n{}", metrics[Metric::DeviceOrdinal].value, name));
    if (isNew) {
        input_limits::check(m_devices.size(), input_limits::devicesPerFile, "devices");
        std::vector<std::string> unread;
        entry->second = deviceOf(attribute, numbers, unread);
        m_sink.addDevice(entry->second);
        if (!unread.empty()) {
            m_sink.warn(m_input.name, fmt::format("left unknown for {}, as unreadable or rounded by a spreadsheet: {}",
                                                  inQuotes(name), listInWords(unread)));
        }
    }
    return &entry->second;
}

std::optional<RecordedLaunch> Launches::add(const Metrics& metrics, const LocaleNumbers& numbers, const Device* device,
                                            int line, std::int64_t calls) {
    input_limits::check(m_singles.size() + 1, input_limits::kernels, "kernels");
    RecordedLaunch launch;
    try {
        launch = launchOf(metrics, numbers);
        if (!launch.shape.registers && metrics[Metric::Duration].value.empty()) {
            throw InputError(std::string(noResources));
        }
        validate(launch);
    } catch (const InputError& error) {
        m_sink.fail(m_input.name, fmt::format("line {}: {}", line, error.what()));
        return std::nullopt;
    }
    if (!launch.shape.registers) {
        if (m_withoutResources == 0) {
            m_firstLineWithoutResources = line;
        }
        m_withoutResources += calls;
    }
    readTime(metrics, numbers, line, launch);
    if (!launch.durationNs) {
        m_withoutTime += calls;
    }
    const bool isListed = launch.shape.registers && m_rows == Rows::OneForEachLaunch;
    KernelRun run{.shape = launch.shape,
                  .profilerOccupancy = launch.profilerOccupancy,
                  .achievedOccupancy = launch.achievedOccupancy};
    try {
        if (m_whyNoProfile.empty()) {
            run.gpu = record(metrics, device, launch, calls);
        }
    } catch (const InputError& error) {
        // A list of kernels has wider limits than a profile.
        if (m_singles.empty() && !isListed) {
            throw;
        }
        m_whyNoProfile = error.what();
        m_recorder = {};
    }
    if (isListed) {
        m_singles.push_back(
            {launch.name, m_input.name, launch.capability, std::make_shared<const KernelRun>(std::move(run))});
    }
    return launch;
}

void Launches::readTime(const Metrics& metrics, const LocaleNumbers& numbers, int line, RecordedLaunch& launch) {
    try {
        if (const auto duration = durationOf(metrics, numbers)) {
            launch.durationNs = duration->asNanoseconds();
            m_hasRoundedTimes |= duration->isRounded();
        }
    } catch (const InputError& error) {
        if (m_firstUnreadTime.empty()) {
            m_firstUnreadTime = fmt::format("line {}: {}", line, error.what());
        }
    }
}

std::optional<Device> Launches::record(const Metrics& metrics, const Device* device, const RecordedLaunch& launch,
                                       std::int64_t calls) {
    const std::string key =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}", metrics[Metric::HostName].value, metrics[Metric::DeviceOrdinal].value,
                    metrics[Metric::DeviceName].value, static_cast<const void*>(device),
                    launch.capability.value_or(ComputeCapability{}).toString(), multiprocessorsOf(metrics).value_or(0));
    const auto [entry, isNew] = m_gpuNumbers.try_emplace(key, std::ssize(m_gpuNumbers));
    const std::int64_t gpu = entry->second;
    if (isNew) {
        const bool isDescribed = device != nullptr && device->capability();
        if (const auto described = isDescribed ? *device : describedGpu(metrics, launch.capability)) {
            m_recorder.describeGpu(gpu, *described);
        }
    }
    for (std::int64_t call = 0; call < calls; ++call) {
        m_recorder.add(gpu, launch);
    }
    return m_recorder.deviceOf(gpu);
}

std::optional<Device> Launches::describedGpu(const Metrics& metrics, std::optional<ComputeCapability> capability) {
    const auto ordinal = asOrdinal(toInteger(metrics[Metric::DeviceOrdinal].value));
    const std::string& name = metrics[Metric::DeviceName].value;
    if (!capability) {
        return name.empty() ? std::nullopt : std::optional(gpuByName(name, ordinal, m_recorder));
    }
    Device device(name.empty() ? DeviceSource::Architecture : DeviceSource::File, ordinal);
    if (!name.empty()) {
        device.set("name", singleLine(name));
    }
    device.set("compute_capability_major", std::int64_t{capability->major});
    device.set("compute_capability_minor", std::int64_t{capability->minor});
    if (const auto count = multiprocessorsOf(metrics)) {
        device.set("multiprocessors", *count);
    }
    device.complete();
    return device;
}

void Launches::noteWhatIsMissing() {
    const auto share = [this](std::int64_t count) {
        return fmt::format("{} of {}", formatCount(count), formatCount(m_recorder.calls(), "call"));
    };
    if (!m_firstUnreadTime.empty()) {
        note(fmt::format("The time is missing or unreadable for {} ({}).", share(m_withoutTime), m_firstUnreadTime));
    } else if (m_withoutTime > 0) {
        note(fmt::format("No time was collected for {}; add --metrics gpu__time_duration.sum to ncu's options.",
                         share(m_withoutTime)));
    }
    if (m_withoutResources > 0) {
        note(fmt::format("Registers or shared memory are missing for {}, and so is occupancy; add --section "
                         "LaunchStats to ncu's options.",
                         share(m_withoutResources)));
    }
    if (m_hasRoundedTimes) {
        note("Times are rounded as Nsight Compute printed them; ncu --print-units base gives exact ones.");
    }
}

bool Launches::finish() {
    const bool hasLaunches = !m_singles.empty() || m_recorder.calls() > 0;
    if (!m_singles.empty()) {
        if (m_withoutResources > 0) {
            // The list lacks these, so no gate may pass on it.
            m_sink.fail(m_input.name, fmt::format("line {}: {}", m_firstLineWithoutResources, noResources));
        }
        m_sink.addSingleLaunches(std::move(m_singles));
    }
    if (!m_whyNoProfile.empty()) {
        m_sink.warn(m_input.name, "its kernels are listed, but it gives no profile: " + m_whyNoProfile);
    } else if (hasLaunches) {
        noteWhatIsMissing();
        m_sink.addProfile(m_input, std::move(m_recorder), "Nsight Compute");
    }
    return hasLaunches;
}

} // namespace warpfit::nsight
