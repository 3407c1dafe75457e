#include "tests/support/hosts.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/test_driver.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace {

/// Two sockets, each with a switch for two GPUs and a network card, as Linux shows them.
std::filesystem::path writeSysfs(const Folder& folder, const Host& host) {
    namespace fs = std::filesystem;
    const auto addDevice = [&folder](int socket, int port, const std::string& address, const char* kind) {
        const std::string root = "pci0000:" + std::to_string(80 + socket);
        const std::string place =
            "devices/" + root + "/0000:f0:00.0/0000:f1:00.0/0000:f2:0" + std::to_string(port) + ".0/" + address;
        for (const auto& [name, text] :
             {std::pair{"/numa_node", socket == 0 ? "0\n" : "1\n"}, std::pair{"/class", kind},
              std::pair{"/vendor", "0x10de\n"}, std::pair{"/local_cpulist", socket == 0 ? "0-15\n" : "16-31\n"}}) {
            std::ignore = folder.write(place + name, text);
        }
        fs::create_directories(folder.path("bus/pci/devices"));
        fs::create_directory_symlink(folder.path(place), folder.path("bus/pci/devices/" + address));
        return folder.path(place);
    };
    for (const Board& board : host.boards) {
        addDevice(board.ordinal / 2, board.ordinal % 2, lowerCase(board.text(Fact::PciAddress).value()), "0x030200\n");
    }
    addDevice(1, 3, "0000:ee:00.0", "0x030200\n");
    fs::create_directories(folder.path("class/infiniband/mlx5_0"));
    fs::create_directory_symlink(addDevice(1, 2, "0000:aa:00.0", "0x020700\n"),
                                 folder.path("class/infiniband/mlx5_0/device"));
    return folder.path("");
}

} // namespace

/// This computer's health and wiring, from the stand-in's machines.
class InspectionTest : public QObject {
    Q_OBJECT

private slots:
    void init() { resetTestDriver(); }

    void eachFaultGivesItsProblem_data() {
        QTest::addColumn<QByteArray>("machine");
        QTest::addColumn<QByteArray>("faults");
        QTest::addColumn<QString>("problems");
        const auto addRow = [](const QByteArray& machine, const QByteArray& faults, const char* problems) {
            QTest::newRow(machine + ' ' + faults) << machine << faults << problems;
        };
        for (const char* machine : {"server", "large", "workstation", "laptop"}) {
            addRow(machine, "", "");
        }
        addRow("server", "0:idle 1:olderrors 2:eccoff", "");
        addRow("server", "0:lost 1:reset 2:errors 3:recovery", "0 gpu_error, 1 gpu_error, 2 gpu_error, 3 gpu_error");
        addRow("server", "0:remapfailed 1:ecc 2:sram 3:remap",
               "0 memory_repair_failed, 1 ecc_uncorrectable, 2 ecc_uncorrectable, 3 memory_repair_pending");
        addRow("server", "1:link 4:nolinks 7:fabric", "1 nvlink_down, 4 nvlink_down, 7 nvlink_down");
        addRow("server", "0:brake 1:hot 2:heating 3:narrow 4:replays 5:idle 5:narrow 6:capped",
               "0 hardware_slowdown, 1 thermal_slowdown, 2 thermal_slowdown, 3 pcie_width, 4 pcie_width, 5 pcie_width, "
               "6 power_limit");
        addRow("workstation", "2:nolinks 3:nolinks", "");
        addRow("workstation", "0:link 1:link 2:lost 3:hot",
               "2 gpu_error, 0 nvlink_down, 1 nvlink_down, 3 thermal_slowdown");
        addRow(
            "workstation", "0:ecc 0:remap 1:remapfailed 2:brake 3:narrow 3:capped",
            "1 memory_repair_failed, 0 ecc_uncorrectable, 0 memory_repair_pending, 2 hardware_slowdown, 3 pcie_width, "
            "3 power_limit");
        addRow("laptop", "0:idle", "");
        addRow("laptop", "0:hot 0:brake 0:narrow 0:capped",
               "0 hardware_slowdown, 0 thermal_slowdown, 0 pcie_width, 0 power_limit");
        addRow("laptop", "0:lost", "0 gpu_error");
    }

    void eachFaultGivesItsProblem() {
        QFETCH(const QByteArray, machine);
        QFETCH(const QByteArray, faults);
        const Host host = testMachine(machine, faults).host();
        const Health health = judgeHost(host);
        QTEST(problemsIn(health), "problems");
        QVERIFY(health.isComplete() || problemsIn(health).contains("gpu_error"));
        const Host saved = readSnapshot(writeSnapshot(host));
        QVERIFY(saved.boards == host.boards && saved.wiring == host.wiring &&
                saved.driverProblem == host.driverProblem);
    }

    void pathsHaveTheRatesThatWereRead() {
        const Host server = testMachine("server", "6:link").host();
        QVERIFY(planWiring(server).hasNvSwitch);
        QCOMPARE(pathBetween(server, 0, 7).peakBytesPerSecond, 18 * 26'562'000'000);
        COMPARE_TEXT(pathBetween(server, 6, 1).text,
                     "GPU 6 to GPU 1: NV17, over 17 NVLinks through NVSwitch. At most 452 GB/s each way.");
        const Host workstation = testMachine("workstation", "3:narrow").host();
        COMPARE_TEXT(pathBetween(workstation, 0, 1).kind, "NV4");
        COMPARE_TEXT(pathBetween(workstation, 1, 2).kind, "SYS");
        VERIFY_CONTAINS(pathBetween(workstation, 1, 2).text, "31.5 GB/s");
        VERIFY_CONTAINS(pathBetween(workstation, 1, 3).text, "7.9 GB/s");
    }

    void linuxGivesTheNodesAndTheNetworkCards() {
        const Folder folder;
        DriverLocation location = testDriver();
        location.sysfs = writeSysfs(folder, testMachine("workstation").host());
        const Health health = judgeHost(testMachine("workstation", "", location).host());
        COMPARE_TEXT(joined(wiringInWords(health.host), "\n"), "NUMA node 0, CPUs 0-15: GPU 0, GPU 1.\n"
                                                               "NUMA node 1, CPUs 16-31: [GPUs 2 and 3 + mlx5_0].\n"
                                                               "What is in brackets shares a PCIe switch.\n"
                                                               "NVLink: NV4 between 0–1, 2–3.");
        QCOMPARE(health.host.wiring.nics.at(0).routes.at(0), PcieRoute::System);
        VERIFY_CONTAINS(health.notes.at(0).text, "The PCI bus has 5 GPUs");
        QVERIFY(health.problems.empty());
    }

    void theOddGpuIsPointedOut() {
        const Health health = judgeHost(testMachine("server", "2:eccoff").host());
        COMPARE_TEXT(health.notes.at(0).message(), "GPU 2: ECC enabled: No, where GPUs 0, 1 and 3–7 have Yes.");
        VERIFY_CONTAINS(health.notChecked.at(0).message, "ECC errors of GPU 2: ECC is off");
    }

    void aHungGpuHidesNoOther() {
        DriverLocation location = testDriver();
        location.nvmlPatience = std::chrono::seconds(3);
        testNvml().hungSlot = 2;
        const Health health = judgeHost(testMachine("workstation", "3:hot", location).host());
        COMPARE_TEXT(problemsIn(health), "2 gpu_error, 3 thermal_slowdown");
        VERIFY_CONTAINS(health.problems.at(0).evidence, "did not answer within 1.5 s");
    }

    void theCommandEndsBesideAGpuThatNeverAnswers() {
        const Run run = cli("host --timeout 1 --fail-on gpu_error", {"TEST_MACHINE=server", "TEST_FAULTS=5:hung"});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.output, "GPU 5: It did not answer within 1 s");
    }

    void aDriverThatHangsIsAProblemOfTheHost() {
        DriverLocation location = testDriver();
        location.nvmlPatience = std::chrono::milliseconds(200);
        testNvml().hangs = true;
        const Health health = judgeHost(testMachine("laptop", "", location).host());
        COMPARE_TEXT(problemsIn(health), "host gpu_error");
        QVERIFY(!health.isComplete());
    }

    void theGatePassesOnlyOnWhatWasRead() {
        const auto statusOf = [](const char* codes, const QString& more) {
            return cli(QString("host --fail-on ") + codes, QStringList{"TEST_MACHINE=server", more}).status;
        };
        QCOMPARE(statusOf("any", "TEST_FAULTS="), 0);
        QCOMPARE(statusOf("any", "TEST_MACHINE=laptop"), 0);
        QCOMPARE(statusOf("any", "TEST_FAULTS=3:capped"), 1);
        QCOMPARE(statusOf("pcie_width,nvlink_down", "TEST_FAULTS=3:capped"), 0);
        QCOMPARE(statusOf("pcie_width", "TEST_FAULTS=3:lost"), 2);
        QCOMPARE(statusOf("any", "TEST_FAULTS=3:eccdenied"), 2);
        QCOMPARE(statusOf("any", "TEST_NVML_INIT_ERROR=18"), 2);
        QCOMPARE(statusOf("nvlink_down", "TEST_DRIVER_INIT_ERROR=802"), 1);
        QCOMPARE(statusOf("any", "TEST_DRIVER_INIT_ERROR=999"), 1);
        QCOMPARE(statusOf("heat", "TEST_FAULTS="), 2);
        QCOMPARE(cli("host", {"TEST_DRIVER_GPUS=", "TEST_NVML_INIT_ERROR=9"}).status, 3);
    }

    void serialNumbersComeOnlyIfAskedFor() {
        for (const QString format : {"markdown", "json"}) {
            const std::string plain = cli("host --format " + format, {"TEST_MACHINE=laptop"}).output;
            QVERIFY(contains(plain, "4070") && !containsAny(plain, {"0-serial", "GPU-a0"}));
            const std::string asked = cli("host --serials --format " + format, {"TEST_MACHINE=laptop"}).output;
            QVERIFY(contains(asked, "0-serial") && contains(asked, "GPU-a0"));
        }
    }

    void aFolderHasItsSickNodesFirst() {
        const Folder folder;
        for (const auto& [name, faults] :
             {std::pair{"a", ""}, std::pair{"b", "7:denied"}, std::pair{"c", "1:hot"}, std::pair{"d", ""}}) {
            Host host = testMachine("server", faults).host();
            host.name = name;
            std::ignore = folder.write(std::string(name) + ".json", writeSnapshot(host));
        }
        const QString command = "host --fail-on pcie_width " + quotedPath(folder.path(""));
        QStringList names;
        for (const QJsonValue host : cliJson(command)["hosts"].toArray()) {
            names << host["name"].toString();
        }
        COMPARE_TEXT(names.join(' '), "c b a d");
        VERIFY_CONTAINS(cli(command).output, "It has 7 GPUs, where most hosts with this model have 8.");
        QCOMPARE(cli(command).status, 0);
        std::ignore = folder.write("e.json", "");
        QCOMPARE(cli(command).status, 2);
        VERIFY_CONTAINS(cli(command).output, "e.json: it is empty");
    }
};

QTEST_GUILESS_MAIN(InspectionTest)
#include "inspection_test.moc"
