#include "ui/state/workbench.hpp"

#include "ui/state/replays.hpp"
#include "ui/state/shown_host.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QUndoStack>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit::ui {
namespace {

// Browsing through devices is one step. Gestures count up from 1.
constexpr int deviceMergeId = 0;
constexpr int mostUndoSteps = 500;

const std::optional<std::optional<OpenKernel>> noKernel{std::in_place};

std::string defaultName(const Scenario& scenario, const std::string& kernel, const std::vector<Scenario>& taken) {
    const Launch& launch = scenario.launch;
    const std::string stem = fmt::format(
        "{}{}: {} threads, {}{}", kernel.empty() ? "" : kernel + " on ", shortName(singleLine(scenario.device.name())),
        launch.threads.toString(), formatCount(launch.registers, "register"),
        launch.sharedBytes() > 0 ? fmt::format(", {} shared", formatBytes(launch.sharedBytes())) : "");
    std::string name = stem;
    for (int copy = 2; std::ranges::count(taken, name, &Scenario::name) > 0; ++copy) {
        name = fmt::format("{} ({})", stem, copy);
    }
    return name;
}

std::string headingName(const Kernel& kernel, std::string_view listedName = {}) {
    // A table can list a name in full.
    constexpr std::size_t longestBytes = 120;
    if (listedName.empty() || listedName.size() > longestBytes) {
        return singleLine(shortKernelNames(std::array{std::string_view(kernel.name)}).front());
    }
    return singleLine(listedName);
}

bool holdSameKernel(const std::optional<OpenKernel>& first, const std::optional<OpenKernel>& second) {
    return first && second ? first->kernel == second->kernel && first->file == second->file : !first && !second;
}

} // namespace

class Workbench::Step : public QUndoCommand {
public:
    Step(Workbench& workbench, const QString& description, Change before, Change after, int mergeId)
        : QUndoCommand(description), m_workbench(workbench), m_before(std::move(before)), m_after(std::move(after)),
          m_mergeId(mergeId), m_launchBefore(workbench.launch()) {}

    void undo() override {
        m_workbench.endGesture();
        m_workbench.apply(m_before);
        // A value of the user's that equalled the other GPU's code has just followed that code back.
        if (m_before.device && m_workbench.kernel() && m_workbench.launch() != m_launchBefore) {
            m_workbench.apply({.launch = m_launchBefore});
        }
    }
    void redo() override { m_workbench.apply(m_after); }
    [[nodiscard]] int id() const override { return m_mergeId; }

    bool mergeWith(const QUndoCommand* next) override {
        m_after = static_cast<const Step*>(next)->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Workbench& m_workbench;
    Change m_before;
    Change m_after;
    int m_mergeId;
    Launch m_launchBefore;
};

Workbench::Workbench(QObject* parent)
    : QObject(parent), m_state{.current = {"Current", catalogDevice("H200"), {}}},
      m_analysis(analyze(device(), launch())), m_workload(new OpenWorkload(this)), m_undoStack(new QUndoStack(this)),
      m_shownHost(new ShownHost(this)) {
    m_undoStack->setUndoLimit(mostUndoSteps);
    connectWorkload();
}

std::vector<Scenario> Workbench::scenarios() const {
    std::vector<Scenario> all{m_state.current};
    all.insert(all.end(), pinned().begin(), pinned().end());
    return all;
}

void Workbench::selectDevice(const Device& device) {
    push(tr("device change"), {.device = device}, deviceMergeId);
    emit deviceSelected();
}

void Workbench::setLaunch(const Launch& launch) {
    push(tr("launch change"), {.launch = m_replays->withFollowingGrid(this->launch(), launch)});
}

std::string Workbench::kernelName() const {
    return m_kernel ? m_kernel->shortName : "";
}

void Workbench::openKernel(const ChosenKernel& chosen, const Workload& files, std::string_view listedName) {
    takeKernel(chosen, files, listedName);
    emit pageRequested(QStringLiteral("occupancy"));
}

void Workbench::takeKernel(const ChosenKernel& chosen, const Workload& files, std::string_view listedName) {
    const bool hasCode = !chosen.run || chosen.run->hasCode;
    push(tr("kernel"),
         {.device = chosen.device != device() ? std::optional(chosen.device) : std::nullopt,
          .launch = chosen.launch,
          .kernel = OpenKernel{chosen.kernel, chosen.launch, hasCode ? files.fileOf(chosen.kernel) : "", chosen.run,
                               headingName(chosen.kernel, listedName), chosen.device.capability()}});
    // A rebuild is followed in the kernel rows, so they must have this device's code.
    viewKernelsOnDevice();
}

void Workbench::setKernelRun(KernelRunPointer run) {
    if (m_kernel) {
        m_kernel->run = std::move(run);
        emit changed();
    }
}

void Workbench::openRow(const KernelRows& rows, int rowNumber) {
    const KernelRows::Row& row = rows.rows().at(rowNumber);
    const KernelList& list = row.isRemoved() ? *rows.diff()->before : *rows.list();
    // A bare architecture would say less than a selected GPU that runs the code.
    const bool staysHere = !row.fit->run && otherCodeNote(*row.kernel, device()).empty();
    const Device judgedOn = staysHere ? device() : row.fit->device.value_or(device());
    openKernel(chooseRow(list, row.fit - list.fits.data(), judgedOn), *rows.list()->workload, row.shownName);
}

void Workbench::closeKernel() {
    push(tr("kernel"), {.launch = withoutKernelBounds(launch()), .kernel = noKernel});
}

void Workbench::followRebuiltKernel(const Kernel& kernel, const std::filesystem::path& file,
                                    const std::optional<Launch>& tuned) {
    if (!m_kernel) {
        return;
    }
    const OpenKernel before = *m_kernel;
    const QTime now = QTime::currentTime();
    OpenKernel after{kernel,
                     before.compiled,
                     file,
                     before.run,
                     headingName(kernel, kernel.name == before.kernel.name ? before.shortName : ""),
                     before.capability};
    if (kernel == before.kernel) {
        after.rebuild = before.rebuild;
        after.confirmedAt = now;
        apply({.kernel = after});
    } else {
        // Undo comes back to this.
        m_kernel->whyOutdated = tr("These figures are from before the rebuild at %1.").arg(now.toString());
        after.compiled = tuned.value_or(compiledAfterRebuild(before.kernel, kernel, before.compiled, before.run.get()));
        after.rebuild = Rebuild{before.kernel, before.compiled, launch(), now, before.code, kernel.target};
        push(tr("rebuild"), {.launch = carriedOver(launch(), before.compiled, after.compiled), .kernel = after});
    }
}

void Workbench::markKernelOutdated(const QString& reason) {
    if (m_kernel && m_kernel->whyOutdated != reason) {
        m_kernel->whyOutdated = reason;
        emit changed();
    }
}

std::shared_ptr<const Tuning> Workbench::tuning() const {
    const bool applies = m_tuning && m_kernel && m_kernel->kernel == m_tuning->asWritten.kernel &&
                         m_tunedCapability == device().capability();
    return applies ? m_tuning : nullptr;
}

void Workbench::setTuning(const Device& device, std::shared_ptr<const Tuning> tuning, const std::filesystem::path& file,
                          bool isRebuild) {
    m_tuning = std::move(tuning);
    m_tunedCapability = device.capability();
    if (isRebuild) {
        followRebuiltKernel(m_tuning->asWritten.kernel, file, m_tuning->launch);
    } else {
        const Kernel& tuned = m_tuning->asWritten.kernel;
        const std::string name =
            headingName(tuned, m_kernel && m_kernel->kernel.name == tuned.name ? kernelName() : "");
        OpenKernel open{tuned, m_tuning->launch, file, nullptr, name, m_tunedCapability};
        // While the source gives what the open build has, that build's code stands for other GPUs.
        if (m_kernel && m_kernel->kernel.symbol == tuned.symbol && m_kernel->kernel.registers == tuned.registers &&
            m_kernel->kernel.staticSharedBytes == tuned.staticSharedBytes) {
            open.code = m_kernel->code;
        }
        push(tr("kernel"), {.launch = m_tuning->launch, .kernel = open});
    }
    emit tuningChanged();
    emit changed();
}

void Workbench::clearTuning() {
    if (std::exchange(m_tuning, nullptr)) {
        emit tuningChanged();
        emit changed();
    }
}

void Workbench::resetLaunch() {
    push(tr("reset"), {.launch = Launch(), .kernel = noKernel});
}

void Workbench::continueGesture(const Launch& launch) {
    if (!inGesture()) {
        m_gestureStart = this->launch();
    }
    push(tr("launch change"), {.launch = m_replays->withFollowingGrid(gestureStart(), launch)}, m_gestureId);
}

void Workbench::endGesture() {
    if (inGesture()) {
        m_gestureStart.reset();
        ++m_gestureId;
        emit gestureEnded();
    }
}

void Workbench::pin() {
    if (canPin()) {
        auto all = pinned();
        all.push_back({defaultName(m_state.current, kernelName(), all), device(), launch()});
        push(tr("pin"), {.pinned = std::move(all)});
    }
}

void Workbench::unpin(std::size_t index) {
    auto all = pinned();
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(index));
    push(tr("unpin"), {.pinned = std::move(all)});
}

void Workbench::rename(std::size_t index, const std::string& name) {
    auto all = pinned();
    all.at(index).name = name;
    push(tr("rename"), {.pinned = std::move(all)});
}

void Workbench::recall(std::size_t index) {
    push(tr("scenario recall"),
         {.device = pinned().at(index).device, .launch = pinned().at(index).launch, .kernel = noKernel});
}

void Workbench::open(const ScenarioSet& set) {
    Change change{.device = set.current.device, .launch = set.current.launch, .kernel = noKernel};
    if (!set.pinned.empty()) {
        change.pinned = set.pinned;
    }
    push(tr("open"), std::move(change));
}

void Workbench::adoptPinned(const std::vector<Scenario>& pinned) {
    apply({.pinned = pinned});
}

void Workbench::followLiveGpus(const std::vector<Device>& gpus, bool deviceIsListed) {
    const auto uuid = device().text("uuid");
    const auto same = std::ranges::find(gpus, uuid, [](const Device& gpu) { return gpu.text("uuid"); });
    if (!m_deviceWasPicked && !gpus.empty() && gpus.front().ordinal()) {
        apply({.device = gpus.front()});
    } else if (!deviceIsListed) {
        apply({.device = uuid && same != gpus.end() ? *same : device().asSaved()});
    }
}

void Workbench::adoptDevice(const Device& device) {
    m_deviceWasPicked = true;
    apply({.device = device});
}

void Workbench::adoptLaunch(const Launch& launch) {
    apply({.launch = launch});
}

void Workbench::setChosenDevices(std::vector<Device> devices) {
    m_chosenDevices = std::move(devices);
    setFleet(nullptr);
    emit chosenDevicesChanged();
}

void Workbench::addChosenDevice(const Device& device) {
    if (std::ranges::count(m_chosenDevices, device) == 0) {
        m_chosenDevices.push_back(device);
    }
    setFleet(nullptr);
    emit chosenDevicesChanged();
}

void Workbench::setFleet(FleetPointer fleet) {
    m_fleet = std::move(fleet);
    emit fleetChanged();
}

void Workbench::push(const QString& description, Change change, int mergeId) {
    if (mergeId != m_gestureId) {
        endGesture();
    }
    if (change.device) {
        m_deviceWasPicked = true;
    }
    Change before;
    if (change.device) {
        before.device = device();
    }
    if (change.launch) {
        before.launch = launch();
    }
    if (change.pinned) {
        before.pinned = pinned();
    }
    if (change.kernel) {
        before.kernel.emplace(m_kernel);
    }
    if (before != change) {
        m_undoStack->push(new Step(*this, description, std::move(before), std::move(change), mergeId));
    }
}

void Workbench::apply(const Change& change) {
    const auto tuningBefore = tuning();
    const bool isNewDevice = change.device && *change.device != device();
    const bool isNewPinned = change.pinned && *change.pinned != pinned();
    const bool isOtherKernel = change.kernel && !holdSameKernel(*change.kernel, m_kernel);
    if (isNewDevice) {
        m_state.current.device = *change.device;
    }
    if (isNewPinned) {
        m_state.pinned = *change.pinned;
    }
    if (change.kernel) {
        m_kernel = *change.kernel;
    }
    if (change.launch) {
        m_state.current.launch = *change.launch;
    }
    const bool isOtherCode = takeCodeForDevice();
    m_analysis = analyze(device(), launch());
    if (isNewDevice) {
        emit deviceChanged();
    }
    if (isNewPinned) {
        emit pinnedChanged();
    }
    if (isOtherKernel || isOtherCode) {
        emit kernelChanged();
    }
    if (tuning() != tuningBefore) {
        emit tuningChanged();
    }
    emit changed();
}

} // namespace warpfit::ui
