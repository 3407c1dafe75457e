#include "tests/support/triton_cache.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/pages/kernels/kernel_model.hpp"
#include "ui/widgets/banner.hpp"
#include "warpfit/device/catalog.hpp"

#include <QClipboard>
#include <QHeaderView>
#include <QTableView>
#include <QUndoStack>

using namespace warpfit;
using namespace warpfit::test;
namespace fs = std::filesystem;

class RebuildLoopTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMilliseconds = 60'000;

    static void openKernel(WindowDriver& user, const fs::path& path, const QString& words) {
        user.dropFiles({path});
        user.typeAndEnter("kernelSearch", words);
        user.press("Return");
    }
    /// As the watcher would, without the wait.
    static void reload(WindowDriver& user) {
        user.press("Ctrl+R");
        user.waitUntilSettled();
    }
    static void pickGpu(WindowDriver& user, const QString& name) {
        user.typeAndEnter("deviceSearch", name);
        user.waitUntilSettled();
    }
    static std::string logForTwoGpus(int hopperRegisters, int ampereRegisters, int otherKernels = 0) {
        std::string log = logOf("relax", hopperRegisters) + logOf("relax", ampereRegisters, 0, "sm_80");
        for (int other = 0; other < otherKernels; ++other) {
            log += logOf("other" + std::to_string(other), 16);
        }
        return log;
    }
    static QTableView* showAcross(const WindowDriver& user) {
        user.find<QAction>("showAcross")->trigger();
        QCoreApplication::processEvents();
        user.waitUntilSettled();
        return user.find<QTableView>("acrossTable");
    }
    static QString news(const WindowDriver& user) { return user.find<ui::Banner>("rebuildBanner")->text(); }
    static QString selected(const WindowDriver& user, int column) {
        const QModelIndexList rows = user.find<QTableView>("kernelTable")->selectionModel()->selectedRows(column);
        return rows.isEmpty() ? QString() : rows.front().data().toString();
    }
    static void sortBy(const WindowDriver& user, int column) {
        const QHeaderView* header = user.find<QTableView>("kernelTable")->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(column) + 20, 5});
    }

private slots:
    void occupancyFollowsAndKeepsTheLaunch() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logOf("k", 72)), "k");
        user.typeAndEnter("threadsBox", "128");
        user.typeAndEnter("registersBox", "64");
        reload(user);
        QCOMPARE(user.launch().registers, 64);
        VERIFY_CONTAINS(news(user), "with no change");

        std::ignore = folder.write("build.log", logOf("k", 40, 272));
        reload(user);
        QCOMPARE(user.launch(), (Launch{.threads = 128, .registers = 40, .barriers = user.launch().barriers}));
        VERIFY_CONTAINS(news(user), ": spill bytes 0 → 272");
        VERIFY_CONTAINS(news(user),
                        "occupancy 43.75 % → 75 %, registers 72 → 40. The new build's values replace the 64 "
                        "registers that you set. Still as you set: 128 threads.");
        user.workbench().undoStack()->undo();
        QCOMPARE(user.launch().registers, 64);
        VERIFY_CONTAINS(news(user), "from before the rebuild");
        user.workbench().undoStack()->redo();
        VERIFY_CONTAINS(news(user), "registers 72 → 40");
    }

    void aKernelChangesItsSignatureGoesAndReturns() {
        const Folder folder;
        WindowDriver user;
        const auto rebuild = [&](const std::string& log) {
            std::ignore = folder.write("build.log", logOf("other", 16) + log);
            reload(user);
        };
        openKernel(user, folder.write("build.log", logOf("other", 16) + logOf("_Z4tilei", 32)), "tile");
        rebuild(logOf("_Z4tileii", 48));
        QCOMPARE(user.text("openKernel"), "tile(int, int)");
        VERIFY_CONTAINS(selected(user, ui::KernelModel::ChangeColumn), "registers 32 → 48, was tile(int)");
        VERIFY_CONTAINS(news(user), "It was tile(int).");
        rebuild("");
        VERIFY_CONTAINS(news(user), "no longer in build.log");
        QCOMPARE(selected(user, ui::KernelModel::ChangeColumn), "removed");
        QCOMPARE(user.launch().registers, 48);
        rebuild(logOf("_Z4tileii", 64));
        VERIFY_CONTAINS(news(user), "registers 48 → 64");
        VERIFY_CONTAINS(selected(user, ui::KernelModel::ChangeColumn), "registers 48 → 64");
    }

    void anotherBuildLeavesTheKernelAlone() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("a.log.1", logOf("k", 32)), "k");
        user.dropFiles({folder.write("a.log", logOf("k", 64))});
        reload(user);
        QCOMPARE(user.launch().registers, 32);
        QCOMPARE(news(user), "");
        user.dropFiles({folder.write("a.log.1", logOf("k", 40))});
        QCOMPARE(user.launch().registers, 40);
    }

    void theKernelIsFollowedWhileAnotherBuildIsShown() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("first.log", logOf("k", 32)), "k");
        user.dropFiles({folder.write("second.log", logOf("k", 64))});
        user.dropFiles({folder.write("third.log", logOf("k", 72))});
        std::ignore = folder.write("first.log", logOf("k", 104));
        QTRY_COMPARE_WITH_TIMEOUT(user.launch().registers, 104, patienceMilliseconds);
        VERIFY_CONTAINS(news(user), "registers 32 → 104");
        VERIFY_CONTAINS(user.text("kernelsTitle"), "third.log");
        user.workbench().closeKernel();
        user.waitUntilSettled();
        user.press("Ctrl+Z");
        fs::remove(folder.path("first.log"));
        QTRY_VERIFY_WITH_TIMEOUT(news(user).contains("from before"), patienceMilliseconds);
    }

    void aKernelThatMissedARebuildSaysSo() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logOf("k", 32)), "k");
        user.clickButton("Close Kernel");
        std::ignore = folder.write("build.log", logOf("k", 40));
        reload(user);
        user.press("Ctrl+Z");
        QTRY_COMPARE(news(user), "These figures are from before build.log was rebuilt.");
    }

    void anEditedTritonKernelIsFollowedToItsNewVariant() {
        const Folder folder;
        WindowDriver user;
        addTritonVariant(folder, "A", 4, 131'072);
        openKernel(user, addTritonVariant(folder, "B", 2, 65'536), "num_stages 131072");
        QCOMPARE(user.text("openKernel"), "tile_product (compiled with num_warps=4, num_stages=4)");
        addTritonVariant(folder, "C", 2, 65'536);
        addTritonVariant(folder, "D", 4, 131'072);
        reload(user);
        QCOMPARE(user.workbench().kernel().value_or(ui::OpenKernel{}).file, folder.path("cache/D/tile_product.cubin"));
        VERIFY_CONTAINS(news(user), "Rebuilt at");
    }

    void watchingSurvivesABrokenBuild() {
        const Folder folder;
        WindowDriver user;
        const std::string whole = contentsOf(dataFile("zoo-sm90-cuda12.cubin"));
        const fs::path path = folder.write("zoo.cubin", whole);
        openKernel(user, path, "hungry");
        fs::remove(path);
        QTRY_VERIFY_WITH_TIMEOUT(news(user).contains("from before"), patienceMilliseconds);
        const QString deleted = news(user);
        user.press("Ctrl+3");
        user.typeAndEnter("kernels_threads", "128");
        user.waitUntilSettled();
        VERIFY_CONTAINS(user.text("kernelsBanner"), "what was read before");
        std::ignore = folder.write("zoo.cubin", whole.substr(0, whole.size() / 2));
        QTRY_VERIFY_WITH_TIMEOUT(news(user) != deleted, patienceMilliseconds);
        VERIFY_CONTAINS(news(user), "from before");
        std::ignore = folder.write("zoo.cubin", logOf("hungry", 96));
        QTRY_COMPARE_WITH_TIMEOUT(user.launch().registers, 96, patienceMilliseconds);
        QVERIFY(user.find("kernelsBanner")->isHidden());
        VERIFY_CONTAINS(selected(user, ui::KernelModel::ChangeColumn), "→ 96");
    }

    void aReloadKeepsTheChanges() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logOf("k", 32)), "k");
        std::ignore = folder.write("build.log", logOf("k", 40));
        reload(user);
        reload(user);
        VERIFY_CONTAINS(selected(user, ui::KernelModel::ChangeColumn), "registers 32 → 40");
    }

    void oneVariantStaysSelected() {
        const Folder folder;
        WindowDriver user;
        const int column = ui::KernelModel::variantColumn();
        addTritonVariant(folder, "A", 4, 131'072);
        openKernel(user, addTritonVariant(folder, "B", 2, 65'536), "num_stages 131072");
        user.press("Ctrl+3");
        user.type("kernelSearch", "tile");
        sortBy(user, column);
        sortBy(user, column);
        QCOMPARE(user.find<QTableView>("kernelTable")->currentIndex().row(), 0);
        QCOMPARE(selected(user, column), "2 of 2: num_stages 4");
        addTritonVariant(folder, "C", 3, 98'304);
        reload(user);
        QCOMPARE(selected(user, column), "3 of 3: num_stages 4");
        QCOMPARE(user.launch().dynamicSharedBytes, 131'072);
        VERIFY_CONTAINS(news(user), "new variants");
    }

    void oneOfEqualRowsStaysSelected() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("build.log", logOf("k", 32) + logOf("k", 64))});
        user.typeAndEnter("kernelSearch", "k");
        user.press("Down");
        sortBy(user, ui::KernelModel::NameColumn);
        reload(user);
        user.clickButton("Open in Occupancy");
        QCOMPARE(user.launch().registers, 64);
    }

    void oneShapeOfATracedKernelStaysSelected() {
        WindowDriver user;
        user.dropFiles({dataFile("profiles/gpt.json.gz")});
        user.press("Ctrl+3");
        user.typeAndEnter("kernelSearch", "vectorized_elementwise add");
        auto* table = user.find<QTableView>("kernelTable");
        const auto& model = *qobject_cast<ui::KernelModel*>(table->model());
        while (table->currentIndex().row() == 0 || *model.rowAt(table->currentIndex().row())->kernel !=
                                                       *model.rowAt(table->currentIndex().row() - 1)->kernel) {
            QVERIFY(table->currentIndex().row() < model.rowCount() - 1);
            user.press("Down");
        }
        const int row = table->currentIndex().row();
        reload(user);
        QCOMPARE(table->currentIndex().row(), row);
    }

    void anotherBuildIsNoRebuildForAnotherGpu() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("both.log", logOf("k", 32) + logOf("k", 64, 0, "sm_80")), "k");
        user.press("Ctrl+3");
        user.workbench().selectDevice(catalogDevice("A100"));
        user.waitUntilSettled();
        user.dropFiles({folder.write("other.log", logOf("other", 16, 0, "sm_80"))});
        QCOMPARE(user.launch().registers, 64);
        QCOMPARE(news(user), "");
        pickGpu(user, "H200");
        std::ignore = folder.write("both.log", logOf("k", 40) + logOf("k", 64, 0, "sm_80"));
        QTRY_COMPARE_WITH_TIMEOUT(user.launch().registers, 40, patienceMilliseconds);
    }

    void anotherGpuTakesItsOwnCode_data() {
        QTest::addColumn<int>("otherKernels");
        QTest::newRow("a small build") << 0;
        QTest::newRow("a large build, which is read again") << 1001;
    }
    void anotherGpuTakesItsOwnCode() {
        QFETCH(const int, otherKernels);
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logForTwoGpus(72, 128, otherKernels)), "relax");
        user.typeAndEnter("threadsBox", "128");
        pickGpu(user, "4090");
        QCOMPARE(user.launch(), (Launch{.threads = 128, .registers = 128}));
        QCOMPARE(user.text("openKernelRemarks"), "This GPU runs the sm_80 code, which has 128 registers.");
        pickGpu(user, "T4");
        QCOMPARE(user.text("openKernelRemarks"), "build.log has no machine code of this kernel for sm_75, only for "
                                                 "sm_80 and sm_90. These are the figures of the sm_80 code.");
        user.press("Ctrl+Z");
        QCOMPARE(user.launch(), (Launch{.threads = 128, .registers = 72}));
        QCOMPARE(user.text("openKernelRemarks"), "");
        user.press("Ctrl+Z");
        QCOMPARE(user.launch(), (Launch{.registers = 72}));
    }

    void registersThatTheUserSetStayOnAnotherGpu() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logForTwoGpus(72, 64)), "relax");
        user.typeAndEnter("registersBox", "48");
        pickGpu(user, "A100");
        QCOMPARE(user.launch().registers, 48);
        VERIFY_CONTAINS(user.text("openKernelRemarks"), "has 64 registers. The page shows the number that you set.");
        user.clickButton("Back to Compiled Values");
        pickGpu(user, "H200");
        QCOMPARE(user.launch().registers, 72);

        // It happens to be what the other code has.
        user.typeAndEnter("registersBox", "64");
        pickGpu(user, "A100");
        user.press("Ctrl+Z");
        QCOMPARE(user.launch().registers, 64);
    }

    void aKernelIsFollowedToAnotherGpusFile() {
        const Folder folder;
        WindowDriver user;
        std::ignore = folder.write("out/ampere.log", logOf("relax", 128, 0, "sm_80"));
        openKernel(user, folder.write("out/hopper.log", logOf("relax", 72)).parent_path(), "relax");
        pickGpu(user, "A100");
        std::ignore = folder.write("out/ampere.log", logOf("relax", 96, 0, "sm_80"));
        reload(user);
        VERIFY_CONTAINS(news(user), "registers 128 → 96");
    }

    void aRebuildIsComparedForEachGpu() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logForTwoGpus(72, 128)), "relax");
        std::ignore = folder.write("build.log", logForTwoGpus(64, 96));
        reload(user);
        pickGpu(user, "A100");
        VERIFY_CONTAINS(news(user), "registers 128 → 96");
        VERIFY_CONTAINS(user.rows("kernelTable").join(' '), "registers 128 → 96");
        pickGpu(user, "H200");
        VERIFY_CONTAINS(news(user), "registers 72 → 64");
        VERIFY_CONTAINS(user.rows("kernelTable").join(' '), "registers 72 → 64");

        user.press("Ctrl+3");
        pickGpu(user, "T4");
        std::ignore = folder.write("build.log", logForTwoGpus(56, 96));
        reload(user);
        VERIFY_CONTAINS(news(user), "registers 64 → 56");
    }

    void aLargeBuildsComparisonWaitsForItsGpu() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logForTwoGpus(72, 128, 1001)), "relax");
        std::ignore = folder.write("build.log", logForTwoGpus(64, 96, 1001));
        reload(user);
        pickGpu(user, "A100");
        QCOMPARE(user.launch().registers, 96);
        VERIFY_CONTAINS(news(user), "no earlier code for this GPU");
        user.press("Ctrl+3");
        VERIFY_CONTAINS(user.text("kernelsBanner"), "only the code for sm_90 was read before the rebuild");
        pickGpu(user, "H200");
        VERIFY_CONTAINS(news(user), "registers 72 → 64");
        VERIFY_CONTAINS(user.rows("kernelTable").join(' '), "registers 72 → 64");
    }

    void acrossGpusEachRowHasItsOwnCode() {
        const Folder folder;
        WindowDriver user;
        openKernel(user, folder.write("build.log", logForTwoGpus(64, 128, 1001)), "relax");
        const QTableView* table = showAcross(user);
        const QStringList rows = user.rows("acrossTable");
        QVERIFY(rows.contains("sm_90 Hopper|50 %|sm_90|64|4|32 of 64|registers"));
        QVERIFY(rows.contains("sm_86 Ampere|33.33 %|sm_80|128|2|16 of 48|registers"));
        QVERIFY(rows.contains("sm_75 Turing|100 %*|none|64|4|32 of 32|warps and registers"));
        QCOMPARE(user.text("acrossFootnote"),
                 "* build.log has no machine code for this GPU; estimated from the sm_90 code.");
        QVERIFY(table->horizontalHeader()->length() <= table->viewport()->width());
    }

    void acrossGpusTakesThePinnedScenarios() {
        WindowDriver user;
        user.press("Ctrl+2");
        user.typeAndEnter("shared_bytesBox", "100K");
        user.press("Ctrl+P");
        user.typeAndEnter("shared_bytesBox", "0");
        QTableView* table = showAcross(user);
        user.typeAndEnter("registersBox", "64");
        const QString pinned = "H200: 256 threads, 32 registers, 100 KiB shared";
        QCOMPARE(user.rows("acrossTable"),
                 (QStringList{"This launch|100|50|66.67|66.67|50|50|66.67", pinned + "|×|12.5|×|×|25|25|×"}));
        QVERIFY(table->horizontalHeader()->length() <= table->viewport()->width());
        user.clickButton("Copy Table");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "| RTX 4090 |");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "× Cannot launch.");

        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(1, 4)).center());
        user.press("Return");
        VERIFY_CONTAINS(user.workbench().device().name(), "4090");
        QTest::keyClick(user.find("acrossScope"), Qt::Key_Up);
        QVERIFY(user.rows("acrossTable").contains("sm_80 Ampere|50|12.5"));
        QTest::keyClick(user.find("acrossSubject"), Qt::Key_Up);
        QVERIFY(user.rows("acrossTable").contains("sm_80 Ampere|50 %|4|32 of 64|registers"));
    }

    void acrossGpusTakesTritonsVariants() {
        const Folder folder;
        WindowDriver user;
        addTritonVariant(folder, "A", 4, 131'072);
        openKernel(user, addTritonVariant(folder, "B", 2, 65'536), "num_stages 131072");
        showAcross(user);
        user.typeAndEnter("devicePicker", "H100");
        user.typeAndEnter("devicePicker", "4090");
        QCOMPARE(user.rows("acrossTable"), (QStringList{"1 of 2: num_stages 2, shared 65536|18.75|8.33*",
                                                        "2 of 2: num_stages 4, shared 131072|6.25|×*"}));
    }

    void aKernelFromTheProfilePageIsFollowedForItsGpu() {
        const Folder folder;
        WindowDriver user;
        const auto build = [&folder](int registers) {
            return folder.write("build.log", logOf("hungry", 184) + logOf("hungry", registers, 0, "sm_80"));
        };
        user.dropFiles({build(168), dataFile("recording-v1.json")});
        user.workbench().selectDevice(catalogDevice("A100"));
        user.waitUntilSettled();
        user.clickRow("profileTable", "hungry");
        user.press("Return");
        QCOMPARE(user.launch().registers, 168);
        build(128);
        reload(user);
        QCOMPARE(user.launch().registers, 128);
    }

    void aFolderWithAProfileIsABuildToo() {
        const Folder folder;
        WindowDriver user;
        std::ignore = folder.write("out/run.json", contentsOf(dataFile("recording-v1.json")));
        user.dropFiles(
            {folder.write("out/build.log", logOf("hungry", 184) + logOf("edited_kernel", 32)).parent_path()});
        user.press("Ctrl+3");
        QCOMPARE(user.rows("kernelTable").size(), 9);
        user.typeAndEnter("kernelSearch", "edited_kernel");
        user.press("Return");
        std::ignore = folder.write("out/build.log", logOf("edited_kernel", 40));
        reload(user);
        VERIFY_CONTAINS(news(user), "registers 32 → 40");
        VERIFY_CONTAINS(selected(user, ui::KernelModel::ChangeColumn), "registers 32 → 40");

        user.dropFiles({dataFile("profiles/gpt.json.gz")});
        VERIFY_CONTAINS(user.text("kernelsTitle"), "out");
        VERIFY_CONTAINS(user.rows("profileTable").join('\n'), "elementwise");
        QVERIFY(!user.rows("profileTable").join('\n').contains("squeezed"));
    }

    void aLostRecordingDoesNotHoldUpABuild() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("run.json", contentsOf(dataFile("recording-v1.json")))});
        fs::remove(folder.path("run.json"));
        user.workbench().selectDevice(catalogDevice("A100"));
        user.dropFiles({folder.write("build.log", logOf("k", 32, 0, "sm_80"))});
        QCOMPARE(user.rows("kernelTable").size(), 1);
        VERIFY_CONTAINS(user.text("kernelsBanner"), "run.json");
    }
};

QTEST_MAIN(RebuildLoopTest)
#include "rebuild_loop_test.moc"
