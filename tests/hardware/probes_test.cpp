#include "tests/support/window_driver.hpp"
#include "ui/export/picture.hpp"
#include "ui/pages/live/reading_feed.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/gpu/measure.hpp"
#include "warpfit/gpu/monitor.hpp"
#include "warpfit/gpu/verify.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"

#include <QCoreApplication>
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

    void theLivePageFollowsNvidiaSmiUnderLoad() {
        WindowDriver user(request());
        user.press("Ctrl+6");
        const auto& readings = user.window().findChild<ui::ReadingFeed*>()->readings();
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
