#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/report/comparison_report.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <algorithm>
#include <iostream>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

int inspectHosts(const Arguments& arguments) {
    constexpr int mostSeconds = 3600;
    const Format format = formatOf(arguments);
    std::vector<std::string> known = problemCodes();
    known.emplace_back("any");
    const std::vector<std::string> codes = arguments.choices("--fail-on", known);
    DriverLocation location;
    if (const auto seconds = arguments.number("--timeout", 1, mostSeconds)) {
        location.nvmlPatience = std::chrono::seconds(2 * *seconds);
    }
    const HostReportOptions options{arguments.has("--serials"), deviceOption(arguments)};
    const HostList list = arguments.has("FILE") ? hostsIn(readFiles(arguments.list("FILE")))
                                                : judgeHosts(std::array{inspectThisComputer(location)});
    printReport(hostReport(list, options), format);
    if (codes.empty()) {
        printMessages(list.unread);
        return list.unread.empty() ? Answered : BadInput;
    }
    const HostGate gate = gateHosts(list, codes);
    return gateStatus(gate.isPassed, gate.unchecked);
}

int takeSnapshot(const Arguments& arguments) {
    if (arguments.has("--format") && formatOf(arguments) != Format::Json) {
        throw InputError("a snapshot is always JSON; `show` and `devices` print other formats");
    }
    const std::string path = arguments.text("-o,--output").value_or("-");
    if (path != "-") {
        checkReplacesOnly(snapshotFormat, path);
    }
    const Host host = inspectThisComputer();
    if (host.driverProblem) {
        printMessage(host.driverProblem->text());
    }
    printMessages(host.unread);
    const std::string text = writeSnapshot(arguments.has("--anonymous") ? host.anonymous() : host);
    if (path != "-") {
        writeFile(path, text);
    } else {
        std::cout << text;
    }
    return Answered;
}

bool isFolder(const std::string& name) {
    std::error_code ignored;
    return namesExistingFile(name) && std::filesystem::is_directory(name, ignored);
}

int compare(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::vector<std::string> names = arguments.list("DEVICE");
    const bool groups = arguments.has("--group") || std::ranges::any_of(names, isFolder);
    int status = Answered;
    std::vector<Host> hosts;
    std::vector<DeviceGroup> columns;
    for (const std::string& name : names) {
        // A lone file is compared within itself.
        if ((groups || names.size() == 1) && namesExistingFile(name)) {
            OpenedFile file = readOneFile(name);
            if (file.hosts.empty()) {
                throw InputError(singleLine(name) + " holds no snapshots or device reports");
            }
            if (!file.errors.empty()) {
                status = BadInput;
            }
            std::ranges::move(file.hosts, std::back_inserter(hosts));
        } else {
            hosts.push_back({.name = name.substr(0, name.rfind('#')), .devices = {deviceNamed(name)}});
        }
    }
    for (const Host& host : hosts) {
        for (const Device& device : host.devices) {
            DeviceGroup& column = columns.emplace_back(DeviceGroup{device});
            if (device.source() == DeviceSource::File) {
                column.members = {{host.label(), device}};
            }
        }
    }
    if (columns.size() < 2 && !arguments.has("--all")) {
        throw InputError("compare needs two or more devices; `show` prints one");
    }
    printReport(comparisonReport(groups ? groupByConfiguration(hosts) : columns, arguments.has("--all")), format);
    return status;
}

} // namespace

std::vector<Command> hostCommands() {
    return {
        {.name = "host",
         .description = "Check whether a machine is well, and show its wiring; or explain an error of CUDA",
         .footer = "Examples:\n  warpfit-cli host\n  warpfit-cli host --fail-on any\n"
                   "  nvidia-smi -q | warpfit-cli host -\n  warpfit-cli host snapshots/\n"
                   "  warpfit-cli host error.txt --device H100\n  warpfit-cli host --format markdown > for-support.md",
         .parameters = {{"FILE", "",
                         "Snapshots, folders of them, output of nvidia-smi or an error (default: this computer)",
                         Kind::List},
                        {"--fail-on", "CODE,...", "Exit 1 on these problems: any, " + joined(problemCodes(), ", ")},
                        {"--serials", "", "Also print serial numbers and UUIDs", Kind::Flag},
                        {"--timeout", "SECONDS", "How long a GPU may take to answer (default: 5)"},
                        {"--device", "DEVICE", "The GPU to check an error against"},
                        formatParameter()},
         .run = inspectHosts},
        {.name = "snapshot",
         .description = "Record every GPU of this computer, its health and its wiring, to open on another",
         .footer = "Examples:\n  warpfit-cli snapshot --anonymous -o report.json\n"
                   "  ssh node7 warpfit-cli snapshot > node7.json",
         .parameters = {{"-o,--output", "FILE", "Where to write it (default: standard output)"},
                        {"--anonymous", "", "Leave out the host name, serial numbers and UUIDs", Kind::Flag},
                        {"--format", "FORMAT", "Only json"}},
         .run = takeSnapshot},
        {.name = "compare",
         .description = "Show the properties in which devices differ",
         .footer = helpFooter({"compare A100 H100 \"rtx 5090\"", "compare 0 node7.json#1 --all", "compare snapshots/"}),
         .parameters = {{"DEVICE", "", "The devices, or folders of snapshots. Ratios are to the first",
                         Kind::RequiredList},
                        {"--all", "", "Also show the properties that agree", Kind::Flag},
                        {"--group", "",
                         "Take every GPU of each file, with one column for each configuration, as for a folder",
                         Kind::Flag},
                        formatParameter()},
         .run = compare},
    };
}

} // namespace warpfit::app
