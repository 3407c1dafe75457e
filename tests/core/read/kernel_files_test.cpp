#include "tests/fuzz/targets.hpp"
#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/read/read_request.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <QStringEncoder>

using namespace warpfit;
using namespace warpfit::test;

namespace {

template <typename T>
QJsonValue jsonValue(const std::optional<T>& value) {
    return value ? QJsonValue(*value) : QJsonValue();
}

} // namespace

/// Everything here runs without a Toolkit.
class KernelFilesTest : public QObject {
    Q_OBJECT

private slots:
    void aCuda12CubinAgreesWithItsLog() {
        const auto compiled = openFile(dataFile("zoo-sm90-cuda12.log")).kernels;
        const auto binary = openFile(dataFile("zoo-sm90-cuda12.cubin")).kernels;
        QCOMPARE(binary.size(), 8U);
        for (const Kernel& logged : compiled) {
            const Kernel& kernel = kernelNamed(binary, logged.symbol);
            QCOMPARE(kernel.target, logged.target);
            QCOMPARE(kernel.registers, logged.registers);
            QCOMPARE(kernel.staticSharedBytes, logged.staticSharedBytes);
            QCOMPARE(kernel.stackBytes, logged.stackBytes);
            QCOMPARE(kernel.barriers, logged.barriers);
            QVERIFY(!kernel.spillStoreBytes);
        }
        COMPARE_TEXT(kernelNamed(binary, "_Z6stagedILi256EEvPf").name, "void staged<256>(float*)");
    }

    void theDriversChoiceOfCode_data() {
        QTest::addColumn<QString>("device");
        QTest::addColumn<QString>("picked");
        QTest::newRow("exact minor") << "8.6" << "sm_86";
        QTest::newRow("nearest lower minor") << "8.9" << "sm_86";
        QTest::newRow("a before plain") << "9.0" << "sm_90a";
        QTest::newRow("a only on its own") << "10.0" << "sm_100a";
        QTest::newRow("f on its family") << "10.3" << "sm_100f";
        QTest::newRow("the old name of 11.0") << "11.0" << "sm_101";
        QTest::newRow("no higher minor") << "12.0" << "";
        QTest::newRow("no other major") << "7.5" << "";
    }
    void theDriversChoiceOfCode() {
        QFETCH(QString, device);
        QFETCH(QString, picked);
        std::string log;
        for (const char* target : {"sm_80", "sm_86", "sm_90", "sm_90a", "sm_100a", "sm_100f", "sm_101", "sm_121"}) {
            log += logOf("k", 32, 0, target);
        }
        const OpenedFile file =
            openFile(FileSource{"log", Bytes(log)}, {.device = ComputeCapability::parse(device.toStdString())});
        QCOMPARE(file.kernels.size(), picked.isEmpty() ? 0U : 1U);
        if (picked.isEmpty()) {
            VERIFY_CONTAINS(file.warnings.at(0), "has no code for");
        } else {
            COMPARE_TEXT(file.kernels.front().target.value().toString(), picked);
        }
    }

    void linkerAndDumpLines() {
        const auto kernels = openFile(dataFile("linked.log")).kernels;
        QCOMPARE(kernels.size(), 3U);
        QCOMPARE(kernels[0].registers, 40);
        QCOMPARE(kernels[0].staticSharedBytes, 2048);
        QCOMPARE(kernels[0].stackBytes, 16);
        QCOMPARE(kernels[1].staticSharedBytes, 2048);
        QVERIFY(!kernels[1].stackBytes);
        QCOMPARE(kernels[2].staticSharedBytes, 4096);
    }

    void logsReadTheSameHoweverTheyWereSaved() {
        const QString clean = asQString(contentsOf(dataFile("zoo-sm90-cuda12.log")));
        const auto expected = openText(clean.toStdString()).kernels;
        QCOMPARE(kernelNamed(expected, "named_barriers").barriers, 8);
        for (const QString& lineStart : QStringList{"\r\n", "\r", "\n2026-01-02T03:04:05.678Z ", "\n12>  ",
                                                    "\n#7 3.21 ", "\n> ", "\x1b[0m\n\x1b[1;32m[ 42%] "}) {
            const QString saved = QString('\n' + clean).replace('\n', lineStart);
            QCOMPARE(openText(saved.toStdString()).kernels, expected);
        }
        const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(clean);
        QCOMPARE(openText(utf16.toStdString()).kernels, expected);
    }

    void postedLogs() {
        const auto folder = sharedFile("samples/compiler-logs");
        if (!exists(folder)) {
            QSKIP("needs ../shared");
        }
        const QJsonObject expected = jsonOf(contentsOf(folder / "expected.json"));
        for (const QString& name : expected.keys()) {
            const OpenedFile file = openFile(folder / name.toStdString());
            QJsonArray read;
            for (const Kernel& kernel : file.kernels) {
                read << QJsonObject{{"symbol", asQString(kernel.symbol)},
                                    {"arch", kernel.target ? asQString(kernel.target->toString()) : QJsonValue()},
                                    {"registers", kernel.registers},
                                    {"static_shared_bytes", kernel.staticSharedBytes},
                                    {"spill_store_bytes", jsonValue(kernel.spillStoreBytes)},
                                    {"barriers", jsonValue(kernel.barriers)}};
            }
            QCOMPARE(read, expected[name]["kernels"].toArray());
            QCOMPARE(contains(joined(file.warnings, " "), "interleaved"), name.startsWith("interleaved"));
        }
    }

    void tritonCachesGiveTheLaunch() {
        for (const auto& path : {dataFile("triton"), dataFile("triton/tile_product.json"),
                                 dataFile("triton/tile_product.cubin"), dataFile("zoo.whl")}) {
            const auto kernels = openFile(path).kernels;
            const Launch launch = launchOf(kernelNamed(kernels, "tile_product"));
            QCOMPARE(launch.registers, 168);
            QCOMPARE(launch.threads, Extent(128));
            QCOMPARE(launch.dynamicSharedBytes, 98304);
        }
    }

    void profilesAgreeWithTheModel() {
        for (const char* name : {"zoo-h200-raw.csv", "zoo-h200-details.csv"}) {
            const KernelListPointer list = kernelListOf(openFile(dataFile(name)));
            const auto& launches = list->build->kernels;
            const auto& fits = list->fits;
            QCOMPARE(launches.size(), 8U);
            for (std::size_t i = 0; i < launches.size(); ++i) {
                // The profiler does not know that an SM holds at most 8 clustered blocks.
                const double expected = launches[i].cluster ? 0.5 : fits[i].run->profilerOccupancy.value();
                QVERIFY2(std::abs(fits[i].fraction().value() - expected) < 1e-4, launches[i].symbol.c_str());
                QVERIFY(fits[i].run->achievedOccupancy > 0);
            }
            QCOMPARE(fits[&kernelNamed(launches, "hungry") - launches.data()].run->shape.threads, Extent(32, 8));
            QCOMPARE(kernelNamed(launches, "named_barriers").barriers, 8);
        }
        VERIFY_CONTAINS(cli("kernels " + quotedPath(dataFile("zoo-h200-details.csv"))).output, "≈45568");
    }

    void aReportOpensThroughNcuOrGetsTheCommand() {
        const Folder folder;
        const auto report = folder.write("my run.ncu-rep", std::string("NVR\0data", 8));
        const QStringList nowhere{"PATH=" + asQString(folder.path("bin").string()), "CUDA_HOME=/nonexistent"};
        const Run without = cli("kernels " + quotedPath(report), nowhere);
        QCOMPARE(without.status, 3);
        VERIFY_CONTAINS(without.errors, "my run.ncu-rep' --csv --page raw");
        permissions(folder.write("bin/ncu", "#!/bin/sh\n/bin/cat " + shellWord(dataFile("zoo-h200-raw.csv").string())),
                    std::filesystem::perms::owner_all);
        QCOMPARE(cliJson("kernels " + quotedPath(report), nowhere)["kernels"].toArray().size(), 8);
    }

    void oneBadMemberDoesNotLoseTheRest() {
        const Folder folder;
        const std::string cubin = contentsOf(dataFile("zoo-sm90-cuda12.cubin"));
        const auto cut = folder.write("build/cut.cubin", cubin.substr(0, 5000));
        VERIFY_CONTAINS(errorOf([&] { openFile(cut); }), "cut.cubin");
        const OpenedFile file = openFile(folder.write("build/whole.cubin", cubin).parent_path());
        QCOMPARE(file.kernels.size(), 8U);
        VERIFY_CONTAINS(file.errors.at(0), "cut.cubin");
    }

    void aFalseSizeIsRefused() {
        std::string fatbin = contentsOf(dataFile("zoo-zstd.fatbin"));
        fatbin[16 + 56 + 5] = 1;
        const OpenedFile file = openText(fatbin);
        VERIFY_CONTAINS(file.errors.at(0), "limit");
        QCOMPARE(file.kernels.size(), 8U);
    }

    void damagedInputIsReadOrRefused() {
        std::mt19937 random(4);
        for (const FuzzTarget& reader : fuzzTargets()) {
            int refusals = 0;
            for (const std::string_view seed : split(reader.seeds)) {
                const std::string whole = contentsOf(dataFile(seed));
                // Triton's metadata gives nothing without its cubin, and nvprof's output and a known error only a
                // message.
                QCOMPARE(errorOf([&] { reader.read(whole); }).empty(),
                         reader.name != "triton_metadata" && reader.name != "nvprof" && reader.name != "known_error");
                for (int round = 0; round < 60; ++round) {
                    std::string bytes = whole.substr(0, round % 4 == 0 ? 1 + (random() % whole.size()) : whole.size());
                    for (int flip = 0; flip < round % 7; ++flip) {
                        bytes[random() % bytes.size()] = static_cast<char>(random());
                    }
                    refusals += errorOf([&] { reader.read(bytes); }).empty() ? 0 : 1;
                }
            }
            QVERIFY2(refusals < 120, reader.name.data());
        }
    }

    void aStopRequestCancels() {
        static const std::stop_source source; // On the stack, GCC 12 takes it for uninitialised at -Og.
        const OpenOptions options{.onProgress = [](double) { source.request_stop(); }, .stop = source.get_token()};
        QVERIFY_THROWS_EXCEPTION(Cancelled, openFile(dataFile("triton"), options));
    }

    void everyReaderHasSeedsToFuzz() {
        for (const FuzzTarget& target : fuzzTargets()) {
            QVERIFY2(!target.seeds.empty(), target.name.data());
        }
    }

    void concatenatedFatbinsGiveEveryTarget() {
        const auto all = openFile(dataFile("zoo-concat.fatbin")).kernels;
        QCOMPARE(all.size(), 24U);
        for (const char* device : {"8.0", "8.6", "9.0"}) {
            const auto capability = ComputeCapability::parse(device);
            const auto kernels = openFile(dataFile("zoo-concat.fatbin"), {.device = capability}).kernels;
            QCOMPARE(kernels.size(), 8U);
            QCOMPARE(kernels.front().target.value().capability, capability);
            QCOMPARE(kernelNamed(kernels, "_Z6stagedILi11392EEvPf").staticSharedBytes, 45568);
        }
        QStringList targets;
        for (const Kernel& kernel : openFile(dataFile("scale-concat-lz4.fatbin")).kernels) {
            targets << asQString(kernel.target.value().toString());
        }
        QCOMPARE(targets, (QStringList{"sm_100f", "sm_80", "sm_90a"}));
        targets.clear();
        const auto notePtx = [&](std::string_view ptx) { targets << asQString(ptxTarget(ptx).value().toString()); };
        readSource({dataFile("scale-concat-lz4.fatbin")}, {.visitor = {.onPtx = notePtx}});
        QCOMPARE(targets, (QStringList{"sm_80", "sm_90"}));
    }

    void aFatbinEntryOfUnknownKindIsReported() {
        std::string fatbin = contentsOf(dataFile("zoo-zstd.fatbin"));
        fatbin[16] = 0x40;
        const OpenedFile file = openText(fatbin);
        QCOMPARE(file.kernels.size(), 8U);
        VERIFY_CONTAINS(file.gaps.at(0), "a fatbin entry of the unknown kind 0x40");
    }

    void kernelsJson() {
        const QString file = quotedPath(dataFile("zoo-zstd.fatbin"));
        QCOMPARE(cliJson("kernels " + file)["kernels"].toArray().size(), 16);
        const QJsonArray kernels = cliJson("kernels " + file + " --device 4090")["kernels"].toArray();
        QCOMPARE(kernels.size(), 8);
        const QJsonValue squeezed = *std::find_if(kernels.begin(), kernels.end(),
                                                  [](const QJsonValue& each) { return each["symbol"] == "squeezed"; });
        QCOMPARE(squeezed["architecture"], "sm_80");
        QCOMPARE(squeezed["launch_bound_threads"], 256);
        QCOMPARE(squeezed["blocks_per_sm"], 6);
        QVERIFY(squeezed["spill_store_bytes"].isNull());
        VERIFY_CONTAINS(cli("kernels " + file + " --device sm_120").errors, "would compile its PTX");
    }
};

QTEST_GUILESS_MAIN(KernelFilesTest)
#include "kernel_files_test.moc"
