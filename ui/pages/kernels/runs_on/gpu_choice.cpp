#include "ui/pages/kernels/runs_on/gpu_choice.hpp"

#include "ui/devices/device_tree_model.hpp"
#include "ui/state/workbench.hpp"
#include "warpfit/device/catalog.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

/// Newest first, as far back as a Toolkit in use compiles for.
std::vector<Device> architecturesInUse() {
    constexpr CudaVersion oldestToolkit{12, 0};
    std::vector<Device> devices;
    for (const Device& device : catalogArchitectures()) {
        const ToolkitRange range = toolkitsFor({device.capability().value_or(ComputeCapability{})});
        if (range.last ? *range.last >= oldestToolkit : range.first != CudaVersion{}) {
            devices.insert(devices.begin(), device);
        }
    }
    return devices;
}

} // namespace

GpuChoice::GpuChoice(GpuScope scope, const CodeSurvey& survey, const Workbench& workbench, const DeviceTreeModel& tree)
    : m_selected(workbench.device()) {
    switch (scope) {
    case GpuScope::Common: m_devices = survey.devices.empty() ? commonGpus() : survey.devices; break;
    case GpuScope::Architectures: m_devices = architecturesInUse(); break;
    case GpuScope::Snapshots: addOpenedFiles(tree); break;
    case GpuScope::Chosen: m_devices = workbench.chosenDevices(); break;
    }
}

void GpuChoice::addOpenedFiles(const DeviceTreeModel& tree) {
    for (const DeviceBranch& file : tree.files()) {
        if (file->fleet) {
            for (const Host& host : file->fleet->hosts) {
                m_hosts.emplace_back(file->fleet, &host);
            }
        } else if (file->health) {
            m_hosts.emplace_back(file->health, &file->health->host);
        } else {
            for (const DeviceBranch& child : file->children) {
                if (const auto& device = child->device) {
                    m_devices.push_back(*device);
                }
            }
        }
    }
}

std::vector<AskedGpu> GpuChoice::gpus() const {
    std::vector<AskedGpu> gpus = gpusOf(m_devices);
    for (const auto& host : m_hosts) {
        std::ranges::move(gpusOf(host->devices, {host.get(), 1}), std::back_inserter(gpus));
    }
    const auto isLikeSelected = [this](const AskedGpu& gpu) {
        return shortName(gpu.device.name()) == shortName(m_selected.name()) &&
               Driver::of(gpu.device) == Driver::of(m_selected);
    };
    if (std::ranges::none_of(gpus, isLikeSelected)) {
        gpus.insert(gpus.begin(), {m_selected});
    }
    return gpus;
}

} // namespace warpfit::ui
