#include "tests/support/testing.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/report/chart_data.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/workload/device_name.hpp"

#include <QStringConverter>

#include <sstream>

using namespace warpfit;
using namespace warpfit::test;

class LaunchFilesTest : public QObject {
    Q_OBJECT

private slots:
    void batchesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("bytes");
        const QString plain = "threads,registers,dynamic_shared_bytes\n32x8,72,49152\n128,,\n";
        QTest::newRow("clean") << plain.toUtf8();
        QTest::newRow("CRLF and mark") << "\xEF\xBB\xBF" + QString(plain).replace("\n", "\r\n").toUtf8();
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(plain));
        QTest::newRow("semicolons") << "sep=;\n" + QString(plain).replace(',', ';').toUtf8();
        QTest::newRow("tabs") << QString(plain).replace(',', '\t').toUtf8();
        QTest::newRow("title") << "\"Launches, by threads\"\n\n" + plain.toUtf8() + ",,\n";
        QTest::newRow("fenced") << "```csv\n" + plain.toUtf8() + "```\n";
        QTest::newRow("CR") << QString(plain).replace('\n', '\r').toUtf8();
        QTest::newRow("quoted") << "> " + QString(plain).replace("\n", "\n> ").toUtf8();
        QTest::newRow("srun and colour") << "0: " + QString(plain).replace("\n", "\x1b[0m\n0: ").toUtf8();
        QTest::newRow("typed") << QByteArray(
            "Threads, Registers, Dynamic Shared\n32 x 8, 72.0, \"49,152\"\n# next\n128");
    }
    void batchesAsPeopleSaveThem() {
        QFETCH(const QByteArray, bytes);
        const Folder folder;
        QCOMPARE(openBatch(folder.write("a b.csv", bytes.toStdString())).launches,
                 (std::vector<Launch>{{.threads = Extent(32, 8), .registers = 72, .dynamicSharedBytes = 49152},
                                      {.threads = 128}}));
    }

    void batchErrorsNameTheCause() {
        const auto error = [](const char* text) { return errorOf([text] { readBatch(text); }); };
        VERIFY_CONTAINS(error("threads\n256\nmany"), "line 3, threads: \"many\" is not a whole number");
        VERIFY_CONTAINS(error("threads,barriers\n1,024,1"), "line 2: 3 cells under a header of 2");
        VERIFY_CONTAINS(error("threads;barriers\n1.024;1"), "thousands separator");
        VERIFY_CONTAINS(error("threads,Threads\n1,2"), "two threads columns");
        VERIFY_CONTAINS(error("256,32"), "no header row");
        VERIFY_CONTAINS(readBatch("threads,regs\n256,72").warnings.at(0), "\"regs\"");
    }

    void aStrayLineIsNoLaunch() {
        const Batch batch = readBatch("kernel,registers\nrelax,72\ndefaults,\nConnection to node7 closed.\r\nTotal,72");
        QCOMPARE(batch.launches, (std::vector<Launch>{{.registers = 72}, {}}));
        VERIFY_CONTAINS(batch.warnings.back(), "line 4, \"Connection to node7 closed.\"");
    }

    void aColumnOfTimesIsNoPrefix() {
        const Batch batch = readBatch("when,registers\n2026-01-02 03:04:05 UTC,72\n");
        COMPARE_TEXT(batch.table.rows.at(0).cells.at(0), "2026-01-02 03:04:05 UTC");
    }

    void batchesPastALimitAreRefused() {
        const auto error = [](const QString& text) { return errorOf([&] { readBatch(text.toStdString()); }); };
        VERIFY_CONTAINS(error("threads" + QString(2'000'000, '\r') + "1"), "limit of 2,000,000 lines");
        VERIFY_CONTAINS(error("threads\n" + QString(100'000, ',')), "limit of 65,536 columns");
        VERIFY_CONTAINS(error("threads" + QString(1023, ',') + QString("\n1").repeated(20'000)), "20,000,000 cells");
    }

    void batchCsvKeepsOtherColumns() {
        const Batch batch = readBatch("kernel,registers,notes\n\"f<1, 2>\",72,=cmd()");
        COMPARE_TEXT(reportText(batchReport(catalogDevice("H200"), batch), Format::Csv),
                     "kernel,registers,notes,blocks_per_sm,warps_per_sm,occupancy,limiters,active_clusters,waves,"
                     "warpfit_notes\n\"f<1, 2>\",72,'=cmd(),3,24,0.375,registers,,,\n");
    }

    void opensVersion1Scenarios() {
        const ScenarioSet set = openFile(dataFile("scenarios-v1.json")).scenarios.value();
        QCOMPARE(set.current.device, catalogDevice("H200"));
        QCOMPARE(set.current.launch,
                 (Launch{Extent(32, 8), 72, 20480, 512, 4, 2, 50, Extent(2, 2), Extent(64, 32), 66}));
        COMPARE_TEXT(set.pinned.at(0).device.name(), "sm_86");
        QCOMPARE(analyze(set.pinned.at(1).device, set.pinned.at(1).launch).occupancy.value().blocksPerSm, 2);
        QCOMPARE(readScenarioFile(writeScenarioFile(set)), set);
        COMPARE_TEXT(namedDevices(dataFile("scenarios-v1.json").string() + "#1").devices.at(0).name(), "sm_86");
    }

    void aSavedGpuIsNoLongerLive() {
        Device live(DeviceSource::Live, 0);
        live.set("name", "Lab GPU");
        const Device saved = readScenarioFile(writeScenarioFile({.current = {"", live, {}}})).current.device;
        QCOMPARE(saved, live.asSaved());
        QCOMPARE(saved.source(), DeviceSource::File);
    }

    void refusesBadScenarioFiles_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::newRow("format version 2, and this Warpfit reads up to 1") << "version\": 1" << "version\": 2";
        QTest::newRow("not valid JSON: parse error at line 4") << "\"current\":" << "\"current\"";
        QTest::newRow("\"registers\": -4 is not between") << "72" << "-4";
        QTest::newRow("\"regs\": no such input") << "registers" << "regs";
        QTest::newRow("unknown device") << "sm_86" << "sm_99";
        QTest::newRow("\"multiprocessors\" is no whole number") << "108" << "\"many\"";
        QTest::newRow("32 levels of nested JSON") << "108" << QString(5000, '[');
    }
    void refusesBadScenarioFiles() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        const Folder folder;
        const auto path = folder.write(
            "bad.json", asQString(contentsOf(dataFile("scenarios-v1.json"))).replace(from, to).toStdString());
        const std::string error = errorOf([&] { openFile(path); });
        VERIFY_CONTAINS(error, "bad.json: ");
        VERIFY_CONTAINS(error, QTest::currentDataTag());
    }

    void opensNsightCalculatorFiles() {
        const Scenario scenario = openFile(dataFile("calculator.ncu-occ")).scenarios.value().current;
        COMPARE_TEXT(scenario.device.name(), "sm_90");
        QCOMPARE(scenario.launch, (Launch{.registers = 72, .dynamicSharedBytes = 20480}));

        const QString text = asQString(contentsOf(dataFile("calculator.ncu-occ")));
        const OpenedFile small = openText(QString(text).replace("233472", "65536").toStdString());
        QCOMPARE(evaluate(limitsFor("9.0"), small.scenarios.value().current.launch).carveoutBytes, 65536);
        QVERIFY(small.warnings.empty());
        VERIFY_CONTAINS(openText(QString(text).replace("233472", "1000").toStdString()).warnings.at(0), "1000 bytes");
    }

    void usersTextStaysText() {
        for (const Format format : {Format::Text, Format::Csv, Format::Markdown}) {
            VERIFY_CONTAINS(formatTable({{"name"}, {{"a\x1B(0\u009Bb\uFFFF\x9B\ré"}}}, format), "a (0 b\uFFFD\uFFFD é");
        }
        COMPARE_TEXT(formatTable({{"name"}, {{"a|b <i>*x*</i>\n__y__ sm_90"}}}, Format::Markdown),
                     "| name |\n| --- |\n| a\\|b \\<i\\>\\*x\\*\\</i\\> \\_\\_y\\_\\_ sm_90 |\n");
        COMPARE_TEXT(
            occupancyCommand(catalogDevice("Jetson TK1 (GK20A)"), {.threads = Extent(32, 8), .carveoutPercent = 5}),
            "warpfit-cli occupancy --device 'Jetson TK1 (GK20A)' --threads 32x8 --registers 32 --carveout 5");
    }

    void tablesTheDifferences() {
        const std::vector<Scenario> scenarios{{"a", catalogDevice("H200"), {.registers = 72}},
                                              {"b", catalogDevice("H200"), {.registers = 64}}};
        COMPARE_TEXT(formatTable(scenarioDifferences(scenarios), Format::Csv),
                     ",a,b\nRegisters,72,64\nOccupancy,37.5 %,50 %\nBlocks,3,4\nWarps,24 of 64,32 of 64\n"
                     "Limited by,registers,registers\nChange,,'+12.5 points\n");
        VERIFY_CONTAINS(curveCsv(scenarios, Axis::Registers), "\nb,NVIDIA H200 (catalog),65,80,3,24,0.375,registers\n");
        QCOMPARE(records(mapCsv(scenarios[0])).size(), 1024U);
    }
};

QTEST_GUILESS_MAIN(LaunchFilesTest)
#include "launch_files_test.moc"
