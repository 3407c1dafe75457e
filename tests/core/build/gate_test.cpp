#include "tests/support/programs.hpp"
#include "warpfit/build/build_diff.hpp"

using namespace warpfit;
using namespace warpfit::test;
namespace fs = std::filesystem;

class GateTest : public QObject {
    Q_OBJECT

    static Run gate(const fs::path& before, const fs::path& after, const QString& options = "--fail-on occupancy") {
        return cli(QString("diff %1 %2 --device H100 %3").arg(quotedPath(before), quotedPath(after), options));
    }

private slots:
    void diffFailsOnRegressionsOnly() {
        const Folder folder;
        const QString before = quotedPath(folder.write("a.log", logOf("k", 64) + logOf("s", 32) + logOf("gone", 8)));
        const QString slower = quotedPath(folder.write("b.log", logOf("k", 72) + logOf("s", 32) + logOf("new", 255)));
        const QString spilling = quotedPath(folder.write("c.log", logOf("k", 64) + logOf("s", 32, 16)));
        const auto status = [](const QString& from, const QString& to, const QString& checks) {
            return cli(QString("diff %1 %2 --device H200 --fail-on %3").arg(from, to, checks)).status;
        };
        QCOMPARE(status(before, slower, "occupancy"), 1);
        QCOMPARE(status(before, slower, "spills"), 0);
        QCOMPARE(status(slower, before, "occupancy,spills"), 0);
        QCOMPARE(status(before, spilling, "occupancy"), 0);
        QCOMPARE(status(before, spilling, "spills"), 1);
        QCOMPARE(status(before, slower, "speed"), 2);
        const auto logFor = [&folder](const std::string& target, const std::string& registers) {
            return quotedPath(folder.write(target, "ptxas info : Compiling entry function 'k' for '" + target +
                                                       "'\nptxas info : Used " + registers + " registers\n"));
        };
        QCOMPARE(cli("diff --fail-on occupancy " + logFor("sm_90", "32") + ' ' + logFor("sm_90a", "99")).status, 1);
        QCOMPARE(cli("diff --fail-on occupancy " + logFor("sm_90", "32") + ' ' + logFor("sm_80", "99")).status, 2);
        QCOMPARE(cli("diff " + before + ' ' + slower + " --device A100 --fail-on occupancy").status, 2);
        const QJsonObject json = cliJson("diff " + before + ' ' + slower);
        QCOMPARE(json["added"][0]["name"], "new");
        QCOMPARE(json["removed"][0]["name"], "gone");
        VERIFY_CONTAINS(cli("diff " + before + ' ' + slower + " --format markdown").output,
                        "| occupancy | sm_90 | occupancy 50 % → 37.5 %, registers 64 → 72 | k |");
    }

    void aRenamedKernelIsStillJudged() {
        const Folder folder;
        const auto before = folder.write("old.log", logOf("_Z5solvePf", 32) + logOf("_Z4tileILi32EEvv", 32));
        const auto statusOf = [&](const std::string& log) {
            return gate(before, folder.write("new.log", log), "--threads 256 --fail-on occupancy,spills").status;
        };
        QCOMPARE(statusOf(logOf("_Z5solvePfi", 32, 256) + logOf("_Z4tileILi32EEvv", 32)), 1);
        QCOMPARE(statusOf(logOf("_Z5solvePf", 32) + logOf("_Z4tileILi16EEvv", 24) + logOf("_Z4tileILi64EEvv", 168)), 1);
        QCOMPARE(statusOf(logOf("_Z5solvePfi", 32) + logOf("_Z4tileILi32EEvv", 32) + logOf("_Z4tileILi64EEvv", 168)),
                 0);
    }

    void instancesPairByTheirLeadingArgumentsAndAcrossNamespaces() {
        const Folder folder;
        const auto statusOf = [&folder](const std::string& before, const std::string& after) {
            return gate(folder.write("old.log", before), folder.write("new.log", after), "--fail-on spills").status;
        };
        QCOMPARE(statusOf(logOf("_Z4tileILi32EEvv", 32) + logOf("_Z4tileILi16EEvv", 32, 512),
                          logOf("_Z4tileILi32ELb1EEvv", 32, 300) + logOf("_Z4tileILi16ELb1EEvv", 32)),
                 1);
        QCOMPARE(statusOf(logOf("_Z4tileILi32EEvv", 32),
                          logOf("_Z4tileILi64EEvv", 32) + logOf("_Z4tileILi128EEvv", 32, 256)),
                 1);
        QCOMPARE(statusOf(logOf("_Z5solvePfi", 32), logOf("_ZN2ns5solveEPfi", 32, 256)), 1);
    }

    void anAssumedBlockSizePassesNoChange() {
        const Folder folder;
        const auto before = folder.write("old.log", logOf("k", 65));
        const auto after = folder.write("new.log", logOf("k", 80));
        QCOMPARE(gate(before, after).status, 2);
        QCOMPARE(gate(before, after, "--fail-on occupancy --threads 128").status, 1);
        QCOMPARE(gate(before, after, "--fail-on occupancy --assume-threads 256").status, 0);
        QCOMPARE(gate(after, before).status, 0);
        QCOMPARE(gate(before, before).status, 0);
    }

    void whatMayHideCodeStopsEveryGate_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("status");
        const QByteArray pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
        QTest::newRow("pointer") << "libops.so" << pointer << 2;
        QTest::newRow("a program's pointer") << "solver" << pointer << 2;
        QTest::newRow("a picture's pointer") << "logo.png" << pointer << 0;
        QTest::newRow("xz") << "ops.tar.xz" << QByteArray::fromHex("fd377a585a000004") << 2;
        QTest::newRow("unknown library") << "libops.so.1" << QByteArray::fromHex("cffaedfe0c000001") << 2;
        QTest::newRow("a failed download") << "ops.whl" << QByteArray("<html>404 Not Found</html>") << 2;
        QTest::newRow("a job's output") << "job.out" << QByteArray("NVIDIA-SMI has failed\n") << 0;
        QTest::newRow("linker script") << "libops.so" << QByteArray("INPUT(libops.so.1)\n") << 0;
    }

    void whatMayHideCodeStopsEveryGate() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(int, status);
        const Folder folder;
        std::ignore = folder.write("good.cubin", contentsOf(dataFile("zoo-sm90-cuda12.cubin")));
        std::ignore = folder.write(name.toStdString(), bytes.toStdString());
        for (const QString command :
             {"kernels %1 --fail-on launch", "diff %1 %1 --fail-on spills", "runs-on %1 --fail-on no_code"}) {
            QCOMPARE(cli(command.arg(quotedPath(folder.path(""))) + " --device H100").status, status);
        }
    }

    void aTarFileIsReadAndJudgedOnItsOwn() {
        const Folder source;
        const Folder folder;
        const std::string cubin = contentsOf(dataFile("zoo-sm90-cuda12.cubin"));
        fs::create_symlink(source.write("ops/zoo.cubin", cubin), source.path("ops/libzoo.so"));
        QCOMPARE(
            runProgram("tar", {"-czf", folder.path("ops.tar.gz").c_str(), "-C", source.path("").c_str(), "ops"}).status,
            0);
        const QJsonObject list = cliJson("kernels " + quotedPath(folder.path("")));
        QCOMPARE(list["kernels"].toArray().size(), 8);
        QCOMPARE(list["complete"], true);
        QCOMPARE(cli("runs-on --device A100 --fail-on no_code " + quotedPath(folder.path(""))).status, 1);
    }

    void aLostGpuMeetsNoRequirement() {
        const QByteArray lost = "Unable to determine the device handle for GPU 0000:0F:00.0: Unknown Error\n";
        for (const QByteArray& text :
             {QByteArray("GPU 0: NVIDIA A100-SXM4-80GB (UUID: GPU-1)\n" + lost),
              QByteArray(lost + "name, compute_cap\nNVIDIA A100, 8.0\n"),
              QByteArray("name, compute_cap, memory.total\nNVIDIA A100, 8.0, [GPU is lost]\n")}) {
            const Run run = cli("require - 8.0", {}, text);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.errors, "a GPU is lost");
            QCOMPARE(asQString(run.output).count("meets"), 1);
        }
    }

    void aGrownStackCountsAsSpillsInBinaries() {
        const std::vector<Kernel> before{{.name = "k", .registers = 32, .stackBytes = 0}};
        const std::vector<Kernel> after{{.name = "k", .registers = 32, .stackBytes = 8}};
        QVERIFY(diffBuilds({before, fitKernels(before, nullptr)}, {after, fitKernels(after, nullptr)}, false)
                    .at(0)
                    .spillsMore);
    }

    void everyFailOnCounts() {
        const Folder folder;
        const auto before = folder.write("a.log", logOf("k", 32));
        const auto after = folder.write("b.log", logOf("k", 128));
        QCOMPARE(gate(before, after, "--fail-on occupancy --fail-on spills").status, 1);
        QCOMPARE(gate(before, after, "--fail-on spills --fail-on occupancy").status, 1);
        QCOMPARE(gate(before, after, "--fail-on speed --fail-on spills").status, 2);
        QCOMPARE(gate(before, after, "--fail-on spills --device H200").status, 2);
    }

    void aLogThatIsCutAnywhereInAKernelDoesNotPass() {
        const Folder folder;
        const std::string first = logOf("a", 32);
        std::string second = logOf("b", 32);
        const auto before = folder.write("old.log", first + second);
        second.insert(second.size() - 1, ", 45568 bytes smem");
        for (std::size_t kept = 1; kept < second.size() - 1; kept += kept < second.size() - 60 ? 7 : 1) {
            const std::string log = first + second.substr(0, kept);
            const Run run = gate(before, folder.write("new.log", log));
            QVERIFY2(run.status == 2 && run.errors.find("not checked: ") != std::string::npos, log.c_str());
        }
        QCOMPARE(gate(before, folder.write("new.log", first + second)).status, 1);
        QCOMPARE(gate(before, folder.write("new.log", first)).status, 0);
        VERIFY_CONTAINS(gate(before, folder.write("new.log", first + "b.cu(3): error: oops\n")).errors,
                        "build in it failed");
    }

    void aMemberThatGaveNothingIsNamed_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("it is empty") << QByteArray();
        QTest::newRow("it is neither a known kind") << QByteArray(9000, '\0');
        QTest::newRow("it is no build log") << QByteArray("ninja: no work to do.\n");
        QTest::newRow("it is PTX") << QByteArray::fromStdString(contentsOf(dataFile("bounded.ptx")));
        QTest::newRow("some of its kernels have no code for sm_90")
            << QByteArray::fromStdString(logOf("b", 32, 0, "sm_80"));
        QTest::newRow("it is corrupt") << QByteArray("\x1F\x8B\x08garbage, not gzip");
    }
    void aMemberThatGaveNothingIsNamed() {
        QFETCH(const QByteArray, bytes);
        const Folder folder;
        for (const std::string side : {"old", "new"}) {
            std::ignore = folder.write(side + "/a.log", logOf("a", 32));
            std::ignore = folder.write(side + "/__init__.py", "");
        }
        std::ignore = folder.write("old/sub/b.log", logOf("b", 32));
        QCOMPARE(gate(folder.path("old"), folder.path("new/")).status, 0);
        std::ignore = folder.write("new/sub/b.log", bytes.toStdString());
        const Run run = gate(folder.path("old"), folder.path("new/"), "--fail-on occupancy --format json");
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(jsonOf(run.output).value("not_checked")[0].toString(),
                        QString("new/sub/b.log: ") + QTest::currentDataTag());
        QCOMPARE(gate(folder.path("new"), folder.path("old")).status, 2);
    }

    void whatIsMissingUnderAnyNameIsNamed() {
        const Folder folder;
        const auto before = folder.write("old/a.log", logOf("a", 32)).parent_path();
        const auto after = folder.write("new/a.log", logOf("a", 32)).parent_path();
        const auto errorsWith = [&](const fs::path& member) {
            const Run run = gate(before, after);
            fs::remove(member);
            return run.status == 2 ? run.errors : "";
        };
        fs::create_symlink("nowhere", after / "gone.so");
        VERIFY_CONTAINS(errorsWith(after / "gone.so"), "gone.so: it is a link that leads nowhere");
        VERIFY_CONTAINS(errorsWith(folder.write("new/b.cubin", "")), "b.cubin: it is empty");
        VERIFY_CONTAINS(errorsWith(folder.write("new/b.ptx", contentsOf(dataFile("bounded.ptx")))), "only as PTX");
        QCOMPARE(gate(before, after).status, 0);
    }

    void aModuleThatIsLeftToTheDriverIsNotChecked() {
        const Folder folder;
        std::ignore = folder.write("a.log", logOf("a", 32, 0, "sm_120"));
        std::ignore = folder.write("b.fatbin", contentsOf(dataFile("scale-concat-lz4.fatbin")));
        const Run run = cli(QString("diff %1 %1 --device sm_120 --fail-on occupancy").arg(quotedPath(folder.path(""))));
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.errors, "1 module are not listed");
    }

    void aFigureThatIsMissingIsNamed() {
        const auto profile = dataFile("zoo-h200-raw.csv");
        QCOMPARE(gate(profile, profile).status, 0);
        const Run spills = gate(profile, profile, "--fail-on spills");
        QCOMPARE(spills.status, 2);
        VERIFY_CONTAINS(spills.errors, "not checked: spills of 8 kernels");
        const Run tooLarge = gate(profile, profile, "--fail-on occupancy --threads 2048 --format markdown");
        QCOMPARE(tooLarge.status, 2);
        VERIFY_CONTAINS(tooLarge.output, "runs in neither build");
        const Folder folder;
        const auto bare = folder.write("tile_product.cubin", contentsOf(dataFile("triton/tile_product.cubin")));
        VERIFY_CONTAINS(gate(dataFile("triton/tile_product.cubin"), bare).errors, "dynamic shared memory");
    }
};

QTEST_GUILESS_MAIN(GateTest)
#include "gate_test.moc"
