#include "ui/state/open_workload.hpp"

namespace warpfit::ui {
namespace {

constexpr std::array bothKinds{FileKind::Code, FileKind::Profile};

} // namespace

OpenWorkload::OpenWorkload(QObject* parent)
    : QObject(parent), m_task(new Task(this)), m_buildWatch(new FileWatch(this)),
      // A recording that keeps growing would never be read to its end.
      m_profileWatch(new FileWatch(this, [this] { return !m_task->isRunning(); })) {
    for (const FileKind kind : bothKinds) {
        connect(&watchOf(kind), &FileWatch::changed, this, [this, kind] {
            // A reload that fails or is cancelled must not start again at the next look.
            watchOf(kind).markSeen();
            reload(kind);
        });
        connect(m_task, &Task::failed, this, [this, kind](const QString& message) { emit failed(kind, message); });
        connect(m_task, &Task::cancelled, this, [this, kind] {
            edit(kind).unreadEarlier.clear();
            emit failed(kind, tr("Reading was cancelled, so this may be out of date. Ctrl+R reads again."));
        });
    }
}

std::vector<FileSource> OpenWorkload::sources(FileKind kind) const {
    return set(kind).files ? set(kind).files->workload.sources : std::vector<FileSource>();
}

const Profile* OpenWorkload::profile() const {
    return m_state.profile.files ? m_state.profile.files->profile() : nullptr;
}

void OpenWorkload::open(FileKind kind, FileSetPointer files, bool comesWithBuild) {
    emit opening(kind, files);
    m_state.wereOpenedTogether = comesWithBuild;
    watchOf(kind).watch(files->stamps);
    edit(kind) = {std::move(files)};
    if (kind == FileKind::Profile) {
        m_state.profileDevice.reset();
    }
    if (kind == listedKind()) {
        m_state.build = {m_state.build.files};
        m_listsOtherFiles = true;
    }
    update();
}

void OpenWorkload::close(FileKind kind) {
    const std::vector<FileSource> closing = sources(kind);
    if (kind == listedKind()) {
        m_state.build = {};
        m_listsOtherFiles = true;
    }
    watchOf(kind).watch({});
    edit(kind) = {};
    emit closed(closing);
    if (kind == FileKind::Profile) {
        m_state.profileDevice.reset();
        m_state.profileRows.reset();
        emit profileRowsChanged();
    }
    if (m_state.build.files || m_state.profile.files) {
        update();
    } else {
        m_task->cancel();
        emit kernelRowsChanged(RowsCause::OtherFiles, std::exchange(m_state.kernelRows, nullptr));
        emit profileRowsChanged();
    }
}

void OpenWorkload::compareWith(FileKind kind, std::vector<FileSource> earlier) {
    OpenSet& compared = edit(kind);
    if (earlier.empty()) {
        compared.earlier.reset();
        compared.isEarlierChosen = false;
    }
    compared.beforeRebuild.reset();
    compared.unreadEarlier = std::move(earlier);
    update();
}

void OpenWorkload::reload(FileKind kind) {
    edit(kind).isStale = true;
    update();
}

void OpenWorkload::readAllCode() {
    if (!std::exchange(m_state.build.needsAllCode, true)) {
        update();
    }
}

void OpenWorkload::setKernelView(std::optional<Device> device, LaunchChoice choice) {
    if (device != m_state.kernelsDevice || choice != m_state.choice) {
        m_state.kernelsDevice = std::move(device);
        m_state.choice = std::move(choice);
        update();
    }
}

void OpenWorkload::setProfileDevice(std::optional<Device> device) {
    if (device && (profile() == nullptr || profile()->ranOn(*device))) {
        device.reset();
    }
    if (device != m_state.profileDevice) {
        m_state.profileDevice = std::move(device);
        update();
    }
}

void OpenWorkload::update() {
    if (!m_state.build.files && !m_state.profile.files) {
        return;
    }
    const FileKind read = m_state.profile.isStale ? FileKind::Profile : listedKind();
    m_task->start(tr("Reading %1").arg(sourcesName(sources(read))),
                  [this, state = m_state](const Task::Control& control) -> Continuation {
                      return [this, update = updateWorkload(state, control)] { take(update); };
                  });
}

void OpenWorkload::take(const WorkloadUpdate& update) {
    const WorkloadState before = std::exchange(m_state, update.state);
    for (const FileKind kind : bothKinds) {
        if (const SetOutcome& outcome = update.outcomeOf(kind); outcome.wasReloaded) {
            watchOf(kind).watch(set(kind).files->stamps);
        } else if (outcome.isUnreadable) {
            watchOf(kind).retryLater();
        }
    }
    const bool hasOtherProblem =
        m_state.build.problem != before.build.problem || m_state.profile.problem != before.profile.problem;
    const bool wasRebuilt =
        update.build.wasReloaded || (update.profile.wasReloaded && listedKind() == FileKind::Profile);
    if (m_state.kernelRows != before.kernelRows || hasOtherProblem) {
        const RowsCause cause = wasRebuilt ? RowsCause::Rebuild : RowsCause::View;
        emit kernelRowsChanged(std::exchange(m_listsOtherFiles, false) ? RowsCause::OtherFiles : cause,
                               before.kernelRows);
    }
    if (m_state.profileRows != before.profileRows || hasOtherProblem) {
        emit profileRowsChanged();
    }
    if (update.profile.wasReloaded) {
        emit profileReread(before.profile.files);
    }
    for (const FileKind kind : bothKinds) {
        if (const QString& failure = update.outcomeOf(kind).comparisonFailure; !failure.isEmpty()) {
            emit failed(kind, failure);
        }
    }
    emit updated();
}

} // namespace warpfit::ui
