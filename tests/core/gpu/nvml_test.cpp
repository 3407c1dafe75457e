#include "tests/support/programs.hpp"
#include "tests/support/test_driver.hpp"
#include "tests/support/toolkit.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/gpu/monitor.hpp"
#include "warpfit/support/text.hpp"

#include <QRegularExpression>

using namespace warpfit;
using namespace warpfit::test;

class NvmlTest : public QObject {
    Q_OBJECT

private slots:
    void init() { resetTestDriver(); }

    void theDeclarationsMatchNvidiasHeader() {
        const QString folder = qEnvironmentVariable("NVML_INCLUDE_DIR");
        REQUIRE_OUTSIDE_CI(QFile::exists(folder + "/nvml.h"),
                           "nvml.h of 13.2 or later in NVML_INCLUDE_DIR, as ./dev test sets it")
        QString source = asQString(contentsOf(SOURCE_DIR "/tests/core/gpu/nvml_declarations.cpp.in"));
        const QString header = asQString(contentsOf(SOURCE_DIR "/core/gpu/nvml.hpp"));
        for (const auto& call : QRegularExpression("(\\w+) = file.find\\(\"(\\w+)\"").globalMatch(header)) {
            source += QString("static_assert(matches(&Library::%1, %2));\n").arg(call.captured(1), call.captured(2));
        }
        QVERIFY(source.count("matches(&") > 30);
        const Run run =
            runProgram(CXX_COMPILER,
                       {"-std=c++20", "-w", "-fsyntax-only", "-I" BIN_DIR "/../include", "-I" + folder, "-xc++", "-"},
                       {}, source.toUtf8());
        QVERIFY2(run.status == 0, run.errors.c_str());
    }

    void eightGpusAreMatchedAgainstNvmlsOrder() {
        const LiveGpus gpus = testGpus("01010101");
        QVERIFY(gpus.otherDevices.empty() && !gpus.nvmlProblem);
        for (int ordinal = 0; ordinal < 8; ++ordinal) {
            const Device& device = gpus.withOrdinal(ordinal);
            QCOMPARE(device.number("nvml_index"), 7 - ordinal);
            COMPARE_TEXT(device.text("serial_number").value(), std::to_string(ordinal) + "-serial");
            QCOMPARE(GpuMonitor(device, testDriver()).read()[Sensor::GpuUtilization].value, 50.0 + ordinal);
        }
        QCOMPARE(gpus.withOrdinal(0).number("nvlinks_active"), 4);
        QVERIFY(!gpus.withOrdinal(0).get("vbios_version"));
        // NVML's GPU 7 is CUDA's 0.
        const Host host = gpus.host().withBoards();
        COMPARE_TEXT(peerAccessText(host, 7, 4), " CUDA allows peer access.");
        VERIFY_CONTAINS(peerAccessText(host, 7, 3), "no peer access");
    }

    void hiddenGpusAndSlicesAreListed() {
        qputenv("CUDA_VISIBLE_DEVICES", "0,2");
        const Host host = testGpus("0hm").host();
        QStringList places;
        for (const Device& device : host.devices) {
            places << asQString(placeLabel(device) + (host.parentOf(device) != nullptr ? " slice" : ""));
        }
        QCOMPARE(places, (QStringList{"0", "1 slice", "MIG", "hidden slice", "hidden"}));
        const Device& slice = host.devices.at(1);
        QCOMPARE(slice.number("multiprocessors"), 32);
        VERIFY_CONTAINS(slice.text("uuid").value(), "MIG-c4c4");
        QCOMPARE(GpuMonitor(slice, testDriver()).read()[Sensor::MemoryTotal].value, 32768.0);
    }

    void withoutNvmlTheGpusRemain() {
        DriverLocation location = testDriver();
        location.nvmlLibrary = "libabsent.so.1";
        const LiveGpus gpus = enumerateGpus(location);
        VERIFY_CONTAINS(gpus.nvmlProblem.value(), "was not found");
        VERIFY_CONTAINS(errorOf([&] { GpuMonitor(gpus.withOrdinal(0), location); }), "was not found");
        qputenv("TEST_NVML_INIT_ERROR", "18");
        VERIFY_CONTAINS(testGpus("0").nvmlProblem.value(), "error 18");
    }

    void nvmlStartsOnlyOnceTheDriverHas() {
        qputenv("TEST_DRIVER_INIT_MS", "100");
        const auto driverStartsAt = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
        QVERIFY(!enumerateGpus(testDriver()).nvmlProblem);
        QVERIFY(testNvml().lastStart.load() >= driverStartsAt);
    }

    void aHangingNvmlIsLeftBehind() {
        DriverLocation location = testDriver();
        location.nvmlPatience = std::chrono::milliseconds(50);
        testNvml().hangs = true;
        const LiveGpus gpus = enumerateGpus(location);
        QCOMPARE(gpus.devices.size(), 1U);
        VERIFY_CONTAINS(gpus.nvmlProblem.value(), "did not answer");
        QTRY_COMPARE(testNvml().sessions.load(), 1);
    }

    void readingsSayWhyTheyAreAbsent() {
        const LiveGpus gpus = testGpus("01");
        const Reading full = GpuMonitor(gpus.withOrdinal(0), testDriver()).read();
        QCOMPARE(full[Sensor::Power].value, 250.5);
        QCOMPARE(full[Sensor::MemoryUsed].value, 1024.0);
        QCOMPARE(full.processes.value.value().at(0).id, 4242U);
        VERIFY_CONTAINS(throttleReasons(full.throttleMask.value.value()).at(0), "power limit");
        const GpuMonitor monitor(gpus.withOrdinal(1), testDriver());
        QVERIFY(!monitor.read()[Sensor::Power].value && !monitor.read().isGpuLost());
        QCOMPARE(monitor.read()[Sensor::Power].absence, Absence::Unsupported);
        testNvml().isLost = true;
        QVERIFY(monitor.read().isGpuLost());
    }

    void everyClockReasonHasWords() {
        COMPARE_TEXT(joined(throttleReasons(0x600), "; "), "the board's operating limit; the reliability policy");
        VERIFY_CONTAINS(throttleReasons(0x801).at(1), "newer than Warpfit (0x800)");
    }

    void anAmdGpuBehindLibcudaIsRefused() {
        const Run run = cli("show 0", {"TEST_DRIVER_GPUS=0", "TEST_DRIVER_NAME=AMD Radeon RX 7900 XTX [ZLUDA]"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.errors, "[ZLUDA]\" is an AMD GPU");
    }

    void aSnapshotLosesNothing() {
        qputenv("TEST_DRIVER_LAST_ATTRIBUTE", "201");
        Host host = testGpus("01hm").host();
        const Host read = readSnapshot(writeSnapshot(host));
        std::ranges::transform(host.devices, host.devices.begin(), &Device::asSaved);
        QVERIFY(read == host);
        VERIFY_CONTAINS(writeSnapshot(read), "\"attribute_201\": 201");
    }

    void theCommandLineSnapshotsAndCompares() {
        const Folder folder;
        const std::string text = cli("snapshot", {"TEST_DRIVER_GPUS=01", "TEST_DRIVER_LAST_ATTRIBUTE=201"}).output;
        const QString file = quotedPath(folder.write("node7.json", text));
        QCOMPARE(jsonOf(text)["format_version"], 2);
        COMPARE_TEXT(cli("get " + file + "#1 name").output, "NVIDIA H100 80GB HBM3\n");
        COMPARE_TEXT(cli("get " + file + " 201").output, "201\n");
        QCOMPARE(cliJson("show " + file)["source"], "file");
        VERIFY_CONTAINS(cli("compare " + file + " --format csv").output,
                        "global_memory_bytes,150109880320,85017493504");

        const std::string anonymous = cli("snapshot --anonymous", {"TEST_DRIVER_GPUS=0hm"}).output;
        QCOMPARE(jsonOf(anonymous)["host_name"], QJsonValue());
        QVERIFY(!contains(anonymous, "-serial") && !contains(anonymous, "uuid"));
        QCOMPARE(cli("snapshot", {"TEST_DRIVER_GPUS=", "TEST_NVML_INIT_ERROR=9"}).status, 3);
    }
};

QTEST_GUILESS_MAIN(NvmlTest)
#include "nvml_test.moc"
