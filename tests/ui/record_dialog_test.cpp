#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/state/replays.hpp"

#include <QAction>
#include <QCheckBox>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTabWidget>
#include <QTimer>

using namespace warpfit;
using namespace warpfit::test;

constexpr int patienceMilliseconds = 60'000;

class RecordDialogTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    static ui::WindowRequest withCli() {
        ui::WindowRequest request = offline();
        request.cliProgram = BIN_DIR "/warpfit-cli";
        return request;
    }

    void record(WindowDriver& driver, const QString& command) {
        driver.press("Ctrl+Shift+R");
        QVERIFY(QTest::qWaitForWindowActive(driver.find("recordDialog")));
        driver.type("recordFolder", asQString(m_folder.path("").string()));
        driver.typeAndEnter("recordCommand", command);
    }

    static QString outputOf(const WindowDriver& driver) {
        return driver.find<QPlainTextEdit>("recordOutput")->toPlainText();
    }

    /// Its programs run kernels on the stand-in GPU.
    static ui::WindowRequest withRunningGpu() {
        qputenv("LD_LIBRARY_PATH", TEST_DRIVER_DIR "/gpu:" TEST_DRIVER_DIR);
        ui::WindowRequest request = withCli();
        request.enumerate = [gpus = enumerateGpus(testDriver())] { return gpus; };
        return request;
    }

    /// Returns the folder of the capture.
    std::filesystem::path timeRelax(WindowDriver& driver) {
        driver.press("Ctrl+2");
        driver.find<QAction>("showVariants")->setChecked(true);
        emit driver.workbench().timingRequested("relax");
        std::ignore = QTest::qWaitForWindowActive(driver.find("recordDialog"));
        driver.type("recordFolder", asQString(m_folder.path("").string()));
        driver.typeAndEnter("recordCommand", TEST_DRIVER_DIR "/gpu/test_solver run steady 9 run relax 5");
        std::ignore = QTest::qWaitFor([&] { return driver.find("recordStart")->isEnabled(); }, patienceMilliseconds);
        driver.waitUntilSettled();
        driver.window().activateWindow();
        std::ignore = QTest::qWaitForWindowActive(&driver.window());
        const ReplayPointer replay = driver.workbench().replays().saved();
        return replay ? replay->captureFolder : "";
    }

    static bool hasMeasured(const WindowDriver& driver, const VariantChange& change) {
        return driver.workbench().replays().latest()->find(change) != nullptr;
    }

private slots:
    void init() {
        qputenv("LD_LIBRARY_PATH", TEST_DRIVER_DIR);
        qunsetenv("TEST_DRIVER_GPUS");
    }

    void theResultOpensOnTheProfilePage() {
        WindowDriver driver(withCli());
        record(driver, "SOME=value " TEST_DRIVER_DIR "/test_program init launch 'two words' 32 40");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("recordDialog")->isHidden(), 30'000);
        driver.waitUntilSettled();
        QCOMPARE(driver.find<QTabWidget>("pages")->currentWidget()->objectName(), "profile");
        VERIFY_CONTAINS(driver.text("profileSource"), "40 launches");
        VERIFY_CONTAINS(contentsOf(m_folder.path("recording.json")), "\"symbol\":\"two words\"");
    }

    void stopInterruptsTheProgramAndOpensWhatRan() {
        WindowDriver driver(withCli());
        record(driver, TEST_DRIVER_DIR "/test_program init launch plain 32 5 count-interrupts");
        QTRY_VERIFY_WITH_TIMEOUT(outputOf(driver).contains("ready"), 30'000);
        driver.click("recordStop");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("recordDialog")->isHidden(), 30'000);
        driver.waitUntilSettled();
        VERIFY_CONTAINS(outputOf(driver), "interrupts 1");
        VERIFY_CONTAINS(driver.text("profileSource"), "5 launches");
    }

    void withoutAGpuItSaysWhy() {
        qputenv("TEST_DRIVER_GPUS", "");
        WindowDriver driver(withCli());
        record(driver, "true");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("recordBanner")->isVisible(), 30'000);
        VERIFY_CONTAINS(outputOf(driver), "GPU");
        QVERIFY(driver.find("recordStart")->isEnabled());
    }

    void aSliderIsMeasuredWhereItIsLetGo() {
        WindowDriver driver(withRunningGpu());
        QVERIFY2(!timeRelax(driver).empty(), qPrintable(outputOf(driver)));
        QCOMPARE(driver.find<QTabWidget>("pages")->currentWidget()->objectName(), "occupancy");
        QCOMPARE(driver.workbench().workload().profileRows()->timed().size(), 1);
        QVERIFY(driver.find<QCheckBox>("measureLive")->isChecked());
        const qsizetype swept = driver.rows("variantTable").size();

        auto* slider = driver.find<QSlider>("threadsSlider");
        slider->setSliderDown(true);
        for (const int warps : {10, 11}) {
            slider->setValue(warps);
            QCoreApplication::processEvents();
        }
        QVERIFY(driver.window().isSettled());
        VERIFY_CONTAINS(driver.text("measuredOutcome"), "Let go");
        slider->setSliderDown(false);
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("measuredLaunch"), "352 threads", patienceMilliseconds);
        QCOMPARE(driver.rows("variantTable").size(), swept + 1);

        // Of those that are set while one is being measured, only the last is.
        {
            const BackgroundGate gate;
            for (const char* threads : {"160", "224", "288"}) {
                driver.typeAndEnter("threadsBox", threads);
            }
        }
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("measuredLaunch"), "288 threads", patienceMilliseconds);
        QVERIFY(!hasMeasured(driver, {.threads = 224}));

        // The GPU is given back when idle, and taken again for the next point.
        auto* idle = driver.find<QTimer>("replayIdleTimer");
        idle->setInterval(1);
        QTRY_VERIFY(!idle->isActive());
        driver.clickButton("Back to Compiled Values");
        driver.typeAndEnter("shared_bytesBox", "40K");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("shared_bytesChart")->isVisible(), patienceMilliseconds);
        driver.find<QAction>("exportVariants")->trigger();
        driver.chooseFile(m_folder.path("variants.csv"));
        VERIFY_CONTAINS(contentsOf(m_folder.path("variants.csv")), "352 threads");
    }

    void savingTheSourceMeasuresIt() {
        WindowDriver driver(withRunningGpu());
        QVERIFY2(!timeRelax(driver).empty(), qPrintable(outputOf(driver)));
        const std::string solver = contentsOf(SOURCE_DIR "/tests/driver/solver.cu");
        driver.dropFiles({m_folder.write("edit.cu", "#define EDIT is_quick\n" + solver)});
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("measuredLaunch"), "edit.cu", patienceMilliseconds);
        VERIFY_CONTAINS(driver.text("measuredOutcome"), "as fast; same output");

        std::ignore = m_folder.write("edit.cu", "<b>\n");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("codeCompilerOutput")->isVisible(), patienceMilliseconds);
        VERIFY_CONTAINS(driver.find<QPlainTextEdit>("codeCompilerOutput")->toPlainText(), "error");

        std::ignore = m_folder.write("edit.cu", "#define EDIT faults\n" + solver);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("measuredOutcome").contains("faults"), patienceMilliseconds);
        QVERIFY(!driver.find("codeCompilerOutput")->isVisible());
    }

    void theWindowsCaptureGoesWhenItIsReplacedClosedOrLeft() {
        std::optional<WindowDriver> driver(std::in_place, withRunningGpu());
        const std::filesystem::path first = timeRelax(*driver);
        QVERIFY2(is_directory(first), qPrintable(outputOf(*driver)));
        QVERIFY(status(first).permissions() == std::filesystem::perms::owner_all);
        const std::filesystem::path second = timeRelax(*driver);
        finishBackgroundWork();
        QVERIFY(!exists(first) && is_directory(second));

        driver->press("Ctrl+4");
        driver->press("Ctrl+W");
        driver->press("Ctrl+2");
        finishBackgroundWork();
        QVERIFY(!exists(second));
        QVERIFY(!driver->find("measureLive")->isVisible());

        const std::filesystem::path third = timeRelax(*driver);
        QVERIFY(is_directory(third));
        driver.reset();
        finishBackgroundWork();
        QVERIFY(!exists(third));
    }

    void anOpenedCaptureRunsNothingUntilAsked() {
        WindowDriver driver(withRunningGpu());
        const std::filesystem::path kept = m_folder.path("kept");
        const Run run =
            runProgram(BIN_DIR "/warpfit-cli",
                       {"replay", "-o", asQString(m_folder.path("kept.json").string()), "--keep-capture",
                        asQString(kept.string()), "--", TEST_DRIVER_DIR "/gpu/test_solver", "run", "relax", "5"},
                       {"LD_LIBRARY_PATH=" + qEnvironmentVariable("LD_LIBRARY_PATH")});
        QVERIFY2(run.status == 0, run.errors.c_str());
        driver.dropFiles({m_folder.path("kept.json")});
        driver.typeAndEnter("threadsBox", "352");
        QCoreApplication::processEvents();
        QVERIFY(driver.window().isSettled());
        QCOMPARE(driver.text("measuredLaunch"), "Not measured");
        driver.clickButton("Measure what I set");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("measuredLaunch"), "352 threads", patienceMilliseconds);

        driver.press("Ctrl+4");
        driver.press("Ctrl+W");
        driver.press("Ctrl+2");
        finishBackgroundWork();
        QVERIFY(is_directory(kept));
    }

    void aPipeIsNotTakenForAnArgument() {
        WindowDriver driver(withCli());
        record(driver, "python train.py | tee log");
        QVERIFY(driver.find("recordBanner")->isVisible());
        QVERIFY(!driver.find("recordStop")->isEnabled());
    }
};

QTEST_MAIN(RecordDialogTest)
#include "record_dialog_test.moc"
