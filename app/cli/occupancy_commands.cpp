#include "app/cli/commands.hpp"
#include "app/cli/workload_reader.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/refusal.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/profile/build_join.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/toolkit/kernel_chooser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

constexpr int mostTargetBlocks = 4096;

bool hasCodeFor(const Kernel& kernel, const std::optional<Device>& device) {
    const auto capability = device ? device->capability() : std::nullopt;
    return !capability || !kernel.target || kernel.target->runsOn(*capability);
}

/// One name can stand for several targets, autotuning variants or profiled launches.
const Kernel& kernelToAdvise(const Build& build, const std::string& wanted, const std::optional<Device>& device) {
    KernelChooser chooser(wanted);
    // The log of a failed build also lists the kernels that compiled.
    const bool wantsRefused = wanted.empty() && std::ranges::any_of(build.kernels, [](const Kernel& kernel) {
                                  return kernel.refusal.has_value();
                              });
    for (const Kernel& kernel : build.kernels) {
        if (!wantsRefused || kernel.refusal) {
            chooser.offer(kernel.symbol);
        }
    }
    const std::string symbol = chooser.chosenSymbol(build.roots.front());
    const Kernel& chosen = *std::ranges::max_element(build.kernels, {}, [&](const Kernel& kernel) {
        return std::tuple(kernel.symbol == symbol, hasCodeFor(kernel, device), kernel.totalNs, kernel.target);
    });
    if (chosen.target && !hasCodeFor(chosen, device)) {
        printMessage(
            fmt::format("these figures are for {} code, which this device does not run", chosen.target->toString()));
    }
    if (const auto count = std::ranges::count(build.kernels, symbol, &Kernel::symbol); count > 1) {
        printMessage(chosen.totalNs
                         ? fmt::format("of {} launches with that name, this one took the most time", count)
                         : fmt::format("of {} kernels with that name, this is the one{} in {}; name a file or "
                                       "--device for another",
                                       count, chosen.target ? " for " + chosen.target->toString() : "", chosen.file));
    }
    return chosen;
}

/// Where no --device is named: the GPU that it ran on, its own architecture, one with the limit that refused it, or GPU
/// 0.
Device deviceOfKernel(const Kernel& kernel, const std::optional<Profile>& profile) {
    if (const Device* gpu = profile ? gpuThatRan(kernel, profile->gpus) : nullptr) {
        return *gpu;
    }
    if (kernel.target) {
        return catalogDevice(kernel.target->capability.toString());
    }
    if (const auto alike = kernel.refusal ? architecturesWithLimit(*kernel.refusal) : std::vector<ComputeCapability>();
        !alike.empty()) {
        printMessage(
            fmt::format("the error names no GPU, and its limit is that of capability {}; name a --device for yours",
                        architecturesText(alike)));
        return catalogDevice(alike.front().toString());
    }
    if (kernel.refusal) {
        printMessage("the error names no GPU; name a --device for yours");
        return catalogDevice("sm_90");
    }
    return namedDevice("0");
}

int showKernelOccupancy(const Arguments& arguments, Format format, OccupancyReportOptions options) {
    const auto deviceName = arguments.text("--device");
    const auto device = deviceName ? std::optional(namedDevice(*deviceName)) : std::nullopt;
    const LaunchChoice choice{arguments.launch(), arguments.givenInputs()};
    // Code for every target is read, since whether a kernel would fit on another GPU is a fair question.
    WorkloadReader reader{Arguments(std::map<std::string, std::vector<std::string>>())};
    const Workload workload = reader.readAsBuild(arguments.list("FILE"));
    if (workload.build.roots.empty()) {
        return reader.status();
    }
    if (workload.build.kernels.empty()) {
        throw InputError(workload.build.roots.front() + " has no kernel to judge");
    }
    const std::string wanted =
        withShortNameResolved(workload.profile, workload.build.kernels, arguments.text("--kernel").value_or(""));
    const Kernel& kernel = kernelToAdvise(workload.build, wanted, device);
    Launch launch = launchOf(kernel, choice);
    // For Triton, another block size is another num_warps.
    if (originOf(kernel) == KernelOrigin::Triton && arguments.has("--threads") &&
        launch.threads.count() % threadsPerWarp == 0) {
        launch = withTritonWarps(launch, warpsOf(launch));
    }
    options.kernel = &kernel;
    std::cout << occupancyReport(device ? *device : deviceOfKernel(kernel, workload.profile), launch, format, options);
    return reader.status();
}

int showOccupancy(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const Launch launch = arguments.launch();
    const OccupancyReportOptions options{arguments.number("--target-blocks", 1, mostTargetBlocks),
                                         arguments.has("--explain")};
    const auto batchPath = arguments.text("--batch");
    if ((options.targetBlocksPerSm || options.explain) && (batchPath || format == Format::Csv)) {
        throw InputError("--explain and --target-blocks need one launch, as text, json or markdown");
    }
    if (arguments.has("FILE") && batchPath) {
        throw InputError("give either a FILE with a kernel or --batch");
    }
    if (arguments.has("FILE")) {
        return showKernelOccupancy(arguments, format, options);
    }
    if (arguments.has("--kernel")) {
        throw InputError("--kernel needs the FILE that holds it");
    }
    const Device device = namedDevice(arguments.text("--device").value_or("0"));
    if (batchPath) {
        const Batch batch = openBatch(*batchPath, launch);
        printMessages(batch.warnings);
        writeBatchReport(std::cout, device, batch, format);
    } else {
        std::cout << occupancyReport(device, launch, format, options);
    }
    return Answered;
}

int showAcross(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const Launch launch = arguments.launch();
    std::vector<Device> devices;
    for (const std::string& name : arguments.list("DEVICE")) {
        devices.push_back(namedDevice(name));
    }
    std::cout << acrossReport(devices.empty() ? modelledArchitectures() : devices, launch, format);
    return Answered;
}

} // namespace

std::vector<Command> occupancyCommands() {
    return {
        {.name = "occupancy",
         .description = "Say how many blocks of a launch fit on an SM, why, and what to change",
         .footer = helpFooter({"occupancy --device H200 --threads 256 --registers 72 --static-shared 20K",
                               "occupancy --device H100 --cluster 4 --grid 4096 --explain",
                               "occupancy --device sm_86 --threads 128 --target-blocks 6",
                               "occupancy ~/.triton/cache --kernel attention --device H100",
                               "occupancy --device A100 --batch launches.csv --format csv"}),
         .parameters = {{"FILE", "", "A build, cache, profile or error message to take the launch from", Kind::List},
                        {"--kernel", "NAME", "Its kernel's name or symbol, if there are several"},
                        {"--device", "DEVICE", "The device (default: the kernel's own, or GPU 0)"},
                        {"--explain", "", "Show the arithmetic", Kind::Flag},
                        {"--target-blocks", "N", "Give the budgets for N blocks per SM, and what to write"},
                        {"--batch", "FILE.csv",
                         "One launch a row, or - for standard input. Columns: threads, registers,\n"
                         "static_shared_bytes, dynamic_shared_bytes, shared_per_thread_bytes, barriers,\n"
                         "carveout, cluster, grid, multiprocessors, launch_bound_threads, required_threads,\n"
                         "tensor_columns. Empty cells take the options below"},
                        formatParameter()},
         .takesLaunch = true,
         .run = showOccupancy},
        {.name = "across",
         .description = "Show one launch on several devices, by default on every architecture",
         .footer =
             helpFooter({"across --threads 256 --registers 72", "across A100 H100 \"rtx 5090\" --dynamic-shared 64K"}),
         .parameters = {{"DEVICE", "", "The devices", Kind::List}, formatParameter()},
         .takesLaunch = true,
         .run = showAcross},
    };
}

} // namespace warpfit::app
