#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/charts/line_chart.hpp"
#include "ui/support/background.hpp"
#include "warpfit/device/catalog.hpp"

#include <QPlainTextEdit>
#include <QTimer>
#include <QUndoStack>

using namespace warpfit;
using namespace warpfit::test;

/// The Verify and Measure panels, with a script in place of warpfit-cli, and the Tune panel.
class HardwarePanelsTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    ui::WindowRequest withProgram(const std::string& script) {
        const auto program = m_folder.write("program", "#!/bin/sh\necho \"$@\" >\"$0.arguments\"\n" + script + '\n');
        std::filesystem::permissions(program, std::filesystem::perms::owner_all);
        return {.usesSettings = false, .enumerate = [gpus = testGpus("0")] { return gpus; }, .cliProgram = program};
    }

    static std::string printing(const char* name) { return "cat '" + dataFile(name).string() + "'"; }

private slots:
    void aSavedVerificationOpensInItsPanel() {
        WindowDriver user;
        user.dropFiles({dataFile("verification-v1.json")});
        QVERIFY(user.find("verifyTable")->isVisible());
        QCOMPARE(user.rows("verifyTable"), QStringList{"Blocks per SM|3|3|3"});
        QCOMPARE(user.launch().registers, 72);
        QCOMPARE(user.workbench().device().source(), DeviceSource::File);
    }

    void initTestCase() { qputenv("PATH", TOOLKIT_BIN_DIR ":" + qgetenv("PATH")); }

    void verifyPassesTheLaunchAndShowsTheCounts() {
        WindowDriver user(withProgram(printing("verification-v1.json")));
        user.typeAndEnter("registersBox", "72");
        user.press("Alt+8");
        user.waitUntilSettled();
        COMPARE_TEXT(contentsOf(m_folder.path("program.arguments")),
                     "verify --format json --registers 72 --device 0\n");
        QCOMPARE(user.rows("verifyTable"), QStringList{"Blocks per SM|3|3|3"});
        VERIFY_CONTAINS(user.text("verdict"), "132 SMs held 3 blocks");
        user.typeAndEnter("deviceSearch", "A100");
        QVERIFY(!user.find("verifyButton")->isEnabled());
    }

    void measuringRunsOnlyOnRequestAndMarksTheLaunch() {
        WindowDriver user(withProgram(printing("h100-measured.json")));
        user.openPanel("Measure");
        user.waitUntilSettled();
        QVERIFY(user.rows("ratesTable").isEmpty());
        user.click("measureButton");
        user.waitUntilSettled();
        user.typeAndEnter("registersBox", "128");
        QCOMPARE(user.find<ui::LineChart>("bandwidthChart")->contents().markedX, 16.0);
        VERIFY_CONTAINS(user.text("wouldWarpsHelp"), "With 4 B in flight per thread, more warps could add");
        user.press("F5");
        user.waitUntilSettled();
        QCOMPARE(user.workbench().device().source(), DeviceSource::Live);
        QVERIFY(!Measurements::of(user.workbench().device()).smGroups.empty());
    }

    void aCrashOrAHangLosesNothing_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("kill -KILL $$") << "ended without an answer";
        QTest::newRow("echo {") << "JSON";
        QTest::newRow("echo the GPU is busy >&2; exit 3") << "is busy";
        QTest::newRow("sleep 600") << "did not answer";
    }
    void aCrashOrAHangLosesNothing() {
        QFETCH(const QString, message);
        WindowDriver user(withProgram(QTest::currentDataTag()));
        user.press("Ctrl+P");
        user.press("Alt+8");
        if (message == "did not answer") {
            user.find<QTimer>("verifyWatchdog")->start(10);
        }
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("verifyBanner"), message);
        QCOMPARE(user.workbench().pinned().size(), 1U);
        QVERIFY(ui::waitForBackgroundWork(60'000));
    }

    void tuningShowsSpillsAndCompilerErrors() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo.cu")});
        user.typeAndEnter("tuneKernel", "hungry");
        user.waitUntilSettled();
        QCOMPARE(user.rows("tuneTable").size(), 8);
        QCOMPARE(user.launch().registers, user.workbench().tuning()->asWritten.kernel.registers);
        VERIFY_CONTAINS(user.text("tuneConclusion"), "without spills than the kernel as written");
        const QString cost =
            QString("Tune found %1 spill bytes at 128 registers").arg(user.rows("tuneTable").at(2).section('|', 2, 2));
        VERIFY_CONTAINS(user.text("advice0"), "128 registers gives 25 % (2 blocks), but " + cost);
        user.click("applyAdvice0");
        VERIFY_CONTAINS(user.text("remarks"), cost);
        user.press("Ctrl+Z");
        user.find<QAction>("showTarget")->trigger();
        VERIFY_CONTAINS(user.text("budget"), cost);

        user.find<QAction>("showVariants")->trigger();
        user.typeAndEnter("tuneKernel", "squeezed");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("tuneBanner"),
                        "override the cap. Tick Ignore launch bounds to see what a cap costs.");
        user.typeAndEnter("tuneFile", asQString(m_folder.write("bad.cu", "<b>\n").string()));
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.find<QPlainTextEdit>("compilerOutput")->toPlainText(), "bad.cu(1): error");
    }

    void anotherKernelTakesOnlyWhatTheUserChanged() {
        WindowDriver user;
        const KernelRun run{.shape = {.threads = 128, .grid = 80, .dynamicSharedBytes = 33792}};
        user.openKernel({.name = "gemm"}, {}, std::make_shared<const KernelRun>(run));
        user.typeAndEnter("threadsBox", "64");
        user.dropFiles({m_folder.write("other.cu", "__global__ void other(int* p) { *p = 1; }\n")});
        user.typeAndEnter("tuneKernel", "");
        user.waitUntilSettled();
        QVERIFY(user.workbench().tuning());
        QVERIFY(user.launch().threads == 64 && user.launch().dynamicSharedBytes == 0 && !user.launch().grid);
    }

    void aTunedKernelKeepsItsBuildsCodeForOtherGpus() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin")});
        user.clickRow("kernelTable", "hungry");
        user.press("Return");
        user.waitUntilSettled();
        const int built = user.launch().registers;
        user.openPanel("Variants");
        user.typeAndEnter("tuneFile", asQString(dataFile("zoo.cu").string()));
        user.waitUntilSettled();
        if (user.workbench().tuning()->asWritten.kernel.registers != built) {
            QSKIP("This compiler gives other code than the build has.");
        }
        user.typeAndEnter("deviceSearch", "sm_80");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("openKernelRemarks"), "This GPU runs the sm_80 code");
    }

    void anEditedSourceIsTunedAgain() {
        constexpr int patienceMilliseconds = 60'000;
        const auto write = [this](const std::string& size) {
            return m_folder.write("edited.cu", "__global__ void k(int* p) { __shared__ volatile int s[" + size +
                                                   "]; s[*p] = 1; *p = s[p[1]]; }\n");
        };
        WindowDriver user;
        user.dropFiles({write("16")});
        user.typeAndEnter("tuneKernel", "k");
        user.waitUntilSettled();
        QCOMPARE(user.launch().staticSharedBytes, 64);
        write("unknown");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("rebuildBanner").contains("could not be tuned"), patienceMilliseconds);
        write("1024");
        QTRY_COMPARE_WITH_TIMEOUT(user.launch().staticSharedBytes, 4096, patienceMilliseconds);
        VERIFY_CONTAINS(user.text("rebuildBanner"), "64 → 4096");
        QVERIFY(user.workbench().tuning());

        user.typeAndEnter("threadsBox", "128");
        user.click("tuneButton");
        user.waitUntilSettled();
        user.clickButton("Close Kernel");
        user.workbench().undoStack()->undo();
        std::ignore =
            m_folder.write("edited.cu", "__global__ void __launch_bounds__(512) k(int* p, int n) { *p = n; }\n");
        QTRY_COMPARE_WITH_TIMEOUT(user.text("openKernel"), "k(int*, int)", patienceMilliseconds);
        QVERIFY(user.launch().threads == 128 && user.launch().launchBoundThreads == 512);
    }

    void anEditedHeaderIsTunedAgain() {
        constexpr int patienceMilliseconds = 60'000;
        const auto write = [this](const std::string& size) {
            return m_folder.write("tiled/my #1 headers/tile size.h", "#define TILE " + size + "\n");
        };
        const auto header = write("16");
        const auto source = m_folder.write("tiled/k.cu", "#include <tile size.h>\n__global__ void k(int* p) { "
                                                         "__shared__ volatile int s[TILE]; s[*p] = 1; *p = s[p[1]]; }");
        WindowDriver user;
        user.dropFiles({source});
        user.type("tuneFlags", asQString("-I '" + header.parent_path().string() + "'"));
        user.typeAndEnter("tuneKernel", "k");
        user.waitUntilSettled();
        QCOMPARE(user.launch().staticSharedBytes, 64);
        QCOMPARE(user.workbench().tuning()->sources, (std::vector{source, std::filesystem::canonical(header)}));
        write("unknown");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("rebuildBanner").contains("could not be tuned"), patienceMilliseconds);
        write("1024");
        QTRY_COMPARE_WITH_TIMEOUT(user.launch().staticSharedBytes, 4096, patienceMilliseconds);
    }

    void tuneStartsOverWithAnotherFile() {
        WindowDriver user;
        const auto source = m_folder.write("app/k.cu", "__attribute__((global)) void k(int* p) { *p = VALUE; }\n");
        std::ignore = m_folder.write(
            "app/build/compile_commands.json",
            R"([{"directory": ".", "file": "../k.cu", "command": "nvcc -DVALUE=1 -D__CUDA_RUNTIME_H__"}])");
        const auto tuneSource = [&] {
            user.dropFiles({source});
            user.typeAndEnter("tuneKernel", "k");
            user.waitUntilSettled();
        };
        const auto isFresh = [&] {
            return user.text("tuneKernel").isEmpty() && user.text("tuneBanner").isEmpty() &&
                   user.rows("tuneTable").isEmpty() && !user.workbench().tuning();
        };
        tuneSource();
        VERIFY_CONTAINS(user.text("tuneBanner"), "build/compile_commands.json");
        user.dropFiles({dataFile("zoo.cu")});
        QVERIFY(isFresh());

        tuneSource();
        QCOMPARE(user.rows("tuneTable").size(), 2);
        user.dropFiles({dataFile("triton")});
        QVERIFY(isFresh());

        user.workbench().selectDevice(catalogDevice("H100"));
        const Kernel kernel = kernelNamed(openFile(dataFile("triton")).kernels, "row_sum");
        user.openKernel(kernel);
        user.press("Ctrl+2");
        user.click("tuneButton");
        user.waitUntilSettled();
        QCOMPARE(user.text("tuneSetting1"), "maxnreg=23");
        QVERIFY(user.find("tuneSetting2")->isHidden());
        QCOMPARE(user.launch().dynamicSharedBytes, 32);
    }
};

QTEST_MAIN(HardwarePanelsTest)
#include "hardware_panels_test.moc"
