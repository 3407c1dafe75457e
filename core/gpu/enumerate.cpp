#include "warpfit/gpu/enumerate.hpp"

#include "warpfit/device/reading.hpp"
#include "warpfit/gpu/cuda_devices.hpp"
#include "warpfit/gpu/detached.hpp"
#include "warpfit/gpu/nvml_facts.hpp"
#include "warpfit/gpu/nvml_survey.hpp"
#include "warpfit/gpu/pci_tree.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace warpfit {
namespace {

GpuProblem silenceOf(std::string_view library, std::chrono::duration<double> waited) {
    return gpuProblem(GpuProblemCause::NoAnswer,
                      fmt::format("{}, for {} s", library, formatDecimal(waited.count(), 1)));
}

LiveGpus askDriver(const DriverLocation& location, SurveyDepth depth) {
    const auto patience = location.nvmlPatience;
    auto cuda = startDetached([location] { return askCuda(location); });
    // Not sooner: NVML calls the driver too, and beside the first cuInit it can keep the lock that the next one needs.
    cuda.wait_for(patience);
    auto nvml = startDetached(
        [location, depth] { return location.nvmlLibrary.empty() ? NvmlSurvey() : surveyNvml(location, depth); });
    const bool hasNvmlAnswered = nvml.wait_for(patience + (patience / 2)) == std::future_status::ready;
    // Without persistence mode CUDA may only be slow, and it is given its time again.
    LiveGpus gpus = cuda.wait_for(hasNvmlAnswered ? patience : 0 * patience) == std::future_status::ready
                        ? cuda.get()
                        : LiveGpus{.problem = silenceOf("CUDA", 2 * patience)};
    Host& machine = gpus.machine;
    try {
        if (!hasNvmlAnswered) {
            machine.driverProblem = silenceOf("NVML", patience + (patience / 2));
            throw UnavailableError("NVML did not answer in time. See what nvidia-smi says.");
        }
        NvmlSurvey survey = nvml.get();
        gpus.otherDevices =
            mergeNvmlDevices(gpus.devices, survey.devices, std::getenv("CUDA_VISIBLE_DEVICES") != nullptr);
        gpus.nvmlProblem = survey.problem;
        machine = std::move(survey.machine);
    } catch (const UnavailableError& error) {
        gpus.nvmlProblem = error.what();
        machine.unread.emplace_back(error.what());
    }
    if (!machine.driverProblem) {
        machine.driverProblem = gpus.problem;
    }
    std::ranges::for_each(gpus.devices, &Device::complete);
    return gpus;
}

} // namespace

LiveGpus enumerateGpus(const DriverLocation& location) {
    LiveGpus gpus = askDriver(location, SurveyDepth::Devices);
    gpus.machine = {};
    return gpus;
}

LiveGpus inspectGpus(const DriverLocation& location) {
    LiveGpus gpus = askDriver(location, SurveyDepth::Health);
    addPciTree(location.sysfs, gpus.machine);
    gpus.machine.takenAt = timeText(std::chrono::system_clock::now());
    return gpus;
}

const Device& LiveGpus::withOrdinal(int ordinal) const {
    const auto found = std::ranges::find(devices, ordinal, &Device::ordinal);
    if (found != devices.end()) {
        return *found;
    }
    throw UnavailableError(fmt::format(
        "there is no GPU {}. {}", ordinal,
        problem ? problem->text()
                : fmt::format("This computer has {}, numbered from 0.", formatCount(std::ssize(devices), "GPU"))));
}

Host LiveGpus::host() const {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    Host all = machine;
    all.name = name.data();
    all.takenAt = machine.takenAt.value_or(timeText(std::chrono::system_clock::now()));
    all.peers = peers;
    all.devices = devices;
    all.devices.insert(all.devices.end(), otherDevices.begin(), otherDevices.end());
    return all;
}

} // namespace warpfit
