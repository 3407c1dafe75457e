#include "tests/support/window_driver.hpp"
#include "ui/pages/kernels/kernel_histogram.hpp"
#include "ui/pages/kernels/kernel_model.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/banner.hpp"

#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QSemaphore>
#include <QTableView>
#include <QUndoStack>

using namespace warpfit;
using namespace warpfit::test;

namespace {

int columnTitled(std::string_view title) {
    const auto& fields = ui::KernelModel::fields();
    const auto isIt = [title](const KernelField* field) { return field != nullptr && field->title == title; };
    return static_cast<int>(std::ranges::find_if(fields, isIt) - fields.begin());
}

QStringList column(const WindowDriver& user, int number) {
    user.waitUntilSettled();
    QStringList cells;
    for (const QString& row : user.rows("kernelTable")) {
        cells << row.section('|', number, number);
    }
    return cells;
}

QStringList names(const WindowDriver& user) {
    return column(user, ui::KernelModel::NameColumn);
}

QString rowOf(const WindowDriver& user, const QString& name) {
    user.waitUntilSettled();
    return user.rows("kernelTable").filter(name + '|').value(0);
}

std::string logWith(const QString& hungryRegisters) {
    return ("ptxas info : Compiling entry function 'steady' for 'sm_90'\nptxas info : Used 16 registers\n"
            "ptxas info : Compiling entry function 'hungry' for 'sm_90'\nptxas info : Used " +
            hungryRegisters + " registers\n")
        .toStdString();
}

constexpr int largeCount = ui::KernelModel::mostRowsArrangedAtOnce + 1;

/// The last of its kernels, k10000, alone has the most registers.
std::string largeLog() {
    std::string log;
    for (int kernel = 0; kernel < largeCount; ++kernel) {
        log += "ptxas info : Compiling entry function 'k" + std::to_string(kernel) +
               "' for 'sm_80'\nptxas info : Used " + (kernel == largeCount - 1 ? "128" : "32") + " registers\n";
    }
    return log;
}

} // namespace

class KernelsPageTest : public QObject {
    Q_OBJECT

private slots:
    void aBlockSizeThatTritonLacksIsRefusedOnOpening() {
        WindowDriver user;
        user.dropFiles({dataFile("triton")});
        user.typeAndEnter("kernels_threads", "224");
        user.clickButton("for all kernels");
        user.waitUntilSettled();
        user.typeAndEnter("kernelSearch", "row_sum");
        user.press("Return");
        VERIFY_CONTAINS(user.text("kernelsBanner"), "num_warps is a power of two up to 32, and 7 is not");
        QVERIFY(!user.workbench().kernel());

        user.typeAndEnter("kernels_threads", "128");
        user.waitUntilSettled();
        user.typeAndEnter("kernelSearch", "row_sum");
        user.press("Return");
        QCOMPARE(user.launch().threads.count(), 128);
    }

    void theTableFollowsTheDevice() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-lz4.fatbin")});
        QVERIFY(user.find("kernelTable")->isVisible());
        VERIFY_CONTAINS(rowOf(user, "hungry"), "|sm_90|184|0|-|0|none|256 (assumed)|12.5 %|registers|-|-|-|");
        VERIFY_CONTAINS(rowOf(user, "squeezed"), "|possible|256 (launch bound)|");
        user.typeAndEnter("deviceSearch", "4090");
        QCOMPARE(column(user, columnTitled("Target")), QStringList(8, "sm_80"));
        user.typeAndEnter("deviceSearch", "sm_75");
        QVERIFY(names(user).isEmpty());
        VERIFY_CONTAINS(user.text("kernelsBanner"), "no code for sm_75, only for sm_80 and sm_90");
        user.clickButton("All architectures");
        QCOMPARE(names(user).size(), 16);
    }

    void sortingAndFiltering() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin")});
        const QHeaderView* header = user.find<QTableView>("kernelTable")->horizontalHeader();
        const QPoint registers(header->sectionViewportPosition(columnTitled("Registers")) + 20, 5);
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, registers);
        QCOMPARE(names(user).back(), "hungry");
        user.type("kernelSearch", "FLOAT staged");
        QCOMPARE(names(user).size(), 2);
        user.press("Esc");
        user.click("filterSpills");
        QCOMPARE(names(user), QStringList{"squeezed"});
        user.click("filterSpills");
        auto* histogram = user.find<ui::KernelHistogram>("histogramChart");
        QCOMPARE(histogram->count(1), 1);
        QTest::mouseClick(histogram, Qt::LeftButton, {}, histogram->positionOf(1, 1).toPoint());
        QCOMPARE(names(user), QStringList{"hungry"});
        user.press("Esc");
        user.typeAndEnter("kernels_threads", "512");
        user.click("filterCannotLaunch");
        QCOMPARE(names(user), QStringList{"hungry"});
        user.clickButton("for all kernels");
        QCOMPARE(names(user), (QStringList{"squeezed", "hungry"}));
    }

    void theSpillFilterAgreesWithTheCells() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin"), folder.write("a.log", logOf("a", 32, 272) + logOf("b", 32))});
        user.clickButton("May spill (2)");
        QCOMPARE(column(user, columnTitled("Spills")), (QStringList{"possible", "272"}));
        user.clickRow("kernelTable", "squeezed");
        VERIFY_CONTAINS(user.text("kernelDetails"), "Its stack frame of 848 B may hold spilled registers");

        const auto* view = user.find<QTableView>("kernelTable");
        const QModelIndex limiter = view->model()->index(0, columnTitled("Limited by"));
        const QImage swatch = limiter.data(Qt::DecorationRole).value<QIcon>().pixmap(24, QIcon::Selected).toImage();
        QCOMPARE(swatch.pixelColor(swatch.rect().center()), ui::limiterColor(Limiter::Warps));
        QCOMPARE(swatch.pixelColor(0, 0), QColor(Qt::white));
    }

    void pinsOfTwoInstantiationsHaveTheirOwnNames() {
        WindowDriver user;
        user.dropFiles({dataFile("profiles/gpt.json.gz")});
        for (const char* name : {"reduce<sum_functor, float>", "reduce<sum_functor, BFloat16>"}) {
            user.press("Ctrl+4");
            user.clickRow("profileTable", name);
            user.press("Return");
            user.press("Ctrl+P");
            VERIFY_CONTAINS(user.workbench().pinned().back().name, name);
        }
    }

    void remediesNameTheWindowsControls() {
        WindowDriver user;
        user.dropFiles({dataFile("pastes/no-kernel-image.txt")});
        VERIFY_CONTAINS(user.text("errorNextStep"), "package folder, and press Runs On to see what it runs on");
    }

    void aLargeTableIsArrangedInTheBackground() {
        const Folder folder;
        WindowDriver user;
        user.typeAndEnter("deviceSearch", "A100");
        user.dropFiles({folder.write("large.log", largeLog())});
        const auto* view = user.find<QTableView>("kernelTable");
        const QHeaderView* header = view->horizontalHeader();
        const QPoint registers(header->sectionViewportPosition(columnTitled("Registers")) + 20, 5);
        {
            const BackgroundGate gate;
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, registers);
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, registers);
            user.typeAndEnter("kernelSearch", "k1000");
            QCOMPARE(view->model()->rowCount(), largeCount);
        }
        QCOMPARE(names(user), (QStringList{"k10000", "k1000"}));
        QCOMPARE(view->currentIndex().row(), 0);
        user.press("Down");
        user.typeAndEnter("deviceSearch", "4090");
        QCOMPARE(column(user, columnTitled("Occupancy")), (QStringList{"33.33 %", "100 %"}));
        QCOMPARE(view->currentIndex().row(), 1);
        {
            const BackgroundGate gate;
            user.type("kernelSearch", "k7");
            user.press("Ctrl+W");
        }
        finishBackgroundWork();
        QVERIFY(names(user).isEmpty());
    }

    void openingAKernelFillsTheOccupancyPage() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin")});
        user.typeAndEnter("kernelSearch", "squeezed");
        user.press("Return");
        QVERIFY(user.find("occupancy")->isVisible());
        const Launch compiled = user.launch();
        QCOMPARE(compiled.launchBoundThreads, 256);
        user.typeAndEnter("threadsBox", "512");
        QCOMPARE(user.workbench().analysis().canRun(), false);
        user.clickButton("Back to Compiled Values");
        QCOMPARE(user.launch(), compiled);
        user.clickButton("Close Kernel");
        QVERIFY(!user.launch().launchBoundThreads && !user.find("openKernel")->isVisible());
        user.workbench().undoStack()->undo();
        QCOMPARE(user.text("openKernel"), "squeezed");
    }

    void aRebuildMarksTheChangedRows() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("build.log", logWith("64"))});
        user.typeAndEnter("kernelSearch", "hungry");
        user.press("Return");
        std::ignore = folder.write("build.log", logWith("128"));
        QTRY_COMPARE_WITH_TIMEOUT(user.launch().registers, 128, 60'000);
        VERIFY_CONTAINS(rowOf(user, "hungry"), "occupancy 50 % → 25 %, registers 64 → 128");

        user.press("Ctrl+3");
        std::ignore = folder.write("build.log", "");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("kernelsBanner").contains("it is empty"), 60'000);
        QCOMPARE(names(user), QStringList{"hungry"});
    }

    void twoBuildsCompareAndExport() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("new.log", logWith("72"))});
        user.clickButton("Compare with Earlier Build…");
        user.chooseFile(folder.write("old.log", logWith("64")));
        QCOMPARE(user.text("kernelsTitle"), "new.log, compared with old.log");
        user.click("filterChanged");
        QCOMPARE(names(user), QStringList{"hungry"});
        user.find<QAction>("exportChanges")->trigger();
        user.chooseFile(folder.path("changes.md"));
        VERIFY_CONTAINS(contentsOf(folder.path("changes.md")), "1 regression among 2 kernels");
        user.find<QAction>("exportKernels")->trigger();
        user.chooseFile(folder.path("kernels.csv"));
        QCOMPARE(records(contentsOf(folder.path("kernels.csv"))).size(), 1U);
    }

    void aPasteOpensEvenInASearchBox() {
        WindowDriver user;
        QGuiApplication::clipboard()->setText(asQString(logWith("40")));
        user.find("deviceSearch")->setFocus();
        user.press("Ctrl+V");
        QCOMPARE(names(user), (QStringList{"steady", "hungry"}));
        QCOMPARE(user.text("deviceSearch"), "");
        QGuiApplication::clipboard()->setText("H100");
        user.find("deviceSearch")->setFocus();
        user.press("Ctrl+V");
        QCOMPARE(user.text("deviceSearch"), "H100");
    }

    void recentFilesOpenAgain() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("R&D.log", logWith("40"))});
        user.press("Ctrl+W");
        QVERIFY(names(user).isEmpty());
        QAction* recent = user.find<QMenu>("recentFiles")->actions().front();
        QVERIFY(recent->text().endsWith("R&&D.log"));
        recent->trigger();
        QCOMPARE(names(user).size(), 2);
    }

    void aCancelledTaskDropsItsResult() {
        QObject owner;
        ui::Task task(&owner);
        bool delivered = false;
        task.start("Waiting", [&delivered](const ui::Task::Control& control) -> ui::Continuation {
            QSemaphore stopped;
            const std::stop_callback wake(control.stop, [&stopped] { stopped.release(); });
            stopped.acquire();
            return [&delivered] { delivered = true; };
        });
        QVERIFY(task.isRunning());
        task.cancel();
        ui::waitForBackgroundWork();
        QCoreApplication::processEvents();
        QVERIFY(!task.isRunning() && !delivered);
    }
};

QTEST_MAIN(KernelsPageTest)
#include "kernels_page_test.moc"
