#include "tests/support/header_oracle.hpp"
#include "tests/support/testing.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/occupancy/occupancy.hpp"

using namespace warpfit;
using namespace warpfit::test;

class HeaderOracleTest : public QObject {
    Q_OBJECT

private slots:
    void agreesOnAMillionLaunches_data() {
        QTest::addColumn<int>("seed");
        for (const Architecture& row : architectures()) {
            if (row.capability.atLeast(3, 0)) {
                QTest::newRow(row.capability.toString().c_str()) << (row.capability.major * 10) + row.capability.minor;
            }
        }
    }
    void agreesOnAMillionLaunches() {
        QFETCH(const int, seed);
        const GpuLimits limits = limitsFor(QTest::currentDataTag());
        const HeaderOracle oracle(limits);
        std::mt19937 random(seed);
        int running = 0;
        for (int i = 0; i < 1'000'000; ++i) {
            const Launch launch = randomLaunch(limits, random);
            cudaOccResult header{};
            const bool answered = oracle.ask(launch, header) == CUDA_OCC_SUCCESS;
            // The one known difference: the header accepts more registers per thread than the hardware has.
            if (launch.registers > limits.maxRegistersPerThread) {
                header.blockLimitRegs = header.activeBlocksPerMultiprocessor = 0;
            }
            const std::array expected{header.blockLimitWarps,     header.blockLimitBlocks,   header.blockLimitRegs,
                                      header.blockLimitSharedMem, header.blockLimitBarriers, Occupancy::unlimited};
            const Occupancy ours = evaluate(limits, launch);
            if (!answered || ours.blockLimits != expected || ours.blocksPerSm != header.activeBlocksPerMultiprocessor) {
                QFAIL(describe(launch).c_str());
            }
            running += ours.blocksPerSm > 0 ? 1 : 0;
        }
        QVERIFY(running > 300'000);
    }
};

QTEST_GUILESS_MAIN(HeaderOracleTest)
#include "header_oracle_test.moc"
