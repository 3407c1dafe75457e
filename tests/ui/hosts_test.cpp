#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/charts/line_chart.hpp"
#include "ui/pages/live/reading_feed.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/snapshot.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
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

    [[nodiscard]] const std::deque<Reading>& readings() const { return m_feed->readings(); }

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

/// Hosts in the tree, and the Compare and Live pages.
class HostsTest : public QObject {
    Q_OBJECT

    static ui::WindowRequest withGpus(const char* kinds) {
        return {
            .usesSettings = false, .enumerate = [gpus = testGpus(kinds)] { return gpus; }, .location = testDriver()};
    }

private slots:
    void init() { resetTestDriver(); }

    void theTreeShowsSlicesHiddenGpusAndPeers() {
        qputenv("CUDA_VISIBLE_DEVICES", "0,2");
        WindowDriver user(withGpus("0hm"));
        QCOMPARE(user.rows("deviceTree").mid(1, 5), (QStringList{"0  H200|9.0", "MIG: H200|9.0", "1  H200|9.0",
                                                                 "hidden: H200 MIG 2g|9.0", "hidden: H200|9.0"}));
        VERIFY_CONTAINS(user.rows("propertyGrid").join('\n'), "Driver version|580.0.test");
        user.clickRow("deviceTree", "This computer");
        QVERIFY(user.find("hostTable")->isVisible());
        QVERIFY(user.rows("hostTable").at(0).endsWith("|-|yes"));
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
        VERIFY_CONTAINS(user.text("windowBanner"), gpuProblem(GpuProblemCause::NoDevice).remedy);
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
        QVERIFY(user.find("comparisonTable")->isVisible());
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
        WindowDriver user(withGpus("10"));
        const FeedClock clock(user);
        const auto& readings = clock.readings();
        QCOMPARE(clock.passPeriod(), 0);
        user.press("Ctrl+6");
        QCOMPARE(clock.passPeriod() + clock.passPeriod(), 2);
        QCOMPARE(readings.size(), 3U);
        VERIFY_CONTAINS(user.text("throttleReasons"), "power limit");
        QCOMPARE(user.find<ui::LineChart>("utilizationChart")->contents().lines.at(0).points.back(), QPointF(0, 50));
        VERIFY_CONTAINS(user.find<ui::LineChart>("powerChart")->contents().placeholder, "Not supported");
        QCOMPARE(user.rows("processList"), QStringList{"4242|1 GiB|compute|<b>train</b>.py"});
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
        const auto& readings = clock.readings();
        user.press("Ctrl+6");
        finishBackgroundWork();
        testNvml().hangs = true;
        clock.tick();
        clock.tick();
        const QString whileHanging = user.text("liveBanner");
        testNvml().isLost = true;
        testNvml().hangs = false;
        VERIFY_CONTAINS(whileHanging, "has not answered");
        finishBackgroundWork();
        VERIFY_CONTAINS(user.text("liveBanner"), "left the bus");
        QCOMPARE(readings.size(), 1U);
        testNvml().isLost = false;
        QCOMPARE(clock.passPeriod(), 1);
        QCOMPARE(readings.size(), 2U);
        QVERIFY(!user.find("liveBanner")->isVisible());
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
            QCOMPARE(testNvml().sessions.load(), 1);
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
