#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/recording.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/report/replay_report.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/kernel_choice.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <tuple>

using namespace warpfit;
using namespace warpfit::test;

namespace {

using Texts = std::vector<std::string>;

// Just past a cliff: 64 registers would fit a fourth block.
const LaunchShape relaxShape{.threads = 256, .grid = 13'200, .registers = 65, .dynamicSharedBytes = 0};
const Launch relaxLaunch{.threads = 256, .registers = 65, .grid = 13'200};

/// Against 100 ± 1 µs.
TimedVariant timed(const VariantChange& change, std::int64_t microseconds, VariantOutput output = VariantOutput::Same) {
    TimedVariant variant{.change = change,
                         .shape = relaxShape,
                         .blocksPerSm = change.blocksPerSm.value_or(3),
                         .occupancy = change.blocksPerSm.value_or(3) / 8.0,
                         .timing = VariantTiming{microseconds * 1000, 500, 100'000, 1000},
                         .output = output};
    variant.shape.registers = change.registerCap.value_or(65);
    if (change.threads) {
        variant.shape.threads = change.threads;
        variant.shape.grid = std::int64_t{13'200} * 256 / change.threads->count();
    }
    return variant;
}

Replay replayWith(std::vector<TimedVariant> variants, KernelOrigin origin = KernelOrigin::Cuda) {
    variants.insert(variants.begin(), timed({}, 100));
    return {.name = "relax(float*)",
            .origin = origin,
            .recordedNs = 98'000,
            .canRecompile = true,
            .variants = std::move(variants),
            .captureName = "launch-0"};
}

/// It has a value in every member.
Replay fullReplay() {
    Replay replay = replayWith({timed({.blocksPerSm = 2}, 140), timed({.registerCap = 96}, 80),
                                timed({.threads = Extent(32, 4)}, 50, VariantOutput::Differs),
                                timed({.threads = 512}, 0, VariantOutput::Fault),
                                timed({.carveoutPercent = 25, .dynamicSharedBytes = 1024, .code = "edit.cu"}, 101)});
    replay.hasOwnBounds = true;
    replay.notes = {"The GPU was busy."};
    replay.variants[2].spillStoreBytes = 24;
    replay.variants[2].equalBounds = "__launch_bounds__(256, 2)";
    replay.variants[2].shape.barriers = 2;
    replay.variants[2].shape.stackBytes = 32;
    replay.variants[3].detail = "12 bytes differ";
    replay.variants[4].timing.reset();
    return replay;
}

Recording recordingIn(const std::string& text) {
    Recording read;
    forEachRecording(Lines(streamOf(text)), [&read](const Recording& recording) { read = recording; });
    return read;
}

/// On an H100. The replay is of `relax`, but not of its longest shape. `gather` could not be captured.
Recording recordingWith(const Replay& replay) {
    Recording recording = recordingIn(contentsOf(dataFile("recording-v2.json")));
    recording.kernels = {{"_Z5relaxPf", Kernel{.target = Target::parse("sm_90"), .registers = 65}},
                         {"gather", Kernel{.target = Target::parse("sm_90"), .registers = 32}},
                         {"fill", Kernel{.target = Target::parse("sm_90"), .registers = 32}}};
    LaunchShape longer = relaxShape;
    longer.grid = 26'400;
    LaunchShape plain = relaxShape;
    plain.registers = 32;
    const Replay leftOut{.name = "gather", .notReplayed = "it reads managed memory"};
    recording.groups = {{1, 0, plain, {1, 1, 150'000}, std::make_shared<const Replay>(leftOut)},
                        {0, 0, longer, {3, 3, 600'000}},
                        {0, 0, relaxShape, {2, 2, 200'000}, std::make_shared<const Replay>(replay)},
                        {2, 0, plain, {1, 1, 50'000}}};
    return recording;
}

WorkloadPointer workloadWith(const Replay& replay) {
    return workloadOf(openText(writeRecording(recordingWith(replay))));
}

WorkloadPointer workloadAt(const Texts& paths) {
    return openWorkload(sourcesAt(paths));
}

std::string replayText(const Replay& replay, Format format) {
    // The report outlives its summary.
    const Report report = replayReport(*summarizeProfile(*workloadWith(replay)));
    return reportText(report, format);
}

std::string occupancyText(const Replay& replay, Format format = Format::Text, const std::optional<Device>& device = {},
                          const LaunchChoice& choice = {}) {
    return reportText(occupancyReport(chooseKernel(workloadWith(replay), "relax", device, choice)), format);
}

std::string profileText(const Replay& replay, Format format = Format::Text, const std::optional<Device>& device = {}) {
    return reportText(profileReport(summarizeProfile(*workloadWith(replay), device)), format);
}

Replay notReplayed() {
    return {.name = "relax(float*)", .notReplayed = "it is too large"};
}

} // namespace

/// What a replay's times mean, and how they reach files and reports. No kernel runs here.
class ReplayResultTest : public QObject {
    Q_OBJECT

private slots:
    void theBestIsFasterBeyondNoiseWithTheSameOutput() {
        QCOMPARE(fullReplay().best(), 2U);
        QVERIFY(!replayWith({timed({.registerCap = 64}, 98)}).best());
        QVERIFY(!replayWith({timed({.blocksPerSm = 2}, 50)}).best());
        for (const VariantOutput output : {VariantOutput::Differs, VariantOutput::Unstable, VariantOutput::Unchecked}) {
            QVERIFY(!replayWith({timed({.threads = 128}, 50, output)}).best());
        }
        TimedVariant noisy = timed({.registerCap = 64}, 90);
        noisy.timing = VariantTiming{90'000, 6000, 100'000, 5000};
        QVERIFY(!replayWith({noisy}).best());
        QCOMPARE(replayWith({timed({.threads = 128}, 50), timed({.code = "a.cu"}, 80)}, KernelOrigin::Library).best(),
                 2U);
    }

    void aSecondChangeMustEarnItsPlace() {
        const VariantChange both{.threads = 128, .registerCap = 96};
        TimedVariant barely = timed(both, 0);
        barely.timing = VariantTiming{79'600, 500, 100'000, 1000};
        QCOMPARE(replayWith({timed({.threads = 128}, 80), barely}).best(), 1U);
        QCOMPARE(replayWith({timed({.threads = 128}, 80), timed(both, 70)}).best(), 2U);
    }

    void aLaunchBecomesAChangeOrAReason() {
        Replay replay = replayWith({});
        std::string whyNot;
        const auto changeTo = [&](const Launch& wanted) {
            return changeBetween(replay, relaxLaunch, wanted, catalogDevice("H100"), whyNot);
        };
        QVERIFY(changeTo(relaxLaunch) == VariantChange());
        QVERIFY(changeTo({.threads = 128, .registers = 64}) == VariantChange({.threads = 128, .registerCap = 64}));
        QVERIFY(changeTo({.registers = 65, .dynamicSharedBytes = 4096}) == VariantChange{.dynamicSharedBytes = 4096});
        QVERIFY(!changeTo({.threads = 1024, .registers = 65}));
        VERIFY_CONTAINS(whyNot, "cannot run");
        QVERIFY(!changeTo({.registers = 65, .barriers = 4}));
        VERIFY_CONTAINS(whyNot, "Only the block size");
        replay.canRecompile = false;
        QVERIFY(changeTo({.registers = 128}) == VariantChange{.blocksPerSm = 2});
        QVERIFY(!changeTo({.registers = 64}));
        VERIFY_CONTAINS(whyNot, "only machine code");
        replay.origin = KernelOrigin::Triton;
        QVERIFY(!changeTo({.threads = 128, .registers = 65}));
        VERIFY_CONTAINS(whyNot, "compiled in");
        QVERIFY(resizedBlock({32, 8}, 128) == Extent(32, 4));
        QVERIFY(!resizedBlock({48, 4}, 128));
    }

    void theHeadlineSaysWhatWasFound() {
        COMPARE_TEXT(replayHeadline(fullReplay()),
                     "Fastest: at most 96 registers: 80 µs against 100 µs (1.25×), same output.");
        COMPARE_TEXT(replayHeadline(notReplayed()), "Not replayed: it is too large.");
        COMPARE_TEXT(replayHeadline(replayWith({timed({.threads = 128}, 120)})),
                     "Nothing is faster, of 1 variant timed.");
        VERIFY_CONTAINS(replayHeadline(replayWith({timed({.threads = 128}, 50, VariantOutput::Differs)})),
                        "Nothing that you can adopt is faster with the same output");
        Replay unstable = replayWith({timed({.threads = 128}, 50, VariantOutput::Unstable)});
        unstable.variants.front().output = VariantOutput::Unstable;
        VERIFY_CONTAINS(replayHeadline(unstable), "differs from run to run");
    }

    void conclusionsSayWhatOccupancyIsWorth() {
        const auto conclusionsOf = [](const TimedVariant& variant) {
            return joined(replayConclusions(replayWith({variant})), " ");
        };
        VERIFY_CONTAINS(conclusionsOf(timed({.blocksPerSm = 2}, 101)), "Occupancy does not limit this kernel");
        VERIFY_CONTAINS(conclusionsOf(timed({.blocksPerSm = 2}, 140)), "It needs its occupancy: at 25 %");
        VERIFY_CONTAINS(conclusionsOf(timed({.blocksPerSm = 2}, 70)), "get in each other's way");
        VERIFY_CONTAINS(conclusionsOf(timed({.threads = 128}, 70)), "evidence and no proof");
    }

    void linesToPasteAreInTheKernelsTerms() {
        const TimedVariant capped = timed({.registerCap = 96}, 80);
        QCOMPARE(linesToPaste(replayWith({}), capped), Texts{"__maxnreg__(96)"});
        QCOMPARE(linesToPaste(replayWith({}, KernelOrigin::Triton), capped), Texts{"maxnreg=96"});
        QCOMPARE(linesToPaste(replayWith({}), timed({.threads = Extent(32, 4)}, 80)),
                 Texts{"<<<26400, dim3(32, 4)>>>"});
    }

    void aReplayComesBackEqual() {
        Recording written = recordingWith(fullReplay());
        written.captureFolder = "../kept";
        const std::string text = writeRecording(written);
        const Recording read = recordingIn(text);
        QCOMPARE(read.captureFolder, written.captureFolder);
        QVERIFY(*read.groups.at(2).replay == fullReplay());
        QVERIFY(*read.groups.at(0).replay == *written.groups[0].replay);
        QVERIFY(!read.groups.at(1).replay && !read.groups.at(3).replay);

        const QJsonValue kernel = jsonOf(text).value("kernels")[0];
        QCOMPARE(kernel["launch"], 2);
        QCOMPARE(kernel["best"], 2);
        QCOMPARE(kernel["recorded_ns"], 98'000);
        QVERIFY(kernel["not_replayed"].isNull());
        QCOMPARE(kernel["variants"][2]["speedup"], 1.25);
        QCOMPARE(kernel["variants"][3]["kind"], "threads");
        QCOMPARE(kernel["variants"][3]["threads"], 128);
        QCOMPARE(kernel["variants"][4]["output"], "fault");
        QVERIFY(kernel["variants"][4]["time_ns"].isNull());
    }

    void whatFollowsFromTheTimesIsNotTrusted() {
        const std::string written = writeRecording(recordingWith(fullReplay()));
        std::string text = written;
        for (const auto& [before, after] : {std::pair{R"("best":2)", R"("best":3)"},
                                            {R"("speedup":1.25)", R"("speedup":99)"},
                                            {R"("kind":"registers")", R"("kind":"code")"}}) {
            VERIFY_CONTAINS(text, before);
            text = replaced(text, before, after);
        }
        COMPARE_TEXT(writeRecording(recordingIn(text)), written);
    }

    void damageIsRefused_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* key, const char* before, const char* after, const char* message) {
            QTest::addRow("%s %s", key, after)
                << QString("\"%1\":%2").arg(key, before) << QString("\"%1\":%2").arg(key, after) << QString(message);
        };
        row("time_ns", "80000", "-1", R"(kernel 0: variant 2: "time_ns" is out of range)");
        row("as_run_ns", "100000", "9000000000000000000", "out of range");
        row("spread_ns", "500", "null", "spread_ns");
        row("recorded_ns", "98000", "1e30", "recorded_ns");
        row("occupancy", "0.25", "1.5", "from 0 to 1");
        row("occupancy", "0.25", R"("high")", "from 0 to 1");
        row("blocks_per_sm", "3", "4294967299", "out of range");
        row("register_cap", "96", "2000000000", "registers");
        row("threads", R"("32x4")", R"("0x0x0")", "threads");
        row("carveout_percent", "25", "101", "carveout");
        row("output", R"("differs")", R"("fine")", "no kind of output");
        row("origin", R"("cuda")", R"("rust")", "no origin");
        row("capture_name", R"("launch-0")", R"("../launch-0")", "no file name");
        row("capture_name", R"("launch-0")", R"(".")", "no file name");
        row("capture_name", R"("launch-0")", R"("..\u0000x")", "no file name");
        row("launch", "2", "3", "another kernel's");
        row("variants", "[{", "[7,{", "variant 0");
        row("variants", "[]", "{}", "variants");
        row("notes", "[]", "[1]", "no string");
        row("register_cap", "null", "32", "first variant");
    }
    void damageIsRefused() {
        QFETCH(const QString, before);
        QFETCH(const QString, after);
        QFETCH(const QString, message);
        QString text = asQString(writeRecording(recordingWith(fullReplay())));
        VERIFY_CONTAINS(text, before);
        VERIFY_CONTAINS(errorOf([&] { recordingIn(text.replace(before, after).toStdString()); }), message);
    }

    void countsHaveLimits() {
        Replay replay = fullReplay();
        replay.notes.resize(1001);
        VERIFY_CONTAINS(errorOf([&] { recordingIn(writeRecording(recordingWith(replay))); }), "1,000 notes");
        replay = replayWith(std::vector(10'000, timed({.blocksPerSm = 1}, 100)));
        VERIFY_CONTAINS(errorOf([&] { recordingIn(writeRecording(recordingWith(replay))); }), "10,000 variants");
    }

    void aCutFileKeepsTheReplaysWhoseLaunchesItHas() {
        const std::string text = writeRecording(recordingWith(fullReplay()));
        const WorkloadPointer workload =
            workloadOf(openText(text.substr(0, text.find(R"("grid":"26400")", text.find(R"("launches":)")))));
        QVERIFY(!workload->isWhole());
        QCOMPARE(listReplays(*workload).size(), 1U);
        VERIFY_CONTAINS(joined(summarizeProfile(*workload)->notes, " "), "is left out, as its launch is missing");
    }

    void aCaptureFolderGivesOnlyItsRecording() {
        const Folder folder;
        const auto capture = folder.path("job/kept");
        std::filesystem::create_directories(capture / "launch-0");
        Recording recording = recordingWith(fullReplay());
        recording.captureFolder = ".";
        std::ignore = folder.write("job/kept/" + std::string(captureRecordingName), writeRecording(recording));
        std::ignore = folder.write("job/kept/launch-0/memory", logOf("private_data", 32));
        QCOMPARE(workloadAt({capture})->build.kernels.size(), 4U);
        std::ignore = folder.write("job/kept/" + std::string(captureMarkerName), "");
        for (const auto& path : {capture, folder.path("job")}) {
            const WorkloadPointer workload = workloadAt({path});
            QVERIFY(workload->isWhole());
            QCOMPARE(workload->build.kernels.size(), 3U);
            QCOMPARE(listReplays(*workload).at(0)->captureFolder, std::filesystem::canonical(capture));
        }

        recording.captureFolder = "job/kept";
        const auto result = folder.write("result.json", writeRecording(recording));
        QCOMPARE(listReplays(*workloadAt({result})).at(0)->captureFolder, std::filesystem::canonical(capture));
        QVERIFY(listReplays(*workloadOf(openText(contentsOf(result)))).at(0)->captureFolder.empty());
        std::filesystem::remove_all(capture / "launch-0");
        QVERIFY(listReplays(*workloadAt({result})).at(0)->captureFolder.empty());
    }

    void everyRouteLeadsToTheReplayedShape() {
        const WorkloadPointer workload = workloadWith(fullReplay());
        const auto replays = listReplays(*workload);
        QCOMPARE(replays.size(), 2U);
        QVERIFY(*replays[0] == fullReplay());
        COMPARE_TEXT(replays[1]->name, "gather");

        Recording withoutCode = recordingWith(fullReplay());
        for (RecordedKernel& kernel : withoutCode.kernels) {
            kernel.code.reset();
        }
        const auto summary = summarizeProfile(*workload);
        const auto [kernel, launch] = replayedLaunches(*summary).at(0);
        const ChosenKernel byName = chooseKernel(workload, "relax");
        QCOMPARE(byName.run->calls, 5);
        for (const auto& chosen :
             {std::optional(byName), chooseLaunch(*summary, *kernel, *launch, catalogDevice("T4")),
              std::optional(chooseKernel(workloadOf(openText(writeRecording(withoutCode))), "relax"))}) {
            const Replay* replay = chosen ? replayOn(chosen->run.get(), chosen->device) : nullptr;
            QVERIFY(replay != nullptr && *replay == fullReplay());
            QVERIFY(chosen && chosen->launch.grid == relaxShape.grid);
        }
    }

    void mergingKeepsTheReplayThatHasTimes() {
        const Folder folder;
        Recording other = recordingWith(notReplayed());
        other.groups[1].tally.totalNs += 1;
        const std::string with = folder.write("with.json", writeRecording(recordingWith(fullReplay())));
        const std::string without = folder.write("without.json", writeRecording(other));
        for (const Texts& paths : {Texts{with, without}, Texts{without, with}}) {
            const ChosenKernel chosen = chooseKernel(workloadAt(paths), "relax");
            QCOMPARE(chosen.run->calls, 10);
            QVERIFY(*chosen.run->replay == fullReplay());
        }
    }

    void theReportLeadsWithALineForEachKernel() {
        const QString text = asQString(replayText(fullReplay(), Format::Text));
        const QStringList lines = text.split('\n');
        QCOMPARE(lines[0], "Replayed 1 of 2 kernels on NVIDIA H100 80GB HBM3; 1 has a faster variant to adopt. "
                           "Not chosen: 1 kernel, with 5 % of kernel time.");
        QCOMPARE(lines[3].simplified(), "80 % 100 µs 1.25× at most 96 registers relax");
        QCOMPARE(lines[4].simplified(), "15 % - - not replayed gather");
        for (const char* part :
             {"relax: 80 % of kernel time; 13,200 blocks of 256 threads, 65 registers", "Paste: __maxnreg__(96)",
              "at most 96 registers (best) 96 24 B 3 37.5 % 80 µs ± 500 ns 1.25× same", "differs: 12 bytes differ",
              "512 threads 65 - 3 37.5 % - - faults", "≈0.99×", "The GPU was busy.",
              "Not replayed: 1 kernel gather: it reads managed memory."}) {
            VERIFY_CONTAINS(text.simplified(), part);
        }
        Replay endless = replayWith({});
        endless.variants.front() = {.shape = relaxShape, .output = VariantOutput::Timeout};
        VERIFY_CONTAINS(asQString(replayText(endless, Format::Text)).simplified(),
                        "80 % - - none: it never ends relax");
        const auto plain = summarizeProfile(*workloadAt({dataFile("recording-v1.json")}));
        VERIFY_CONTAINS(reportText(replayReport(*plain), Format::Text), "No kernel was replayed");
    }

    void csvHasARowForEachVariantAndJsonTheWords() {
        const std::vector<Record> rows = records(replayText(fullReplay(), Format::Csv));
        QCOMPARE(rows.size(), 7U);
        COMPARE_TEXT(rows[2].at("best"), "true");
        COMPARE_TEXT(rows[2].at("time_ns"), "80000");
        COMPARE_TEXT(rows[6].at("not_replayed"), "it reads managed memory");
        COMPARE_TEXT(rows[6].at("output"), "");
        const QJsonValue kernels = jsonOf(replayText(fullReplay(), Format::Json)).value("kernels");
        QCOMPARE(kernels[0]["lines_to_paste"], QJsonArray{"__maxnreg__(96)"});
        QCOMPARE(kernels[0]["share"], 0.8);
        QVERIFY(kernels[1]["best"].isNull());
        QCOMPARE(jsonOf(profileText(fullReplay(), Format::Json)).value("replays"), kernels);
        QCOMPARE(jsonOf(occupancyText(fullReplay(), Format::Json)).value("replay")["variants"], kernels[0]["variants"]);
    }

    void aUsersTextStaysText() {
        Replay replay = replayWith({timed({.code = "=cmd|<b>\x1B[2J"}, 50)});
        replay.name = "@SUM(A1)";
        replay.variants[1].detail = "+1\n# [a](http://b)";
        replay.notes = {"<script>"};
        const Record row = records(replayText(replay, Format::Csv)).at(1);
        for (const char* key : {"name", "variant", "detail"}) {
            QVERIFY2(row.at(key).starts_with('\''), key);
        }
        for (const std::string& page : {replayText(replay, Format::Markdown), profileText(replay, Format::Markdown),
                                        occupancyText(replay, Format::Markdown)}) {
            VERIFY_CONTAINS(page, R"(=cmd\|\<b\>)");
            for (const char* active : {"<script>", "[a](", "\n# ", "\x1B"}) {
                QVERIFY2(!contains(page, active), active);
            }
        }
        QVERIFY(!contains(replayText(replay, Format::Text), "\x1B"));
    }

    void whatWasMeasuredComesFirst() {
        const std::string occupancy = occupancyText(fullReplay());
        QVERIFY(occupancy.find("Fastest: at most 96 registers") < occupancy.find("% occupancy"));
        QVERIFY(!contains(occupancy, "that you set"));
        const std::string profile = profileText(fullReplay());
        QVERIFY(profile.find("Paste: __maxnreg__(96)") < profile.find("Grid × block"));
        VERIFY_CONTAINS(profile, "Not replayed: it reads managed memory.");
        const auto withRegisters = [](int registers) {
            return occupancyText(fullReplay(), Format::Text, {},
                                 {.launch = {.registers = registers}, .overrides = {Input::Registers}});
        };
        VERIFY_CONTAINS(withRegisters(96), R"(The launch that you set is the row "at most 96 registers".)");
        VERIFY_CONTAINS(withRegisters(40), "The launch that you set was not timed.");
    }

    void timesHoldOnlyForTheirGpu() {
        for (const char* name : {"H200", "RTX 5090"}) {
            const std::string text = occupancyText(fullReplay(), Format::Text, catalogDevice(name));
            VERIFY_CONTAINS(text, "It was replayed on NVIDIA H100 80GB HBM3, and those times hold only there.");
            VERIFY_CONTAINS(text, "64 registers gives");
            QVERIFY(!contains(text, "Fastest"));
            QVERIFY(jsonOf(occupancyText(fullReplay(), Format::Json, catalogDevice(name)))["replay"].isNull());
        }
        VERIFY_CONTAINS(occupancyText(fullReplay(), Format::Text, catalogDevice("H100")), "Fastest");
        const std::string profile = profileText(fullReplay(), Format::Text, catalogDevice("A100"));
        VERIFY_CONTAINS(profile, "What replay measured is left out");
        QVERIFY(!contains(profile, "Fastest"));
    }

    void timesOverrideTheModel() {
        const auto advisedWith = [](const TimedVariant& variant) {
            QStringList inputs;
            const QJsonArray advice = jsonOf(occupancyText(replayWith({variant}), Format::Json))["advice"].toArray();
            for (const auto& each : advice) {
                inputs << each.toObject().value("set").toObject().keys();
            }
            return inputs.join(' ') + (contains(profileText(replayWith({variant})), "past a cliff") ? " cliff" : "");
        };
        QCOMPARE(advisedWith(timed({.blocksPerSm = 2}, 140)), "registers threads cliff");
        QCOMPARE(advisedWith(timed({.registerCap = 64, .code = "edit.cu"}, 900)), "registers threads cliff");
        QCOMPARE(advisedWith(timed({.registerCap = 64}, 900)), "threads");
        QCOMPARE(advisedWith(timed({.threads = 128}, 50, VariantOutput::Differs)), "registers cliff");
        QCOMPARE(advisedWith(timed({.blocksPerSm = 2}, 100)), "");
        QVERIFY(!contains(occupancyText(fullReplay()), "Most warps fit"));
    }

    void untimedAdviceSaysWhatItMayCostAndOnceHowToMeasureIt() {
        const QString command = "warpfit-cli replay --kernel relax -- COMMAND";
        for (const std::string& text : {occupancyText(notReplayed()), profileText(notReplayed())}) {
            QCOMPARE(asQString(text).count(command), 1);
            VERIFY_CONTAINS(text, "more warps are not always faster");
            VERIFY_CONTAINS(text, "spill");
        }
        VERIFY_CONTAINS(occupancyText(notReplayed()), "Another block size can be slower, and wrong");
        QCOMPARE(jsonOf(occupancyText(notReplayed(), Format::Json)).value("measure_with"), command);
        QCOMPARE(jsonOf(profileText(notReplayed(), Format::Json)).value("findings")[0]["measure_with"], command);

        VERIFY_CONTAINS(
            reportText(profileReport(summarizeProfile(*workloadAt({dataFile("recording-v2.json")}))), Format::Text),
            "A larger carve-out leaves less L1 cache.");

        const auto textFor = [](const Launch& launch, const OccupancyReportOptions& options) {
            return reportText(occupancyReport(catalogDevice("H100"), launch, options), Format::Text);
        };
        VERIFY_CONTAINS(textFor(relaxLaunch, {.kernel = Kernel{.name = "void (anonymous namespace)::f<2>(int)"}}),
                        "--kernel '(anonymous namespace)::f' -- COMMAND");
        VERIFY_CONTAINS(textFor(relaxLaunch, {}), "--kernel NAME -- COMMAND");
        VERIFY_CONTAINS(textFor({.dynamicSharedBytes = 60'000}, {}), "Less shared memory means smaller tiles");
        // What cannot launch cannot be captured.
        QVERIFY(!contains(textFor({.threads = 1024, .registers = 65}, {}), "replay"));
    }
};

QTEST_GUILESS_MAIN(ReplayResultTest)
#include "replay_result_test.moc"
