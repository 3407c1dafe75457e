#include "app/python/arguments.hpp"
#include "app/python/replay_command.hpp"
#include "app/python/results.hpp"
#include "app/python/sources.hpp"
#include "app/python/waiting.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/read/examples.hpp"
#include "warpfit/replay/replay_kernels.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/report/replay_report.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/toolkit/nsight_tools.hpp"
#include "warpfit/toolkit/scratch_folder.hpp"
#include "warpfit/workload/device_name.hpp"
#include "warpfit/workload/kernel_choice.hpp"

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace warpfit::python {
namespace {

using Messages = std::vector<std::string>;

std::optional<Device> deviceUnlessNone(nb::handle name, Messages& messages) {
    return name.is_none() ? std::nullopt : std::optional(deviceIn(name, messages));
}

WorkloadPointer openAll(const std::vector<Source>& sources, std::optional<ComputeCapability> device,
                        const std::stop_token& stop) {
    WorkloadPointer workload = openWorkload(sources, withNsightTools({.device = device, .stop = stop}));
    requireAllRead(workload->unread);
    return workload;
}

void addNotes(Messages notes, Result& result) {
    moveOnto(result.messages, notes);
}

/// Those of a Build, or of FoundDevices.
void addReadingMessages(const auto& read, Result& result) {
    addNotes(read.warnings, result);
    addNotes(read.errors, result);
    for (Messages problems : {read.errors, read.gaps}) {
        moveOnto(result.problems, problems);
    }
}

/// Where the command line exits with 2 after an answer, Python warns.
template <typename Answer>
Answer delivered(Answer answer, const Messages& firstMessages = {}) {
    answer.messages.insert(answer.messages.begin(), firstMessages.begin(), firstMessages.end());
    if (const std::size_t count = answer.problems.size(); count > 0) {
        const std::string text =
            answer.problems.front() + (count > 1 ? fmt::format(" (and {} more in .messages)", count - 1) : "");
        const nb::object category = nb::module_::import_("warpfit").attr("IncompleteWarning");
        if (PyErr_WarnEx(category.ptr(), text.c_str(), 1) != 0) {
            throw nb::python_error();
        }
    }
    return answer;
}

DeviceResult showDevice(nb::handle name) {
    Messages notes;
    DeviceResult result(deviceIn(name, notes));
    return delivered(std::move(result), notes);
}

DeviceList liveDevices() {
    const LiveGpus gpus = askApart(enumerateGpus);
    DeviceList list(gpus.host().devices);
    if (gpus.problem) {
        list.messages.push_back(gpus.problem->text());
    }
    return list;
}

DeviceList listDevices(const nb::args& files, bool withCatalog) {
    if (files.empty() && !withCatalog) {
        return waitFor([](const std::stop_token& /*unused*/) { return liveDevices(); });
    }
    const std::vector<Source> sources = files.empty() ? std::vector<Source>() : sourcesIn(files);
    return delivered(waitFor([&](const std::stop_token& stop) {
        FoundDevices found = devicesIn(openFiles(sources, withNsightTools({.stop = stop})));
        std::vector<Device>& devices = found.devices;
        if (withCatalog) {
            devices.insert(devices.end(), catalogGpus().begin(), catalogGpus().end());
            devices.insert(devices.end(), catalogArchitectures().begin(), catalogArchitectures().end());
        }
        DeviceList list(devices);
        addReadingMessages(found, list);
        return list;
    }));
}

HostResult showHosts(const nb::args& files, nb::handle deviceName, bool hasSerialNumbers) {
    Messages notes;
    const HostReportOptions options{hasSerialNumbers, deviceUnlessNone(deviceName, notes)};
    const std::vector<Source> sources = files.empty() ? std::vector<Source>() : sourcesIn(files);
    return delivered(waitFor([&](const std::stop_token& stop) {
                         HostResult result(sources.empty() ? judgeHosts(std::array{inspectThisComputer()})
                                                           : hostsIn(openFiles(sources, {.stop = stop})),
                                           options);
                         result.messages = result.problems = result.list.unread;
                         return result;
                     }),
                     notes);
}

OccupancyResult adviseOn(const ChosenKernel& chosen, const OccupancyReportOptions& options) {
    OccupancyResult result(occupancyReport(chosen, options));
    addNotes(chosen.notes, result);
    return result;
}

OccupancyResult showOccupancy(nb::handle deviceName, nb::handle source, nb::handle kernel,
                              std::optional<int> targetBlocks, bool explain, const nb::kwargs& keywords) {
    const bool hasSource = !source.is_none();
    if (!kernel.is_none() && !(hasSource ? nb::isinstance<nb::str>(kernel) : nb::isinstance<KernelRecord>(kernel))) {
        refuseType(kernel, hasSource ? "with a source, kernel must be a name"
                                     : "kernel must be one item of kernels(), or a name in a source=");
    }
    const LaunchChoice choice = launchChoiceIn(keywords);
    if (targetBlocks && (*targetBlocks < 1 || *targetBlocks > mostTargetBlocks)) {
        throw InputError(
            fmt::format("target_blocks: {} is not a whole number from 1 to {}", *targetBlocks, mostTargetBlocks));
    }
    const OccupancyReportOptions options{targetBlocks, explain};
    Messages notes;
    const std::optional<Device> device = deviceUnlessNone(deviceName, notes);
    if (hasSource) {
        const bool isSeveral = nb::isinstance<nb::list>(source) || nb::isinstance<nb::tuple>(source);
        const std::vector<Source> sources = sourcesIn(isSeveral ? nb::borrow(source) : nb::make_tuple(source));
        const std::string name = kernel.is_none() ? "" : nb::cast<std::string>(kernel);
        return delivered(waitFor([&](const std::stop_token& stop) {
                             const WorkloadPointer workload = openAll(sources, std::nullopt, stop);
                             const ChosenKernel chosen = chooseKernel(workload, name, device, choice);
                             OccupancyResult result = adviseOn(chosen, options);
                             addReadingMessages(workload->build, result);
                             // A refusal leaves a gap in a list of kernels, but here it is the question.
                             if (chosen.kernel.refusal) {
                                 result.problems = workload->build.errors;
                             }
                             return result;
                         }),
                         notes);
    }
    if (!kernel.is_none()) {
        const auto& listed = nb::cast<const KernelRecord&>(kernel);
        return delivered(waitFor([&](const std::stop_token& /*unused*/) {
                             return adviseOn(chooseRow(*listed.list, listed.row, device, choice), options);
                         }),
                         notes);
    }
    OccupancyResult result(occupancyReport(device ? *device : deviceIn(nb::int_(0), notes), choice.launch, options));
    return delivered(std::move(result), notes);
}

KernelsResult showKernels(const nb::args& objects, nb::handle deviceName, const nb::kwargs& keywords) {
    const LaunchChoice choice = launchChoiceIn(keywords);
    Messages notes;
    const std::optional<Device> device = deviceUnlessNone(deviceName, notes);
    const std::vector<Source> sources = sourcesIn(objects);
    return delivered(waitFor([&](const std::stop_token& stop) {
                         KernelsResult result(listKernels(
                             openAll(sources, device ? device->capability() : std::nullopt, stop), device, choice));
                         addReadingMessages(*result.list->build, result);
                         addNotes(result.list->notes(), result);
                         addNotes(result.list->explanations(), result);
                         return result;
                     }),
                     notes);
}

ProfileResult showProfile(const nb::args& objects, nb::handle deviceName, int top, const std::string& by) {
    if (top < 0) {
        throw InputError(fmt::format("top: {} is negative", top));
    }
    const std::optional<Grouping> grouping = parseGrouping(by);
    Messages notes;
    const std::optional<Device> device = deviceUnlessNone(deviceName, notes);
    const std::vector<Source> sources = sourcesIn(objects);
    return delivered(waitFor([&](const std::stop_token& stop) {
                         const WorkloadPointer workload = openAll(sources, std::nullopt, stop);
                         ProfileResult result(profileReport(summarizeProfile(*workload, device), top, grouping));
                         addReadingMessages(workload->build, result);
                         return result;
                     }),
                     notes);
}

/// The file, without the replays of other kernels. `unmatched` gets a message for each name that means none.
FileSource withOnlyNamed(const std::filesystem::path& file, const Messages& kernelNames, Messages& unmatched) {
    FileSource source{file};
    if (!kernelNames.empty()) {
        forEachRecording(Lines(fileOrExampleStream(file, input_limits::recordingBytes)),
                         [&](const Recording& recording) {
                             unmatched = unmatchedNames(recording, kernelNames);
                             source.contents = Bytes(writeRecording(onlyNamedReplays(recording, kernelNames)));
                         });
    }
    return source;
}

/// After a command, a name that means no kernel is only a message, so that the run is not lost.
ReplayResult readReplayResult(const std::filesystem::path& file, const Messages& kernelNames, bool isCommand) {
    return waitFor([&](const std::stop_token& stop) {
        Messages unmatched;
        const WorkloadPointer workload = openAll({withOnlyNamed(file, kernelNames, unmatched)}, std::nullopt, stop);
        if (!unmatched.empty() && !isCommand) {
            throw InputError(unmatched.front());
        }
        if (!workload->profile) {
            throw InputError(displayName(file) + " is no result of replay; to run it, pass the command as a list");
        }
        ReplayResult result(replayReport(*summarizeProfile(*workload)));
        addNotes(unmatched, result);
        addReadingMessages(workload->build, result);
        return result;
    });
}

/// `isCommand`: the status may be the program's own, and its result then says that it is not the whole of a run.
ReplayResult replayInto(const std::filesystem::path& file, const nb::list& arguments, const Messages& kernelNames,
                        bool isCommand) {
    constexpr int unavailableStatus = 3;
    const std::size_t stampBefore = changeStamp(file);
    const int status = runReplay(file, arguments);
    if (changeStamp(file) != stampBefore && (status == 0 || isCommand)) {
        if (ReplayResult result = readReplayResult(file, kernelNames, isCommand);
            status == 0 || !result.problems.empty()) {
            return result;
        }
    }
    const std::string message =
        fmt::format("warpfit-cli replay gave no result ({} {}); its reason is on standard error",
                    status < 0 ? "signal" : "status", std::abs(status));
    if (status == unavailableStatus) {
        throw UnavailableError(message);
    }
    throw InputError(message);
}

ReplayResult showReplay(nb::handle subject, nb::handle kernels, nb::handle code, nb::handle output,
                        nb::handle keepCapture, nb::handle skipSeconds, nb::handle durationSeconds) {
    const auto arguments = replayArguments(subject, {kernels, code, keepCapture, skipSeconds, durationSeconds});
    const Messages kernelNames = kernelNamesIn(kernels);
    const auto subjectPath = pathIn(subject);
    const auto outputPath = pathIn(output);
    if (!outputPath && !output.is_none()) {
        refuseType(output, "output must be a path");
    }
    if (!arguments) {
        if (outputPath) {
            throw InputError("output is for a capture folder, or a command, which is a list such as ['./solver']");
        }
        return delivered(readReplayResult(subjectPath.value_or(""), kernelNames, /*isCommand=*/false));
    }
    if (outputPath) {
        return delivered(replayInto(*outputPath, *arguments, kernelNames, !subjectPath));
    }
    const ScratchFolder scratch;
    return delivered(replayInto(scratch.path() / "replay.json", *arguments, kernelNames, !subjectPath));
}

void bindErrors(nb::module_& module) {
    const nb::exception<Error> error(module, "Error");
    const nb::exception<InputError> input(module, "InputError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
    const nb::exception<UnavailableError> unavailable(module, "UnavailableError", error);
    module.attr("IncompleteWarning") =
        nb::steal(PyErr_NewException("warpfit.IncompleteWarning", PyExc_UserWarning, nullptr));
}

void bindFunctions(nb::module_& module) {
    using namespace nb::literals;
    module.def("devices", listDevices, "files"_a, "catalog"_a = false,
               "This computer's GPUs, the devices in files, or the catalog.");
    module.def(
        "host", showHosts, "files"_a, "device"_a = nb::none(), "serials"_a = false,
        "Whether this computer, or the hosts in snapshots and output of nvidia-smi, are well, and their wiring.\n\n"
        "A file that holds an error of CUDA gets its likely causes, checked against the device.");
    module.def("device", showDevice, "name"_a = 0,
               "Every property of a device: an ordinal, an architecture, a catalog name or a file.");
    module.def(
        "occupancy", showOccupancy, "device"_a = nb::none(), nb::kw_only(), "source"_a = nb::none(),
        "kernel"_a = nb::none(), "target_blocks"_a = nb::none(), "explain"_a = false, "launch"_a,
        "How many blocks of a launch fit on an SM, why, and what else would fit.\n\n"
        "The launch is threads=, registers=, static_shared_bytes= and so on, on top of a kernel from kernels(),\n"
        "or of the kernel with that name in a source.");
    module.def("kernels", showKernels, "sources"_a, "device"_a = nb::none(), "launch"_a,
               "The kernels of binaries, caches, logs and profiles, or of Triton, CuPy and Numba, with their "
               "occupancy.");
    module.def("profile", showProfile, "sources"_a, "device"_a = nb::none(), "top"_a = usualTopKernels,
               "by"_a = "kernel",
               "Where the time of a step goes, in a profile or a finished torch.profiler.profile, and what to try.");
    module.def("replay", showReplay, "subject"_a, nb::kw_only(), "kernels"_a = nb::none(), "code"_a = nb::none(),
               "output"_a = nb::none(), "keep_capture"_a = nb::none(), "skip"_a = nb::none(), "duration"_a = nb::none(),
               "The measured times of variants of a program's kernels, and which to adopt.\n\n"
               "The subject is a command as a list, which is run once; a kept capture folder, which is timed again;\n"
               "or the file of an earlier result, which is only read.");
}

} // namespace
} // namespace warpfit::python

NB_MODULE(warpfit, module) {
    using namespace warpfit::python;
    module.doc() = "Occupancy, kernels and profiles of NVIDIA GPUs, with or without a GPU.";
    module.attr("__version__") = WARPFIT_VERSION;
    bindErrors(module);
    bindRecord(module);
    bindResults(module);
    bindFunctions(module);
}
