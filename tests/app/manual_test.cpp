#include "tests/support/manual.hpp"
#include "tests/support/programs.hpp"
#include "warpfit/device/health.hpp"
#include "warpfit/kernel/cuda_error.hpp"
#include "warpfit/read/examples.hpp"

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
        for (const QString folder : {"docs/", "docs/guide/", "docs/reference/"}) {
            for (const QString& name : QDir(SOURCE_DIR "/" + folder).entryList({"*.md"})) {
                names << folder + name;
            }
        }
        return names;
    }

    static QString proseOf(const std::filesystem::path& page) {
        return asQString(contentsOf(SOURCE_DIR / page)).remove(QRegularExpression("(?s)```.*?```"));
    }

    /// As GitHub makes them of the headings.
    static QStringList anchorsOf(const std::filesystem::path& page) {
        QStringList anchors;
        for (const auto& heading : QRegularExpression("(?m)^#+ (.*)").globalMatch(proseOf(page))) {
            anchors << heading.captured(1).toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
        }
        return anchors;
    }

    /// Its keys and the codes of its findings. Keys that are themselves data are left out.
    static void collectNames(const QJsonValue& value, QStringList& names) {
        for (const QJsonValue element : value.toArray()) {
            collectNames(element, names);
        }
        for (const QString& key : value.toObject().keys()) {
            names << key;
            if (key == "findings") {
                for (const QJsonValue finding : value[key].toArray()) {
                    names << finding["code"].toString("code");
                }
            }
            if (!QStringList{"properties", "origins", "differ_in", "block_limits", "resources"}.contains(key)) {
                collectNames(value[key], names);
            }
        }
    }

    /// Those of the names that the pages of the reference do not have as code.
    static QString undocumented(QStringList names, const QString& pageEnding = {}) {
        QString text;
        for (const QString& page : pages().filter("docs/reference/" + pageEnding)) {
            text += proseOf(page.toStdString());
        }
        names.removeDuplicates();
        names.removeIf([&text](const QString& name) { return text.contains('`' + name + '`'); });
        return names.join(' ');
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

    void linksLeadToFilesAndHeadings() {
        for (const QString& page : pages()) {
            const std::filesystem::path path = page.toStdString();
            for (const auto& link : QRegularExpression(R"(\]\(([^)#]*)#?([^)]*))").globalMatch(proseOf(path))) {
                const auto target =
                    link.captured(1).isEmpty() ? path : path.parent_path() / link.captured(1).toStdString();
                QVERIFY2(exists(SOURCE_DIR / target) &&
                             (link.captured(2).isEmpty() || anchorsOf(target).contains(link.captured(2))),
                         qPrintable(page + link.captured()));
            }
        }
    }

    void thePageOfOptionsIsTheProgramsOwn() {
        QVERIFY2(contentsOf(SOURCE_DIR "/docs/reference/options.md") ==
                     cli("--reference").output + runProgram(BIN_DIR "/warpfit", {"--reference"}).output,
                 "./dev manual writes it");
    }

    void theReferenceHasEveryProblemFactAndExample() {
        QStringList names;
        for (const std::string& code : problemCodes()) {
            names << asQString(code);
        }
        QCOMPARE(undocumented(std::exchange(names, {}), "hosts.md"), "");
        for (const FactInfo& fact : boardFacts()) {
            names << asQString(std::string(fact.key));
        }
        QCOMPARE(undocumented(std::exchange(names, {}), "formats.md"), "");
        for (const Example& example : examples()) {
            names << asQString(std::string(example.name));
        }
        QCOMPARE(undocumented(names), "");
        const QString errors = proseOf("docs/reference/hosts.md").section("## Errors of CUDA", 1);
        for (const KnownCudaError& known : knownCudaErrors()) {
            QVERIFY2(known.code == 0 || errors.contains(QRegularExpression(QString(" %1[, ]").arg(known.code))),
                     known.text.data());
        }
    }

    void theReferenceHasEveryKeyAndFinding() {
        QStringList commands{"devices --catalog",
                             "show H200",
                             "compare A100 H100",
                             "host example:server",
                             "host - --device H100",
                             "occupancy --device H200 --registers 72 --grid 500 --cluster 2",
                             "kernels example:build --device H200",
                             "runs-on example:build",
                             "replay example:replay",
                             "diff example:slow-step example:fixed-step"};
        for (const QString& name : QDir(asQString(dataFile("profiles").string())).entryList({"*.json.gz"})) {
            commands << "profile " + quotedPath(dataFile("profiles") / name.toStdString());
        }
        QStringList names;
        for (const QString& command : commands) {
            const QJsonObject answer =
                jsonOf(cli(command + " --format json", {}, "CUDA error: system not yet initialized").output);
            QVERIFY2(!answer.isEmpty(), qPrintable(command));
            collectNames(answer, names);
        }
        QCOMPARE(undocumented(names), "");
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
