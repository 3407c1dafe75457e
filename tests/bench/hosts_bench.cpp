#include "tests/bench/figures.hpp"
#include "tests/bench/stalls.hpp"
#include "tests/support/test_driver.hpp"
#include "ui/window/main_window.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/snapshot.hpp"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QTimer>
#include <QTreeView>

#include <ctime>

using namespace warpfit;

namespace {

void writeFleet(const test::Folder& folder, int hostCount, int gpusPerHost, int driverCount = 1) {
    for (int node = 0; node < hostCount; ++node) {
        Host host{.name = "node" + std::to_string(node)};
        for (int gpu = 0; gpu < gpusPerHost; ++gpu) {
            Device& device = host.devices.emplace_back(catalogDevice("H200").asSaved());
            device.set("uuid", std::to_string((gpusPerHost * node) + gpu));
            device.set("ecc_enabled", node == 7 ? 0 : 1);
            device.set("driver_version", "580." + std::to_string(node % driverCount));
        }
        std::ignore = folder.write(std::to_string(node) + ".json", writeSnapshot(host));
    }
}

double openFleetMilliseconds(int gpusPerHost) {
    const test::Folder folder;
    writeFleet(folder, 1000, gpusPerHost);
    ui::MainWindow window({.files = {folder.path("")}, .usesSettings = false, .enumerate = [] { return LiveGpus(); }});
    QObject::connect(&window, &ui::MainWindow::settled, [] { QApplication::exit(); });
    return bench::millisecondsFor([&window] {
        window.show();
        QApplication::exec();
        window.repaint();
    });
}

void measureStalls(bench::Figures& figures, const QString& kind, int gpusPerHost, int driverCount) {
    const test::Folder folder;
    writeFleet(folder, 5000, gpusPerHost, driverCount);
    ui::MainWindow window({.usesSettings = false, .enumerate = [] { return LiveGpus(); }});
    window.show();
    window.activateWindow();
    QTest::qWait(500);
    const auto measure = [&](const QString& name, const std::vector<std::function<void()>>& acts) {
        double longest = 0;
        for (const auto& act : acts) {
            longest = std::max(longest, bench::longestStallMilliseconds(window, act));
        }
        figures.atMost(name, longest, bench::mostStallMilliseconds, "ms");
    };
    auto* tree = window.findChild<QTreeView*>("deviceTree");
    auto* picker = window.findChild<QComboBox*>("comparePicker");
    const auto fleet = [tree] { return tree->model()->index(0, 0, tree->model()->index(1, 0)); };
    const auto open = [&] { bench::dropFile(window, folder.path("")); };
    const auto search = [&](const char* text) {
        return [&window, text] { window.findChild<QLineEdit*>("deviceSearch")->setText(text); };
    };
    measure("Longest stall in opening 5,000 snapshots " + kind, {open});
    measure("  searching", {search("h"), search("node1"), search("node4999"), search("4090"), search("")});
    const auto selectLast = [&] {
        QModelIndex index = tree->model()->index(0, 0, fleet());
        while (tree->model()->hasChildren(index)) {
            index = tree->model()->index(tree->model()->rowCount(index) - 1, 0, index);
        }
        tree->setCurrentIndex(index);
    };
    measure("  selecting", {selectLast, [&] { window.workbench().selectDevice(catalogDevice("A100")); },
                            [&] { QTest::keyClick(&window, Qt::Key_Z, Qt::ControlModifier); },
                            [&] { tree->setCurrentIndex(fleet()); }});
    measure("  listing them in the Compare page's box",
            {[&] { picker->setFocus(); }, [&] { QTest::keyClick(picker, 'h'); },
             [&] { QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape); }, [&] { picker->showPopup(); },
             [&] { picker->hidePopup(); }});
    measure("  opening them anew", {open});
    const auto close = [&] {
        tree->scrollTo(fleet());
        emit tree->customContextMenuRequested(tree->visualRect(fleet()).center());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_C);
    };
    measure("  closing", {close, [&] { window.workbench().setChosenDevices({}); }});
    if (tree->model()->index(1, 0).data() != "Catalog") {
        qFatal("the folder is still open");
    }
}

double livePercentOfCore(const DriverLocation& location) {
    constexpr int seconds = 20;
    ui::MainWindow window({.page = "live",
                           .usesSettings = false,
                           .enumerate = [location] { return enumerateGpus(location); },
                           .location = location});
    window.show();
    QTest::qWait(3000);
    const std::clock_t start = std::clock();
    QTimer::singleShot(1000 * seconds, [] { QApplication::exit(); });
    QApplication::exec();
    return 100.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / seconds;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    bench::Figures figures;
    figures.atMost("1,000 snapshots of one GPU to a painted comparison", openFleetMilliseconds(1), 2000, "ms");
    figures.atMost("  of eight GPUs each", openFleetMilliseconds(8), 2000, "ms");
    measureStalls(figures, "of one GPU", 1, 1);
    measureStalls(figures, "of eight GPUs", 8, 1);
    measureStalls(figures, "that all differ", 1, 5000);
    const bool hasGpu = !enumerateGpus().devices.empty();
    figures.atMost(hasGpu ? "The Live page's share of a core" : "The Live page's share of a core, with the test NVML",
                   livePercentOfCore(hasGpu ? DriverLocation() : test::testDriver()), 2, "%");
    return figures.status();
}
