#include "tests/support/programs.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/support/text.hpp"

#include <QRegularExpression>

using namespace warpfit;
using namespace warpfit::test;
namespace fs = std::filesystem;

namespace {

std::string filtered(const QString& program, const QStringList& arguments, const std::string& text) {
    return runProgram(program, arguments, {}, QByteArray::fromStdString(text)).output;
}

std::string withPrefix(const std::string& prefix, const std::string& text) {
    return prefix + replaced(text, "\n", '\n' + prefix);
}

} // namespace

/// Logs, profiles and folders as they reach users' disks.
class SavedFormsTest : public QObject {
    Q_OBJECT

    std::string m_details = contentsOf(dataFile("zoo-h200-details.csv"));
    std::string m_raw = contentsOf(dataFile("zoo-h200-raw.csv"));
    std::string m_log =
        contentsOf(dataFile("linked.log")) + contentsOf(dataFile("zoo-sm90-cuda12.log")) +
        logOf("_ZN7cutlass6KernelINS_4gemm6kernel4GemmINS1_11threadblock12MmaFunctionedILi1EEEEEEEvNT_6ParamsE", 128,
              64);

    static std::vector<Record> listedRows(const std::string& bytes) {
        return records(reportText(kernelReport(kernelListOf(openText(bytes))), Format::Csv));
    }

private slots:
    void wrappedLogsReadLikeWholeOnes() {
        const auto expected = openText(m_log).kernels;
        QCOMPARE(expected.size(), 12U);
        for (int width = 50; width <= 130; ++width) {
            for (const char* mode : {"-w", "-sw"}) {
                const std::string wrapped = filtered("fold", {mode + QString::number(width)}, m_log);
                const OpenedFile file = openText(wrapped);
                QVERIFY2(file.kernels == expected && file.gaps.empty(), qPrintable(mode + QString::number(width)));
            }
        }
    }

    void figuresThatLostTheirLineAreAGap() {
        const std::string log = logOf("k", 32) + "Building the next file\n, 45568 bytes smem\n";
        VERIFY_CONTAINS(openText(log).gaps.at(0), "cut short or garbled");
    }

    void ranksOfOneLogAreKeptApart() {
        const QStringList first = asQString(logOf("a", 32)).split('\n');
        const QStringList second = asQString(logOf("b", 64)).split('\n');
        QString log;
        for (int line = 0; line < 4; ++line) {
            log += "0: " + first[line] + "\n1: " + second[line] + '\n';
        }
        const OpenedFile file = openText(log.toStdString());
        QCOMPARE(kernelNamed(file.kernels, "b").registers, 64);
        QVERIFY(file.warnings.empty());
    }

    void calleesSpillsAreInJsonAndCsv() {
        const QByteArray log = QByteArray::fromStdString(logOf("k", 32, 8)) +
                               "ptxas info : Function properties for f\n"
                               "    0 bytes stack frame, 40 bytes spill stores, 40 bytes spill loads\n";
        const QJsonValue kernel = cliJson("kernels -", {}, log).value("kernels")[0];
        QCOMPARE(kernel["spill_store_bytes"], 8);
        QCOMPARE(kernel["callee_spill_store_bytes"], 40);
        COMPARE_TEXT(records(cli("kernels - --format csv", {}, log).output).at(0).at("callee_spill_store_bytes"), "40");
    }

    void packedFilesReadLikePlainOnes() {
        for (const std::string& bytes : {m_log, m_raw, contentsOf(dataFile("zoo-lz4.fatbin"))}) {
            for (const char* packer : {"gzip", "zstd"}) {
                const std::string half = filtered(packer, {}, bytes.substr(0, 1000));
                const std::string joined = half + filtered(packer, {}, bytes.substr(1000));
                QVERIFY(listedRows(joined) == listedRows(bytes));
                VERIFY_CONTAINS(errorOf([&] { openText(joined.substr(0, joined.size() - 9)); }), "cut short");
                // Both formats end with a check of what they hold.
                std::string damaged = joined;
                damaged.back() ^= 1;
                VERIFY_CONTAINS(errorOf([&] { openText(damaged); }), "corrupt");
            }
        }
    }

    void profilesWithPrefixesReadLikeCleanOnes() {
        for (const std::string& clean : {m_details, m_raw}) {
            for (const char* prefix : {"0: ", "> ", "2026-01-02T03:04:05Z ", "[rank0]:", "job\tstep\tINFO, again: "}) {
                QVERIFY2(listedRows(withPrefix(prefix, "starting \"up\n" + clean)) == listedRows(clean), prefix);
            }
        }
    }

    void joinedProfilesKeepEveryLaunch() {
        const auto details = listedRows(m_details);
        const auto raw = listedRows(m_raw);
        const auto joined =
            listedRows(m_details + m_details + m_raw + m_details + m_details.substr(m_details.find("\n\"0\"")));
        QCOMPARE(joined.size(), 40U);
        for (std::size_t i = 0; i < joined.size(); ++i) {
            QVERIFY(joined[i] == (i / 8 == 2 ? raw : details)[i % 8]);
        }
        std::string ranks;
        for (const std::string_view line : split(m_details, "\n")) {
            ranks += "0: " + std::string(line) + "\n1: " + std::string(line) + '\n';
        }
        QCOMPARE(listedRows(ranks).size(), 16U);
    }

    void aSpreadsheetsNumbersLoseOnlyThemselves() {
        const QString rounded = asQString(m_raw).replace(QRegularExpression("150,?109,?880,?320"), "1.50110E+11");
        const OpenedFile file = openText(rounded.toStdString());
        QCOMPARE(file.singleLaunches.size(), 8U);
        QCOMPARE(file.devices.at(0).number("multiprocessors"), 132);
        QVERIFY(!file.devices.at(0).get("global_memory_bytes"));
        VERIFY_CONTAINS(file.warnings.at(0), "1.50110E+11");
    }

    void anUnreadableCapabilityIsNamed() {
        for (const std::string cell : {"09.01.2026", "9-Jan", "", "45900"}) {
            const OpenedFile file = openText(replaced(m_details, "\"9.0\"", '"' + cell + '"'));
            VERIFY_CONTAINS(file.errors.at(0), "the CC cell \"" + cell + '"');
            QVERIFY(listedRows(replaced(m_raw, "\"9.0\"", '"' + cell + '"')) == listedRows(m_raw));
        }
    }

    void aCutProfileSaysSo() {
        for (const std::string& clean : {m_details, m_raw}) {
            VERIFY_CONTAINS(joined(openText(clean.substr(0, clean.rfind("clustered") + 20)).errors, ""), "cut short");
        }
    }

    void foldersFollowLinksOnce() {
        const Folder folder;
        const auto root = folder.write("root/a.log", logOf("a", 32)).parent_path();
        fs::create_directory_symlink(folder.write("elsewhere/b.log", logOf("b", 32)).parent_path(), root / "linked");
        fs::create_directory_symlink(root, root / "again");
        fs::create_directory_symlink(folder.write("above.log", logOf("c", 32)).parent_path(), root / "up");
        fs::create_symlink("a.log", root / "0.log");
        const OpenedFile file = openFile(root);
        QCOMPARE(file.kernels.size(), 2U);
        COMPARE_TEXT(file.kernels[0].file, (root / "a.log").string());
        COMPARE_TEXT(file.kernels[1].symbol, "b");
        QVERIFY(file.warnings.empty());
    }

    void aLogPastTheLimitIsNamedInAFolder() {
        const Folder folder;
        std::ignore = folder.write("a.log", logOf("a", 32));
        fs::resize_file(folder.write("huge.log", std::string(5000, 'x')), std::uint64_t{3} << 30U);
        VERIFY_CONTAINS(openFile(folder.path("")).gaps.at(0), "huge.log: it has more than the limit");
    }

    void tritonsKeysCountOnlyBesideACubin() {
        const Folder folder;
        const std::string other = R"({"num_warps": [4, 8], "shared": true})";
        std::ignore = folder.write("tuning.json", other);
        std::ignore = folder.write("k.cubin", contentsOf(dataFile("triton/row_sum.cubin")));
        QVERIFY(openFile(folder.path("")).errors.empty());
        std::ignore = folder.write("k.json", other);
        VERIFY_CONTAINS(openFile(folder.path("")).errors.at(0), "k.json: \"num_warps\"");
    }

    void messagesThatAreLeftOutAreCounted() {
        const Folder folder;
        std::ignore = folder.write("a.log", logOf("a", 32));
        for (int file = 0; file < 130; ++file) {
            std::ignore = folder.write(std::to_string(file) + ".cubin", "\x7F"
                                                                        "ELF");
        }
        VERIFY_CONTAINS(openFile(folder.path("")).warnings.back(), "30 further messages");
    }
};

QTEST_GUILESS_MAIN(SavedFormsTest)
#include "saved_forms_test.moc"
