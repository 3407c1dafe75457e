#include "tests/support/manual.hpp"
#include "tests/support/programs.hpp"

#include <QDir>

using namespace warpfit;
using namespace warpfit::test;

/// Runs each command of the `console` blocks of the manual, today's and each release's, in a copy of tests/data, with
/// the test driver as GPU 0.
class ManualTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    static QStringList pages() {
        QStringList names{"README.md", "CHANGELOG.md"};
        for (const QString& name : QDir(SOURCE_DIR "/docs").entryList({"*.md"})) {
            names << "docs/" + name;
        }
        return names;
    }

private slots:
    void initTestCase() {
        std::filesystem::copy(dataFile(""), m_folder.path(""), std::filesystem::copy_options::recursive);
    }

    void examplesPrintWhatThePagesSay_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("printed");
        QSet<QString> seen;
        for (const QString& page : pages() + releasedManuals()) {
            const QString blocks = '\n' + codeBlocks(page, "console").join("");
            for (const QString& example : blocks.split("\n$ ", Qt::SkipEmptyParts)) {
                if (const QString command = example.section('\n', 0, 0);
                    !command.isEmpty() && !seen.contains(example.trimmed())) {
                    seen << example.trimmed();
                    // The changelog says that this text now leads with a step. Its totals must still be there.
                    const bool isReworded =
                        page.endsWith("manual-861b84c.md") && command.startsWith("warpfit-cli profile profiles/");
                    QTest::newRow(qPrintable(page + ": " + command))
                        << command
                        << (isReworded ? "…" + example.section('\n', 1, 1) + "…" : example.section('\n', 1).trimmed());
                }
            }
        }
    }
    void examplesPrintWhatThePagesSay() {
        QFETCH(const QString, command);
        QFETCH(const QString, printed);
        const Run run = runProgram("sh", {"-c", "exec 2>&1; cd " + quotedPath(m_folder.path("")) + "; " + command},
                                   {"PATH=" BIN_DIR ":" TOOLKIT_BIN_DIR ":" + qEnvironmentVariable("PATH"),
                                    "LD_LIBRARY_PATH=" TEST_DRIVER_DIR});
        // "…" stands for any text.
        const QRegularExpression pattern(
            QRegularExpression::anchoredPattern(QRegularExpression::escape(printed).replace("\\…", ".*")),
            QRegularExpression::DotMatchesEverythingOption);
        QVERIFY2(pattern.match(asQString(run.output).trimmed()).hasMatch(), run.output.c_str());
        QCOMPARE(run.status, 0);
    }

    void linksLeadToFiles() {
        for (const QString& page : pages()) {
            const auto path = std::filesystem::path(SOURCE_DIR) / page.toStdString();
            const QString prose = asQString(contentsOf(path)).remove(QRegularExpression("(?s)```.*?```"));
            for (const auto& link : QRegularExpression(R"(\]\(([^)#]+))").globalMatch(prose)) {
                QVERIFY2(exists(path.parent_path() / link.captured(1).toStdString()), qPrintable(link.captured(1)));
            }
        }
    }

    void aGermanLocaleChangesNothing() {
        const auto locale = m_folder.path("de_DE.UTF-8");
        const bool hasLocale =
            runProgram("localedef", {"-i", "de_DE", "-f", "UTF-8", asQString(locale.string())}).status == 0;
        REQUIRE_OUTSIDE_CI(hasLocale, "the locales package")
        const QStringList german{"LOCPATH=" + asQString(locale.parent_path().string()), "LC_ALL=de_DE.UTF-8"};
        COMPARE_TEXT(runProgram("locale", {"decimal_point"}, german).output, ",\n");
        for (const char* commandLine : {"show H200 --format csv", "occupancy --device H200 --registers 72 --grid 5000",
                                        "compare A100 H100 --format json", "across --registers 72 --format csv"}) {
            COMPARE_TEXT(cli(commandLine, german).output, cli(commandLine).output);
        }
        const auto picture = [this](const QStringList& environment) {
            const auto path = m_folder.path("window.svg");
            runProgram(BIN_DIR "/warpfit",
                       {"--device", "H200", "--dynamic-shared", "20.5K", "--screenshot", asQString(path.string())},
                       environment + QStringList{"LD_LIBRARY_PATH=" TEST_DRIVER_DIR});
            return contentsOf(path);
        };
        QVERIFY(picture(german) == picture({}));
    }
};

QTEST_GUILESS_MAIN(ManualTest)
#include "manual_test.moc"
