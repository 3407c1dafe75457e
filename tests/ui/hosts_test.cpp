#include "tests/support/hosts.hpp"
#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/charts/line_chart.hpp"
#include "ui/pages/host/wiring_picture.hpp"
#include "ui/pages/live/reading_feed.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QTableView>
#include <QTimer>
#include <QTreeView>

using namespace warpfit;
using namespace warpfit::test;

namespace {

/// Stands in for the Live page's clock, so that a reading is due only when the test says so.
class FeedClock {
public:
    explicit FeedClock(WindowDriver& user)
        : m_feed(user.window().findChild<ui::ReadingFeed*>()), m_timer(m_feed->findChild<QTimer*>()) {
        m_timer->setInterval(std::chrono::hours(24));
    }

    [[nodiscard]] const std::deque<Reading>& readings(std::size_t gpu = 0) const {
        return m_feed->histories().at(gpu).readings;
    }

    void tick() const {
        if (m_timer->isActive()) {
            QMetaObject::invokeMethod(m_timer, "timeout");
        }
    }

    /// How often NVML is read in one period.
    [[nodiscard]] int passPeriod() const {
        finishBackgroundWork();
        const int before = testNvml().readings;
        tick();
        finishBackgroundWork();
        return testNvml().readings - before;
    }

private:
    ui::ReadingFeed* m_feed;
    QTimer* m_timer;
};

} // namespace

/// Hosts in the tree, and the Compare, Live and Host pages.
class HostsTest : public QObject {
    Q_OBJECT

    static ui::WindowRequest withGpus(const char* kinds) {
        return {
            .usesSettings = false, .enumerate = [gpus = testGpus(kinds)] { return gpus; }, .location = testDriver()};
    }

    static ui::WindowRequest onMachine(const char* key, const char* faults) {
        return {.usesSettings = false,
                .enumerate = [gpus = testMachine(key, faults)] { return gpus; },
                .location = testDriver(),
                .greetsNewcomer = true};
    }

    static void paste(WindowDriver& user, const std::string& text) {
        QGuiApplication::clipboard()->setText(asQString(text));
        user.press("Ctrl+V");
        user.waitUntilSettled();
    }

    static QString wordsIn(const QWidget* part) {
        QStringList words;
        for (const QLabel* label : part->findChildren<QLabel*>()) {
            words << label->text();
        }
        return words.join('\n');
    }

private slots:
    void init() { resetTestDriver(); }

    void aServerOpensOnItsProblemsMarkedWhereTheyAre() {
        WindowDriver user(onMachine("server", "2:narrow 6:link"));
        QVERIFY(user.find("hostVerdict")->isVisible());
        QCOMPARE(user.text("hostVerdict"), "2 problems");
        VERIFY_CONTAINS(wordsIn(user.find("problem_pcie_width")), "GPU 2: Its PCIe link runs at ×4 of ×16");
        auto* wiring = user.find<ui::WiringPicture>("wiring");
        QStringList marked;
        for (const ui::WiringLine& line : wiring->parts().lines) {
            if (line.hasProblem) {
                marked << QString::number(line.gpus.at(0)) + ' ' + line.label;
            }
        }
        QCOMPARE(marked, (QStringList{"2 ×4", "6 17/18"}));

        QTest::mouseClick(wiring, Qt::LeftButton, {}, wiring->placeOfGpu(5));
        QTest::keyClick(wiring, Qt::Key_Right);
        QTest::keyClick(wiring, Qt::Key_Space);
        VERIFY_CONTAINS(user.text("gpuPath"),
                        "GPU 5 to GPU 6: NV17, over 17 NVLinks through NVSwitch. At most 452 GB/s");
        QCOMPARE(user.find<QTableView>("hostTable")->selectionModel()->selectedRows().size(), 2);
        user.clickRow("hostTable", "0");
        QCOMPARE(wiring->selection(), std::vector{0});

        QTest::mouseDClick(user.window().windowHandle(), Qt::LeftButton, {},
                           wiring->mapTo(&user.window(), wiring->placeOfGpu(2)));
        QCOMPARE(wiring->selection(), std::vector{0});
        QVERIFY(user.find("gpuOverview")->isVisible());
        VERIFY_CONTAINS(user.find("gpuOverview")->accessibleDescription(), "▲ PCIe Gen 5 ×4 of ×16\nNVLink: 18 links");
        VERIFY_CONTAINS(user.text("gpuProblems"), "25 % of the bandwidth");
        user.clickRow("deviceTree", "3  H100 80GB HBM3");
        QVERIFY(!user.find("gpuProblems")->isVisible());
    }

    void theWiringFitsFromALaptopToSixteenGpus() {
        for (const char* key : {"laptop", "workstation", "server", "large"}) {
            WindowDriver user(onMachine(key, ""));
            QCOMPARE(user.find("hostVerdict")->isVisible(), key != std::string("laptop"));
            user.press("Ctrl+7");
            QCOMPARE(user.text("hostVerdict"), "No problem found");
            VERIFY_CONTAINS(user.text("hostChecked"), "thermal slowdown");
            const auto* wiring = user.find<ui::WiringPicture>("wiring");
            QCOMPARE(wiring->parts().size.width(), wiring->width());
            for (const ui::WiringBox& part : wiring->parts().boxes) {
                QVERIFY2(QRectF(wiring->rect()).contains(part.box), qPrintable(part.text));
                const auto touches = [&part](const ui::WiringBox& other) { return other.box.intersects(part.box); };
                QCOMPARE(std::ranges::count_if(wiring->parts().boxes, touches), 1);
            }
        }
    }

    void pastesOfOneHostAddUp() {
        WindowDriver user;
        paste(user, hostText("topo-8-nvswitch"));
        VERIFY_CONTAINS(user.text("hostNotChecked"), "paste the output of “nvidia-smi -q”");
        QVERIFY(!user.find("windowBanner")->isVisible());
        paste(user, hostText("nvlink-one-gpu-all-inactive"));
        QCOMPARE(user.text("hostVerdict"), "1 problem");
        VERIFY_CONTAINS(user.find("wiring")->accessibleDescription(), "[GPU 5 + mlx5_5]");
        QCOMPARE(user.rows("deviceTree").filter("Pasted text"), QStringList{"Pasted text 1 and 1 more|"});
        paste(user, hostText("table-lost-gpu"));
        QCOMPARE(user.rows("hostTable").size(), 4);
        QVERIFY(user.rows("deviceTree").contains("GPU 1 is out of order|"));
        user.clickRow("deviceTree", "Pasted text 1 and 1 more");
        QCOMPARE(user.rows("hostTable").size(), 8);
        user.press("Delete");
        QVERIFY(!user.find("hostTable")->isVisible());
    }

    void aFolderListsItsSickNodesFirst() {
        const Folder folder;
        for (const char* name : {"q-healthy-laptop-x8", "q-thermal", "topo-8-pcie-spaces"}) {
            std::ignore = folder.write(std::string(name) + ".txt", hostText(name));
        }
        std::ignore = folder.write("silent.txt", "");
        WindowDriver user;
        user.dropFiles({folder.path("")});
        QCOMPARE(user.text("hostVerdict"), "Problems on 1 of 3 hosts");
        VERIFY_CONTAINS(user.text("hostBanner"), "silent.txt: it is empty");
        QVERIFY(user.rows("nodeTable").at(0).endsWith("|1 problem|Too hot (GPU 0)"));
        user.clickRow("nodeTable", "q-thermal.txt");
        VERIFY_CONTAINS(wordsIn(user.find("problem_thermal_slowdown")), "at 94 °C");
        user.clickButton("‹ All Nodes");
        QVERIFY(user.find("nodeTable")->isVisible());
    }

    void aPastedErrorFollowsTheSelectedGpu() {
        WindowDriver user;
        paste(user, contentsOf(dataFile("pastes/cooperative-too-large.txt")));
        const auto checks = [&user] {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            return user.text("errorChecks");
        };
        VERIFY_CONTAINS(checks(), "The 132 SMs of H200");
        user.typeAndEnter("deviceSearch", "T4");
        VERIFY_CONTAINS(checks(),
                        "With the sliders' 256 threads, 32 registers and 0 B of shared memory, the most is 160.");
        user.clickButton("Dismiss");
        QVERIFY(user.find("host")->isVisible() && !wordsIn(user.find("host")).isEmpty());
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QVERIFY(user.window().findChild<QWidget*>("cudaError") == nullptr);
    }

    void aPastedErrorHasThePageUntilAHostIsAskedFor() {
        WindowDriver user(onMachine("server", "2:narrow"));
        const std::string error = contentsOf(dataFile("pastes/cooperative-too-large.txt"));
        paste(user, error);
        QVERIFY(user.find("hostVerdict")->isVisible() && !user.find("wiring")->isVisible());
        QTRY_COMPARE(user.find("cudaError")->visibleRegion(), QRegion(user.find("cudaError")->rect()));
        user.clickButton("Show the Host");
        QVERIFY(user.find("wiring")->isVisible());
        paste(user, error);
        user.clickRow("deviceTree", "This computer");
        QVERIFY(user.find("wiring")->isVisible());
        paste(user, error);
        paste(user, hostText("q-thermal"));
        QVERIFY(user.find("problem_thermal_slowdown")->isVisible());
    }

    void thePageForSupportHasSerialNumbersOnlyIfAskedFor() {
        const Folder folder;
        WindowDriver user(onMachine("server", "5:ecc"));
        const auto saved = [&](const char* name, const QString& type) {
            user.clickButton("Save Report…");
            user.chooseFile(folder.path(name), type);
            return contentsOf(folder.path(name));
        };
        const std::string plain = saved("plain.md", {});
        QVERIFY(contains(plain, "GPU 5: 3 uncorrectable ECC errors") && !contains(plain, "-serial"));
        VERIFY_CONTAINS(saved("serials.md", "Markdown with serial numbers (*.md)"), "| 5-serial |");
        const std::string pdf = saved("plain.pdf", {});
        QVERIFY(pdf.starts_with("%PDF") && contains(pdf, "/Count 1"));
        QVERIFY(saved("serials.pdf", "PDF with serial numbers (*.pdf)").size() > pdf.size());
    }

    void theTreeShowsSlicesAndHiddenGpus() {
        qputenv("CUDA_VISIBLE_DEVICES", "0,2");
        WindowDriver user(withGpus("0hm"));
        QCOMPARE(user.rows("deviceTree").mid(1, 5), (QStringList{"0  H200|9.0", "MIG: H200|9.0", "1  H200|9.0",
                                                                 "hidden: H200 MIG 2g|9.0", "hidden: H200|9.0"}));
        VERIFY_CONTAINS(user.rows("propertyGrid").join('\n'), "Driver version|580.0.test");
        user.clickRow("deviceTree", "This computer");
        QVERIFY(user.find("hostTable")->isVisible());
        QCOMPARE(user.rows("hostTable").size(), 3);
        QVERIFY(user.rows("hostTable").at(0).endsWith("|32 SMs 2g"));
    }

    void aSavedSnapshotOpensButIsNotLive() {
        const Folder folder;
        WindowDriver user(withGpus("01"));
        const Device live = user.workbench().device();
        user.press("Ctrl+Shift+S");
        user.chooseFile(folder.path("node7.json"));
        user.dropFiles({folder.path("node7.json")});
        QCOMPARE(user.workbench().device(), live.asSaved());
        const FeedClock clock(user);
        user.press("Ctrl+6");
        QCOMPARE(clock.passPeriod(), 0);
    }

    void aPastedReportBecomesDevicesOrARemedy() {
        WindowDriver user;
        QGuiApplication::clipboard()->setText(asQString(contentsOf(dataFile("device-query.txt"))));
        user.press("Ctrl+V");
        user.waitUntilSettled();
        QCOMPARE(user.workbench().device().source(), DeviceSource::File);
        QVERIFY(user.rows("deviceTree").contains("1  H100 80GB HBM3|9.0"));
        QGuiApplication::clipboard()->setText(
            "cudaGetDeviceCount returned 100\n-> no CUDA-capable device is detected\n");
        user.press("Ctrl+V");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("errorCauses"), "CUDA_VISIBLE_DEVICES");
    }

    void aPasteIsNotTakenForTheCommandLinesFile() {
        ui::WindowRequest request = offline();
        request.files = {dataFile("zoo.cu")};
        request.device = catalogDevice("A100");
        WindowDriver user(request);
        user.dropFiles({dataFile("device-query.txt")});
        QCOMPARE(user.workbench().device().source(), DeviceSource::File);
    }

    void filesOpenWhileASearchHidesThem() {
        WindowDriver user;
        user.type("deviceSearch", "4090");
        for (const char* name : {"snapshot-v1.json", "device-query.txt", "snapshot-v1.json", "device-query.txt"}) {
            user.dropFiles({dataFile(name)});
        }
        QVERIFY(user.rows("deviceTree").filter("H200").isEmpty());
        user.type("deviceSearch", "");
        QCOMPARE(user.rows("deviceTree").filter("snapshot-v1.json").size(), 1);
        QCOMPARE(user.rows("deviceTree").filter("device-query.txt").size(), 1);
    }

    void devicesCompareSideBySide() {
        const Folder folder;
        WindowDriver user;
        user.press("Ctrl+5");
        for (const char* name : {"H100", "H200", "4090"}) {
            user.typeAndEnter("comparePicker", name);
        }
        QCOMPARE(user.rows("comparisonTable").filter("Warp size").size(), 0);
        user.clickRow("comparisonTable", "Name");
        user.press("End");
        user.press("Delete");
        VERIFY_CONTAINS(user.rows("comparisonTable").join('\n'), "|79.2 GiB|139.8 GiB (1.77×)\n");
        user.clickButton("Differences only");
        QCOMPARE(user.rows("comparisonTable").filter("Warp size").size(), 1);
        user.find<QAction>("exportComparison")->trigger();
        user.chooseFile(folder.path("all.csv"));
        VERIFY_CONTAINS(contentsOf(folder.path("all.csv")), "warp_size,32,32");
    }

    void aFolderOfSnapshotsShowsTheOddNode() {
        const Folder folder;
        for (int node = 0; node < 12; ++node) {
            Device device = catalogDevice("H200").asSaved();
            device.set("driver_version", node == 7 ? "550.1" : "580.1");
            std::ignore = folder.write(std::to_string(node) + ".json",
                                       writeSnapshot({.name = "node" + std::to_string(node), .devices = {device}}));
        }
        WindowDriver user;
        user.dropFiles({folder.path("")});
        QCOMPARE(user.rows("nodeTable").size(), 12);
        user.press("Ctrl+5");
        QCOMPARE(user.rows("comparisonTable"), QStringList{"Driver version|580.1|550.1"});
        VERIFY_CONTAINS(user.rows("deviceTree").filter("node7").at(0), "Driver version: 550.1");
    }

    void aLargeFolderIsSearchedSelectedInAndClosed() {
        const Folder folder;
        for (int node = 100; node < 350; ++node) {
            const std::string name = "node" + std::to_string(node);
            Device device = catalogDevice("H200").asSaved();
            device.set("uuid", name);
            std::ignore = folder.write("fleet/" + name + ".json", writeSnapshot({.name = name, .devices = {device}}));
        }
        WindowDriver user;
        auto* tree = user.find<QTreeView>("deviceTree");
        user.dropFiles({folder.path("fleet")});
        user.type("deviceSearch", "node");
        const QModelIndex fleet = tree->model()->index(0, 0, tree->model()->index(0, 0));
        const QModelIndex group = tree->model()->index(0, 0, fleet);
        QVERIFY(tree->isExpanded(tree->model()->index(0, 0, group)));
        QVERIFY(!tree->isExpanded(tree->model()->index(249, 0, group)));
        user.typeAndEnter("deviceSearch", "NODE349");
        QCOMPARE(user.rows("deviceTree"),
                 (QStringList{"Opened files|", "fleet|", "250 GPUs on 250 hosts|", "node349|", "H200|9.0"}));
        QCOMPARE(user.workbench().device().text("uuid"), "node349");
        user.typeAndEnter("comparePicker", "node123");
        QCOMPARE(user.workbench().chosenDevices().at(0).text("uuid"), "node123");

        user.type("deviceSearch", "");
        QCOMPARE(tree->currentIndex().parent().data().toString(), "node349");
        user.press("F5");
        user.waitUntilSettled();
        QVERIFY(tree->isExpanded(tree->currentIndex().parent()));
        const QPersistentModelIndex heading = tree->currentIndex().parent().parent().parent();
        tree->scrollTo(heading);
        QContextMenuEvent click(QContextMenuEvent::Mouse, tree->visualRect(heading).center(), {});
        QCoreApplication::sendEvent(tree->viewport(), &click);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_C);
        QVERIFY(!heading.isValid() && !tree->currentIndex().isValid());
        QVERIFY(!user.rows("deviceTree").contains("Opened files|"));
        QCOMPARE(user.workbench().device().text("uuid"), "node349");
    }

    void theLivePagePollsOnlyWhileItShows() {
        const Folder folder;
        WindowDriver user(withGpus("1"));
        const FeedClock clock(user);
        QCOMPARE(clock.passPeriod(), 0);
        user.press("Ctrl+6");
        const auto& readings = clock.readings();
        QCOMPARE(clock.passPeriod() + clock.passPeriod(), 2);
        QCOMPARE(readings.size(), 3U);
        VERIFY_CONTAINS(user.text("throttleReasons"), "power limit");
        QCOMPARE(user.find<ui::LineChart>("utilizationChart")->contents().lines.at(0).points.back(), QPointF(0, 50));
        VERIFY_CONTAINS(user.find<ui::LineChart>("powerChart")->contents().placeholder, "Not supported");
        QCOMPARE(user.rows("processList"), QStringList{"0|4242|1 GiB|compute|<b>train</b>.py"});
        auto* chart = user.find<ui::LineChart>("clockChart");
        user.drag(chart, {chart->rect().bottomRight()});
        user.drag(chart, {chart->rect().topLeft()});
        user.clickButton("Pause");
        QCOMPARE(clock.passPeriod(), 0);
        user.clickButton("Export CSV…");
        user.chooseFile(folder.path("readings.csv"));
        QCOMPARE(records(contentsOf(folder.path("readings.csv"))).size(), readings.size());
        user.clickButton("Pause");
        QCOMPARE(clock.passPeriod(), 1);
        user.press("Ctrl+1");
        QCOMPARE(clock.passPeriod(), 0);
        QCOMPARE(testNvml().sessions.load(), 0);
    }

    void aSlowOrLostGpuLeavesTheWindowWorking() {
        WindowDriver user(withGpus("0"));
        const FeedClock clock(user);
        user.press("Ctrl+6");
        const auto& readings = clock.readings();
        finishBackgroundWork();
        testNvml().hangs = true;
        std::ignore = clock.passPeriod();
        const QString whileHanging = user.text("liveBanner");
        testNvml().isLost = true;
        testNvml().hangs = false;
        VERIFY_CONTAINS(whileHanging, "has not answered");
        std::ignore = clock.passPeriod();
        VERIFY_CONTAINS(user.text("liveBanner"), "left the bus");
        QCOMPARE(readings.size(), 1U);
        testNvml().isLost = false;
        QCOMPARE(clock.passPeriod(), 1);
        QCOMPARE(readings.size(), 2U);
        QVERIFY(!user.find("liveBanner")->isVisible());
    }

    void allGpusAreLiveOnOneAxisAndKeepTheirHistory() {
        const Folder folder;
        WindowDriver user({.usesSettings = false,
                           .enumerate = [gpus = testMachine("workstation", "2:hot")] { return gpus; },
                           .location = testDriver()});
        const FeedClock clock(user);
        user.press("Ctrl+6");
        QCOMPARE(clock.passPeriod(), 4);
        user.clickRow("deviceTree", "3  RTX A6000");
        const auto& contents = user.find<ui::LineChart>("clockChart")->contents();
        QCOMPARE(contents.lines.size(), 4U);
        QCOMPARE(contents.lines.at(2).points.size(), 2);
        QCOMPARE(contents.lines.at(2).points.back().y(), 750);
        QVERIFY(contents.lines.at(0).isThin && !contents.lines.at(3).isThin);
        QCOMPARE(contents.bands.at(0).name, "GPU 2: heat");
        QCOMPARE(contents.bands.at(1).name, "GPUs 0–3: power limit");
        QVERIFY(user.text("throttleReasons").startsWith("GPU 2: "));

        testNvml().hungSlot = 1;
        std::ignore = clock.passPeriod();
        testNvml().hungSlot = -1;
        VERIFY_CONTAINS(user.text("liveBanner"), "GPU 1: The driver has not answered");
        QVERIFY(clock.readings(0).size() == 3 && clock.readings(1).size() == 2);
        user.clickButton("Export CSV…");
        user.chooseFile(folder.path("readings.csv"));
        QCOMPARE(std::ranges::count(records(contentsOf(folder.path("readings.csv"))), "1",
                                    [](const Record& row) { return row.at("gpu"); }),
                 2);
    }

    void nvmlNeverShutsDownOnTheGuiThread_data() {
        QTest::addColumn<QString>("keys");
        QTest::newRow("another page") << "Ctrl+1";
        QTest::newRow("another GPU") << "Down";
        QTest::newRow("quitting") << "Ctrl+Q";
    }

    void nvmlNeverShutsDownOnTheGuiThread() {
        QFETCH(const QString, keys);
        const ui::WindowRequest request = withGpus("01");
        testNvml().mainThreadShutdowns = 0;
        {
            WindowDriver user(request);
            const FeedClock clock(user);
            user.press("Ctrl+6");
            finishBackgroundWork();
            QCOMPARE(testNvml().sessions.load(), 2);
            user.find("deviceTree")->setFocus();
            {
                // The reading that is under way then holds the session last.
                const BackgroundGate gate;
                clock.tick();
                user.press(keys);
            }
            finishBackgroundWork();
        }
        finishBackgroundWork();
        QCOMPARE(testNvml().sessions.load(), 0);
        QCOMPARE(testNvml().mainThreadShutdowns.load(), 0);
    }

    void aMissingNvmlIsExplained() {
        ui::WindowRequest request = withGpus("0");
        request.location.nvmlLibrary = "libabsent.so.1";
        WindowDriver user(request);
        const FeedClock clock(user);
        user.press("Ctrl+6");
        finishBackgroundWork();
        VERIFY_CONTAINS(user.text("liveBanner"), "was not found");
    }
};

QTEST_MAIN(HostsTest)
#include "hosts_test.moc"
