#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/comparison.hpp"
#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/device/measurements.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/report/verification_report.hpp"
#include "warpfit/support/text.hpp"

#include <QStringEncoder>

using namespace warpfit;
using namespace warpfit::test;

class DeviceFilesTest : public QObject {
    Q_OBJECT

    QString m_report = asQString(contentsOf(dataFile("device-query.txt")));
    QString m_snapshot = asQString(contentsOf(dataFile("snapshot-v1.json")));

    static OpenedFile pasted(const QByteArray& bytes) {
        return openFile(FileSource{"paste", Bytes(bytes.toStdString())});
    }
    static OpenedFile pasted(const QString& text) { return pasted(text.toUtf8()); }
    static QByteArray fromPowerShell(QString text) {
        return QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(text.replace("\n", "\r\n"));
    }

private slots:
    void theFrozenSnapshotOpensWhole() {
        const Host host = pasted(m_snapshot).hosts.at(0);
        COMPARE_TEXT(host.label(), "node7");
        QCOMPARE(host.devices.size(), 5U);
        QCOMPARE(host.devices[0].number("global_memory_bytes"), 150109880320);
        QCOMPARE(host.parentOf(host.devices[1]), &host.devices[2]);
        QCOMPARE(visibilityOf(host.devices[4]), Visibility::Hidden);
        // Attributes that have a name by now are written under it.
        const QString named = QString(m_snapshot)
                                  .replace("attribute_148", "stream_atomic_reduction")
                                  .replace("attribute_149", "locality_domains");
        for (const char* key : {"host_name", "taken_at", "devices", "peer_access"}) {
            QCOMPARE(jsonOf(writeSnapshot(host)).value(key), jsonOf(named.toStdString()).value(key));
        }
        const std::string second = contentsOf(dataFile("snapshot-v2.json"));
        QCOMPARE(jsonOf(writeSnapshot(readSnapshot(second))), jsonOf(second));
        QVERIFY(pasted(fromPowerShell(m_snapshot)).devices == host.devices);
        QVERIFY(pasted("Welcome to node7 {gpu}\n" + m_snapshot).devices == host.devices);
        QVERIFY(pasted("{motd}\n```json\n" + m_snapshot + "```\nConnection closed.\n").devices == host.devices);
        QVERIFY(pasted(" 3: " + QString(m_snapshot).replace("\n", "\n 3: ")).devices == host.devices);
        QCOMPARE(pasted(m_snapshot + m_snapshot).hosts.size(), 2U);
        VERIFY_CONTAINS(pasted(m_snapshot + m_snapshot.left(3000)).errors.at(0), "not valid JSON");
    }

    void measurementsSurviveAndFeedTheClusterModel() {
        Device device = openFile(dataFile("h100-measured.json")).devices.at(0);
        const Measurements measured = Measurements::of(device);
        QCOMPARE(measured.bandwidthByWarps.size(), 3U);
        QVERIFY(bandwidthAt(measured.bandwidthByWarps.at(4), 64) > 5 * bandwidthAt(measured.bandwidthByWarps.at(4), 4));
        QCOMPARE(measuredRates(device).front().peak, device.number("peak_bandwidth_bytes_per_second"));
        Measurements{.smGroups = {100, 32}}.applyTo(device);
        const QByteArray saved = QByteArray::fromStdString(writeSnapshot({.devices = {device}}));
        QCOMPARE(cliJson("occupancy --device - --threads 1024 --registers 64 --cluster 8", {}, saved)
                     .value("active_clusters"),
                 12 + 4);
    }

    void badSnapshotsNameTheirFault() {
        const auto errorWith = [this](const QString& before, const QString& after) {
            return errorOf([&] { pasted(QString(m_snapshot).replace(before, after)); });
        };
        VERIFY_CONTAINS(errorWith("\"format_version\": 1", "\"format_version\": 3"), "update Warpfit");
        VERIFY_CONTAINS(errorWith("\"multiprocessors\": 132", "\"multiprocessors\": \"x\""),
                        "device 0: \"multiprocessors\" is no whole number");
        VERIFY_CONTAINS(errorOf([this] { pasted(m_snapshot.left(3000)); }), "paste: ");
    }

    void aReportBecomesDevicesWithMarkedGaps() {
        const Host host = pasted(m_report).hosts.at(0);
        const Device& device = host.devices.at(0);
        for (const char* key :
             {"name", "global_memory_bytes", "multiprocessors", "clock_khz", "memory_clock_khz", "max_block_dim_z",
              "async_engines", "ecc_enabled", "compute_mode", "driver_cuda_version"}) {
            QCOMPARE(device.get(key), catalogDevice("H200").get(key));
        }
        QCOMPARE(device.get("max_blocks_per_sm"), (PropertyValue{32, Origin::Architecture}));
        QVERIFY(!device.get("l2_cache_bytes"));
        QCOMPARE(host.devices.at(1).ordinal(), 1);
        QCOMPARE(host.peers.at(1), (PeerAccess{1, 0, false}));
    }

    void pastesReadLikeTheCleanReport_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto lineEnds = [this](const QString& text) { return QString(m_report).replace("\n", text).toUtf8(); };
        QTest::newRow("PowerShell") << fromPowerShell(m_report);
        QTest::newRow("quoted") << lineEnds("\n> ");
        QTest::newRow("commented") << lineEnds("\r\n// ");
        QTest::newRow("logged") << lineEnds("\n2026-01-02T03:04:05Z [node 7] INFO: ");
        QTest::newRow("coloured") << lineEnds("\x1b[0m\n\x1b[32m");
        QTest::newRow("web page") << lineEnds("<br>").replace("\"", "&quot;");
        for (const char* options : {"-w50", "-w51", "-w64", "-w70", "-sw72"}) {
            const Run run = runProgram("fold", {options}, {}, m_report.toUtf8());
            QTest::addRow("wrapped by fold %s", options) << QByteArray::fromStdString(run.output);
        }
        QTest::newRow("unquoted names") << QString(m_report).remove('"').toUtf8();
        QTest::newRow("no-break spaces") << QString(m_report).replace(' ', QChar(0xA0)).toUtf8();
    }
    void pastesReadLikeTheCleanReport() {
        QFETCH(const QByteArray, bytes);
        QVERIFY(pasted(bytes).devices == pasted(m_report).devices);
    }

    void aCutReportInventsNothing() {
        const OpenedFile file = pasted(m_report.left(m_report.indexOf("2048") + 2));
        QCOMPARE(file.devices.at(0).get("max_threads_per_sm"), (PropertyValue{2048, Origin::Architecture}));
        VERIFY_CONTAINS(file.warnings.at(0), "announces 2 devices and describes 1");
    }

    void aProgramsOwnLineIsNoDevice() {
        VERIFY_CONTAINS(errorOf([] { pasted(QByteArray("query\nDevice 0: warming up\n")); }), "it is no build log");
    }

    void requireChecksEveryGpuOfAFile() {
        const QByteArray mixed = QString(m_report).replace(m_report.lastIndexOf("9.0"), 3, "6.1").toUtf8();
        QCOMPARE(cli("require - 6.1", {}, mixed).status, 0);
        QCOMPARE(cli("require - 8.0", {}, mixed).status, 1);
        const QJsonObject result = cliJson("require - 8.0", {}, mixed);
        QCOMPARE(result["met"], false);
        QCOMPARE(result["compute_capability"], "6.1");
        QCOMPARE(result["devices"][0]["met"], true);
        const Run cut = cli("require - 8.0", {}, mixed.left(mixed.indexOf("Device 1")));
        QCOMPARE(cut.status, 2);
        VERIFY_CONTAINS(cut.errors, "announces 2 devices");
    }

    void requireKnowsWhereATargetRuns() {
        for (const auto& [words, status] : std::map<QString, int>{{"\"rtx 5090\" sm_90a", 1},
                                                                  {"\"rtx 5090\" SM_90A", 1},
                                                                  {"\"rtx 5090\" sm_90", 0},
                                                                  {"H100 sm_90a", 0},
                                                                  {"10.3 sm_100f", 0},
                                                                  {"10.3 sm_100a", 1},
                                                                  {"12.0 sm_100f", 1}}) {
            QVERIFY2(cli("require " + words).status == status, qPrintable(words));
        }
    }

    void aVerificationReportOpens() {
        const QString path = quotedPath(dataFile("verification-v1.json"));
        COMPARE_TEXT(cli("get " + path + " multiProcessorCount").output, "132\n");
        const Run shown = cli("verify " + path);
        VERIFY_CONTAINS(shown.output, "132 SMs held 3 blocks");
        QCOMPARE(shown.status, 0);
        VerificationRun run = openFile(dataFile("verification-v1.json")).verification.value();
        run.results.resize(3, run.results.front());
        ++run.results.back().blocksPerSm.measured;
        const Run mismatch =
            cli("verify -", {}, QByteArray::fromStdString(reportText(verificationReport(run), Format::Json)));
        VERIFY_CONTAINS(mismatch.output, "3 launches, 0 of them clustered");
        QCOMPARE(mismatch.status, 1);
    }

    void aFailedRunGivesItsErrorAndRemedy() {
        const std::string error = errorOf([] {
            pasted(QByteArray(
                "cudaGetDeviceCount returned 803\n-> system has unsupported display driver\nResult = FAIL\n"));
        });
        VERIFY_CONTAINS(error, "error 803: \"system has unsupported display driver\"");
        VERIFY_CONTAINS(error, gpuProblem(GpuProblemCause::VersionMismatch).remedy);
    }

    void postedReportsReadAsExpected() {
        const auto folder = sharedFile("samples/devicequery");
        if (!std::filesystem::exists(folder)) {
            QSKIP("needs ../shared");
        }
        const QJsonObject all = jsonOf(contentsOf(folder / "expected.json"));
        QVERIFY(!all.isEmpty());
        for (const QString& name : all.keys()) {
            const Run run = cli("devices --format json " + quotedPath(folder / name.toStdString()));
            const QJsonArray devices = jsonOf(run.output).value("devices").toArray();
            const QJsonArray expected = all[name]["devices"].toArray();
            QVERIFY2(devices.size() == expected.size(), qPrintable(name));
            for (int i = 0; i < expected.size(); ++i) {
                for (const QString& key : expected[i].toObject().keys()) {
                    QVERIFY2(devices[i][key] == expected[i][key], qPrintable(name + ' ' + key));
                }
            }
            VERIFY_CONTAINS(run.errors, all[name]["error"]["message"].toString());
        }
    }

    void comparisonsShowDifferencesWithRatios() {
        const std::string text = cli("compare H100 H200").output;
        VERIFY_CONTAINS(text, "139.8 GiB (1.77×)");
        QVERIFY(!contains(text, "Warp size"));
        VERIFY_CONTAINS(cli("compare H100 H200 --all --format csv").output, "\nwarp_size,32,32");
        QCOMPARE(cli("compare H100").status, 2);
    }

    void theOddNodeOfAFleetStandsOut() {
        const Folder folder;
        for (int node = 0; node < 40; ++node) {
            Device device = catalogDevice("H200").asSaved();
            device.set("uuid", std::to_string(node));
            device.set("pci_bus", node);
            device.set("ecc_enabled", node == 17 ? 0 : 1);
            std::ignore =
                folder.write(std::to_string(node) + ".json",
                             writeSnapshot({.name = "n" + std::to_string(node), .devices = {device, device}}));
        }
        std::ignore = folder.write("cut.json", m_snapshot.left(500).toStdString());
        const OpenedFile file = openFile(folder.path(""));
        VERIFY_CONTAINS(file.errors.at(0), "cut.json");
        const auto groups = groupByConfiguration(file.hosts);
        QCOMPARE(groups.size(), 2U);
        COMPARE_TEXT(groups[0].label(), "78 GPUs on 39 hosts");
        VERIFY_CONTAINS(groups[1].label(), "n17");
        COMPARE_TEXT(describeDifference(groups[1], groups[0]), "ECC enabled: No");
    }
};

QTEST_GUILESS_MAIN(DeviceFilesTest)
#include "device_files_test.moc"
