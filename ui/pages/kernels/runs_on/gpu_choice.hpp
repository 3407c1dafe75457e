#pragma once

#include "warpfit/build/runs_on.hpp"

namespace warpfit::ui {

class DeviceTreeModel;
class Workbench;

enum class GpuScope : std::uint8_t { Common, Architectures, Snapshots, Chosen };

/// The GPUs of the matrix. It is quick to make and to copy, even for a large fleet, and owns all that it uses.
class GpuChoice {
public:
    GpuChoice(GpuScope scope, const CodeSurvey& survey, const Workbench& workbench, const DeviceTreeModel& tree);

    /// The selected device comes first, unless one like it is among them.
    [[nodiscard]] std::vector<AskedGpu> gpus() const;

private:
    void addOpenedFiles(const DeviceTreeModel& tree);

    Device m_selected;
    std::vector<Device> m_devices;
    std::vector<std::shared_ptr<const Host>> m_hosts;
};

} // namespace warpfit::ui
