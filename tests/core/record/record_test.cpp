#include "tests/support/programs.hpp"
#include "warpfit/documents/recording.hpp"
#include "warpfit/profile/busy_time.hpp"
#include "warpfit/record/collector.hpp"
#include "warpfit/support/text.hpp"

#include <QRegularExpression>

#include <unistd.h>

#include <csignal>

using namespace warpfit;
using namespace warpfit::test;

namespace {

const QString standIn = TEST_DRIVER_DIR "/test_program";
const QString cupti12 = "TEST_CUPTI_VERSION=28";

QString loadZoo() {
    return " load " + quotedPath(dataFile("zoo-sm90-cuda12.cubin"));
}

QJsonValue launchOfKernel(const QJsonValue& profile, const QString& name) {
    for (const QJsonValue kernel : profile["kernels"].toArray()) {
        if (kernel["name"] == name) {
            return kernel["launches"][0];
        }
    }
    return {};
}

template <typename Fixed>
std::string messageOf(messages::Kind kind, const Fixed& fixed, const std::string& text = "") {
    const messages::Header header{kind, static_cast<std::uint32_t>(sizeof fixed + text.size())};
    return std::string(reinterpret_cast<const char*>(&header), sizeof header) +
           std::string(reinterpret_cast<const char*>(&fixed), sizeof fixed) + text;
}

std::string launchMessage(int blocks, messages::Interval interval, int registers = 32) {
    return messageOf(
        messages::Kind::Launch,
        messages::Launch{interval, {.grid = {blocks, 1, 1}, .threads = {128, 1, 1}, .registers = registers}});
}

} // namespace

class RecordTest : public QObject {
    Q_OBJECT

    std::optional<Folder> m_folder;
    std::filesystem::path m_file;

    [[nodiscard]] Run recordCommand(const QString& command, const QString& options = "",
                                    const QStringList& environment = {}, const QByteArray& input = {}) const {
        return cli("record -o " + quotedPath(m_file) + ' ' + options + " -- " + command, environment, input);
    }

    [[nodiscard]] Run record(const QString& steps, const QString& options = "",
                             const QStringList& environment = {}) const {
        return recordCommand(standIn + ' ' + steps, options, environment);
    }

    [[nodiscard]] QJsonValue profile() const { return cliJson("profile " + quotedPath(m_file)); }
    [[nodiscard]] QJsonValue saved() const { return jsonOf(contentsOf(m_file)); }
    [[nodiscard]] QString notes() const { return profile()["notes"].toVariant().toStringList().join('\n'); }
    [[nodiscard]] int gateStatus() const {
        return cli(QString("diff %1 %1 --fail-on time").arg(quotedPath(m_file))).status;
    }

    /// In a process group of its own, and up to the program's first line of output.
    void start(QProcess& process, const QString& steps) const {
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("LD_LIBRARY_PATH", TEST_DRIVER_DIR);
        process.setProcessEnvironment(environment);
        process.setChildProcessModifier([] {
            setsid();
            std::signal(SIGINT, SIG_DFL);
        });
        process.start(BIN_DIR "/warpfit-cli",
                      QStringList{"record", "-o", m_file.c_str(), "--", standIn} + QProcess::splitCommand(steps));
        QVERIFY(process.waitForReadyRead());
    }

private slots:
    void init() { m_file = m_folder.emplace().path("run.json"); }

    void launchesAreGroupedAndTakeTheirCodeFromTheCubin() {
        const Run run =
            record("init" + loadZoo() + " launch squeezed 32 300 launch named_barriers 16 100 launch unseen 40 1");
        QCOMPARE(run.status, 0);
        COMPARE_TEXT(run.output, "");
        VERIFY_CONTAINS(run.errors, "401 launches");
        const QJsonValue all = profile();
        QCOMPARE(all["total_ns"].toInt(), 401 * 10'000);
        QCOMPARE(all["gpus"][0]["busy_ns"].toInt(), 401 * 10'000);
        // The pauses before the two later kernels are start-up.
        QCOMPARE(all["gpus"][0]["span_ns"].toInt(), (400 * 40'000) + 10'000 - (2 * 30'000));
        QCOMPARE(all["gpus"][0]["name"].toString(), "NVIDIA H200");
        QCOMPARE(launchOfKernel(all, "squeezed")["calls"].toInt(), 300);
        QCOMPARE(launchOfKernel(all, "squeezed")["stack_bytes"].toInt(),
                 kernelNamed(openFile(dataFile("zoo-sm90-cuda12.cubin")).kernels, "squeezed").stackBytes.value_or(-1));
        QCOMPARE(launchOfKernel(all, "named_barriers")["barriers"].toInt(), 8);
        QVERIFY(launchOfKernel(all, "unseen")["barriers"].isNull());
        VERIFY_CONTAINS(notes(), "unknown for 1 launch,");
        QCOMPARE(saved()["launches"].toArray().size(), 3);
        QCOMPARE(gateStatus(), 0);
    }

    void codeIsFoundThoughTheDriverAddedRegisters() {
        QCOMPARE(record("init" + loadZoo() + " launch named_barriers 24 1 launch hungry 24 1").status, 0);
        QCOMPARE(launchOfKernel(profile(), "named_barriers")["barriers"].toInt(), 8);
        QCOMPARE(launchOfKernel(profile(), "named_barriers")["registers"].toInt(), 24);
        QVERIFY(launchOfKernel(profile(), "hungry")["barriers"].isNull());
    }

    void threadsAndChildProcessesShareOneRecording() {
        const QString script = QString("%1 init threads 8 fork & %1 init gpu 1 launch other 32 5; wait").arg(standIn);
        QCOMPARE(recordCommand("sh -c \"" + script + '"', "", {"TEST_DRIVER_GPUS=00"}).status, 0);
        QCOMPARE(profile()["calls"].toInt(), 8005);
        QCOMPARE(profile()["gpus"].toArray().size(), 2);
        QCOMPARE(saved()["snapshot"]["devices"].toArray().size(), 2);
        QCOMPARE(saved()["processes"]["all"].toInt(), 2);
        QCOMPARE(saved()["processes"]["cut_short"].toInt(), 0);
    }

    void argumentsStreamsAndStatusPassThrough() {
        const Run run =
            runProgram(BIN_DIR "/warpfit-cli",
                       {"record", "-o", m_file.c_str(), "--", "sh", "-c",
                        R"(cat; printf '[%s]' "$@"; echo said >&2; exit 7)", "sh", "a b", "", "--", "--top", "$x"},
                       {"LD_LIBRARY_PATH=" TEST_DRIVER_DIR}, "typed");
        QCOMPARE(run.status, 7);
        COMPARE_TEXT(run.output, "typed[a b][][--][--top][$x]");
        QVERIFY(run.errors.starts_with("said\n"));
        VERIFY_CONTAINS(run.errors, "No process loaded the recorder");
    }

    void anAbruptEndKeepsWhatCameBefore_data() {
        QTest::addColumn<QString>("ending");
        QTest::addColumn<QString>("note");
        QTest::newRow("_exit") << "_exit 0" << "last moments of the program may be missing";
        QTest::newRow("crash") << "signal 6" << "ended by signal 6";
        QTest::newRow("SIGKILL") << "signal 9" << "ended by signal 9";
    }

    void anAbruptEndKeepsWhatCameBefore() {
        QFETCH(QString, ending);
        QFETCH(QString, note);
        QProcess process;
        // The stand-in hands a buffer over when the next one is needed.
        start(process, "init launch early 32 7 launch late 32 1000 say ready " + ending);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus() == QProcess::CrashExit, ending.startsWith("signal"));
        QCOMPARE(launchOfKernel(profile(), "early")["calls"].toInt(), 7);
        VERIFY_CONTAINS(notes(), note);
        QCOMPARE(gateStatus(), 2);
    }

    void anInterruptArrivesOnce_data() {
        QTest::addColumn<int>("sign");
        QTest::newRow("to the process") << 1;
        QTest::newRow("to its group") << -1;
    }

    void anInterruptArrivesOnce() {
        QFETCH(int, sign);
        QProcess process;
        start(process, "init launch plain 16 3 count-interrupts");
        kill(sign * static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.readAllStandardOutput(), "ready\ninterrupts 1\n");
        QCOMPARE(profile()["calls"].toInt(), 3);
    }

    void itIsSavedAlongTheWayAndWhenRecordIsKilled() {
        QProcess process;
        start(process, "init launch plain 16 3 say ready sleep 60000");
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(m_file), 30'000);
        QCOMPARE(profile()["calls"].toInt(), 3);
        VERIFY_CONTAINS(notes(), "unfinished");
        process.kill();
        // That the program has gone with it shows in the recording.
        QTRY_COMPARE_WITH_TIMEOUT(saved()["processes"]["cut_short"].toInt(), 1, 30'000);
    }

    void theProgramOutlivesTheCollector() {
        QProcess process;
        const auto go = m_folder->path("go");
        start(process, "init say ready wait-for " + quotedPath(go) + " until-off say done");
        // The first of its children.
        const QString children =
            asQString(contentsOf(QString("/proc/%1/task/%1/children").arg(process.processId()).toStdString()));
        const pid_t collector = children.section(' ', 0, 0).toInt();
        QVERIFY(collector > 0);
        kill(collector, SIGKILL);
        std::ignore = m_folder->write("go", "");
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 3);
        QCOMPARE(process.readAllStandardOutput(), "ready\ndone\n");
        VERIFY_CONTAINS(QString(process.readAllStandardError()), "the recorder ended early");
    }

    void aFullDiskCostsOnlyTheFile() {
        m_file = "/dev/full";
        const Run run = record("init launch plain 16 3 say done");
        QCOMPARE(run.status, 3);
        COMPARE_TEXT(run.output, "done\n");
        VERIFY_CONTAINS(run.errors, "3 launches");
        VERIFY_CONTAINS(run.errors, "is not saved");
        QCOMPARE(record("init launch plain 16 3 _exit 7").status, 7);
    }

    void nothingIsWrittenToADescriptorThatWasReused() {
        const auto own = m_folder->path("own");
        QCOMPARE(record("init reuse " + quotedPath(own) + " launch plain 16 100").status, 0);
        COMPARE_TEXT(contentsOf(own), "");
    }

    void lossesAndOtherProfilersAreNamed_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("variable");
        QTest::addColumn<QString>("note");
        QTest::addColumn<int>("gate");
        const QString none = "UNUSED=1";
        QTest::newRow("dropped") << "init launch a 16 1 drop 1200" << none << "1,200 records" << 2;
        QTest::newRow("refused") << "init subscribe launch a 16 1" << cupti12 << "saw no kernels" << 0;
        QTest::newRow("first") << "subscribe init launch a 16 1" << none << "another profiler had started first" << 2;
        QTest::newRow("took over") << "init take-over sleep 1500 _exit 0" << none << "saw nothing more" << 2;
        QTest::newRow("just before exit") << "init take-over launch a 16 1 reset" << none << "saw nothing more" << 2;
        QTest::newRow("with a shared buffer")
            << "init launch a 16 1 take-over sleep 300" << cupti12 << "saw nothing more" << 2;
        QTest::newRow("too new") << "init" << "TEST_CUPTI_VERSION=140000" << "CUPTI of CUDA 12 or 13" << 2;
        QTest::newRow("error") << "init" << "TEST_CUPTI_ENABLE_ERROR=35" << "CUPTI_ERROR_OF_THE_TEST" << 2;
    }

    void lossesAndOtherProfilersAreNamed() {
        QFETCH(QString, steps);
        QFETCH(QString, variable);
        QFETCH(QString, note);
        QFETCH(int, gate);
        const Run run = record(steps, "", {variable});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(notes(), note);
        QCOMPARE(gateStatus(), gate);
    }

    void aRefusalWithoutATraceLeavesTheRecordingWhole() {
        QCOMPARE(record("init launch a 16 2 subscribe sleep 300 launch a 16 3").status, 0);
        QCOMPARE(profile()["calls"].toInt(), 5);
        QCOMPARE(saved()["processes"]["own_profiler_refused"].toInt(-1), 0);
        QCOMPARE(gateStatus(), 0);
    }

    void aProgramWithoutAContextIsNotTakenOver() {
        QCOMPARE(record("init launch a 16 1 reset sleep 400").status, 0);
        QCOMPARE(gateStatus(), 0);
    }

    void aProfilerThatWasRefusedAndTookOverDidSeeKernels() {
        QCOMPARE(record("init subscribe take-over launch a 16 1", "", {cupti12}).status, 0);
        QCOMPARE(saved()["processes"]["own_profiler_took_over"].toInt(), 1);
        QCOMPARE(saved()["processes"]["own_profiler_refused"].toInt(-1), 0);
    }

    void warmUpIsSkippedAndTheDurationEndsRecording() {
        // A launch starts every 40 µs.
        QCOMPARE(record("init launch warm 32 50 until-off", "--skip 0.002 --duration 0.01s").status, 0);
        QCOMPARE(profile()["calls"].toInt(), 250);
        QCOMPARE(profile()["kernels"].toArray().size(), 1);
        QCOMPARE(gateStatus(), 0);
    }

    void onlyLaunchedCodeIsKept() {
        const QString steps =
            "init" + loadZoo() + " load " + quotedPath(dataFile("triton/row_sum.cubin")) + " launch squeezed 32 1";
        QCOMPARE(record(steps, "--keep-code").status, 0);
        const std::vector<Kernel> kernels = openFile(m_file).kernels;
        QCOMPARE(kernels.size(), 1U);
        QVERIFY(contentsOf(kernels[0].file) == contentsOf(dataFile("zoo-sm90-cuda12.cubin")));
        QCOMPARE(std::distance(std::filesystem::directory_iterator(m_folder->path("run.code")), {}), 1);
    }

    void onlyTheProgramsNameIsKeptUnlessMoreIsAskedFor() {
        const QString steps = "init launch plain 16 1 say private";
        QCOMPARE(record(steps, "", {"TOKEN=secret"}).status, 0);
        QCOMPARE(saved()["command"].toArray(), QJsonArray{"test_program"});
        QVERIFY(saved()["snapshot"]["host_name"].isNull());
        QVERIFY(!asQString(contentsOf(m_file)).contains(QRegularExpression("secret|private|uuid|serial")));
        QCOMPARE(profile()["gpus"][0]["name"].toString(), "NVIDIA H200");
        QCOMPARE(record(steps, "--anonymous").status, 0);
        QVERIFY(saved()["command"].isNull());
        QCOMPARE(record(steps, "--keep-private", {"TOKEN=secret"}).status, 0);
        QVERIFY(saved()["snapshot"]["host_name"].isString());
        VERIFY_CONTAINS(contentsOf(m_file), "private");
        QVERIFY(!contains(contentsOf(m_file), "secret"));
    }

    void aWorkerKeepsWhatItWaitedFor() {
        for (const QString ending : {"_exit 0", "signal 15"}) {
            QCOMPARE(record("worker init launch a 16 3 synchronize launch a 16 2 synchronize " + ending).status, 0);
            QCOMPARE(profile()["calls"].toInt(), 5);
            QCOMPARE(gateStatus(), 0);
        }
        QCOMPARE(record("worker init launch a 16 3 synchronize hold launch a 16 2 _exit 0").status, 0);
        QCOMPARE(profile()["calls"].toInt(), 3);
        QCOMPARE(gateStatus(), 2);
    }

    void aChildWithAClearedEnvironmentIsMissed() {
        const QString script = "sh -c \"%1 init launch a 16 1; env -i %2 sleep %3\"";
        // LeakSanitizer would start a second process.
        const QString child = "ASAN_OPTIONS=detect_leaks=0 LD_LIBRARY_PATH=" TEST_DRIVER_DIR " " + standIn + " init";
        QCOMPARE(recordCommand(script.arg(standIn, child, "1500")).status, 0);
        VERIFY_CONTAINS(notes(), "saw nothing of a process");
        QCOMPARE(gateStatus(), 2);
        QCOMPARE(recordCommand(script.arg(standIn, "", "0.3")).status, 0);
        QCOMPARE(gateStatus(), 0);
    }

    void aProcessThatChangesItsTitleIsNotMissed() {
        QCOMPARE(record("retitle sleep 300 init launch a 16 3 sleep 300").status, 0);
        QCOMPARE(profile()["calls"].toInt(), 3);
        QCOMPARE(gateStatus(), 0);
    }

    void aChildThatStartsCudaAfterTheCommandHasEndedIsWaitedFor() {
        QCOMPARE(
            recordCommand(QString("sh -c \"(sleep 0.2; %1 init launch late 16 5) & sleep 0.05\"").arg(standIn)).status,
            0);
        QCOMPARE(profile()["calls"].toInt(), 5);
    }

    void aStallCountsInStartUpAndAtTheEndOfTheDuration() {
        const auto statusAfter = [this](const QString& before, const QString& after, const QString& options) {
            const auto first = std::exchange(m_file, m_folder->path("before.json"));
            std::ignore = record("init " + before, options);
            const auto earlier = std::exchange(m_file, first);
            std::ignore = record("init " + after, options);
            return cli("diff --fail-on time " + quotedPath(earlier) + ' ' + quotedPath(m_file)).status;
        };
        QCOMPARE(statusAfter("launch a 16 1 launch b 16 1", "pause 500000 launch a 16 1 launch b 16 1", ""), 1);
        QCOMPARE(statusAfter("launch a 16 3000", "launch a 16 100 pause 900000 launch a 16 2", "--duration 0.05"), 1);
    }

    void anOldCuptiAlwaysGetsABuffer() {
        QCOMPARE(record("init hold launch a 16 1400000 until-off", "", {"TEST_CUPTI_VERSION=24"}).status, 0);
        VERIFY_CONTAINS(notes(), "held back");
        QCOMPARE(gateStatus(), 2);
    }

    void aCacheConfigurationAndAGreenContextShapeTheFit() {
        QCOMPARE(
            record(
                "init shared 16384 launch usual 32 1 cache 2 launch prefers_l1 32 1 cache 0 green 16 launch green 32 1")
                .status,
            0);
        QCOMPARE(launchOfKernel(profile(), "usual")["blocks_per_sm"].toInt(), 13);
        QCOMPARE(launchOfKernel(profile(), "prefers_l1")["blocks_per_sm"].toInt(), 1);
        QCOMPARE(launchOfKernel(profile(), "usual")["waves"].toDouble(), 264.0 / (13 * 132));
        QCOMPARE(launchOfKernel(profile(), "green")["waves"].toDouble(), 264.0 / (13 * 16));
    }

    void twoRunsOfOneGpuAreOneGpu() {
        const auto first = std::exchange(m_file, m_folder->path("again.json"));
        QCOMPARE(record("init launch a 16 3").status, 0);
        const auto again = std::exchange(m_file, first);
        QCOMPARE(record("init launch a 16 3").status, 0);
        const QJsonObject both = cliJson("profile " + quotedPath(first) + ' ' + quotedPath(again));
        QCOMPARE(both["calls"].toInt(), 6);
        QCOMPARE(both["gpus"].toArray().size(), 1);
    }

    void whatCannotBeRecordedIsNotStarted_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("variable");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString none = "UNUSED=1";
        QTest::newRow("no GPU") << "" << "TEST_DRIVER_GPUS=" << 3 << "GPU";
        QTest::newRow("no CUPTI") << "--cupti /etc" << none << 3 << "libcupti.so.13";
        QTest::newRow("profiled") << "" << "CUDA_INJECTION64_PATH=x" << 3 << "another profiler";
        QTest::newRow("no folder") << "-o /no/such/run.json" << none << 3 << "cannot write /no/such/run.json";
        QTest::newRow("output") << "-o -" << none << 2 << "standard output is the command's";
        QTest::newRow("seconds") << "--skip soon" << none << 2 << "no number of seconds";
    }

    void whatCannotBeRecordedIsNotStarted() {
        QFETCH(QString, options);
        QFETCH(QString, variable);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Run run = record("say started", options, {variable});
        QCOMPARE(run.status, status);
        COMPARE_TEXT(run.output, "");
        VERIFY_CONTAINS(run.errors, message);
    }

    void anEarlierRecordingOutlivesRunsThatFail() {
        QCOMPARE(record("init launch good 16 3").status, 0);
        const std::string good = contentsOf(m_file);
        for (const auto& [command, status] : {std::pair("no-such-program", 127), {"true", 3}, {"false", 1}}) {
            QCOMPARE(recordCommand(command).status, status);
            QVERIFY(contentsOf(m_file) == good);
        }
        const auto previous = m_folder->path("run.json.previous");
        for (int attempt = 0; attempt < 2; ++attempt) {
            VERIFY_CONTAINS(record("init launch bad 16 100 _exit 1").errors, "run.json.previous");
            QCOMPARE(saved()["exit_status"].toInt(), 1);
            QVERIFY(contentsOf(previous) == good);
        }
        QCOMPARE(record("init launch cut 16 100 _exit 0").status, 0);
        QVERIFY(contentsOf(previous) == good);
        QCOMPARE(cliJson("profile " + quotedPath(m_folder->path("")))["kernels"].toArray().size(), 1);
        QCOMPARE(record("init launch mended 16 3").status, 0);
        QCOMPARE(std::distance(std::filesystem::directory_iterator(m_folder->path("")), {}), 1);
    }

    void noCommandReplacesAnotherKindOfFile() {
        const std::string script = "# {\"format\": \"warpfit-recording\"}\nimport torch\n";
        m_file = m_folder->write("train.py", script);
        for (const QString command : {"record -o %1 -- true", "snapshot -o %1", "measure -o %1", "verify -o %1"}) {
            const Run run = cli(command.arg(quotedPath(m_file)));
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.errors, "would be lost");
        }
        m_file = m_folder->path("result.json");
        QCOMPARE(recordCommand("sh -c \"echo mine >" + asQString(m_file.string()) + '"').status, 3);
        COMPARE_TEXT(contentsOf(m_file), "mine\n");
        COMPARE_TEXT(contentsOf(m_folder->path("train.py")), script);
        m_file = m_folder->write("empty.json", "");
        for (int attempt = 0; attempt < 2; ++attempt) {
            QCOMPARE(cli("snapshot -o " + quotedPath(m_file)).status, 0);
        }
    }

    void twoRunsDoNotShareAFile() {
        QProcess first;
        const auto go = m_folder->path("go");
        start(first, "init launch a 16 3 say ready wait-for " + quotedPath(go));
        const Run second = record("say started");
        std::ignore = m_folder->write("go", "");
        QVERIFY(first.waitForFinished());
        QCOMPARE(second.status, 3);
        VERIFY_CONTAINS(second.errors, "another run is recording");
        QCOMPARE(profile()["calls"].toInt(), 3);
    }

    void theCommandRunsOnceAndItsClosedInputStaysClosed() {
        const auto job = m_folder->write("python-job.sh", "#!/bin/sh\necho ran >>\"$0.runs\"\n! test -e /dev/fd/0\n");
        std::filesystem::permissions(job, std::filesystem::perms::owner_all);
        const Run run = runProgram(
            "sh", {"-c", R"("$0" record -o "$1" -- "$2" <&-)", BIN_DIR "/warpfit-cli", m_file.c_str(), job.c_str()},
            {"LD_LIBRARY_PATH=" TEST_DRIVER_DIR});
        QCOMPARE(run.status, 0);
        COMPARE_TEXT(contentsOf(job.string() + ".runs"), "ran\n");
    }

    void aTritonKernelStaysOneOnAnotherGpu() {
        const std::string text =
            replaced(contentsOf(dataFile("recording-v1.json")), R"("is_triton":false)", R"("is_triton":true)");
        const Run run = cli("profile - --device T4 --format json", {}, QByteArray::fromStdString(text));
        const QJsonObject result = jsonOf(run.output);
        QCOMPARE(result["kernels"][0]["origin"], "triton");
        QVERIFY(!contains(run.output, "No kernel of the build"));
    }

    void theFrozenRecordingOfVersion2Opens() {
        m_file = dataFile("recording-v2.json");
        const QJsonValue all = profile();
        QCOMPARE(all["complete"], true);
        QCOMPARE(all["calls"].toInt(), 28);
        // As the H100's driver gave them, by default and when preferring L1, an equal split and 25 %.
        for (const auto& [name, blocks] : {std::pair("stencil(float*)", 13),
                                           {"void pref<2>(float*)", 1},
                                           {"void pref<3>(float*)", 7},
                                           {"void pref<4>(float*)", 3}}) {
            QCOMPARE(launchOfKernel(all, name)["blocks_per_sm"].toInt(), blocks);
        }
        QCOMPARE(launchOfKernel(all, "green(float*)")["waves"].toDouble(), 32.0 / (16 * 16));
        VERIFY_CONTAINS(notes(), "for start-up");
    }

    void theFrozenRecordingOpens() {
        m_file = dataFile("recording-v1.json");
        const QJsonValue all = profile();
        QCOMPARE(all["calls"].toInt(), 8);
        QCOMPARE(launchOfKernel(all, "squeezed")["stack_bytes"].toInt(), 848);
        QCOMPARE(launchOfKernel(all, "named_barriers")["blocks_per_sm"].toInt(), 8);
        QCOMPARE(launchOfKernel(all, "clustered")["cluster"].toInt(), 4);
        QCOMPARE(launchOfKernel(all, "clustered")["blocks_per_sm"].toInt(), 8);
        QCOMPARE(launchOfKernel(all, "dynamic_only")["shared_bytes"].toInt(), 100'000);
    }

    void aDamagedRecordingSaysWhatIsWrong() {
        const std::string whole = contentsOf(dataFile("recording-v1.json"));
        const auto errorWith = [&whole](std::string_view from, std::string_view to) {
            return errorOf([&] { openText(replaced(whole, from, to)); });
        };
        VERIFY_CONTAINS(errorWith(R"("format_version": 1)", R"("format_version": 3)"), "update Warpfit");
        VERIFY_CONTAINS(errorWith(R"("kernel":7)", R"("kernel":8)"), "that the recording lacks");
        VERIFY_CONTAINS(errorWith(R"("calls":1,)", R"("calls":-1,)"), "out of range");
        VERIFY_CONTAINS(errorWith(R"("kept_as":")", R"("kept_as":"../)"), "no file name");
        m_file = m_folder->write("cut.json", whole.substr(0, whole.find(R"("kernel":5)")));
        QCOMPARE(profile()["calls"].toInt(), 5);
        QCOMPARE(cli("profile " + quotedPath(m_file)).status, 2);
    }

    void endlessShapesLoseTheirGridsAndNoLaunch() {
        Collector collector({});
        QVERIFY(collector.take(1, messageOf(messages::Kind::Name, 0U, "growing")));
        constexpr int count = mostShapesWithGrids + 500;
        std::string bytes;
        for (int i = 1; i <= count; ++i) {
            bytes += launchMessage(i, {i * 100ULL, (i * 100ULL) + 10});
        }
        // In pieces that end inside messages.
        for (std::size_t at = 0; at < bytes.size(); at += 1001) {
            QVERIFY(collector.take(1, std::string_view(bytes).substr(at, 1001)));
        }
        const Recording recording = collector.recording();
        QCOMPARE(recording.groups.size(), mostShapesWithGrids + 1);
        QCOMPARE(recording.groups.back().tally.calls, 500);
        QCOMPARE(recording.gpus.at(0).activity.busyNs, count * 10);
    }

    void waitsForTheGpuAreInTheTimeline() {
        QCOMPARE(record("init launch first 32 2 synchronize launch second 32 2").status, 0);
        QStringList entries;
        for (const QJsonValue entry : saved()["timeline"].toArray()) {
            entries << entry[0].toString();
        }
        QCOMPARE(entries.join(' '), "kernel kernel kernel kernel cuCtxSynchronize");
    }

    void aLongRunKeepsItsLastStepsWithTheirWaits() {
        Collector collector({.end = ProgramEnd()});
        std::string bytes;
        for (std::uint32_t slot = 0; slot < 3; ++slot) {
            bytes += messageOf(messages::Kind::Name, slot, "kernel" + std::to_string(slot));
        }
        constexpr std::uint64_t msNs = 1'000'000;
        for (std::uint64_t startNs = msNs; startNs < 6 * msNs * 60'000; startNs += 6 * msNs) {
            for (std::uint32_t i = 0; i < 3; ++i) {
                bytes += messageOf(
                    messages::Kind::Launch,
                    messages::Launch{{startNs + (i * msNs), startNs + ((i + 1) * msNs)},
                                     {.name = i, .grid = {4224, 1, 1}, .threads = {128, 1, 1}, .registers = 32}});
            }
            bytes += messageOf(messages::Kind::Copy,
                               messages::Copy{{startNs + (3 * msNs), startNs + (4 * msNs)}, 0, 8 * msNs, 2, 1});
            bytes += messageOf(messages::Kind::Call, messages::Interval{startNs + 1000, startNs + (4 * msNs)},
                               "cuMemcpyDtoH_v2");
        }
        QVERIFY(collector.take(1, bytes));
        m_file = m_folder->write("long.json", writeRecording(collector.recording()));
        QVERIFY(file_size(m_file) < 2'000'000);
        const QJsonValue all = profile();
        QCOMPARE(all["calls"].toInt(), 180'000);
        QCOMPARE(all["steps"]["source"], "repeating");
        QCOMPARE(all["steps"]["elapsed_ns"].toInt(), 6'000'000);
        QCOMPARE(all["findings"][0]["cause"], "host_wait");
        VERIFY_CONTAINS(all["findings"][0]["message"].toString().toStdString(), "cuMemcpyDtoH");
        QCOMPARE(all["findings"][1]["code"], "slow_copy");
        VERIFY_CONTAINS(all["findings"][1]["message"].toString().toStdString(), "8 GB/s to pageable memory");
    }

    void unfinishedAndDamagedRecordsAreCounted() {
        Collector collector({});
        QVERIFY(collector.take(1, messageOf(messages::Kind::Name, 0U, "k") + launchMessage(1, {}) +
                                      launchMessage(-1, {5, 9})));
        QVERIFY(!collector.take(1, messageOf(static_cast<messages::Kind>(99), 0U)));
        const Recording recording = collector.recording();
        QCOMPARE(recording.groups.at(0).tally.calls, 1);
        QCOMPARE(recording.groups.at(0).tally.timedCalls, 0);
        QCOMPARE(recording.droppedRecords, 1);
        QCOMPARE(recording.processes.failed, 1);
    }

    void boundedBusyTimeIsExactWhileIntervalsComeNearlyInOrder() {
        std::mt19937 random(12);
        BusyTime bounded(200);
        BusyTime whole;
        for (std::int64_t i = 0; i < 5000; ++i) {
            const std::int64_t fromNs = (i * 1'000'000) + static_cast<std::int64_t>(random() % 30'000'000);
            const std::int64_t toNs = fromNs + static_cast<std::int64_t>(random() % 2'000'000);
            bounded.add(fromNs, toNs);
            whole.add(fromNs, toNs);
        }
        QCOMPARE(bounded.activity().busyNs, whole.activity().busyNs);
        QCOMPARE(bounded.activity().longPausesNs, whole.activity().longPausesNs);
        QVERIFY(whole.activity().busyNs < whole.activity().spanNs);
        bounded.add(0, 6'000'000'000);
        QCOMPARE(bounded.activity().busyNs, bounded.activity().spanNs);
    }
};

QTEST_GUILESS_MAIN(RecordTest)
#include "record_test.moc"
