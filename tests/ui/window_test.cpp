#include "tests/support/window_driver.hpp"
#include "ui/pages/properties/gpu_overview.hpp"
#include "warpfit/device/api_names.hpp"
#include "warpfit/device/catalog.hpp"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QCompleter>
#include <QLabel>
#include <QMenu>
#include <QProcess>
#include <QSemaphore>
#include <QSettings>
#include <QTableView>
#include <QTimer>

#include <csignal>
#include <fstream>

using namespace warpfit;
using namespace warpfit::test;

namespace {

Device liveGpu(int ordinal, const std::string& name) {
    Device device(DeviceSource::Live, ordinal);
    device.set("name", name);
    device.set("uuid", "GPU-" + name);
    device.set("compute_capability_major", 8);
    device.set("compute_capability_minor", 6);
    device.complete();
    return device;
}

ui::WindowRequest withGpus(const std::vector<Device>& gpus, bool usesSettings = false) {
    return {.usesSettings = usesSettings, .enumerate = [&gpus] { return LiveGpus{.devices = gpus}; }};
}

ui::WindowRequest withSettings() {
    ui::WindowRequest request = offline();
    request.usesSettings = true;
    return request;
}

WindowDriver& inFront(WindowDriver& user) {
    user.window().activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&user.window());
    return user;
}

void pinRegisters(WindowDriver& user, const QList<int>& counts) {
    for (const int registers : counts) {
        inFront(user).typeAndEnter("registersBox", QString::number(registers));
        user.press("Ctrl+P");
    }
    finishBackgroundWork();
}

void unpinFirst(WindowDriver& user) {
    inFront(user).find<QAction>("showScenarios")->setChecked(true);
    auto* table = user.find<QAbstractItemView>("scenarioTable");
    table->setFocus();
    table->setCurrentIndex(table->model()->index(0, 2));
    user.press("Delete");
    finishBackgroundWork();
}

QList<int> registersPinnedAtNextStart() {
    finishBackgroundWork();
    const ui::MainWindow window(withSettings());
    QList<int> counts;
    for (const Scenario& scenario : window.workbench().pinned()) {
        counts << scenario.launch.registers;
    }
    return counts;
}

} // namespace

/// The device tree, the property grid, files, pictures and settings.
class WindowTest : public QObject {
    Q_OBJECT

    Folder m_settings;

private slots:
    void init() {
        QCoreApplication::setOrganizationName("WarpfitTest");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, asQString(m_settings.path("").string()));
        finishBackgroundWork();
        QSettings().clear();
    }

    void opensOnTheCatalogWithoutAGpu() {
        const WindowDriver user;
        VERIFY_CONTAINS(user.find("deviceHeader")->accessibleName(), "NVIDIA H200 (catalog)");
        VERIFY_CONTAINS(user.text("gpuStatus"), "install its driver");
    }

    void theDriverWarningStaysDismissed() {
        {
            WindowDriver user(withSettings());
            user.click("dismissGpuStatus");
            QVERIFY(!user.find("gpuStatus")->isVisible());
            user.window().close();
        }
        QVERIFY(!WindowDriver(withSettings()).find("gpuStatus")->isVisible());
    }

    void theFirstStartOffersThreeWaysIn() {
        ui::WindowRequest request = withSettings();
        request.greetsNewcomer = true;
        WindowDriver user(request);
        QVERIFY(user.find("start")->isVisible());
        user.clickButton("See an example");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("profileHeadline"), "7.1 ms a step");
        QCOMPARE(user.window().windowTitle(), "example:slow-step · H200 · Warpfit");
        user.window().close();
        QVERIFY(!WindowDriver(request).find("start")->isVisible());
    }

    void fitsASmallScreenOnEveryPage() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin"), dataFile("profiles/gpt.json.gz")});
        user.workbench().setChosenDevices({catalogDevice("H100"), catalogDevice("A100")});
        for (int page = 1; page <= 6; ++page) {
            user.press(QString("Ctrl+%1").arg(page));
            QCOMPARE(user.window().minimumSizeHint().expandedTo({1280, 680}), QSize(1280, 680));
        }
    }

    void theOverviewLeadsToEachProperty() {
        WindowDriver user;
        user.press("Ctrl+1");
        auto* overview = user.find<ui::GpuOverview>("gpuOverview");
        for (const char* part : {"132 SMs", "L2 cache: 60 MiB", "Memory: 139.8 GiB", "65,536 registers", "no FP4"}) {
            VERIFY_CONTAINS(overview->accessibleDescription(), part);
        }
        for (const ui::DiagramPart& part : overview->parts()) {
            if (!part.key.empty()) {
                QTest::mouseClick(overview, Qt::LeftButton, {}, part.box.center().toPoint());
                VERIFY_CONTAINS(user.text("propertyDetails"), asQString(propertyWithKey(part.key).label));
            }
        }
        user.typeAndEnter("deviceSearch", "sm_86");
        VERIFY_CONTAINS(overview->accessibleDescription(), "The number of SMs is not known");
    }

    void severalFilesStayOpenAndReturn() {
        {
            WindowDriver user(withSettings());
            for (const char* name : {"linked.log", "zoo-zstd.fatbin", "profiles/gpt.json.gz", "snapshot-v1.json"}) {
                user.dropFiles({dataFile(name)});
            }
            user.clickRow("deviceTree", "linked.log");
            user.waitUntilSettled();
            QVERIFY(user.window().windowTitle().startsWith("linked.log · "));
            user.find<QAction>("kernelTableColumns Registers")->trigger();
            user.window().close();
        }
        WindowDriver user(withSettings());
        QCOMPARE(user.rows("deviceTree").filter(QRegularExpression("\\.(log|fatbin|json)")),
                 (QStringList{"linked.log|", "zoo-zstd.fatbin|", "gpt.json.gz|", "snapshot-v1.json|"}));
        QVERIFY(user.window().windowTitle().startsWith("linked.log · "));
        VERIFY_CONTAINS(user.text("profileSource"), "gpt.json.gz");
        const auto* table = user.find<QTableView>("kernelTable");
        QCOMPARE(table->model()->headerData(3, Qt::Horizontal), "Registers");
        QVERIFY(table->isColumnHidden(3));
        user.press("Ctrl+W");
        QVERIFY(!user.rows("deviceTree").contains("linked.log|"));
        user.clickRow("deviceTree", "zoo-zstd.fatbin");
        user.waitUntilSettled();
        QVERIFY(user.window().windowTitle().startsWith("zoo-zstd.fatbin · "));
    }

    void thePickerOffersByWordsAndEmpties() {
        WindowDriver user;
        user.press("Ctrl+5");
        user.type("comparePicker", "80GB A100");
        QAbstractItemView* offers = user.find<QComboBox>("comparePicker")->completer()->popup();
        QCOMPARE(offers->model()->rowCount(), 2);
        QTest::mouseClick(offers->viewport(), Qt::LeftButton, {},
                          offers->visualRect(offers->model()->index(1, 0)).center());
        QTRY_COMPARE(user.find<QComboBox>("comparePicker")->currentText(), "");
        COMPARE_TEXT(user.workbench().chosenDevices().at(0).name(), "A100-SXM4-80GB");
    }

    void comparisonLeadsWithBarsAndExportsFollowTheSearch() {
        const Folder folder;
        WindowDriver user;
        user.press("Ctrl+5");
        user.clickButton("Try H100, A100, L40S and RTX 4090");
        VERIFY_CONTAINS(user.find("rateChart")->accessibleDescription(), "H100 80GB HBM3: 989.4 TFLOP/s †");
        QCOMPARE(user.find("deviceHeader")->accessibleName(), "H100 80GB HBM3 vs A100-SXM4-80GB vs L40S vs RTX 4090");
        VERIFY_CONTAINS(user.rows("comparisonTable").at(0), "(SMs)|132|108");
        // 989.4 TFLOP/s over 3,352.3 GB/s.
        VERIFY_CONTAINS(user.find("rooflineChart")->accessibleDescription(), "memory below 295.1 FLOP per byte");
        user.type("comparisonSearch", "global_memory_bytes");
        QVERIFY2(user.rows("comparisonTable").at(0).startsWith("Global memory|79.18 GiB|79.15 GiB"),
                 qPrintable(user.rows("comparisonTable").at(0)));
        user.find<QAction>("exportComparison")->trigger();
        user.chooseFile(folder.path("found.csv"));
        QCOMPARE(std::ranges::count(contentsOf(folder.path("found.csv")), '\n'), 2);
    }

    void worksWhileTheDriverIsSlow() {
        QSemaphore driver;
        ui::MainWindow window({.usesSettings = false, .enumerate = [&driver] {
                                   driver.acquire();
                                   return LiveGpus{.devices = {liveGpu(0, "Slow")}};
                               }});
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        QTest::keyClicks(window.findChild<QWidget*>("deviceSearch"), "4090\r");
        COMPARE_TEXT(window.workbench().device().name(), "GeForce RTX 4090");
        QVERIFY(!window.isSettled());
        driver.release();
        QTRY_VERIFY(window.isSettled());
        COMPARE_TEXT(window.workbench().device().name(), "GeForce RTX 4090");
    }

    void followsLiveGpus() {
        std::vector gpus{liveGpu(0, "First"), liveGpu(1, "<b>Second")};
        WindowDriver user(withGpus(gpus));
        QCOMPARE(user.workbench().device(), gpus[0]);
        user.clickRow("deviceTree", "1  <b>Second");
        QCOMPARE(user.workbench().device(), gpus[1]);
        VERIFY_CONTAINS(user.find("deviceHeader")->toolTip(), "&lt;b&gt;Second");
        gpus.pop_back();
        user.press("F5");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.find("deviceHeader")->accessibleName(), "Second (from a file)");
    }

    void searchingDevicesPicksNothing() {
        WindowDriver user;
        user.type("deviceSearch", "ampere a100 pcie");
        QCOMPARE(user.rows("deviceTree"),
                 (QStringList{"Catalog|", "Ampere|", "A100-PCIE-40GB|8.0", "A100 80GB PCIe|8.0"}));
        user.type("deviceSearch", "zzz");
        VERIFY_CONTAINS(user.text("gpuStatus"), "No device matches");
        user.press("Escape");
        QCOMPARE(user.workbench().device(), catalogDevice("H200"));
    }

    void everyApiNameFindsItsRows() {
        WindowDriver user;
        user.press("Ctrl+F");
        for (const std::string& api : apis()) {
            for (const ApiField& field : apiFields(api)) {
                user.find("propertySearch")->setProperty("text", asQString(field.name));
                VERIFY_CONTAINS(user.rows("propertyGrid").join('\n'),
                                '\n' + asQString(field.components.back()->label) + '|');
            }
        }
    }

    void theGridShowsAndCopiesARow() {
        WindowDriver user;
        user.press("Ctrl+F");
        user.type("propertySearch", "l2CacheSize cache that");
        user.clickRow("propertyGrid", "L2 cache");
        VERIFY_CONTAINS(user.text("propertyDetails"),
                        "Attribute 38: CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, cudaDevAttrL2CacheSize");
        user.press("Ctrl+C");
        QCOMPARE(QApplication::clipboard()->text(), "L2 cache\t60 MiB\t62914560\treported\n");
        user.typeAndEnter("deviceSearch", "sm_13");
        VERIFY_CONTAINS(user.rows("propertyGrid").at(1), "L2 cache|unknown||");
    }

    void savesAndOpensScenarios() {
        const Folder folder;
        ScenarioSet saved;
        {
            WindowDriver user;
            user.dropFiles({dataFile("scenarios-v1.json")});
            QVERIFY(user.rows("deviceTree").contains("1  Lab A100|8.0"));
            saved = user.workbench().scenarioSet();
            user.press("Ctrl+S");
            user.chooseFile(folder.path("mine"));
        }
        WindowDriver user;
        user.press("Ctrl+O");
        user.chooseFile(folder.path("mine.json"));
        QCOMPARE(user.workbench().scenarioSet(), saved);
        QCOMPARE(saved.pinned.size(), 2U);

        user.dropFiles({folder.write("<i>.json", "{\"warpfit-scenarios\"")});
        VERIFY_CONTAINS(user.text("windowBanner"), "<i>.json: not valid JSON");
        QCOMPARE(user.workbench().scenarioSet(), saved);
    }

    void quittingFinishesSavesButNoLoad() {
        const Folder folder;
        WindowDriver user;
        const BackgroundGate gate;
        user.startDrop({dataFile("linked.log")});
        user.press("Ctrl+S");
        user.fillInFileDialog(folder.path("mine.json"));
        QVERIFY(user.window().close());
        QCOMPARE(user.window().finishSaving(), QStringList());
        QCOMPARE(readScenarioFile(contentsOf(folder.path("mine.json"))), user.workbench().scenarioSet());
    }

    void aSaveThatFailsWhileQuittingIsReported() {
        WindowDriver user;
        user.press("Ctrl+S");
        user.fillInFileDialog("/proc/mine.json");
        VERIFY_CONTAINS(user.window().finishSaving().join('\n'), "cannot write /proc/mine.json");
    }

    void returnsAsItWasLeft() {
        const std::vector gpus{liveGpu(0, "First"), liveGpu(1, "Second")};
        ScenarioSet left;
        {
            WindowDriver user(withGpus(gpus, true));
            user.clickRow("deviceTree", "1  Second");
            user.typeAndEnter("registersBox", "72");
            user.press("Alt+1");
            user.press("Ctrl+1");
            left = user.workbench().scenarioSet();
            user.window().close();
        }
        const WindowDriver user(withGpus(gpus, true));
        QCOMPARE(user.workbench().scenarioSet(), left);
        QVERIFY(user.find("properties")->isVisible());
        QVERIFY(user.find<QAction>("showWorking")->isChecked());
    }

    void twoWindowsKeepEachOthersPinsAndUnpins() {
        {
            WindowDriver earlier(withSettings());
            pinRegisters(earlier, {16, 24});
        }
        WindowDriver first(withSettings());
        WindowDriver second(withSettings());
        pinRegisters(first, {40});
        unpinFirst(first);
        pinRegisters(second, {48});
        QCOMPARE(registersPinnedAtNextStart(), (QList{24, 40, 48}));
        inFront(first).press("Ctrl+Z");
        QCOMPARE(registersPinnedAtNextStart(), (QList{16, 24, 40, 48}));
        first.press("Ctrl+Y");
        first.workbench().rename(0, "Renamed");
        first.window().close();
        second.window().close();
        QCOMPARE(registersPinnedAtNextStart(), (QList{24, 40, 48}));
        COMPARE_TEXT(WindowDriver(withSettings()).workbench().pinned().at(0).name, "Renamed");
    }

    void pinsBeyondTheLimitAllReturn() {
        {
            WindowDriver first(withSettings());
            WindowDriver second(withSettings());
            pinRegisters(first, {21, 22, 23, 24, 25});
            pinRegisters(second, {21, 26, 27, 28, 29});
        }
        QCOMPARE(registersPinnedAtNextStart(), (QList{21, 22, 23, 24, 25, 26, 27, 28, 29}));
        WindowDriver user(withSettings());
        QVERIFY(!user.find<QAction>("pinScenario")->isEnabled());
        user.press("Ctrl+S");
        VERIFY_CONTAINS(user.text("windowBanner"), "at most 8 pinned scenarios");
        unpinFirst(user);
        QCOMPARE(registersPinnedAtNextStart(), (QList{22, 23, 24, 25, 26, 27, 28, 29}));
    }

    void pinsOfEarlierVersionsLoadOnce() {
        const std::string saved = contentsOf(dataFile("scenarios-v1.json"));
        const ScenarioSet set = readScenarioFile(saved);
        QSettings().setValue("scenarios", asQString(saved));
        QSettings().setValue("deviceWasPicked", true);
        WindowDriver user(withSettings());
        QCOMPARE(user.workbench().scenarioSet(), set);
        unpinFirst(user);
        QCOMPARE(registersPinnedAtNextStart(), QList{set.pinned.at(1).launch.registers});
    }

    void pinsThatCannotBeSavedSaySo() {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, "/proc/absent");
        WindowDriver user(withSettings());
        pinRegisters(user, {40});
        VERIFY_CONTAINS(user.text("windowBanner"), "not saved: cannot write /proc/absent");
    }

    void twoWindowsShareTheRecentFiles() {
        const auto path = [](const char* name) { return asQString(dataFile(name).string()); };
        const auto saved = [] {
            finishBackgroundWork();
            return QSettings().value("recentFiles").toStringList();
        };
        WindowDriver first(withSettings());
        WindowDriver second(withSettings());
        first.dropFiles({dataFile("linked.log")});
        second.dropFiles({dataFile("device-query.txt")});
        QCOMPARE(saved(), (QStringList{path("device-query.txt"), path("linked.log")}));
        first.find<QMenu>("recentFiles")->actions().back()->trigger();
        second.dropFiles({dataFile("snapshot-v1.json")});
        QCOMPARE(saved(), QStringList{path("snapshot-v1.json")});
    }

    void aSignalSavesTheSessionAndEnds_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("SIGTERM") << SIGTERM;
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGHUP") << SIGHUP;
    }

    void aSignalSavesTheSessionAndEnds() {
        QFETCH(const int, number);
        const Folder folder;
        const auto log = makePipe(folder.path("endless.log"));
        QProcess program;
        program.setEnvironment(QProcess::systemEnvironment()
                               << "QT_QPA_PLATFORM=offscreen" << "LD_LIBRARY_PATH=" TEST_DRIVER_DIR
                               << "XDG_CONFIG_HOME=" + asQString(folder.path("").string()));
        // Whatever started the tests may ignore it.
        program.setChildProcessModifier([number] { std::signal(number, SIG_DFL); });
        program.start(BIN_DIR "/warpfit", {"--registers", "72", asQString(log.string())});
        QVERIFY(program.waitForStarted());
        const std::ofstream holdsTheLoad(log);
        kill(static_cast<pid_t>(program.processId()), number);
        QVERIFY(program.waitForFinished(120'000));
        QCOMPARE(program.exitStatus(), QProcess::NormalExit);
        QCOMPARE(program.exitCode(), 0);
        const QSettings saved(asQString(folder.path("Warpfit/Warpfit.conf").string()), QSettings::IniFormat);
        QCOMPARE(readScenarioFile(saved.value("scenarios").toString().toStdString()).current.launch.registers, 72);
    }

    void damagedSettingsFallBackToDefaults() {
        const std::vector<Device> none;
        {
            WindowDriver earlier(withGpus(none, true));
            pinRegisters(earlier, {40});
            earlier.window().close();
        }
        QSettings settings;
        QVERIFY(settings.allKeys().size() > 8);
        for (const QString& key : settings.allKeys()) {
            settings.setValue(key, QByteArray("\x00\x00\x00\xFF{[garbage", 13));
        }
        const WindowDriver user(withGpus(none, true));
        QCOMPARE(user.launch(), Launch());
        QCOMPARE(user.text("headline"), "100 %");
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
