#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/report/sarif.hpp"
#include "warpfit/workload/kernel_gate.hpp"

#include <sstream>

using namespace warpfit;
using namespace warpfit::test;
namespace fs = std::filesystem;

class KernelGateTest : public QObject {
    Q_OBJECT

    static Run check(const fs::path& path, const QString& options) {
        return cli(QString("kernels %1 --device H100 %2").arg(quotedPath(path), options));
    }
    static QJsonArray resultsIn(const std::string& sarif) {
        return jsonOf(sarif).value("runs")[0]["results"].toArray();
    }
    static QString placeOf(const QJsonValue& result) {
        const QJsonValue place = result["locations"][0]["physicalLocation"];
        return place["artifactLocation"]["uri"].toString() + ':' +
               QString::number(place["region"]["startLine"].toInt());
    }

private slots:
    void eachCheckFailsOnItsOwnFault_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("status");
        const auto row = [](const char* options, int status) { QTest::newRow(options) << options << status; };
        row("--fail-on launch", 0);
        row("--fail-on launch --threads 1024", 1);
        row("--fail-on spills", 1);
        row("--min-occupancy 37.5", 2);
        row("--min-occupancy 37.5 --threads 256", 0);
        row("--min-occupancy 37.5 --assume-threads 256", 0);
        row("--min-occupancy 37.5 --assume-threads 512", 1);
        row("--min-occupancy 20", 0);
        row("--fail-on occupancy --min-occupancy 37.6%", 1);
        row("--min-occupancy 10 --threads 1024", 1);
        row("--fail-on occupancy", 2);
        row("--min-occupancy 0.5", 2);
        row("--min-occupancy 101", 2);
        row("--min-occupancy 37,5", 2);
        row("--min-occupancy 10 --device A100", 2);
        row("--fail-on time", 2);
    }
    void eachCheckFailsOnItsOwnFault() {
        QFETCH(const QString, options);
        QFETCH(const int, status);
        const Folder folder;
        QCOMPARE(check(folder.write("a.log", logOf("wide", 72) + logOf("spilling", 32, 16)), options).status, status);
    }

    void thePrintedFigureMeetsItself() {
        const Folder folder;
        const QString log = quotedPath(folder.write("a.log", logOf("k", 64, 0, "sm_89")));
        QCOMPARE(cli("kernels --threads 256 --min-occupancy 66.67 " + log).status, 0);
        QCOMPARE(cli("kernels --min-occupancy 66.68 " + log).status, 1);
    }

    void everyFormatNamesTheFailures() {
        const auto zoo = dataFile("zoo-zstd.fatbin");
        const QString gate = "--fail-on spills --min-occupancy 25 --format ";
        VERIFY_CONTAINS(check(zoo, gate + "markdown").output,
                        "| has an occupancy of 12.5 % with 256 threads (assumed), under 25 % | hungry |");
        const QJsonObject json = jsonOf(check(zoo, gate + "json").output);
        QCOMPARE(json["failures"][0]["check"], "spills");
        QCOMPARE(json["kernels"][json["failures"][0]["kernel"].toInt()]["name"], "squeezed");
        for (const Record& record : records(check(zoo, gate + "csv").output)) {
            const std::map<std::string, std::string> failed{{"squeezed", "spills"}, {"hungry", "occupancy"}};
            COMPARE_TEXT(record.at("failed"), failed.contains(record.at("name")) ? failed.at(record.at("name")) : "");
        }
    }

    void whatIsNotReadDoesNotPass_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const auto row = [](const char* name, const std::string& bytes) {
            QTest::newRow(name) << name << QByteArray::fromStdString(bytes);
        };
        row("cut.log", logOf("b", 32).substr(0, 70));
        row("other.log", logOf("b", 32, 0, "sm_80"));
        row("empty.cubin", "");
        row("half.cubin", contentsOf(dataFile("zoo-sm90-cuda12.cubin")).substr(0, 9000));
        row("only.ptx", contentsOf(dataFile("bounded.ptx")));
        row("row_sum.json", contentsOf(dataFile("triton/row_sum.json")));
    }
    void whatIsNotReadDoesNotPass() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, bytes);
        const Folder folder;
        const auto good = folder.write("build/a.log", logOf("a", 32));
        std::ignore = folder.write("build/Makefile", "all:\n");
        QCOMPARE(check(good.parent_path(), "--fail-on launch,spills").status, 0);
        const auto bad = folder.write("build/" + name.toStdString(), bytes.toStdString());
        for (const Run& run : {check(good.parent_path(), "--fail-on launch"), check(bad, "--fail-on launch"),
                               check(good, "--fail-on launch " + quotedPath(bad))}) {
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.output, name);
        }
    }

    void whatIsNotJudgedDoesNotPass() {
        const auto verdictOn = [](const Kernel& kernel, KernelCheck which, double percent,
                                  const LaunchChoice& choice = {}) {
            const auto workload = std::make_shared<const Workload>(Workload{.build = {.kernels = {kernel}}});
            const GateVerdict verdict =
                judgeKernels(*listKernels(workload, catalogDevice("sm_100"), choice), {{which}, percent});
            return std::pair(verdict.failures.size(), verdict.unchecked.size());
        };
        using Counts = std::pair<std::size_t, std::size_t>;
        const Kernel tensor{.name = "k", .registers = 64, .usesTensorMemory = true};
        QCOMPARE(verdictOn(tensor, KernelCheck::Occupancy, 12.5), Counts(0, 0));
        QCOMPARE(verdictOn(tensor, KernelCheck::Occupancy, 50), Counts(0, 1));
        QCOMPARE(verdictOn(tensor, KernelCheck::Occupancy, 51), Counts(1, 0));
        QCOMPARE(verdictOn(tensor, KernelCheck::Occupancy, 50,
                           {{.tensorColumns = 128}, {Input::TensorColumns, Input::Threads}}),
                 Counts(0, 0));
        QCOMPARE(verdictOn(tensor, KernelCheck::Spills, 0), Counts(0, 1));
        QCOMPARE(verdictOn({.name = "triton_poi_fused_0", .registers = 32}, KernelCheck::Launch, 0), Counts(0, 1));

        const Build build{.kernels = {tensor}};
        const FittedBuild fitted(build, &catalogDevice("sm_100"), {});
        VERIFY_CONTAINS(uncheckedParts(fitted, fitted, {}, buildChecks().first(1)).at(0), "--tensor-columns");
    }

    void sarifPlacesResultsInTheCheckout() {
        const Folder folder;
        const QString root = " --source-root " + quotedPath(folder.path(""));
        const auto before = folder.write("old.log", logOf("k", 32));
        const auto after = folder.write("a b/new#1.log", logOf("k", 72, 16));
        const Run listed = check(after, "--format sarif" + root);
        QCOMPARE(listed.status, 0);
        QCOMPARE(resultsIn(listed.output).size(), 1);
        const QJsonValue spills = resultsIn(listed.output)[0];
        QCOMPARE(spills["level"], "warning");
        QCOMPARE(spills["message"]["text"], "k for sm_90 spills 16 bytes.");
        QCOMPARE(placeOf(spills), "a%20b/new%231.log:1");
        const QJsonValue worse =
            resultsIn(check(folder.write("c.log", logOf("k", 72, 32)), "--format sarif").output)[0];
        QCOMPARE(worse["partialFingerprints"], spills["partialFingerprints"]);
        QVERIFY(placeOf(worse).startsWith("file:///"));

        const Run diff = cli(
            QString("diff %1 %2 --fail-on spills --format sarif").arg(quotedPath(before), quotedPath(after)) + root);
        QCOMPARE(diff.status, 1);
        QStringList found;
        for (const QJsonValue result : resultsIn(diff.output)) {
            found << result["ruleId"].toString() + ' ' + result["level"].toString();
        }
        QCOMPARE(found, (QStringList{"more-spills error", "lost-occupancy warning"}));
    }

    void sarifSaysWhatWasNotChecked() {
        for (const char* command : {"kernels absent.so", "diff absent.so absent.so"}) {
            const Run run = cli(QString(command) + " --format sarif");
            QCOMPARE(run.status, 2);
            QCOMPARE(jsonOf(run.output).value("runs")[0]["invocations"][0]["executionSuccessful"], false);
            QCOMPARE(resultsIn(run.output).at(0)["ruleId"], "not-checked");
        }
    }

    void aNameStaysTextInEveryFormat() {
        const Folder folder;
        const std::string name = "[a](1)@bot_https://x.y\\u202ez";
        const fs::path trace =
            folder.write("a.json", R"({"traceEvents": [{"ph": "X", "cat": "kernel", "ts": 0, "dur": 1, "name": ")" +
                                       name + R"(", "args": {"block": [128, 1, 1], "registers per thread": 255}}]})");
        const auto outputIn = [&trace](const QString& format) {
            return check(trace, "--min-occupancy 50 --format " + format).output;
        };
        VERIFY_CONTAINS(resultsIn(outputIn("sarif")).at(0)["message"]["text"].toString(), R"(\[a\](1))");
        VERIFY_CONTAINS(outputIn("markdown"), "@\u200Bbot_https:\u200B//");
        VERIFY_CONTAINS(outputIn("json"), R"(x.y\u202ez)");
        for (const char* format : {"text", "csv", "markdown", "json", "sarif"}) {
            QVERIFY2(!asQString(outputIn(format)).contains(QChar(0x202E)), format);
        }
    }

    void fingerprintsOutliveFiguresFoldersAndHashes() {
        const auto fingerprintsOf = [](const std::string& hash, int spillBytes) {
            const Folder folder;
            const std::string log =
                logOf("__nv_static_21__" + hash + "_4_a_cu_" + hash + "__ZL4fillPf", 32, spillBytes) +
                logOf("_Z4scanIN18_INTERNAL_" + hash + "2OpEEvv", 32, spillBytes);
            std::ignore = folder.write("a.log", log);
            std::ignore = folder.write("libx.so", "");
            QJsonArray fingerprints;
            for (const QJsonValue result :
                 resultsIn(check(folder.path(""), "--fail-on spills --format sarif").output)) {
                fingerprints.append(result["partialFingerprints"]);
            }
            return fingerprints;
        };
        QCOMPARE(fingerprintsOf("1f0c2a3b", 16).size(), 3);
        QCOMPARE(fingerprintsOf("1f0c2a3b", 16), fingerprintsOf("9e1d77c2", 32));
    }

    void sarifTakesSourceLinesAndKeepsToItsLimit() {
        const Kernel kernel{.name = "k<{lambda()#1}>"};
        SarifRun run{.input = "/checkout/build/libx.so", .checkout = "/checkout"};
        run.results.assign(mostSarifResults + 1, {SarifRule::Spills, true, kernel.name, &kernel});
        run.findFile = [](const Kernel&) { return fs::path(); };
        run.findPlaces = [](std::span<const Kernel> kernels) {
            std::vector<std::optional<SourcePlace>> places(kernels.size());
            places.at(0) = {"/checkout/build/../src/k.cu", 12};
            places.at(1) = {"/usr/include/cub/scan.cuh", 7};
            return places;
        };
        std::ostringstream text;
        writeSarif(text, run);
        const QJsonArray results = resultsIn(text.str());
        QCOMPARE(results.size(), mostSarifResults);
        QCOMPARE(placeOf(results[0]), "src/k.cu:12");
        QCOMPARE(placeOf(results[1]), "build/libx.so:1");
        QCOMPARE(results[0]["message"]["text"], "k<{{lambda()#1}}>");
        QVERIFY(results[0]["partialFingerprints"] != results[1]["partialFingerprints"]);
        VERIFY_CONTAINS(results.last()["message"]["text"].toString(), "2 more results");
    }
};

QTEST_GUILESS_MAIN(KernelGateTest)
#include "kernel_gate_test.moc"
