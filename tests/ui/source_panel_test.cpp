#include "tests/support/toolkit.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/pages/occupancy/source/source_model.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/toolkit/process.hpp"

#include <QTableView>

using namespace warpfit;
using test::asQString;

class SourcePanelTest : public QObject {
    Q_OBJECT

private:
    void compile(const QStringList& flags) {
        test::runTool("nvcc", flags + QStringList{"-cubin", "-arch=sm_90", asQString(m_source.string()), "-o",
                                                  asQString(m_cubin.string())});
    }

    void showSourceOf(test::WindowDriver& driver, const std::string& symbol) {
        const Kernel kernel = test::kernelNamed(openFile(m_cubin).kernels, symbol);
        driver.openKernel(kernel, catalogDevice("sm_90"));
        emit driver.workbench().sourceRequested();
        driver.waitUntilSettled();
    }

    static QModelIndex current(const test::WindowDriver& driver, int column = ui::SourceModel::TextColumn) {
        return driver.find<QTableView>("sourceTable")->currentIndex().siblingAtColumn(column);
    }

    test::Folder m_folder;
    std::filesystem::path m_source = m_folder.write("lines.cu", test::contentsOf(test::dataFile("lines.cu")));
    std::filesystem::path m_cubin = m_folder.path("lines.cubin");

private slots:
    void initTestCase() {
        REQUIRE_OUTSIDE_CI(!test::toolPath("nvcc").isEmpty() && findToolkitProgram("nvdisasm"), "nvcc and nvdisasm")
        compile({"-lineinfo"});
    }

    void leadsFromThePeakToItsCallerByKeyboard() {
        test::WindowDriver driver;
        showSourceOf(driver, "calls");
        auto* table = driver.find<QTableView>("sourceTable");
        QVERIFY(table->isVisible());
        QCOMPARE(driver.window().focusWidget(), table);
        const QString peak = current(driver).data().toString();
        VERIFY_CONTAINS(peak, "i < 40");
        VERIFY_CONTAINS(driver.text("sourceHeadline"),
                        current(driver, ui::SourceModel::LiveColumn).data().toString() + " of ");
        QTest::keyClick(table, Qt::Key_Backspace);
        VERIFY_CONTAINS(current(driver).data().toString(), "heavy(p, n) + a");
        QTest::keyClick(table, Qt::Key_Up);
        for (const char* callee : {"float outer(", "float inner("}) {
            QTest::keyClick(table, Qt::Key_Return);
            VERIFY_CONTAINS(current(driver).data().toString(), callee);
        }
        QTest::keyClick(table, Qt::Key_Return);
        VERIFY_CONTAINS(driver.text("sourcePath"), "cuda_fp16.hpp");
        // The way back stays open from a line without code.
        QTest::keyClick(table, Qt::Key_Home, Qt::ControlModifier);
        QTest::keyClick(table, Qt::Key_Backspace);
        VERIFY_CONTAINS(current(driver).data().toString(), "float inner(");
        QTest::keyClick(table, Qt::Key_P);
        QCOMPARE(current(driver).data().toString(), peak);

        // The cliff is the launch's, and the registers stay the compiled ones.
        VERIFY_CONTAINS(driver.text("sourceCliff"), "The next cliff");
        Launch launch = driver.launch();
        launch.dynamicSharedBytes = 200'000;
        driver.workbench().setLaunch(launch);
        VERIFY_CONTAINS(driver.text("sourceCliff"), "would not raise");

        showSourceOf(driver, "spills");
        QTest::keyClick(table, Qt::Key_S);
        QVERIFY(!current(driver, ui::SourceModel::SpillsColumn).data().toString().isEmpty());
    }

    void exportsTheLinesAroundTheCurrentOne() {
        test::WindowDriver driver;
        showSourceOf(driver, "calls");
        const auto exportedWords = [&](const char* name) {
            driver.exportPicture(m_folder.path(name));
            return test::wordsOfSvg(test::contentsOf(m_folder.path(name))).simplified();
        };
        const QString atPeak = exportedWords("peak.svg");
        for (const QString& part : {driver.text("sourceHeadline"), QString("p[i * n]"), QString("lines.cu"),
                                    QString("leave out what its caller keeps live")}) {
            VERIFY_CONTAINS(atPeak, part.simplified());
        }
        QVERIFY(!atPeak.contains("Next Spill"));
        QTest::keyClick(driver.find<QTableView>("sourceTable"), Qt::Key_End, Qt::ControlModifier);
        QVERIFY(!exportedWords("end.svg").contains("p[i * n]"));
    }

    void followsAHeaderWithoutCode() {
        constexpr int patienceMilliseconds = 60'000;
        std::ignore = m_folder.write("scale.h", "#define SCALE 2\n");
        const auto source = m_folder.write(
            "scaled.cu", "#include \"scale.h\"\nextern \"C\" __global__ void k(int* p) { *p *= SCALE; }\n");
        test::WindowDriver driver;
        const Kernel kernel{
            .symbol = "k", .name = "k", .file = source.string(), .target = Target::parse("sm_90"), .registers = 8};
        driver.openKernel(kernel, catalogDevice("sm_90"));
        emit driver.workbench().sourceRequested();
        driver.waitUntilSettled();
        VERIFY_CONTAINS(current(driver).data().toString(), "*p *= SCALE");
        std::ignore = m_folder.write("scale.h", "#define SCALE undeclared\n");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("sourceCompilerOutput")->isVisible(), patienceMilliseconds);
        std::ignore = m_folder.write("scale.h", "#define SCALE 3\n");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find("sourceTable")->isVisible(), patienceMilliseconds);
    }

    void followsEditsAndRebuilds() {
        constexpr int patienceMilliseconds = 60'000;
        test::WindowDriver driver;
        showSourceOf(driver, "calls");
        QVERIFY(driver.text("sourceMissing").isEmpty());
        writeFile(m_source, "// One more line.\n" + test::contentsOf(m_source));
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("sourceMissing").contains("has changed"), patienceMilliseconds);
        compile({});
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("sourceCommand").contains("-lineinfo"), patienceMilliseconds);
        VERIFY_CONTAINS(driver.rows("sourceFunctions").join('\n'), "heavy(float const*, int)");
    }
};

QTEST_MAIN(SourcePanelTest)
#include "source_panel_test.moc"
