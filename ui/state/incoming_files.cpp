#include "ui/state/incoming_files.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

FleetPointer takeFleet(std::vector<OpenedFile>& files) {
    constexpr std::ptrdiff_t mostSeparateHosts = 8;
    const auto hostCount = [](const OpenedFile& file) { return file.hosts.size(); };
    if (std::ranges::count(files, 1U, hostCount) <= mostSeparateHosts &&
        std::ranges::none_of(files, [](const OpenedFile& file) { return file.hosts.size() > 1; })) {
        return nullptr;
    }
    auto fleet = makeFreedInBackground<Fleet>();
    for (OpenedFile& file : files) {
        if (!file.hosts.empty()) {
            fleet->sources.push_back(file.source);
            std::ranges::move(std::exchange(file.hosts, {}), std::back_inserter(fleet->hosts));
            file.devices.clear();
        }
    }
    fleet->comparison = {groupByConfiguration(fleet->hosts)};
    return fleet;
}

} // namespace

IncomingFiles::IncomingFiles(const std::vector<FileSource>& sources, OpeningCause why,
                             std::optional<ComputeCapability> device, const Task::Control& control)
    : cause(why) {
    FileWatch::Stamps stamps;
    OpenedFiles opened = openStamped(sources, device, control, stamps);
    for (const UnreadFile& file : opened.unread) {
        failures << inWindowTerms(file.reason);
    }
    fleet = takeFleet(opened.files);
    OpenedFiles builds{.codeFor = device};
    OpenedFiles profiles{.codeFor = device};
    for (OpenedFile& file : opened.files) {
        readSources.push_back(file.source);
        takeDevices(file);
        if (file.holdsLaunches() && file.holdsBuild()) {
            builds.files.push_back(file);
        }
        if (file.holdsLaunches() || file.holdsCode) {
            (file.holdsLaunches() ? profiles : builds).files.push_back(std::move(file));
            continue;
        }
        errors << inWindowTerms(file.errors);
        warnings << inWindowTerms(file.warnings);
        if (!file.devices.empty()) {
            branches.push_back(fileBranch(FileKind::Devices, {&file, 1}));
        }
    }
    if (!builds.files.empty()) {
        build = makeFreedInBackground<const FileSet>(FileKind::Code, std::move(builds), stamps);
        branches.push_back(build->branch);
    }
    if (!profiles.files.empty()) {
        profile = makeFreedInBackground<const FileSet>(FileKind::Profile, std::move(profiles), stamps);
        branches.push_back(profile->branch);
    }
    if (fleet) {
        branches.push_back(fleetBranch(fleet));
    }
}

void IncomingFiles::takeDevices(OpenedFile& file) {
    if (file.scenarios) {
        scenarios = std::move(file.scenarios);
    } else if (file.verification && !file.verification->results.empty()) {
        verification = std::move(file.verification);
    } else if (!file.holdsLaunches() && !file.devices.empty()) {
        describedDevice = file.devices.front();
    }
}

} // namespace warpfit::ui
