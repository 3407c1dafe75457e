#include "tests/support/testing.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/lines.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;
using namespace std::string_view_literals;

class SupportTest : public QObject {
    Q_OBJECT

private slots:
    void readsSizes_data() {
        QTest::addColumn<qint64>("bytes");
        for (const char* text : {"49152", "48K", "48k", "48KiB", "48 KB", " 49,152 ", "49 152", "49\u00A0152", "49'152",
                                 "49152.0", "49152,00", "49,152 B", "+49152", "48.0K"}) {
            QTest::newRow(text) << qint64{49152};
        }
        QTest::newRow("1.5K") << qint64{1536};
        QTest::newRow("1,5K") << qint64{1536};
        QTest::newRow("1M") << qint64{1048576};
    }
    void readsSizes() { QTEST(qint64{parseBytes(QTest::currentDataTag())}, "bytes"); }

    void refusesBadSizes_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("49.152") << "thousands separator";
        QTest::newRow("1,024K") << "thousands separator";
        QTest::newRow("0.3K") << "whole number of bytes";
        QTest::newRow("12.5") << "not a whole number";
        QTest::newRow("1,02,4") << "not a whole number";
        QTest::newRow("1e3") << "not a whole number";
        QTest::newRow("48G") << "not a size";
        QTest::newRow("K") << "not a size";
        QTest::newRow("99999999999999999999") << "too large";
        QTest::newRow("9999999999999999M") << "too large";
    }
    void refusesBadSizes() {
        QFETCH(const QString, cause);
        VERIFY_CONTAINS(errorOf([] { parseBytes(QTest::currentDataTag()); }), cause);
    }

    void formatsNumbers() {
        COMPARE_TEXT(formatBytes(150109880320), "139.8 GiB");
        COMPARE_TEXT(formatPercent(0.4375), "43.75 %");
        COMPARE_TEXT(formatPercent(1), "100 %");
        COMPARE_TEXT(formatCount(-65536), "-65,536");
        COMPARE_TEXT(formatCount(1, "block"), "1 block");
        for (const std::int64_t bytes : {0, 1, 1024, 45569, 232448, 268435456}) {
            QCOMPARE(parseBytes(formatExactBytes(bytes)), bytes);
        }
    }

    void decodesByByteOrderMark() {
        for (const auto bytes :
             {"a\xC3\xA9"sv, "\xEF\xBB\xBF\x61\xC3\xA9"sv, "\xFF\xFE\x61\0\xE9\0"sv, "\xFE\xFF\0\x61\0\xE9"sv}) {
            COMPARE_TEXT(decodeText(bytes), "aé");
        }
        COMPARE_TEXT(decodeText(""), "");
        COMPARE_TEXT(decodeText("a\xFFz\xC3"), "a\uFFFDz\uFFFD");
    }

    void linesDoNotDependOnWherePiecesEnd() {
        const std::string text = "é\r\n\r€\n\nlast";
        for (std::size_t size = 1; size <= text.size(); ++size) {
            Lines lines(decoded([rest = std::string_view(text), size]() mutable {
                return std::exchange(rest, rest.substr(std::min(size, rest.size()))).substr(0, size);
            }));
            QStringList seen;
            while (const Line* line = lines.next()) {
                seen << QString::number(line->number) + asQString(line->text);
            }
            QCOMPARE(seen, (QStringList{"1é", "2", "3€", "4", "5last"}));
        }
    }

    void prefixesComeOff_data() {
        QTest::addColumn<QString>("job");
        QTest::newRow(" 12: ") << "12:";
        QTest::newRow("[1,3]<stdout>:") << "[1,3]";
        QTest::newRow("[rank3]: ") << "[rank3]:";
        QTest::newRow("7>") << "7>";
        QTest::newRow("#9 31.4 ") << "#9";
        QTest::newRow("> > 2026-01-02T03:04:05.678Z 0: ") << "0:";
        QTest::newRow("2026-01-02 03:04:05,678 ") << "";
        QTest::newRow("\x1b[1;32m[03:04:05] ") << "";
    }
    void prefixesComeOff() {
        const std::string text = QTest::currentDataTag() + std::string("12,\"a: b\"");
        Lines lines(streamOf(text));
        const Line& line = *lines.next();
        COMPARE_TEXT(line.text, "12,\"a: b\"");
        QTEST(asQString(line.job), "job");
    }

    void anOpenDescriptorIsWrittenToAndNotReplaced() {
        const Folder folder;
        const auto log = folder.write("log", "kept\n");
        QFile file(asQString(log.string()));
        QVERIFY(file.open(QIODevice::Append));
        std::filesystem::create_symlink("/dev/fd/" + std::to_string(file.handle()), folder.path("stdout"));
        writeFile(folder.path("stdout"), "added\n");
        COMPARE_TEXT(contentsOf(log), "kept\nadded\n");
    }

    void aLongStreamLeavesMemory() {
        const std::string piece = std::string(mebibyte - 1, 'a') + 'z';
        int count = 0;
        const Bytes bytes =
            Bytes::collect([&]() -> std::string_view { return ++count <= 40 ? std::string_view(piece) : ""; });
        QVERIFY(!bytes.isInMemory());
        QCOMPARE(bytes.size(), std::uint64_t{40} * mebibyte);
        COMPARE_TEXT(bytes.peek((33 * mebibyte) - 2, 3), "aza");
    }

    void everyByteIsQuotedAsJsonHasIt() {
        for (int byte = 0; byte < 256; ++byte) {
            const std::string words{'a', static_cast<char>(byte), 'b'};
            std::string text = "[";
            appendQuoted(text, words);
            QCOMPARE(text, '[' + compactText(words));
        }
    }

    void csvKeepsTextThroughARoundTrip() {
        const std::vector<std::string> cells{"a,b", "say \"hi\"", "two\nlines", "", "-1.5"};
        const auto rows = parseCsv(formatCsvRow(cells) + "\r\n,,\r\nnext");
        QCOMPARE(rows.size(), 2U);
        QCOMPARE(rows[0].cells, cells);
        QCOMPARE(rows[1].line, 5);
        VERIFY_CONTAINS(errorOf([] { parseCsv("a\n\"open"); }), "line 2");
    }

    void csvDisarmsFormulas() {
        const std::vector<std::string> cells{"=1+1", "@x", "-2+3", "-2"};
        COMPARE_TEXT(formatCsvRow(cells), "'=1+1,'@x,'-2+3,-2\n");
    }

    void writingKeepsLinksAndPermissions() {
        namespace fs = std::filesystem;
        const Folder folder;
        const auto target = folder.write("naïve name.txt", "old");
        fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
        fs::create_symlink(target, folder.path("link"));
        writeFile(folder.path("link"), "new");
        COMPARE_TEXT(contentsOf(target), "new");
        QVERIFY(fs::is_symlink(folder.path("link")));
        QCOMPARE(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QCOMPARE(std::distance(fs::directory_iterator(folder.path("")), {}), 2);
    }

    void fileErrorsNameTheFile() {
        const Folder folder;
        VERIFY_CONTAINS(errorOf([&] { writeFile(folder.path("no/such.txt"), ""); }), "no/such.txt: No such file");
        VERIFY_CONTAINS(errorOf([&] { readFile(folder.path(""), 10); }), "Is a directory");
        VERIFY_CONTAINS(errorOf([] { readFile("/dev/zero", mebibyte); }), "larger than the limit of 1 MiB");
    }
};

QTEST_GUILESS_MAIN(SupportTest)
#include "support_test.moc"
