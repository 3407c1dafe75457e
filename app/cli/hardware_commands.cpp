#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/documents/verification_file.hpp"
#include "warpfit/gpu/measure.hpp"
#include "warpfit/gpu/verify.hpp"
#include "warpfit/report/measurement_report.hpp"
#include "warpfit/report/verification_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <algorithm>
#include <iostream>
#include <limits>

namespace warpfit::app {
namespace {

int ordinalOf(const Arguments& arguments) {
    const std::string name = arguments.text("--device").value_or("0");
    const auto ordinal = liveOrdinal(name);
    if (!ordinal) {
        throw InputError("--device: kernels run only on a live GPU, such as 0, and not on " + inQuotes(name));
    }
    return *ordinal;
}

/// For an architecture that is newer than the table, the newest known one stands in: the report is then most wanted.
GpuLimits limitsToExplore(const Device& device) {
    const auto own = limitsOf(device);
    return own ? *own : limitsOf(catalogArchitectures().back()).value_or(GpuLimits{});
}

ExitStatus verificationStatus(const VerificationRun& run) {
    return gateStatus(std::ranges::all_of(run.results, &Verification::agrees),
                      run.results.empty() ? std::vector<std::string>{"it has no launches"}
                                          : std::vector<std::string>());
}

int showSavedVerification(const Arguments& arguments, const std::string& path) {
    if (!arguments.givenInputs().empty() ||
        std::ranges::any_of(std::array{"--device", "--random", "--seed", "-o,--output"},
                            [&](const char* name) { return arguments.has(name); })) {
        throw InputError("a saved REPORT is only shown, so it takes no option but --format");
    }
    const OpenedFile file = readOneFile(path);
    if (!file.verification) {
        throw InputError(displayName(path) + " is no verification report");
    }
    printReport(verificationReport(*file.verification), formatOf(arguments));
    return verificationStatus(*file.verification);
}

int verify(const Arguments& arguments) {
    if (const auto path = arguments.text("REPORT")) {
        return showSavedVerification(arguments, *path);
    }
    const Format format = formatOf(arguments);
    const Launch launch = arguments.launch();
    const auto count = arguments.number("--random", 1, input_limits::verifiedLaunches);
    const int seed = arguments.number("--seed", 0, std::numeric_limits<int>::max()).value_or(1);
    if (count && !arguments.givenInputs().empty()) {
        throw InputError("--random chooses its own launches, so it takes no launch options");
    }
    auto path = arguments.text("-o,--output");
    if (!path && count && format == Format::Text) {
        path = "warpfit-verify.json";
    }
    if (path) {
        checkReplacesOnly(verificationFormat, *path);
    }
    const int ordinal = ordinalOf(arguments);
    const Device device = enumerateGpus().withOrdinal(ordinal);
    const VerificationRun run =
        verifyLaunches(device, count ? randomLaunches(limitsToExplore(device), *count, seed) : std::vector{launch});
    printReport(verificationReport(run), format);
    if (path) {
        writeFile(*path, reportText(verificationReport(run), Format::Json));
        printMessage("wrote " + *path + ", which holds no host name, serial number or UUID");
    }
    return verificationStatus(run);
}

int measure(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const int ordinal = ordinalOf(arguments);
    const auto path = arguments.text("-o,--output");
    if (path && path != "-") {
        checkReplacesOnly(snapshotFormat, *path);
    }
    LiveGpus gpus = enumerateGpus();
    const Measurements measured = measureGpu(gpus.withOrdinal(ordinal));
    Device& device = *std::ranges::find(gpus.devices, ordinal, &Device::ordinal);
    measured.applyTo(device);
    if (path == "-") {
        printMessages(measured.notes);
        std::cout << writeSnapshot(gpus.host());
        return Answered;
    }
    printReport(measurementReport(device, measured.notes), format);
    if (path) {
        writeFile(*path, writeSnapshot(gpus.host()));
    }
    return Answered;
}

} // namespace

std::vector<Command> hardwareCommands() {
    const Parameter device{"--device", "N", "The live GPU (default: 0)"};
    return {
        {.name = "verify",
         .description =
             "Run a kernel with a launch's resources, and count the blocks on every SM; exit 1 on a mismatch",
         .footer = "Examples:\n  warpfit-cli verify --threads 256 --registers 72 --static-shared 20K\n"
                   "  warpfit-cli verify --random 2000\n  warpfit-cli verify warpfit-verify.json",
         .parameters = {{"REPORT", "", "Show a saved report instead, with no GPU"},
                        device,
                        {"--random", "COUNT", "Check this many random launches"},
                        {"--seed", "N", "Chooses the random launches (default: 1)"},
                        {"-o,--output", "FILE",
                         "Write the JSON report too (default with --random as text: warpfit-verify.json)"},
                        formatParameter()},
         .takesLaunch = true,
         .run = verify},
        {.name = "measure",
         .description = "Measure a GPU's bandwidths, arithmetic rates and SM groups, in a few seconds",
         .footer = "Examples:\n  warpfit-cli measure\n  ssh node7 warpfit-cli measure -o - > node7.json",
         .parameters = {device,
                        {"-o,--output", "SNAPSHOT",
                         "Write a snapshot with the results too; - prints it in place of the report"},
                        formatParameter()},
         .run = measure},
    };
}

} // namespace warpfit::app
