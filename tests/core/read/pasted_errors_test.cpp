#include "tests/support/programs.hpp"
#include "warpfit/read/registry.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace {

std::string errorPaste(const std::string& name) {
    return contentsOf(dataFile("pastes/" + name));
}

std::string sharedDataError(const std::string& tool, const std::string& ending = "") {
    return tool + " error   : Entry function '_Z5fieldPf' uses too much shared data (0xe810 bytes, 0xc000 max)" +
           ending + '\n';
}

std::string tritonError(const std::string& resource, int required, int limit) {
    return "OutOfResources: out of resource: " + resource + ", Required: " + std::to_string(required) +
           ", Hardware limit: " + std::to_string(limit) + ". Reducing block sizes or `num_stages` may help.\n";
}

std::string foldedTo(const QString& option, const std::string& text) {
    return runProgram("fold", {option}, {}, QByteArray::fromStdString(text)).output;
}

} // namespace

/// The errors of compilers, Triton and CUDA that people paste.
class PastedErrorsTest : public QObject {
    Q_OBJECT

    std::string m_verbose = errorPaste("ptxas-too-much-shared-verbose.log");

private slots:
    void kernelsGivesTheExcessOnceAndThenTheRemedy() {
        const QString messages =
            asQString(cli("kernels -", {}, QByteArray::fromStdString(errorPaste("triton-oor-3090.txt"))).errors);
        QCOMPARE(messages.count("29,696 over the limit of 101,376"), 1);
        VERIFY_CONTAINS(messages, "Fewer num_stages");
    }

    void aVerboseLogGivesTheKernelAndItsFailure() {
        const OpenedFile file = openText(m_verbose);
        QCOMPARE(file.kernels.size(), 1U);
        const Kernel& kernel = file.kernels.front();
        QCOMPARE(kernel.staticSharedBytes, 59408);
        QCOMPARE(kernel.registers, 8);
        QVERIFY((kernel.refusal == Refusal{Refusal::Resource::StaticShared, 49152}));
        COMPARE_TEXT(joined(file.errors, "\n"), "text: the build failed: \"field(float*)\" has 59,408 bytes of static "
                                                "shared memory, 10,256 over the limit of 49,152");
    }

    void aFailedBuildPassesNoGate() {
        const QString log = quotedPath(dataFile("pastes/ptxas-too-much-shared-verbose.log"));
        for (const char* device : {"", " --device H100"}) {
            const Run run = cli("kernels " + log + device + " --format csv");
            QCOMPARE(run.status, 2);
            QCOMPARE(std::stod(records(run.output).at(0).at("occupancy")), 0.0);
        }
        const QString triton = quotedPath(dataFile("pastes/triton-oor-3090.txt"));
        for (const QString& file : {log, triton}) {
            QCOMPARE(cli("diff " + file + ' ' + file + " --device H100 --fail-on occupancy").status, 2);
        }
    }

    void theErrorAloneGivesTheSize_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("ptxas") << asQString(sharedDataError("ptxas"));
        QTest::newRow("for two targets") << asQString(sharedDataError("ptxas") + sharedDataError("ptxas"));
        QTest::newRow("nvlink") << asQString(sharedDataError("nvlink", " (target: sm_80)"));
        QTest::newRow("MSBuild") << asQString(sharedDataError("1>CUDACOMPILE : ptxas", " [C:\\a (2)\\k.vcxproj]"));
        QTest::newRow("early") << asQString(
            replaced(sharedDataError("ptxas"), "0xe810 bytes", "0xe800 bytes + 0x10 bytes system"));
    }

    void theErrorAloneGivesTheSize() {
        QFETCH(const QString, text);
        const OpenedFile file = openText(text.toStdString() + "make: *** [all] Error 255\n");
        QCOMPARE(file.kernels.size(), 1U);
        QCOMPARE(file.kernels.front().staticSharedBytes, 59408);
        QVERIFY(!file.kernels.front().hasRegisterCount && file.warnings.empty());
        QCOMPARE(file.errors.size(), 1U);
    }

    void onlyTheTargetThatFailedIsRefused() {
        const std::string figures = m_verbose.substr(m_verbose.find('\n') + 1);
        const std::string allowed = replaced(figures, "sm_75", "sm_90a");
        const OpenedFile file = openText(allowed + m_verbose + allowed + logOf("fine", 32));
        QCOMPARE(file.kernels.size(), 4U);
        for (const Kernel& kernel : file.kernels) {
            QCOMPARE(kernel.refusal.has_value(), kernel.target.value().toString() == "sm_75");
        }
    }

    void theLinkersReservedBytesComeOff() {
        const OpenedFile file =
            openText(sharedDataError("nvlink") +
                     "nvlink info    : Function properties for '_Z5fieldPf':\n"
                     "nvlink info    : used 10 registers, used 1 barriers, 0 stack, 60432 bytes smem, 0 bytes lmem\n");
        QCOMPARE(file.kernels.size(), 1U);
        QCOMPARE(file.kernels.front().staticSharedBytes, 59408);
        QCOMPARE(file.kernels.front().registers, 10);
    }

    void wrappedErrorsReadLikeWholeOnes() {
        for (const std::string& clean :
             {m_verbose, sharedDataError("nvlink", " (target: sm_80)"), tritonError("shared memory", 131072, 101376)}) {
            const auto expected = openText(clean).kernels;
            for (int width = 50; width <= 110; width += 3) {
                for (const char* mode : {"-w", "-sw"}) {
                    const std::string wrapped = foldedTo(mode + QString::number(width), clean);
                    QVERIFY2(openText(wrapped).kernels == expected, wrapped.c_str());
                }
            }
        }
    }

    void aCutErrorGivesNoSize() {
        const std::string ptxas = sharedDataError("ptxas");
        VERIFY_CONTAINS(errorOf([&] { openText(ptxas.substr(0, ptxas.find("00 max"))); }), "lacks its sizes");
        VERIFY_CONTAINS(
            errorOf([] { openText("out of resource: shared memory, Required: 131072, Hardware limit: 1013"); }),
            "cut short");
    }

    void anotherErrorOfPtxasIsQuoted() {
        const OpenedFile file =
            openText(logOf("k", 32) +
                     "ptxas error   : Entry function 'b' uses too much parameter space (0x1200 bytes, 0x1100 max)\n");
        VERIFY_CONTAINS(file.errors.at(0), "the build failed: entry function 'b' uses too much parameter space");
        VERIFY_CONTAINS(errorOf([] { openText("ptxas fatal   : Unresolved extern function 'f'\n"); }),
                        "the build failed: Unresolved");
    }

    void eachOfTritonsResourcesIsAKernel() {
        const OpenedFile sample = openText(errorPaste("triton-oor-3090.txt"));
        QCOMPARE(sample.kernels.at(0).tritonSharedBytes, 131072);
        QVERIFY(sample.kernels.at(0).isTriton && !sample.kernels.at(0).hasRegisterCount);
        VERIFY_CONTAINS(sample.gaps.at(0), "131,072 bytes of shared memory, 29,696 over the limit of 101,376");

        const std::string threads =
            "    ops._attn_fwd[grid](q, k)\n    x = self.layers[i](x)\n" + tritonError("threads", 1024, 512);
        const OpenedFile file = openText(threads + threads + tritonError("tensor memory", 640, 512));
        QCOMPARE(file.kernels.size(), 2U);
        QCOMPARE(kernelNamed(file.kernels, "_attn_fwd").tritonThreads, Extent(1024));
        QCOMPARE(kernelNamed(file.kernels, "triton_kernel").tensorColumns, 640);
        VERIFY_CONTAINS(errorOf([] { openText(tritonError("uni_sram", 4096, 2048)); }), "\"uni_sram\"");
    }

    void inductorNamesTheKernelAndItsChoice() {
        const std::string error =
            "[rank0]:No valid triton configs. OutOfMemoryError: out of resource: triton_mm Required: "
            "294912 Hardware limit:232448 Reducing block sizes or `num_stages` may help.";
        const Kernel kernel =
            openText(error + " for benchmark choice TritonTemplateCaller(/tmp/c.py, num_stages=4, num_warps=8)\n")
                .kernels.at(0);
        COMPARE_TEXT(kernel.symbol, "triton_mm");
        QCOMPARE(kernel.tritonSharedBytes, 294912);
        QCOMPARE(kernel.pipelineStages, 4);
        QCOMPARE(kernel.tritonThreads, Extent(256));
        QVERIFY(!openText(error + "\n  triton_mm_3 0.01 ms num_stages=5, num_warps=8\n").kernels.at(0).tritonThreads);
    }

    void anErrorIsFoundAnywhereInALongLog() {
        const std::string line = "step 1 resource: none\n";
        for (int lines = 2780; lines < 3000; lines += 11) {
            std::string log = QByteArray::fromStdString(line).repeated(2 * qsizetype{lines}).toStdString();
            log.insert(log.size() / 2, tritonError("shared memory", 131072, 101376));
            QCOMPARE(openText(log).kernels.size(), 1U);
        }
    }

    void errorsWithoutFiguresGetTheNextCommand() {
        const std::string noImage = errorPaste("no-kernel-image.txt");
        VERIFY_CONTAINS(errorOf([&] { openText(noImage); }), "`warpfit-cli runs-on PATH`");
        VERIFY_CONTAINS(errorOf([&] { openText(foldedTo("-w32", noImage)); }), "`warpfit-cli runs-on PATH`");
        for (const char* text :
             {"CUDA error: too many resources requested for launch", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"}) {
            VERIFY_CONTAINS(errorOf([text] { openText(text); }), "`warpfit-cli kernels PATH --threads N`");
        }
        VERIFY_CONTAINS(errorOf([] { openText("Failed to initialize NVML: Driver/library version mismatch\n"); }),
                        "Reboot");
        const OpenedFile withGpu = openText(errorPaste("h100-smi.txt") + noImage);
        QVERIFY(withGpu.errors.empty() && withGpu.devices.size() == 1);
        VERIFY_CONTAINS(withGpu.warnings.at(0), "runs-on");
    }

    void errorsThatAFolderQuotesAreNotItsOwn() {
        const Folder folder;
        std::ignore = folder.write("a.log", logOf("a", 32));
        std::ignore = folder.write("k.cu", "// " + sharedDataError("ptxas"));
        std::ignore = folder.write("notes.md", errorPaste("no-kernel-image.txt") + errorPaste("triton-oor-3090.txt") +
                                                   errorPaste("torch-props-amd.txt"));
        const OpenedFile file = openFile(folder.path(""));
        QVERIFY(file.kernels.size() == 1 && file.errors.empty() && file.warnings.empty());
        std::ignore = folder.write("b.log", sharedDataError("ptxas"));
        VERIFY_CONTAINS(openFile(folder.path("")).errors.at(0), "b.log: the build failed");
    }

    void oneLineCanBeAReport() {
        for (const std::string& line : {errorPaste("torch-props-mig.txt"), sharedDataError("ptxas"),
                                        tritonError("threads", 2048, 1024), std::string("Tesla T4, 7.5")}) {
            QVERIFY2(isOneLineReport(line), line.c_str());
        }
        for (const char* line : {"registers", "NVIDIA L4", "void k<1, 2>(float*, int)", "48 KiB"}) {
            QVERIFY2(!isOneLineReport(line), line);
        }
    }
};

QTEST_GUILESS_MAIN(PastedErrorsTest)
#include "pasted_errors_test.moc"
