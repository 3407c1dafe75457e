#include "tests/support/testing.hpp"
#include "warpfit/build/kernel_code.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/guidance.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/library_names.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace {

std::string reportOn(const Kernel& kernel, std::string_view device, std::optional<int> targetBlocks = std::nullopt) {
    return reportText(occupancyReport(catalogDevice(device), launchOf(kernel), {targetBlocks, false, kernel}),
                      Format::Text);
}

Kernel tritonTileProduct() {
    return kernelNamed(openFile(dataFile("triton")).kernels, "tile_product");
}

} // namespace

class GuidanceTest : public QObject {
    Q_OBJECT

private slots:
    void aTritonKernelIsAdvisedInItsOptions() {
        const std::string report = reportOn(tritonTileProduct(), "H100", 3);
        VERIFY_CONTAINS(report, "num_warps=8 with maxnreg=128 gives 25 % (2 blocks)");
        VERIFY_CONTAINS(report, "num_stages=2 (about 64 KiB shared) gives 18.75 % (3 blocks)");
        VERIFY_CONTAINS(report, "num_warps=4, num_stages=2, maxnreg=168");
        for (const char* foreign : {"__launch_bounds__", "cudaFunc", "ptxas", "block size"}) {
            QVERIFY2(!contains(report, foreign), foreign);
        }
    }

    void adviceSaysWhatTuneFound() {
        const auto step = [](int cap, int registers, int spillBytes) {
            return TuningStep{cap, {.registers = registers, .spillStoreBytes = spillBytes}};
        };
        const Tuning tuning{.steps = {step(128, 100, 0), step(80, 78, 0), step(64, 64, 40), step(48, 56, 90)}};
        COMPARE_TEXT(tunedCostOf(80, &tuning), "Tune found no spills at 78 registers");
        COMPARE_TEXT(tunedCostOf(72, &tuning), "");
        COMPARE_TEXT(tunedCostOf(56, &tuning), "Tune found 40 spill bytes at 64 registers");
        COMPARE_TEXT(tunedCostOf(40, &tuning), "Tune could not get below 56 registers");
        const Guidance free = guidanceFor(limitsFor("H100"), {.registers = 100}, nullptr, &tuning);
        COMPARE_TEXT(free.suggestions.front().sentence,
                     "80 registers gives 37.5 % (3 blocks), and Tune found no spills at 78 registers");
        COMPARE_TEXT(free.spillWarning, "");
        const Guidance costly = guidanceFor(limitsFor("H100"), {.registers = 72}, nullptr, &tuning);
        COMPARE_TEXT(costly.suggestions.front().change, "224 threads");
        COMPARE_TEXT(costly.suggestions.back().sentence,
                     "64 registers gives 50 % (4 blocks), but Tune found 40 spill bytes at 64 registers");
    }

    void tritonsCodeForAnotherGpuMustBeOfTheSameVariant() {
        const auto variant = [](int target, int stages, int sharedBytes) {
            return Kernel{.symbol = "k",
                          .target = Target::fromNumber(target),
                          .isTriton = true,
                          .tritonSharedBytes = sharedBytes,
                          .pipelineStages = stages};
        };
        const std::vector build{variant(90, 2, 100), variant(90, 3, 200), variant(90, 3, 400),
                                variant(80, 2, 50),  variant(80, 3, 200), variant(86, 3, 200)};
        const ComputeCapability ada{8, 9};
        QCOMPARE(*KernelCode(build[0], build).pickedFor(ada), build[3]);
        QCOMPARE(*KernelCode(build[1], build).pickedFor(ada), build[5]);
        QCOMPARE(KernelCode(build[2], build).pickedFor(ada), nullptr);
    }

    void tritonAdviceIsAlwaysALaunchThatTritonTakes() {
        std::mt19937 random(14);
        for (const char* device : {"T4", "sm_86", "H100", "B200"}) {
            const GpuLimits limits = limitsFor(device);
            for (int i = 0; i < 300; ++i) {
                const Launch drawn = randomLaunch(limits, random);
                const Extent threads(32 << (i % 6));
                const Kernel kernel{.registers = drawn.registers,
                                    .requiredThreads = threads,
                                    .tensorColumns = i % 7 == 0 ? 32 << (i % 5) : 0,
                                    .isTriton = true,
                                    .tritonThreads = threads,
                                    .tritonSharedBytes = drawn.fixedSharedBytes(),
                                    .pipelineStages = 1 + (i % 5)};
                const Launch launch = launchOf(kernel);
                for (const Suggestion& each : guidanceFor(limits, launch, &kernel).suggestions) {
                    const Launch& advised = each.advice.launch;
                    QVERIFY2(isTritonWarpCount(warpsOf(advised)) &&
                                 advised.requiredThreads == advised.threads.count() &&
                                 evaluate(limits, advised).fraction() > evaluate(limits, launch).fraction() &&
                                 (!each.advice.maySpill || advised.registers >= 24),
                             (describe(launch) + ": " + each.sentence).c_str());
                }
            }
        }
    }

    void aLibraryKernelIsExplained() {
        const Kernel kernel{
            .name = "sm90_xmma_gemm_f16f16_f16f32_f32_tn_n", .registers = 168, .launchBoundThreads = 384};
        const Guidance guidance = guidanceFor(limitsFor("H100"), launchOf(kernel), &kernel);
        QVERIFY(guidance.suggestions.empty() && guidance.headroom.empty());
        VERIFY_CONTAINS(joined(guidance.remarks, " "), "by design");
        QVERIFY(!contains(reportOn(kernel, "H100", 2), "__launch_bounds__"));
    }

    void theOriginComesFromTheFileOrTheName() {
        QCOMPARE(originOf({.name = "kern", .file = "torch.whl(lib/libcublasLt.so.13)"}), KernelOrigin::Library);
        QCOMPARE(originOf({.name = "kern", .file = "bin/cudnn_ops64_9.dll"}), KernelOrigin::Library);
        QCOMPARE(originOf({.name = "kern", .file = "libcublas-tests/cublas_demo.o"}), KernelOrigin::Cuda);
        QCOMPARE(originOf({.name = "triton_poi_fused_add_0"}), KernelOrigin::Triton);
        for (const char* name : {"_ZN17cutlass__5x_cudnn6KernelINS_4conv", "void geqr2_smem<float>(int)",
                                 "void scal_kernel_val<float>(cublasScalParamsVal<float>)"}) {
            QCOMPARE(originOf({.name = name}), KernelOrigin::Library);
        }
        QCOMPARE(originOf({.name = "void cub::scan<int>()"}), KernelOrigin::Library);
        QCOMPARE(originOf({.name = "void cub::scan<int>()", .spillStoreBytes = 0}), KernelOrigin::Cuda);
    }

    void aLaunchOverALimitIsToldWhereItFits() {
        COMPARE_TEXT(whereItWouldFit({.dynamicSharedBytes = 131072}),
                     "It would fit on capability 8.0, 8.7 and 9.0 to 11.0, such as the A100, H100 and B200.");
        VERIFY_CONTAINS(whereItWouldFit({}), "T4, A100, RTX 3090, RTX 4090, H100, B200 and RTX 5090.");
        VERIFY_CONTAINS(whereItWouldFit({.tensorColumns = 576}), "on capability 10.7.");
        VERIFY_CONTAINS(whereItWouldFit({.threads = 2048}), "no architecture");
        VERIFY_CONTAINS(joined(whyItCannotLaunch(tritonTileProduct(), {.device = catalogDevice("T4")}), " "),
                        "32,768 over the limit of 65,536. Fewer num_stages");
    }

    void tritonsRefusalIsExplainedWithNoDevice() {
        const Kernel kernel{.isTriton = true,
                            .tritonSharedBytes = 131072,
                            .refusal = Refusal{Refusal::Resource::DynamicShared, 101376},
                            .hasRegisterCount = false};
        QVERIFY(fitKernels({&kernel, 1}, nullptr).at(0).cannotLaunch());
        QVERIFY(!fitKernels({&kernel, 1}, &catalogDevice("A100")).at(0).cannotLaunch());
        for (const char* part : {"29,696 over the limit of 101,376", "num_stages", "A100, H100 and B200"}) {
            VERIFY_CONTAINS(remarksOn(kernel).at(0), part);
            VERIFY_CONTAINS(reportOn(kernel, "RTX 3090"), part);
        }
    }

    void stagesFollowTheArchitecturesPipeline_data() {
        QTest::addColumn<int>("target");
        QTest::addColumn<int>("bytesOfFour");
        QTest::addColumn<int>("bytesOfTwo");
        // What Triton 3.5.1 compiled for a 128 × 128 × 64 FP16 product; 0 for no estimate.
        QTest::newRow("Turing") << 75 << 32768 << 0;
        QTest::newRow("Ampere") << 80 << 98304 << 32768;
        QTest::newRow("Hopper") << 90 << 131072 << 65536;
        QTest::newRow("desktop Blackwell") << 120 << 98304 << 32768;
    }

    void stagesFollowTheArchitecturesPipeline() {
        QFETCH(int, target);
        QFETCH(int, bytesOfFour);
        QFETCH(int, bytesOfTwo);
        const Kernel kernel{.target = Target::fromNumber(target),
                            .isTriton = true,
                            .tritonSharedBytes = bytesOfFour,
                            .pipelineStages = 4};
        QCOMPARE(sharedBytesOfStages(2, kernel).value_or(0), bytesOfTwo);
        QCOMPARE(stagesWithin(bytesOfFour - 1, kernel).value_or(0), bytesOfTwo > 0 ? 3 : 0);
    }

    void anAttentionKernelsQTileIsNotStaged() {
        // Q is 128 × 128, and K and V are 64 × 128, in FP16.
        const Kernel kernel{.name = "attention",
                            .target = Target::fromNumber(90),
                            .isTriton = true,
                            .tritonSharedBytes = 32768 + (3 * 32768),
                            .pipelineStages = 3};
        QCOMPARE(sharedBytesOfStages(2, kernel), 98304);
        QCOMPARE(stagesWithin(98303, kernel), std::nullopt);
    }

    void namesTellLibrariesFromUsers() {
        for (const char* name : {"sgemm_32x32x32_NN", "void nchwToNhwcKernel<float, (cudnnKernelDataType_t)0>(int)",
                                 "void wgrad_alg0_engine<float>(int)", "void RNN_persist_fp<float>(int)"}) {
            QCOMPARE(originByName(name), KernelOrigin::Library);
        }
        for (const char* name :
             {"sgemm_tiled(float*)", "transpose_kernel(float*)", "getrf_kernel", "lstm_cell", "RNN_step"}) {
            QCOMPARE(originByName(name), KernelOrigin::Cuda);
            QVERIFY(!isCommunication(name));
        }
        for (const char* name : {"c10d::symmetric_memory::barrier_kernel(int)", "gloo::_Kernel_float_cudaSum(float*)",
                                 "void (anonymous namespace)::multimem_all_reduce_kernel<float, 16>(int)",
                                 "void deep_ep::intranode::dispatch<8>(int)"}) {
            QCOMPARE(originByName(name), KernelOrigin::Library);
            QVERIFY(isCommunication(name));
        }
    }

    void alignmentIsJudgedInBytes_data() {
        QTest::addColumn<int>("multiple");
        QTest::newRow("cutlass_75_tensorop_bf16_s1688gemm_bf16_128x128_tn_align1") << 8;
        QTest::newRow("cutlass_80_tensorop_h16816gemm_64x64_32x6_nn_align2") << 8;
        QTest::newRow("cutlass_80_tensorop_s1688gemm_128x128_16x5_tn_align1") << 4;
        QTest::newRow("cutlass_89_tensorop_bf16_s16832gemm_e4m3_128x128_64x3_tn_align8") << 16;
        QTest::newRow("sm80_xmma_gemm_f16f16_f16f32_f32_nn_n_tilesize64x128x32_tensor16x8x16_aligna2_alignc2") << 8;
        QTest::newRow("sm80_xmma_gemm_f32f32_tf32f32_f32_nn_n_tilesize64x64x32_tensor16x8x8_aligna4_alignc4") << 4;
        QTest::newRow("cutlass_80_tensorop_s1688bf16gemm_256x128_16x3_tn_align4") << 0;
        QTest::newRow("cutlass_80_tensorop_d884gemm_32x32_16x5_nn_align1") << 0;
        QTest::newRow("cutlass_80_simt_sgemm_128x64_8x5_nn_align1") << 0;
        QTest::newRow("sm80_xmma_gemm_f32f32_f32f32_f32_tn_n_tilesize128x128x8_ffma_aligna4_alignc4") << 0;
        QTest::newRow("sm80_xmma_gemm_f64f64_f64f64_f64_nn_n_tilesize32x32x16_tensor8x8x4_aligna8_alignc8") << 0;
    }

    void alignmentIsJudgedInBytes() {
        QFETCH(int, multiple);
        QCOMPARE(missedAlignment(QTest::currentDataTag()).value_or(0), multiple);
    }

    void anErrorsLimitTellsThePipeline() {
        Kernel kernel{.isTriton = true, .tritonSharedBytes = 147456, .pipelineStages = 4};
        kernel.refusal = Refusal{Refusal::Resource::DynamicShared, 101376};
        VERIFY_CONTAINS(remarksOn(kernel).at(0), "num_stages (about 3)");
    }

    void tooManyThreadsStayTooManyOnAnyDevice() {
        const Kernel kernel{.requiredThreads = 1024,
                            .isTriton = true,
                            .tritonThreads = 1024,
                            .refusal = Refusal{Refusal::Resource::Threads, 640},
                            .hasRegisterCount = false};
        VERIFY_CONTAINS(remarksOn(kernel).at(0), "num_warps=16");
        // 80 registers would allow 768 threads, and 81 to 96 allow 640.
        QCOMPARE(launchOf(kernel).registers, 81);
        VERIFY_CONTAINS(reportOn(kernel, "H100"), "num_warps=16 gives 25 % (1 block)");
    }

    void staticSharedMemoryIsNeverAdvisedTheOptIn() {
        const Launch launch{.staticSharedBytes = 59408};
        const Analysis ampere = analyze(catalogDevice("A100"), launch);
        QCOMPARE(ampere.canRun(), false);
        VERIFY_CONTAINS(ampere.notes.at(0).message, "10,256 over the limit of 49,152");
        QCOMPARE(adviceFor(limitsFor("A100"), launch).back().launch, (Launch{.dynamicSharedBytes = 59408}));
        const Analysis hopper = analyze(catalogDevice("H100"), launch);
        QCOMPARE(hopper.notes.size(), 1U);
        VERIFY_CONTAINS(hopper.notes.at(0).message, "compiles only for sm_90a");
        const Kernel failed{
            .registers = 8, .staticSharedBytes = 59408, .refusal = Refusal{Refusal::Resource::StaticShared, 49152}};
        QVERIFY(fitKernels({&failed, 1}, &catalogDevice("H100")).at(0).cannotLaunch());
    }

    void sizesMayBeHexadecimal() {
        const auto parsed = [](Input input, std::string_view text) {
            Launch launch;
            parseInput(launch, input, text);
            return inputValue(launch, input).value().count();
        };
        QCOMPARE(parsed(Input::StaticShared, "0xe810"), 59408);
        QCOMPARE(parsed(Input::StaticShared, " 0XE810 bytes"), 59408);
        QCOMPARE(parsed(Input::DynamicShared, "0x1B"), 27);
        QCOMPARE(parsed(Input::Threads, "0x100"), 256);
        QCOMPARE(parsed(Input::Threads, "10x10"), 100);
        QCOMPARE(parsed(Input::Registers, "0x48"), 72);
        for (const char* bad : {"0x", "0xg", "0x-1", "0x30K", "0x30 K", "0xffffffffffffffffff"}) {
            QVERIFY2(!errorOf([&] { parsed(Input::DynamicShared, bad); }).empty(), bad);
        }
    }
};

QTEST_GUILESS_MAIN(GuidanceTest)
#include "guidance_test.moc"
