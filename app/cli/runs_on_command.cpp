#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "app/cli/progress_line.hpp"
#include "warpfit/read/survey_code.hpp"
#include "warpfit/report/runs_on_report.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/workload/device_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warpfit::app {
namespace {

/// A file or folder stands for all its GPUs. What kept others from being read goes to `unread`.
void addGpusNamed(const std::string& name, std::vector<AskedGpu>& gpus, std::vector<std::string>& unread) {
    if (!namesExistingFile(name)) {
        gpus.push_back({deviceNamed(name)});
        return;
    }
    FoundDevices file = namedDevices(name);
    std::ranges::move(gpusOf(file.devices, file.hosts), std::back_inserter(gpus));
    moveOnto(unread, file.errors);
    moveOnto(unread, file.gaps);
}

RunsOnChecks chosenRunsOnChecks(const Arguments& arguments) {
    const auto keys = arguments.choices("--fail-on", std::vector<std::string>{"no_code", "jit", "launch"});
    const auto has = [&keys](const char* key) { return std::ranges::count(keys, key) > 0; };
    if (has("launch") && arguments.has("--code-only")) {
        throw InputError("--fail-on launch needs the kernels, which --code-only does not read");
    }
    return {has("no_code"), has("jit"), has("launch")};
}

std::optional<Driver> chosenDriver(const Arguments& arguments) {
    const auto text = arguments.text("--driver");
    try {
        return text ? std::optional(Driver::parse(*text)) : std::nullopt;
    } catch (const InputError& error) {
        throw InputError(fmt::format("--driver: {}", error.what()));
    }
}

CodeSurvey surveyPaths(const Arguments& arguments, std::span<const AskedGpu> gpus) {
    std::vector<FileSource> sources;
    for (const std::string& path : arguments.list("PATH")) {
        sources.push_back({path});
    }
    std::set<ComputeCapability> capabilities;
    if (!arguments.has("--code-only")) {
        for (const AskedGpu& gpu : gpus) {
            capabilities.insert(gpu.device.capability().value_or(ComputeCapability{}));
        }
    }
    ProgressLine progress(displayName(sources.front().path.filename()));
    return surveyCode(sources, {capabilities.begin(), capabilities.end()},
                      {.onProgress = [&progress](double share) { progress.show(share); }});
}

int judgeWhereItRuns(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const RunsOnChecks checks = chosenRunsOnChecks(arguments);
    const auto driver = chosenDriver(arguments);
    const LaunchChoice choice = arguments.launchChoice();
    std::vector<AskedGpu> gpus;
    std::vector<std::string> unreadGpus;
    for (const std::string& name : arguments.list("--device")) {
        addGpusNamed(name, gpus, unreadGpus);
    }
    if (gpus.empty()) {
        gpus = gpusOf(commonGpus());
    }
    const auto survey = std::make_shared<CodeSurvey>(surveyPaths(arguments, gpus));
    if (!arguments.has("--device") && !survey->devices.empty()) {
        gpus = gpusOf(survey->devices);
    }
    supposeDriver(gpus, driver);
    moveOnto(survey->errors, unreadGpus);
    const auto runs = std::make_shared<const RunsOn>(judgeRunsOn(survey, std::move(gpus), choice));
    printReport(runsOnReport(runs), format);

    if (arguments.has("--fail-on")) {
        const RunsOnGate gate = applyChecks(*runs, checks);
        printMessages(gate.failures);
        const auto assuming = std::ranges::find_if(
            runs->outcomes, [](const GpuOutcome& each) { return each.assumedThreads.has_value(); });
        if (checks.launch && assuming != runs->outcomes.end()) {
            printMessage(fmt::format("where the file gives no block size, {} threads are assumed; --threads sets it",
                                     assuming->assumedThreads.value_or(0)));
        }
        return gateStatus(gate.failures.empty(), gate.unchecked);
    }
    printMessages(survey->errors);
    printMessages(survey->gaps);
    return survey->errors.empty() ? Answered : BadInput;
}

} // namespace

std::vector<Command> runsOnCommands() {
    using Kind = Parameter::Kind;
    return {
        {.name = "runs-on",
         .description = "Say which GPUs and drivers a build runs on, and how to build it for the others",
         .footer = "It explains \"no kernel image is available\". PATH may also be PyTorch's warning that a GPU is "
                   "not compatible.\nLaunch options replace what the files say, as for `kernels`.\n\n" +
                   helpFooter({"runs-on dist/mylib.whl", "runs-on libsolver.so --device \"rtx 5090\" --driver 550.54",
                               "runs-on build/ --device snapshots/ --fail-on no_code,jit"}),
         .parameters = {{"PATH", "", "Programs, libraries, wheels or folders, or - for standard input",
                         Kind::RequiredList},
                        {"--device", "DEVICE",
                         "Repeat it for more. A file or folder means all its GPUs (default: the common ones)"},
                        {"--driver", "VERSION", "Such as 550.54 or, as CUDA's, 12.4 (default: each device's own)"},
                        {"--fail-on", "CHECKS",
                         "Any of no_code, jit and launch: exit 1 if it holds on some GPU, and 2 if something could "
                         "not be checked.\nA driver that is too old or too new counts as no_code"},
                        {"--code-only", "", "Read headers alone, and check no launches", Kind::Flag},
                        formatParameter()},
         .takesLaunch = true,
         .run = judgeWhereItRuns}};
}

} // namespace warpfit::app
