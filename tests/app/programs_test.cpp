#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/report/occupancy_report.hpp"

#include <QImage>

using namespace warpfit;
using namespace warpfit::test;

class ProgramsTest : public QObject {
    Q_OBJECT

    static Run window(const QString& commandLine) {
        return runProgram(BIN_DIR "/warpfit", QProcess::splitCommand(commandLine),
                          {"LD_LIBRARY_PATH=" TEST_DRIVER_DIR, "TEST_DRIVER_INIT_ERROR=100"});
    }

private slots:
    void occupancyJsonHasTheDocumentedKeys() {
        const QJsonObject result =
            cliJson("occupancy --device H200 --threads 256 --registers 72 --static-shared 20480");
        const QJsonObject expected = jsonOf(R"({"device": "NVIDIA H200", "blocks_per_sm": 3, "warps_per_sm": 24,
            "occupancy": 0.375, "limiters": ["registers"],
            "block_limits": {"warps": 8, "blocks": 32, "registers": 3, "shared_memory": 10, "barriers": 64},
            "same_occupancy_up_to": {"registers": 80, "dynamic_shared_bytes": 56320},
            "active_clusters": null, "waves": null, "notes": []})");
        QCOMPARE(expected.size(), 10);
        for (const QString& key : expected.keys()) {
            QCOMPARE(result[key], expected[key]);
        }
        QCOMPARE(result["advice"].toArray().size(), 2);
        QJsonObject best = jsonOf(
            R"({"set": {"registers": 64}, "blocks_per_sm": 4, "occupancy": 0.5, "max_occupancy": 0.5, "triton": null})");
        best["text"] = "64 registers gives 50 % (4 blocks)";
        QCOMPARE(result["advice"][0], best);
        QCOMPARE(result["advice"][1]["set"]["threads"], 224);
        QCOMPARE(result["advice"][1]["occupancy"], 0.4375);
        QCOMPARE(result["launch"]["static_shared_bytes"], 20480);
        QCOMPARE(cliJson("occupancy --device 1.3").keys(), result.keys());
    }

    void solvesAndExplains() {
        const QJsonObject result =
            cliJson("occupancy --device H200 --target-blocks 2 --explain --cluster 2x2 --grid 496");
        QCOMPARE(result["budget"]["shared_bytes"], 115712);
        QCOMPARE(result["active_clusters"], 248);
        QCOMPARE(result["waves"], 0.5);
        QCOMPARE(result["explanation"][0]["title"], "Warps");
    }

    void batchReadsStandardInput() {
        const QJsonArray results = cliJson("occupancy --device 8.6 --registers 64 --batch -", {},
                                           "threads,registers\n1024,\n2048,16\n")["results"]
                                       .toArray();
        QCOMPARE(results.size(), 2);
        QCOMPARE(results[0]["blocks_per_sm"], 1);
        QCOMPARE(results[0]["launch"]["registers"], 64);
        QCOMPARE(results[1]["notes"][0]["code"], "too_many_threads");
        QVERIFY(!results[0].toObject().contains("advice"));
    }

    void acrossCoversEveryModelledArchitecture() {
        QCOMPARE(cliJson("across")["results"].toArray().size(), 27);
        const QJsonValue results = cliJson("across A100 \"rtx 4090\" --threads 1024")["results"];
        QCOMPARE(results[0]["blocks_per_sm"], 2);
        QCOMPARE(results[1]["blocks_per_sm"], 1);
    }

    void theCopiedCommandGivesTheSameResult() {
        const Launch launch{Extent(32, 8), 72, 20480, 512, 4, 2, 50, Extent(2, 2), Extent(64, 32), 66};
        const Device& device = catalogDevice("GB10 (DGX Spark)");
        const Run run = runProgram("sh", {"-c", BIN_DIR "/" + asQString(occupancyCommand(device, launch))});
        COMPARE_TEXT(run.output, reportText(occupancyReport(device, launch), Format::Text));
    }

    void getsRawValues() {
        COMPARE_TEXT(cli("get H200 maxThreadsDim").output, "1024 1024 64\n");
        COMPARE_TEXT(cli("get H200 CU_DEVICE_ATTRIBUTE_ECC_ENABLED").output, "1\n");
        COMPARE_TEXT(cli("get sm_86 106").output, "16\n");
        QCOMPARE(cliJson("get H200 totalGlobalMem")["value"].toInteger(), 150109880320);
        QCOMPARE(cliJson("get A10G l2CacheSize")["value"], QJsonValue());
        VERIFY_CONTAINS(cli("show H200 --api CUdevprop").output, "\nSIMDWidth            32\n");
        QCOMPARE(cliJson("show sm_90").value("properties")["multiprocessors"], QJsonValue());
    }

    void listsLiveGpusThroughTheLoader() {
        REQUIRE_OUTSIDE_CI(QFile::exists(TEST_DRIVER_DIR "/libcuda.so.1"), "the CUDA Toolkit")
        const QJsonValue devices = cliJson("devices", {"TEST_DRIVER_GPUS=01"})["devices"];
        QCOMPARE(devices[1]["name"], "NVIDIA H100 80GB HBM3");
        QCOMPARE(devices[1]["source"], "live");
        QCOMPARE(cliJson("occupancy")["source"], "live");
        const Run none = cli("devices --format json", {"TEST_DRIVER_INIT_ERROR=803", "TEST_NVML_INIT_ERROR=18"});
        QCOMPARE(jsonOf(none.output).value("devices"), QJsonValue(QJsonArray()));
        VERIFY_CONTAINS(none.errors, "different versions");
    }

    void exitStatus_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("require H200 8.6") << 0 << "";
        QTest::newRow("require H200 10.0") << 1 << "";
        QTest::newRow("occupancy --device H200 --threads 4096") << 0 << "";
        QTest::newRow("get A10G l2CacheSize") << 1 << "not known";
        QTest::newRow("require H200 eight") << 2 << "not a compute capability";
        QTest::newRow("occupancy --device H200 --threads 0") << 2 << "--threads: 0 is not between";
        QTest::newRow("occupancy --device H200 --threads 32x") << 2 << "--threads";
        QTest::newRow("occupancy --device H200 --registers -1") << 2 << "--registers";
        QTest::newRow("occupancy --device H200 --carveout 101") << 2 << "--carveout";
        QTest::newRow("occupancy --device H200 --grid 9999999999x9999999999") << 2 << "--grid";
        QTest::newRow("occupancy --device H200 --batch absent.csv") << 2 << "absent.csv";
        QTest::newRow("occupancy --frobnicate") << 2 << "--frobnicate";
        QTest::newRow("show H201") << 2 << "H200";
        QTest::newRow("show H200 --api cuda") << 2 << "unknown API";
        QTest::newRow("show H200 --format xml") << 2 << "unknown format";
        QTest::newRow("shw") << 2 << "unknown command";
        QTest::newRow("show 42") << 3 << "there is no GPU 42";
    }
    void exitStatus() {
        QFETCH(const QString, message);
        const Run run = cli(QTest::currentDataTag());
        QTEST(run.status, "status");
        VERIFY_CONTAINS(run.errors, message);
        QCOMPARE(std::ranges::count(run.errors, '\n'), message.isEmpty() ? 0 : 1);
    }

    void everyCommandHasHelpWithExamples() {
        for (const QString command : {"devices", "show", "get", "require", "snapshot", "compare", "occupancy", "across",
                                      "kernels", "profile", "diff", "tune", "verify", "measure"}) {
            VERIFY_CONTAINS(cli("--help").output, "  " + command);
            VERIFY_CONTAINS(cli(command + " --help").output, "Examples:\n  warpfit-cli " + command);
        }
    }

    void screenshotsNeedNoDisplay() {
        const Folder folder;
        const Run run = window("--size 1400x800 --theme dark --screenshot " + quotedPath(folder.path("a b.png")));
        COMPARE_TEXT(run.errors, "");
        const QImage image(asQString(folder.path("a b.png").string()));
        QCOMPARE(image.size(), QSize(1400, 800));
        QVERIFY(image.pixelColor(2, 400).lightness() < 80);

        QCOMPARE(window(quotedPath(dataFile("calculator.ncu-occ")) + " --registers 64 --screenshot " +
                        quotedPath(folder.path("a.svg")))
                     .status,
                 0);
        VERIFY_CONTAINS(contentsOf(folder.path("a.svg")), "4 blocks · 32 of 64 warps");
    }

    void figuresNeedNoDisplay() {
        const Folder folder;
        const QString picture = " --screenshot " + quotedPath(folder.path("a.png"));
        COMPARE_TEXT(window("--figure map --size 640x480 --transparent" + picture).errors, "");
        const QImage image(asQString(folder.path("a.png").string()));
        QCOMPARE(image.size(), QSize(640, 480));
        QCOMPARE(image.pixelColor(1, 1).alpha(), 0);

        window("--compare H100 --compare T4 --size column --title Mine --screenshot " +
               quotedPath(folder.path("a.svg")));
        for (const char* part : {"width=\"88.9mm\"", ">Mine<", ">Roofline: Tensor FP16<", ">Peak bandwidth<"}) {
            VERIFY_CONTAINS(contentsOf(folder.path("a.svg")), part);
        }
        window(quotedPath(dataFile("h100-measured.json")) + " --figure bandwidth --screenshot " +
               quotedPath(folder.path("a.svg")));
        VERIFY_CONTAINS(contentsOf(folder.path("a.svg")), ">16 B a thread<");
        VERIFY_CONTAINS(window("--figure curve" + picture).errors,
                        "there is no \"curve\"; choose properties, occupancy, sm,");
    }

    void theWindowRefusesBadRequests() {
        const Folder folder;
        const QString picture = " --screenshot " + quotedPath(folder.path("a.png"));
        for (const auto& [commandLine, status] : std::map<QString, int>{{"", 2},
                                                                        {"--screenshot /no/such/a.png", 2},
                                                                        {"--screenshot a.gif", 2},
                                                                        {"--page nowhere" + picture, 2},
                                                                        {"--size big" + picture, 2},
                                                                        {"--text-size 1" + picture, 2},
                                                                        {"--figure map", 2},
                                                                        {"--figure roofline" + picture, 2},
                                                                        {"absent.json" + picture, 2},
                                                                        {"--device 0" + picture, 3}}) {
            const Run run = window(commandLine);
            QCOMPARE(run.status, status);
            QCOMPARE(std::ranges::count(run.errors, '\n'), 1);
        }
        QVERIFY(!std::filesystem::exists(folder.path("a.png")));
    }
};

QTEST_GUILESS_MAIN(ProgramsTest)
#include "programs_test.moc"
