#include "tests/bench/figures.hpp"
#include "tests/bench/stalls.hpp"
#include "tests/support/toolkit.hpp"
#include "ui/pages/kernels/kernel_table.hpp"
#include "warpfit/device/catalog.hpp"

#include <QApplication>
#include <QLineEdit>
#include <QProcess>
#include <QTableView>
#include <sys/resource.h>

using namespace warpfit;

namespace {

double medianRunMilliseconds(const QString& program, const QStringList& arguments) {
    std::vector<double> times;
    for (int run = 0; run < 5; ++run) {
        QProcess process;
        process.setStandardOutputFile(QProcess::nullDevice());
        times.push_back(bench::millisecondsFor([&] {
            process.start(program, arguments);
            process.waitForFinished(-1);
        }));
    }
    return bench::percentile(times, 0.5);
}

void measureReading(bench::Figures& figures, const QString& library) {
    const double ours = medianRunMilliseconds(BIN_DIR "/warpfit-cli", {"kernels", library, "--format", "json"});
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    bench::Figures::note("All of libcublasLt.so to JSON, median of 5", ours, "ms");
    figures.atMost("  peak resident memory", static_cast<double>(children.ru_maxrss) * 1024 / 1e6, 400, "MB");
    bench::Figures::note("  only an RTX 4090's code",
                         medianRunMilliseconds(BIN_DIR "/warpfit-cli", {"kernels", library, "--device", "4090"}), "ms");
    if (const QString cuobjdump = test::toolPath("cuobjdump"); !cuobjdump.isEmpty()) {
        figures.atLeast("  times faster than cuobjdump -res-usage",
                        medianRunMilliseconds(cuobjdump, {"-res-usage", library}) / ours, 6, "x");
    } else {
        QTextStream(stdout) << "  SKIPPED: there is no cuobjdump to compare with\n";
    }
}

/// The library's kernels, repeated with other names until there are 200,000.
void measureTable(bench::Figures& figures, const QString& library) {
    OpenedFiles read{.files = {openFile(library.toStdString())}};
    std::vector<Kernel>& kernels = read.files.at(0).kernels;
    for (std::size_t i = 0; kernels.size() < 200'000; ++i) {
        kernels.push_back(kernels.at(i));
        kernels.back().name += '_';
    }
    ui::KernelTable table;
    table.resize(1100, 650);
    table.setRows(std::make_shared<ui::KernelRows>(ui::KernelRows::Inputs{
        std::make_shared<ui::FileSet>(ui::FileKind::Code, std::move(read), ui::FileWatch::Stamps())}));
    const auto waitForRows = [&table] {
        while (table.model().isArranging()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    };
    waitForRows();
    table.show();
    QTest::qWait(200);
    auto* view = table.findChild<QTableView*>();
    view->selectRow(100'000);
    const auto painted = [&](const auto& change) {
        return bench::millisecondsFor([&] {
            change();
            waitForRows();
            QCoreApplication::processEvents();
            table.repaint();
        });
    };
    std::vector<double> sorts;
    for (int column = 0; column < 2 * view->model()->columnCount(); ++column) {
        sorts.push_back(painted([&] { view->sortByColumn(column / 2, static_cast<Qt::SortOrder>(column % 2)); }));
    }
    std::vector<double> filters;
    for (const char* text : {"g", "ge", "gemm", "gemm 128", "gemm 128x64 sm_90", "nothing like it", "e", ""}) {
        filters.push_back(painted([&] { table.findChild<QLineEdit*>()->setText(text); }));
    }
    figures.atMost("Sorting 200,000 kernels to a painted table, slowest", bench::percentile(sorts, 1), 100, "ms");
    figures.atMost("Filtering them, slowest", bench::percentile(filters, 1), 100, "ms");
}

std::string logOfKernels(int count, int leastRegisters) {
    std::string log;
    for (int kernel = 0; kernel < count; ++kernel) {
        const std::string name = "solver_stage_" + std::to_string(kernel * 7919LL % count) + "_of_the_pipeline";
        log += "ptxas info : Compiling entry function '_Z" + std::to_string(name.size()) + name +
               "PKfPfi' for 'sm_80'\nptxas info : Used " + std::to_string(leastRegisters + (kernel % 200)) +
               " registers\n";
    }
    return log;
}

void measureStalls(bench::Figures& figures) {
    constexpr int kernelCount = 450'000;
    const test::Folder folder;
    const auto log = folder.write("build.log", logOfKernels(kernelCount, 16));
    ui::MainWindow window(
        {.device = catalogDevice("A100"), .usesSettings = false, .enumerate = [] { return LiveGpus(); }});
    window.show();
    QTest::qWait(500);
    auto* view = window.findChild<QTableView*>("kernelTable");
    const auto measure = [&](const QString& name, int rowsAfter, const std::function<void()>& act) {
        figures.atMost(name, bench::longestStallMilliseconds(window, act), bench::mostStallMilliseconds, "ms");
        if (view->model()->rowCount() != rowsAfter) {
            qFatal("the table has %d rows", view->model()->rowCount());
        }
    };
    const auto select = [&window](const char* name) { window.workbench().selectDevice(catalogDevice(name)); };
    const auto press = [&window](Qt::Key key) { QTest::keyClick(&window, key, Qt::ControlModifier); };
    window.activateWindow();
    measure("Longest stall in opening a log of 450,000 kernels", kernelCount, [&] { bench::dropFile(window, log); });
    measure("  changing the GPU", kernelCount, [&] { select("4090"); });
    measure("  sorting", kernelCount, [&] {
        view->selectRow(0);
        view->sortByColumn(ui::KernelModel::NameColumn, Qt::DescendingOrder);
    });
    measure("  filtering", kernelCount, [&] { window.findChild<QLineEdit*>("kernelSearch")->setText("pipe stage"); });
    measure("  changing the GPU, sorted and filtered", kernelCount, [&] { select("A100"); });
    std::ignore = folder.write("build.log", logOfKernels(kernelCount, 24));
    measure("  reloading a rebuilt log, sorted and filtered", kernelCount, [&] { press(Qt::Key_R); });
    measure("  opening it anew, sorted", kernelCount, [&] { bench::dropFile(window, log); });
    measure("  closing", 0, [&] { press(Qt::Key_W); });
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QString library = test::asQString(test::toolkitLibrary("libcublasLt.so").string());
    bench::Figures figures;
    if (QFile::exists(library)) {
        measureReading(figures, library);
        measureTable(figures, library);
    } else {
        QTextStream(stdout) << "SKIPPED: reading, sorting and filtering need the Toolkit's libcublasLt.so\n";
    }
    // Last, since a child's peak memory starts from this program's.
    measureStalls(figures);
    return figures.status();
}
