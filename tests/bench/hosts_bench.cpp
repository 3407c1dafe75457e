#include "tests/bench/figures.hpp"
#include "tests/support/test_driver.hpp"
#include "ui/window/main_window.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/formats/snapshot.hpp"

#include <QApplication>
#include <QTimer>

#include <ctime>

using namespace warpfit;

namespace {

double openFleetMilliseconds(int gpusPerHost) {
    const test::Folder folder;
    for (int node = 0; node < 1000; ++node) {
        Host host{.name = "node" + std::to_string(node)};
        for (int gpu = 0; gpu < gpusPerHost; ++gpu) {
            Device& device = host.devices.emplace_back(catalogDevice("H200").asSaved());
            device.set("uuid", std::to_string((gpusPerHost * node) + gpu));
            device.set("ecc_enabled", node == 7 ? 0 : 1);
        }
        std::ignore = folder.write(std::to_string(node) + ".json", writeSnapshot(host));
    }
    ui::MainWindow window({.files = {folder.path("")}, .usesSettings = false, .enumerate = [] { return LiveGpus(); }});
    QObject::connect(&window, &ui::MainWindow::settled, [] { QApplication::exit(); });
    return bench::millisecondsFor([&window] {
        window.show();
        QApplication::exec();
        window.repaint();
    });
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
    const bool hasGpu = !enumerateGpus().devices.empty();
    figures.atMost(hasGpu ? "The Live page's share of a core" : "The Live page's share of a core, with the test NVML",
                   livePercentOfCore(hasGpu ? DriverLocation() : test::testDriver()), 2, "%");
    return figures.status();
}
