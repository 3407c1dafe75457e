#include "ui/state/incoming_files.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

bool holdsOnlyHosts(const OpenedFile& file) {
    return !file.hosts.empty() && !file.holdsCode && !file.holdsLaunches();
}

/// Otherwise its GPU's properties are all that it tells.
bool isForHostPage(const Health& health) {
    const Host& host = health.host;
    const bool hasReadings = std::ranges::any_of(host.boards, &Board::hasReadings);
    return !health.problems.empty() || host.devices.empty() ||
           (host.boards.size() > 1 && (hasReadings || !host.wiring.isEmpty()));
}

/// Without those that the Host page gives in its own words.
std::vector<std::string> warningsBesideHostPage(const OpenedFile& file) {
    std::vector<std::string> warnings = file.warnings;
    std::erase_if(warnings, [&file](const std::string& warning) {
        return std::ranges::count(file.gaps, warning) > 0 || !cudaErrorKindsIn(warning).empty();
    });
    return warnings;
}

} // namespace

IncomingFiles::IncomingFiles(const std::vector<FileSource>& sources, OpeningCause why, const OpeningContext& context,
                             const Task::Control& control)
    : cause(why) {
    FileWatch::Stamps stamps;
    OpenedFiles opened = openStamped(sources, context.device, control, stamps);
    for (UnreadFile& file : opened.unread) {
        if (file.cudaErrors.empty()) {
            failures << inWindowTerms(file.reason);
        }
        moveOnto(cudaErrors, file.cudaErrors);
    }
    for (OpenedFile& file : opened.files) {
        takeDevices(file);
    }
    takeHosts(opened.files, why == OpeningCause::User ? context.pastedHost : std::nullopt);
    OpenedFiles builds{.codeFor = context.device};
    OpenedFiles profiles{.codeFor = context.device};
    for (OpenedFile& file : opened.files) {
        readSources.push_back(file.source);
        if (file.holdsLaunches() && file.holdsBuild()) {
            builds.files.push_back(file);
        }
        if (file.holdsLaunches() || file.holdsCode) {
            (file.holdsLaunches() ? profiles : builds).files.push_back(std::move(file));
            continue;
        }
        if (!file.devices.empty() || !file.hosts.empty()) {
            branches.push_back(fileBranch(FileKind::Devices, {&file, 1}));
            health = branches.back()->health ? branches.back()->health : health;
        }
        cudaErrors.insert(cudaErrors.end(), file.cudaErrors.begin(), file.cudaErrors.end());
        errors << inWindowTerms(file.errors);
        errors.removeDuplicates();
        warnings << inWindowTerms(wantsHostPage() ? warningsBesideHostPage(file) : file.warnings);
    }
    if (!builds.files.empty()) {
        build = makeFreedInBackground<const FileSet>(FileKind::Code, std::move(builds), stamps);
        branches.push_back(build->branch);
    }
    if (!profiles.files.empty()) {
        profile = makeFreedInBackground<const FileSet>(FileKind::Profile, std::move(profiles), stamps);
        branches.push_back(profile->branch);
    }
}

bool IncomingFiles::wantsHostPage() const {
    return fleet || !cudaErrors.empty() || (health && isForHostPage(*health));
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

/// Outputs of one host get one row, and many hosts a fleet. A few snapshots are left to get a row each.
void IncomingFiles::takeHosts(std::vector<OpenedFile>& files, const std::optional<PastedHost>& earlier) {
    constexpr std::size_t mostSeparateHosts = 8;
    const bool hasSeveralInOne =
        std::ranges::any_of(files, [](const OpenedFile& file) { return file.hosts.size() > 1; });
    OpenedFiles withHosts;
    std::vector<FileSource> sources;
    for (const OpenedFile& file : files) {
        if (holdsOnlyHosts(file)) {
            withHosts.files.push_back(file);
        } else if (hasSeveralInOne && !file.hosts.empty()) {
            withHosts.files.push_back({.source = file.source, .hosts = file.hosts});
        } else {
            continue;
        }
        sources.push_back(file.source);
    }
    if (sources.empty()) {
        return;
    }
    HostList list = hostsIn(std::move(withHosts));
    if (list.hosts.size() == sources.size() && sources.size() > 1 && sources.size() <= mostSeparateHosts &&
        !hasSeveralInOne) {
        return;
    }
    for (OpenedFile& file : files) {
        if (holdsOnlyHosts(file) || (hasSeveralInOne && !file.hosts.empty())) {
            file.hosts.clear();
            file.devices.clear();
        }
    }
    if (list.hosts.size() > 1) {
        fleet = makeFreedInBackground<Fleet>(std::move(sources), std::move(list));
        branches.push_back(fleetBranch(fleet));
        describedDevice.reset();
        return;
    }
    errors << inWindowTerms(list.unread);
    const Host& host = list.hosts.front().host;
    // The same form again is a later look, which may show that a problem is gone.
    if (earlier && isOutputOf(earlier->health->host, host) &&
        !std::ranges::includes(earlier->health->host.outputs, host.outputs)) {
        list = judgeHosts(joinHosts({earlier->health->host, host}));
        sources.insert(sources.begin(), earlier->sources.begin(), earlier->sources.end());
    }
    health = std::make_shared<const Health>(std::move(list.hosts.front()));
    branches.push_back(hostBranch(health, std::move(sources)));
    if (!health->host.devices.empty()) {
        describedDevice = health->host.devices.front();
    }
}

} // namespace warpfit::ui
