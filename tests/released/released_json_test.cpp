#include "tests/support/programs.hpp"
#include "warpfit/documents/verification_file.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/report/measurement_report.hpp"
#include "warpfit/report/verification_report.hpp"

#include <QDir>

using namespace warpfit;
using namespace warpfit::test;

namespace {

/// The path to the first released value that is gone or has changed; empty if there is none. Keys may be added.
QString firstLoss(const QJsonValue& released, const QJsonValue& now, bool typesOnly, const QString& path = "$") {
    // A list of properties is keyed too, so it may gain rows.
    if (released.isArray() && released[0]["key"].isString()) {
        const auto byKey = [](const QJsonValue& rows) {
            QJsonObject object;
            for (const QJsonValue row : rows.toArray()) {
                object[row["key"].toString()] = row;
            }
            return object;
        };
        return firstLoss(byKey(released), byKey(now), typesOnly, path);
    }
    if (released.type() != now.type() || (!typesOnly && released.toArray().size() != now.toArray().size())) {
        return path;
    }
    QStringList losses;
    for (const QString& key : released.toObject().keys()) {
        losses << firstLoss(released[key], now[key], typesOnly, path + '.' + key);
    }
    for (int i = 0; i < released.toArray().size(); ++i) {
        losses << firstLoss(released[i], now[i], typesOnly, QString("%1[%2]").arg(path).arg(i));
    }
    losses.removeAll("");
    const bool isKept = released.isObject() || released.isArray() || typesOnly || released == now;
    return isKept ? losses.value(0) : path;
}

} // namespace

/// released-output.json holds what release 0.1.0 printed for each command line. It is never regenerated.
class ReleasedJsonTest : public QObject {
    Q_OBJECT

    QJsonObject m_released = jsonOf(contentsOf(dataFile("released-output.json")));

private slots:
    void initTestCase() { QDir::setCurrent(asQString(dataFile("").string())); }

    void commandsKeepTheirKeysAndValues_data() {
        QTest::addColumn<QJsonValue>("released");
        for (const QString& commandLine : m_released["commands"].toObject().keys()) {
            QTest::newRow(qPrintable(commandLine)) << m_released["commands"].toObject().value(commandLine);
        }
    }
    void commandsKeepTheirKeysAndValues() {
        QFETCH(const QJsonValue, released);
        const QString commandLine = QTest::currentDataTag();
        // These depend on the compiler's version and on the time.
        const bool needsToolkit = commandLine.startsWith("tune") || commandLine.startsWith("snapshot");
        const bool canRun = !needsToolkit || QFile::exists(NVCC);
        REQUIRE_OUTSIDE_CI(canRun, "the CUDA Toolkit")
        const QString path = "PATH=" + QFileInfo(NVCC).path() + ':' + qEnvironmentVariable("PATH");
        QCOMPARE(firstLoss(released, cliJson(commandLine, {path}), needsToolkit), "");
    }

    void reportsOfAGpuKeepTheirs() {
        const Device measured = openFile(dataFile("h100-measured.json")).devices.at(0);
        QCOMPARE(
            firstLoss(m_released["measure"], jsonOf(reportText(measurementReport(measured, {}), Format::Json)), false),
            "");
        const std::string saved = contentsOf(dataFile("verification-v1.json"));
        QCOMPARE(firstLoss(jsonOf(saved),
                           jsonOf(reportText(verificationReport(readVerificationReport(saved)), Format::Json)), false),
                 "");
    }

    void aLossIsNoticed() {
        QCOMPARE(firstLoss(jsonOf(R"({"a": [{"b": 1}]})"), jsonOf(R"({"a": [{"b": 2}]})"), false), "$.a[0].b");
        QCOMPARE(firstLoss(jsonOf(R"({"a": null})"), jsonOf(R"({"b": null})"), true), "$.a");
    }
};

QTEST_GUILESS_MAIN(ReleasedJsonTest)
#include "released_json_test.moc"
