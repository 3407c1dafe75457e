#include "tests/support/programs.hpp"
#include "tests/support/toolkit.hpp"
#include "warpfit/device/architecture.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/read/read_request.hpp"
#include "warpfit/read/survey_code.hpp"
#include "warpfit/report/runs_on_report.hpp"
#include "warpfit/support/text.hpp"

#include <mutex>

using namespace warpfit;
using namespace warpfit::test;

namespace {

/// One of the fatbins that were given to an H100: "sm_90 compute_90a", with "@13.5" for that Toolkit's code.
std::filesystem::path loadedFatbin(std::string_view targets) {
    return dataFile("loading/" + replaced(targets, " ", "+") + ".fatbin");
}

RunsOn judged(const FileSource& source, std::string_view gpu, std::string_view driver = "",
              const LaunchChoice& choice = {}) {
    const Device& device = catalogDevice(gpu);
    return judgeRunsOn(
        std::make_shared<CodeSurvey>(surveyCode({&source, 1}, {device.capability().value_or(ComputeCapability{})})),
        {{device, driver.empty() ? std::nullopt : std::optional(Driver::parse(driver))}}, choice);
}

std::string verdictOf(const RunsOn& runs) {
    const auto verdict = runs.outcomes.at(0).verdict;
    return std::string(verdict ? codeVerdictKey(*verdict) : "unknown");
}

std::string textOf(const RunsOn& runs) {
    return reportText(runsOnReport(std::make_shared<RunsOn>(runs)), Format::Text);
}

FileSource pasted(std::string bytes) {
    return {"text", Bytes(std::move(bytes))};
}

BuildFlags flagsFor(std::string_view present, std::string_view wanted) {
    std::vector<CodeImage> images;
    for (const std::string_view name : split(present)) {
        images.push_back({name.starts_with("compute"), Target::parse(name).value_or(Target{})});
    }
    std::set<ComputeCapability> capabilities;
    for (const std::string_view name : split(wanted)) {
        capabilities.insert(ComputeCapability::parse(name).value_or(ComputeCapability{}));
    }
    return buildFlagsFor(images, capabilities);
}

Run runsOn(const std::filesystem::path& path, const QString& options) {
    return cli("runs-on " + quotedPath(path) + ' ' + options);
}

QJsonArray resultsOf(const Run& run) {
    return jsonOf(run.output)["results"].toArray();
}

} // namespace

class RunsOnTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithAnH100() {
        const auto rows = records(contentsOf(dataFile("loading/h100.csv")));
        QCOMPARE(rows.size(), 22U);
        for (const Record& row : rows) {
            const RunsOn runs = judged({loadedFatbin(row.at("targets"))}, "H100", "580.178.04");
            const GpuOutcome& outcome = runs.outcomes.at(0);
            const std::string verdict = outcome.modulesTooNew > 0 ? "no_code" : verdictOf(runs);
            COMPARE_TEXT(row.at("targets") + ' ' + verdict, row.at("targets") + ' ' + row.at("verdict"));
            QVERIFY(!outcome.isDriverInDoubt);
            // Each kernel wrote its __CUDA_ARCH__.
            if (const CodeImage* image = outcome.groups.at(0).image; row.at("driver_error") == "0") {
                COMPARE_TEXT(image->target.capability.targetName() + '0', "sm_" + row.at("arch_that_ran"));
            }
        }
    }

    void agreesWithTheSharedRecording() {
        const auto path = sharedFile("hardware/h100-loading.csv");
        if (!std::filesystem::exists(path)) {
            QSKIP("needs the shared folder");
        }
        const auto rows = records(contentsOf(path));
        QVERIFY(!rows.empty());
        for (const Record& row : rows) {
            COMPARE_TEXT(verdictOf(judged({loadedFatbin(row.at("targets"))}, "H100")), row.at("verdict"));
        }
    }

    void followsTheRulesOfEachVariant_data() {
        QTest::addColumn<QString>("targets");
        QTest::addColumn<QString>("gpu");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("later minor") << "sm_86" << "sm_89" << "native";
        QTest::newRow("earlier minor") << "sm_86" << "sm_80" << "no_code";
        QTest::newRow("exact PTX") << "compute_90a" << "sm_100" << "no_code";
        QTest::newRow("family") << "sm_100f" << "sm_103" << "native";
        QTest::newRow("family PTX") << "compute_100f" << "sm_103" << "jit";
        QTest::newRow("another family") << "compute_100f" << "sm_120" << "no_code";
    }

    void followsTheRulesOfEachVariant() {
        QFETCH(QString, targets);
        QFETCH(QString, gpu);
        QFETCH(QString, verdict);
        COMPARE_TEXT(verdictOf(judged({loadedFatbin(targets.toStdString())}, gpu.toStdString())), verdict);
    }

    void countsModulesAndLeadsWithTheAnswer() {
        const std::string one = contentsOf(loadedFatbin("sm_75"));
        const RunsOn runs = judged(
            pasted(one + contentsOf(loadedFatbin("sm_90")) + one + contentsOf(loadedFatbin("compute_80"))), "H100");
        COMPARE_TEXT(verdictOf(runs), "partial");
        const GpuOutcome& outcome = runs.outcomes.at(0);
        QCOMPARE(std::tuple(outcome.nativeModules, outcome.jitModules, outcome.modulesWithoutCode),
                 std::tuple(1, 1, 2));
        QVERIFY(textOf(runs).starts_with("Partly. text lacks some code for H100"));
        VERIFY_CONTAINS(textOf(runs), "text: 2 modules with only sm_75");
    }

    void aProgramsEmptyModuleDoesNotCountAndItsRemedyCompiles() {
        REQUIRE_OUTSIDE_CI(!toolPath("nvcc").isEmpty(), "nvcc");
        const Folder folder;
        const QString source = asQString(folder.write("a.cu", "__global__ void k() {}\nint main() {}\n").string());
        const auto program = folder.path("a");
        runTool("nvcc", {"-arch=sm_80", "-cudart=shared", source, "-o", asQString(program.string())});
        const RunsOn before = judged({program}, "H100");
        COMPARE_TEXT(verdictOf(before), "jit");
        QCOMPARE(before.outcomes.at(0).jitModules, 1);

        const QString flags = asQString(before.remedy.value_or(BuildFlags{}).gencode);
        runTool("nvcc", flags.split(' ') + QStringList{"-fatbin", source, "-o", asQString(program.string())});
        const RunsOn after = judged({program}, "H100");
        COMPARE_TEXT(joined(after.survey->groups.at(0).imageNames(), " "), "sm_80 sm_90 compute_80");
        QVERIFY(!after.remedy);
    }

    void theRemedyKeepsWhatThereIs() {
        const BuildFlags flags = flagsFor("sm_80 compute_86 sm_90a sm_100 sm_100f sm_120 compute_120", "8.9");
        COMPARE_TEXT(flags.cmakeArchitectures, "80-real;86-virtual;89-real;90a-real;100f-real;120");
        COMPARE_TEXT(flags.torchArchList, "8.0;8.6+PTX;8.9;9.0a;10.0a;10.3a;12.0+PTX");
        COMPARE_TEXT(flags.toolkits.first.toString(), "12.9");
        COMPARE_TEXT(flagsFor("sm_80 compute_80", "9.0").gencode,
                     "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_80,code=compute_80 "
                     "-gencode arch=compute_90,code=sm_90");
    }

    void theRemedyForExactTargetsIsExact() {
        COMPARE_TEXT(flagsFor("sm_100a", "8.0 10.3").cmakeArchitectures, "80-real;100a-real;103a-real");
        COMPARE_TEXT(flagsFor("sm_80 sm_90a", "12.0").torchArchList, "8.0;9.0a;12.0a");
        COMPARE_TEXT(flagsFor("sm_90 sm_90a", "12.0").torchArchList, "9.0;9.0a;12.0");
        const std::string text = textOf(judged({dataFile("tensor-memory.cubin")}, "B300"));
        VERIFY_CONTAINS(text, "code=sm_103a");
        VERIFY_CONTAINS(text, "built only for sm_100a may use instructions that other GPUs lack");
    }

    void aLibraryNeedsNoRemedyWhereSomeOfItsCodeRuns() {
        const auto groupFor = [](int target) {
            return CodeGroup{.file = "lib/libcublas_static.a(" + std::to_string(target) + ".o)",
                             .images = {{false, Target::fromNumber(target)}},
                             .moduleCount = 1};
        };
        const auto survey = std::make_shared<CodeSurvey>(CodeSurvey{.groups = {groupFor(80), groupFor(90)}});
        QVERIFY(!judgeRunsOn(survey, {{catalogDevice("A100")}, {catalogDevice("H100")}}).remedy);
        VERIFY_CONTAINS(textOf(judgeRunsOn(survey, {{catalogDevice("H100")}, {catalogDevice("RTX 5090")}})),
                        "Install a release that was built for sm_120, which takes CUDA 12.8 or later.");
    }

    void theRemedyDropsWhatItsToolkitLacks() {
        const BuildFlags newer = flagsFor("sm_37 sm_50 sm_90", "12.0");
        COMPARE_TEXT(newer.torchArchList, "5.0;9.0;12.0");
        COMPARE_TEXT(newer.dropped.at(0).toString(), "sm_37");
        QVERIFY(newer.toolkits.first == (CudaVersion{12, 8}) && newer.toolkits.last == (CudaVersion{12, 9}));
        COMPARE_TEXT(flagsFor("sm_80 sm_110", "7.0").torchArchList, "7.0;8.0");
        QVERIFY(flagsFor("sm_80", "7.0 11.0").toolkits.isEmpty());
    }

    void everyCurrentArchitectureHasItsToolkit() {
        for (const Architecture& row : architectures()) {
            QVERIFY2(row.capability.major < 6 || toolkitsFor({row.capability}).first.major > 0,
                     row.capability.toString().c_str());
        }
    }

    void readsDriverVersions() {
        for (const auto& [text, cuda] : {std::pair{"580.65.06", "13.0"},
                                         {"R550", "12.4"},
                                         {"576.02", "12.9"},
                                         {"549", "12.3"},
                                         {" CUDA 12.4 ", "12.4"},
                                         {"13", "13.0"},
                                         {"616.1", "13.4"}}) {
            COMPARE_TEXT(Driver::parse(text).cuda.version.toString(), cuda);
            QVERIFY(!Driver::parse(text).cuda.mayBeLater);
        }
        QVERIFY(Driver::parse("700").cuda.mayBeLater);
        for (const char* text : {"", "new", "-550", "5", "200", "13000", "550.x"}) {
            VERIFY_CONTAINS(errorOf([text] { Driver::parse(text); }), "is neither a driver's version");
        }
    }

    void judgesTheDriver_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("driver");
        QTest::addColumn<QString>("expected");
        QTest::newRow("same major") << "zoo-sm90-cuda12.cubin" << "525.60.13" << "Yes.";
        QTest::newRow("earlier major") << "zoo-sm90-cuda12.cubin" << "520" << "needs 525 or later";
        QTest::newRow("CUDA 13") << "loading/sm_90.fatbin" << "575" << "machine code from CUDA 13.0 needs 580 or later";
        QTest::newRow("PTX") << "loading/compute_80.fatbin" << "12.9" << "PTX 9.0 needs 580 or later";
        QTest::newRow("newest PTX") << "loading/compute_90@13.5.fatbin" << "615" << "needs one for CUDA 13.5";
        QTest::newRow("unknown driver") << "loading/compute_90@13.5.fatbin" << "700" << "Perhaps.";
        QTest::newRow("concat") << "loading/concat.fatbin" << "580" << "nvcc -concat needs 615 or later";
    }

    void judgesTheDriver() {
        QFETCH(QString, file);
        QFETCH(QString, driver);
        QFETCH(QString, expected);
        VERIFY_CONTAINS(textOf(judged({dataFile(file.toStdString())}, "H100", driver.toStdString())), expected);
    }

    void compressionAndTheGpuNeedDriversToo() {
        const auto needOf = [](const CodeImage& image, const char* gpu) {
            const auto survey =
                std::make_shared<CodeSurvey>(CodeSurvey{.groups = {{.images = {image}, .moduleCount = 1}}});
            const auto need = judgeRunsOn(survey, {{catalogDevice(gpu)}}).outcomes.at(0).driverNeed;
            return need ? need->cuda.version.toString() : "";
        };
        const Target target = Target::fromNumber(80);
        COMPARE_TEXT(needOf({false, target, CudaVersion{12, 8}}, "A100"), "12.0");
        COMPARE_TEXT(needOf({false, target, CudaVersion{12, 8}, true}, "A100"), "12.4");
        COMPARE_TEXT(needOf({true, target, CudaVersion{7, 0}}, "RTX 5090"), "12.8");
    }

    void aGpusOwnDriverDoesNotHideWhatTheGpuNeeds() {
        const auto survey = std::make_shared<CodeSurvey>(
            CodeSurvey{.groups = {{.images = {{true, Target::fromNumber(80), CudaVersion{7, 0}}}, .moduleCount = 1}}});
        for (const auto& [driver, need] : {std::pair{"13.0", "12.8"}, {"12.7", "12.7"}}) {
            const GpuOutcome outcome =
                judgeRunsOn(survey, {{catalogDevice("RTX 5090"), Driver::parse(driver)}}).outcomes.at(0);
            COMPARE_TEXT(outcome.driverNeed.value_or(DriverNeed{}).cuda.version.toString(), need);
            QVERIFY(!outcome.hasFault());
        }
    }

    void doubtsCodeAcrossJetsons() {
        const RunsOn runs = judged({loadedFatbin("sm_86")}, "sm_87");
        COMPARE_TEXT(verdictOf(runs), "native");
        QVERIFY(textOf(runs).starts_with("Perhaps."));
        VERIFY_CONTAINS(applyChecks(runs, {.noCode = true}).unchecked.at(0), "a Jetson runs a desktop GPU's");
        COMPARE_TEXT(runs.remedy.value_or(BuildFlags{}).torchArchList, "8.6;8.7");
        VERIFY_CONTAINS(openFile(loadedFatbin("sm_86"), {.device = {{8, 7}}}).warnings.at(0), "may not run on sm_87");
        QVERIFY(openFile(loadedFatbin("sm_86"), {.device = {{8, 9}}}).warnings.empty());
        VERIFY_CONTAINS(jetsonCaveat(Target::fromNumber(87), {8, 9}), "a desktop GPU runs a Jetson's");
        QVERIFY(textOf(judged({loadedFatbin("sm_86")}, "sm_87", "13.1")).starts_with("Perhaps."));
        QVERIFY(textOf(judged({loadedFatbin("sm_86")}, "sm_87", "13.2")).starts_with("Yes."));
        QVERIFY(crossesJetson(Target::fromNumber(87), {8, 9}));
        QVERIFY(!crossesJetson(Target::fromNumber(101), {11, 0}));
    }

    void findsKernelsThatCannotLaunch() {
        const FileSource zoo{dataFile("zoo-sm90-cuda12.cubin")};
        QVERIFY(judged(zoo, "H100").outcomes.at(0).blocked.empty());
        const RunsOn runs = judged(zoo, "H100", "", {{.threads = 1024}, {Input::Threads}});
        const auto& blocked = runs.outcomes.at(0).blocked;
        const auto hungry =
            std::ranges::find_if(blocked, [](const auto& each) { return contains(each.kernel->symbol, "hungry"); });
        QVERIFY(hungry != blocked.end());
        COMPARE_TEXT(hungry->code, "too_many_registers_per_block");
    }

    void aTritonCacheDoesNotLoadItsPtx() {
        const Folder folder;
        for (const char* name : {"tile_product.cubin", "tile_product.json"}) {
            std::ignore = folder.write(name, contentsOf(dataFile(std::string("triton/") + name)));
        }
        std::ignore =
            folder.write("tile_product.ptx", ".version 8.7\n.target sm_75\n.visible .entry tile_product() {\n}\n");
        QCOMPARE(judged({folder.path("")}, "H100").outcomes.at(0).nativeModules, 1);
        const RunsOn runs = judged({folder.path("")}, "T4");
        COMPARE_TEXT(verdictOf(runs), "no_code");
        QVERIFY(!runs.remedy);
        VERIFY_CONTAINS(textOf(runs), "Triton would compile anew");
        VERIFY_CONTAINS(runs.outcomes.at(0).blocked.at(0).reason, "over the limit of 65,536");
        QVERIFY(judged({folder.path("")}, "A100").outcomes.at(0).blocked.empty());
    }

    void looseFilesOfTheSameKernelsAreOneModule() {
        const Folder folder;
        const auto writeCubin = [&folder](const FoundCubin& cubin) {
            std::ignore = folder.write(cubin.target.toString() + ".cubin", cubin.image);
        };
        readSource({loadedFatbin("sm_75 sm_86 sm_120")}, {.visitor = {writeCubin}});
        COMPARE_TEXT(verdictOf(judged({folder.path("")}, "RTX 4090")), "native");
        COMPARE_TEXT(verdictOf(judged({folder.path("")}, "H100")), "no_code");
        std::ignore = folder.write("arch.ptx", ".version 8.7\n.target sm_80\n.visible .entry arch() {\n}\n");
        VERIFY_CONTAINS(textOf(judged({folder.path("")}, "H100", "565")), "PTX 8.7 needs 570");
    }

    void theHookSeesOnlyTheDevicesCubins() {
        std::mutex mutex;
        std::vector<std::string> seen;
        const auto note = [&](const FoundCubin& cubin) {
            const std::scoped_lock lock(mutex);
            seen.push_back(cubin.target.toString() + ' ' + cubin.kernels.front().symbol);
        };
        readSource({dataFile("loading")}, {.options = {.device = {{7, 5}}}, .visitor = {note}});
        COMPARE_TEXT(joined(seen, ","), "sm_75 arch,sm_75 arch");
    }

    void readsPyTorchsWarning() {
        const std::string warning = contentsOf(dataFile("torch-warning.txt"));
        for (const std::string& text :
             {warning, replaced(warning, " sm_", "\r\n  sm_"), "> " + replaced(warning, "\n", "\n> ")}) {
            const Run run = cli("runs-on -", {}, QByteArray::fromStdString(text));
            QCOMPARE(run.status, 0);
            QVERIFY2(run.output.starts_with("No. This PyTorch has no code for RTX 5090 (sm_120)"), run.output.c_str());
            VERIFY_CONTAINS(run.output, "built for sm_120, which takes CUDA 12.8 or later");
            VERIFY_CONTAINS(run.output, "\"5.0;6.0;7.0;7.5;8.0;8.6;9.0;12.0\"");
        }
        const Run listed = cli("runs-on -", {},
                               "Found GPU0 Unheard Of which is of compute capability (CC) 6.1.\n"
                               "The CCs this version of PyTorch was built for:\n"
                               "- 7.5 which supports hardware CC >=7.5,<8.0\n- 9.0 which supports hardware CC >=9.0\n");
        VERIFY_CONTAINS(listed.output, "no code for sm_61");
        VERIFY_CONTAINS(listed.output, "\"6.1;7.5;9.0\"");
    }

    void readsPyTorchsRangeOfCapabilities() {
        const QByteArray range =
            "Minimum and Maximum cuda capability supported by this version of\n PyTorch is (8.0) - (12.0)\n";
        const QByteArray newer = "Found GPU0 NVIDIA GB10 which is of cuda capability 12.1.\n" + range;
        const Run run = cli("runs-on -", {}, newer);
        VERIFY_CONTAINS(run.output, "runs natively on GB10 (DGX Spark) (sm_121)");
        VERIFY_CONTAINS(run.output, "sm_80, sm_90, sm_100 and sm_120.");
        VERIFY_CONTAINS(run.output, "those between are assumed");
        QCOMPARE(cli("runs-on - --device H100 --fail-on no_code", {}, newer).status, 2);
        VERIFY_CONTAINS(cli("runs-on -", {}, "Found GPU0 Tesla T4 which is of cuda capability 7.5.\n" + range).output,
                        "no code for T4");
    }

    void readsWindowsFiles() {
        for (const char* name : {"arch.dll", "arch.obj", "arch-win_amd64.whl", "arch.lib"}) {
            const auto path = dataFile(std::string("windows/") + name);
            const OpenedFile file = openFile(path, {.device = {{8, 9}}});
            QVERIFY(file.errors.empty() && file.gaps.empty());
            QCOMPARE(file.kernels.size(), 1U);
            COMPARE_TEXT(file.kernels.front().symbol, "arch");
            COMPARE_TEXT(verdictOf(judged({path}, "RTX 5090")), path.extension() == ".lib" ? "partial" : "jit");
        }
        const OpenedFile library = openFile(dataFile("windows/arch.lib"));
        QVERIFY(library.kernels.at(0).file.ends_with("arch.lib(big.obj)"));
        QVERIFY(library.passedOver.begin()->first.ends_with("(unlinked_with_a_long_name.obj)"));
    }

    void aCutWindowsFileNeverPassesAsWhole() {
        for (const char* name : {"windows/arch.dll", "windows/arch.obj", "windows/arch.lib"}) {
            const std::string whole = contentsOf(dataFile(name));
            for (std::size_t size = 1; size < whole.size() * 3 / 4; size += 37) {
                bool isReported = false;
                const auto read = [&] { isReported = !openText(whole.substr(0, size)).errors.empty(); };
                QVERIFY2(!errorOf(read).empty() || isReported, qPrintable(QString("%1 at %2").arg(name).arg(size)));
            }
        }
    }

    void gates_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("status");
        const auto row = [](const char* file, const char* options, int status) {
            QTest::addRow("%s %s", file, options) << file << options << status;
        };
        row("loading/sm_90.fatbin", "", 0);
        row("loading/sm_90.fatbin", "--fail-on no_code", 1);
        row("loading/sm_90.fatbin", "--device H100 --fail-on no_code,jit,launch", 0);
        row("loading/sm_90.fatbin", "--device H100 --driver 570 --fail-on no_code", 1);
        row("loading/sm_90.fatbin", "--device H100 --driver 570 --fail-on launch", 2);
        row("loading/sm_90.fatbin", "--device H100 --dynamic-shared 300K --fail-on launch", 1);
        row("loading/sm_90.fatbin", "--device A100 --fail-on launch", 2);
        row("loading/sm_90.fatbin", "--code-only --fail-on launch", 2);
        row("loading/sm_90.fatbin", "--driver new", 2);
        row("loading/compute_80.fatbin", "--device H100 --fail-on no_code", 0);
        row("loading/compute_80.fatbin", "--device H100 --fail-on jit", 1);
        row("loading/compute_80.fatbin", "--device H100 --fail-on launch", 2);
        row("loading/lto_90.fatbin", "", 2);
        row("linked.log", "", 2);
    }

    void gates() {
        QFETCH(QString, file);
        QFETCH(QString, options);
        QFETCH(int, status);
        QCOMPARE(runsOn(dataFile(file.toStdString()), options).status, status);
    }

    void noGatePassesOnWhatWasNotRead() {
        const std::string good = contentsOf(loadedFatbin("sm_90"));
        for (const std::string& other : {good.substr(0, good.size() / 2), contentsOf(loadedFatbin("lto_90"))}) {
            const Folder folder;
            std::ignore = folder.write("good.fatbin", good);
            std::ignore = folder.write("other.fatbin", other);
            const Run run = runsOn(folder.path(""), "--device H100 --fail-on no_code");
            QCOMPARE(run.status, 2);
            QVERIFY(run.output.starts_with("Yes, as far as it could be read."));
            VERIFY_CONTAINS(run.errors, "other.fatbin");
        }
    }

    void aNamedBinaryWithoutGpuCodeStopsTheGate() {
        const QString options = "/bin/true --device H100 --fail-on no_code";
        const Run run = runsOn(loadedFatbin("sm_90"), options);
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.output, "There is no GPU code in /bin/true.");
        QCOMPARE(cli("runs-on " + options).status, 2);
        const Folder folder;
        QCOMPARE(runsOn(loadedFatbin("sm_90"), quotedPath(folder.path("")) + " --device H100 --fail-on no_code").status,
                 2);
    }

    void aDriverCanBeTooNewForAGpu() {
        const auto droppedAfter = [](const char* gpu, const char* driver, const char* version = "6.0") {
            const std::string ptx =
                std::string(".version ") + version + "\n.target sm_35\n.visible .entry k()\n{\nret;\n}\n";
            RunsOn runs = judged(pasted(ptx), gpu, driver);
            supposeDriver(runs.gpus, runs.gpus.at(0).driver);
            runs = judgeRunsOn(runs.survey, runs.gpus);
            const std::optional<int> branch = runs.outcomes.at(0).droppedAfterBranch;
            return applyChecks(runs, {.noCode = true}).failures.empty() ? 0 : branch.value_or(-1);
        };
        QCOMPARE(droppedAfter("K80", "580"), 470);
        QCOMPARE(droppedAfter("K80", "470.256.02"), 0);
        QCOMPARE(droppedAfter("K80", "", "7.8"), 470);
        QCOMPARE(droppedAfter("V100", "580"), 0);
        QCOMPARE(droppedAfter("V100", "590"), 580);
        QCOMPARE(droppedAfter("T4", "590"), 0);
    }

    void aLibrarysCodeForOtherGpusIsNotMissed() {
        const auto verdictIn = [](const std::string& file) {
            const auto groupFor = [&file](const char* target) {
                return CodeGroup{
                    .file = file, .images = {{false, Target::parse(target).value_or(Target{})}}, .moduleCount = 1};
            };
            return verdictOf(judgeRunsOn(
                std::make_shared<CodeSurvey>(CodeSurvey{.groups = {groupFor("sm_90"), groupFor("sm_100f")}}),
                {{catalogDevice("H100")}}));
        };
        COMPARE_TEXT(verdictIn("libnccl.so.2"), "native");
        COMPARE_TEXT(verdictIn("libmine.so"), "partial");
    }

    void aFleetHasEachHostsDriver() {
        const Folder fleet;
        const std::string snapshot = contentsOf(dataFile("h100-measured.json"));
        std::ignore = fleet.write("new.json", snapshot);
        std::ignore = fleet.write("old.json", replaced(snapshot, "13000", "12040"));
        const QString options = "--fail-on no_code --format json --device " + quotedPath(fleet.path(""));
        const Run run = runsOn(loadedFatbin("sm_90"), options);
        QCOMPARE(run.status, 1);
        const QJsonArray results = resultsOf(run);
        QCOMPARE(results.size(), 2);
        QCOMPARE(results[0]["driver_too_old"], QJsonValue(false));
        QCOMPARE(results[1]["driver_too_old"], QJsonValue(true));
        QCOMPARE(runsOn(loadedFatbin("sm_90"), options + " --driver 580").status, 0);
        std::ignore = fleet.write("cut.json", snapshot.substr(0, snapshot.size() / 2));
        QCOMPARE(runsOn(loadedFatbin("sm_90"), options + " --driver 580").status, 2);
    }

    void writesEachFormat() {
        const auto path = loadedFatbin("sm_80 sm_86 compute_86");
        const QJsonArray results = resultsOf(runsOn(path, "--format json"));
        const auto rows = records(runsOn(path, "--format csv").output);
        QStringList verdicts;
        for (qsizetype i = 0; i < results.size(); ++i) {
            verdicts << results[i]["verdict"].toString();
            COMPARE_TEXT(rows.at(i).at("verdict"), verdicts.back());
            QCOMPARE(results[i]["modules"][verdicts.back()].toInt(), 1);
            QCOMPARE(results[i]["kernels_that_cannot_launch"], QJsonValue(0));
        }
        QCOMPARE(verdicts.join(' '), "no_code native native native jit jit jit");
        QVERIFY(resultsOf(runsOn(path, "--format json --code-only")).at(1)["kernels_that_cannot_launch"].isNull());
        VERIFY_CONTAINS(runsOn(path, "--format markdown").output, "**On 6 of 7 GPUs.**");
    }
};

QTEST_GUILESS_MAIN(RunsOnTest)
#include "runs_on_test.moc"
