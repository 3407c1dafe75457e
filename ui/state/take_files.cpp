#include "ui/state/take_files.hpp"

#include "ui/state/replays.hpp"
#include "ui/state/shown_host.hpp"

namespace warpfit::ui {
namespace {

QString takeDeviceAndLaunch(Workbench& workbench, const IncomingFiles& files, const WindowRequest& options) {
    std::optional<ScenarioSet> set = files.scenarios;
    if (const auto& run = files.verification; run && !set) {
        set = ScenarioSet{.current = {"", run->device, mostTelling(*run).launch}};
    }
    if (files.describedDevice && !options.namesDevice()) {
        workbench.selectDevice(*files.describedDevice);
    }
    if (!set) {
        return files.describedDevice && options.givenInputs.empty() ? QStringLiteral("properties") : QString();
    }
    if (options.namesDevice()) {
        set->current.device = workbench.device();
    }
    for (const Input input : options.givenInputs) {
        setInput(set->current.launch, input, inputValue(options.launch, input));
    }
    workbench.open(*set);
    if (files.verification) {
        emit workbench.verificationOpened(*files.verification);
    }
    return QStringLiteral("occupancy");
}

/// An earlier error would stand in front of a new host.
void takeHosts(ShownHost& shown, const IncomingFiles& files) {
    if (files.health || files.fleet) {
        shown.show(files.fleet ? nullptr : files.health, files.fleet);
    }
    if (files.health || files.fleet || !files.cudaErrors.empty()) {
        shown.setErrors(files.cudaErrors);
    }
}

} // namespace

QString takeFiles(Workbench& workbench, const IncomingFiles& files, const WindowRequest& request) {
    const bool isRestart = files.cause == OpeningCause::Restart;
    const WindowRequest options = files.cause == OpeningCause::CommandLine ? request : WindowRequest();
    QString page = isRestart ? QString() : takeDeviceAndLaunch(workbench, files, options);
    if (!isRestart) {
        takeHosts(workbench.shownHost(), files);
    }
    if (files.wantsHostPage() && options.givenInputs.empty() && !files.scenarios) {
        page = QStringLiteral("host");
    }
    if (files.build || files.profile) {
        workbench.openFileSets(files.build, files.profile, isRestart || options.namesDevice());
        page = files.profile && files.profile->profile() != nullptr ? QStringLiteral("profile")
                                                                    : QStringLiteral("kernels");
    }
    if (files.profile && !isRestart) {
        workbench.replays().openFirstOf(files.profile, options);
    }
    if (files.profile && options.namesDevice()) {
        workbench.workload().setProfileDevice(workbench.device());
    }
    if (files.fleet && (!isRestart || workbench.chosenDevices().empty())) {
        workbench.setFleet(files.fleet);
    }
    return isRestart || options.page ? QString() : page;
}

} // namespace warpfit::ui
