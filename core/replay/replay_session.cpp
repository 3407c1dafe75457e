#include "warpfit/replay/replay_session.hpp"

#include "warpfit/documents/snapshot.hpp"
#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/replay/kernel_builds.hpp"
#include "warpfit/replay/launch_bench.hpp"
#include "warpfit/replay/variant_plan.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/scratch_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

namespace warpfit {
namespace {

/// A captured launch, read and ready to run.
struct OpenCapture {
    OpenCapture(const Replay& replay, const ReplayOptions& options)
        : folder(replay.captureFolder / replay.captureName), work(readCapturedWork(folder)), place(placeOf(replay)),
          step(work.steps[place]), limits(limitsOfItsGpu()),
          bench(options.cliProgram, folder, work, place, replay.recordedNs.value_or(0)) {}

    [[nodiscard]] std::size_t placeOf(const Replay& replay) const {
        const auto found = work.stepsByName.find(replay.name);
        if (found == work.stepsByName.end()) {
            throw InputError(displayName(folder) + " holds another kernel's capture");
        }
        return found->second;
    }

    [[nodiscard]] GpuLimits limitsOfItsGpu() const {
        const Device device = readSnapshot(work.snapshot).devices.at(0);
        const auto found = limitsOf(device);
        if (!found) {
            throw NotReplayedError("occupancy is not modelled for its GPU");
        }
        return *found;
    }

    std::filesystem::path folder;
    CapturedWork work;
    std::size_t place;
    const CapturedStep& step;
    GpuLimits limits;
    LaunchBench bench;
    ScratchFolder scratch;
};

std::vector<std::string> notesOnTimes(const Replay& replay, const CapturedWork& work) {
    std::vector<std::string> notes;
    if (work.memory.isManaged) {
        notes.emplace_back("Its managed memory is replayed on the GPU, so no page moves while it runs.");
    }
    const auto timing = replay.variants.empty() ? std::nullopt : replay.variants.front().timing;
    if (!timing) {
        return notes;
    }
    // Events add a few microseconds.
    constexpr std::int64_t slackNs = 6000;
    const auto isOverATenth = [&](std::int64_t ns) { return ns > std::max(slackNs, timing->timeNs / 10); };
    if (isOverATenth(timing->spreadNs)) {
        notes.emplace_back("Its time varies by over a tenth from run to run. Other programs may be using the GPU.");
    }
    if (const std::int64_t recordedNs = replay.recordedNs.value_or(timing->timeNs);
        isOverATenth(std::abs(recordedNs - timing->timeNs))) {
        const char* slowCause = work.isFirstLaunch ? "that was its first launch" : "it may have shared the GPU";
        notes.push_back(fmt::format("In the program it took {}: {}. A gain there may be another.",
                                    formatDuration(recordedNs),
                                    recordedNs < timing->timeNs ? "its data may have been in L2" : slowCause));
    }
    return notes;
}

} // namespace

class ReplaySession::State {
public:
    State(Replay replay, ReplayOptions options) : m_replay(std::move(replay)), m_options(std::move(options)) {}

    [[nodiscard]] const Replay& replay() const { return m_replay; }
    [[nodiscard]] const ReplayOptions& options() const { return m_options; }

    void sweep(const std::stop_token& stop, const std::function<void(const Replay&)>& onProgress) {
        std::erase_if(m_replay.variants, [this](const TimedVariant& variant) {
            return variant.change.kind() != VariantKind::Code || !m_builds.contains(variant.change.code);
        });
        m_replay.notReplayed.clear();
        try {
            sweepOpened(stop, onProgress);
        } catch (const NotReplayedError& error) {
            m_replay.variants.clear();
            m_replay.notes.clear();
            m_replay.notReplayed = error.what();
        }
    }

    TimedVariant measure(const VariantChange& change, const std::stop_token& stop) {
        open(stop);
        if (m_replay.find({}) == nullptr) {
            keep(run({}, /*isCareful=*/true, stop));
        }
        const TimedVariant variant = run(change, /*isCareful=*/false, stop);
        keep(variant);
        return variant;
    }

    bool measureCode(CodeFile& code, const std::stop_token& stop) {
        open(stop);
        const Kernel& own = m_builds.at("").code.kernel;
        const Target target{m_capture->limits.capability, own.target.value_or(Target()).variant};
        // What was measured of the file is out of date, also if it no longer compiles.
        const std::string name = code.file().filename().string();
        std::erase_if(m_capped, [&name](const auto& each) { return each.first.first == name; });
        std::erase_if(m_replay.variants, [&name](const TimedVariant& each) { return each.change.code == name; });
        auto ready = startBench(stop);
        auto build = code.buildOf(own, target, stop);
        ready.get();
        if (!build) {
            return false;
        }
        m_builds[name] = std::move(*build);
        measure({.code = name}, stop);
        return true;
    }

private:
    void openCapture() {
        if (m_replay.captureFolder.empty() || m_replay.captureName.empty()) {
            throw InputError("its capture is not at hand; make one with --keep-capture");
        }
        if (!m_capture) {
            m_capture = std::make_unique<OpenCapture>(m_replay, m_options);
        }
    }

    void open(const std::stop_token& stop) {
        openCapture();
        if (!m_builds.contains("")) {
            const KernelBuild& build = m_builds[""] =
                capturedBuild(m_capture->folder, m_capture->work, m_capture->step, m_replay.origin,
                              m_capture->limits.capability, stop);
            m_replay.canRecompile = build.assembly.has_value();
            m_replay.hasOwnBounds = build.hasOwnBounds;
        }
    }

    /// Its process starts while the compiler runs.
    std::future<void> startBench(const std::stop_token& stop) {
        return std::async(std::launch::async, &LaunchBench::prepare, &m_capture->bench, stop);
    }

    [[nodiscard]] const KernelBuild& buildNamed(const std::string& name) const {
        const auto found = m_builds.find(name);
        if (found == m_builds.end()) {
            throw InputError(inQuotes(name) + " has not been read; name it again");
        }
        return found->second;
    }

    const AssembledKernel& codeFor(const VariantChange& change, const std::stop_token& stop) {
        const KernelBuild& build = buildNamed(change.code);
        if (!change.registerCap) {
            return build.code;
        }
        const std::pair key(change.code, *change.registerCap);
        if (!m_capped.contains(key)) {
            m_capped.emplace(key, build.cappedAt(key.second, stop));
        }
        return m_capped.at(key);
    }

    /// Throws InputError for one that cannot be launched.
    TimedVariant run(const VariantChange& change, bool isCareful, const std::stop_token& stop) {
        OpenCapture& capture = *m_capture;
        const auto& [kernel, cubin] = codeFor(change, stop);
        const LaunchSizes sizes = changedSizes(capture.step.sizes, change);
        Launch launch = launchOfSizes(kernel, capture.step, sizes);
        const std::filesystem::path file = capture.scratch.path() / "variant.cubin";
        if (change.blocksPerSm) {
            const auto claimed = registersForBlocks(capture.limits, launch, *change.blocksPerSm);
            if (!claimed) {
                throw InputError("no register count holds it to so few blocks");
            }
            launch.registers = *claimed;
        }
        writeFile(file, change.blocksPerSm ? withClaimedRegisters(cubin, kernel.symbol, launch.registers) : cubin);
        const LaunchBench::Result result = capture.bench.run(file, sizes, isCareful, stop);
        if (result.isRefused || result.blocksPerSm > change.blocksPerSm.value_or(INT_MAX)) {
            throw InputError(result.isRefused ? result.detail : "the driver does not hold it to so few blocks");
        }
        const Occupancy occupancy = evaluate(capture.limits, launch);
        return {.change = change,
                .shape = {.threads = launch.threads,
                          .grid = launch.grid,
                          .cluster = launch.cluster,
                          .registers = kernel.registers,
                          .staticSharedBytes = kernel.staticSharedBytes,
                          .dynamicSharedBytes = launch.dynamicSharedBytes,
                          .stackBytes = kernel.stackBytes,
                          .carveoutPercent = launch.carveoutPercent},
                .spillStoreBytes = kernel.allSpillBytes(),
                .blocksPerSm = occupancy.blocksPerSm,
                .occupancy = occupancy.fraction(),
                .timing = result.timing,
                .output = result.output,
                .detail = result.detail};
    }

    void keep(const TimedVariant& variant) {
        m_replay.add(variant);
        std::ranges::stable_partition(m_replay.variants,
                                      [](const TimedVariant& each) { return each.change == VariantChange(); });
        m_replay.notes = m_capture->bench.notes();
        for (const auto& more :
             {notesOnTimes(m_replay, m_capture->work), m_builds.at(m_cappedBuildName).notes, m_sweepNotes}) {
            std::ranges::copy_if(more, std::back_inserter(m_replay.notes), [this](const std::string& note) {
                return std::ranges::count(m_replay.notes, note) == 0;
            });
        }
    }

    /// On all cores. Returns the caps that give code of their own.
    std::vector<VariantChange> compileCaps(const std::stop_token& stop) {
        const auto withPtx =
            std::ranges::find_if(m_builds, [](const auto& each) { return each.second.assembly.has_value(); });
        if (withPtx == m_builds.end()) {
            return {};
        }
        m_cappedBuildName = withPtx->first;
        const KernelBuild& build = withPtx->second;
        m_replay.hasOwnBounds = build.hasOwnBounds;
        const CapturedStep& step = m_capture->step;
        const std::vector<int> caps =
            registerCapsToTry(m_capture->limits, launchOfSizes(build.code.kernel, step, step.sizes));
        std::vector<std::optional<AssembledKernel>> codes(caps.size());
        forEachInParallel(caps.size(), [&](std::size_t place, std::size_t /*worker*/) {
            try {
                codes[place] = build.cappedAt(caps[place], stop);
            } catch (const CompilerError&) { // NOLINT(bugprone-empty-catch): an instruction needs more registers
            }
        });
        std::vector<VariantChange> distinct;
        std::vector<const AssembledKernel*> seen{&build.code};
        if (build.recompiled) {
            seen.push_back(&*build.recompiled);
        }
        for (std::size_t place = 0; place < caps.size(); ++place) {
            const auto& code = codes[place];
            if (code && std::ranges::none_of(seen, [&code](const auto* each) { return isSameCode(*each, *code); })) {
                seen.push_back(&(m_capped[{m_cappedBuildName, caps[place]}] = *code));
                distinct.push_back({.registerCap = caps[place], .code = m_cappedBuildName});
            }
        }
        return distinct;
    }

    void sweepOpened(const std::stop_token& stop, const std::function<void(const Replay&)>& onProgress) {
        openCapture();
        auto ready = startBench(stop);
        open(stop);
        const std::vector<VariantChange> capped = compileCaps(stop);
        ready.get();
        // Returns whether it ran to its end.
        const auto tryOut = [&](const VariantChange& change, bool isCareful) {
            try {
                keep(run(change, isCareful, stop));
            } catch (const NotReplayedError&) {
                throw;
            } catch (const InputError& error) {
                if (change == VariantChange()) {
                    throw NotReplayedError(error.what());
                }
                return false;
            }
            if (onProgress) {
                onProgress(m_replay);
            }
            return m_replay.find(change)->timing.has_value();
        };
        const GpuLimits& limits = m_capture->limits;
        const Launch launch = launchOfSizes(m_builds.at("").code.kernel, m_capture->step, m_capture->step.sizes);
        m_sweepNotes.clear();
        if (fewerBlocksToTry(limits, launch).empty()) {
            m_sweepNotes.push_back(whyNoFewerBlocks(limits, launch));
        }
        if (!tryOut({}, /*isCareful=*/true)) {
            throw NotReplayedError("it fails when it is run again and again: " + m_replay.variants.front().detail);
        }
        tryUsualVariants(m_replay, limits, launch, capped, tryOut);
        if (const auto best = m_replay.best()) {
            findEqualBounds(m_replay.variants[*best], stop);
            const VariantChange& change = m_replay.variants[*best].change;
            if (change.registerCap && buildNamed(change.code).recompiled) {
                m_replay.notes.emplace_back(
                    "Even with no cap, its PTX compiles to other code here than in the program. So "
                    "some of the gain may come from the compiler or its flags.");
            }
        }
    }

    /// __launch_bounds__ works with every Toolkit, but is another request to the compiler.
    void findEqualBounds(TimedVariant& variant, const std::stop_token& stop) {
        if (!variant.change.registerCap || m_replay.origin != KernelOrigin::Cuda) {
            return;
        }
        const std::int64_t threads = variant.shape.threads.value_or(Extent()).count();
        const AssembledKernel bounded =
            buildNamed(variant.change.code)
                .compiledWith(fmt::format(".maxntid {}, 1, 1\n.minnctapersm {}", threads, variant.blocksPerSm), stop);
        if (isSameCode(bounded, codeFor(variant.change, stop))) {
            variant.equalBounds = fmt::format("__launch_bounds__({}, {})", threads, variant.blocksPerSm);
        }
    }

    Replay m_replay;
    ReplayOptions m_options;
    std::unique_ptr<OpenCapture> m_capture;
    std::map<std::string, KernelBuild> m_builds; ///< By their files' names. The captured one has none.
    std::map<std::pair<std::string, int>, AssembledKernel> m_capped;
    std::string m_cappedBuildName;
    std::vector<std::string> m_sweepNotes = m_replay.notes;
};

ReplaySession::ReplaySession(Replay replay, ReplayOptions options)
    : m_state(std::make_unique<State>(std::move(replay), std::move(options))) {}

ReplaySession::~ReplaySession() = default;

const Replay& ReplaySession::replay() const {
    return m_state->replay();
}

void ReplaySession::sweep(const std::stop_token& stop, const std::function<void(const Replay&)>& onProgress) {
    m_state->sweep(stop, onProgress);
}

TimedVariant ReplaySession::measure(const VariantChange& change, const std::stop_token& stop) {
    return m_state->measure(change, stop);
}

std::vector<std::filesystem::path> ReplaySession::measureCode(const std::filesystem::path& file,
                                                              const std::stop_token& stop) {
    CodeFile code(file, m_state->options());
    if (!measureCode(code, stop)) {
        throw InputError(fmt::format("{} has no kernel {}", displayName(file), inQuotes(replay().name)));
    }
    return code.sources();
}

bool ReplaySession::measureCode(CodeFile& code, const std::stop_token& stop) {
    return m_state->measureCode(code, stop);
}

} // namespace warpfit
