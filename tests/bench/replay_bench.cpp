// It needs a GPU, and a kept capture in WARPFIT_CAPTURE.
#include "tests/bench/figures.hpp"
#include "warpfit/replay/replay_session.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <QCoreApplication>
#include <QStandardPaths>

using namespace warpfit;

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    bench::Figures figures;
    const std::filesystem::path capture = qgetenv("WARPFIT_CAPTURE").toStdString();
    if (capture.empty()) {
        QTextStream(stdout) << "SKIPPED: replay needs a GPU, and a kept capture in WARPFIT_CAPTURE\n";
        return 0;
    }
    // Beside this program where the two were copied to a GPU host.
    const QString cli =
        QStandardPaths::findExecutable("warpfit-cli", {QCoreApplication::applicationDirPath(), BIN_DIR});
    for (const ReplayPointer& replay : listReplays(*workloadOf(openFile(capture)))) {
        ReplaySession session(*replay, {cli.toStdString()});
        const double sweepMs = bench::millisecondsFor([&] { session.sweep({}); });
        const Replay swept = session.replay();
        figures.atMost(QString("Sweep of %1, %2 variants").arg(replay->name.c_str()).arg(swept.variants.size()),
                       sweepMs / 1000, 10, "s");
        std::vector<double> pointsMs;
        for (const TimedVariant& variant : swept.variants) {
            if (variant.timing && !variant.change.registerCap) {
                pointsMs.push_back(bench::millisecondsFor([&] { session.measure(variant.change, {}); }));
            }
        }
        if (!pointsMs.empty()) {
            figures.atMost("  a point that needs no compile, median", bench::percentile(pointsMs, 0.5), 100, "ms");
            bench::Figures::note("  the slowest", bench::percentile(pointsMs, 1), "ms");
        }
    }
    return figures.status();
}
