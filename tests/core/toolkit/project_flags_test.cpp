#include "tests/support/testing.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/command_words.hpp"
#include "warpfit/toolkit/compile_commands.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace fs = std::filesystem;

/// nvcc's command lines and compile_commands.json, with no compiler.
class ProjectFlagsTest : public QObject {
    Q_OBJECT

    static NvccFlags typed(std::string_view command) {
        NvccFlags flags;
        flags.addTyped(commandWords(command));
        return flags;
    }
    static std::string database(const fs::path& file, const std::string& command) {
        return JsonValue::array({{{"directory", file.parent_path()}, {"file", file}, {"command", command}}}).dump();
    }
    static std::string flagsFound(const fs::path& source, const fs::path& named = {}) {
        const auto project = findCudaProject(source, named);
        return project ? joined(project->own.flags().others, " ") : "none";
    }

private slots:
    void theCodeIsWhatTheDriverWouldLoad_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("device");
        QTest::addColumn<QString>("ptxAndMachine");
        const QString several = "-gencode arch=compute_75,code=sm_75 --generate-code=arch=compute_80,code=[compute_80,"
                                "sm_80] -gencode=arch=compute_90a,code=\\\"sm_90a\\\"";
        QTest::newRow("own") << several << "sm_75" << "sm_75 sm_75";
        QTest::newRow("earlier minor") << several << "sm_89" << "sm_80 sm_80";
        QTest::newRow("exact") << several << "sm_90" << "sm_90a sm_90a";
        QTest::newRow("left to the driver") << several << "sm_120" << "sm_80 -";
        QTest::newRow("too old") << several << "sm_70" << "none";
        QTest::newRow("arch and code") << "-code sm_80,sm_86 -arch compute_75" << "sm_86" << "sm_75 sm_86";
        QTest::newRow("exact has plain PTX") << "-arch=sm_90a" << "sm_100" << "sm_90 -";
        QTest::newRow("family") << "--gpu-architecture sm_100f" << "sm_103" << "sm_100f sm_100f";
        QTest::newRow("native") << "-arch=native" << "sm_86" << "sm_86 sm_86";
        QTest::newRow("every major") << "-arch=all-major" << "sm_86" << "sm_80 sm_80";
    }

    void theCodeIsWhatTheDriverWouldLoad() {
        QFETCH(QString, flags);
        QFETCH(QString, device);
        QFETCH(QString, ptxAndMachine);
        const auto code = typed(flags.toStdString()).codeFor(Target::parse(device.toStdString()).value_or(Target{}));
        COMPARE_TEXT(code ? code->ptx.toString() + ' ' + (code->machine ? code->machine->toString() : "-") : "none",
                     ptxAndMachine);
    }

    void wordsAndMacrosKeepTheirQuotes() {
        COMPARE_TEXT(joined(commandWords(" a\\ b \"c \\\"d\\\" \\e\"'$f' \"\" "), "|"), "a b|c \"d\" \\e$f|");
        const NvccFlags flags = typed("-DA,B=2 -D 'C=\"x,y\"' '-DD=1\\,2' -UA");
        const decltype(flags.macros) expected{{"A", "1"}, {"B", "2"}, {"C", "\"x,y\""}, {"D", "1,2"}, {"A", {}}};
        QCOMPARE(flags.macros, expected);
    }

    void bothFormsOfACommandGiveTheSameFlags() {
        const Folder folder;
        const fs::path source = folder.write("my app/src/k.cu", "");
        const fs::path build = folder.write("my app/build/x.dir/includes.rsp", "-I\"../in clude\" -isystem /opt/x\r\n")
                                   .parent_path()
                                   .parent_path();
        const std::string command = "ccache /opt/cuda/bin/nvcc -forward-unknown-to-host-compiler -DN=4 --options-file "
                                    "x.dir/includes.rsp -O3 -std=gnu++17 -Xcompiler=-fPIC,-Wall -Werror -Xptxas=-v,-O2 "
                                    "-MD -MT k.o -MF k.o.d -x cu -rdc=true -c ../src/k.cu -o k.o && nvcc -M -DOTHER";
        for (const auto& [key, value] :
             {std::pair("command", JsonValue(command)), std::pair("arguments", JsonValue(commandWords(command)))}) {
            std::ignore = folder.write(
                "my app/build/compile_commands.json",
                "\xEF\xBB\xBF" +
                    JsonValue::array({{{"directory", "."}, {"file", "../src/k.cu"}, {key, value}}}).dump(2));
            const CudaProject project = findCudaProject(source, {}).value_or(CudaProject{});
            COMPARE_TEXT(project.own.nvcc, "/opt/cuda/bin/nvcc");
            const NvccFlags flags = project.own.flags();
            COMPARE_TEXT(joined(flags.others, " "), "-O=3 -std=c++17");
            COMPARE_TEXT(joined(flags.forPtxas, " "), "-O=2");
            QCOMPARE(flags.macros.size(), 1);
            QCOMPARE(weakly_canonical(flags.includeFolders.at(0)), canonical(build.parent_path()) / "in clude");
            QCOMPARE(flags.systemFolders, std::vector<fs::path>{"/opt/x"});
            QVERIFY(flags.isRelocatable);
            QVERIFY(flags.leftOut.empty());
        }
    }

    void theNearestOptimisedBuildWithTheFileCounts() {
        const Folder folder;
        const fs::path source = folder.write("app/src/deep/k.cu", "");
        COMPARE_TEXT(flagsFound(source), "none");
        std::ignore = folder.write("app/src/compile_commands.json", database(folder.path("app/src/ak.cu"), "nvcc -O1"));
        COMPARE_TEXT(flagsFound(source), "none");
        COMPARE_TEXT(flagsFound(folder.write("app/src/k.cuh", "")), "-O=1");
        const fs::path debug = folder.write("app/cmake-build-debug/compile_commands.json", database(source, "nvcc -G"));
        COMPARE_TEXT(flagsFound(source), "-G");
        const fs::path release = folder.write("app/out/build/x64/compile_commands.json", database(source, "nvcc -O3"));
        last_write_time(release, last_write_time(debug) - std::chrono::hours(1));
        COMPARE_TEXT(flagsFound(source), "-O=3");
        COMPARE_TEXT(flagsFound(source, debug.parent_path()), "-G");
        COMPARE_TEXT(flagsFound(source, "none"), "none");
        VERIFY_CONTAINS(errorOf([&] { flagsFound(source, folder.path("app/src")); }), "has no CUDA command for");
    }

    void aProjectCannotChooseWhatRuns() {
        const Folder folder;
        const fs::path source = folder.write("app/k.cu", "");
        std::ignore = folder.write("app/compile_commands.json",
                                   database(source, "nvcc -run -Xcompiler -fplugin=x.so,-wrapper,x -fplugin=y.so "
                                                    "-Xptxas --dump=x '-std=c++17 >x' --time x -ftz=true"));
        const CudaProject project = findCudaProject(source, {}).value_or(CudaProject{});
        const NvccFlags flags = project.own.flags();
        COMPARE_TEXT(joined(flags.others, " "), "-ftz=true");
        QVERIFY(flags.forPtxas.empty());
        COMPARE_TEXT(joined(flags.leftOut, "|"), "-run|-std=c++17 >x|--time|--dump=x");
        // The project may begin anywhere above its source.
        const fs::path own = folder.write("tools/nvcc", "");
        QVERIFY(!isInstalledCompiler(own) && !isInstalledCompiler(own.parent_path()));
        QVERIFY(!isInstalledCompiler("/usr/bin/../.." + own.string()));
        QVERIFY(isInstalledCompiler("/usr/bin/env"));
        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", path + ':' + own.parent_path().c_str());
        const bool isTrustedOnPath = isInstalledCompiler(own);
        qputenv("PATH", path);
        QVERIFY(isTrustedOnPath);
    }

    void otherCommandsForTheSourceAreCounted() {
        const Folder folder;
        const fs::path source = folder.write("k.cu", "");
        const auto othersBeside = [&](const std::string& second) {
            std::ignore = folder.write("compile_commands.json",
                                       replaced(database(source, "nvcc -o a.o") + database(source, second), "][", ","));
            return findCudaProject(source, {}).value_or(CudaProject{}).otherCommandsForOwn;
        };
        QCOMPARE(othersBeside("nvcc -o b.o"), 0U);
        QCOMPARE(othersBeside("nvcc -DWIDE -o b.o"), 1U);
    }

    void damageIsNamed() {
        const Folder folder;
        const fs::path source = folder.write("k.cu", "");
        const auto errorWith = [&](const std::string& text) {
            std::ignore = folder.write("compile_commands.json", text);
            return errorOf([&] { flagsFound(source); });
        };
        const std::string whole = database(source, "nvcc");
        VERIFY_CONTAINS(errorWith(whole.substr(0, whole.size() - 2)), "compile_commands.json: it is no JSON list");
        VERIFY_CONTAINS(errorWith(R"([{"file": "k.cu"}])"), "directory");
        VERIFY_CONTAINS(errorWith(std::string(1000, '[') + "\"k.cu\""), "levels of nested JSON");
        VERIFY_CONTAINS(errorWith(database(source, "nvcc -optf gone.rsp")), "gone.rsp is missing");
        std::ignore = folder.write("loop.rsp", "-optf loop.rsp");
        VERIFY_CONTAINS(errorWith(database(source, "nvcc -optf loop.rsp")), "options files");
    }
};

QTEST_GUILESS_MAIN(ProjectFlagsTest)
#include "project_flags_test.moc"
