#include "tests/support/window_driver.hpp"
#include "ui/charts/plot_view.hpp"
#include "warpfit/device/catalog.hpp"

#include <QAction>
#include <QGraphicsTextItem>
#include <QGraphicsView>

using namespace warpfit;
using namespace warpfit::test;

namespace {

/// The labels that Qt Charts shows on a chart's axes.
QStringList labelsOf(const QWidget* chart) {
    QCoreApplication::processEvents();
    QStringList labels;
    for (const QGraphicsItem* item : chart->findChild<QGraphicsView*>()->scene()->items()) {
        if (const auto* text = qgraphicsitem_cast<const QGraphicsTextItem*>(item);
            text != nullptr && text->isVisible()) {
            labels << text->toPlainText();
        }
    }
    return labels;
}

QPoint at(const ui::PlotView* chart, double x, double y) {
    return chart->positionOf(x, y).toPoint();
}

bool isAbout(ui::Span span, double least, double most) {
    return std::abs(span.least - least) + std::abs(span.most - most) < 0.04 * (most - least);
}

} // namespace

class ChartsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    [[nodiscard]] ui::PlotView* chart(const QString& name) const { return m_user->find<ui::PlotView>(name + "Chart"); }

    void pointAt(ui::PlotView* shown, QPoint place) const {
        QTest::mouseMove(m_user->window().windowHandle(), shown->mapTo(&m_user->window(), place));
    }

private slots:
    void init() {
        m_user = std::make_unique<WindowDriver>();
        m_user->workbench().setLaunch({.registers = 72, .dynamicSharedBytes = 20480});
    }
    void cleanup() { m_user.reset(); }

    void theWheelZoomsAboutThePointerAndBackToTheWhole() {
        ui::PlotView* registers = chart("registers");
        const QPoint place = at(registers, 64, 50);
        m_user->scroll(registers, place, 4);
        QVERIFY(isAbout(registers->shownX(), 64 - (64 / 5.0625), 64 + (192 / 5.0625)));
        QCOMPARE(registers->shownY().most, 104);
        QVERIFY(labelsOf(registers).contains("72") && !labelsOf(registers).contains("256"));
        m_user->scroll(registers, place, -4);
        QCOMPARE(registers->shownX(), (ui::Span{0, 256}));
        QVERIFY(labelsOf(registers).contains("256"));
    }

    void aBandZoomsAndLeavesThePointWhereItIs() {
        ui::PlotView* map = chart("map");
        const Launch before = m_user->launch();
        m_user->drag(map, {at(map, 128, 32), at(map, 512, 160)}, Qt::ShiftModifier);
        QVERIFY(isAbout(map->shownX(), 128, 512) && isAbout(map->shownY(), 32, 160));
        m_user->drag(map, {at(map, 400, 64), at(map, 300, 64)}, Qt::ControlModifier);
        QVERIFY(isAbout(map->shownX(), 228, 612));
        QCOMPARE(m_user->launch(), before);
        // A plain drag is still the point's.
        m_user->drag(map, {at(map, 300, 100), at(map, 496, 124)});
        QCOMPARE(m_user->launch(), (Launch{.threads = 512, .registers = 128, .dynamicSharedBytes = 20480}));
        QVERIFY(isAbout(map->shownX(), 228, 612));
        m_user->clickButton("Zoom to Fit");
        QCOMPARE(map->shownX(), (ui::Span{0, 1024}));
    }

    void aCliffAt48KibIsReadToTheByte() {
        m_user->workbench().selectDevice(catalogDevice("sm_70"));
        m_user->workbench().setLaunch({.registers = 32, .dynamicSharedBytes = 40000});
        ui::PlotView* shared = chart("shared_bytes");
        shared->setFocus();
        m_user->press("Right");
        for (int presses = 0; presses < 15; ++presses) {
            m_user->press("+");
        }
        QCOMPARE(shared->shownX(), (ui::Span{49144, 49160}));
        QCOMPARE(shared->title(), "Occupancy % by shared memory (bytes)");
        QVERIFY(labelsOf(shared).contains("49152"));
        pointAt(shared, at(shared, 49152, 60));
        VERIFY_CONTAINS(shared->readout(), "48 KiB shared\n25 % · 2 blocks");
        pointAt(shared, at(shared, 49153, 60));
        VERIFY_CONTAINS(shared->readout(), "49,153 B shared\n12.5 % · 1 block");
        // The view follows the point to the next cliff.
        m_user->press("Left");
        QCOMPARE(shared->shownX(), (ui::Span{32760, 32776}));
        m_user->press("Shift+Right");
        QVERIFY(isAbout(shared->shownX(), 32763.2, 32779.2));
        m_user->press("0");
        QCOMPARE(shared->shownX(), (ui::Span{0, 98304}));
        QVERIFY(labelsOf(shared).contains("48"));
    }

    void aZoomStaysWithinAnotherDevicesScale() {
        ui::PlotView* shared = chart("shared_bytes");
        m_user->drag(shared, {at(shared, 150'000, 50), at(shared, 190'000, 50)}, Qt::ShiftModifier);
        m_user->workbench().selectDevice(catalogDevice("sm_75"));
        QVERIFY(isAbout(shared->shownX(), 65536 - 40'000, 65536));
    }

    void aZoomEndsWithItsUnit() {
        ui::PlotView* registers = chart("registers");
        m_user->drag(registers, {at(registers, 64, 15), at(registers, 64, 45)}, Qt::ShiftModifier);
        QVERIFY(isAbout(registers->shownY(), 15, 45));
        m_user->find<QAction>("curvesInWarps")->trigger();
        QCOMPARE(registers->shownY().least, 0);
    }

    void barsAlwaysStartAtZero() {
        m_user->workbench().setChosenDevices({catalogDevice("H100"), catalogDevice("T4")});
        m_user->press("Ctrl+5");
        ui::PlotView* bars = chart("memory_bandwidth");
        m_user->drag(bars, {at(bars, 1e12, 0), at(bars, 2e12, 0)});
        m_user->press("Right");
        QCOMPARE(bars->shownX().least, 0);
        QVERIFY(isAbout(bars->shownX(), 0, 2e12));
    }

    void everyChartZoomsFitsAndFillsItsPage() {
        m_user->dropFiles({dataFile("zoo-zstd.fatbin"), dataFile("h100-measured.json")});
        m_user->workbench().setChosenDevices({catalogDevice("H100"), catalogDevice("A100")});
        m_user->find<QAction>("showMeasure")->trigger();
        int tried = 0;
        for (const QString page : {"Ctrl+2", "Ctrl+3", "Ctrl+5", "Ctrl+4"}) {
            if (page == "Ctrl+4") {
                m_user->dropFiles({dataFile("profiles/layout-slow.json.gz")});
            }
            m_user->press(page);
            m_user->waitUntilSettled();
            for (ui::PlotView* each : m_user->window().findChildren<ui::PlotView*>()) {
                if (!each->isVisible()) {
                    continue;
                }
                const auto view = [each] { return each->shownX().length() * each->shownY().length(); };
                const double whole = view();
                const QRect place(each->mapTo(&m_user->window(), QPoint()), each->size());
                each->setFocus();
                m_user->press("+");
                QVERIFY2(view() <= whole / 1.99, qPrintable(each->objectName()));
                m_user->press("F");
                QVERIFY(each->width() > 1100 && each->height() > 640 && each->hasFocus());
                m_user->press("0");
                QCOMPARE(view(), whole);
                m_user->press("Esc");
                QTRY_COMPARE(QRect(each->mapTo(&m_user->window(), QPoint()), each->size()), place);
                QVERIFY(each->hasFocus());
                ++tried;
            }
        }
        QCOMPARE(tried, 13);
    }

    void aChartThatFillsThePageGivesWayAndKeepsItsTabStop() {
        QTest::mouseDClick(chart("registers"), Qt::LeftButton, {}, {40, 8});
        QVERIFY(chart("registers")->width() > 1100);
        m_user->press("Alt+1");
        QTRY_VERIFY(chart("registers")->width() < 400);
        chart("threads")->setFocus();
        m_user->press("Tab");
        QVERIFY(chart("registers")->hasFocus());
        m_user->press("F");
        m_user->press("Ctrl+1");
        m_user->press("Ctrl+2");
        QTRY_VERIFY(chart("registers")->width() < 400);
    }

    void aChartThatFillsThePageLeavesTheKernelsWarningInSight() {
        m_user->openKernel(openFile(dataFile("zoo-sm90-cuda12.cubin")).kernels.at(0), catalogDevice("H100"));
        chart("map")->setFocus();
        m_user->press("F");
        m_user->workbench().selectDevice(catalogDevice("A100"));
        const QWidget* remarks = m_user->find("openKernelRemarks");
        QTRY_COMPARE(remarks->visibleRegion().boundingRect(), remarks->rect());
        QTRY_VERIFY(chart("map")->mapToGlobal(QPoint()).y() > remarks->mapToGlobal(remarks->rect().bottomLeft()).y());
        QVERIFY(chart("map")->width() > 1100);
    }

    void theRooflineShowsMemoryBoundKernels() {
        m_user->workbench().setChosenDevices({catalogDevice("H100")});
        m_user->press("Ctrl+5");
        ui::PlotView* roofline = chart("roofline");
        QVERIFY(roofline->shownX().least < std::log10(1.0 / 12));
        QVERIFY(labelsOf(roofline).contains("0.1"));
        // With no point to drag, a band needs no Shift.
        m_user->drag(roofline, {at(roofline, 2, 2), at(roofline, 3, 3.2)});
        QVERIFY(isAbout(roofline->shownX(), 2, 3));
        QVERIFY(labelsOf(roofline).contains("256"));
    }

    void everyBarKeepsItsNameAsText() {
        std::vector<Device> devices;
        for (const char* name : {"H100", "A100", "L40S", "T4", "B200", "H200", "L4", "A10"}) {
            devices.push_back(catalogDevice(name));
        }
        devices.back().set("name", "<b>Odd");
        m_user->workbench().setChosenDevices(devices);
        m_user->press("Ctrl+5");
        QStringList labels = labelsOf(chart("memory"));
        labels.removeAll("");
        QCOMPARE(labels.size(), 8);
        QVERIFY(labels.contains("<b>Odd"));
    }

    void theRailHasAButtonForEachQuestionAndItsKeysAreInOrder() {
        m_user->clickButton("What would help?");
        QVERIFY(m_user->find<QAction>("showTarget")->isChecked());
        m_user->clickButton("Variants");
        m_user->clickButton("Variants");
        QVERIFY(m_user->find("tuneFile")->isVisible());
        m_user->clickButton("What would help?");
        QVERIFY(!m_user->find("tuneFile")->isVisible());
        m_user->clickButton("What would help?");
        QVERIFY(m_user->find("tuneFile")->isVisible());
        int key = 0;
        for (const char* panel : {"showWorking", "showWholeGpu", "showSource", "showTarget", "showVariants",
                                  "showAcross", "showScenarios", "showVerify", "showMeasure"}) {
            m_user->press(QString("Alt+%1").arg(++key));
            QVERIFY2(m_user->find<QAction>(panel)->isChecked(), panel);
        }
    }
};

QTEST_MAIN(ChartsTest)
#include "charts_test.moc"
