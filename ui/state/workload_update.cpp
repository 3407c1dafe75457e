#include "ui/state/workload_update.hpp"

#include "ui/support/window_terms.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/support/error.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

// Reading all the code of a larger build would hold up its table.
constexpr std::size_t mostKernelsOfSmallBuild = 1000;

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
        readAllCode();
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
            m_set.problem = inWindowTerms(error.what());
            m_outcome.isUnreadable = true;
            return nullptr;
        }
    }

    /// A rebuild overwrites the code for other devices too, so a small build's is read before anyone asks for it.
    void readAllCode() {
        if (m_kind != FileKind::Code || !m_set.files || m_set.allCode || !m_set.problem.isEmpty()) {
            return;
        }
        const Workload& workload = m_set.files->workload;
        const std::size_t count = workload.build.kernels.size();
        m_set.needsAllCode = m_set.needsAllCode || (count > 0 && count <= mostKernelsOfSmallBuild);
        if (m_set.files->hasCodeFor(std::nullopt)) {
            m_set.allCode = m_set.files;
        } else if (m_set.needsAllCode) {
            try {
                m_set.allCode = readFileSet(m_kind, workload.sources, std::nullopt, m_control);
            } catch (const Error&) {
                // The table does not need it, and the watcher tells of files that are gone.
                m_set.allCode.reset();
            }
        }
    }

    void replaceFiles(FileSetPointer files) {
        const FileSetPointer before = std::exchange(m_set.files, std::move(files));
        if (m_outcome.wasReloaded) {
            const FileSetPointer allBefore = std::exchange(m_set.allCode, nullptr);
            m_set.reloadedAt = QTime::currentTime();
            readAllCode();
            if (m_kind == FileKind::Code) {
                noteRebuild(allBefore ? allBefore : before, before);
            }
        }
        const auto device = m_set.files->workload.codeFor;
        if (!m_set.isEarlierChosen && (!m_set.earlier || !m_set.earlier->hasCodeFor(device))) {
            m_set.earlier = partFor(m_set.beforeRebuild, device);
        }
    }

    /// `before` has all that was read of the build, and `listedBefore` what the table had.
    void noteRebuild(const FileSetPointer& before, const FileSetPointer& listedBefore) {
        const FileSetPointer& now = m_set.allCode && before->hasCodeFor(std::nullopt) ? m_set.allCode : m_set.files;
        const FileSetPointer alike = partFor(before, now->workload.codeFor);
        if (!alike || alike->workload.build.kernels == now->workload.build.kernels) {
            return;
        }
        m_set.changedAt = m_set.reloadedAt;
        const FileSetPointer first = partFor(m_set.beforeRebuild, now->workload.codeFor);
        if (!m_set.isEarlierChosen &&
            !(first && isStageOfOneBuild(first->workload.build.kernels, alike->workload.build.kernels,
                                         now->workload.build.kernels))) {
            m_set.beforeRebuild = before;
            m_set.earlier = listedBefore;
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
            m_outcome.comparisonFailure = inWindowTerms(error.what());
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
    const auto areUnrelated = [&state](const FileSetPointer& code, const FileSetPointer& run) {
        return code && run && !state.wereOpenedTogether && !shareAKernel(*code, *run);
    };
    if (hasBuildCode && (state.build.files || launches)) {
        updateRows(state.kernelRows, {state.build.files, areUnrelated(state.build.files, launches) ? nullptr : launches,
                                      state.build.earlier, state.kernelsDevice, state.choice});
    }
    if (const Profile* recorded = state.profile.files ? state.profile.files->profile() : nullptr) {
        const bool isAsRecorded = !state.profileDevice;
        const FileSetPointer code = build.filesToSummarize(*recorded, isAsRecorded);
        const FileSetPointer run = profile.filesToSummarize(*recorded, isAsRecorded);
        updateRows(state.profileRows,
                   {areUnrelated(code, run) ? nullptr : code, run, state.profile.earlier, state.profileDevice});
    } else {
        state.profileRows.reset();
    }
    update.state = std::move(state);
    return update;
}

} // namespace warpfit::ui
