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

    [[nodiscard]] QString path(const std::string& name) const { return asQString(m_folder.path(name).string()); }

    void build(const std::string& project, const QString& cmakeText) {
        std::ignore = m_folder.write(project + "/CMakeLists.txt", cmakeText.toStdString());
        VERIFY_RUNS(CMAKE_COMMAND, {"-S", path(project), "-B", path(project + "/build"), "-GNinja",
                                    "-DCMAKE_CXX_COMPILER=" CXX_COMPILER, "-DCMAKE_CXX_FLAGS=" CXX_FLAGS,
                                    "-DCMAKE_CUDA_COMPILER=" NVCC, "-DCMAKE_PREFIX_PATH=" + path("prefix")});
        VERIFY_RUNS(CMAKE_COMMAND, {"--build", path(project + "/build")});
    }

    /// Builds the example of docs/library.md with one of its two CMake files, and runs it.
    void buildTheExample(const std::string& project, const QString& cmakeText) {
        const QString page = "docs/library.md";
        std::string everyHeader;
        for (QDirIterator each(path("prefix/include"), {"*.hpp"}, QDir::Files, QDirIterator::Subdirectories);
             each.hasNext();) {
            everyHeader +=
                "#include <" + QDir(path("prefix/include")).relativeFilePath(each.next()).toStdString() + ">\n";
        }
        std::ignore = m_folder.write(project + "/main.cpp", codeBlocks(page, "cpp").at(0).toStdString() + everyHeader);
        build(project, cmakeText);
        COMPARE_TEXT(runProgram(path(project + "/build/example"), {asQString(dataFile("triton").string())}).output,
                     codeBlocks(page, "text").at(0));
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

    void findPackageGivesTheLibrary() { buildTheExample("found", codeBlocks("docs/library.md", "cmake").at(0)); }

    void aCudaProgramUsesTheLibrary() {
        REQUIRE_OUTSIDE_CI(QFile::exists(NVCC), "the CUDA Toolkit")
        const QString page = "docs/library.md";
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
        const QStringList blocks = codeBlocks("docs/library.md", "cmake");
        const QString fetch = QString(blocks.at(1)).replace("/path/to/warpfit", SOURCE_DIR);
        buildTheExample("fetched", QString(blocks.at(0)).replace("find_package(warpfit 0.1 REQUIRED)", fetch));
    }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"
