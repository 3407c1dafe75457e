#include "tests/bench/figures.hpp"
#include "tests/support/toolkit.hpp"
#include "ui/kernels/kernel_table.hpp"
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
    ui::ReadFiles read = ui::readFiles({{library.toStdString()}}, std::nullopt, {.report = [](double) {}});
    std::vector<Kernel>& kernels = read.files.at(0).kernels;
    for (std::size_t i = 0; kernels.size() < 200'000; ++i) {
        kernels.push_back(kernels.at(i));
        kernels.back().name += '_';
    }
    ui::KernelTable table;
    table.resize(1100, 650);
    table.setRows(
        std::make_shared<ui::KernelRows>(std::make_shared<ui::Build>(read), nullptr, std::nullopt, LaunchChoice()));
    table.show();
    QTest::qWait(200);
    auto* view = table.findChild<QTableView*>();
    view->selectRow(100'000);
    const auto painted = [&table](const auto& change) {
        return bench::millisecondsFor([&] {
            change();
            QCoreApplication::processEvents();
            table.repaint();
        });
    };
    std::vector<double> sorts;
    for (int column = 0; column < 2 * ui::KernelModel::ColumnCount; ++column) {
        sorts.push_back(painted([&] { view->sortByColumn(column / 2, static_cast<Qt::SortOrder>(column % 2)); }));
    }
    std::vector<double> filters;
    for (const char* text : {"g", "ge", "gemm", "gemm 128", "gemm 128x64 sm_90", "nothing like it", "e", ""}) {
        filters.push_back(painted([&] { table.findChild<QLineEdit*>()->setText(text); }));
    }
    figures.atMost("Sorting 200,000 kernels to a painted table, slowest", bench::percentile(sorts, 1), 100, "ms");
    figures.atMost("Filtering them, slowest", bench::percentile(filters, 1), 100, "ms");
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QString library = test::asQString(test::toolkitLibrary("libcublasLt.so").string());
    if (!QFile::exists(library)) {
        QTextStream(stdout) << "SKIPPED: the kernel benchmarks need the Toolkit's libcublasLt.so\n";
        return 0;
    }
    bench::Figures figures;
    measureReading(figures, library);
    measureTable(figures, library);
    return figures.status();
}
