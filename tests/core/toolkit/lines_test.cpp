#include "tests/support/programs.hpp"
#include "tests/support/toolkit.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/read/binaries/cubin_debug.hpp"
#include "warpfit/read/source_text.hpp"
#include "warpfit/report/lines_report.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/find_lines.hpp"
#include "warpfit/toolkit/kernel_places.hpp"
#include "warpfit/toolkit/process.hpp"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QScopeGuard>

using namespace warpfit;
using test::asQString;

#define REQUIRE_NVDISASM REQUIRE_OUTSIDE_CI(!m_ptx.empty(), "nvcc and nvdisasm")

namespace {

using LiveByLine = std::map<std::pair<QString, int>, int>;

/// From nvdisasm's two listings of a cubin with one kernel, joined by address.
LiveByLine liveByNvdisasm(const std::filesystem::path& cubin) {
    const auto listing = [&cubin](const char* option) {
        return asQString(runProcess(requireToolkitProgram("nvdisasm"), {"-c", option, cubin.string()}).output);
    };
    std::map<QString, int> live;
    for (const auto& match :
         QRegularExpression(R"(/\*(\w+)\*/.*// \|\s*(\d+))").globalMatch(listing("--life-range-mode=count"))) {
        live[match.captured(1)] = match.captured(2).toInt();
    }
    LiveByLine lines;
    std::pair<QString, int> place;
    for (const auto& match :
         QRegularExpression(R"re(File "(.*)", line (\d+)|@function|/\*(\w+)\*/)re").globalMatch(listing("-g"))) {
        if (match.captured(3).isEmpty()) {
            place = {match.captured(1), match.captured(2).toInt()};
        } else if (place.second > 0 && live.contains(match.captured(3))) {
            lines[place] = std::max(lines[place], live[match.captured(3)]);
        }
    }
    return lines;
}

std::pair<int, int> spillBytesInLog(const std::string& log) {
    std::pair<int, int> bytes;
    for (const auto& match :
         QRegularExpression(R"((\d+) bytes spill stores, (\d+) bytes spill loads)").globalMatch(asQString(log))) {
        bytes.first += match.captured(1).toInt();
        bytes.second += match.captured(2).toInt();
    }
    return bytes;
}

std::string reportOf(const KernelLines& lines, Format format) {
    return reportText(
        linesReport(lines, registerFit(*findInCatalog("sm_90"), launchOf(lines.kernel)), {false, "again"}), format);
}

QJsonObject jsonOfLines(const KernelLines& lines) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(reportOf(lines, Format::Json))).object();
}

} // namespace

class LinesTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] SourcePlace placeOf(std::string_view text) const {
        const std::string source = test::contentsOf(m_source);
        const std::string before = source.substr(0, source.find(text));
        return {m_source.string(), static_cast<int>(std::ranges::count(before, '\n')) + 1};
    }

    /// Returns what ptxas printed.
    std::string assemble(QStringList flags) {
        return test::runTool("ptxas",
                             flags << "-v" << asQString(m_ptx.string()) << "-o" << asQString(m_cubin.string()));
    }

    test::Folder m_folder;
    std::filesystem::path m_source = m_folder.write("my lines.cu", test::contentsOf(test::dataFile("lines.cu")));
    std::filesystem::path m_cubin = m_folder.path("lines.cubin");
    std::filesystem::path m_ptx;

private slots:
    void initTestCase() {
        if (!test::toolPath("nvcc").isEmpty() && findToolkitProgram("nvdisasm")) {
            m_ptx = m_folder.path("lines.ptx");
            test::runTool("nvcc", {"-ptx", "-lineinfo", asQString(m_source.string()), "-o", asQString(m_ptx.string())});
        }
    }

    void equalsNvdisasmAndPtxas_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("Turing") << QStringList{"-arch=sm_75", "--entry=spills"};
        QTest::newRow("a callee spills") << QStringList{"-arch=sm_86", "--entry=calls", "-maxrregcount=24"};
        QTest::newRow("Blackwell") << QStringList{"-arch=sm_120", "--entry=spills"};
    }

    void equalsNvdisasmAndPtxas() {
        REQUIRE_NVDISASM
        QFETCH(const QStringList, flags);
        const std::string log = assemble(flags + QStringList{"-lineinfo"});
        const KernelLines lines = kernelLines({m_cubin});
        const QJsonObject json = jsonOfLines(lines);
        LiveByLine live;
        int stores = 0;
        for (const QJsonValue line : json["lines"].toArray()) {
            live[{line["file"].toString(), line["line"].toInt()}] = line["live_registers"].toInt();
            stores += line["spill_stores"].toInt();
        }
        QVERIFY(live.size() > 4);
        QCOMPARE(live, liveByNvdisasm(m_cubin));
        QCOMPARE(json["peak_live_registers"].toInt(),
                 std::ranges::max_element(live, {}, &LiveByLine::value_type::second)->second);
        VERIFY_CONTAINS(log, QString("Used %1 registers").arg(json["registers"].toInt()));
        QVERIFY(stores > 0);
        QCOMPARE(json["spill_stores"].toInt(), stores);
        QCOMPARE(std::pair(json["spill_store_bytes"].toInt(), json["spill_load_bytes"].toInt()), spillBytesInLog(log));
        QCOMPARE(lines.total().localLoads, 1);
    }

    void followsCodeToItsCallers() {
        REQUIRE_NVDISASM
        const KernelLines lines = kernelLines({m_source, "calls", Target::parse("sm_90")});
        QVERIFY(!lines.total().spills());
        QCOMPARE(figuresByLine(lines).at(placeOf("table[i] =")).own.localStores, 4);
        QCOMPARE(lines.peak()->places.back(), placeOf("heavy(p, n) + a"));
        QCOMPARE(lines.peak()->places.size(), 2);
        const CodeSite* inHeader = lines.heaviest([](const CodeSite& site) {
            return site.hasOwnLine && site.places.front().file.ends_with("cuda_fp16.hpp");
        });
        QVERIFY(inHeader != nullptr);
        QCOMPARE(*usersPlace(*inHeader), placeOf("float inner("));
        QCOMPARE(inHeader->places.back(), placeOf("outer(table"));
        // The compiler's routine for division has no lines of its own.
        QCOMPARE(lines.heaviest([](const CodeSite& site) { return !site.hasOwnLine; })->places.front(),
                 placeOf("float inner("));
        QCOMPARE(lines.sources.at(m_source.string()).state, SourceText::State::Same);

        const std::string text = reportOf(lines, Format::Text);
        VERIFY_CONTAINS(text, "The next cliff: ");
        QVERIFY(asQString(text).contains(QRegularExpression("┊█+ +peak\\+ +p\\[threadIdx")));
        VERIFY_CONTAINS(text, "--all lists 1 library file too.");
        VERIFY_CONTAINS(reportOf(lines, Format::Markdown), "\n    Line  Live");
        QCOMPARE(std::ssize(test::records(reportOf(lines, Format::Csv))), jsonOfLines(lines)["lines"].toArray().size());
    }

    void countsSavedRegistersInLinkedCode() {
        REQUIRE_NVDISASM
        const auto source = m_folder.write("recursive.cu", R"(
            __device__ __noinline__ int tree(int* p, int n) { return n < 2 ? p[n] : tree(p, n - 1) * tree(p + 1, n - 2); }
            __global__ void root(int* p) { *p = tree(p, *p); })");
        const std::string log = test::runTool("nvcc", {"-cubin", "-rdc=true", "-dlink", "-lineinfo", "-Xptxas=-v",
                                                       asQString(source.string()), "-o", asQString(m_cubin.string())});
        const CodeCost total = kernelLines({m_cubin}).total();
        QVERIFY(total.spills());
        QCOMPARE(std::pair(total.spillStoreBytes, total.spillLoadBytes), spillBytesInLog(log));
    }

    void readsKernelsThatUseEveryRegister() {
        REQUIRE_NVDISASM
        const auto source = m_folder.write("full.cu", R"(
            __global__ void full(volatile float* p) {
                float v[260];
                _Pragma("unroll") for (int i = 0; i < 260; ++i) v[i] = p[i];
                _Pragma("unroll") for (int i = 0; i < 260; ++i) p[i] = v[259 - i];
            })");
        const KernelLines lines = kernelLines({source, "", Target::parse("sm_90")});
        QCOMPARE(lines.kernel.registers, 255);
        QCOMPARE(lines.total().liveRegisters, 253);
    }

    void readsTritonsOlderCubins() {
        REQUIRE_NVDISASM
        const KernelLines lines = kernelLines({test::dataFile("triton"), "row_sum"});
        QVERIFY(lines.gaps.empty());
        QVERIFY(lines.kernel.tritonThreads.has_value());
        QCOMPARE(lines.kernel.registers, 23);
        // As nvdisasm 12.8 counts it.
        QCOMPARE(lines.total().liveRegisters, 19);
        VERIFY_CONTAINS(reportOf(lines, Format::Text), "again --source FOLDER");
    }

    void showsWhatIsLeftWithoutLineTable() {
        REQUIRE_NVDISASM
        const KernelLines lines = kernelLines({test::dataFile("zoo.whl"), "squeezed"});
        QVERIFY(lines.total().spills());
        QVERIFY(lines.total().liveRegisters > 24);
        QVERIFY(jsonOfLines(lines)["lines"].toArray().isEmpty());
        VERIFY_CONTAINS(lines.gaps.at(0).command, "-lineinfo");
    }

    void showsWhatIsLeftWithoutNvdisasm() {
        const auto restore = qScopeGuard([path = qgetenv("PATH"), home = qgetenv("CUDA_HOME")] {
            qputenv("PATH", path);
            qputenv("CUDA_HOME", home);
        });
        qputenv("PATH", m_folder.path("none").c_str());
        qputenv("CUDA_HOME", m_folder.path("none").c_str());
        if (findToolkitProgram("nvdisasm")) {
            QSKIP("nvdisasm cannot be hidden here");
        }
        const QJsonObject json = jsonOfLines(kernelLines({test::dataFile("triton/tile_product.cubin")}));
        QCOMPARE(json["registers"].toInt(), 168);
        QVERIFY(json["peak_live_registers"].isNull());
        QVERIFY(json["spill_stores"].isNull());
        VERIFY_CONTAINS(json["missing"][0]["command"].toString(), "cuda-nvdisasm");
    }

    void aRecordingGivesItsBusiestVariantAndLaunch() {
        REQUIRE_NVDISASM
        QJsonObject recording = test::jsonOf(test::contentsOf(test::dataFile("recording-v1.json")));
        const QJsonObject quick = recording["launches"][1].toObject();
        const QJsonObject first = recording["kernels"][1].toObject();
        QJsonObject code = first["code"].toObject();
        code["registers"] = 40;
        code["kept_as"] = "other.cubin";
        QJsonObject slow = quick;
        slow["registers"] = 40;
        slow["threads"] = "64";
        slow["total_ns"] = 2 * quick["total_ns"].toInt();
        recording["kernels"] = QJsonArray{first, QJsonObject{{"symbol", first["symbol"]}, {"code", code}}};
        QJsonObject onFirst = quick;
        onFirst["kernel"] = 0;
        recording["launches"] = QJsonArray{onFirst, slow};
        std::filesystem::create_directories(m_folder.path("zoo.code"));
        const auto kept =
            m_folder.write("zoo.code/other.cubin", test::contentsOf(test::dataFile("zoo-sm90-cuda12.cubin")));
        const KernelLines lines =
            kernelLines({m_folder.write("zoo.json", QJsonDocument(recording).toJson().toStdString())});
        QCOMPARE(lines.kernel.file, kept.string());
        VERIFY_CONTAINS(lines.run->gpu.value_or(Device()).name(), "H100");
        QCOMPARE(lines.run->shape.threads, Extent(64));
        QCOMPARE(lines.run->shape.dynamicSharedBytes, 100000);
        QVERIFY(lines.total().liveRegisters > 0);
        VERIFY_CONTAINS(lines.notes.at(0), "There are 2 kernels of this name");
    }

    void namesWhatCannotBeShown() {
        const auto errorFor = [](const char* file, const char* kernel) {
            return test::errorOf([&] { kernelLines({test::dataFile(file), kernel}); });
        };
        VERIFY_CONTAINS(errorFor("zoo.whl", "hungy"), "hungry");
        VERIFY_CONTAINS(errorFor("zoo-sm90-cuda12.log", "hungry"), "but not its code");
        VERIFY_CONTAINS(errorFor("profiles/gpt.json.gz", "gemm"), "--keep-code");
    }

    void placesKernels() {
        REQUIRE_NVDISASM
        assemble({"-arch=sm_90", "-lineinfo"});
        const std::vector<Kernel> built = openFile(m_cubin).kernels;
        const std::vector kernels{test::kernelNamed(built, "spills"), test::kernelNamed(built, "calls"),
                                  openFile(test::dataFile("zoo.whl")).kernels.at(0), Kernel{.symbol = "pasted"}};
        const std::vector<std::optional<SourcePlace>> expected{placeOf("spills(float"), placeOf("calls(float"), {}, {}};
        QCOMPARE(placesOfKernels(kernels), expected);
    }

    void judgesSourceFiles() {
        using State = SourceText::State;
        const test::Folder folder;
        std::filesystem::create_directories(folder.path("src"));
        std::filesystem::create_directories(folder.path("build"));
        const auto binary = folder.write("build/a.cubin", "");
        const auto source = folder.write("src/a.cu", "\xEF\xBB\xBFone\r\n\r\nthree\x1B\r\n");
        const auto size = std::filesystem::file_size(source);
        const auto saved = QFileInfo(asQString(source.string())).lastModified().toSecsSinceEpoch();
        const SourceStamp stamp{static_cast<std::uint64_t>(saved), size};
        const SourceText same = findSourceText(source.string(), stamp, 3, {binary});
        QCOMPARE(same.state, State::Same);
        QCOMPARE(same.lines, (std::vector<std::string>{"one", "", "three "}));
        QCOMPARE(findSourceText(source.string(), {1, size}, 3, {binary}).state, State::Doubtful);
        QCOMPARE(findSourceText(source.string(), {1, size + 1}, 3, {binary}).state, State::Changed);
        QCOMPARE(findSourceText(source.string(), {}, 4, {binary}).state, State::Changed);
        // Moved with its build, and only if it is the same size.
        QCOMPARE(findSourceText("/ci/src/a.cu", stamp, 3, {binary}).path, source);
        QCOMPARE(findSourceText("C:\\ci\\src\\a.cu", stamp, 3, {binary}).path, source);
        QCOMPARE(findSourceText("/ci/src/a.cu", {1, size + 1}, 3, {binary}).state, State::Missing);
        QCOMPARE(findSourceText("/ci/a.cu", {1, size + 1}, 3, {binary, {folder.path("src")}}).state, State::Changed);
        QCOMPARE(findSourceText("/dev/stdin", {}, 3, {binary}).state, State::Missing);
        std::filesystem::last_write_time(binary, std::filesystem::last_write_time(source) - std::chrono::hours(1));
        QCOMPARE(findSourceText(source.string(), {}, 3, {binary}).state, State::Doubtful);
    }

    void survivesDamagedCubins() {
        const std::string whole = test::contentsOf(test::dataFile("triton/row_sum.cubin"));
        const std::array symbols{std::string("row_sum")};
        QCOMPARE(readCubinDebug(whole, symbols).sources.size(), 2);
        std::mt19937 random(14);
        int refused = 0;
        for (int i = 0; i < 2000; ++i) {
            std::string image = whole;
            image[random() % image.size()] = static_cast<char>(random());
            refused += test::errorOf([&] { readCubinDebug(image, symbols); }).empty() ? 0 : 1;
        }
        QVERIFY(refused > 0);
    }
};

QTEST_GUILESS_MAIN(LinesTest)
#include "lines_test.moc"
