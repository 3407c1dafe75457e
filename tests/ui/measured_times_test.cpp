#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/charts/curve_chart.hpp"
#include "ui/state/replays.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/recording.hpp"
#include "warpfit/kernel/replay_text.hpp"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QTabWidget>
#include <QTableView>

using namespace warpfit;
using namespace warpfit::test;

namespace {

constexpr std::int64_t relaxThreadsInAll = 1 << 22;

/// The places of relaxReplay()'s variants.
enum Place : std::uint8_t {
    AsRun,
    Threads128,
    Differing,
    Faulting,
    Endless,
    Cap48,
    Cap64,
    Cap128,
    TwoBlocks,
    OneBlock,
    Fastest
};

LaunchShape shapeOf(std::int64_t threads, int registers) {
    return {.threads = threads, .grid = relaxThreadsInAll / threads, .registers = registers, .dynamicSharedBytes = 0};
}

TimedVariant variantOf(const VariantChange& change, int registers, std::int64_t microseconds,
                       VariantOutput output = VariantOutput::Same) {
    const LaunchShape shape = shapeOf(change.threads.value_or(256).count(), registers);
    const GpuLimits limits = limitsFor("H100");
    const int blocks = change.blocksPerSm.value_or(
        evaluate(limits, {.threads = shape.threads.value_or(1), .registers = registers}).blocksPerSm);
    TimedVariant variant{.change = change,
                         .shape = shape,
                         .blocksPerSm = blocks,
                         .occupancy = static_cast<double>(blocks * shape.threads.value_or(1).count()) / 2048,
                         .output = output};
    if (microseconds > 0) {
        variant.timing = {.timeNs = 1000 * microseconds, .spreadNs = 2000, .asRunNs = 400'000, .asRunSpreadNs = 2000};
    }
    return variant;
}

/// Made-up times, with one variant of each kind and each outcome.
Replay relaxReplay() {
    using enum VariantOutput;
    return {.name = "relax",
            .canRecompile = true,
            .variants = {variantOf({}, 72, 400), variantOf({.threads = 128}, 72, 360),
                         variantOf({.threads = 64}, 72, 100, Differs), variantOf({.threads = 512}, 72, 0, Fault),
                         variantOf({.threads = 768}, 72, 0, Timeout), variantOf({.registerCap = 48}, 48, 4400),
                         variantOf({.registerCap = 64}, 64, 520), variantOf({.registerCap = 128}, 128, 340),
                         variantOf({.blocksPerSm = 2}, 72, 470), variantOf({.blocksPerSm = 1}, 72, 760),
                         variantOf({.threads = 128, .registerCap = 96}, 96, 250)}};
}

std::string recordingWith(const Replay& relax) {
    Recording recording{.host = {.devices = {catalogDevice("H100").asSaved()}},
                        .end = ProgramEnd(),
                        .processes = {.all = 1},
                        .gpus = {{.activity = {.spanNs = 100'000'000, .busyNs = 95'000'000}}}};
    const auto add = [&recording](const Replay& replay, std::int64_t calls) {
        recording.groups.push_back({.kernel = recording.kernels.size(),
                                    .shape = shapeOf(256, 72),
                                    .tally = {calls, calls, calls * 400'000},
                                    .replay = std::make_shared<const Replay>(replay)});
        recording.kernels.push_back({replay.name});
    };
    add({.name = "<b>steady", .variants = {variantOf({}, 72, 400), variantOf({.blocksPerSm = 2}, 72, 401)}}, 150);
    add(relax, 50);
    add({.name = "gather it", .notReplayed = "it uses managed memory"}, 30);
    return writeRecording(recording);
}

} // namespace

class MeasuredTimesTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    std::filesystem::path m_result;
    std::unique_ptr<WindowDriver> m_user;

    [[nodiscard]] QString frontPage() const { return m_user->find<QTabWidget>("pages")->currentWidget()->objectName(); }

    [[nodiscard]] QPoint markOf(const QString& chart, std::size_t place) const {
        return m_user->find<ui::CurveChart>(chart)->positionOfVariant(place).value_or(QPointF(-1, -1)).toPoint();
    }

    [[nodiscard]] QString readoutAtMark(const QString& chartName, std::size_t place) const {
        auto* chart = m_user->find<ui::CurveChart>(chartName);
        QTest::mouseMove(m_user->window().windowHandle(), chart->mapTo(&m_user->window(), markOf(chartName, place)));
        return chart->readout();
    }

    void clickMark(const QString& chart, std::size_t place) const {
        m_user->drag(m_user->find(chart), {markOf(chart, place)});
    }

private slots:
    void init() {
        m_result = m_folder.write("result.json", recordingWith(relaxReplay()));
        ui::WindowRequest request = offline();
        request.files = {m_result};
        m_user = std::make_unique<WindowDriver>(request);
    }
    void cleanup() { m_user.reset(); }

    void aResultOpensOnTheKernelWithTheMostToGain() {
        QCOMPARE(frontPage(), "occupancy");
        QCOMPARE(m_user->text("openKernel"), "relax");
        QCOMPARE(m_user->text("measuredTime"), "400 µs");
        VERIFY_CONTAINS(m_user->text("replayHeadline"), "128 threads, at most 96 registers: 250 µs against 400 µs");
        for (const char* name : {"measuredBar", "headline", "limiters", "threadsChart", "registersChart"}) {
            const QWidget* part = m_user->find(name);
            const QRect place(part->mapTo(&m_user->window(), QPoint()), part->size());
            QVERIFY2(part->isVisible() && QRect(0, 0, 1366, 768).contains(place), name);
        }
        QVERIFY(m_user->find("registersChart")->height() > 300);
        for (const char* meaning :
             {"same output", "fewer blocks", "fastest", "output differs", "faults", "never ends", "above the scale"}) {
            VERIFY_CONTAINS(m_user->find("chartLegend")->accessibleName(), meaning);
        }
    }

    void applyAndCopyCodeTakeTheFastest() {
        m_user->clickButton("Copy Code");
        QCOMPARE(QGuiApplication::clipboard()->text(), "__maxnreg__(96)\n<<<32768, 128>>>");
        m_user->find("registersChart")->setFocus();
        m_user->press("Ctrl+Return");
        QCOMPARE(m_user->launch().threads.count(), 128);
        QCOMPARE(m_user->launch().registers, 96);
        QCOMPARE(m_user->text("measuredTime"), "250 µs");
        VERIFY_CONTAINS(m_user->text("measuredOutcome"), "1.60× as fast; same output");
        m_user->press("Ctrl+Z");
        QCOMPARE(m_user->text("measuredLaunch"), "As the program ran it");
    }

    void onlyAMeasuredLaunchHasATime() {
        m_user->typeAndEnter("threadsBox", "128");
        QCOMPARE(m_user->text("measuredTime"), "360 µs");
        QCOMPARE(m_user->launch().grid, Extent(relaxThreadsInAll / 128));
        m_user->typeAndEnter("threadsBox", "160");
        QCOMPARE(m_user->text("measuredLaunch"), "Not measured");
        m_user->typeAndEnter("threadsBox", "512");
        VERIFY_CONTAINS(m_user->text("measuredOutcome"), "faults");
        m_user->typeAndEnter("threadsBox", "256");
        m_user->press("Ctrl+M");
        m_user->typeAndEnter("gridBox", "7");
        QCOMPARE(m_user->text("measuredLaunch"), "Not measured");
        VERIFY_CONTAINS(m_user->text("measuredOutcome"), "grid");
        m_user->typeAndEnter("threadsBox", "128");
        QCOMPARE(m_user->launch().grid, Extent(7));
    }

    void marksAreReadAndClicked() {
        VERIFY_CONTAINS(readoutAtMark("threadsChart", Differing), "output differs");
        VERIFY_CONTAINS(readoutAtMark("threadsChart", Endless), "768 threads: never ends");
        VERIFY_CONTAINS(readoutAtMark("registersChart", Cap48), "4.4 ms ± 2 µs\n11.00× as slow");
        // Two blocks of 256 threads have at most 128 registers, where a recompiled variant stands too.
        QCOMPARE(markOf("registersChart", TwoBlocks).x(), markOf("registersChart", Cap128).x());
        QVERIFY(markOf("registersChart", TwoBlocks).y() < markOf("registersChart", Cap128).y());
        clickMark("registersChart", TwoBlocks);
        QCOMPARE(m_user->launch().registers, 128);
        QCOMPARE(m_user->text("measuredLaunch"), "2 blocks per SM");
        clickMark("registersChart", Cap128);
        QCOMPARE(m_user->text("measuredLaunch"), "at most 128 registers");
    }

    void whatWasMeasuredTakesThePlaceOfAdvice() {
        VERIFY_CONTAINS(m_user->text("replayConclusions"), "evidence and no proof");
        QVERIFY(!m_user->find("advice0")->isVisible());
        m_user->clickButton("Close Kernel");
        QVERIFY(!m_user->find("replayConclusions")->isVisible());
        QVERIFY(m_user->find("advice0")->isVisible());
        VERIFY_CONTAINS(m_user->text("adviceCaveat"), "not always faster");
    }

    void theTableSortsAndSetsTheSliders() {
        m_user->clickButton("What would help?");
        QCOMPARE(m_user->rows("variantTable").size(), 11);
        QVERIFY(!m_user->find("tuneFile")->isVisible());
        m_user->clickRow("variantTable", "1 block per SM");
        QCOMPARE(m_user->workbench().analysis().occupancy.value_or(Occupancy()).blocksPerSm, 1);
        QCOMPARE(m_user->text("measuredTime"), "760 µs");

        const auto* table = m_user->find<QTableView>("variantTable");
        const QHeaderView* header = table->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(header->logicalIndex(1)) + 12, 5});
        const QStringList rows = m_user->rows("variantTable");
        VERIFY_CONTAINS(rows.front(), "100 µs");
        VERIFY_CONTAINS(rows.at(8), "4.4 ms");
        m_user->typeAndEnter("registersBox", "64");
        QCOMPARE(table->selectionModel()->selectedRows().at(0).data().toString(), "at most 64 registers");
        m_user->typeAndEnter("registersBox", "65");
        QVERIFY(!table->selectionModel()->hasSelection());
    }

    void anotherGpuHasNoTimes() {
        m_user->workbench().selectDevice(catalogDevice("A100"));
        m_user->waitUntilSettled();
        VERIFY_CONTAINS(m_user->text("replayHeadline"), "Not measured on this GPU");
        QVERIFY(!m_user->find("measuredTime")->isVisible());
        QVERIFY(!m_user->find<ui::CurveChart>("registersChart")->positionOfVariant(Cap64));
        QVERIFY(!m_user->find<QAction>("exportVariants")->isEnabled());
        QVERIFY(m_user->find("mapChart")->isVisible());
        m_user->clickButton("Show the Times");
        QVERIFY(m_user->find("measuredTime")->isVisible());
    }

    void theBoxMovesAmongTheTimedKernels() {
        auto* box = m_user->find<QComboBox>("timedKernels");
        QCOMPARE(box->count(), 2);
        QCOMPARE(box->currentText(), "1 of 2: relax, up to 1.60×");
        QTest::keyClick(box, Qt::Key_Down);
        QCOMPARE(m_user->text("openKernel"), "<b>steady");
        VERIFY_CONTAINS(m_user->text("replayHeadline"), "Nothing is faster");
        VERIFY_CONTAINS(m_user->text("replayConclusions"), "Occupancy does not limit this kernel");
    }

    void theProfileLeadsToTheCurvesAndGivesReasons() {
        m_user->press("Ctrl+4");
        VERIFY_CONTAINS(m_user->text("timedCount"), "2 kernels, and 1 has a faster one");
        VERIFY_CONTAINS(m_user->text("timedGains"), "relax: 1.60× as fast");
        m_user->clickRow("profileTable", "gather it");
        QCOMPARE(m_user->text("detailReplay"), "Not replayed: it uses managed memory.");
        m_user->clickButton("What If…");
        QCOMPARE(m_user->text("replayHeadline"), "Not replayed: it uses managed memory.");
        m_user->press("Ctrl+4");
        m_user->clickButton("Show the Curves");
        QCOMPARE(frontPage(), "occupancy");
        QCOMPARE(m_user->text("openKernel"), "relax");
    }

    void withoutAGpuTimingGivesTheCommand() {
        m_user->press("Ctrl+4");
        m_user->clickRow("profileTable", "gather it");
        m_user->clickButton("Time Variants…");
        QVERIFY(QTest::qWaitForWindowActive(m_user->find("recordDialog")));
        m_user->type("recordCommand", "./solver \"my $input\"");
        m_user->click("recordCopy");
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "warpfit-cli replay --output=recording.json --kernel='gather it' -- ./solver 'my $input'");
    }

    void aResultThatIsSavedAgainBringsItsNewTimes() {
        Replay longer = relaxReplay();
        longer.add(variantOf({.threads = 32}, 72, 200));
        std::ignore = m_folder.write("result.json", recordingWith(longer));
        QTRY_VERIFY_WITH_TIMEOUT(m_user->text("replayHeadline").contains("32 threads: 200 µs"), 30'000);
    }

    void eachVariantOfARealResultCanBeReached() {
        for (const char* file : {"replay/fdtd.json", "replay/merge-sort.json", "replay/seven-kernels.json"}) {
            m_user->dropFiles({dataFile(file)});
            m_user->clickButton("All Variants");
            auto* kernels = m_user->find<QComboBox>("timedKernels");
            auto* table = m_user->find<QTableView>("variantTable");
            QVERIFY(kernels->count() > 0);
            for (int kernel = 0; kernel < kernels->count(); ++kernel) {
                QCOMPARE(m_user->text("measuredLaunch"), "As the program ran it");
                const ReplayPointer replay = m_user->workbench().replays().latest();
                for (const TimedVariant& variant : std::span(replay->variants).subspan(1)) {
                    QTest::keyClick(table, Qt::Key_Down);
                    COMPARE_TEXT(m_user->text("measuredLaunch"), changeText(variant.change));
                    QCOMPARE(m_user->workbench().analysis().occupancy.value_or(Occupancy()).blocksPerSm,
                             variant.blocksPerSm);
                }
                QTest::keyClick(kernels, Qt::Key_Down);
            }
        }
    }

    void aBlockOfTwoDimensionsIsFoundByItsThreads() {
        m_user->dropFiles({dataFile("replay/fdtd.json")});
        m_user->typeAndEnter("threadsBox", "128");
        QCOMPARE(m_user->text("measuredLaunch"), "32x4 threads");
        QCOMPARE(m_user->launch().grid, Extent(12, 96));
    }

    void anotherBuildHasNoTimes() {
        m_user->dropFiles({m_folder.write("build.log", logOf("relax", 64))});
        m_user->clickRow("kernelTable", "relax");
        QTest::keyClick(m_user->find("kernelTable"), Qt::Key_Return);
        QCOMPARE(m_user->launch().registers, 64);
        QVERIFY(!m_user->find<ui::CurveChart>("registersChart")->positionOfVariant(AsRun));
        QVERIFY(!m_user->find("measuredTime")->isVisible());
    }

    void exportsCarryTheTimes() {
        m_user->exportPicture(m_folder.path("page.svg"));
        const QString words = wordsOfSvg(contentsOf(m_folder.path("page.svg")));
        for (const char* part : {"Time (µs)", "never ends", "400 µs", "__maxnreg__(96)"}) {
            VERIFY_CONTAINS(words, part);
        }
        m_user->find<QAction>("exportVariants")->trigger();
        m_user->chooseFile(m_folder.path("variants.csv"));
        const auto rows = records(contentsOf(m_folder.path("variants.csv")));
        QCOMPARE(rows.size(), 11);
        COMPARE_TEXT(rows.at(Fastest).at("time_ns"), "250000");
    }
};

QTEST_MAIN(MeasuredTimesTest)
#include "measured_times_test.moc"
