#include "tests/support/programs.hpp"
#include "warpfit/profile/busy_time.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace {

struct Steps {
    int count = 4;
    int kernelUs = 100;
    int pauseUs = 0; ///< After the three kernels of a step.
    bool areMarked = true;
    QString kernel = "layer";
    QString gpu = R"("name": "H100", "computeMajor": 9, "computeMinor": 0, "numSms": 132)";
    int rank = 0;
    QString moreEvents;
};

std::string traceOf(const Steps& steps) {
    QStringList events;
    const int stepUs = (3 * steps.kernelUs) + steps.pauseUs;
    for (int step = 0; step < steps.count; ++step) {
        if (steps.areMarked) {
            events << QString(
                          R"({"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#%1", "ts": %2, "dur": %3})")
                          .arg(step)
                          .arg(step * stepUs)
                          .arg(stepUs);
        }
        for (int kernel = 0; kernel < 3; ++kernel) {
            events << QString(R"({"ph": "X", "cat": "kernel", "name": "%1%2", "ts": %3, "dur": %4, "args": {"device": 0,
                                 "grid": [4224, 1, 1], "block": [128, 1, 1], "registers per thread": 32}})")
                          .arg(steps.kernel)
                          .arg(kernel)
                          .arg((step * stepUs) + (kernel * steps.kernelUs))
                          .arg(steps.kernelUs);
        }
    }
    return QString(R"({"distributedInfo": {"rank": %1}, "deviceProperties": [{"id": 0, %2}], "traceEvents": [%3%4]})")
        .arg(QString::number(steps.rank), steps.gpu, steps.moreEvents, events.join(",\n"))
        .toStdString();
}

/// The frozen recording, as if --duration had cut it off after so many steps.
std::string cutRecording(int steps) {
    const std::string text =
        replaced(contentsOf(dataFile("recording-v1.json")), R"("duration_ns": null)", R"("duration_ns": 1000000000)");
    return replaced(text, R"("calls":1,"timed_calls":1)",
                    QString(R"("calls":%1,"timed_calls":%1)").arg(steps).toStdString());
}

} // namespace

class ElapsedTimeTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    [[nodiscard]] QString pairOf(const std::string& one, const std::string& other) const {
        return quotedPath(m_folder.write("one.json", one)) + ' ' + quotedPath(m_folder.write("other.json", other));
    }

    static QJsonObject profileOf(const std::string& text) {
        return cliJson("profile -", {}, QByteArray::fromStdString(text));
    }

private slots:
    void theGateJudgesTheSameWork_data() {
        QTest::addColumn<std::string>("before");
        QTest::addColumn<std::string>("after");
        QTest::addColumn<int>("status");
        const std::string base = traceOf({});
        const std::string unmarked = traceOf({.areMarked = false});
        QTest::newRow("the same") << base << base << 0;
        QTest::newRow("idle") << base << traceOf({.pauseUs = 1200}) << 1;
        QTest::newRow("more steps") << traceOf({.count = 2}) << base << 0;
        QTest::newRow("fewer, slower steps") << base << traceOf({.count = 2, .kernelUs = 180}) << 1;
        QTest::newRow("slower kernels in an equal step")
            << traceOf({.pauseUs = 300}) << traceOf({.kernelUs = 200}) << 0;
        const auto withEvent = [](const char* category, const char* name, int startUs, int durationUs,
                                  Steps steps = {}) {
            steps.moreEvents =
                QString(R"({"ph": "X", "cat": "%1", "name": "%2", "ts": %3, "dur": %4, "args": {"device": 0}},)")
                    .arg(category, name)
                    .arg(startUs)
                    .arg(durationUs);
            return traceOf(steps);
        };
        QTest::newRow("an empty last mark")
            << base << withEvent("user_annotation", "ProfilerStep#9", 1440, 100, {.kernelUs = 120}) << 1;
        QTest::newRow("a long empty last mark")
            << base << withEvent("user_annotation", "ProfilerStep#9", 1200, 9000) << 0;
        QTest::newRow("the profiler's pause at the end")
            << withEvent("overhead", "Buffer", 300, 3000, {.count = 1, .pauseUs = 3000})
            << traceOf({.count = 1, .kernelUs = 500}) << 1;
        QTest::newRow("unmarked, a copy at the end")
            << unmarked << withEvent("gpu_memcpy", "Memcpy", 1200, 5000, {.areMarked = false}) << 1;
        QTest::newRow("unmarked, idle") << unmarked << traceOf({.pauseUs = 1200, .areMarked = false}) << 1;
        QTest::newRow("unmarked, more calls") << unmarked << traceOf({.count = 8, .areMarked = false}) << 2;
        QTest::newRow("unmarked, paced") << traceOf({.count = 40, .pauseUs = 900, .areMarked = false})
                                         << traceOf({.count = 40, .kernelUs = 200, .pauseUs = 600, .areMarked = false})
                                         << 1;
        QTest::newRow("another GPU") << base
                                     << traceOf({.kernelUs = 200,
                                                 .gpu = R"("name": "A100", "computeMajor": 8, "computeMinor": 0)"})
                                     << 2;
        QTest::newRow("other kernels") << base << traceOf({.kernel = "other"}) << 2;
        QTest::newRow("more done in the duration") << cutRecording(100) << cutRecording(200) << 0;
        QTest::newRow("less done in the duration") << cutRecording(200) << cutRecording(100) << 1;
    }

    void theGateJudgesTheSameWork() {
        QFETCH(std::string, before);
        QFETCH(std::string, after);
        QFETCH(int, status);
        const Run run = cli("diff --fail-on time " + pairOf(before, after));
        QVERIFY2(run.status == status, (run.output + run.errors).c_str());
    }

    void theReportHasTheTimeOfAStep() {
        const QJsonObject diff = cliJson("diff " + pairOf(traceOf({}), traceOf({.count = 2, .pauseUs = 1200})));
        QCOMPARE(diff["old_step_ns"].toInt(), 300'000);
        QCOMPARE(diff["new_step_ns"].toInt(), 1'500'000);
        QCOMPARE(diff["step_basis"], "step");
    }

    void onlyOtherRanksAreMoreGpus() {
        const auto callsAndGpusWith = [this](const Steps& other) {
            const QJsonObject both = cliJson("profile " + pairOf(traceOf({}), traceOf(other)));
            return QList{both["calls"].toInteger(), qint64{both["gpus"].toArray().size()}};
        };
        QCOMPARE(callsAndGpusWith({}), (QList<qint64>{12, 1}));
        QCOMPARE(callsAndGpusWith({.kernelUs = 101}), (QList<qint64>{24, 1}));
        QCOMPARE(callsAndGpusWith({.rank = 1}), (QList<qint64>{24, 2}));
        QCOMPARE(
            cliJson("profile " + quotedPath(m_folder.write("other.json", traceOf({})).parent_path()))["calls"].toInt(),
            12);
    }

    void theProfilersOwnPauseIsNotIdleTime() {
        Steps steps{.count = 2, .pauseUs = 3000};
        QCOMPARE(profileOf(traceOf(steps))["gpus"][0]["span_ns"].toInt(), 3'600'000);
        steps.moreEvents =
            R"({"ph": "X", "cat": "overhead", "name": "Activity Buffer Request", "ts": 250, "dur": 2050},)";
        QCOMPARE(profileOf(traceOf(steps))["gpus"][0]["span_ns"].toInt(), 1'600'000);
    }

    void startUpIsNotIdleTime() {
        BusyTime busy;
        for (const std::int64_t firstNs : {0, 500'000, 900'000}) {
            busy.markFirstLaunch(firstNs);
            busy.add(firstNs, firstNs + 10);
            busy.add(firstNs + 1000, firstNs + 1010);
        }
        for (std::int64_t startNs = 901'020; startNs < 903'020; startNs += 20) {
            busy.add(startNs, startNs + 10);
        }
        QCOMPARE(busy.activity().busyNs, 106 * 10);
        QCOMPARE(busy.activity().spanNs, (106 * 10) + 990 + (100 * 10));
    }

    void aFramesNameNeedNotBeEscaped() {
        for (const QString name : {R"(<string>(1): f("x", "y"))", "a\tb\x01"}) {
            const QString frame =
                R"({"ph": "X", "cat": "python_function", "name": "%1", "pid": 1, "tid": 1, "ts": 0, "dur": 1},)";
            const QJsonObject profile = profileOf(traceOf({.moreEvents = frame.arg(name)}));
            QCOMPARE(profile["calls"].toInt(), 12);
            QCOMPARE(profile["complete"], true);
        }
    }

    void eachFormatSaysThatAProfileIsCut() {
        const QByteArray cut = QByteArray::fromStdString(traceOf({})).chopped(300);
        QCOMPARE(cliJson("profile -", {}, cut)["complete"], false);
        VERIFY_CONTAINS(cli("profile - --format markdown", {}, cut).output, "cut short");
        COMPARE_TEXT(records(cli("profile - --format csv", {}, cut).output).at(0).at("complete"), "false");
        QCOMPARE(cliJson("kernels -", {}, cut)["complete"], false);
        QCOMPARE(cliJson("occupancy - --kernel layer0", {}, cut)["complete"], false);
    }
};

QTEST_GUILESS_MAIN(ElapsedTimeTest)
#include "elapsed_time_test.moc"
