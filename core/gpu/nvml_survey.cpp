#include "warpfit/gpu/nvml_survey.hpp"

#include "warpfit/gpu/detached.hpp"
#include "warpfit/gpu/nvml_board.hpp"
#include "warpfit/gpu/nvml_facts.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

/// All that one GPU's thread finds.
struct SurveyedGpu {
    nvml::Handle handle = nullptr;
    nvml::Status status = nvml::success;
    std::vector<Device> devices;
    NvmlBoard read;
};

SurveyedGpu surveyGpu(const nvml::Library& library, unsigned index, SurveyDepth depth) {
    SurveyedGpu gpu;
    gpu.status = library.byIndex(index, &gpu.handle);
    if (gpu.status != nvml::success) {
        gpu.handle = nullptr;
        gpu.read.board.facts[Fact::Failure] =
            nvmlFailure(gpu.status)
                .value_or(fmt::format("The driver cannot open it ({}).", library.errorText(gpu.status)));
        return gpu;
    }
    gpu.devices.push_back(nvmlDevice(library, gpu.handle));
    if (depth == SurveyDepth::Health) {
        gpu.read = readBoard(library, gpu.handle, gpu.devices.front());
    }
    for (nvml::Handle slice : library.slicesOf(gpu.handle)) {
        gpu.devices.push_back(nvmlDevice(library, gpu.handle, slice));
        gpu.read.board.slices.push_back(sliceProfile(gpu.devices.back()));
    }
    return gpu;
}

int nvLinksBetween(const NvmlBoard& first, const NvmlBoard& second) {
    const std::int64_t direct = std::ranges::count(first.peerAddresses, second.board.text(Fact::PciAddress));
    return static_cast<int>(direct + std::min(first.board.number(Fact::SwitchNvLinks).value_or(0),
                                              second.board.number(Fact::SwitchNvLinks).value_or(0)));
}

Wiring wiringOf(const nvml::Library& library, std::span<const SurveyedGpu> gpus) {
    Wiring wiring;
    for (const SurveyedGpu& first : gpus) {
        for (const SurveyedGpu& second : gpus.subspan(&first - gpus.data() + 1)) {
            if (first.read.board.hasFailed() || second.read.board.hasFailed()) {
                continue;
            }
            GpuLink link{nvLinksBetween(first.read, second.read)};
            if (unsigned level = 0; library.commonAncestor(first.handle, second.handle, &level) == nvml::success) {
                // Two GPUs on one card share its switch.
                link.route = static_cast<PcieRoute>(
                    std::clamp(level / nvml::ancestorStep, 1U, static_cast<unsigned>(PcieRoute::System) + 1) - 1);
            }
            if (link != GpuLink()) {
                wiring.links[{first.read.board.ordinal, second.read.board.ordinal}] = link;
            }
        }
    }
    return wiring;
}

} // namespace

NvmlSurvey surveyNvml(const DriverLocation& location, SurveyDepth depth) {
    // A thread that hangs keeps the library.
    const auto library = std::make_shared<const nvml::Library>(location.nvmlLibrary);
    std::vector<std::future<SurveyedGpu>> answers;
    for (unsigned index = 0, count = library->gpuCount(); index < count; ++index) {
        answers.push_back(startDetached([library, index, depth] { return surveyGpu(*library, index, depth); }));
    }
    const std::chrono::duration<double> patience = location.nvmlPatience / 2;
    const auto deadline = std::chrono::steady_clock::now() + patience;
    NvmlSurvey survey;
    std::vector<SurveyedGpu> gpus;
    for (int index = 0; index < std::ssize(answers); ++index) {
        SurveyedGpu gpu;
        if (answers[index].wait_until(deadline) == std::future_status::ready) {
            gpu = answers[index].get();
        } else {
            gpu.read.board.facts[Fact::Failure] =
                fmt::format("It did not answer within {} s, and may be hung.", formatDecimal(patience.count(), 1));
            survey.problem = fmt::format("NVML did not answer in time for GPU {}. See what nvidia-smi says.", index);
        }
        // A container is refused the GPUs that are not its own.
        if (gpu.status == nvml::noPermission) {
            survey.machine.remarks.push_back(fmt::format("GPU {} is not open to this user, and is left out.", index));
            continue;
        }
        gpu.read.board.ordinal = index;
        gpu.read.board.facts[Fact::Index] = index;
        survey.devices.insert(survey.devices.end(), gpu.devices.begin(), gpu.devices.end());
        survey.machine.boards.push_back(gpu.read.board);
        gpus.push_back(std::move(gpu));
    }
    if (depth == SurveyDepth::Health) {
        // It can hang too, beside a GPU that does.
        auto wiring = startDetached([library, gpus] { return wiringOf(*library, gpus); });
        if (wiring.wait_for(patience) == std::future_status::ready) {
            survey.machine.wiring = wiring.get();
        }
    }
    return survey;
}

} // namespace warpfit
