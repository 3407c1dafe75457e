#include "tests/support/hosts.hpp"
#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/support/text.hpp"

#include <QRegularExpression>

using namespace warpfit;
using namespace warpfit::test;

namespace {

std::string edited(const std::string& text, const QString& pattern, const QString& replacement) {
    return asQString(text)
        .replace(QRegularExpression(pattern, QRegularExpression::MultilineOption), replacement)
        .toStdString();
}

Health healthOf(const std::string& text) {
    return hostsOfTexts({text}).hosts.at(0);
}

/// What must survive a terminal or a chat window.
QString essenceOf(const std::string& text) {
    const HostList list = hostsOfTexts({text});
    const Health& health = list.hosts.at(0);
    QString essence =
        QString("%1 hosts, %2 GPUs: %3;").arg(list.hosts.size()).arg(health.host.boards.size()).arg(problemsIn(health));
    for (const auto& [pair, link] : health.host.wiring.links) {
        essence += ' ' + asQString(link.kind());
    }
    return essence;
}

std::string linksOf(const std::string& name, int gpus, int active, int inactive, const std::string& rate = "26.562") {
    std::string text;
    for (int gpu = 0; gpu < gpus; ++gpu) {
        text += "GPU " + std::to_string(gpu) + ": " + name + " (UUID: GPU-" + std::to_string(gpu) + ")\n";
        for (int link = 0; link < active + inactive; ++link) {
            text += "\t Link " + std::to_string(link) + ": " + (link < active ? rate + " GB/s\n" : "<inactive>\n");
        }
    }
    return text;
}

} // namespace

/// Health and wiring from what nvidia-smi prints, and pasted errors of CUDA.
class PastedHostsTest : public QObject {
    Q_OBJECT

private slots:
    void eachSampleGivesItsProblemsAndLinks_data() {
        QTest::addColumn<QString>("folder");
        QTest::newRow("own") << asQString(dataFile("hosts").string());
        QTest::newRow("shared") << asQString(sharedFile("samples/hosts").string());
    }

    void eachSampleGivesItsProblemsAndLinks() {
        QFETCH(const QString, folder);
        if (!QFile::exists(folder)) {
            QSKIP("needs ../shared");
        }
        const QJsonObject expected = jsonOf(contentsOf(folder.toStdString() + "/expected.json"));
        QVERIFY(expected.size() > 15);
        for (const QString& name : expected.keys()) {
            const HostList list = hostsOfTexts({contentsOf((folder + '/' + name).toStdString())});
            const Host& host = list.hosts.at(0).host;
            QStringList problems;
            for (const QJsonValue problem : expected[name]["problems"].toArray()) {
                problems << QString::number(problem["gpu"].toInt()) + ' ' + problem["code"].toString();
            }
            COMPARE_TEXT(name + problemsIn(list.hosts.at(0)), name + problems.join(", "));
            QVERIFY2(list.hosts.size() == 1 && std::ssize(host.boards) == expected[name]["gpus"].toInt(),
                     qPrintable(name));
            const QJsonObject links = expected[name]["links"].toObject();
            for (const QString& pair : links.keys()) {
                COMPARE_TEXT(pathBetween(host, pair[0].digitValue(), pair[2].digitValue()).kind,
                             links[pair].toString());
            }
            const QJsonObject nodes = expected[name]["numa"].toObject();
            for (const QString& gpu : nodes.keys()) {
                QCOMPARE(host.board(gpu.toInt())->number(Fact::NumaNode), nodes[gpu].toInt());
            }
        }
    }

    void theWayOfPastingChangesNothing_data() {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("replacement");
        QTest::newRow("blanks folded") << "[ \t]+" << " ";
        QTest::newRow("tabs dropped") << "\t" << "";
        QTest::newRow("no-break spaces") << " " << "\u00A0";
        QTest::newRow("quoted") << "^" << "> ";
        QTest::newRow("double-spaced") << "\n" << "\r\n\r\n";
        QTest::newRow("escapes eaten") << "\x1B" << "";
        QTest::newRow("tags eaten") << "<inactive>" << "";
        QTest::newRow("tags escaped") << "<inactive>" << "&lt;inactive&gt;";
        QTest::newRow("as a Markdown table") << "\t(?! Link)" << " | ";
        QTest::newRow("wrapped") << "^((?:\t|GPU|NIC|mlx| +GPU0)[^:\n]{59})(?=[^:\n]+$)" << "\\1\n";
        QTest::newRow("an old driver's words") << "Clocks Event Reasons" << "Clocks Throttle Reasons";
    }

    void theWayOfPastingChangesNothing() {
        QFETCH(const QString, pattern);
        QFETCH(const QString, replacement);
        for (const auto& entry : std::filesystem::directory_iterator(dataFile("hosts"))) {
            if (const std::string text = contentsOf(entry.path()); entry.path().extension() == ".txt") {
                const QString name = asQString(entry.path().filename().string());
                QCOMPARE(name + essenceOf(edited(text, pattern, replacement)), name + essenceOf(text));
            }
        }
    }

    void aTextCutAnywhereRaisesNoFalseAlarm() {
        for (const std::string& text :
             {hostText("q-healthy-laptop-x8"), hostText("topo-8-nvswitch"), linksOf("NVIDIA H200", 2, 18, 0)}) {
            for (std::size_t length = text.size() / 8; length < text.size(); length += 7) {
                std::ignore = errorOf([&] {
                    const Health health = healthOf(text.substr(0, length));
                    QVERIFY2(health.problems.empty(), text.substr(0, length).c_str());
                });
            }
        }
        const std::string sick = hostText("q-ecc-remap-pending");
        const Health cut = healthOf(sick.substr(0, sick.find("DRAM Uncorrectable            : 3")));
        COMPARE_TEXT(cut.verdict(), "No problem found, but not all was checked");
        VERIFY_CONTAINS(cut.notChecked.at(0).message, "announces 4 GPUs and describes 3");
    }

    void otherDriversFormsAreJudged_data() {
        QTest::addColumn<QString>("lines");
        QTest::addColumn<QString>("problems");
        QTest::newRow("double-bit errors")
            << "ECC Errors\nVolatile\nSingle Bit\nTotal : 9\nDouble Bit\nDevice Memory : 2\nTotal : 2"
            << "0 ecc_uncorrectable";
        QTest::newRow("old ones")
            << "Volatile\nSingle Bit\nTotal : 9\nDouble Bit\nTotal : 0\nAggregate\nDouble Bit\nTotal : 2" << "";
        QTest::newRow("SRAM") << "Volatile\nSRAM Uncorrectable Parity : 1\nDRAM Uncorrectable : 0"
                              << "0 ecc_uncorrectable";
        QTest::newRow("retirement") << "Retired Pages\nDouble Bit ECC : 1\nPending : Yes" << "0 memory_repair_pending";
        QTest::newRow("a channel") << "Channel Repair Pending : Yes" << "0 memory_repair_pending";
        QTest::newRow("unrepairable") << "Unrepairable Memory : Yes" << "0 memory_repair_failed";
        QTest::newRow("reset status") << "GPU Reset Status\nReset Required : No\nDrain and Reset Recommended : Yes"
                                      << "0 gpu_error";
        QTest::newRow("one broken sensor") << "Fan Speed : Unknown Error\nGPU Current Temp : 40 C" << "";
        QTest::newRow("many") << "Fan Speed : Unknown Error\nGPU Current Temp : Unknown Error" << "0 gpu_error";
        QTest::newRow("an unsplit reason") << "Clocks Throttle Reasons\nHW Slowdown : Active" << "0 hardware_slowdown";
        QTest::newRow("a failed fabric") << "Fabric\nState : Completed\nStatus : Insufficient Resources"
                                         << "0 nvlink_down";
        QTest::newRow("an unhealthy route") << "Health\nSummary : N/A\nRoute Unhealthy : True" << "0 nvlink_down";
        QTest::newRow("tight colons") << "Remapped Rows\nPending: Yes" << "0 memory_repair_pending";
        QTest::newRow("no fabric yet") << "Fabric\nState : Not Started\nStatus : N/A" << "0 nvlink_down";
        QTest::newRow("a request above the limit")
            << "Current Power Limit : 300.00 W\nRequested Power Limit : 200.00 W\nDefault Power Limit : 300.00 W" << "";
        QTest::newRow("XML")
            << "<clocks_event_reason_sw_thermal_slowdown>Active</"
               "clocks_event_reason_sw_thermal_slowdown>\n<volatile>\n<dram_uncorrectable>1</dram_uncorrectable>"
            << "0 ecc_uncorrectable, 0 thermal_slowdown";
        QTest::newRow("a lost GPU before it")
            << "Unable to determine the device handle for GPU 0000:0F:00.0: GPU is lost.  Reboot the system"
            << "0 gpu_error";
        QTest::newRow("and one after") << "Unable to determine the device handle for GPU0000:3F:00.0: Unknown Error"
                                       << "1 gpu_error";
    }

    void otherDriversFormsAreJudged() {
        QFETCH(const QString, lines);
        QTEST(problemsIn(
                  healthOf("GPU 00000000:18:00.0\nProduct Name : Tesla V100-PCIE-32GB\n" + lines.toStdString() + '\n')),
              "problems");
    }

    void columnsOfAQueryAreJudgedToo() {
        COMPARE_TEXT(
            problemsIn(healthOf(
                "index, name, clocks_throttle_reasons.hw_thermal_slowdown, ecc.errors.uncorrected.volatile.total\n"
                "0, NVIDIA A10, Not Active, 0\n1, NVIDIA A10, Active, 2\n")),
            "1 ecc_uncorrectable, 1 thermal_slowdown");
    }

    void countersAreJudgedByTheirRise() {
        const std::string first = hostText("q-healthy-laptop-x8");
        const auto withReplays = [&first](int count) {
            return edited(first, "(Replays Since Reset +: )\\d+", "\\1 " + QString::number(count));
        };
        QVERIFY(healthOf(withReplays(5000)).problems.empty());
        QVERIFY(healthOf(withReplays(50) + withReplays(51)).problems.empty());
        COMPARE_TEXT(problemsIn(healthOf(withReplays(50) + withReplays(51) + withReplays(53))), "0 pcie_width");
        COMPARE_TEXT(problemsIn(hostsOfTexts({withReplays(50), withReplays(900)}).hosts.at(0)), "0 pcie_width");
    }

    void linksThatAModelDoesNotUseAreNotDown() {
        COMPARE_TEXT(problemsIn(healthOf(linksOf("NVIDIA H100 NVL", 2, 12, 6))), "");
        COMPARE_TEXT(problemsIn(healthOf(linksOf("NVIDIA H800", 2, 8, 10))), "");
        COMPARE_TEXT(problemsIn(healthOf(linksOf("NVIDIA H200", 2, 17, 1))), "0 nvlink_down, 1 nvlink_down");
        COMPARE_TEXT(problemsIn(healthOf(linksOf("NVIDIA B200", 1, 17, 1, "53.125"))), "0 nvlink_down");
        const std::string weak =
            edited(edited(hostText("topo-8-nvswitch"), "^(GPU\\d(\t[^\t]+){3}\t)NV18", "\\1NV16"), "^GPU3\t[^P]*",
                   "GPU3\tNV16\tNV16\tNV16\t X \tNV16\tNV16\tNV16\tNV16\tNODE\tNODE\tNODE\t");
        COMPARE_TEXT(problemsIn(healthOf(weak)), "3 nvlink_down");
    }

    void outputsOfOneHostJoin() {
        const std::string topology = hostText("topo-8-nvswitch");
        const std::string links = hostText("nvlink-one-gpu-all-inactive");
        VERIFY_CONTAINS(pathBetween(healthOf(topology).host, 0, 1).text, "rate was not read");
        for (const std::vector<std::string>& texts :
             {std::vector{topology, links}, {links, topology}, {links + topology}, {topology + links}}) {
            const HostList list = hostsOfTexts(texts);
            QCOMPARE(list.hosts.size(), 1U);
            COMPARE_TEXT(problemsIn(list.hosts.at(0)), "5 nvlink_down");
            VERIFY_CONTAINS(pathBetween(list.hosts.at(0).host, 0, 1).text, "478 GB/s");
            QCOMPARE(list.hosts.at(0).host.devices.size(), 8U);
        }
        const std::string ecc = "GPU 00000000:18:00.0\nVolatile\nDRAM Uncorrectable : 1\nGPU "
                                "00000000:2A:00.0\nVolatile\nDRAM Uncorrectable : 0\n";
        COMPARE_TEXT(problemsIn(hostsOfTexts({hostText("q-power-limit"), ecc}).hosts.at(0)),
                     "0 ecc_uncorrectable, 0 power_limit, 1 power_limit");
    }

    void twoNodesStayTwoAndHideNothing() {
        const std::string sick = hostText("table-ecc");
        const std::string well = edited(sick, " 4 \\|$", " 0 |");
        const HostList list = hostsOfTexts({well, sick});
        QCOMPARE(list.hosts.size(), 2U);
        COMPARE_TEXT(list.hosts.at(0).host.label() + problemsIn(list.hosts.at(0)).toStdString(),
                     "text11 ecc_uncorrectable");
        COMPARE_TEXT(problemsIn(healthOf(well + sick + well)), "1 ecc_uncorrectable");
        QCOMPARE(hostsOfTexts({sick, hostText("topo-8-nvswitch")}).hosts.size(), 2U);
    }

    void nodesInOneTextAreToldApart() {
        const std::string sick = edited(hostText("q-pcie-x4"), "GPU-[-0-9a-f]+", "GPU-xxxx");
        const std::string well = edited(sick, ": 4x", ": 16x");
        COMPARE_TEXT(problemsIn(hostsOfTexts({sick + well}).hosts.at(0)), "2 pcie_width");
        const std::string lost = "Unable to determine the device handle for GPU0000:2A:00.0: Unknown Error\n";
        const std::string afterPrompts = "root@node1:~# nvidia-smi\n" + lost + "[me@node2 ~]$ nvidia-smi -q\n" + well;
        const std::string fromPdsh = edited(well, "^(?!\\z)", "node2: ") + "node1: " + lost;
        for (const std::string& text : {afterPrompts, fromPdsh}) {
            const HostList list = hostsOfTexts({text});
            COMPARE_TEXT(list.hosts.at(0).host.label() + ": " + problemsIn(list.hosts.at(0)).toStdString(),
                         "node1: 0 gpu_error");
            COMPARE_TEXT(list.hosts.at(1).host.label() + problemsIn(list.hosts.at(1)).toStdString(), "node2");
        }
    }

    void aFolderJoinsOnlyTheFilesOfOneNode() {
        const Folder folder;
        for (const char* name : {"a/topo.txt", "node1-topo.txt", "node3.txt"}) {
            std::ignore = folder.write(name, hostText("topo-8-nvswitch"));
        }
        for (const char* name : {"a/links.txt", "node1-links.txt", "node2.txt"}) {
            std::ignore = folder.write(name, linksOf("NVIDIA H200", 8, 18, 0));
        }
        std::ignore =
            folder.write("node4.txt", "Unable to determine the device handle for GPU 0000:2A:00.0: GPU is lost\n");
        QStringList rows;
        for (const Health& health : hostsIn(openFiles(std::array{Source(FileSource{folder.path("")})})).hosts) {
            rows << asQString(health.host.label()) + ' ' + QString::number(health.host.outputs.size());
        }
        QCOMPARE(rows.takeFirst(), "node4.txt 0");
        rows.sort();
        QCOMPARE(rows, (QStringList{"links.txt 2", "node1-links.txt 2", "node2.txt 1", "node3.txt 1"}));
    }

    void aRemedyNeverNamesAGpuByAGuessedNumber() {
        const Health health = healthOf("Attached GPUs : 4\nGPU 00000000:3A:00.0\nVolatile\nDRAM Uncorrectable : 3\n");
        VERIFY_CONTAINS(health.problems.at(0).message(), "nvidia-smi -r -i 0000:3A:00.0");
        const std::string table = hostText("table-lost-gpu");
        VERIFY_CONTAINS(healthOf(table.substr(table.find('\n'))).notChecked.at(0).message, "GPU 1 is not listed");
    }

    void theMatrixIsHeldAgainstTheModel() {
        const std::string names = linksOf("NVIDIA H200", 8, 0, 0);
        const std::string topology = hostText("topo-8-nvswitch");
        QVERIFY(healthOf(names + topology).problems.empty());
        VERIFY_CONTAINS(healthOf(names + edited(topology, "NV18", "NV12")).problems.at(7).evidence,
                        "where its model has 18");
        VERIFY_CONTAINS(healthOf(names + edited(topology, "NV18", "SYS")).problems.at(7).evidence, "no NVLink");
    }

    void aWrappedMatrixKeepsItsNodes() {
        for (int width = 60; width < 125; ++width) {
            const std::string wrapped = edited(hostText("topo-8-pcie-spaces"), QString("(.{%1})").arg(width), "\\1\n");
            for (const std::string& text : {wrapped, edited(wrapped, " +$", "")}) {
                const Board board = healthOf(text).host.boards.at(5);
                COMPARE_TEXT(board.text(Fact::CpuAffinity).value_or("") + ' ' +
                                 board.text(Fact::NumaNode).value_or("") + ' ' + std::to_string(width),
                             "48-95,144-191 1 " + std::to_string(width));
            }
        }
    }

    void aGateDoesNotPassOnWhatAPasteLacks() {
        const auto statusOf = [](const char* name, const char* codes) {
            return cli(QString("host - --fail-on ") + codes, {}, QByteArray::fromStdString(hostText(name))).status;
        };
        QCOMPARE(statusOf("q-healthy-laptop-x8", "any"), 0);
        QCOMPARE(statusOf("q-healthy-power-cap-old-errors", "ecc_uncorrectable,power_limit"), 0);
        QCOMPARE(statusOf("q-healthy-power-cap-old-errors", "nvlink_down"), 2);
        QCOMPARE(statusOf("table-ecc", "power_limit"), 2);
        QCOMPARE(statusOf("table-ecc", "any"), 1);
        QCOMPARE(statusOf("topo-8-pcie-spaces", "any"), 2);
        QCOMPARE(cli("require - 7.0", {}, QByteArray::fromStdString(hostText("topo-8-pcie-spaces"))).status, 2);
    }

    void aSnapshotOfTheFirstVersionGivesWhatItHas() {
        const std::string old = edited(contentsOf(dataFile("snapshot-v1.json")), "\"properties\": \\{",
                                       R"("properties": {"nvlinks": 18, "nvlinks_active": 17,)");
        VERIFY_CONTAINS(problemsIn(healthOf(old)), "0 nvlink_down");
        QVERIFY(!healthOf(contentsOf(dataFile("snapshot-v1.json"))).isComplete());
        COMPARE_TEXT(problemsIn(healthOf(contentsOf(dataFile("snapshot-v2.json")))), "1 gpu_error, 3 pcie_width");
    }

    void anErrorIsCheckedAgainstTheGpu_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("gpu");
        QTest::addColumn<QString>("words");
        QTest::newRow("802") << "error-802" << "H100" << "need Fabric Manager";
        QTest::newRow("802 on a card") << "error-802" << "4090" << "not made for NVSwitch";
        QTest::newRow("PTX") << "unsupported-ptx" << "H100"
                             << "supports CUDA 13.0, and the program was built with 13.2. That needs driver 595";
        QTest::newRow("configuration") << "invalid-configuration" << "T4" << "but only 65,535 along y and z";
        QTest::newRow("cooperative") << "cooperative-too-large" << "H100" << "1,056 blocks of 256";
        QTest::newRow("cooperative on a slice") << "cooperative-too-large" << "H100 MIG 1g.10gb" << "128 blocks of 256";
    }

    void anErrorIsCheckedAgainstTheGpu() {
        QFETCH(const QString, name);
        QFETCH(const QString, gpu);
        QFETCH(const QString, words);
        const std::string text = contentsOf(dataFile("pastes/" + name.toStdString() + ".txt"));
        const HostList list = hostsOfTexts({text});
        QCOMPARE(list.errors.size(), 1U);
        VERIFY_CONTAINS(reportText(hostReport(list, {.device = catalogDevice(gpu.toStdString())}), Format::Text),
                        words);
        QCOMPARE(hostsOfTexts({edited(text, "(.{17})", "\\1\n")}).errors.at(0).kind, list.errors.at(0).kind);
        QCOMPARE(cli("host - --fail-on any", {}, QByteArray::fromStdString(text)).status, 2);
    }

    void aHostBearsAnErrorOut() {
        const HostList list =
            hostsOfTexts({contentsOf(dataFile("pastes/error-802.txt")), hostText("q-fabric-not-ready")});
        VERIFY_CONTAINS(list.explainErrors().at(0).checks.back(),
                        "has a problem that fits. GPU 0: Its NVLink fabric is not ready");
    }

    void everyErrorIsKnownByItsOwnWordsAndNoOthers() {
        for (const KnownCudaError& known : knownCudaErrors()) {
            const auto kind = static_cast<std::size_t>(&known - knownCudaErrors().data());
            QVERIFY2(cudaErrorKindsIn("RuntimeError: CUDA error: " + std::string(known.text)) == std::vector{kind},
                     known.text.data());
            for (const char* gpu : {"H100", "sm_75", "sm_20"}) {
                VERIFY_CONTAINS(explainError({kind}, {catalogDevice(gpu), Launch()}).oneLine(), known.nextStep);
            }
        }
        for (const char* text :
             {"CUDA error 802", "cuInit returned 802\n", "CUDA error: 802 (system not yet initialized)"}) {
            QCOMPARE(cudaErrorKindsIn(text), cudaErrorKindsIn("cudaErrorSystemNotReady"));
        }
        QVERIFY(cudaErrorKindsIn("CUDA error 8021, and HTTP error 802").empty());
        for (const char* text : {"Triton Error [CUDA]: out of memory", "NCCL WARN Cuda failure 'invalid argument'",
                                 "failed to initialize CUDA: unknown error", "CUDA out of memory. Tried to allocate"}) {
            QCOMPARE(cudaErrorKindsIn(text).size(), 1U);
        }
        QVERIFY(cudaErrorKindsIn("ld: out of memory\nopen: Invalid argument\nssh: unknown error").empty());
    }
};

QTEST_GUILESS_MAIN(PastedHostsTest)
#include "pasted_hosts_test.moc"
