#include "tests/support/programs.hpp"
#include "tests/support/toolkit.hpp"

#include <QDir>

#include <csignal>

using namespace warpfit;
using namespace warpfit::test;

class TuneTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    QString m_source = asQString(dataFile("zoo.cu").string());
    QString m_ptx = asQString(m_folder.path("zoo.ptx").string());
    QString m_output = asQString(m_folder.path("output").string());

    static Run tune(const QString& file, const QString& options) {
        return cli("tune \"" + file + "\" --device H200 --format json " + options,
                   {"PATH=" TOOLKIT_BIN_DIR ":" + qEnvironmentVariable("PATH")});
    }
    static QJsonObject tuned(const QString& file, const QString& options) { return jsonOf(tune(file, options).output); }

private slots:
    void initTestCase() { runTool("nvcc", {"-ptx", "-arch=sm_90", m_source, "-o", m_ptx}); }

    void eachStepEqualsPtxasRunDirectly() {
        const QJsonObject result = tuned(m_source, "--kernel hungry");
        QList<int> caps;
        for (const QJsonValue step : result["steps"].toArray()) {
            caps << step["register_cap"].toInt();
            const QString cap = QString::number(caps.back());
            const Kernel direct = kernelNamed(
                openText(runTool("ptxas", {"-v", "-arch=sm_90", "-maxrregcount", cap, m_ptx, "-o", m_output})).kernels,
                "hungry");
            QCOMPARE(step["registers"], direct.registers);
            QCOMPARE(step["spill_store_bytes"], direct.spillStoreBytes.value());
            QCOMPARE(step["occupancy"], cliJson("occupancy --device H200 --registers " + cap).value("occupancy"));
        }
        QCOMPARE(caps, (QList{255, 128, 80, 64, 48, 40, 32}));
        QCOMPARE(result["as_written"]["best"], true);
        QCOMPARE(result["steps"][3]["launch_bounds"], "__launch_bounds__(256, 4)");
        QCOMPARE(result["steps"][3]["maxnreg"], "__maxnreg__(64)");

        runTool("nvcc", {"-c", "-arch=sm_90", m_source, "-o", m_output});
        QCOMPARE(tuned(m_ptx, "--kernel hungry").value("steps"), result["steps"]);
        QCOMPARE(tuned(m_output, "--kernel hungry").value("steps"), result["steps"]);
    }

    void theKernelsOwnBoundsOverrideTheCap() {
        const QJsonObject kept = tuned(m_ptx, "--kernel squeezed");
        VERIFY_CONTAINS(kept["notes"][0].toString(), "override the cap");
        QCOMPARE(kept["steps"][0]["registers"], 32);
        const QJsonObject dropped = tuned(m_ptx, "--kernel squeezed --without-bounds");
        QCOMPARE(dropped["steps"][0]["spill_store_bytes"], 0);
        QCOMPARE(dropped["steps"][0]["best"], true);
        QCOMPARE(tuned(asQString(dataFile("bounded.ptx").string()), "--kernel bounded").value("launch")["threads"],
                 128);
    }

    void aBoundOnThreadsAloneLeavesTheCapsOpen() {
        const auto withBounds = [this](const char* name, const char* bounds) {
            return asQString(
                m_folder
                    .write(name, std::string("template <typename T, int N> __global__ void __launch_bounds__(") +
                                     bounds + R"() k(volatile T* p) {
                T v[N];
                for (int i = 0; i < N; ++i) v[i] = p[i];
                for (int i = 0; i < N; ++i) p[i] = v[N - 1 - i] * v[i];
            }
            template __global__ void k<float, 48>(volatile float*);)")
                    .string());
        };
        const QJsonArray steps = tuned(withBounds("open.cu", "128"), "--kernel k<float,48>").value("steps").toArray();
        const QJsonValue step = steps.at(steps.size() - 2);
        QCOMPARE(step["launch_bounds"], "__launch_bounds__(128, 12)");
        const Kernel built = openText(runTool("nvcc", {"-cubin", "-arch=sm_90", "-Xptxas=-v",
                                                       withBounds("capped.cu", "128, 12"), "-o", m_output}))
                                 .kernels.at(0);
        QCOMPARE(step["registers"], 40);
        QCOMPARE(built.registers, 40);
        QCOMPARE(step["spill_store_bytes"], built.spillStoreBytes.value());
    }

    void withoutAGpuTheCodeNamesTheDevice() {
        const QStringList environment{"PATH=" TOOLKIT_BIN_DIR ":" + qEnvironmentVariable("PATH"),
                                      "TEST_DRIVER_INIT_ERROR=100"};
        const QString source = quotedPath(m_folder.write("plain.cu", "__global__ void k() {}\n"));
        VERIFY_CONTAINS(cli("tune " + source + " -- -arch=sm_86", environment).output, "on sm_86");
        VERIFY_CONTAINS(cli("lines " + source + " -- -arch=sm_86", environment).output, "on sm_86");
        VERIFY_CONTAINS(cli("tune --kernel bounded " + quotedPath(dataFile("bounded.ptx")), environment).output,
                        "on sm_75");
        QCOMPARE(cli("tune " + source, environment).status, 3);
    }

    void flagsReachNvccAndItsErrorsAppearAsPrinted() {
        const QString file =
            asQString(m_folder.write("my kernél.cu", "__global__ void k(int* p) { *p = VALUE; }\n").string());
        const Run failed = tune(file, "");
        QCOMPARE(failed.status, 2);
        VERIFY_CONTAINS(failed.errors, "kernél.cu(1): error: identifier \"VALUE\" is undefined\n");
        QCOMPARE(tuned(file, "-- -DVALUE=3").value("name"), "k(int*)");
    }

    void aBuildsOwnFlagsCount() {
        const QJsonObject result = tuned(m_source, "--kernel hungry -- -O3 -c -o x.o -maxrregcount 40");
        QCOMPARE(result["as_written"]["registers"], 40);
        QCOMPARE(result["steps"][0]["spill_store_bytes"], 0);
        QCOMPARE(result["steps"][0]["best"], true);
        const auto hopper = m_folder.write("a.cc", "__global__ void k() { asm(\"wgmma.fence.sync.aligned;\"); }\n");
        QCOMPARE(tune(asQString(hopper.string()), "--device sm_90a").status, 0);
    }

    void spillsOfCalledFunctionsCount() {
        const QString file = asQString(m_folder
                                           .write("calls.cu", R"(
            __device__ __noinline__ void mix(volatile float* x) {
                float v[80];
                for (int i = 0; i < 80; ++i) v[i] = x[i];
                for (int i = 0; i < 80; ++i) x[i] = v[79 - i];
            }
            __global__ void caller(float* x) { mix(x); })")
                                           .string());
        const QJsonObject result = tuned(file, "");
        QVERIFY(result["steps"].toArray().last().toObject().value("spill_store_bytes").toInt() > 0);
        QCOMPARE(result["as_written"]["best"], true);
        const auto logAt = [&](const QString& cap) {
            return quotedPath(m_folder.write(cap.toStdString() + ".log",
                                             runTool("nvcc", {"-cubin", "-arch=sm_90", "-Xptxas", "-v", "-maxrregcount",
                                                              cap, file, "-o", m_output})));
        };
        QCOMPARE(cli("diff --fail-on spills " + logAt("255") + ' ' + logAt("32")).status, 1);
    }

    void usersNamesNeverReachAShell() {
        namespace fs = std::filesystem;
        const std::string name = "$(touch ran) `touch ran`;touch ran";
        const auto source =
            m_folder.write(name + '/' + name + ".cu",
                           "#include \"near.h\"\n#include <far.h>\n__global__ void k(int* p) { *p = NEAR + FAR; }");
        std::ignore = m_folder.write(name + "/near.h", "#define NEAR 1\n");
        std::ignore = m_folder.write(name + "/far.h", "#define FAR 2\n");
        fs::create_directory_symlink(source.parent_path(), m_folder.path("linked"));
        fs::create_symlink(source, source.parent_path() / "link.cu");
        const QString before = QDir::currentPath();
        QDir::setCurrent(asQString(m_folder.path("").string()));
        const QString folder = quotedPath(source.parent_path());
        for (const QString& file : {asQString(source.string()), QString("linked/link.cu")}) {
            QCOMPARE(tuned(file, "-- -DX=" + folder + " -I" + folder + " -include " +
                                     quotedPath(source.parent_path() / "far.h"))
                         .value("name"),
                     "k(int*)");
        }
        VERIFY_CONTAINS(tune("linked/link.cu", "-- -Xcompiler " + folder).errors, "to a shell");
        QDir::setCurrent(before);
        QVERIFY(!exists(m_folder.path("ran")));
    }

    void anInterruptLeavesNothingBehind() {
        const Folder temporary;
        const auto started = m_folder.path("started");
        permissions(m_folder.write("slow/nvcc",
                                   "#!/bin/sh\n: >$TMPDIR/own; : >" + started.string() + "; exec /bin/sleep 600\n"),
                    std::filesystem::perms::owner_all);
        QProcess process;
        process.setEnvironment(
            {"PATH=" + asQString(m_folder.path("slow").string()), "TMPDIR=" + asQString(temporary.path("").string())});
        process.setChildProcessModifier([] { std::ignore = std::signal(SIGINT, SIG_DFL); });
        process.start(BIN_DIR "/warpfit-cli", {"tune", m_source, "--device", "H200"});
        QTRY_VERIFY_WITH_TIMEOUT(exists(started), 60'000);
        QVERIFY(!is_empty(temporary.path("")));
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QVERIFY(is_empty(temporary.path("")));
    }

    void whatIsMissingIsNamed() {
        VERIFY_CONTAINS(tune(m_ptx, "--kernel hungy").errors, "hungry");
        VERIFY_CONTAINS(tune(m_ptx, "--kernel staged").errors, "2 kernels that could be meant");
        VERIFY_CONTAINS(tune(asQString(dataFile("zoo-sm90-cuda12.cubin").string()), "").errors, "no kernel as PTX");
        const Run run = cli("tune --device H200 --kernel hungry " + m_ptx, {"PATH=/nowhere", "CUDA_HOME=/nowhere"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.errors, "ptxas was not found. Install");
    }
};

QTEST_GUILESS_MAIN(TuneTest)
#include "tune_test.moc"
