#include "tests/support/programs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/profile/build_join.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/read/input_file.hpp"

#include "warpfit/support/text.hpp"
#include <set>

using namespace warpfit;
using namespace warpfit::test;

namespace {

const char* const h100 = R"({"id": 0, "name": "H100", "computeMajor": 9, "computeMinor": 0, "numSms": 132})";

struct Call {
    QString name = "mine(float*)";
    int grid = 13'200;
    int threads = 256;
    int registers = 32;
    int sharedBytes = 0;
    double microseconds = 100;
    double gapMicroseconds = 0;
};

std::string traceOf(const std::vector<Call>& calls, const QString& device = h100) {
    QStringList events;
    double now = 0;
    for (const Call& call : calls) {
        events << QString(R"({"ph": "X", "cat": "kernel", "ts": %1, "dur": %2, "args": {"device": 0, "grid": [%3, 1, 1],
                             "block": [%4, 1, 1], "registers per thread": %5, "shared memory": %6}, "name": "%7"})")
                      .arg(now, 0, 'f', 3)
                      .arg(call.microseconds)
                      .arg(call.grid)
                      .arg(call.threads)
                      .arg(call.registers)
                      .arg(call.sharedBytes)
                      .arg(call.name);
        now += call.microseconds + call.gapMicroseconds;
    }
    return (R"({"traceEvents": [)" + events.join(",\n") + R"(], "deviceProperties": [)" + device + "]}").toStdString();
}

Profile profileOf(const OpenedFile& file) {
    return file.profile.value_or(Profile{});
}

std::filesystem::path sample(const std::string& name) {
    return dataFile("profiles/" + name);
}

std::string unpackedSample(const std::string& name) {
    return readAll(InputFile{.bytes = Bytes(contentsOf(sample(name)))}.stream());
}

ProfileSummary summaryOf(const std::string& name, const Device* device = nullptr) {
    return summarize(profileOf(openFile(sample(name))), device);
}

QString codesOf(const ProfileSummary& summary) {
    QStringList codes;
    for (const Finding& finding : summary.findings) {
        codes << asQString(finding.code);
    }
    return codes.join(' ');
}

void compareWithExpected(const std::filesystem::path& folder) {
    const QJsonObject all = jsonOf(contentsOf(folder / "expected.json"));
    QVERIFY(all.size() >= 5);
    for (const QString& name : all.keys()) {
        const QJsonObject expected = all[name].toObject();
        const Run run = cli("profile --format json " + quotedPath(folder / name.toStdString()));
        if (expected.contains("refused")) {
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.errors, expected["refused"].toString());
            continue;
        }
        const QJsonObject json = jsonOf(run.output);
        QVERIFY2(run.status == 0, run.errors.c_str());
        QCOMPARE(json["calls"], expected["calls"]);
        QCOMPARE(json["total_ns"], expected["total_ns"]);
        QCOMPARE(json["kernels"][0]["total_ns"].toInteger(), expected["top_kernel_ns"].toInteger());
    }
}

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

private slots:
    void callsAndTimesAreThoseOfTheSamples() { compareWithExpected(sample("")); }

    void andThoseOfPublicProfiles() {
        if (!std::filesystem::exists(sharedFile("samples/public-profiles"))) {
            QSKIP("needs the shared samples");
        }
        compareWithExpected(sharedFile("samples/public-profiles"));
    }

    void occupancyIsNsightComputes() {
        for (const std::string name : {"gpt", "decode", "science"}) {
            using Key = std::tuple<std::int64_t, std::int64_t, int, int, std::int64_t>;
            std::multiset<Key> truth;
            for (const Record& row : records(contentsOf(sample(name + ".truth.csv")))) {
                truth.emplace(Extent::parse(row.at("threads")).count(), Extent::parse(row.at("grid")).count(),
                              std::stoi(row.at("registers")),
                              std::stoi(row.at("static_shared_bytes")) + std::stoi(row.at("dynamic_shared_bytes")),
                              std::llround(std::stod(row.at("occupancy_percent")) * 0.64));
            }
            std::multiset<Key> ours;
            for (const KernelSummary& kernel : summaryOf(name + ".json.gz").kernels) {
                for (const LaunchSummary& each : kernel.launches) {
                    for (std::int64_t call = 0; call < each.tally.calls; ++call) {
                        ours.emplace(each.shape.threads.value_or(0).count(), each.shape.grid.value_or(0).count(),
                                     each.shape.registers.value_or(0), each.shape.sharedBytes(),
                                     each.occupancy.value_or(Occupancy{}).warpsPerSm());
                    }
                }
            }
            QVERIFY2(ours == truth, name.c_str());
        }
    }

    void realWorkloadsLeadWithTheirProblem() {
        const ProfileSummary gpt = summaryOf("gpt.json.gz");
        COMPARE_TEXT(gpt.findings.at(0).code, "unaligned_gemm");
        COMPARE_TEXT(shareText(gpt.findings.at(0).share), "49 %");
        QCOMPARE(gpt.findings.at(0).kernels.size(), 3U);
        COMPARE_TEXT(gpt.kernels.at(0).operators.at(0), "aten::mm");
        QVERIFY(!codesOf(summaryOf("gpt-padded.json.gz")).contains("unaligned"));
        QCOMPARE(codesOf(summaryOf("decode.json.gz")), "gpu_idle");
    }

    void findings_data() {
        QTest::addColumn<QString>("codes");
        QTest::addColumn<QByteArray>("trace");
        const auto row = [](const char* name, const char* codes, const std::vector<Call>& calls) {
            QTest::newRow(name) << QString(codes) << QByteArray::fromStdString(traceOf(calls));
        };
        row("healthy", "", {{}});
        row("one block", "small_grid", {{.grid = 1}});
        row("nearly every SM", "", {{.grid = 128}});
        row("NCCL", "exposed_communication", {{.name = "ncclDevKernel_AllReduce(int)", .grid = 8}});
        row("under 1 %", "", {{}, {.grid = 1, .microseconds = 1}});
        row("tail", "tail_wave", {{.grid = 1060}});
        row("tail of many waves", "", {{.grid = 10'564}});
        row("cliff", "near_cliff", {{.registers = 65}});
        row("cliff, but the grid fits", "", {{.grid = 264, .registers = 65}});
        row("cliff in a library", "", {{.name = "void at::native::f<4>(int)", .registers = 65}});
        row("partial warp", "partial_warp", {{.threads = 100}});
        row("halves", "unaligned_gemm", {{.name = "cutlass_80_tensorop_f16_s16816gemm_f16_64x64_32x6_tn_align2"}});
        row("aligned TF32", "", {{.name = "cutlass_80_tensorop_s1688gemm_64x64_16x6_tn_align4"}});
        row("no Tensor Cores", "fp32_matmul", {{.name = "cutlass_80_simt_sgemm_128x64_8x5_nn_align1"}});
        row("doubles", "", {{.name = "cutlass_80_tensorop_d884gemm_64x32_16x4_nn_align1"}});
        row("idle", "gpu_idle", std::vector<Call>(20, {.gapMicroseconds = 300}));
    }

    void findings() {
        QFETCH(QString, codes);
        QFETCH(QByteArray, trace);
        QCOMPARE(codesOf(summarize(profileOf(openText(trace.toStdString())))), codes);
    }

    void overlappingKernelsAreBusyOnce() {
        const Profile profile = profileOf(openText(traceOf({{.gapMicroseconds = -40}, {.gapMicroseconds = 6000}, {}})));
        const Activity activity = profile.gpus.at(0).activity.value_or(Activity{});
        QCOMPARE(profile.tally().totalNs, 300'000);
        QCOMPARE(activity.busyNs, 260'000);
        QCOMPARE(activity.spanNs, 6'260'000);
        QCOMPARE(activity.longPausesNs, 6'000'000);
    }

    void shortNamesTellKernelsApart() {
        const std::vector<std::string_view> names{
            "void at::native::vectorized_elementwise_kernel<4, at::native::BinaryFunctor<float, float, float, "
            "at::native::binary_internal::MulFunctor<float> >, std::array<char*, 3ul> >(int)",
            "void at::native::vectorized_elementwise_kernel<(int)4, at::native::FillFunctor<float>>(int, T2)",
            "void at::native::vectorized_elementwise_kernel<(int)4, at::native::FillFunctor<long>>(int, T2)",
            "void cutlass::Kernel2<cutlass_75_tensorop_gemm_tn_align1>(cutlass_75_tensorop_gemm_tn_align1::Params)",
            "std::enable_if<!(false), void>::type internal::gemvx::step<int>(int)",
            "void (anonymous namespace)::relax<32>(int*)",
            "scale(float*)",
            "scale(double*)",
            "unnamed kernel"};
        const std::vector<std::string> expected{"vectorized_elementwise<MulFunctor>",
                                                "vectorized_elementwise<FillFunctor, float>",
                                                "vectorized_elementwise<FillFunctor, long>",
                                                "cutlass_75_tensorop_gemm_tn_align1",
                                                "step",
                                                "relax<32>",
                                                "scale",
                                                "scale #2",
                                                "unnamed kernel"};
        const std::vector<std::string> found = shortKernelNames(names);
        for (std::size_t i = 0; i < names.size(); ++i) {
            COMPARE_TEXT(found.at(i), expected[i]);
        }
        COMPARE_TEXT(joinKey("void ns::tile<32ul, true>(float const*)"),
                     joinKey("tile<(unsigned long)32, (bool)1>(T1 *)"));
        QVERIFY(joinKey("void tile<32>(int)") != joinKey("void tile<64>(int)"));
    }

    void shortNamesKeepWhatDiffers_data() {
        QTest::addColumn<QStringList>("names");
        QTest::addColumn<QStringList>("expected");
        QTest::newRow("short arguments") << QStringList{"void gemm<128, 64u, ns::Tile<(int)4> >(int)",
                                                        "void gemm<128, 128u, ns::Tile<(int)4> >(int)"}
                                         << QStringList{"gemm<128, 64, Tile<4>>", "gemm<128, 128, Tile<4>>"};
        const QString attention = "void attend<KernelTraitsOfAVeryLongName<%1>, false>(int)";
        QTest::newRow("three differences")
            << QStringList{attention.arg("1, 1, 1"), attention.arg("1, 1, 2"), attention.arg("1, 2, 1"),
                           attention.arg("2, 1, 1")}
            << QStringList{"attend<1, 1, 1>", "attend<1, 1, 2>", "attend<1, 2>", "attend<2>"};
        const QString cudnn =
            "sm80_xmma_wgrad_implicit_gemm_indexed_nhwc_%1_g1_tensor16x8x8_execute_kernel_cudnn_train";
        QTest::newRow("the middle") << QStringList{cudnn.arg("tilesize64x64x64"), cudnn.arg("tilesize64x128x32")}
                                    << QStringList{"sm80_xmma_wgrad_implicit_gem…tilesize64x64x64…",
                                                   "sm80_xmma_wgrad_implicit_gem…tilesize64x128x32…"};
    }
    void shortNamesKeepWhatDiffers() {
        QFETCH(const QStringList, names);
        QFETCH(const QStringList, expected);
        std::vector<std::string> texts(names.size());
        std::ranges::transform(names, texts.begin(), &QString::toStdString);
        const auto found = shortKernelNames(std::vector<std::string_view>(texts.begin(), texts.end()));
        QCOMPARE(asQString(joined(found, "; ")), expected.join("; "));
    }

    void onAnotherGpuOnlyOwnKernelsAreJudged() {
        const Device& rtx = catalogDevice("rtx 4090");
        for (const KernelSummary& kernel : summaryOf("gpt.json.gz", &rtx).kernels) {
            COMPARE_TEXT(fillText(kernel), "chosen per GPU");
        }
        const ProfileSummary own =
            summarize(profileOf(openText(traceOf({{.sharedBytes = 200'000}, {.name = "b()"}}))), &rtx);
        COMPARE_TEXT(own.findings.at(0).code, "cannot_launch");
        COMPARE_TEXT(fillText(own.kernels.at(0)), "cannot launch");
        QCOMPARE(own.kernels.at(1).launches.at(0).occupancy.value_or(Occupancy{}).blocksPerSm, 6);
        QVERIFY(!summaryOf("gpt.json.gz", &catalogDevice("H200")).otherDevice);
    }

    void withoutAGpuThereAreOnlyTimes() {
        const QString jax = "profile " + quotedPath(sample("jax.trace.json.gz"));
        QVERIFY(cliJson(jax)["kernels"][0]["launches"][0]["occupancy"].isNull());
        VERIFY_CONTAINS(cli(jax).output, "does not say what GPU");
        QVERIFY(cliJson(jax + " --device H100")["kernels"][0]["launches"][0]["occupancy"].toDouble() > 0);
    }

    void aBuildJoinsByName() {
        std::vector<Kernel> build = openFile(dataFile("zoo-zstd.fatbin"), {.device = ComputeCapability{9, 0}}).kernels;
        const Kernel squeezed = kernelNamed(build, "squeezed");
        const Profile profile =
            profileOf(openText(traceOf({{.name = "squeezed", .threads = 128, .registers = squeezed.registers},
                                        {.name = "hungry", .registers = 90}})));
        const ProfileSummary summary = summarize(profile, nullptr, build);
        QCOMPARE(codesOf(summary), "local_memory");
        QCOMPARE(summary.kernels.at(0).launches.at(0).shape.stackBytes, squeezed.stackBytes);
        // Other registers mean another build.
        QVERIFY(!summary.kernels.at(1).launches.at(0).compiled);
        const std::vector<KernelRunPointer> runs = runsOf(build, profile);
        QCOMPARE(std::ranges::count(runs, nullptr), std::ssize(build) - 1);
        const KernelRun& run = *runs.at(&kernelNamed(build, "squeezed") - build.data());
        QCOMPARE(run.shape.threads, Extent(128));
        QCOMPARE(run.totalNs, 100'000);
    }

    void aTritonCacheChangesTheAdvice() {
        const std::vector<Kernel> cache = openFile(dataFile("triton")).kernels;
        const Kernel& code = kernelNamed(cache, "row_sum");
        const ProfileSummary summary = summarize(
            profileOf(openText(traceOf({{"row_sum", 4, static_cast<int>(code.tritonThreads.value_or(0).count()),
                                         code.registers, code.tritonSharedBytes.value_or(0)}}))),
            nullptr, cache);
        QCOMPARE(summary.kernels.at(0).origin, KernelOrigin::Triton);
        VERIFY_CONTAINS(summary.findings.at(0).nextStep, "BLOCK");
    }

    void aFolderOfRanksAddsUp() {
        const Folder folder;
        for (const std::string rank : {"0", "1"}) {
            std::ignore =
                folder.write("rank" + rank + ".json",
                             R"({"distributedInfo": {"rank": )" + rank + "}," +
                                 unpackedSample("gpt.json.gz").substr(unpackedSample("gpt.json.gz").find('{') + 1));
        }
        std::ignore = folder.write("perfetto_trace.json.gz", contentsOf(sample("gpt.json.gz")));
        std::ignore = folder.write("clang.json", R"({"traceEvents": [{"ph": "X", "name": "Frontend")");
        const OpenedFile file = openFile(folder.path(""));
        QVERIFY(file.errors.empty() && file.warnings.empty());
        QCOMPARE(profileOf(file).tally().totalNs, 2 * 15'946'405);
        QCOMPARE(profileOf(file).gpus.size(), 2U);
        QCOMPARE(file.devices.size(), 1U);
        QCOMPARE(summarize(profileOf(file)).kernels.at(0).launches.size(), 1U);
    }

    void everyFormOfATraceGivesTheSame() {
        const std::string text = unpackedSample("science.json.gz");
        const QString wide = asQString(text);
        const QByteArray compact =
            QJsonDocument::fromJson(QByteArray::fromStdString(text)).toJson(QJsonDocument::Compact);
        for (const std::string& form :
             {text, "\xEF\xBB\xBF" + text, QString(wide).replace("\n", "\r\n").toStdString(), compact.toStdString(),
              "\xFF\xFE" + std::string(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size())}) {
            QCOMPARE(profileOf(openText(form)).tally().totalNs, 893'127);
        }
        QCOMPARE(profileOf(openText(text + '\n' + unpackedSample("gpt.json.gz"))).tally().calls, 46 + 231);
    }

    void aLongTraceIsSplitOnlyBetweenEvents() {
        // Its names and arguments look like the places where events end.
        const QString name =
            "a},{b" + QString("},{").repeated(40) + R"(", "nested": [{"x": 1}, {"cat": "kernel"}], "y": ")";
        const Profile profile =
            profileOf(openText(traceOf(std::vector<Call>(20'000, {.name = name, .microseconds = 1.001}))));
        QCOMPARE(profile.tally().calls, 20'000);
        QCOMPARE(profile.tally().totalNs, 20'020'000);
        QCOMPARE(profile.kernels.size(), 1U);
        QVERIFY(profile.gpus.at(0).device.has_value());
    }

    void damageIsPlaced() {
        std::string text = traceOf({{}, {}, {}});
        const std::size_t at = text.rfind("\"ph\"");
        const OpenedFile file = openText(text.replace(at, 1, "?"));
        QCOMPARE(profileOf(file).tally().calls, 2);
        VERIFY_CONTAINS(file.errors.at(0), "damaged at byte " + std::to_string(at));
    }

    void aCutTraceGivesWhatWasRead() {
        for (const std::string& whole : {unpackedSample("gpt.json.gz"), contentsOf(sample("gpt.json.gz"))}) {
            const Run run =
                cli("profile - --format json", {}, QByteArray::fromStdString(whole.substr(0, whole.size() * 4 / 5)));
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.errors, "cut short");
            const int calls = jsonOf(run.output)["calls"].toInt();
            QVERIFY(calls > 0 && calls < 231);
        }
    }

    void otherTracesAreNamed() {
        VERIFY_CONTAINS(errorOf([] { openText(traceOf({{}}, R"({"id": 0, "warpSize": 64})")); }), "AMD");
        VERIFY_CONTAINS(profileOf(openText(traceOf({}))).notes.at(0), "ProfilerActivity.CUDA");
        const OpenedFile file = openText(traceOf({{}, {.registers = -4}, {.microseconds = -1}}));
        QCOMPARE(profileOf(file).tally().calls, 1);
        VERIFY_CONTAINS(file.errors.at(0), "2 launches are left out");
    }

    void diffGatesOnTime() {
        const QString slow = quotedPath(sample("gpt.json.gz"));
        const QString fast = quotedPath(sample("gpt-padded.json.gz"));
        const Run better = cli("diff --fail-on time " + slow + ' ' + fast);
        QCOMPARE(better.status, 0);
        VERIFY_CONTAINS(better.output, "15.9 ms → 9.4 ms");
        const QJsonObject json = cliJson("diff " + slow + ' ' + fast);
        QCOMPARE(json["old_total_ns"].toInteger(), 15'946'405);
        QCOMPARE(json["new_total_ns"].toInteger(), 9'414'273);
        VERIFY_CONTAINS(json["times"][0]["name"].toString(), "align1");
        QCOMPARE(cli("diff --fail-on time --tolerance 69 " + fast + ' ' + slow).status, 1);
        QCOMPARE(cli("diff --fail-on time --tolerance 70 " + fast + ' ' + slow).status, 0);
        const QString log = quotedPath(dataFile("linked.log"));
        QCOMPARE(cli("diff --fail-on time " + log + ' ' + log).status, 2);
        for (const std::string& part : {traceOf({}), traceOf({{}, {}}).substr(0, 400)}) {
            QCOMPARE(cli("diff --fail-on time " + slow + " -", {}, QByteArray::fromStdString(part)).status, 2);
        }
    }

    void theGridLeadsTheAnswer() {
        const QString command = "occupancy --device H100 --threads 256 --registers 72 --grid ";
        VERIFY_CONTAINS(cli(command + "1").output, "1 block on 132 SMs: 131 idle\n12.5 % occupancy");
        const QJsonObject one = cliJson(command + "1");
        QCOMPARE(one["occupancy"].toDouble(), 0.375);
        QCOMPARE(one["reachable_occupancy"].toDouble(), 0.125);
        QCOMPARE(one["busy_multiprocessors"].toInt(), 1);
        QCOMPARE(cliJson(command + "133")["reachable_occupancy"].toDouble(), 0.25);
        QVERIFY(cliJson(command + "396")["advice"].toArray().isEmpty());
        QVERIFY(!cliJson(command + "397")["advice"].toArray().isEmpty());
        const QJsonValue listed =
            cliJson("kernels - --device H100", {}, QByteArray::fromStdString(traceOf({{.grid = 1}})))["kernels"][0];
        QCOMPARE(listed["reachable_occupancy"].toDouble(), 0.125);
        QVERIFY(cliJson("occupancy --device H100")["reachable_occupancy"].isNull());
    }
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "profile_test.moc"
