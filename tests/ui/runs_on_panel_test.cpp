#include "tests/support/window_driver.hpp"
#include "ui/pages/kernels/runs_on/runs_on_model.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/documents/snapshot.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QTableView>

using namespace warpfit;
using namespace warpfit::test;

namespace {

void showRunsOn(WindowDriver& user, const std::filesystem::path& path) {
    user.workbench().selectDevice(catalogDevice("RTX 4090"));
    user.dropFiles({path});
    if (!user.find<QAction>("showRunsOn")->isChecked()) {
        user.clickButton("Runs On");
    }
    user.waitUntilSettled();
}

QString matrixRow(const WindowDriver& user, int row) {
    user.waitUntilSettled();
    return user.rows("runsOnMatrix").value(row);
}

} // namespace

class RunsOnPanelTest : public QObject {
    Q_OBJECT

private slots:
    void showsTheMatrixAndItsRemedy() {
        WindowDriver user;
        showRunsOn(user, dataFile("windows/arch.dll"));
        QVERIFY(!user.find("kernelTable")->isVisible());
        QCOMPARE(user.rows("runsOnMatrix"),
                 QStringList({"All code||no code|native|native|native|JIT|JIT|JIT",
                              "Kernels that cannot launch||–|0|0|0|–|–|–", "Needs driver||–|580|580|580|580|580|580",
                              "1 module|80 86 PTX 86|no code|sm_80|sm_86|sm_86|JIT|JIT|JIT"}));
        VERIFY_CONTAINS(user.text("runsOnAnswer"), "On 6 of 7 GPUs.");
        VERIFY_CONTAINS(user.text("runsOnDetails"), "T4: No.");

        const auto* matrix = user.find<QTableView>("runsOnMatrix");
        const QModelIndex a100 = matrix->model()->index(0, ui::RunsOnModel::FirstGpuColumn + 1);
        QTest::mouseClick(matrix->viewport(), Qt::LeftButton, {}, matrix->visualRect(a100).center());
        VERIFY_CONTAINS(user.text("runsOnDetails"), "runs natively on A100");
        user.click("copyRemedyPyTorch");
        QCOMPARE(QGuiApplication::clipboard()->text(), "TORCH_CUDA_ARCH_LIST=\"7.5;8.0;8.6+PTX;9.0;10.0;12.0\"");

        user.clickButton("Runs On");
        QVERIFY(user.find("kernelTable")->isVisible() && !matrix->isVisible());
    }

    void followsTheDriverAndTheDevices() {
        WindowDriver user;
        showRunsOn(user, dataFile("windows/arch.dll"));
        user.type("runsOnDriver", "570.1");
        VERIFY_CONTAINS(matrixRow(user, 0), "no code|old driver|old driver");
        user.type("runsOnDriver", "newest");
        VERIFY_CONTAINS(matrixRow(user, 0), "no code|native");
        VERIFY_CONTAINS(user.text("runsOnDriverProblem"), "is neither");

        user.workbench().setChosenDevices({catalogDevice("sm_87")});
        QTest::keyClick(user.find<QComboBox>("runsOnScope"), Qt::Key_End);
        QCOMPARE(matrixRow(user, ui::RunsOnModel::FirstGroupRow), "1 module|80 86 PTX 86|sm_86|sm_86?");
        user.workbench().selectDevice(catalogDevice("V100"));
        QCOMPARE(matrixRow(user, 0), "All code||no code|native");
    }

    void judgesAFleetWithEachHostsDriver() {
        const Folder folder;
        for (const auto& [host, gpu, driver] : {std::tuple{"fleet/a", "A100", "580.65.06"},
                                                {"fleet/b", "A100", "580.65.06"},
                                                {"fleet/c", "A100", "550.54.14"},
                                                {"alone", "T4", "580.65.06"}}) {
            Device device = catalogDevice(gpu).asSaved();
            device.set("driver_version", driver);
            std::ignore = folder.write(std::string(host) + ".json", writeSnapshot({.name = host, .devices = {device}}));
        }
        WindowDriver user;
        user.dropFiles({folder.path("fleet")});
        user.dropFiles({folder.path("alone.json")});
        showRunsOn(user, dataFile("windows/arch.dll"));
        QTest::keyClick(user.find<QComboBox>("runsOnScope"), Qt::Key_O);
        QCOMPARE(matrixRow(user, 0), "All code||native|native|old driver|no code");
        const auto* model = user.find<QTableView>("runsOnMatrix")->model();
        const QString title = model->headerData(ui::RunsOnModel::FirstGpuColumn + 1, Qt::Horizontal).toString();
        QVERIFY2(title.startsWith("2 × A100") && title.endsWith("\nsm_80\ndriver 580.65.06"), qPrintable(title));

        user.clickRow("deviceTree", "alone.json");
        user.press("Delete");
        user.press("Ctrl+3");
        QVERIFY(!matrixRow(user, 0).contains("no code"));
    }

    void followsARebuildAndExports() {
        const Folder folder;
        const auto path = folder.write("<b>a.fatbin", contentsOf(dataFile("loading/sm_86.fatbin")));
        WindowDriver user;
        showRunsOn(user, path);
        VERIFY_CONTAINS(user.text("runsOnAnswer"), "&lt;b&gt;a.fatbin");
        std::ignore = folder.write("<b>a.fatbin", contentsOf(dataFile("loading/sm_89+compute_75+compute_120.fatbin")));
        user.press("Ctrl+R");
        QCOMPARE(matrixRow(user, 0), "All code||JIT|JIT|JIT|native|JIT|JIT|JIT");

        user.clickButton("Export…");
        user.chooseFile(folder.path("out.csv"));
        COMPARE_TEXT(records(contentsOf(folder.path("out.csv"))).at(3).at("verdict"), "native");
    }

    void answersPyTorchsWarning() {
        WindowDriver user;
        QGuiApplication::clipboard()->setText(asQString(contentsOf(dataFile("torch-warning.txt"))));
        user.press("Ctrl+V");
        user.waitUntilSettled();
        QVERIFY(user.find("runsOnMatrix")->isVisible());
        VERIFY_CONTAINS(user.text("runsOnAnswer"), "This PyTorch has no code for RTX 5090");
        VERIFY_CONTAINS(user.text("remedyText"), "CUDA 12.8 or later");
    }

    void closingDropsWhatIsBeingRead() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin")});
        {
            const BackgroundGate gate;
            user.clickButton("Runs On");
            user.press("Ctrl+W");
        }
        user.waitUntilSettled();
        QVERIFY(user.rows("runsOnMatrix").isEmpty());
        QVERIFY(!user.find<QAction>("exportRunsOn")->isEnabled());
    }
};

QTEST_MAIN(RunsOnPanelTest)
#include "runs_on_panel_test.moc"
