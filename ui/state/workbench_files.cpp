// The part of Workbench that keeps the open workload and the selected device in step.
#include "ui/state/follow_kernel.hpp"
#include "ui/state/workbench.hpp"

namespace warpfit::ui {

void Workbench::connectWorkload() {
    new KernelFollower(*this);
    connect(this, &Workbench::deviceSelected, this, [this] { m_workload->setProfileDevice(device()); });
    connect(this, &Workbench::deviceChanged, this, [this] {
        if (m_workload->profileDevice()) {
            m_workload->setProfileDevice(device());
        }
    });
    connect(m_workload, &OpenWorkload::profileReread, this, [this](const FileSetPointer& before) {
        const Profile* now = m_workload->profile();
        const auto gpu = now != nullptr ? now->firstGpu() : std::nullopt;
        if (gpu && before->profile() != nullptr && before->profile()->ranOn(device()) && !now->ranOn(device())) {
            adoptDevice(*gpu);
        }
    });
}

void Workbench::viewKernels(LaunchChoice choice, bool allCode) {
    m_kernelChoice = std::move(choice);
    m_listsAllCode = allCode;
    m_workload->setKernelView(allCode ? std::nullopt : std::optional(device()), m_kernelChoice);
}

std::optional<ComputeCapability> Workbench::wantedCode() const {
    return m_listsAllCode ? std::nullopt : device().capability();
}

void Workbench::openFileSets(const FileSetPointer& build, const FileSetPointer& profile, bool keepsDevice) {
    if (build) {
        m_workload->open(FileKind::Code, build);
    }
    if (profile) {
        m_workload->open(FileKind::Profile, profile);
    }
    if (profile && !keepsDevice) {
        showProfileAsRecorded();
    }
    viewKernels(m_kernelChoice, m_listsAllCode);
    if (const FileSetPointer& listed = m_workload->set(m_workload->listedKind()).files;
        (listed == build || listed == profile) && listed->workload.holdsCode) {
        const std::vector<FileSource>& sources = listed->workload.sources;
        emit codeOpened(sources.size() == 1 && !sources.front().contents ? sources.front().path : "");
    }
}

void Workbench::showProfileAsRecorded() {
    const Profile* profile = m_workload->profile();
    const auto gpu = profile != nullptr ? profile->firstGpu() : std::nullopt;
    // Of a GPU without a name only the capability is known.
    if (gpu && (gpu->text("name") || gpu->capability() != device().capability())) {
        selectDevice(*gpu);
    }
    m_workload->setProfileDevice(std::nullopt);
}

} // namespace warpfit::ui
