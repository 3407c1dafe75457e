#include "tests/bench/figures.hpp"
#include "tests/support/testing.hpp"
#include "ui/window/main_window.hpp"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QProcess>
#include <QSlider>

using namespace warpfit;

namespace {

class PaintWatcher : public QObject {
public:
    explicit PaintWatcher(const QWidget& window) {
        // The chart makes its canvas when it is first shown.
        m_chart = window.findChild<QWidget*>("mapChart");
        if (m_chart->isHidden()) {
            m_chart = window.findChild<QWidget*>("registersChart");
        }
        qApp->installEventFilter(this);
    }

    /// Returns once the last chart has been painted and the display has taken the frame.
    void waitForFrame() {
        while (!std::exchange(m_painted, false)) {
            QCoreApplication::processEvents();
        }
        QCoreApplication::processEvents();
        QCursor::pos(); // A round trip to the display server.
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        m_painted =
            m_painted || (event->type() == QEvent::Paint && m_chart->isAncestorOf(qobject_cast<QWidget*>(watched)));
        return false;
    }

private:
    const QWidget* m_chart = nullptr;
    bool m_painted = false;
};

/// The child process of measureStartUp().
int startAndReport() {
    ui::MainWindow window({.usesSettings = false});
    PaintWatcher watcher(window);
    window.show();
    watcher.waitForFrame();
    QTextStream(stdout) << "painted" << Qt::endl;
    if (!QTest::qWaitFor([&window] { return window.isSettled(); }, 60'000)) {
        return 1;
    }
    QTest::qWait(50);
    QTextStream(stdout)
        << test::asQString(test::contentsOf("/proc/self/status")).section("VmHWM:", 1).section("kB", 0, 0).trimmed()
        << Qt::endl;
    return 0;
}

void measureStartUp(bench::Figures& figures) {
    std::vector<double> times;
    std::vector<double> mebibytes;
    for (int run = 0; run < 11; ++run) {
        QProcess child;
        times.push_back(bench::millisecondsFor([&child] {
            child.start(QCoreApplication::applicationFilePath(), {"start"});
            child.waitForReadyRead();
        }));
        child.waitForFinished();
        mebibytes.push_back(child.readAll().trimmed().split('\n').back().toDouble() / 1024);
    }
    figures.atMost("Launch to a painted window, median of 11", bench::percentile(times, 0.5), 300, "ms");
    figures.atMost("Peak resident memory once the driver has answered", bench::percentile(mebibytes, 0.5), 80, "MiB");
}

double sliderMilliseconds(ui::MainWindow& window) {
    QTest::qWait(100);
    PaintWatcher watcher(window);
    std::vector<double> times;
    for (const char* name : {"threadsSlider", "registersSlider", "shared_bytesSlider"}) {
        auto* slider = window.findChild<QSlider*>(name);
        const int start = slider->value();
        slider->setSliderDown(true);
        for (int move = 1; move <= 200; ++move) {
            times.push_back(bench::millisecondsFor([&] {
                slider->setValue(slider->minimum() +
                                 ((start + (7 * move)) % (slider->maximum() - slider->minimum() + 1)));
                watcher.waitForFrame();
            }));
        }
        slider->setValue(start);
        slider->setSliderDown(false);
    }
    return bench::percentile(times, 0.95);
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (argc > 1) {
        return startAndReport();
    }
    QTextStream(stdout) << "Window at 1366x768 on the " << QApplication::platformName() << " platform\n";
    bench::Figures figures;
    measureStartUp(figures);

    ui::MainWindow window({.launch = {.registers = 72, .dynamicSharedBytes = 20480},
                           .givenInputs = {Input::Registers},
                           .usesSettings = false});
    window.show();
    figures.atMost("Slider move to painted charts, 95th percentile", sliderMilliseconds(window), 16, "ms");
    for (const int registers : {24, 40, 96, 128}) {
        window.workbench().setLaunch(
            {.threads = std::int64_t{4} * registers, .registers = registers, .dynamicSharedBytes = 100 * registers});
        window.workbench().pin();
    }
    window.workbench().setLaunch({.registers = 72, .dynamicSharedBytes = 20480});
    figures.atMost("  with four pinned scenarios", sliderMilliseconds(window), 16, "ms");
    for (const char* panel : {"showScenarios", "showWorking", "showAcross"}) {
        auto* action = window.findChild<QAction*>(panel);
        action->setChecked(true);
        figures.atMost("  and the panel " + action->text(), sliderMilliseconds(window), 16, "ms");
    }
    window.findChild<QComboBox*>("acrossScope")->setCurrentIndex(0);
    figures.atMost("  with those scenarios on all architectures", sliderMilliseconds(window), 16, "ms");
    const Kernel kernel{.symbol = "k", .name = "k", .target = Target::fromNumber(90), .registers = 72};
    Kernel older = kernel;
    older.target = Target::fromNumber(80);
    older.registers = 64;
    window.workbench().openKernel({kernel, nullptr, window.workbench().device(), launchOf(kernel)}, {});
    window.workbench().setKernelCode(std::make_shared<const ui::CodeInBuild>(
        ui::CodeInBuild{"k.so", KernelCode(kernel, std::array{older}), {}, {{"", ""}}}));
    window.findChild<QComboBox*>("acrossSubject")->setCurrentIndex(0);
    figures.atMost("  with a kernel's code for each architecture", sliderMilliseconds(window), 16, "ms");
    window.hide();

    ui::MainWindow measured({.files = {test::dataFile("replay/seven-kernels.json")}, .usesSettings = false});
    measured.show();
    if (!QTest::qWaitFor([&measured] { return measured.isSettled(); }, 60'000)) {
        return 1;
    }
    figures.atMost("Slider move with measured times, 95th percentile", sliderMilliseconds(measured), 16, "ms");
    return figures.status();
}
