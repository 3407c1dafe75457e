#include "app/cli/inputs.hpp"

#include "app/cli/interrupt.hpp"
#include "app/cli/progress_line.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/toolkit/code_device.hpp"
#include "warpfit/toolkit/nsight_tools.hpp"
#include "warpfit/workload/device_name.hpp"

#include <algorithm>

namespace warpfit::app {
namespace {

/// Ctrl+C then ends the other program and removes its files, before it ends this one.
template <typename Convert>
auto interruptible(Convert convert) {
    return [convert](const std::filesystem::path& report, const std::stop_token& /*unused*/) {
        const Interrupt interrupt;
        return convert(report, interrupt.token());
    };
}

void printReadingMessages(const Workload& workload, const Build& build) {
    for (const UnreadFile& file : workload.unread) {
        printMessage(file.reason);
    }
    printMessages(build.warnings);
    printMessages(build.errors);
}

} // namespace

Device deviceNamed(const std::string& name) {
    std::vector<std::string> notes;
    const Device device = namedDevice(name, notes);
    printMessages(notes);
    return device;
}

std::optional<Device> deviceOption(const Arguments& arguments) {
    const auto name = arguments.text("--device");
    return name ? std::optional(deviceNamed(*name)) : std::nullopt;
}

Device deviceToCompileFor(const Arguments& arguments, const std::stop_token& stop) {
    const auto named = deviceOption(arguments);
    return named ? *named
                 : warpfit::deviceToCompileFor(arguments.text("FILE").value_or(""), arguments.list("--"),
                                               arguments.text("--compile-commands").value_or(""), stop);
}

OpenedFiles readFiles(const std::vector<std::string>& paths, std::optional<ComputeCapability> device) {
    ProgressLine progress(paths.size() == 1 ? displayName(std::filesystem::path(paths.front()).filename())
                                            : "the files");
    return openFiles(sourcesAt(paths), {.device = device,
                                        .onProgress = [&progress](double share) { progress.show(share); },
                                        .importNsightReport = interruptible(importNsightReport),
                                        .exportSystemsReport = interruptible(exportSystemsReport)});
}

OpenedFile readOneFile(const std::string& path) {
    OpenedFiles opened = readFiles({path});
    requireAllRead(opened.unread);
    printMessages(opened.files.front().warnings);
    printMessages(opened.files.front().errors);
    return std::move(opened.files.front());
}

WorkloadPointer readWorkload(const std::vector<std::string>& paths) {
    auto workload = std::make_shared<const Workload>(joinFiles(readFiles(paths)));
    printReadingMessages(*workload, workload->build);
    return workload;
}

KernelListPointer readKernelList(const std::vector<std::string>& paths, const std::optional<Device>& device,
                                 const LaunchChoice& choice) {
    const auto workload =
        std::make_shared<const Workload>(joinFiles(readFiles(paths, device ? device->capability() : std::nullopt)));
    KernelListPointer list = listKernels(workload, device, choice);
    printReadingMessages(*workload, *list->build);
    return list;
}

ExitStatus statusOf(const Workload& workload) {
    if (std::ranges::any_of(workload.unread, &UnreadFile::needsTool)) {
        return Unavailable;
    }
    return workload.unread.empty() && workload.build.errors.empty() ? Answered : BadInput;
}

} // namespace warpfit::app
