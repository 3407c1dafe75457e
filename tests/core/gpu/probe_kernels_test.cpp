#include "tests/support/programs.hpp"
#include "tests/support/toolkit.hpp"
#include "warpfit/documents/verification_file.hpp"
#include "warpfit/gpu/probe_kernels.hpp"
#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/report/verification_report.hpp"

#include <QRegularExpression>

using namespace warpfit;
using namespace warpfit::test;

class ProbeKernelsTest : public QObject {
    Q_OBJECT

    static std::vector<Kernel> assembled(const std::string& ptx) {
        const Folder folder;
        return openText(runTool("ptxas", {"-v", "-arch", QTest::currentDataTag(),
                                          asQString(folder.write("probe.ptx", ptx).string()), "-o",
                                          asQString(folder.path("probe.cubin").string())}))
            .kernels;
    }

private slots:
    void assembleWithTheWantedResources_data() {
        QTest::addColumn<int>("unused");
        for (const char* target :
             {"sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90", "sm_100", "sm_103", "sm_110", "sm_120"}) {
            QTest::newRow(target) << 0;
        }
    }
    void assembleWithTheWantedResources() {
        for (const CounterKernel wanted :
             std::initializer_list<CounterKernel>{{24, 0, 0}, {33, 1, 1}, {72, 20480, 5}, {255, 49152, 16}}) {
            const Kernel kernel = assembled(counterPtx(wanted, liveValuesToFill(wanted.registers))).at(0);
            QCOMPARE(kernel.registers, wanted.registers);
            QCOMPARE(kernel.staticSharedBytes, wanted.staticSharedBytes);
            QCOMPARE(kernel.barriers, wanted.barriers);
        }
        const auto rateKernels = assembled(ratePtx());
        QCOMPARE(rateKernels.size(), 5U);
        for (const Kernel& kernel : rateKernels) {
            QVERIFY(kernel.registers <= 32);
            QCOMPARE(kernel.spillStoreBytes, 0);
        }
    }

    void randomLaunchesAreSeededAndVaried() {
        const GpuLimits limits = limitsFor("H200");
        const auto launches = randomLaunches(limits, 2000, 1);
        QVERIFY(launches == randomLaunches(limits, 2000, 1) && launches != randomLaunches(limits, 2000, 2));
        for (const Limiter limiter : allLimiters) {
            QVERIFY(limiter == Limiter::TensorMemory || std::ranges::any_of(launches, [&](const Launch& launch) {
                        return evaluate(limits, launch).limiters().has(limiter);
                    }));
        }
        QVERIFY(
            std::ranges::none_of(launches, [](const Launch& launch) { return launch.carveoutPercent.has_value(); }));
    }

    void onlyACarveOutExcusesAHigherCount() {
        QVERIFY((Verification{{}, {3, 3, 3}}.agrees()));
        QVERIFY((!Verification{{}, {3, 4, 3}}.agrees() && !Verification{{}, {3, 3, 4}}.agrees()));
        QVERIFY((Verification{{.carveoutPercent = 0}, {3, 3, 4}}.agrees()));
        QVERIFY((!Verification{{.carveoutPercent = 0}, {3, 3, 2}}.agrees()));
        QVERIFY((!Verification{{.cluster = 2}, {3, {}, 3}, Tally{198, 198, 197}}.agrees()));
    }

    void aDamagedCountIsRefused() {
        for (const char* key : {"\"measured_blocks_per_sm\":", "\"blocks_by_sm\":["}) {
            QString text = asQString(contentsOf(dataFile("verification-v1.json")));
            text.replace(QRegularExpression(QRegularExpression::escape(key) + "\\s*3"), key + QString("9e38"));
            VERIFY_CONTAINS(errorOf([&] { readVerificationReport(text.toStdString()); }), "is no count");
        }
    }

    void aSavedReportReadsWhole() {
        const std::string saved = contentsOf(dataFile("verification-v1.json"));
        QCOMPARE(jsonOf(reportText(verificationReport(readVerificationReport(saved)), Format::Json)), jsonOf(saved));
    }

    void withoutAUsableGpuTheCommandsSayWhy() {
        QCOMPARE(cli("verify --device H200").status, 2);
        QCOMPARE(cli("verify --random 5 --threads 64").status, 2);
        QCOMPARE(cli("measure", {"TEST_DRIVER_INIT_ERROR=100"}).status, 3);
        VERIFY_CONTAINS(cli("verify").errors, "this driver lacks");
    }
};

QTEST_GUILESS_MAIN(ProbeKernelsTest)
#include "probe_kernels_test.moc"
