#include "tests/support/window_driver.hpp"
#include "ui/export/picture.hpp"
#include "ui/pages/live/reading_feed.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/gpu/measure.hpp"
#include "warpfit/gpu/monitor.hpp"
#include "warpfit/gpu/verify.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QStandardPaths>

#include <thread>

using namespace warpfit;
using namespace warpfit::test;

/// Runs kernels on a real GPU that nothing else uses. With WARPFIT_SCREENSHOTS set to a folder, it leaves pictures.
class ProbesTest : public QObject {
    Q_OBJECT

    LiveGpus m_gpus = enumerateGpus();

    [[nodiscard]] const Device& gpu() const { return m_gpus.withOrdinal(0); }

    [[nodiscard]] QString smi(const QString& field) const {
        return asQString(runProgram("nvidia-smi", {"--query-gpu=" + field, "--format=csv,noheader,nounits", "-i",
                                                   asQString(gpu().text("uuid").value())})
                             .output)
            .trimmed();
    }

    static ui::WindowRequest request() {
        // Beside this program where the two were copied to a GPU host.
        const QStringList folders{QCoreApplication::applicationDirPath(), BIN_DIR};
        return {.usesSettings = false,
                .cliProgram = QStandardPaths::findExecutable("warpfit-cli", folders).toStdString()};
    }

    static void photograph(WindowDriver& user, const std::string& name) {
        if (const std::filesystem::path folder = qgetenv("WARPFIT_SCREENSHOTS").toStdString(); !folder.empty()) {
            QCoreApplication::processEvents();
            writeFile(folder / (name + ".png"), ui::renderPicture(user.window(), ui::PictureFormat::Png));
        }
    }

    /// From the checkout, or the folder that this runs in on a GPU host.
    static std::filesystem::path replayProgramSource() {
        constexpr const char* inCheckout = "tests/hardware/replay_program.cu";
        return std::filesystem::exists(inCheckout) ? std::filesystem::absolute(inCheckout)
                                                   : std::filesystem::path(SOURCE_DIR) / inCheckout;
    }

    static QString compileReplayProgram(const std::filesystem::path& output, const QStringList& flags = {}) {
        runProgram(requireToolkitProgram("nvcc").c_str(),
                   flags +
                       QStringList{"-arch=native", "-lineinfo", "-o", output.c_str(), replayProgramSource().c_str()});
        return output.c_str();
    }

private slots:
    void initTestCase() {
        if (m_gpus.devices.empty()) {
            QSKIP(m_gpus.problem.value().message.c_str());
        }
    }

    void nvmlFactsEqualNvidiaSmi() {
        const std::map<QString, const char*> keys{{"driver_version", "driver_version"},
                                                  {"vbios_version", "vbios_version"},
                                                  {"serial", "serial_number"},
                                                  {"uuid", "uuid"},
                                                  {"pcie.link.gen.max", "pcie_max_generation"},
                                                  {"pcie.link.width.current", "pcie_width"},
                                                  {"index", "nvml_index"}};
        for (const auto& [field, key] : keys) {
            COMPARE_TEXT(gpu().text(key).value_or("[N/A]"), smi(field));
        }
        for (const auto& [field, key] : {std::pair{"persistence_mode", "persistence_mode"},
                                         {"ecc.mode.current", "ecc_enabled"},
                                         {"mig.mode.current", "mig_mode"}}) {
            QCOMPARE(gpu().number(key) == 1, smi(field) == "Enabled");
        }
        QCOMPARE(gpu().number("power_limit_milliwatts").value_or(0),
                 qRound(smi("enforced.power.limit").toDouble() * 1000));
        QCOMPARE(readSnapshot(writeSnapshot(m_gpus.host())).devices.at(0), gpu().asSaved());
    }

    void randomLaunchesAgree() {
        const VerificationRun run = verifyLaunches(gpu(), randomLaunches(limitsOf(gpu()).value(), 2000, 7));
        QCOMPARE(std::ranges::count_if(run.results, &Verification::agrees), 2000);
        for (const Verification& result : run.results) {
            QCOMPARE(std::ranges::count(result.notes, "gpu_busy", &Note::code), 0);
        }
    }

    void ratesReachTheirTargets() {
        Device device = gpu();
        measureGpu(device).applyTo(device);
        QVERIFY(10 * device.number("measured_copy_bytes_per_second").value() >=
                9 * device.number("measured_memcpy_bytes_per_second").value());
        const auto rates = measuredRates(device);
        const auto fp32 = std::ranges::find(rates, findProperty("measured_fp32_flops"), &MeasuredRate::property);
        QVERIFY(10 * fp32->value >= 9 * fp32->peak.value() && fp32->value <= fp32->peak.value());
        QCOMPARE(GpuMonitor(gpu()).read().processes.value.value().size(), 0U);
    }

    void theWindowVerifiesAndMeasures() {
        WindowDriver user(request());
        user.workbench().setLaunch({.registers = 72,
                                    .staticSharedBytes = 20480,
                                    .cluster = gpu().hasCapability(9, 0) ? std::optional<Extent>(8) : std::nullopt});
        user.press("Alt+8");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("verdict"), "bears the model out");
        photograph(user, "verify");
        user.openPanel("Measure");
        user.click("measureButton");
        user.waitUntilSettled();
        QVERIFY(user.rows("ratesTable").size() >= 8);
        photograph(user, "measure");
    }

    void theWindowRecordsAProgram() {
        const Folder folder;
        WindowDriver user(request());
        user.press("Ctrl+Shift+R");
        QVERIFY(QTest::qWaitForWindowActive(user.find("recordDialog")));
        user.type("recordFolder", asQString(folder.path("").string()));
        user.typeAndEnter("recordCommand",
                          asQString(request().cliProgram.string()) + " verify --threads 256 --registers 64");
        QTRY_VERIFY_WITH_TIMEOUT(user.find("recordStart")->isEnabled(), 30'000);
        QVERIFY2(user.find("recordDialog")->isHidden(),
                 qPrintable(user.text("recordBanner") + user.find("recordOutput")->property("plainText").toString()));
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("profileHeadline"), "on " + asQString(gpu().name()));
        photograph(user, "recorded");
    }

    void replayTellsVariantsThatDifferFromThoseThatDoNot() {
        const Folder folder;
        const QString program = compileReplayProgram(folder.path("program"));
        const QString cli = request().cliProgram.c_str();
        const std::filesystem::path capture = folder.path("capture");
        QStringList arguments{"replay", "-o", folder.path("result.json").c_str(), "--keep-capture", capture.c_str()};
        const QStringList sound{"settled", "zeros", "intoVariable", "edited",  "managed",
                                "pooled",  "once",  "inGraph",      "onThread"};
        for (const QString& name : sound + QStringList{"pinned"}) {
            arguments << "--kernel" << name;
        }
        const Run run = runProgram(cli, arguments << "--" << program);
        QVERIFY2(run.status == 0, run.errors.c_str());
        COMPARE_TEXT(run.output, runProgram(program, {}).output);
        arguments = {"replay", capture.c_str(), "--kernel", "edited"};
        for (const QString edit : {"2", "3", "1"}) {
            arguments << "--code"
                      << compileReplayProgram(folder.path(edit.toStdString() + ".cubin"), {"-cubin", "-DEDIT=" + edit});
        }
        QCOMPARE(runProgram(cli, arguments).status, 0);

        std::map<QString, Replay> replays;
        for (const ReplayPointer& replay : listReplays(*workloadOf(openFile(capture / "recording.json")))) {
            replays[asQString(replay->name).section('(', 0, 0)] = *replay;
        }
        const auto variantOf = [&replays](const QString& name, const VariantChange& change) {
            const TimedVariant* found = replays[name].find(change);
            return found != nullptr ? *found : TimedVariant{.output = VariantOutput::Unchecked};
        };
        for (const QString& name : sound) {
            QVERIFY2(variantOf(name, {}).output == VariantOutput::Same,
                     qPrintable(name + ": " + asQString(replays[name].notReplayed)));
        }
        for (const char* name : {"settled", "zeros", "intoVariable"}) {
            QVERIFY2(variantOf(name, {.threads = 512}).output == VariantOutput::Differs, name);
        }
        QCOMPARE(variantOf("pooled", {.threads = 512}).output, VariantOutput::Same);
        VERIFY_CONTAINS(replays["pinned"].notReplayed, "pinned host memory");
        VERIFY_CONTAINS(variantOf("edited", {.code = "1.cubin"}).detail, "float values differ, by at most");
        QCOMPARE(variantOf("edited", {.code = "2.cubin"}).output, VariantOutput::Fault);
        QCOMPARE(variantOf("edited", {.code = "3.cubin"}).output, VariantOutput::Timeout);
    }

    void theWindowMeasuresASliderAndAnEdit() {
        const Folder folder;
        WindowDriver user(request());
        emit user.workbench().timingRequested("edited");
        QVERIFY(QTest::qWaitForWindowActive(user.find("recordDialog")));
        user.type("recordFolder", asQString(folder.path("").string()));
        user.typeAndEnter("recordCommand", compileReplayProgram(folder.path("program")));
        QTRY_VERIFY_WITH_TIMEOUT(user.find("recordStart")->isEnabled(), 60'000);
        user.waitUntilSettled();
        user.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&user.window()));
        for (const QString threads : {"96", "160", "192", "384"}) {
            QElapsedTimer timer;
            timer.start();
            user.typeAndEnter("threadsBox", threads);
            QVERIFY(QTest::qWaitFor([&] { return user.text("measuredLaunch") == threads + " threads"; }, 20'000));
            qInfo("%s threads showed after %lld ms", qPrintable(threads), timer.elapsed());
            VERIFY_CONTAINS(user.text("measuredOutcome"), "same output");
        }
        photograph(user, "slider");
        user.dropFiles({folder.write("edit.cu", "#define EDIT 1\n" + contentsOf(replayProgramSource()))});
        QTRY_COMPARE_WITH_TIMEOUT(user.text("measuredLaunch"), "edit.cu", 30'000);
        VERIFY_CONTAINS(user.text("measuredOutcome"), "differ");
        photograph(user, "edit");
    }

    void theLivePageFollowsNvidiaSmiUnderLoad() {
        WindowDriver user(request());
        user.press("Ctrl+6");
        const auto& readings = user.window().findChild<ui::ReadingFeed*>()->histories().at(0).readings;
        const std::jthread load([this](const std::stop_token& stop) {
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, verifyLaunches(gpu(), std::vector(100'000, Launch{.registers = 255}), {.stop = stop}));
        });
        QTRY_VERIFY_WITH_TIMEOUT(readings.size() >= 12, 60'000);
        for (const auto& [field, sensor, tolerance] : {std::tuple{"utilization.gpu", Sensor::GpuUtilization, 5.0},
                                                       {"memory.used", Sensor::MemoryUsed, 1.0},
                                                       {"memory.total", Sensor::MemoryTotal, 1.0},
                                                       {"clocks.sm", Sensor::SmClock, 30.0},
                                                       {"clocks.mem", Sensor::MemoryClock, 1.0},
                                                       {"power.draw", Sensor::Power, 10.0},
                                                       {"temperature.gpu", Sensor::Temperature, 2.0}}) {
            const double ours = readings.back()[sensor].value.value();
            const double theirs = smi(field).toDouble();
            qInfo("%s: %g here, %g in nvidia-smi", field, ours, theirs);
            QVERIFY(std::abs(ours - theirs) <= tolerance);
        }
        QVERIFY(readings.back()[Sensor::GpuUtilization].value > 50.0);
        photograph(user, "live");
    }
};

QTEST_MAIN(ProbesTest)
#include "probes_test.moc"
