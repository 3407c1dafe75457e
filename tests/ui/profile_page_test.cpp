#include "tests/support/window_driver.hpp"
#include "ui/export/picture.hpp"
#include "ui/pages/profile/finding_card.hpp"
#include "ui/pages/profile/peak_chart.hpp"
#include "ui/pages/profile/profile_model.hpp"
#include "ui/pages/profile/step_bar.hpp"
#include "ui/pages/profile/time_picture.hpp"
#include "ui/pages/profile/treemap.hpp"
#include "ui/support/theme.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/read/input_file.hpp"
#include "warpfit/support/text.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QHeaderView>
#include <QHelpEvent>
#include <QLabel>
#include <QScrollBar>
#include <QTableView>
#include <QToolTip>
#include <QTreeView>
#include <QXmlStreamReader>

using namespace warpfit;
using namespace warpfit::test;

namespace {

std::filesystem::path sample(const std::string& name) {
    return dataFile("profiles/" + name);
}

QStringList column(const WindowDriver& user, std::string_view key) {
    const int number = ui::ProfileModel::columnOf(key);
    user.waitUntilSettled();
    QStringList cells;
    for (const QString& row : user.rows("profileTable")) {
        cells << row.section('|', number, number);
    }
    return cells;
}

void clickHeader(const WindowDriver& user, std::string_view key) {
    const int number = ui::ProfileModel::columnOf(key);
    const QHeaderView* header = user.find<QTableView>("profileTable")->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(number) + 20, 5});
}

void pickDevice(WindowDriver& user, const QString& name) {
    user.typeAndEnter("deviceSearch", name);
    user.waitUntilSettled();
}

const ProfileSummary& summaryOf(const WindowDriver& user) {
    return *user.workbench().workload().profileRows()->summary();
}

bool showsColumn(const WindowDriver& user, std::string_view key) {
    return !user.find<QTableView>("profileTable")->isColumnHidden(ui::ProfileModel::columnOf(key));
}

QString toolTipAt(QWidget* widget, QPoint place) {
    QHelpEvent event(QEvent::ToolTip, place, widget->mapToGlobal(place));
    QCoreApplication::sendEvent(widget, &event);
    return QToolTip::text();
}

QColor colorOfTile(const WindowDriver& user, int number) {
    auto* picture = user.find<ui::TimePicture>("timeChart");
    return picture->grab().toImage().pixelColor(picture->tileOf(number).bottomRight() - QPoint(6, 6));
}

struct Call {
    std::string name;
    int microseconds = 100;
    int blocks = 4096;
    int threads = 128;
};

/// A PyTorch trace of kernels with 32 registers, back to back on an H100.
std::string traceOf(const std::vector<Call>& calls) {
    QStringList events{R"({"ph":"X","cat":"cpu_op","name":"aten::empty","pid":1,"tid":1,"ts":0,"dur":1,"args":{}})"};
    int start = 10;
    for (const Call& call : calls) {
        events << QString(R"({"ph":"X","cat":"kernel","name":"%1","pid":0,"tid":7,"ts":%2,"dur":%3,"args":{"device":0,)"
                          R"("registers per thread":32,"shared memory":0,"grid":[%4,1,1],"block":[%5,1,1]}})")
                      .arg(asQString(call.name))
                      .arg(start)
                      .arg(call.microseconds)
                      .arg(call.blocks)
                      .arg(call.threads);
        start += call.microseconds;
    }
    return R"({"schemaVersion":1,"deviceProperties":[{"id":0,"name":"NVIDIA H100 80GB HBM3","computeMajor":9,)"
           R"("computeMinor":0,"numSms":132}],"traceEvents":[)" +
           events.join(',').toStdString() + "]}";
}

constexpr const char* solverLog = "ptxas info : Compiling entry function 'solve' for 'sm_90'\n"
                                  "ptxas info : Function properties for solve\n"
                                  "    64 bytes stack frame, 32 bytes spill stores, 32 bytes spill loads\n"
                                  "ptxas info : Used 32 registers\n";

} // namespace

class ProfilePageTest : public QObject {
    Q_OBJECT

private slots:
    void theFirstScreenHasTheAnswer() {
        WindowDriver user;
        user.dropFiles({sample("gpt.json.gz")});
        QVERIFY(user.find("profileTable")->isVisible());
        VERIFY_CONTAINS(user.text("profileHeadline"), "15.9 ms in 231 launches");
        VERIFY_CONTAINS(user.workbench().device().name(), "H100");
        QCOMPARE(user.find("findings")->findChild<QAbstractButton*>()->objectName(), "finding_unaligned_gemm");
        QCOMPARE(column(user, "share").front(), "21 %");
        QCOMPARE(user.window().size(), QSize(1366, 768));
        const QWidget* card = user.find("finding_unaligned_gemm");
        QCOMPARE(card->visibleRegion().boundingRect(), card->rect());
        QVERIFY(!user.find("profileDeviceBar")->isVisible() && !user.find("profileComparisonBar")->isVisible());
    }

    void theBarSplitsAStepAndNamesWhatCausesItsGaps() {
        WindowDriver user;
        user.dropFiles({sample("feeding-slow.json.gz")});
        VERIFY_CONTAINS(user.text("profileHeadline"), "a step");
        auto* bar = user.find<ui::StepBar>("stepBar");
        const StepSummary steps = summaryOf(user).steps.value_or(StepSummary());
        const std::vector<QRect> places = bar->placesOf(0);
        QCOMPARE(places.back().right(), bar->rect().right());
        const auto longest = std::ranges::max_element(steps.parts, {}, &StepPart::ns);
        const QRect place = places.at(longest - steps.parts.begin());
        QVERIFY(std::abs(place.width() - (bar->width() * longest->ns / steps.time.elapsedNs())) <= 2);
        VERIFY_CONTAINS(toolTipAt(bar, place.center()), "idle: loading data");
        VERIFY_CONTAINS(QToolTip::text(), asQString(siteText(longest->site)).toHtmlEscaped());
        VERIFY_CONTAINS(user.find("finding_gpu_idle_data_loading")->findChild<QLabel*>("gain")->text(), "up to");
        VERIFY_CONTAINS(user.text("profileNotes"), asQString(describeSteps(summaryOf(user)).front()));
    }

    void theTableIsGroupedByKeyboard() {
        WindowDriver user;
        user.dropFiles({sample("layout-slow.json.gz")});
        const StepSummary steps = summaryOf(user).steps.value_or(StepSummary());
        user.press("Alt+G");
        user.press("Down");
        const std::vector<WorkGroup>& operators = steps.groupsBy(Grouping::Operator);
        QCOMPARE(column(user, "short_name").size(), std::ssize(operators));
        QCOMPARE(column(user, "operands").front(), asQString(operators.front().shapes));
        QVERIFY(showsColumn(user, "share_of_peak") && !showsColumn(user, "gpu_fill"));
        VERIFY_CONTAINS(user.text("detailRate"), "peak");
        user.press("Down");
        QVERIFY(column(user, "short_name").contains("backward") && !showsColumn(user, "operands"));

        user.find("profileTable")->setFocus();
        user.press("Return");
        QCOMPARE(user.find<QComboBox>("profileGrouping")->currentText(), "Kernel");
        const std::size_t mainKernel = steps.groupsBy(Grouping::Phase).front().kernels.front();
        QCOMPARE(user.find<ui::TimePicture>("timeChart")->current(), static_cast<int>(mainKernel));
    }

    void aFindingFiltersGroupsToo() {
        WindowDriver user;
        user.dropFiles({sample("layout-slow.json.gz")});
        QTest::keyClick(user.find("profileGrouping"), Qt::Key_Down);
        const auto total = column(user, "short_name").size();
        user.click("finding_layout_conversion");
        QVERIFY(column(user, "short_name").size() < total);
        VERIFY_CONTAINS(column(user, "short_name").join(' '), "conv");
    }

    void aRowStandsUnderItsRoofByItsShareOfPeak() {
        WindowDriver user;
        user.dropFiles({sample("layout-slow.json.gz")});
        const std::vector<KernelSummary>& kernels = summaryOf(user).kernels;
        auto* picture = user.find<ui::TimePicture>("timeChart");
        auto* chart = user.find<ui::PeakChart>("peakChart");
        int tried = 0;
        for (int number = 0; number < 10; ++number) {
            const WorkRate rate = kernels.at(number).rate.value_or(WorkRate());
            if (!rate.shareOfPeak) {
                continue;
            }
            QCOMPARE(colorOfTile(user, number), ui::occupancyColor(*rate.shareOfPeak));
            QTest::mouseClick(picture, Qt::LeftButton, {}, picture->tileOf(number).center());
            const QPointF point = chart->pointOf(number).value_or(QPointF());
            const auto roof = rooflineOf(user.workbench().device(), rate.flops > 0 ? rate.peakKey : "peak_fp32_flops");
            const double peakTeraflops = roof.value_or(Roofline()).peakAt(std::pow(10, point.x())) / 1e12;
            QVERIFY(std::abs((std::pow(10, point.y()) / peakTeraflops) - *rate.shareOfPeak) < 0.01);

            ++tried;
        }
        QVERIFY(tried >= 5);
        const QPointF longest = chart->pointOf(0).value_or(QPointF());
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->positionOf(longest.x(), longest.y()).toPoint());
        QCOMPARE(picture->current(), 0);
    }

    void withoutStepsAndRatesItColoursByKind() {
        WindowDriver user;
        user.dropFiles({sample("layout-slow.json.gz")});
        QTest::keyClick(user.find("profileGrouping"), Qt::Key_Down);
        user.dropFiles({sample("science.ncu.csv.gz")});
        QVERIFY(!user.find("stepBar")->isVisible() && !user.find("peakChart")->isVisible());
        QTest::keyClick(user.find("profileGrouping"), Qt::Key_Down);
        QCOMPARE(user.find<QComboBox>("profileGrouping")->currentText(), "Kernel");
        QVERIFY(showsColumn(user, "gpu_fill") && !showsColumn(user, "share_of_peak"));
        QCOMPARE(colorOfTile(user, 0), ui::kindColor(summaryOf(user).kernels.front().kind));
        VERIFY_CONTAINS(user.text("judgedText"), "need operators' shapes");
    }

    void twoStepsShareAScale() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({sample("layout-fixed.json.gz")});
        user.clickButton("Compare with Earlier Profile…");
        user.chooseFile(sample("layout-slow.json.gz"));
        const StepChange* change = user.workbench().workload().profileRows()->stepChange();
        QVERIFY(change != nullptr);
        QCOMPARE(user.text("profileHeadline"), asQString(headline(*change)));
        VERIFY_CONTAINS(user.text("profileComparison"), "layout");
        const auto* bar = user.find<ui::StepBar>("stepBar");
        const auto lengthOf = [bar](std::size_t step) {
            return bar->placesOf(step).back().right() - bar->placesOf(step).front().left();
        };
        QVERIFY(std::abs(lengthOf(1) - (lengthOf(0) * change->afterNs / change->beforeNs)) <= 2);
        user.exportPicture(folder.path("page.svg"));
        const QString words = wordsOfSvg(contentsOf(folder.path("page.svg")));
        VERIFY_CONTAINS(words, "After");
        VERIFY_CONTAINS(words, "convolutions");
    }

    void aFindingFiltersTheTableAndThePicture() {
        WindowDriver user;
        user.dropFiles({sample("gpt.json.gz")});
        const auto total = column(user, "short_name").size();
        auto* picture = user.find<ui::TimePicture>("timeChart");
        user.click("finding_unaligned_gemm");
        QCOMPARE(column(user, "short_name").size(), 3);
        QVERIFY(!picture->isFaded(0) && picture->isFaded(5));
        user.click("finding_unaligned_gemm");
        QCOMPARE(column(user, "short_name").size(), total);

        user.click("finding_unaligned_gemm");
        QTest::mouseClick(picture, Qt::LeftButton, {}, picture->tileOf(5).center());
        QCOMPARE(column(user, "short_name").size(), total);
        QCOMPARE(user.find<QTableView>("profileTable")->currentIndex().row(), 5);
        user.press("Up");
        QCOMPARE(picture->current(), 4);
    }

    void sortingAndSearchingKeepTheCurrentKernel() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("t.json", traceOf({{"long", 900}, {"brief", 10}, {"brief", 10}, {"middle"}}))});
        QCOMPARE(column(user, "short_name"), (QStringList{"long", "middle", "brief"}));
        QVERIFY(user.find("judgedText")->isVisible());
        user.clickRow("profileTable", "middle");
        clickHeader(user, "calls");
        QCOMPARE(column(user, "short_name"), (QStringList{"brief", "long", "middle"}));
        QCOMPARE(user.text("detailTitle"), "middle");
        user.press("Ctrl+F");
        QVERIFY(user.find("profileSearch")->hasFocus());
        user.type("profileSearch", "BRI");
        QCOMPARE(user.text("profileCount"), "1 of 3 kernels");
        user.type("profileSearch", "absent");
        QCOMPARE(user.text("detailTitle"), "Nothing matches");
        user.clickButton("Show All");
        QCOMPARE(column(user, "short_name").size(), 3);
    }

    void aLaunchOpensWithTheTruthAboutItsGrid() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("t.json", traceOf({{"reduce", 900, 1, 1024}, {"reduce", 100, 4096, 256}}))});
        user.typeAndEnter("profileSearch", "reduce");
        user.press("Return");
        QVERIFY(user.find("occupancy")->isVisible());
        QCOMPARE(user.text("openKernel"), "reduce");
        QCOMPARE(user.text("reach"), "1 block on 132 SMs: 131 idle");
        QCOMPARE(user.text("headline"), "50 %");
        QCOMPARE(user.text("limiters"), "Limited by the grid");
        QCOMPARE(user.text("roomOnSm"), "An SM has room for 100 %");
        VERIFY_CONTAINS(user.text("remarks"), "The whole grid is resident at once");

        user.press("Ctrl+4");
        QTest::keyClick(user.find<QComboBox>("detailShapes"), Qt::Key_Down);
        VERIFY_CONTAINS(user.text("detailFit"), "4,096 blocks of 256 threads");
        auto* picture = user.find<ui::TimePicture>("timeChart");
        QTest::mouseDClick(picture, Qt::LeftButton, {}, picture->tileOf(0).center());
        QCOMPARE(user.launch().threads.count(), 256);
        VERIFY_CONTAINS(user.text("remarks"), "Every warp slot is in use");
    }

    void anotherDeviceAndBack() {
        WindowDriver user;
        user.dropFiles({sample("gpt.json.gz")});
        const QStringList recorded = column(user, "gpu_fill");
        pickDevice(user, "4090");
        VERIFY_CONTAINS(user.text("profileDevice"), "RTX 4090");
        QCOMPARE(column(user, "gpu_fill").front(), "chosen per GPU");
        QVERIFY(!column(user, "gpu_fill").contains("cannot launch"));
        user.clickButton("As Recorded");
        QCOMPARE(column(user, "gpu_fill"), recorded);
        VERIFY_CONTAINS(user.workbench().device().name(), "H100");
        QVERIFY(!user.find("profileDeviceBar")->isVisible());
    }

    void theCommandLinesDeviceIsKept() {
        ui::WindowRequest request = offline();
        request.files = {sample("science.json.gz")};
        request.device = catalogDevice("A100");
        const WindowDriver user(request);
        QVERIFY(user.find("profileDeviceBar")->isVisible());
        VERIFY_CONTAINS(user.text("profileDevice"), "A100");
    }

    void aFileWithoutAGpuWaitsForOne() {
        WindowDriver user;
        user.dropFiles({sample("jax.trace.json.gz")});
        QCOMPARE(column(user, "gpu_fill").front(), "unknown");
        QVERIFY(user.find("profileNotes")->isVisible());
        // It is the selected device already.
        user.clickRow("deviceTree", "H200");
        QVERIFY(column(user, "gpu_fill").front().endsWith('%'));
        VERIFY_CONTAINS(user.text("profileDevice"), "the GPU that it ran on");
    }

    void launchesThatWereNotJudgedGetNoCounts() {
        WindowDriver user;
        user.dropFiles({sample("science.ncu.csv.gz")});
        QVERIFY(user.find("profileTable")->isVisible());
        user.press("Ctrl+3");
        user.waitUntilSettled();
        QVERIFY(!user.rows("kernelTable").isEmpty());
        pickDevice(user, "4090");
        QVERIFY(!user.find("kernelTable")->isVisible());
        QCOMPARE(user.text("filterCannotLaunch"), "Cannot launch");
        user.clickButton("Show the Profile Page");
        QVERIFY(user.find("profileTable")->isVisible() && !column(user, "short_name").isEmpty());
    }

    void aBuildJoins_data() {
        QTest::addColumn<QStringList>("drops");
        QTest::newRow("the build first") << QStringList{"build.log", "t.json"};
        QTest::newRow("the profile first") << QStringList{"t.json", "build.log"};
        QTest::newRow("together") << QStringList{"t.json build.log"};
    }
    void aBuildJoins() {
        const Folder folder;
        const auto log = folder.write("build.log", solverLog);
        std::ignore = folder.write("t.json", traceOf({{"solve"}}));
        WindowDriver user;
        QFETCH(const QStringList, drops);
        for (const QString& drop : drops) {
            std::vector<std::filesystem::path> paths;
            for (const QString& name : drop.split(' ')) {
                paths.push_back(folder.path(name.toStdString()));
            }
            user.dropFiles(paths);
        }
        const auto hasStack = [&user] { return user.window().findChild<QWidget*>("finding_local_memory") != nullptr; };
        QVERIFY(hasStack());
        VERIFY_CONTAINS(user.rows("kernelTable").front(), "128 (recorded)");

        user.press("Ctrl+3");
        user.press("Ctrl+W");
        user.waitUntilSettled();
        QVERIFY(!hasStack());
        user.dropFiles({log});
        user.press("Ctrl+4");
        user.press("Ctrl+W");
        QVERIFY(column(user, "short_name").isEmpty());
        VERIFY_CONTAINS(user.rows("kernelTable").front(), "256 (assumed)");
    }

    void unrelatedFilesDoNotJoin() {
        const Folder folder;
        WindowDriver user;
        const auto log = folder.write("build.log", solverLog);
        user.dropFiles({log});
        for (const auto& profile :
             {dataFile("recording-v1.json"), dataFile("zoo-h200-raw.csv"), sample("gpt.json.gz")}) {
            user.dropFiles({profile});
            QCOMPARE(user.text("kernelsTitle"), "build.log");
            QCOMPARE(user.rows("kernelTable").size(), 1);
            QVERIFY(!user.text("profileSource").contains("build.log"));
            QVERIFY(!user.text("profileNotes").contains("of the build"));
        }
        user.dropFiles({log, dataFile("recording-v1.json")});
        QCOMPARE(user.text("kernelsTitle"), "build.log, and the kernels of recording-v1.json");
        QVERIFY(!user.text("profileSource").contains("build.log"));
        user.dropFiles({folder.write("t.json", traceOf({{"solve"}}))});
        QCOMPARE(user.text("kernelsTitle"), "build.log, with the launches of t.json");
        VERIFY_CONTAINS(user.text("profileSource"), "with the code of build.log");
    }

    void theTreeMarksTheShownFiles() {
        const Folder folder;
        WindowDriver user;
        const auto* tree = user.find<QTreeView>("deviceTree");
        const auto boldFiles = [model = tree->model()] {
            QStringList names;
            const QModelIndex files = model->index(1, 0);
            for (int row = 0; row < model->rowCount(files); ++row) {
                if (const QModelIndex file = model->index(row, 0, files);
                    file.data(Qt::FontRole).value<QFont>().bold()) {
                    names << file.data().toString();
                }
            }
            return names;
        };
        const auto pick = [&user](const QString& name) {
            user.clickRow("deviceTree", name);
            user.waitUntilSettled();
        };
        const auto second = folder.write("b.log", logOf("b", 32));
        for (const auto& file : {folder.write("1.json", traceOf({{"one"}})), folder.write("2.json", traceOf({{"two"}})),
                                 folder.write("a.log", logOf("a", 32)), second}) {
            user.dropFiles({file});
        }
        QCOMPARE(boldFiles(), (QStringList{"2.json", "b.log"}));
        QCOMPARE(tree->currentIndex().parent().data().toString(), "2.json");
        pick("1.json");
        pick("a.log");
        QCOMPARE(boldFiles(), (QStringList{"1.json", "a.log"}));

        user.dropFiles({folder.write("c.log", logOf("c", 32)), second});
        QCOMPARE(tree->currentIndex().parent().data().toString(), "1.json");
        pick("b.log");
        QCOMPARE(user.text("kernelsTitle"), "b.log");
        {
            const BackgroundGate gate;
            user.clickRow("deviceTree", "a.log");
            user.clickRow("deviceTree", "b.log");
        }
        user.waitUntilSettled();
        QCOMPARE(boldFiles(), (QStringList{"1.json", "b.log"}));
    }

    void aRightClickComparesWithAnotherOpenProfile() {
        WindowDriver user;
        for (const char* title : {"A Slow Training Step", "That Step, Fixed"}) {
            const auto actions = user.window().findChildren<QAction*>();
            const auto example = std::ranges::find(actions, QString(title), &QAction::text);
            QVERIFY(example != actions.end());
            (*example)->trigger();
            user.waitUntilSettled();
        }
        user.press("Ctrl+1");
        const auto* tree = user.find<QTreeView>("deviceTree");
        const QRect earlier = tree->visualRect(tree->model()->index(0, 0, tree->model()->index(1, 0)));
        // Through the window, which makes the menu's event of the press.
        QTest::mouseClick(user.window().windowHandle(), Qt::RightButton, {},
                          tree->viewport()->mapTo(&user.window(), earlier.center()));
        QVERIFY(QApplication::activePopupWidget() != nullptr);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_E);
        user.waitUntilSettled();
        const auto* model = user.find<QTableView>("profileTable")->model();
        QCOMPARE(model->headerData(ui::ProfileModel::columnOf("before"), Qt::Horizontal), "Total before");
        QVERIFY(user.find("profileComparison")->isVisible());
        VERIFY_CONTAINS(user.text("profileComparison"),
                        "Since example:slow-step: The change is in layout changes (−3.1 ms)");
    }

    void filesThatComeTogetherAreOneProfile() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("0.json", traceOf({{"step"}})), folder.write("1.json", traceOf({{"step", 7}}))});
        QCOMPARE(column(user, "calls"), QStringList{"2"});
    }

    void beforeAndAfter() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({sample("gpt-padded.json.gz")});
        const auto total = column(user, "short_name").size();
        user.clickButton("Compare with Earlier Profile…");
        user.chooseFile(dataFile("linked.log"));
        VERIFY_CONTAINS(user.text("profileBanner"), "linked.log holds no profile");
        user.clickButton("Compare with Earlier Profile…");
        user.chooseFile(sample("gpt.json.gz"));
        QCOMPARE(user.text("profileBanner"), "");
        VERIFY_CONTAINS(user.text("profileComparison"), "15.9 ms → 9.4");
        VERIFY_CONTAINS(column(user, "change").front(), "−3.3");
        VERIFY_CONTAINS(column(user, "change").front(), "(gone)");
        user.find<QAction>("exportProfileChanges")->trigger();
        user.chooseFile(folder.path("changes.json"));
        VERIFY_CONTAINS(contentsOf(folder.path("changes.json")), "old_total_ns");
        user.clickButton("Clear Changes");
        QCOMPARE(column(user, "short_name").size(), total);
    }

    void itFollowsItsFile() {
        constexpr int patienceMilliseconds = 60'000;
        const Folder folder;
        const auto trace = folder.write("t.json", traceOf({{"solve_a", 300}, {"solve_b", 200}, {"other"}}));
        WindowDriver user;
        user.dropFiles({trace});
        user.type("profileSearch", "solve");
        user.clickRow("profileTable", "solve_b");
        const std::string second = traceOf({{"solve_a", 100}, {"solve_b", 200}, {"solve_c", 400}, {"other"}});
        std::ignore = folder.write("t.json", second);
        QTRY_VERIFY_WITH_TIMEOUT(user.text("profileHeadline").contains("in 4 launches"), patienceMilliseconds);
        QCOMPARE(column(user, "short_name"), (QStringList{"solve_c", "solve_b", "solve_a"}));
        QCOMPARE(user.find<QTableView>("profileTable")->currentIndex().data().toString(), "solve_b");

        std::filesystem::remove(trace);
        QTRY_VERIFY_WITH_TIMEOUT(user.text("profileBanner").contains("what was read before"), patienceMilliseconds);
        pickDevice(user, "A100");
        VERIFY_CONTAINS(user.text("profileBanner"), "what was read before");
        VERIFY_CONTAINS(user.text("profileHeadline"), "in 4 launches");
        user.clickButton("As Recorded");

        std::ignore = folder.write("t.json", replaced(second, "H100 80GB HBM3", "H200"));
        QTRY_VERIFY_WITH_TIMEOUT(user.workbench().device().name() == "NVIDIA H200", patienceMilliseconds);
        user.waitUntilSettled();
        QVERIFY(user.text("profileBanner").isEmpty() && !user.find("profileDeviceBar")->isVisible());
        user.type("deviceSearch", "t.json");
        VERIFY_CONTAINS(user.rows("deviceTree").join('\n'), "H200");
    }

    void aFindingsGainIsNotCut() {
        for (const std::int64_t gainNs : {888LL, 888'000LL, 8'880'000LL, 88'800'000LL, 888'000'000'000LL}) {
            const ui::FindingCard card(Finding{.recoverableNs = gainNs});
            const auto* label = card.findChild<QLabel*>("gain");
            QVERIFY(label->text().startsWith("up to"));
            QVERIFY2(label->width() >= label->fontMetrics().horizontalAdvance(label->text()),
                     qPrintable(label->text()));
        }
    }

    void aReloadDoesNotScrollTheTable() {
        constexpr int patienceMilliseconds = 60'000;
        std::vector<Call> calls;
        for (int number = 1; number <= 100; ++number) {
            calls.push_back({"kernel_" + std::to_string(number), number});
        }
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("t.json", traceOf(calls))});
        auto* table = user.find<QTableView>("profileTable");
        QTest::keyClick(table, Qt::Key_PageDown);
        QTest::keyClick(table, Qt::Key_PageDown);
        const int scrolledBy = table->verticalScrollBar()->value();
        QVERIFY(scrolledBy > 0);
        calls.push_back({"kernel_100"});
        std::ignore = folder.write("t.json", traceOf(calls));
        QTRY_VERIFY_WITH_TIMEOUT(user.text("profileHeadline").contains("in 101 launches"), patienceMilliseconds);
        user.waitUntilSettled();
        QCOMPARE(table->verticalScrollBar()->value(), scrolledBy);
    }

    void itExportsAsAReportAndAPicture() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({sample("gpt.json.gz")});
        user.find<QAction>("exportProfile")->trigger();
        user.chooseFile(folder.path("profile.json"));
        VERIFY_CONTAINS(contentsOf(folder.path("profile.json")), "unaligned_gemm");
        user.exportPicture(folder.path("page.svg"));
        const QString svg = asQString(contentsOf(folder.path("page.svg")));
        VERIFY_CONTAINS(svg, "Where the time goes");
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            reader.readNext();
        }
        QVERIFY(!reader.hasError());
    }

    void aPictureHoldsNoFolder() {
        const Folder folder;
        WindowDriver user;
        const std::string trace = traceOf({{"first"}, {"second"}});
        user.dropFiles({folder.write("my secret/cut.json", trace.substr(0, trace.size() - 30))});
        for (const char* page : {"Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4"}) {
            user.press(page);
            const auto picture = folder.path(std::string(page) + ".svg");
            user.exportPicture(picture);
            QVERIFY2(!asQString(contentsOf(picture)).contains("secret"), page);
        }
        VERIFY_CONTAINS(contentsOf(folder.path("Ctrl+4.svg")), "cut.json");
        const std::string window = ui::renderPicture(*user.find("profile")->window(), ui::PictureFormat::Svg);
        VERIFY_CONTAINS(window, "cut.json: it is cut short");
        QVERIFY(!asQString(window).contains("secret"));
    }

    void whatIsMissingIsSaid() {
        const Folder folder;
        WindowDriver user;
        const std::string trace = traceOf({{"first"}, {"second"}});
        user.dropFiles({folder.write("cut.json", trace.substr(0, trace.size() - 30))});
        QCOMPARE(column(user, "short_name"), QStringList{"first"});
        VERIFY_CONTAINS(user.text("profileBanner"), "cut short");

        user.dropFiles({folder.write("cpu.json", traceOf({}))});
        QVERIFY(!user.find("profileTable")->isVisible());
        const auto* note = user.find("profileWithoutKernels")->findChild<QLabel*>("explanation");
        QVERIFY(note->isVisible() && !note->text().isEmpty());
    }

    void namesStayPlainText() {
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("<h1>t.json", traceOf({{"<h1>bold", 100, 1}}))});
        for (const QLabel* label : user.find("profile")->findChildren<QLabel*>()) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
            QVERIFY(!label->toolTip().contains("<h1>"));
        }
        const QAbstractItemModel* model = user.find<QTableView>("profileTable")->model();
        VERIFY_CONTAINS(model->index(0, 0).data(Qt::ToolTipRole).toString(), "&lt;h1&gt;");
    }

    void anOperatorsNameStaysPlainText() {
        const Folder folder;
        WindowDriver user;
        const std::string trace =
            readAll(InputFile{.bytes = Bytes(contentsOf(sample("feeding-slow.json.gz")))}.stream());
        user.dropFiles({folder.write("t.json", replaced(trace, "aten::", "aten::<h1>"))});
        QTest::keyClick(user.find("profileGrouping"), Qt::Key_Down);
        VERIFY_CONTAINS(user.text("detailTitle"), "<h1>");
        const QAbstractItemModel* model = user.find<QTableView>("profileTable")->model();
        VERIFY_CONTAINS(model->index(0, 0).data(Qt::ToolTipRole).toString(), "&lt;h1&gt;");
        auto* bar = user.find<ui::StepBar>("stepBar");
        QString toolTips;
        for (const QRect& place : bar->placesOf(0)) {
            toolTips += toolTipAt(bar, place.center());
        }
        VERIFY_CONTAINS(toolTips, "&lt;h1&gt;");
        user.exportPicture(folder.path("page.svg"));
        VERIFY_CONTAINS(wordsOfSvg(contentsOf(folder.path("page.svg"))), "<h1>");
    }

    void smallKernelsShareATile() {
        std::vector<Call> calls{{"big", 20'000}};
        for (int kernel = 0; kernel < 20'000; ++kernel) {
            calls.push_back({"k" + std::to_string(kernel), 1});
        }
        const Folder folder;
        WindowDriver user;
        user.dropFiles({folder.write("t.json", traceOf(calls))});
        const auto* picture = user.find<ui::TimePicture>("timeChart");
        QCOMPARE(picture->tileOf(1), picture->tileOf(20'000));
        QVERIFY(std::abs(picture->tileOf(0).width() - picture->tileOf(1).width()) <= 1);
        user.type("profileSearch", "k19999");
        QCOMPARE(column(user, "short_name"), QStringList{"k19999"});
    }

    void tilesHaveTheirShareAndDoNotOverlap() {
        const std::vector<double> weights{6, 6, 4, 3, 2, 2, 1};
        const QRectF area(10, 20, 600, 400);
        const std::vector<QRectF> tiles = ui::squarify(weights, area);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            QCOMPARE(tiles.at(i).width() * tiles[i].height(), weights[i] * 10'000);
            QVERIFY(std::max(tiles[i].width(), tiles[i].height()) < 3 * std::min(tiles[i].width(), tiles[i].height()));
            const QRectF inside = tiles[i].adjusted(0.01, 0.01, -0.01, -0.01);
            QVERIFY(area.contains(inside));
            QCOMPARE(std::ranges::count_if(tiles, [&](const QRectF& other) { return other.intersects(inside); }), 1);
        }
    }
};

QTEST_MAIN(ProfilePageTest)
#include "profile_page_test.moc"
