#include "tests/support/programs.hpp"
#include "warpfit/profile/operator_cost.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_diff.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/profile/timeline/repetition.hpp"
#include "warpfit/read/input_file.hpp"
#include "warpfit/support/text.hpp"

#include <numeric>

using namespace warpfit;
using namespace warpfit::test;

namespace {

const char* const product = "nvjet_sm90_tst_128x256_NTN";
const char* const add = "void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float>>(int)";
const char* const softmax = "void softmax_warp_forward<float, float, float, 11, false, false>(float*)";

/// Plays a CPU that launches into one stream, and writes the trace. Times are in microseconds.
class Program {
public:
    int rank = 0;

    void launch(const QString& kernel, int gpuUs, int cpuUs = 10) {
        call("cudaLaunchKernel", cpuUs);
        run("kernel", kernel, gpuUs, R"("grid": [13200, 1, 1], "block": [256, 1, 1], "registers per thread": 32)");
    }
    void copy(const QString& name, int gpuUs, int bytes) {
        call("cudaMemcpyAsync", 5);
        run("gpu_memcpy", name, gpuUs, QString(R"("bytes": %1)").arg(bytes));
    }
    void call(const QString& name, int cpuUs) {
        event("cuda_runtime", name, m_cpuUs, cpuUs, QString(R"("correlation": %1)").arg(++m_correlation));
        m_cpuUs += cpuUs;
    }
    void wait() { call("cudaStreamSynchronize", std::max(2, m_gpuUs - m_cpuUs)); }
    void think(int us) { m_cpuUs += us; }
    void within(const char* category, const QString& name, const std::function<void()>& body,
                const QString& arguments = "") {
        const int startUs = m_cpuUs++;
        body();
        event(category, name, startUs, ++m_cpuUs - startUs, arguments);
    }
    void steps(int count, const std::function<void(int)>& step, bool areMarked = true) {
        for (int i = 0; i < count; ++i) {
            within(areMarked ? "user_annotation" : "unknown",
                   QString("ProfilerStep%1%2").arg(areMarked ? "#" : "").arg(i), [&] { step(i); });
        }
    }
    void layers(int count = 10, int gpuUs = 1000) {
        for (int i = 0; i < count; ++i) {
            launch(QString("layer%1(float*)").arg(i), gpuUs);
        }
    }

    [[nodiscard]] std::string trace() const {
        return QString(R"({"distributedInfo": {"rank": %1}, "deviceProperties": [{"id": 0, "name": "NVIDIA H200",
                           "computeMajor": 9, "computeMinor": 0, "numSms": 132}], "traceEvents": [%2]})")
            .arg(QString::number(rank), m_events.join(",\n"))
            .toStdString();
    }
    [[nodiscard]] Profile profile() const { return openText(trace()).profile.value_or(Profile()); }
    [[nodiscard]] ProfileSummary summary() const { return summarize(profile()); }

private:
    void run(const char* category, const QString& name, int us, const QString& arguments) {
        const int startUs = std::max(m_cpuUs, m_gpuUs);
        event(category, name, startUs, us,
              QString(R"("device": 0, "correlation": %1, %2)").arg(m_correlation).arg(arguments));
        m_gpuUs = startUs + us;
    }
    void event(const char* category, const QString& name, int startUs, int us, const QString& arguments) {
        m_events
            << QString(
                   R"({"ph": "X", "cat": "%1", "name": "%2", "pid": 1, "tid": 1, "ts": %3, "dur": %4, "args": {%5}})")
                   .arg(category, name, QString::number(startUs), QString::number(us), arguments);
    }

    QStringList m_events;
    int m_cpuUs = 0;
    int m_gpuUs = 0;
    int m_correlation = 0;
};

StepSummary stepsOf(const ProfileSummary& summary) {
    return summary.steps.value_or(StepSummary());
}

/// The cause of idle time, or else the code.
std::string leadOf(const ProfileSummary& summary) {
    if (summary.findings.empty()) {
        return "nothing";
    }
    const Finding& first = summary.findings.front();
    return std::string(first.cause ? causeKey(*first.cause) : first.code);
}

double recoverableMsOf(const ProfileSummary& summary) {
    return static_cast<double>(summary.findings.at(0).recoverableNs.value_or(0)) / 1e6;
}

ProfileSummary summaryAt(const std::filesystem::path& file, bool keepsMarks = true) {
    const std::string text = readAll(InputFile{.bytes = Bytes(contentsOf(file))}.stream());
    return summarize(openText(keepsMarks ? text : replaced(text, "ProfilerStep#", "x")).profile.value_or(Profile()));
}

QString shapes(const char* sizes, const char* types) {
    return QString(R"("Input Dims": %1, "Input type": %2)").arg(sizes, types);
}

using Step = std::function<void(Program&)>;

} // namespace

Q_DECLARE_METATYPE(Step)

class StepsTest : public QObject {
    Q_OBJECT

private slots:
    void theFirstFindingNamesTheCause_data() {
        QTest::addColumn<QString>("cause");
        QTest::addColumn<double>("recoverableMs");
        QTest::addColumn<QString>("evidence");
        QTest::addColumn<Step>("step");
        const auto row = [](const char* cause, double ms, const char* evidence, const Step& step) {
            QTest::addRow("%s: %s", cause, evidence) << QString(cause) << ms << QString(evidence) << step;
        };
        row("host_wait", 3, "aten::item, in step (train.py:12)", [](Program& p) {
            p.layers();
            p.within("python_function", "train.py(12): step", [&] {
                p.within("python_function", "torch/_tensor.py(3): f",
                         [&] { p.within("cpu_op", "aten::item", [&] { p.wait(); }); });
            });
            p.think(3000);
        });
        row("data_loading", 20, "num_workers=0", [](Program& p) {
            p.within("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__",
                     [&] { p.think(30'000); });
            p.layers();
        });
        row("data_loading", 20, "end in an upload", [](Program& p) {
            p.think(30'000);
            p.copy("Memcpy HtoD (Pinned -> Device)", 10, 100'000);
            p.layers();
        });
        row("allocation", 5, "cudaMalloc", [](Program& p) {
            p.call("cudaMalloc", 15'000);
            p.layers();
        });
        row("compiling", 40, "dynamo_timed", [](Program& p) {
            p.within("user_annotation", "_compile.compile_inner (dynamo_timed)", [&] { p.think(50'000); });
            p.layers();
        });
        row("other", 40, "aten::sort", [](Program& p) {
            p.within("cpu_op", "aten::sort", [&] { p.think(50'000); });
            p.layers();
        });
        row("launch_rate", 0.45, "100 launches", [](Program& p) { p.layers(100, 1); });
        row("slow_copy", 8, "12.5 GB/s from pageable memory", [](Program& p) {
            p.copy("Memcpy HtoD (Pageable -> Device)", 8000, 100'000'000);
            p.layers();
        });
        row("exposed_communication", 4, "no other kernel", [](Program& p) {
            p.layers();
            p.launch("ncclDevKernel_AllReduce(int)", 4000);
        });
        row("unaligned_gemm", 18.7, "from 50,257 to 50,304", [](Program& p) {
            p.layers();
            p.within(
                "cpu_op", "aten::mm",
                [&] { p.launch("cutlass_80_tensorop_bf16_s16816gemm_bf16_64x64_32x6_tn_align1", 20'000); },
                shapes("[[16384, 768], [768, 50257]]", R"(["c10::BFloat16", "c10::BFloat16"])"));
        });
        row("fp32_matmul", 28, "torch.bfloat16", [](Program& p) {
            p.layers();
            p.launch("ampere_sgemm_128x64_nn", 30'000);
        });
        row("unfused_attention", 7, "scaled_dot_product_attention", [](Program& p) {
            p.layers();
            for (const char* kernel : {product, add, softmax, add, product}) {
                p.launch(kernel, 1400);
            }
        });
        row("unfused_optimizer", 5.2, "fused=True", [](Program& p) {
            p.layers();
            for (int i = 0; i < 32; ++i) {
                p.launch(i % 8 < 7
                             ? add
                             : "void at::native::vectorized_elementwise_kernel<4, at::native::addcdiv_cuda_kernel>()",
                         250);
            }
        });
        row("unfused_elementwise", 4, "torch.compile", [](Program& p) {
            p.layers();
            for (int i = 0; i < 5; ++i) {
                p.launch(add, 1000);
            }
        });
        row("layout_conversion", 8.8, "slow in NCHW", [](Program& p) {
            p.layers();
            p.launch("void cudnn::engines_precompiled::nchwToNhwcKernel<float>(int)", 1000);
            p.within(
                "cpu_op", "aten::native_batch_norm",
                [&] { p.launch("void at::native::batch_norm_collect_statistics_kernel<float>(int)", 8000); },
                shapes("[[128, 64, 112, 112]]", R"(["float"])"));
        });
        row("slow_kernel", 9, "F.embedding", [](Program& p) {
            p.layers();
            p.launch("void indexing_backward_kernel<float, 4>(long const*)", 9000);
        });
    }

    void theFirstFindingNamesTheCause() {
        QFETCH(QString, cause);
        QFETCH(double, recoverableMs);
        QFETCH(QString, evidence);
        QFETCH(Step, step);
        for (const bool areMarked : {true, false}) {
            Program program;
            program.steps(20, [&](int) { step(program); }, areMarked);
            const ProfileSummary summary = program.summary();
            QCOMPARE(stepsOf(summary).source, areMarked ? StepSource::Marked : StepSource::Repeating);
            COMPARE_TEXT(leadOf(summary), cause.toStdString());
            QVERIFY2(std::abs((recoverableMsOf(summary) / recoverableMs) - 1) < 0.1,
                     std::to_string(recoverableMsOf(summary)).c_str());
            VERIFY_CONTAINS(summary.findings[0].evidence + summary.findings[0].nextStep, evidence.toStdString());
        }
    }

    void whatCostsNothingIsNoFinding() {
        Program program;
        program.steps(4, [&](int) {
            // The CPU is far enough ahead to hide its loader, and a classifier's softmax is no attention.
            program.layers(20);
            program.within("user_annotation", "enumerate(DataLoader)#x", [&] { program.think(5000); });
            program.launch(product, 1000);
            program.launch(softmax, 10);
            program.launch(product, 1000);
        });
        program.wait();
        COMPARE_TEXT(leadOf(program.summary()), "nothing");
        VERIFY_CONTAINS(judgedText(program.summary()), "No findings.");
    }

    void idleTimeGrowsWithoutAStep() {
        double earlierMs = 0;
        for (const int pauseUs : {6200, 6400, 6700, 6900, 7200}) {
            Program program;
            program.steps(4, [&](int) {
                program.layers();
                program.wait();
                program.think(pauseUs);
            });
            COMPARE_TEXT(leadOf(program.summary()), "host_wait");
            QVERIFY(recoverableMsOf(program.summary()) > std::exchange(earlierMs, recoverableMsOf(program.summary())));
        }
    }

    void theProfilersOwnCostIsNoFinding() {
        Program program;
        program.steps(4, [&](int) {
            for (int i = 0; i < 100; ++i) {
                program.within(
                    "cpu_op", "aten::relu", [&] { program.launch("f(int)", 14, 18); }, shapes("[[8]]", R"(["float"])"));
            }
        });
        const ProfileSummary summary = program.summary();
        COMPARE_TEXT(leadOf(summary), "nothing");
        QVERIFY(stepsOf(summary).idleNs(IdleCause::Profiler) > stepsOf(summary).time.elapsedNs() / 10);
        VERIFY_CONTAINS(joined(describeSteps(summary), " "), "without it, expect about 1.7 ms");
    }

    void startUpAndWarmUpAreLeftOut() {
        Program program;
        program.launch("initialise(float*)", 5000);
        program.think(900'000);
        program.steps(9, [&](int i) { program.layers(10, i < 2 ? 5000 : 1000); }, false);
        program.launch("save(float*)", 100);
        const ProfileSummary summary = program.summary();
        COMPARE_TEXT(headline(summary), "10 ms a step, over 6 steps on NVIDIA H200");
        VERIFY_CONTAINS(describeSteps(summary).at(0), "Left out: 2 slower steps of warm-up and 32 launches");
    }

    void theOuterRangeWithTheWorkIsTheStepAndLastsUntilTheNext() {
        Program program;
        for (int i = 0; i < 3; ++i) {
            program.think(40'000);
            program.within("user_annotation", "train_step", [&] {
                for (int part = 0; part < 2; ++part) {
                    program.within("user_annotation", "microbatch", [&] { program.layers(5); });
                }
                program.wait();
            });
        }
        for (int i = 0; i < 50; ++i) {
            program.within("user_annotation", "eval_step", [&] { program.layers(2, 10); });
        }
        COMPARE_TEXT(headline(program.summary()), "50 ms a step, over 2 steps on NVIDIA H200");
        VERIFY_CONTAINS(describeSteps(program.summary()).at(0), "train_step");
    }

    void microBatchesJoinUpToTheOptimizer() {
        Program program;
        program.steps(
            32,
            [&](int i) {
                program.layers(100, 100);
                if (i % 8 == 7) {
                    program.launch("void at::native::multi_tensor_apply_kernel<FusedAdamMathFunctor<float>>(int)",
                                   20'000);
                }
            },
            false);
        QCOMPARE(stepsOf(program.summary()).time.elapsedNs(), 100'000'000);
    }

    void theGateCountsWhatLooksLikeWarmUp() {
        const Folder folder;
        const auto fileWith = [&folder](int firstUs) {
            Program program;
            program.steps(3, [&](int i) { program.layers(10, i == 0 ? firstUs : 1000); });
            return quotedPath(folder.write(std::to_string(firstUs) + ".json", program.trace()));
        };
        const Run run = cli("diff --fail-on time " + fileWith(1000) + ' ' + fileWith(4000));
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.output, "with warm-up and on the slowest GPU: 10 ms → 20 ms");
    }

    void aSlowKernelNeedsNoName() {
        Program program;
        program.within(
            "cpu_op", "aten::_softmax", [&] { program.launch("<unknown>", 9000); },
            shapes("[[1024, 1024]]", R"(["float"])"));
        VERIFY_CONTAINS(program.summary().findings.at(0).nextStep, "-k NAME");
    }

    void theLayersOfOnePassAreNoSteps() {
        Program program;
        program.within("cpu_op", "aten::embedding", [&] { program.launch("embed(int)", 10); });
        program.steps(12, [&](int) { program.within("cpu_op", "aten::linear", [&] { program.layers(); }); }, false);
        program.within("cpu_op", "aten::argmax", [&] { program.launch("head(int)", 10); });
        QCOMPARE(stepsOf(program.summary()).source, StepSource::Whole);
    }

    void aReadbackTellsLikeKernelsApart() {
        Program program;
        program.steps(
            4,
            [&](int) {
                for (int i = 0; i < 6; ++i) {
                    program.launch(product, 1000);
                }
                program.copy("Memcpy DtoH (Device -> Pinned)", 1000, 4);
            },
            false);
        QCOMPARE(stepsOf(program.summary()).time.elapsedNs(), 7'000'000);
    }

    void aPatternIsFoundAmongNoise() {
        std::mt19937 random(24);
        const auto below = [&random](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
        for (int round = 0; round < 50; ++round) {
            std::vector<GpuEvent> events;
            const auto launch = [&](std::uint32_t kernel) { events.push_back({.endNs = 10, .kernel = kernel}); };
            const std::uint32_t layerLength = 3 + below(20);
            const std::uint32_t layers = 2 + below(10);
            for (std::uint32_t i = below(20); i > 0; --i) {
                launch(100 + below(50));
            }
            for (std::uint32_t step = 6 + below(10); step > 0; --step) {
                for (std::uint32_t i = 0; i < layers * layerLength; ++i) {
                    launch(i % layerLength);
                }
                launch(99);
            }
            std::vector<const GpuEvent*> kernels(events.size());
            std::iota(kernels.begin(), kernels.end(), events.data());
            const std::vector<std::size_t> starts = findRepetition(kernels);
            QVERIFY(starts.size() >= 5);
            QCOMPARE(starts[2] - starts[1], (layers * layerLength) + 1);
        }
    }

    void thePartsAddUp() {
        std::mt19937 random(7);
        for (int round = 0; round < 30; ++round) {
            Program program;
            const auto us = [&random] { return static_cast<int>(random() % (random() % 4 == 0 ? 3000 : 30)); };
            const std::array<std::function<void()>, 7> actions{
                [&] { program.launch(add, us(), us()); },
                [&] { program.launch("ncclKernel(int)", us()); },
                [&] { program.copy("Memcpy DtoH (Device -> Pageable)", us(), 1 << 20); },
                [&] { program.wait(); },
                [&] { program.think(us()); },
                [&] { program.call("cudaFree", us()); },
                [&] { program.within("overhead", "Buffer", [&] { program.think(us()); }); }};
            program.steps(
                3,
                [&](int) {
                    program.launch(product, 50);
                    for (int i = 0; i < 40; ++i) {
                        actions.at(random() % actions.size())();
                    }
                },
                round % 2 == 0);
            const ProfileSummary summary = program.summary();
            const StepSummary steps = stepsOf(summary);
            QCOMPARE(std::transform_reduce(steps.parts.begin(), steps.parts.end(), std::int64_t{0}, std::plus(),
                                           std::mem_fn(&StepPart::ns)),
                     steps.time.elapsedNs());
            QVERIFY(std::ranges::is_sorted(summary.findings, std::greater(), &Finding::recoverableNs));
            QVERIFY(summary.findings.at(0).recoverableNs <= steps.time.elapsedNs());
        }
    }

    void theLateRankIsNamed() {
        std::vector<Profile> ranks;
        for (const int rank : {0, 1, 2}) {
            Program program;
            program.rank = rank;
            program.steps(3, [&](int) {
                program.layers(10, rank == 1 ? 1500 : 1000);
                program.launch("ncclDevKernel_AllReduce(int)", rank == 1 ? 500 : 5500);
            });
            ranks.push_back(program.profile());
        }
        const ProfileSummary summary = summarize(mergeProfiles(std::move(ranks)));
        QCOMPARE(stepsOf(summary).gpu, 1U);
        VERIFY_CONTAINS(summary.findings.at(0).evidence, "The others wait for rank 1");
        QCOMPARE(recoverableMsOf(summary), 5.5);
    }

    void anEarlyRankDoesNotStandForTheOthers() {
        std::vector<Profile> ranks;
        for (const int rank : {0, 1, 2, 3}) {
            Program program;
            program.rank = rank;
            program.steps(3, [&](int) {
                program.layers(10, rank == 0 ? 800 : 1800);
                program.launch("ncclDevKernel_AllReduce(int)", rank == 0 ? 12'000 : 2000);
            });
            ranks.push_back(program.profile());
        }
        QCOMPARE(stepsOf(summarize(mergeProfiles(std::move(ranks)))).time.communicationNs, 2'000'000);
    }

    // The products' and the ungrouped convolutions' figures are those of PyTorch's FlopCounterMode.
    void operatorsCostWhatTheirShapesSay_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("operands");
        QTest::addColumn<double>("flops");
        QTest::addColumn<double>("bytes");
        const auto row = [](const char* name, const char* operands, double flops, double bytes) {
            QTest::addRow("%s %.0f", name, flops) << QString(name) << QString(operands) << flops << bytes;
        };
        row("aten::addmm", R"([[[4],[2,3],[3,4]], ["float","float","float"], null, null])", 48, 4 * (6 + 12 + 8));
        row("aten::bmm", R"([[[5,2,3],[5,3,4]], ["c10::Half","c10::Half"], null, null])", 240, 2 * 5 * (6 + 12 + 8));
        row("aten::convolution", R"([[[2,3,224,224],[64,3,7,7],[],[],[],[],[],[],[]], ["float","float"], null,
            ["","","","[2, 2]","[3, 3]","[1, 1]","False","[0, 0]","1"]])",
            472'055'808, 4 * (301'056 + 9408 + 1'605'632));
        row("aten::convolution", R"([[[1,8,5],[8,2,3],[],[],[],[],[],[],[]], ["float","float"], null,
            ["","","","[2]","[0]","[1]","True","[1]","2"]])",
            480, 4 * (40 + 48 + 48));
        row("aten::convolution_backward",
            R"([[[1,4,6],[1,2,8],[4,2,3],[],[],[],[],[],[],[],[]], ["float","float","float"], null,
            ["","","","[0]","[1]","[0]","[1]","False","[0]","1","[False, True, False]"]])",
            288, 4 * (24 + 16 + 24));
        row("aten::_scaled_dot_product_flash_attention", R"([[[1,2,8,4],[1,2,8,4],[1,2,8,4],[],[]],
            ["c10::Half","c10::Half","c10::Half"], null, ["","","","0.","True"]])",
            1024, 2 * 4 * 64);
        row("aten::add", R"([[[10,8],[10,8]], ["float","float"], [[8,1],[0,1]], null])", 0, 4 * (80 + 8 + 80));
        row("aten::gt", R"([[[10,8],[]], ["float","Scalar"], null, null])", 0, 5 * 80);
        row("aten::copy_", R"([[[80],[80]], ["c10::Half","float"], null, null])", 0, 6 * 80);
        row("aten::index_select", R"([[[1000,8],[],[2]], ["float","Scalar","long int"], null, null])", 0, 0);
        row("aten::mm", R"([[[-2,"x"],7], 3, {}, null])", 0, 0);
    }

    void operatorsCostWhatTheirShapesSay() {
        QFETCH(QString, name);
        QFETCH(QString, operands);
        const OperatorCost cost = costOf(name.toStdString(), operandsIn(operands.toStdString()), traitsOfKernel(add));
        QTEST(cost.flops, "flops");
        QTEST(cost.bytes, "bytes");
    }

    void overThePeakThereIsAReasonOrNoRate() {
        const auto rateOf = [](const char* sizes, int us) {
            Program program;
            program.within("cpu_op", "aten::relu", [&] { program.launch(add, us); }, shapes(sizes, R"(["float"])"));
            return program.summary().kernels.at(0).rate;
        };
        COMPARE_TEXT(peakText(rateOf("[[6000000]]", 20)), "50 %");
        COMPARE_TEXT(rateText(rateOf("[[6000000]]", 20)), "2,400 GB/s");
        COMPARE_TEXT(peakText(rateOf("[[6000000]]", 5)), "200 % (cache)");
        QVERIFY(!rateOf("[[600000000]]", 500));
    }

    void autocastsOuterOperatorIsNotTheOneThatRan() {
        Program program;
        program.within(
            "cpu_op", "aten::mm",
            [&] {
                program.within(
                    "cpu_op", "aten::mm", [&] { program.launch(product, 200); },
                    shapes("[[4096, 4096], [4096, 4096]]", R"(["c10::BFloat16", "c10::BFloat16"])"));
            },
            shapes("[[4096, 4096], [4096, 4096]]", R"(["float", "float"])"));
        COMPARE_TEXT(rateText(program.summary().kernels.at(0).rate), "687 TFLOP/s");
    }

    void aRealStepIsGroupedAndCompared() {
        const QString slow = quotedPath(dataFile("profiles/layout-slow.json.gz"));
        const QJsonObject profile = cliJson("profile " + slow);
        QCOMPARE(profile["steps"]["source"], "marked");
        QCOMPARE(profile["findings"][0]["code"], "layout_conversion");
        QVERIFY(profile["judged_share"].toDouble() > 0.99);
        double flops = 0;
        for (const QJsonValue kernel : profile["kernels"].toArray()) {
            flops += kernel["flops"].toDouble();
        }
        // Six layers forward, six gradients of weights and five of inputs, in three steps.
        QCOMPARE(flops, 3.0 * 17 * 2 * 128 * 128 * 56 * 56 * 128 * 9);
        const auto phases = records(cli("profile --by phase --format csv " + slow).output);
        QCOMPARE(phases.size(), 3U);
        COMPARE_TEXT(phases.at(0).at("name"), "backward");
        VERIFY_CONTAINS(cli("profile --by operator " + slow).output,
                        "aten::convolution 128×128×56×56, 128×128×3×3 bf16");
        QCOMPARE(cli("profile --by colour " + slow).status, 2);
        const std::string diff =
            cli("diff " + slow + ' ' + quotedPath(dataFile("profiles/layout-fixed.json.gz"))).output;
        QVERIFY(diff.starts_with("A step: 7.1 ms → 4.6 ms"));
        VERIFY_CONTAINS(diff, "The change is in layout changes (−3.1 ms)");
    }

    void aLayerIsNotComparedWithAModel() {
        const auto summaryWith = [](int layers) {
            Program program;
            program.steps(
                8,
                [&](int) {
                    for (int i = 0; i < layers; ++i) {
                        program.layers();
                    }
                    program.launch("head(int)", 1);
                },
                false);
            return program.summary();
        };
        QVERIFY(diffSteps(summaryWith(4), summaryWith(4)));
        QVERIFY(!diffSteps(summaryWith(1), summaryWith(4)));
    }

    void aLongTimelineKeepsItsEnd() {
        Timeline timeline({.events = 100, .spans = 100});
        for (std::int64_t i = 0; i < 1000; ++i) {
            timeline.add(HostSpan{.startNs = 10 * i, .endNs = (10 * i) + 5}, std::to_string(i));
        }
        for (std::int64_t i = 0; i < 1000; ++i) {
            timeline.add(GpuEvent{.startNs = 10 * i, .endNs = (10 * i) + 5});
        }
        timeline.settle();
        QVERIFY(timeline.isCut() && timeline.events().size() >= 49 && timeline.events().size() <= 100);
        QCOMPARE(timeline.events().back().startNs, 9990);
        COMPARE_TEXT(timeline.text(timeline.spans().front().name),
                     std::to_string(timeline.spans().front().startNs / 10));
    }

    void plantedCausesAreNamed_data() {
        QTest::addColumn<QString>("cause");
        for (const auto& [name, cause] : {std::pair("precision", "fp32_matmul"),
                                          {"attention", "unfused_attention"},
                                          {"layout", "layout_conversion"},
                                          {"alignment", "unaligned_gemm"},
                                          {"upload", "slow_copy"},
                                          {"waits", "host_wait"},
                                          {"optimiser", "unfused_optimizer"},
                                          {"feeding", "data_loading"},
                                          {"launches", "launch_rate"},
                                          {"fusion", "unfused_elementwise"}}) {
            QTest::newRow(name) << QString(cause);
        }
    }

    void plantedCausesAreNamed() {
        QFETCH(QString, cause);
        const std::string name = QTest::currentDataTag();
        const auto folder = sharedFile("samples/planted");
        if (!std::filesystem::exists(folder)) {
            QSKIP("needs the shared samples");
        }
        COMPARE_TEXT(leadOf(summaryAt(folder / (name + "-slow.json.gz"), false)), cause.toStdString());
        const ProfileSummary slow = summaryAt(folder / (name + "-slow.json.gz"));
        COMPARE_TEXT(leadOf(slow), cause.toStdString());
        const auto truth = records(contentsOf(folder / "truth.csv"));
        const auto& times = *std::ranges::find_if(truth, [&name](const auto& row) { return row.at("name") == name; });
        const double gainMs = std::stod(times.at("slow_ms")) - std::stod(times.at("fixed_ms"));
        QVERIFY(recoverableMsOf(slow) > gainMs / 1.5 && recoverableMsOf(slow) < gainMs * 1.5);
    }
};

QTEST_GUILESS_MAIN(StepsTest)
#include "steps_test.moc"
