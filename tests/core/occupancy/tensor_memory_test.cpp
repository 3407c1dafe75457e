#include "tests/support/testing.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/scenario_file.hpp"
#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/sweep.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;

class TensorMemoryTest : public QObject {
    Q_OBJECT

    static constexpr Launch unknown{.threads = 128, .tensorColumns = Launch::unknownColumns};

private slots:
    void columnsLimitBlocks_data() {
        QTest::addColumn<QString>("device");
        QTest::addColumn<int>("columns");
        QTest::addColumn<int>("blocks");
        QTest::newRow("all") << "B200" << 512 << 1;
        QTest::newRow("a quarter") << "sm_110" << 128 << 4;
        QTest::newRow("rounded up to a power of two") << "B200" << 129 << 2;
        QTest::newRow("rounded up to 32") << "B200" << 1 << 16;
        QTest::newRow("too many") << "B200" << 513 << 0;
        QTest::newRow("all of a larger pool") << "sm_107" << 576 << 1;
        QTest::newRow("half of 512 there") << "sm_107" << 256 << 2;
        QTest::newRow("Hopper has none") << "H100" << 32 << 0;
        QTest::newRow("nor has 12.0") << "RTX 5090" << 32 << 0;
    }
    void columnsLimitBlocks() {
        QFETCH(const QString, device);
        QFETCH(const int, columns);
        QFETCH(const int, blocks);
        const Analysis analysis =
            analyze(catalogDevice(device.toStdString()), {.threads = 32, .tensorColumns = columns});
        QCOMPARE(analysis.occupancy.value().blocksPerSm, blocks);
        COMPARE_TEXT(limiterNames(analysis.occupancy.value().limiters()), "tensor memory");
        QCOMPARE(analysis.canRun(), blocks > 0);
        QCOMPARE(analysis.notes.back().code == "tensor_memory_not_measured", blocks > 0);
    }

    void unknownColumnsGiveARange() {
        const Analysis analysis = analyze(catalogDevice("B200"), unknown);
        COMPARE_TEXT(headline(analysis), "6.25–100 %");
        COMPARE_TEXT(describeResidency(analysis), "1–16 blocks · 4–64 of 64 warps");
        Launch launch = unknown;
        launch.grid = 2 * 148;
        launch.multiprocessors = 148;
        COMPARE_TEXT(headline(analyze(catalogDevice("B200"), launch)), "6.25–12.5 %");
    }

    void thereIsNoRangeWhereAnotherLimitDecides() {
        Launch launch = unknown;
        launch.dynamicSharedBytes = 200'000;
        const Analysis analysis = analyze(catalogDevice("B200"), launch);
        COMPARE_TEXT(headline(analysis), "6.25 %");
        COMPARE_TEXT(describeLimit(analysis), "shared memory");
        COMPARE_TEXT(describe(adviceFor(limitsFor("B200"), launch).front()),
                     "113 KiB dynamic shared gives 6.25–12.5 % (1–2 blocks)");
    }

    void adviceAndBudgetsCountColumns() {
        const GpuLimits limits = limitsFor("B200");
        const Launch launch{.tensorColumns = 512};
        COMPARE_TEXT(describe(adviceFor(limits, launch).front()), "256 tensor columns gives 25 % (2 blocks)");
        QCOMPARE(budgetFor(limits, launch, 3).tensorColumns, 128);
        VERIFY_CONTAINS(budgetFor(limits, {.threads = 32, .tensorColumns = 64}, 17).obstacle, "tensor memory");
        std::vector<int> cliffs;
        std::ranges::transform(sweep(limits, {.threads = 32}, Axis::TensorColumns), std::back_inserter(cliffs),
                               &Step::last);
        QCOMPARE(cliffs, (std::vector{0, 32, 64, 128, 256, 512}));
    }

    void aBinaryGivesTheRangeUntilTheColumnsAreGiven() {
        std::vector<Kernel> kernels = openFile(dataFile("tensor-memory.cubin")).kernels;
        kernels.push_back(openFile(dataFile("zoo-sm90-cuda12.cubin")).kernels.at(0));
        COMPARE_TEXT(occupancyText(fitKernels(kernels, nullptr).front()), "12.5–100 %");
        const auto given = fitKernels(kernels, nullptr, {{.tensorColumns = 128}, {Input::TensorColumns}});
        COMPARE_TEXT(occupancyText(given.front()), "50 %");
        QCOMPARE(given.back().fraction(), fitKernels(kernels, nullptr).back().fraction());
    }

    void theVirtualResourceCountAloneShowsTensorMemory() {
        const std::string cubin = contentsOf(dataFile("tensor-memory.cubin"));
        // EIATTR_TCGEN05_1CTA_USED becomes an attribute that is not read.
        const std::string unmarked =
            replaced(cubin, std::string_view("\x01\x51\0\0", 4), std::string_view("\x01\x7f\0\0", 4));
        QVERIFY(unmarked != cubin);
        QVERIFY(openText(unmarked).kernels.at(0).usesTensorMemory);
    }

    void tritonsMetadataGivesTheColumns() {
        const Folder folder;
        const auto cubin = folder.write("k.cubin", contentsOf(dataFile("tensor-memory.cubin")));
        (void)folder.write("k.json",
                           R"({"num_warps": 4, "num_stages": 3, "maxnreg": 80, "shared": 0, "tmem_size": 256})");
        const Kernel kernel = openFile(cubin.parent_path()).kernels.at(0);
        QVERIFY(kernel.isTriton);
        QCOMPARE(kernel.pipelineStages, 3);
        QCOMPARE(kernel.registerCap, 80);
        COMPARE_TEXT(occupancyText(fitKernels({&kernel, 1}, nullptr).at(0)), "12.5 %");
    }

    void columnsSurviveFilesAndCommands() {
        const Device& device = catalogDevice("B200");
        for (const Launch& launch : {unknown, Launch{.tensorColumns = 64}}) {
            QCOMPARE(readScenarioFile(writeScenarioFile({.current = {"", device, launch}})).current.launch, launch);
        }
        QVERIFY(writeScenarioFile({.current = {"", device, {}}}).find("tensor") == std::string::npos);
        VERIFY_CONTAINS(occupancyCommand(device, unknown), "--tensor-columns unknown");
        QCOMPARE(readBatch("Tensor Columns\n0x80\n", {}).launches.at(0).tensorColumns, 128);
        VERIFY_CONTAINS(errorOf([] { readBatch("tensor_columns\n-1\n", {}); }), "is not between 0");
    }

    void releasedCsvColumnsKeepTheirPlaces() {
        const auto header = [](const Launch& launch) {
            const std::string csv = reportText(occupancyReport(catalogDevice("B200"), launch), Format::Csv);
            return csv.substr(0, csv.find_first_of("\r\n"));
        };
        VERIFY_CONTAINS(header({}), "required_threads,blocks_per_sm");
        COMPARE_TEXT(header(unknown), header({}) + ",max_blocks_per_sm,max_occupancy,tensor_columns");
    }
};

QTEST_GUILESS_MAIN(TensorMemoryTest)
#include "tensor_memory_test.moc"
