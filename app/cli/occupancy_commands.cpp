#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/workload/kernel_choice.hpp"

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

int showKernelOccupancy(const Arguments& arguments, Format format, const OccupancyReportOptions& options) {
    const auto device = deviceOption(arguments);
    const WorkloadPointer workload = readWorkload(arguments.list("FILE"));
    if (!workload->sources.empty()) {
        const ChosenKernel chosen =
            chooseKernel(workload, arguments.text("--kernel").value_or(""), device, arguments.launchChoice());
        printMessages(chosen.notes);
        printReport(occupancyReport(chosen, options), format);
    }
    return statusOf(*workload);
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
    const Device device = deviceNamed(arguments.text("--device").value_or("0"));
    if (batchPath) {
        Batch batch = openBatch(*batchPath, launch);
        printMessages(batch.warnings);
        printReport(batchReport(device, std::move(batch)), format);
    } else {
        printReport(occupancyReport(device, launch, options), format);
    }
    return Answered;
}

int showAcross(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const Launch launch = arguments.launch();
    std::vector<Device> devices;
    for (const std::string& name : arguments.list("DEVICE")) {
        devices.push_back(deviceNamed(name));
    }
    printReport(acrossReport(devices.empty() ? modelledArchitectures() : devices, launch), format);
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
