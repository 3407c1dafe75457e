#include "tests/support/window_driver.hpp"
#include "ui/charts/curve_chart.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_fit.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>
#include <QUndoStack>

using namespace warpfit;
using namespace warpfit::test;

class OccupancyPageTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    [[nodiscard]] ui::OccupancyChart* chart(const QString& name) const {
        return m_user->find<ui::OccupancyChart>(name + "Chart");
    }

    [[nodiscard]] std::vector<QPolygonF> curves(const QString& name) const {
        return m_user->find<ui::CurveChart>(name + "Chart")->outlines();
    }

    void openKernel(const Kernel& kernel, std::string_view device) {
        m_user->openKernel(kernel, catalogDevice(device));
    }

private slots:
    void init() {
        m_user = std::make_unique<WindowDriver>();
        m_user->typeAndEnter("registersBox", "72");
        m_user->typeAndEnter("shared_bytesBox", "20K");
    }
    void cleanup() { m_user.reset(); }

    void answersWhileTyping() {
        QCOMPARE(m_user->text("headline"), "37.5 %");
        QCOMPARE(m_user->text("limiters"), "Limited by registers");
        QCOMPARE(m_user->text("shared_bytesBox"), "20 KiB");
        QCOMPARE(m_user->find<QSlider>("shared_bytesSlider")->value(), 20);
        m_user->type("threadsBox", "32x4");
        QCOMPARE(m_user->text("residency"), "7 blocks · 28 of 64 warps");
    }

    void theSmSaysWhyABlockIsLost() {
        QVERIFY(!m_user->find("wavePicture")->isVisible());
        m_user->typeAndEnter("registersBox", "64");
        VERIFY_CONTAINS(m_user->find("smFill")->accessibleDescription(), "Block 5 needs registers");
        m_user->press("Up");
        VERIFY_CONTAINS(m_user->find("smFill")->accessibleDescription(), "Block 4 needs registers for 8 warps at 72");
        m_user->typeAndEnter("threadsBox", "32");
        m_user->typeAndEnter("registersBox", "176");
        VERIFY_CONTAINS(m_user->find("smFill")->accessibleDescription(), "20,480 unusable, 0 free");
    }

    void repaintingOnlyWhatChangedLeavesNoTrace() {
        QWidget& window = m_user->window();
        for (const char* box : {"registersBox", "threadsBox", "shared_bytesBox"}) {
            m_user->find(box)->setFocus();
            for (const char* key : {"Up", "PgUp", "PgUp", "Down", "PgDown", "PgDown", "PgDown"}) {
                m_user->press(key);
                QCoreApplication::processEvents();
                const QImage painted = window.screen()->grabWindow(window.winId()).toImage();
                for (const char* name : {"threads", "registers", "shared_bytes", "map"}) {
                    const QRect place(chart(name)->mapTo(&window, QPoint()), chart(name)->size());
                    QCOMPARE(painted.copy(place).convertToFormat(QImage::Format_RGB32),
                             chart(name)->grab().toImage().convertToFormat(QImage::Format_RGB32));
                }
            }
        }
    }

    void theAdviceNeedsNoScrolling() {
        openKernel(kernelNamed(openFile(dataFile("triton")).kernels, "tile_product"), "H100");
        for (const QSize size : {QSize(1366, 700), QSize(1920, 1080)}) {
            m_user->window().resize(size);
            QTRY_COMPARE(m_user->find<QScrollArea>("adviceArea")->verticalScrollBar()->maximum(), 0);
            QCOMPARE(m_user->window().size(), size);
        }
    }

    void badTextChangesNothing() {
        const Launch before = m_user->launch();
        m_user->typeAndEnter("threadsBox", "128q");
        QCOMPARE(m_user->launch(), before);
        QCOMPARE(m_user->text("threadsBox"), "256");
        VERIFY_CONTAINS(m_user->text("inputBanner"), "Threads: \"128q\" is not a whole number");
    }

    void inputsSurviveADeviceThatCannotRunThem() {
        m_user->typeAndEnter("shared_bytesBox", "200000");
        const QRect place = m_user->find("shared_bytesSlider")->geometry();
        m_user->typeAndEnter("deviceSearch", "sm_86");
        QCOMPARE(m_user->launch().dynamicSharedBytes, 200000);
        QCOMPARE(m_user->find("shared_bytesSlider")->geometry(), place);
        QCOMPARE(m_user->text("headline"), "Cannot run");
        VERIFY_CONTAINS(m_user->text("notes"), "98,624 over the limit");
        m_user->click("applyAdvice0");
        QCOMPARE(m_user->launch().dynamicSharedBytes, 101376);
        m_user->typeAndEnter("deviceSearch", "sm_13");
        QCOMPARE(m_user->text("headline"), "Not modelled");
    }

    void oneClickReachesFiftyPercent() {
        VERIFY_CONTAINS(m_user->text("remarks"), "spill");
        m_user->click("applyAdvice0");
        QCOMPARE(m_user->text("headline"), "50 %");
        QCOMPARE(m_user->text("registersBox"), "64");
    }

    void oneDragIsOneUndoStep() {
        QWidget* slider = m_user->find("registersSlider");
        const int y = slider->height() / 2;
        m_user->drag(slider, {{slider->width() / 2, y}, {20, y}, {slider->width() - 1, y}});
        QCOMPARE(m_user->launch().registers, 255);
        m_user->find("threadsBox")->setFocus();
        m_user->press("Ctrl+Z");
        QCOMPARE(m_user->launch().registers, 72);
        m_user->press("Ctrl+Z");
        QCOMPARE(m_user->launch().dynamicSharedBytes, 0);
        m_user->press("Ctrl+Shift+Z");
        QCOMPARE(m_user->launch().dynamicSharedBytes, 20480);
    }

    void curvesAreReadAndSetByPointer() {
        ui::OccupancyChart* registers = chart("registers");
        const auto points = curves("registers").front();
        QVERIFY(points.contains(QPointF(64, 50)) && points.contains(QPointF(64, 37.5)));
        const auto at = [registers](int value) { return registers->positionOf(value, 20).toPoint(); };
        QTest::mouseMove(m_user->window().windowHandle(), registers->mapTo(&m_user->window(), at(128)));
        QCOMPARE(registers->readout(), "128 registers\n25 % · 2 blocks · 16 of 64 warps\nLimited by registers");
        const int steps = m_user->workbench().undoStack()->count();
        m_user->drag(registers, {at(128), at(100), at(40)});
        QCOMPARE(m_user->launch().registers, 40);
        QCOMPARE(m_user->workbench().undoStack()->count(), steps + 1);
    }

    void theMapSetsBothInputs() {
        m_user->drag(chart("map"), {chart("map")->positionOf(496, 124).toPoint()});
        QCOMPARE(m_user->launch().threads, Extent(512));
        QCOMPARE(m_user->launch().registers, 128);
        m_user->press("Left");
        m_user->press("Down");
        QCOMPARE(m_user->launch(), (Launch{.threads = 480, .registers = 120, .dynamicSharedBytes = 20480}));
    }

    void tabReachesTheControlsInOrder() {
        m_user->find("threadsSlider")->setFocus();
        QStringList visited;
        for (int i = 0; i < 50; ++i) {
            m_user->press("Tab");
            visited << QApplication::focusWidget()->objectName();
        }
        qsizetype last = -1;
        for (const char* name : {"threadsBox", "registersSlider", "shared_bytesBox", "moreInputsButton", "applyAdvice0",
                                 "threadsChart", "mapChart", "deviceTree"}) {
            QVERIFY2(visited.indexOf(name) > last, qPrintable(visited.join(' ')));
            last = visited.indexOf(name);
        }
    }

    void chartsFollowTheirOptions() {
        m_user->find<QAction>("curvesInWarps")->trigger();
        QVERIFY(curves("registers").front().contains(QPointF(64, 32)));
        QVERIFY(!chart("barriers")->isVisible());
        m_user->click("moreInputsButton");
        m_user->typeAndEnter("barriersBox", "4");
        QVERIFY(chart("barriers")->isVisible());
        m_user->click("moreInputsButton");
        QCOMPARE(m_user->text("moreInputsButton"), "▸ More: 4 barriers");
    }

    void copiesChartsAndText() {
        chart("threads")->setFocus();
        m_user->press("Ctrl+C");
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));
        m_user->press("Ctrl+Shift+L");
        QCOMPARE(QApplication::clipboard()->text(),
                 "warpfit-cli occupancy --device 'NVIDIA H200' --threads 256 --registers 72 --dynamic-shared 20480");
        m_user->press("Ctrl+Shift+M");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "**37.5 %** occupancy");
    }

    void showsTheWorkingAndSolvesBackwards() {
        m_user->openPanel("Calculation");
        VERIFY_CONTAINS(m_user->find("working")->property("plainText").toString(), "28 ÷ 8 = 3 blocks");
        m_user->openPanel("Reach a Target");
        VERIFY_CONTAINS(m_user->text("budget"), "64 registers per thread");
        m_user->typeAndEnter("targetBlocks", "2");
        m_user->click("copyLaunchBounds");
        QCOMPARE(QApplication::clipboard()->text(), "__launch_bounds__(256, 2)");
        m_user->clickButton("448");
        QCOMPARE(m_user->text("headline"), "43.75 %");
    }

    void showsWavesAndClusters() {
        m_user->openPanel("Waves and Clusters");
        m_user->typeAndEnter("gridBox", "1000");
        m_user->typeAndEnter("clusterBox", "4");
        QCOMPARE(m_user->text("waves"), "3 waves of 368 blocks; the last is 71.74 % full (264 blocks).");
        QVERIFY(m_user->find("wavePicture")->isVisible());
        QCOMPARE(m_user->find("wavePicture")->accessibleDescription(), m_user->text("waves"));
        VERIFY_CONTAINS(m_user->text("clusters"), "92 clusters at once (368 blocks), 8 of 132 SMs idle");
        m_user->clickButton("1104");
        QCOMPARE(m_user->text("waves"), "3 full waves of 368 blocks.");
    }

    void tensorMemoryHasAnInputABarAndAChart() {
        openKernel(openFile(dataFile("tensor-memory.cubin")).kernels.at(0), "B200");
        QCOMPARE(m_user->text("headline"), "12.5–100 %");
        QVERIFY(chart("tensor_columns")->isVisible());
        QCoreApplication::processEvents();
        m_user->drag(chart("tensor_columns"), {chart("tensor_columns")->positionOf(200, 20).toPoint()});
        QCOMPARE(m_user->launch().tensorColumns, 256);
        m_user->click("moreInputsButton");
        m_user->typeAndEnter("tensor_columnsBox", "0x60");
        QCOMPARE(m_user->text("headline"), "50 %");
        VERIFY_CONTAINS(m_user->find("smFill")->accessibleDescription(), "Tensor: 384 used, 128 lost to rounding");
        m_user->press("Up");
        QCOMPARE(m_user->launch().tensorColumns, 128);
        m_user->typeAndEnter("tensor_columnsBox", "0");
        QVERIFY(!chart("tensor_columns")->isVisible());
    }

    void aTritonKernelIsSetInItsOwnTerms() {
        openKernel(kernelNamed(openFile(dataFile("triton")).kernels, "tile_product"), "H100");
        QCOMPARE(m_user->text("threadsBox"), "4");
        VERIFY_CONTAINS(m_user->text("advice1"), "num_stages=2");
        m_user->drag(chart("threads"), {chart("threads")->positionOf(3.5, 20).toPoint()});
        QCOMPARE(m_user->text("threadsBox"), "8");
        QCOMPARE(m_user->text("residency"), "1 block · 8 of 64 warps");
        m_user->typeAndEnter("threadsBox", "6");
        VERIFY_CONTAINS(m_user->text("inputBanner"), "power of two");
        m_user->find("threadsSlider")->setFocus();
        m_user->press("Left");
        QCOMPARE(m_user->launch().requiredThreads, 128);
        m_user->drag(chart("map"), {chart("map")->positionOf(4.5, 60).toPoint()});
        QCOMPARE(m_user->text("headline"), "50 %");
        m_user->openPanel("Reach a Target");
        VERIFY_CONTAINS(m_user->text("launchBounds"), "num_warps=16, ");
        m_user->clickButton("Close Kernel");
        QCOMPARE(m_user->text("threadsBox"), "512");
    }

    void aLibraryKernelHasNothingToApply() {
        openKernel({.name = "nvjet_hsh_256x128_64x4_1x2_h_bz_coopA_TNT", .registers = 168, .launchBoundThreads = 384},
                   "H100");
        QVERIFY(!m_user->find("applyAdvice0")->isVisible());
        VERIFY_CONTAINS(m_user->text("remarks"), "by design");
    }

    void comparesAcrossGpus() {
        m_user->openPanel("Across GPUs");
        QVERIFY(m_user->rows("acrossTable").contains("sm_75 Turing|75 %|3|24 of 32|registers and shared memory"));
        m_user->typeAndEnter("devicePicker", "4090");
        QCOMPARE(m_user->rows("acrossTable"), QStringList{"RTX 4090 (catalog)|50 %|3|24 of 48|registers"});
    }

    void theRowsAcrossGpusAreTheChosenOnesEvenWhileHidden() {
        m_user->openPanel("Across GPUs");
        m_user->find("acrossTable")->setFocus();
        m_user->press("End");
        m_user->clickButton("What if?");
        QVERIFY(!m_user->find("acrossTable")->isVisible());
        m_user->workbench().setChosenDevices({m_user->workbench().device()});
        QCOMPARE(m_user->rows("acrossTable").size(), 1);
    }

    void pinsRenamesRecallsAndUnpins() {
        m_user->clickButton("Pin Scenario");
        VERIFY_CONTAINS(m_user->find("chartLegend")->accessibleName(),
                        "several limits at once, this launch, H200: 256 threads, 72 registers, 20 KiB shared → 37.5 %");
        m_user->typeAndEnter("registersBox", "64");
        QCOMPARE(curves("threads").size(), 2U);
        QCOMPARE(m_user->rows("scenarioTable").first(2), (QStringList{"Registers|64|72", "Occupancy|50 %|37.5 %"}));

        m_user->find("scenarioTable")->setFocus();
        m_user->press("End");
        m_user->press("Return");
        QCOMPARE(m_user->launch().registers, 72);
        m_user->clickButton("Rename…");
        QTest::keyClicks(m_user->window().findChild<QInputDialog*>()->focusWidget(), "Before\r");
        COMPARE_TEXT(m_user->workbench().pinned().at(0).name, "Before");
        m_user->clickButton("Unpin");
        QCOMPARE(curves("threads").size(), 1U);
        m_user->workbench().undoStack()->undo();
        QCOMPARE(m_user->workbench().pinned().size(), 1U);
    }
};

QTEST_MAIN(OccupancyPageTest)
#include "occupancy_page_test.moc"
