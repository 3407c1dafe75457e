#include "ui/state/workload_update.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/support/error.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

class SetUpdater {
public:
    SetUpdater(FileKind kind, OpenSet& set, SetOutcome& outcome, const Task::Control& control)
        : m_kind(kind), m_set(set), m_outcome(outcome), m_control(control) {}

    /// False if its files lack the code for `device` even so.
    bool readFor(std::optional<ComputeCapability> device) {
        const bool wasStale = std::exchange(m_set.isStale, false);
        if (m_set.files && (wasStale || !m_set.files->hasCodeFor(device))) {
            if (FileSetPointer files = readOwnFiles(device)) {
                // Files that are read for another device may also be the first good ones after a problem.
                m_outcome.wasReloaded = !std::exchange(m_set.problem, {}).isEmpty() || wasStale;
                replaceFiles(std::move(files));
            }
        }
        readEarlierFor(device);
        return !m_set.files || m_set.files->hasCodeFor(device);
    }

    /// The files with the code that the profile's summary looks at.
    FileSetPointer filesToSummarize(const Profile& profile, bool isAsRecorded) {
        if (!m_set.files || m_set.files->hasCodeFor(std::nullopt)) {
            return m_set.files;
        }
        const Workload& workload = m_set.files->workload;
        const auto hasItsCode = [&workload](const ProfiledGpu& gpu) {
            return gpu.device && gpu.device->capability() == workload.codeFor;
        };
        if (!m_set.allCode && m_set.problem.isEmpty() &&
            (!isAsRecorded || workload.build.kernels.empty() || !std::ranges::all_of(profile.gpus, hasItsCode))) {
            m_set.allCode = readOwnFiles(std::nullopt);
        }
        return m_set.allCode ? m_set.allCode : m_set.files;
    }

private:
    FileSetPointer readOwnFiles(std::optional<ComputeCapability> device) {
        try {
            return readFileSet(m_kind, m_set.files->workload.sources, device, m_control);
        } catch (const Error& error) {
            m_set.problem = qs(error.what());
            m_outcome.isUnreadable = true;
            return nullptr;
        }
    }

    void replaceFiles(FileSetPointer files) {
        const FileSetPointer before = std::exchange(m_set.files, std::move(files));
        if (m_outcome.wasReloaded) {
            m_set.allCode.reset();
            m_set.reloadedAt = QTime::currentTime();
        }
        const std::vector<Kernel>& olds = before->workload.build.kernels;
        const std::vector<Kernel>& news = m_set.files->workload.build.kernels;
        if (!before->hasCodeFor(m_set.files->workload.codeFor)) {
            m_set.changedAt = m_set.reloadedAt = {};
            if (!m_set.isEarlierChosen) {
                m_set.earlier.reset();
            }
        } else if (m_kind == FileKind::Code && olds != news) {
            m_set.changedAt = m_set.reloadedAt;
            if (!m_set.isEarlierChosen &&
                !(m_set.earlier && isStageOfOneBuild(m_set.earlier->workload.build.kernels, olds, news))) {
                m_set.earlier = before;
            }
        }
    }

    /// Of an earlier profile only the times count, so any code will do.
    void readEarlierFor(std::optional<ComputeCapability> device) {
        std::vector<FileSource> sources = std::exchange(m_set.unreadEarlier, {});
        if (m_kind == FileKind::Code && m_set.isEarlierChosen && !m_set.earlier->hasCodeFor(device)) {
            const FileSetPointer outdated = std::exchange(m_set.earlier, nullptr);
            m_set.isEarlierChosen = false;
            if (sources.empty()) {
                sources = outdated->workload.sources;
            }
        }
        if (sources.empty()) {
            return;
        }
        try {
            m_set.earlier = readFileSet(m_kind, sources, device, m_control);
            m_set.isEarlierChosen = true;
        } catch (const Error& error) {
            m_outcome.comparisonFailure = qs(error.what());
        }
    }

    FileKind m_kind;
    OpenSet& m_set;
    SetOutcome& m_outcome;
    const Task::Control& m_control;
};

template <typename Rows>
void updateRows(std::shared_ptr<const Rows>& rows, typename Rows::Inputs inputs) {
    if (!rows || rows->inputs() != inputs) {
        rows = makeFreedInBackground<const Rows>(std::move(inputs));
    }
}

} // namespace

WorkloadUpdate updateWorkload(WorkloadState state, const Task::Control& control) {
    WorkloadUpdate update;
    SetUpdater build(FileKind::Code, state.build, update.build, control);
    SetUpdater profile(FileKind::Profile, state.profile, update.profile, control);
    const auto capability = state.kernelsDevice ? state.kernelsDevice->capability() : std::nullopt;
    const bool hasBuildCode = build.readFor(capability);
    // A recording that can no longer be read must not hold up the build.
    const FileSetPointer launches = profile.readFor(capability) ? state.profile.files : nullptr;
    if (hasBuildCode && (state.build.files || launches)) {
        updateRows(state.kernelRows,
                   {state.build.files, launches, state.build.earlier, state.kernelsDevice, state.choice});
    }
    if (const Profile* recorded = state.profile.files ? state.profile.files->profile() : nullptr) {
        const bool isAsRecorded = !state.profileDevice;
        updateRows(state.profileRows,
                   {build.filesToSummarize(*recorded, isAsRecorded), profile.filesToSummarize(*recorded, isAsRecorded),
                    state.profile.earlier, state.profileDevice});
    } else {
        state.profileRows.reset();
    }
    update.state = std::move(state);
    return update;
}

} // namespace warpfit::ui
