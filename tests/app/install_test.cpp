#include "tests/support/manual.hpp"
#include "tests/support/programs.hpp"
#include "warpfit/gpu/enumerate.hpp"

#include <QDirIterator>
#include <QStandardPaths>

using namespace warpfit;
using namespace warpfit::test;

#define VERIFY_RUNS(...)                                                                                               \
    do {                                                                                                               \
        const Run run = runProgram(__VA_ARGS__);                                                                       \
        QVERIFY2(run.status == 0, (run.output + run.errors).c_str());                                                  \
    } while (false)

/// Installs into a folder, moves that, and uses the programs and the library from there.
class InstallTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    int m_projectCount = 0;

    [[nodiscard]] QString path(const std::string& name) const { return asQString(m_folder.path(name).string()); }

    void build(const std::string& project, const QString& cmakeText) {
        std::ignore = m_folder.write(project + "/CMakeLists.txt", cmakeText.toStdString());
        VERIFY_RUNS(CMAKE_COMMAND, {"-S", path(project), "-B", path(project + "/build"), "-GNinja",
                                    "-DCMAKE_CXX_COMPILER=" CXX_COMPILER, "-DCMAKE_CXX_FLAGS=" CXX_FLAGS,
                                    "-DCMAKE_CUDA_COMPILER=" NVCC, "-DCMAKE_PREFIX_PATH=" + path("prefix")});
        VERIFY_RUNS(CMAKE_COMMAND, {"--build", path(project + "/build")});
    }

    [[nodiscard]] QStringList installedHeaders() const {
        const QDir folder(path("prefix/include/warpfit"));
        QStringList headers;
        for (QDirIterator each(folder.path(), QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
            headers << folder.relativeFilePath(each.next());
        }
        headers.sort();
        return headers;
    }

    /// With the includes that the changelog says to change.
    static QString upgraded(QString code) {
        const QRegularExpression step(R"(\| `(warpfit/\S+)` \| `(warpfit/\S+)` \|)");
        for (const auto& match : step.globalMatch(asQString(contentsOf(SOURCE_DIR "/CHANGELOG.md")))) {
            code.replace(match.captured(1), match.captured(2));
        }
        return code;
    }

    /// Builds a program of a page, and runs it on Triton's files.
    [[nodiscard]] std::string outputOf(const QString& code, const QString& cmakeText) {
        const std::string project = "example" + std::to_string(++m_projectCount);
        std::ignore = m_folder.write(project + "/main.cpp", code.toStdString());
        build(project, cmakeText);
        return runProgram(path(project + "/build/example"), {asQString(dataFile("triton").string())}).output;
    }

    /// Those whose block in this language no page before them has.
    static void addPagesWithOwn(const QString& language) {
        QTest::addColumn<QString>("page");
        QStringList seen;
        for (const QString& page : QStringList{"docs/reference/library.md"} + releasedManuals()) {
            if (const QString example = codeBlocks(page, "cmake").at(0) + codeBlocks(page, language).at(0);
                !seen.contains(example)) {
                seen << example;
                QTest::newRow(qPrintable(page)) << page;
            }
        }
    }

private slots:
    void initTestCase() {
        VERIFY_RUNS(CMAKE_COMMAND, {"--install", BIN_DIR "/..", "--prefix", path("first")});
        std::filesystem::rename(m_folder.path("first"), m_folder.path("prefix"));
    }

    void bothProgramsDoTheirJob() {
        VERIFY_CONTAINS(
            runProgram(path("prefix/bin/warpfit-cli"), {"occupancy", "--device", "H200", "--registers", "72"}).output,
            "37.5 %");
        VERIFY_RUNS(path("prefix/bin/warpfit"),
                    {"--device", "H200", "--registers", "72", "--screenshot", path("a.svg")});
        VERIFY_CONTAINS(contentsOf(m_folder.path("a.svg")), "3 blocks · 24 of 64 warps");
    }

    void thePackageFilesDoNotPointIntoTheCheckout() {
        QCOMPARE(runProgram("grep", {"-rF", SOURCE_DIR, path("prefix"), "--include=*.cmake"}).status, 1);
    }

    void theDesktopFilesAreValidAndAgree() {
        REQUIRE_OUTSIDE_CI(!QStandardPaths::findExecutable("desktop-file-validate").isEmpty(), "desktop-file-utils")
        const std::string id = "org.warpfit.Warpfit";
        const std::string entry = "prefix/share/applications/" + id + ".desktop";
        VERIFY_RUNS("desktop-file-validate", {path(entry)});
        const QString text = asQString(contentsOf(m_folder.path(entry)));
        VERIFY_CONTAINS(text, "Icon=" + id + '\n');
        QVERIFY(exists(m_folder.path("prefix/share/icons/hicolor/scalable/apps/" + id + ".svg")));
        VERIFY_CONTAINS(contentsOf(m_folder.path("prefix/share/metainfo/" + id + ".metainfo.xml")), id + ".desktop");
        for (const QString& type : text.section("MimeType=", 1).trimmed().split(';', Qt::SkipEmptyParts)) {
            VERIFY_CONTAINS(contentsOf(m_folder.path("prefix/share/mime/packages/" + id + ".xml")), type);
        }
    }

    void theManPagesListTheOptions() {
        VERIFY_CONTAINS(runProgram("zcat", {path("prefix/share/man/man1/warpfit-cli.1.gz")}).output, R"(\-\-fail\-on)");
        VERIFY_CONTAINS(runProgram("zcat", {path("prefix/share/man/man1/warpfit.1.gz")}).output, R"(\-\-screenshot)");
    }

    void onlyTheManualsHeadersAreInstalled() {
        const auto headersIn = [](const std::filesystem::path& file, const QString& pattern) {
            QStringList headers;
            for (const auto& match : QRegularExpression(pattern).globalMatch(asQString(contentsOf(file)))) {
                headers << match.captured(1);
            }
            return headers;
        };
        QStringList needed =
            headersIn(SOURCE_DIR "/docs/reference/library.md", R"(`(?:warpfit/)?(\w+/\w+\.(?:hpp|cuh))`)");
        for (qsizetype next = 0; next < needed.size(); ++next) {
            needed << headersIn(SOURCE_DIR "/core/" + needed[next].toStdString(), R"(#include "warpfit/(\S+)\")");
            needed.removeDuplicates();
        }
        needed.sort();
        QCOMPARE(installedHeaders(), needed);
    }

    void theExampleOfEachReleaseRuns_data() { addPagesWithOwn("cpp"); }

    void theExampleOfEachReleaseRuns() {
        QFETCH(const QString, page);
        COMPARE_TEXT(outputOf(upgraded(codeBlocks(page, "cpp").at(0)), codeBlocks(page, "cmake").at(0)),
                     codeBlocks(page, "text").at(0));
    }

    void aWorkloadListsWhatTheCommandLineDoes() {
        QString code = codeBlocks("docs/reference/library.md", "cpp").at(1);
        for (const QString& header : installedHeaders().filter(".hpp")) {
            code += "#include <warpfit/" + header + ">\n";
        }
        COMPARE_TEXT(
            outputOf(code, codeBlocks("docs/reference/library.md", "cmake").at(0)),
            runProgram(path("prefix/bin/warpfit-cli"), {"kernels", asQString(dataFile("triton").string())}).output);
    }

    void aCudaProgramUsesTheLibrary_data() { addPagesWithOwn("cuda"); }

    void aCudaProgramUsesTheLibrary() {
        REQUIRE_OUTSIDE_CI(QFile::exists(NVCC), "the CUDA Toolkit")
        QFETCH(const QString, page);
        std::ignore = m_folder.write("cuda/main.cu", codeBlocks(page, "cuda").at(0).toStdString());
        // Linked as C++, so that a sanitizer build's flags apply.
        build("cuda", QString(codeBlocks(page, "cmake").at(0)).replace("CXX", "CXX CUDA").replace(".cpp", ".cu") +
                          "set_target_properties(example PROPERTIES LINKER_LANGUAGE CXX)\n");
        const Run run = runProgram(path("cuda/build/example"), {});
        if (enumerateGpus().devices.empty()) {
            VERIFY_CONTAINS(run.errors, "warpfit::UnavailableError");
        } else {
            COMPARE_TEXT(run.output, "100 %\n");
        }
    }

    void fetchContentGivesTheLibrary() {
        if (qEnvironmentVariableIsEmpty("WARPFIT_SLOW_TESTS")) {
            QSKIP("it builds the last commit's library again; set WARPFIT_SLOW_TESTS=1");
        }
        const QStringList blocks = codeBlocks("docs/reference/library.md", "cmake");
        const QString fetch = QString(blocks.at(1)).replace("/path/to/warpfit", SOURCE_DIR);
        COMPARE_TEXT(outputOf(codeBlocks("docs/reference/library.md", "cpp").at(0),
                              QString(blocks.at(0)).replace("find_package(warpfit 0.1 REQUIRED)", fetch)),
                     codeBlocks("docs/reference/library.md", "text").at(0));
    }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"
