#include "ui/state/replays.hpp"

#include "warpfit/kernel/replay_coverage.hpp"

#include <algorithm>

namespace warpfit::ui {

Replays::Replays(Workbench& workbench) : QObject(&workbench), m_workbench(workbench) {
    const OpenWorkload* workload = &workbench.workload();
    connect(workload, &OpenWorkload::profileRowsChanged, this, &Replays::followRows);
    connect(workload, &OpenWorkload::opening, this, [this](FileKind kind, const FileSetPointer& coming) {
        if (kind == FileKind::Profile && !isRecordingAmong(coming->workload.sources)) {
            dropCapture();
        }
    });
    connect(workload, &OpenWorkload::closed, this, [this](const std::vector<FileSource>& sources) {
        if (isRecordingAmong(sources)) {
            dropCapture();
        }
    });
    // The first to hear of it, so that no view sees a choice that the launch has left.
    connect(&workbench, &Workbench::changed, this, [this] {
        if (!chosen()) {
            m_preferred.reset();
        }
    });
}

void Replays::open(std::size_t number) {
    const ProfileRowsPointer rows = m_workbench.workload().profileRows();
    if (!rows || number >= rows->timed().size()) {
        return;
    }
    const ReplayedLaunch& replayed = rows->timed()[number];
    if (const auto kernel = chooseLaunch(*rows->summary(), *replayed.kernel, *replayed.launch, m_workbench.device())) {
        m_workbench.takeKernel(*kernel, rows->files(), replayed.kernel->shortName);
    }
}

void Replays::openFirstOf(FileSetPointer profile, const WindowRequest& options) {
    m_opening = Opening{std::move(profile), options.launch, options.givenInputs, !options.page};
}

void Replays::followRows() {
    const ProfileRowsPointer rows = m_workbench.workload().profileRows();
    const std::optional<Opening> opening = std::exchange(m_opening, std::nullopt);
    if (!rows) {
        return;
    }
    if (!opening || opening->profile->workload.build.roots != rows->inputs().profile->workload.build.roots) {
        followSavedAgain(*rows);
        return;
    }
    if (rows->timed().empty()) {
        return;
    }
    open(0);
    Launch launch = m_workbench.launch();
    for (const Input input : opening->inputs) {
        setInput(launch, input, inputValue(opening->launch, input));
    }
    m_workbench.setLaunch(launch);
    if (opening->bringsPageToFront) {
        emit m_workbench.pageRequested(QStringLiteral("occupancy"));
    }
}

void Replays::followSavedAgain(const ProfileRows& rows) {
    const KernelRun* before = run();
    if (before == nullptr || !before->replay) {
        return;
    }
    for (const auto& [kernel, launch] : rows.timed()) {
        if (launch->replay->name == before->replay->name && launch->shape == before->shape &&
            rows.summary()->gpus.at(launch->gpu).device == before->gpu) {
            if (*launch->replay != *before->replay) {
                KernelRun after = *before;
                after.replay = launch->replay;
                m_workbench.setKernelRun(std::make_shared<const KernelRun>(std::move(after)));
            }
            return;
        }
    }
}

const KernelRun* Replays::run() const {
    const auto& open = m_workbench.kernel();
    return open ? open->run.get() : nullptr;
}

ReplayPointer Replays::saved() const {
    return run() != nullptr ? run()->replay : nullptr;
}

ReplayPointer Replays::latest() const {
    ReplayPointer replay = saved();
    // By value, since each reading of a file gives new pointers.
    const auto found = std::ranges::find_if(m_measured, [&replay](const Measured& each) {
        return replay && (each.saved == replay || *each.saved == *replay);
    });
    return found != m_measured.end() ? found->latest : replay;
}

KernelRunPointer Replays::latestRun() const {
    if (run() == nullptr) {
        return nullptr;
    }
    KernelRun now = *run();
    now.replay = shown() ? latest() : nullptr;
    return std::make_shared<const KernelRun>(std::move(now));
}

void Replays::takeMeasured(const ReplayPointer& saved, ReplayPointer latest) {
    std::erase_if(m_measured, [&saved](const Measured& each) { return *each.saved == *saved; });
    m_measured.push_back({saved, std::move(latest)});
    emit m_workbench.changed();
}

const Device* Replays::otherGpu() const {
    const ReplayPointer replay = saved();
    if (!replay || !wasReplayed(*replay)) {
        return nullptr;
    }
    const std::optional<Device>& gpu = run()->gpu;
    return gpu && !isSameModel(gpu, m_workbench.device()) ? &*gpu : nullptr;
}

PlacedReplayPointer Replays::shown() const {
    const auto& open = m_workbench.kernel();
    const ReplayPointer replay = latest();
    if (!open || open->rebuild || !replay || !wasReplayed(*replay) || !isSameModel(run()->gpu, m_workbench.device())) {
        return nullptr;
    }
    // The Kernels page can open it with a block size of the user's.
    Launch asRun = open->compiled;
    asRun.threads = run()->shape.threads.value_or(asRun.threads);
    if (!m_placed || &m_placed->replay() != replay.get() || m_placed->launchOf(0) != asRun) {
        m_placed = std::make_shared<const PlacedReplay>(replay, asRun, m_workbench.device());
    }
    return m_placed;
}

std::optional<std::size_t> Replays::chosen() const {
    const PlacedReplayPointer placed = m_preferred ? shown() : nullptr;
    const TimedVariant* variant = placed && m_preferred ? placed->replay().find(*m_preferred) : nullptr;
    if (variant == nullptr) {
        return std::nullopt;
    }
    const auto place = static_cast<std::size_t>(variant - placed->replay().variants.data());
    return placed->standsFor(m_workbench.launch(), place) ? std::optional(place) : std::nullopt;
}

std::optional<std::size_t> Replays::current() const {
    if (const auto place = chosen()) {
        return place;
    }
    const PlacedReplayPointer placed = shown();
    return placed ? placed->placeOf(m_workbench.launch()) : std::nullopt;
}

void Replays::prefer(std::size_t place) {
    if (const PlacedReplayPointer placed = shown(); placed && chosen() != place) {
        m_preferred = placed->variant(place).change;
        emit m_workbench.changed();
    }
}

void Replays::choose(std::size_t place) {
    const PlacedReplayPointer placed = shown();
    if (const auto launch = placed ? placed->launchOf(place) : std::nullopt) {
        m_workbench.setLaunch(*launch);
        prefer(place);
    }
}

Launch Replays::withFollowingGrid(const Launch& before, const Launch& after) const {
    const PlacedReplayPointer placed = after.threads != before.threads && after.grid == before.grid ? shown() : nullptr;
    return placed && placed->hasGridOfVariant(before) ? placed->withFollowingGrid(after) : after;
}

void Replays::setLiveGpus(std::vector<Device> gpus) {
    std::erase_if(gpus, [](const Device& gpu) { return !gpu.ordinal(); });
    m_liveGpus = std::move(gpus);
    if (saved()) {
        emit m_workbench.changed();
    }
}

bool Replays::canMeasure() const {
    if (!shown()) {
        return false;
    }
    const std::filesystem::path folder = saved()->captureFolder;
    return !folder.empty() && !m_droppedFolders.contains(folder) &&
           std::ranges::any_of(m_liveGpus, [this](const Device& gpu) { return isSameModel(gpu, run()->gpu); });
}

void Replays::adoptCapture(CaptureFolderPointer folder, const std::filesystem::path& recording) {
    dropCapture();
    m_capture = std::move(folder);
    m_recording = recording;
}

bool Replays::isOwnCapture() const {
    return m_capture && saved() && saved()->captureFolder == m_capture->path();
}

bool Replays::isRecordingAmong(const std::vector<FileSource>& sources) const {
    return std::ranges::count(sources, m_recording, &FileSource::path) > 0;
}

void Replays::dropCapture() {
    if (const CaptureFolderPointer dropped = std::exchange(m_capture, nullptr)) {
        m_droppedFolders.insert(dropped->path());
        emit m_workbench.changed();
    }
}

} // namespace warpfit::ui
