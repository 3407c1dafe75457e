// The part of Workbench that keeps the open workload and the selected device in step.
#include "ui/state/follow_kernel.hpp"
#include "ui/state/replays.hpp"
#include "ui/state/workbench.hpp"

namespace warpfit::ui {
namespace {

/// So that the rebuild compares the code of one GPU.
void takeEarlierCode(Rebuild& rebuild, const OpenKernel& open) {
    if (const Kernel* earlier = rebuild.code ? rebuild.code->targets.pickedFor(open.capability) : nullptr) {
        rebuild.launch = launchWithCode(rebuild.launch, rebuild.compiled, rebuild.kernel, *earlier, open.run.get());
        rebuild.compiled = compiledAfterRebuild(rebuild.kernel, *earlier, rebuild.compiled, open.run.get());
        rebuild.kernel = *earlier;
        rebuild.laterTarget = open.kernel.target;
    }
}

} // namespace

void Workbench::connectWorkload() {
    new KernelFollower(*this);
    m_replays = new Replays(*this);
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

void Workbench::setKernelCode(CodeInBuildPointer code) {
    if (m_kernel) {
        m_kernel->code = std::move(code);
        apply({});
    }
}

// It follows from the device, so it is no undo step of its own.
bool Workbench::takeCodeForDevice() {
    if (!m_kernel || !m_kernel->code || m_kernel->capability == device().capability()) {
        return false;
    }
    OpenKernel& open = *m_kernel;
    const Kernel* picked = open.code->targets.pickedFor(device().capability());
    if (picked == nullptr) {
        return false;
    }
    open.capability = device().capability();
    if (*picked == open.kernel) {
        return false;
    }
    const auto moved = [&](const Launch& each) {
        return launchWithCode(each, open.compiled, open.kernel, *picked, open.run.get());
    };
    m_state.current.launch = moved(launch());
    if (m_gestureStart) {
        m_gestureStart = moved(*m_gestureStart);
    }
    open.compiled = moved(open.compiled);
    open.kernel = *picked;
    open.file = open.code->files.at(picked->file);
    if (open.rebuild) {
        takeEarlierCode(*open.rebuild, open);
    }
    return true;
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
        m_workload->open(FileKind::Profile, profile, /*comesWithBuild=*/build != nullptr);
    }
    if (profile && !keepsDevice) {
        showProfileAsRecorded();
    }
    viewKernelsOnDevice();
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
