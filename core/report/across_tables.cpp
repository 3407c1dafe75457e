#include "warpfit/report/across_tables.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

struct LaunchOnGpu {
    Launch launch;
    std::optional<Target> target; ///< Of the code that its figures are from.
    bool lacksCode = false;
};

LaunchOnGpu launchOn(const Device& device, const LaunchAcross& across) {
    if (across.kernel == nullptr) {
        return {across.launch};
    }
    const auto capability = device.capability();
    const Kernel* picked =
        across.code != nullptr && capability != across.capability ? across.code->pickedFor(capability) : nullptr;
    if (picked != nullptr) {
        return {launchWithCode(across.launch, across.compiled, *across.kernel, *picked, across.run), picked->target};
    }
    const std::optional<Target>& target = across.kernel->target;
    return {across.launch, target, target && capability && !target->runsOn(*capability)};
}

} // namespace

Table codeAcrossTable(std::span<const Device> devices, const LaunchAcross& across) {
    std::vector<LaunchOnGpu> onGpus;
    std::vector<Launch> launches;
    for (const Device& device : devices) {
        launches.push_back(onGpus.emplace_back(launchOn(device, across)).launch);
    }
    Table table = acrossTable(devices, launches);
    if (across.kernel == nullptr || !across.kernel->target) {
        return table;
    }
    table.header.insert(table.header.begin() + 2, {"Code", "Registers"});
    for (std::size_t i = 0; i < onGpus.size(); ++i) {
        const LaunchOnGpu& onGpu = onGpus[i];
        Row& row = table.rows[i];
        if (onGpu.lacksCode) {
            row.at(1) += otherCodeMark;
        }
        row.insert(row.begin() + 2, {onGpu.lacksCode ? "none" : onGpu.target.value_or(Target()).toString(),
                                     std::to_string(onGpu.launch.registers)});
    }
    return table;
}

Row occupanciesAcross(std::span<const Device> devices, const LaunchAcross& across) {
    Row cells;
    for (const Device& device : devices) {
        const LaunchOnGpu onGpu = launchOn(device, across);
        const Analysis analysis = analyze(device, onGpu.launch);
        std::string& cell = cells.emplace_back("-");
        if (const auto canRun = analysis.canRun()) {
            cell = *canRun ? replaced(headline(analysis), " %", "") : std::string(cannotRunMark);
        }
        if (onGpu.lacksCode) {
            cell += otherCodeMark;
        }
    }
    return cells;
}

std::vector<std::string> describeOn(const Device& device, const LaunchAcross& across) {
    const LaunchOnGpu onGpu = launchOn(device, across);
    const Analysis analysis = analyze(device, onGpu.launch);
    std::vector<std::string> lines{
        labelledName(device), describe(onGpu.launch),
        analysis.canRun() == true
            ? fmt::format("{}: {}, limited by {}", headline(analysis), describeResidency(analysis), limitText(analysis))
            : limitText(analysis)};
    if (onGpu.target) {
        lines.push_back(fmt::format("{}These are the figures of the {} code.",
                                    onGpu.lacksCode ? "No machine code for this GPU. " : "", onGpu.target->toString()));
    }
    return lines;
}

} // namespace warpfit
