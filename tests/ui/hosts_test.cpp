#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/charts/line_chart.hpp"
#include "ui/common/background.hpp"
#include "ui/live/reading_feed.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/formats/snapshot.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QTableView>
#include <QTimer>

using namespace warpfit;
using namespace warpfit::test;

/// Hosts in the tree, and the Compare and Live pages.
class HostsTest : public QObject {
    Q_OBJECT

    static ui::WindowRequest withGpus(const char* kinds) {
        return {
            .usesSettings = false, .enumerate = [gpus = testGpus(kinds)] { return gpus; }, .location = testDriver()};
    }

    static ui::ReadingFeed& hurriedFeed(WindowDriver& user) {
        auto* feed = user.window().findChild<ui::ReadingFeed*>();
        feed->findChild<QTimer*>()->setInterval(5);
        return *feed;
    }

    static int readingsInAWhile() {
        ui::waitForBackgroundWork();
        const int before = testNvml().readings;
        QTest::qWait(100);
        return testNvml().readings - before;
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
        hurriedFeed(user);
        user.press("Ctrl+5");
        QCOMPARE(readingsInAWhile(), 0);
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
        user.press("Ctrl+4");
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

    void theLivePagePollsOnlyWhileItShows() {
        const Folder folder;
        WindowDriver user(withGpus("10"));
        const auto& readings = hurriedFeed(user).readings();
        QCOMPARE(readingsInAWhile(), 0);
        user.press("Ctrl+5");
        QTRY_VERIFY(readings.size() > 2 && user.text("throttleReasons").contains("power limit"));
        QCOMPARE(user.find<ui::LineChart>("utilizationChart")->contents().lines.at(0).points.back(), QPointF(0, 50));
        VERIFY_CONTAINS(user.find<ui::LineChart>("powerChart")->contents().placeholder, "Not supported");
        QCOMPARE(user.rows("processList"), QStringList{"4242|1 GiB|compute|<b>train</b>.py"});
        auto* chart = user.find<ui::LineChart>("clockChart");
        user.drag(chart, {chart->rect().bottomRight()});
        user.drag(chart, {chart->rect().topLeft()});
        user.clickButton("Pause");
        QCOMPARE(readingsInAWhile(), 0);
        user.clickButton("Export CSV…");
        user.chooseFile(folder.path("readings.csv"));
        QCOMPARE(records(contentsOf(folder.path("readings.csv"))).size(), readings.size());
        user.clickButton("Pause");
        const int before = testNvml().readings;
        QTRY_VERIFY(testNvml().readings > before);
        user.press("Ctrl+1");
        QCOMPARE(readingsInAWhile(), 0);
        QTRY_COMPARE(testNvml().sessions.load(), 0);
    }

    void aSlowOrLostGpuLeavesTheWindowWorking() {
        WindowDriver user(withGpus("0"));
        const auto& readings = hurriedFeed(user).readings();
        user.press("Ctrl+5");
        QTRY_VERIFY(!readings.empty());
        testNvml().hangs = true;
        QTRY_VERIFY(user.text("liveBanner").contains("has not answered"));
        testNvml().isLost = true;
        testNvml().hangs = false;
        QTRY_VERIFY(user.text("liveBanner").contains("left the bus"));
        const std::size_t kept = readings.size();
        testNvml().isLost = false;
        QTRY_VERIFY(readings.size() > kept && !user.find("liveBanner")->isVisible());
    }

    void aMissingNvmlIsExplained() {
        ui::WindowRequest request = withGpus("0");
        request.location.nvmlLibrary = "libabsent.so.1";
        WindowDriver user(request);
        user.press("Ctrl+5");
        QTRY_VERIFY(user.text("liveBanner").contains("was not found"));
    }
};

QTEST_MAIN(HostsTest)
#include "hosts_test.moc"
