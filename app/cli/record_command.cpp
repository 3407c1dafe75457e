#include "app/cli/commands.hpp"
#include "app/cli/recorded_run.hpp"
#include "warpfit/record/recording_file.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/workload.hpp"

#include <fmt/format.h>

#include <iostream>

namespace warpfit::app {
namespace {

/// False if it could not be saved.
bool saveAndPrint(const RecordPlan& plan, RecordingFile& file, const Recording& recording) {
    std::optional<std::string> failure;
    try {
        file.save(recording);
    } catch (const InputError& error) {
        failure = fmt::format("the recording is not saved: {}", error.what());
    }
    // Without an end, the command was killed along with whoever would read this.
    if (recording.end) {
        const WorkloadPointer workload =
            workloadOf(openFile(FileSource{plan.output, Bytes(writeRecording(recording))}));
        std::cerr << '\n' + reportText(profileReport(summarizeProfile(*workload), plan.top), Format::Text);
        printMessage(failure.value_or(fmt::format("saved {}; open it with: warpfit {}", displayName(plan.output),
                                                  shellWord(plan.output.string()))));
        if (const auto earlier = file.keptEarlier()) {
            printMessage(fmt::format("until a run is recorded whole, the earlier recording is kept as {}",
                                     displayName(*earlier)));
        }
    }
    return !failure;
}

ExitStatus collect(const RecordPlan& plan, RecordingFile& file, const RecordingSocket& listener, int toParent) {
    const auto saveSoFar = [&](Recording recording) {
        // A failure here stays in the future, and the last save reports it.
        if (file.canSaveAgain()) {
            file.save(withoutPrivate(plan, std::move(recording)));
        }
    };
    Collector collector(plan.settings, plan.codeFolder);
    const Recording recording = withoutPrivate(plan, collectUntilEnd(collector, listener, toParent, saveSoFar));
    return saveAndPrint(plan, file, recording) ? Answered : Unavailable;
}

int record(const Arguments& arguments) {
    const RecordPlan plan = planRecording(arguments, "record");
    std::optional<RecordingFile> file(std::in_place, plan.output);
    RecordedRun run(plan, {}, [&](const RecordingSocket& listener, int toParent) {
        const ExitStatus status = collect(plan, *file, listener, toParent);
        file.reset();
        return status;
    });
    if (const auto status = run.startFailure()) {
        return *status;
    }
    const std::optional<int> status = run.waitForCollector();
    if (!status) {
        printMessage(
            fmt::format("the recorder ended early; {} has what it last saved, if anything", displayName(plan.output)));
    }
    file.reset();
    const int commandStatus = endLike(run.end());
    return commandStatus == 0 && status != Answered ? Unavailable : commandStatus;
}

} // namespace

std::vector<Command> recordCommands() {
    using Kind = Parameter::Kind;
    return {
        {.name = "record",
         .description = "Run a program, and record every kernel that it launches",
         .footer =
             "The command follows --. Its streams, signals and exit status pass through, and the summary goes to\n"
             "standard error. If nothing can be recorded, the command is not started and the status is 3.\n"
             "It is also 3 if the command succeeds and its recording is not saved.\n\n"
             "Examples:\n  warpfit-cli record -o run.json -- python train.py\n"
             "  warpfit-cli record --skip 20 --duration 10 --keep-code -- torchrun --nproc-per-node 8 train.py",
         .parameters = withRecordingParameters(
             {{"--keep-code", "", "Save the launched kernels' cubins beside it, for `lines` and `tune`", Kind::Flag},
              topParameter()}),
         .takesForeignFlags = true,
         .run = record},
    };
}

} // namespace warpfit::app
