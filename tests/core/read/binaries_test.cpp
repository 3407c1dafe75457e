#include "tests/support/toolkit.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace {

constexpr std::array targets{"75", "80", "86", "87", "89", "90", "90a", "100", "100f", "103a", "110", "120", "120a"};

/// What both a binary and a log say, in an order of its own.
QStringList figuresOf(const std::vector<Kernel>& kernels, bool withBarriers = true) {
    QStringList lines;
    for (const Kernel& kernel : kernels) {
        lines << QString("%1 %2: %3 registers, %4 shared, %5 stack, %6 barriers")
                     .arg(asQString(kernel.symbol), asQString(kernel.target.value().toString()))
                     .arg(kernel.registers)
                     .arg(kernel.staticSharedBytes)
                     .arg(kernel.stackBytes.value_or(0))
                     .arg(withBarriers ? kernel.barriers.value() : 0);
    }
    lines.sort();
    return lines;
}

} // namespace

/// Builds zoo.cu with the installed Toolkit, and reads the Toolkit's own libraries.
class BinariesTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    QStringList m_expected;
    QStringList m_images;

    [[nodiscard]] QString at(const QString& name) const {
        return asQString(m_folder.path(name.toStdString()).string());
    }
    [[nodiscard]] OpenedFile open(const QString& name) const { return openFile(at(name).toStdString()); }

    [[nodiscard]] std::string nvcc(const QString& options, const QString& output, const QString& input = {}) const {
        const QString source = input.isEmpty() ? asQString(dataFile("zoo.cu").string()) : at(input);
        return runTool("nvcc", options.split(' ') << "-std=c++17" << source << "-o" << at(output));
    }

private slots:
    void initTestCase() {
        // The Toolkit's ptxas takes PTX of any earlier plain target, which saves compiling the C++ each time.
        std::ignore = nvcc("-ptx -arch=compute_75", "75.ptx");
        std::ignore = nvcc("-ptx -arch=compute_90", "90.ptx");
        std::string log;
        for (const QString target : targets) {
            const QString ptx = at(target.startsWith('7') || target.startsWith('8') ? "75.ptx" : "90.ptx");
            log += runTool("ptxas", {"-v", "-arch=sm_" + target, ptx, "-o", at(target + ".cubin")});
            m_images << "--image3=kind=elf,sm=" + target + ",file=" + at(target + ".cubin");
        }
        m_expected = figuresOf(openText(log).kernels);
        QCOMPARE(m_expected.size(), 8 * std::ssize(targets));
    }

    void cubinsAgreeWithPtxas() {
        std::vector<Kernel> all;
        for (const QString target : targets) {
            const auto kernels = open(target + ".cubin").kernels;
            QCOMPARE(kernelNamed(kernels, "squeezed").launchBoundThreads, 256);
            QVERIFY(!kernelNamed(kernels, "hungry").launchBoundThreads);
            QCOMPARE(kernelNamed(kernels, "clustered").cluster,
                     kernels.front().target->capability.major >= 9 ? std::optional(Extent(4)) : std::nullopt);
            all.insert(all.end(), kernels.begin(), kernels.end());
        }
        QCOMPARE(figuresOf(all), m_expected);
    }

    void sm90AgreesWithTheDriver() {
        const auto kernels = open("90.cubin").kernels;
        for (const Record& row : records(contentsOf(dataFile("zoo-sm90-driver.csv")))) {
            const Kernel& kernel = kernelNamed(kernels, row.at("symbol"));
            QCOMPARE(kernel.registers, std::stoi(row.at("registers")));
            QCOMPARE(kernel.staticSharedBytes, std::stoi(row.at("static_shared_bytes")));
            QCOMPARE(kernel.stackBytes, std::stoi(row.at("stack_bytes")));
            QCOMPARE(kernel.cluster.value_or(0).x, std::stoi(row.at("cluster_x")));
        }
    }

    void everyContainerAgrees_data() {
        QTest::addColumn<QString>("mode");
        QTest::newRow("plain") << "none";
        QTest::newRow("LZ4") << "speed";
        QTest::newRow("zstd") << "size";
    }
    void everyContainerAgrees() {
        QFETCH(QString, mode);
        runTool("fatbinary",
                QStringList{"--create=" + at("zoo.fatbin"), "--compress-all", "--compress-mode=" + mode} + m_images);
        QCOMPARE(figuresOf(open("zoo.fatbin").kernels), m_expected);

        const std::string log = nvcc("-c -Xcompiler -fPIC -Xptxas -v -Xfatbin -compress-all --compress-mode=" + mode +
                                         " -gencode arch=compute_75,code=sm_75 -gencode arch=compute_120,code=sm_120",
                                     "zoo.o");
        const QStringList expected = figuresOf(openText(log).kernels);
        QCOMPARE(expected.size(), 16);
        std::ignore = nvcc("-arch=sm_75", "zoo", "zoo.o");
        std::ignore = nvcc("-shared", "libzoo.so", "zoo.o");
        std::ignore = nvcc("-lib", "libzoo.a", "zoo.o");
        QCOMPARE(runProgram(CMAKE_COMMAND, {"-E", "chdir", at(""), CMAKE_COMMAND, "-E", "tar", "cf", "zoo.whl",
                                            "--format=zip", "libzoo.so"})
                     .status,
                 0);
        for (const char* name : {"zoo.o", "zoo", "libzoo.so", "libzoo.a", "zoo.whl"}) {
            QCOMPARE(figuresOf(open(name).kernels), expected);
        }
    }

    void codeWithoutFinalFiguresSaysWhy() {
        std::ignore = m_folder.write("call.cu", "__device__ __noinline__ float twice(float x) { return 2 * x; }\n"
                                                "__global__ void k(float* x) { __shared__ float s[512];\n"
                                                "s[threadIdx.x] = *x; __syncthreads(); *x = twice(s[7]); }\n");
        const auto warningFor = [this](const QString& options) {
            std::ignore = nvcc(options, "call.o", "call.cu");
            const OpenedFile file = open("call.o");
            return file.kernels.empty() ? file.warnings.at(0) : "";
        };
        VERIFY_CONTAINS(warningFor("-c -gencode arch=compute_90,code=compute_90"), "only PTX");
        VERIFY_CONTAINS(warningFor("-dc -gencode arch=compute_90,code=lto_90"), "only LTO");
        const QString two = " -gencode arch=compute_90,code=sm_90 -gencode arch=compute_120,code=sm_120";
        VERIFY_CONTAINS(warningFor("-dc" + two), "unlinked");

        const auto logged = openText(nvcc("-dlink -Xnvlink -v" + two, "linked.o", "call.o")).kernels;
        QCOMPARE(logged.size(), 2U);
        QCOMPARE(logged.front().staticSharedBytes, 2048);
        QCOMPARE(figuresOf(open("linked.o").kernels), figuresOf(logged));
    }

    void librariesAgreeWithCuobjdump_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"libcublas.so", "libcublasLt.so", "libcusparse.so", "libnccl.so"}) {
            QTest::newRow(name) << name;
        }
    }
    void librariesAgreeWithCuobjdump() {
        QFETCH(QString, name);
        const auto library = toolkitLibrary(name.toStdString());
        if (!exists(library)) {
            QSKIP("the Toolkit here lacks this library");
        }
        REQUIRE_OUTSIDE_CI(!toolPath("cuobjdump").isEmpty(), "cuobjdump");
        const auto dumped = openText(runTool("cuobjdump", {"-res-usage", asQString(library.string())})).kernels;
        const OpenedFile file = openFile(library);
        QVERIFY(file.errors.empty());
        QVERIFY(!dumped.empty());
        QCOMPARE(figuresOf(file.kernels, false), figuresOf(dumped, false));
        qInfo("%zu kernels agree", dumped.size());
    }
};

QTEST_GUILESS_MAIN(BinariesTest)
#include "binaries_test.moc"
