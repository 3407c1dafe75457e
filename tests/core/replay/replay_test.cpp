#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/float_difference.hpp"
#include "warpfit/kernel/placed_replay.hpp"
#include "warpfit/record/capture_choice.hpp"
#include "warpfit/replay/variant_plan.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <csignal>

using namespace warpfit;
using namespace warpfit::test;

namespace {

namespace fs = std::filesystem;

const QString solver = TEST_DRIVER_DIR "/gpu/test_solver";
const QString solverSource = SOURCE_DIR "/tests/driver/solver.cu";
const QString libraryPath = TEST_DRIVER_DIR "/gpu:" TEST_DRIVER_DIR;

std::map<std::string, Replay> replaysIn(const fs::path& file) {
    std::map<std::string, Replay> byName;
    for (const ReplayPointer& replay : listReplays(*workloadOf(openFile(file)))) {
        byName[replay->name.substr(0, replay->name.find('('))] = *replay;
    }
    return byName;
}

TimedVariant variantOf(const Replay& replay, const VariantChange& change) {
    const TimedVariant* found = replay.find(change);
    if (found == nullptr) {
        throw std::runtime_error("no such variant of " + replay.name + ": " + replay.notReplayed);
    }
    return *found;
}

std::string bytesOfFloats(const std::vector<float>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

/// Plays the collector's part for a CaptureChoice.
struct ChoiceTrial {
    CaptureChoice choice{{}};
    Recording recording;
    std::map<std::string, std::uint64_t> captures;
    int savedCount = 0;

    void launch(const std::string& name, std::int64_t durationNs, int count, std::uint64_t bytes = mebibyte) {
        const auto keyOf = [&name] { return CaptureChoice::Key{name, {}}; };
        const CaptureChoice::Key key = keyOf();
        const std::size_t place =
            std::ranges::find(recording.kernels, name, &RecordedKernel::symbol) - recording.kernels.begin();
        if (place == recording.kernels.size()) {
            recording.kernels.push_back({name});
            recording.groups.push_back({place});
        }
        for (CallTally& tally = recording.groups[place].tally; count > 0; --count) {
            tally += {1, 1, durationNs};
            const bool isFirst = tally.calls == 1;
            const bool isWatched = std::has_single_bit<std::uint64_t>(tally.calls) &&
                                   choice.offer(key, tally.calls, isFirst) > CaptureChoice::Interest::Soon;
            choice.addLaunch(place, keyOf, durationNs);
            if (isWatched && choice.isWorthHolding(key, isFirst, 0) && bytes <= choice.mostBytesWorthSaving(key)) {
                const std::string capture = name + ' ' + std::to_string(tally.calls);
                choice.hold(key, capture, isFirst, durationNs);
                captures[capture] = bytes;
                captures = choice.trim(captures, 20 * gibibyte);
                ++savedCount;
            }
        }
    }

    /// Each one's capture, or its reason.
    std::vector<std::string> finish() {
        choice.finish(recording);
        std::vector<std::string> chosen;
        for (const RecordedGroup& group : recording.groups) {
            if (group.replay) {
                chosen.push_back(group.replay->captureName + group.replay->notReplayed);
            }
        }
        return chosen;
    }
};

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

    std::optional<Folder> m_folder;
    fs::path m_file;
    fs::path m_temporary;

    [[nodiscard]] QStringList environment() const {
        return {"LD_LIBRARY_PATH=" + libraryPath, "TMPDIR=" + asQString(m_temporary.string())};
    }

    [[nodiscard]] Run replay(const QString& words, const QStringList& more = {}) const {
        return runProgram(BIN_DIR "/warpfit-cli", QProcess::splitCommand("replay " + words), environment() + more);
    }

    [[nodiscard]] Run replaySolver(const QString& options, const QString& steps, const QStringList& more = {}) const {
        return replay(QString("-o %1 %2 -- %3 %4").arg(quotedPath(m_file), options, solver, steps), more);
    }

    /// In a process group of its own.
    void start(QProcess& process, const QString& options, const QString& steps) const {
        process.setEnvironment(QProcess::systemEnvironment() + environment());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.setChildProcessModifier([] {
            setsid();
            std::signal(SIGINT, SIG_DFL);
        });
        process.start(BIN_DIR "/warpfit-cli",
                      QProcess::splitCommand(
                          QString("replay -o %1 %2 -- %3 %4").arg(quotedPath(m_file), options, solver, steps)));
    }

    static bool waitForOutput(QProcess& process, const char* text) {
        QByteArray output;
        return QTest::qWaitFor([&] { return (output += process.readAll()).contains(text); }, 60'000);
    }

    [[nodiscard]] bool hasLeftData() const {
        return std::ranges::any_of(fs::directory_iterator(m_temporary), [](const fs::directory_entry& entry) {
            return entry.path().filename().string().starts_with("warpfit-temporary-capture");
        });
    }

    [[nodiscard]] QString cubinOfEdit(const QString& edit) const {
        const fs::path path = m_folder->path(edit.toStdString() + ".cubin");
        runProgram(NVCC, {"-cubin", "-arch=sm_90", "-DEDIT=" + edit, "-o", path.c_str(), solverSource});
        return " --code " + quotedPath(path);
    }

private slots:
    void init() {
        m_file = m_folder.emplace().path("result.json");
        fs::create_directory(m_temporary = m_folder->path("temporary"));
    }

    void kernelsThatMatterAreTimedAndJudged() {
        const QString steps = "run relax 20 run block_sum 10 run scatter 5 run gather 4 run brief 3 run idle 5 "
                              "run ncclDevKernel_AllReduce 2 from-host run steady 2";
        const Run run = replaySolver("", steps);
        QCOMPARE(run.status, 0);
        COMPARE_TEXT(run.output, runProgram(solver, QProcess::splitCommand(steps), environment()).output);
        QVERIFY(fs::is_empty(m_temporary));
        auto replays = replaysIn(m_file);
        QCOMPARE(replays.size(), 7);
        QVERIFY(!replays.contains("brief"));

        const Replay& relax = replays["relax"];
        QCOMPARE(relax.variants.at(0).timing.value().timeNs, relax.recordedNs.value());
        QCOMPARE(relax.variants.at(relax.best().value()).change, VariantChange{.threads = 128});
        QVERIFY(variantOf(relax, {.registerCap = 128}).spillStoreBytes > 0);
        QVERIFY(variantOf(relax, {.registerCap = 255}).shape.registers > relax.variants[0].shape.registers);
        VERIFY_CONTAINS(run.errors, "<<<2048, 128>>>");
        VERIFY_CONTAINS(run.errors, "evidence and no proof");

        // Its output was right before it ran, so only spoiling that shows the half that a larger block leaves out.
        const TimedVariant larger = variantOf(replays["block_sum"], {.threads = 512});
        QCOMPARE(larger.timing.value().speedup(), 2);
        QCOMPARE(larger.output, VariantOutput::Differs);
        VERIFY_CONTAINS(larger.detail, "131,072 float values differ");
        QVERIFY(!replays["block_sum"].best());
        QCOMPARE(variantOf(replays["block_sum"], {.blocksPerSm = 2}).occupancy, 0.25);

        QCOMPARE(variantOf(replays["gather"], {}).output, VariantOutput::Same);
        QCOMPARE(variantOf(replays["scatter"], {.threads = 128}).output, VariantOutput::Unstable);
        QCOMPARE(variantOf(replays["idle"], {.threads = 128}).output, VariantOutput::Unchecked);
        VERIFY_CONTAINS(replays["steady"].notReplayed, "pinned host memory");
        VERIFY_CONTAINS(replays["ncclDevKernel_AllReduce"].notReplayed, "collective");
        // The stand-in's NVML shows other programs at work.
        VERIFY_CONTAINS(relax.notes.at(0), "The GPU was busy");
        COMPARE_TEXT(replay(quotedPath(m_file) + " --kernel gather --format csv").output.substr(0, 4), "name");
    }

    void aKernelInAGraphGetsWhatTheNodesBeforeItWrote() {
        const Run run = replaySolver("--kernel relax --kernel relux --format json", "graph 4 say done exit 7");
        QCOMPARE(run.status, 7);
        QVERIFY(run.output.starts_with("done\n"));
        const QJsonValue kernels = jsonOf(run.output.substr(5))["kernels"];
        QCOMPARE(kernels.toArray().size(), 1);
        QCOMPARE(kernels[0]["variants"][0]["output"], "same");
        QCOMPARE(kernels[0]["variants"][kernels[0]["best"].toInt()]["threads"], 128);
        VERIFY_CONTAINS(run.errors, "no kernel \"relux\" ran; name one such as \"relax\"");
    }

    void editsAreTimedAndCheckedWithoutTheProgram() {
        const fs::path capture = m_folder->path("kept");
        QCOMPARE(replaySolver("--keep-capture " + quotedPath(capture), "run relax 3").status, 0);
        QCOMPARE(fs::status(capture).permissions(), fs::perms::owner_all);
        const Replay first = replaysIn(m_file)["relax"];
        QVERIFY(fs::equivalent(first.captureFolder, capture));

        const Run run = replay(quotedPath(capture) + cubinOfEdit("faults") + cubinOfEdit("never_ends") +
                               cubinOfEdit("rounds") + " --code " + solverSource + " -- -DEDIT=is_quick");
        QVERIFY2(run.status == 0, run.errors.c_str());
        const Replay relax = replaysIn(capture / "recording.json")["relax"];
        QCOMPARE(relax.variants.size(), first.variants.size() + 4);
        QCOMPARE(variantOf(relax, {.code = "faults.cubin"}).output, VariantOutput::Fault);
        QCOMPARE(variantOf(relax, {.code = "never_ends.cubin"}).output, VariantOutput::Timeout);
        VERIFY_CONTAINS(variantOf(relax, {.code = "rounds.cubin"}).detail, "by at most 9.5e-07 of the largest");
        COMPARE_TEXT(relax.variants.at(relax.best().value()).change.code, "solver.cu");

        const auto problemWith = [&](std::string_view source) {
            const Run failed = replay(quotedPath(capture) + " --code " + quotedPath(m_folder->write("bad.cu", source)));
            return failed.status == 2 ? failed.errors : "status " + std::to_string(failed.status);
        };
        VERIFY_CONTAINS(problemWith("__global__ void relax(float*) {}"), "the parameters must be the same");
        VERIFY_CONTAINS(problemWith("__global__ void relax(flaot*) {}"), "flaot");
        QCOMPARE(replay("--kernel relax " + quotedPath(capture) + " --code " + solverSource + " -- -DEDIT=").status, 2);
        const Replay afterError = replaysIn(capture / "recording.json")["relax"];
        QVERIFY(afterError.find({.code = "solver.cu"}) == nullptr);
        QCOMPARE(afterError.notes, first.notes);
        fs::resize_file(capture / first.captureName / "before", 100);
        VERIFY_CONTAINS(replay(quotedPath(capture)).errors, "is cut short");
        QCOMPARE(replaysIn(capture / "recording.json")["relax"].variants, afterError.variants);
        QCOMPARE(replaySolver("--keep-capture " + quotedPath(capture), "say started").output, "");
    }

    void aRunWithNoTimesKeepsTheEarlierResult() {
        QCOMPARE(replaySolver("", "run steady 1").status, 0);
        const std::string earlier = contentsOf(m_file);
        QCOMPARE(replaySolver("--kernel stedy", "run steady 1").status, 2);
        COMPARE_TEXT(contentsOf(m_file.string() + ".previous"), earlier);
    }

    void theDataIsGoneAfterASignal_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<bool>("isWhileTiming");
        QTest::newRow("Ctrl+C in the program") << SIGINT << false;
        QTest::newRow("Ctrl+C while timing") << SIGINT << true;
        QTest::newRow("killed in the program") << SIGKILL << false;
        QTest::newRow("killed while timing") << SIGKILL << true;
    }

    void theDataIsGoneAfterASignal() {
        QFETCH(int, signal);
        QFETCH(bool, isWhileTiming);
        QProcess process;
        start(process, "", QString("run relax 3 run steady 3 say ready") + (isWhileTiming ? "" : " wait-for /none"));
        QVERIFY(waitForOutput(process, isWhileTiming ? "timing relax" : "ready"));
        QVERIFY(hasLeftData());
        kill(-static_cast<pid_t>(process.processId()), signal);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QTRY_VERIFY(!hasLeftData());
        if (signal == SIGINT) {
            QVERIFY(replaysIn(m_file).at("steady").variants.empty());
            QVERIFY(fs::is_empty(m_temporary));
        }
    }

    void aFolderThatAKilledRunLeftIsRemoved() {
        fs::create_directory(m_temporary / "warpfit-temporary-capture-left");
        std::ignore = m_folder->write("temporary/warpfit-temporary-capture-left/warpfit-capture", "marked");
        VERIFY_CONTAINS(replaySolver("", "").errors, "no kernel was seen");
        QVERIFY(!hasLeftData());
    }

    void withoutRoomTheProgramRunsAndTheReasonIsGiven() {
        const Run tooLarge = replaySolver("--disk 0.01", "run steady 3");
        VERIFY_CONTAINS(replaysIn(m_file)["steady"].notReplayed, "it is too large: it can reach 2 MiB");
        const Run full = runProgram("sh",
                                    {"-c", "ulimit -f 1900; exec \"$@\"", "sh", BIN_DIR "/warpfit-cli", "replay", "-o",
                                     m_file.c_str(), "--", solver, "run", "steady", "3"},
                                    environment());
        VERIFY_CONTAINS(full.errors, "warpfit-cli: ");
        QCOMPARE(full.status, tooLarge.status);
        COMPARE_TEXT(full.output, tooLarge.output);
        VERIFY_CONTAINS(replaysIn(m_file)["steady"].notReplayed, "could not be written: File too large");
        QVERIFY(!hasLeftData());
    }

    void withoutAGpuTheCommandIsNotStarted() {
        const Run run = replaySolver("", "say started", {"TEST_DRIVER_INIT_ERROR=100"});
        QCOMPARE(run.status, 3);
        COMPARE_TEXT(run.output, "");
        QVERIFY(!hasLeftData() && !fs::exists(m_file));
    }

    void theHeaviestKernelsAreChosenThoughOnlyTheEndShowsThem() {
        ChoiceTrial trial;
        trial.launch("set_up", 50'000, 1);
        trial.launch("once", 90'000'000, 1);
        for (int step = 0; step < 100; ++step) {
            for (int kernel = 0; kernel < 12; ++kernel) {
                trial.launch("k" + std::to_string(kernel), (kernel + 1) * 10'000L, 1);
            }
        }
        const std::vector<std::string> chosen = trial.finish();
        QCOMPARE(chosen.size(), usualReplayedKernels);
        COMPARE_TEXT(chosen.front(), "once 1");
        QVERIFY(chosen[1].starts_with("k5 ") && chosen.back().starts_with("k11 "));
        QVERIFY(
            std::ranges::none_of(std::span(chosen).subspan(1), [](const auto& name) { return name.ends_with(" 1"); }));
    }

    void largeCapturesWaitUntilTheProgramHasSettled() {
        const auto savedCountWith = [](std::uint64_t bytes) {
            ChoiceTrial trial;
            for (int step = 0; step < 40; ++step) {
                for (int kernel = 0; kernel < 40; ++kernel) {
                    trial.launch("k" + std::to_string(kernel), ((kernel * 17 % 40) + 1) * 1000L * (kernel * 17 % 40), 1,
                                 bytes);
                }
            }
            const std::vector<std::string> chosen = trial.finish();
            return std::pair(trial.savedCount,
                             std::ranges::count_if(chosen, [](auto& name) { return name[0] == 'k'; }));
        };
        const auto [smallCount, smallCaptured] = savedCountWith(mebibyte);
        const auto [largeCount, largeCaptured] = savedCountWith(2 * gibibyte);
        QCOMPARE(smallCaptured, 8);
        QCOMPARE(largeCaptured, 8);
        QVERIFY2(2 * largeCount < smallCount, qPrintable(QString("%1 and %2").arg(largeCount).arg(smallCount)));
    }

    void aKernelIsNamedAsAProfileShowsIt() {
        const std::string symbol = "_ZN2ns5scaleILi4EEEvPf";
        for (const char* name : {"scale", "ns::scale", "scale<4>", "void ns::scale<4>(float*)", symbol.c_str()}) {
            QVERIFY2(isKernelMeant(name, symbol), name);
        }
        QVERIFY(!isKernelMeant("scale<8>", symbol) && !isKernelMeant("scal", symbol));
    }

    void anotherBlockKeepsTheThreadsInAll() {
        const auto sizesWith = [](LaunchSizes sizes, int threads) {
            return changedSizes(sizes, {.threads = resizedBlock(extentOf(sizes.threads), threads)});
        };
        QCOMPARE(sizesWith({{1001, 1, 1}, {256, 1, 1}, 1024}, 512), (LaunchSizes{{501, 1, 1}, {512, 1, 1}, 2048}));
        QCOMPARE(sizesWith({{12, 24, 1}, {32, 16, 1}, 1024}, 128), (LaunchSizes{{12, 96, 1}, {32, 4, 1}, 1024}));
        QCOMPARE(sizesWith({{100, 1, 1}, {32, 8, 1}}, 64), (LaunchSizes{{400, 1, 1}, {32, 2, 1}}));
        VERIFY_CONTAINS(errorOf([&] { sizesWith({{1, 60'000, 1}, {32, 8, 1}}, 128); }), "too large");
    }

    void theWindowShowsTheGridThatIsMeasured() {
        const Launch asRun{.threads = {32, 8}, .grid = 100};
        const PlacedReplay placed(std::make_shared<const Replay>(), asRun, catalogDevice("H200"));
        QCOMPARE(placed.withFollowingGrid({.threads = 64}).grid, Extent(400));
    }

    void variantsAreTriedWhereOccupancySteps() {
        const GpuLimits limits = limitsFor("H200");
        const Launch launch{.threads = 256, .registers = 72, .grid = 4096};
        QCOMPARE(registerCapsToTry(limits, launch), (std::vector{32, 40, 48, 64, 80, 128, 255}));
        QCOMPARE(fewerBlocksToTry(limits, launch), (std::vector{2, 1}));
        QCOMPARE(registersForBlocks(limits, launch, 2), 81);
        QCOMPARE(blocksToTry(limits, launch, true), std::vector<Extent>{512});
        QVERIFY(blocksToTry(limits, {.threads = 128, .requiredThreads = 128}, true).empty());
        QVERIFY(fewerBlocksToTry(limits, {.grid = 100}).empty());
        VERIFY_CONTAINS(whyNoFewerBlocks(limits, {.grid = 100}), "100 blocks for 132 SMs");
    }

    void floatsSayHowFarTheyDiffer() {
        const std::string name = "void f<g(int, int)>(Pair<int, int>, __half const*, float4*, double**, int*)";
        const std::vector<std::optional<FloatType>> types{{}, FloatType::Half, FloatType::Float, {}, {}, {}};
        for (int parameter = 0; parameter < std::ssize(types); ++parameter) {
            QCOMPARE(floatTypeOfParameter(name, parameter), types[parameter]);
        }
        QVERIFY(!floatTypeOfParameter("plain_c", 0));
        const auto between = [](const std::vector<float>& expected, const std::vector<float>& found) {
            return describeFloatDifference(FloatType::Float, bytesOfFloats(expected), bytesOfFloats(found));
        };
        COMPARE_TEXT(between({8, 1, 2}, {8, 1.5, 2.25}), "2 float values differ, by at most 0.062 of the largest");
        COMPARE_TEXT(between({8, 1}, {NAN, 1}), "1 float value differs, and some are not finite");
        // 1 and 1 + 2^-10.
        VERIFY_CONTAINS(describeFloatDifference(FloatType::Half, {"\0\x3c", 2}, {"\1\x3c", 2}), "at most 0.00098 ");
    }
};

QTEST_GUILESS_MAIN(ReplayTest)
#include "replay_test.moc"
