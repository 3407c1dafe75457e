#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/pages/page.hpp"
#include "warpfit/device/catalog.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QSettings>
#include <QTimer>
#include <QXmlStreamReader>

using namespace warpfit;
using namespace warpfit::test;

namespace {

using Size = ui::FigureStyle::Size;

std::string svgOf(const ui::Subject& subject, const ui::FigureStyle& style = {}) {
    const auto figure = ui::Figure::of(subject, style);
    return ui::renderPicture(*figure, ui::PictureFormat::Svg, figure->paper());
}

QString wordsOf(WindowDriver& user, const std::string& name, const ui::FigureStyle& style = {}) {
    return wordsOfSvg(svgOf(user.window().subjectNamed(name), style)).simplified();
}

QList<double> numbersIn(QStringView text) {
    QList<double> numbers;
    for (const QString& number : text.toString().split(QRegularExpression("[^-+.e0-9]+"), Qt::SkipEmptyParts)) {
        numbers << number.toDouble();
    }
    return numbers;
}

/// The texts of an SVG that leave it, lie on another, or are cut short.
QStringList misplacedTexts(const std::string& svg) {
    QXmlStreamReader reader(QByteArray::fromStdString(svg));
    QRectF page;
    QTransform transform;
    QList<std::pair<QString, QRectF>> placed;
    QStringList faults;
    while (!reader.atEnd()) {
        if (reader.readNext() != QXmlStreamReader::StartElement) {
            continue;
        }
        const QXmlStreamAttributes attributes = reader.attributes();
        if (const QList<double> box = numbersIn(attributes.value("viewBox")); !box.isEmpty()) {
            page = QRectF(0, 0, box.at(2), box.at(3));
        } else if (const QList<double> matrix = numbersIn(attributes.value("transform")); !matrix.isEmpty()) {
            transform = QTransform(matrix.at(0), matrix.at(1), matrix.at(2), matrix.at(3), matrix.at(4), matrix.at(5));
        } else if (reader.name() == u"text") {
            QFont font(attributes.value("font-family").toString().section(',', 0, 0));
            font.setPixelSize(qRound(attributes.value("font-size").toDouble()));
            font.setBold(attributes.value("font-weight").toInt() > QFont::Normal);
            font.setHintingPreference(QFont::PreferNoHinting);
            const QString text = reader.readElementText();
            const QRectF ink =
                transform.mapRect(QFontMetricsF(font)
                                      .tightBoundingRect(text)
                                      .adjusted(1, 1, -1, -1)
                                      .translated(attributes.value("x").toDouble(), attributes.value("y").toDouble()));
            if (text.trimmed().isEmpty() || ink.isEmpty()) {
                continue;
            }
            if (!page.contains(ink) || text.endsWith(u'…') || text.endsWith("...")) {
                faults << text + " is cut";
            }
            for (const auto& [other, place] : placed) {
                if (place.intersects(ink)) {
                    faults << text + " lies on " + other;
                }
            }
            placed.append({text, ink});
        }
    }
    return placed.isEmpty() ? QStringList{"it has no text"} : faults;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void theDialogSavesEachSizeAndFormat() {
        const Folder folder;
        WindowDriver user;
        const auto imageOf = [&](const char* name) {
            user.exportPicture(folder.path(name));
            return QImage(asQString(folder.path(name).string()));
        };
        const auto choose = [&](const char* box, const char* start) {
            user.press("Ctrl+E");
            QTest::keyClicks(user.find(box), start);
        };
        const QImage slide = imageOf("slide.png");
        QCOMPARE(slide.size(), QSize(1920, 1080));
        QCOMPARE(slide.pixelColor(1, 1), QColor(Qt::white));

        choose("pictureSize", "Paper");
        QTest::keyClicks(user.find("pictureBackground"), "D");
        const QImage column = imageOf("column.png");
        QCOMPARE(column.width(), 2100);
        QCOMPARE(qRound(column.dotsPerMeterX() * 0.0254), 600);
        QVERIFY(column.height() <= 600 * 9.5 && column.pixelColor(1, 1).lightness() < 50);

        choose("pictureSize", "Own");
        user.type("pictureWidth", "2560");
        user.type("pictureHeight", "1440");
        QCOMPARE(user.text("pictureTextSize"), "28 pt");
        user.type("pictureWidth", "900");
        user.type("pictureHeight", "700");
        QTest::keyClick(user.find("pictureBackground"), Qt::Key_Down);
        QTRY_VERIFY(user.text("pictureFacts").startsWith("900 × 700 pixels."));
        const QImage own = imageOf("own.png");
        QCOMPARE(own.size(), QSize(900, 700));
        // Also inside a chart's card.
        QCOMPARE(own.pixelColor(1, 1).alpha() + own.pixelColor(880, 420).alpha(), 0);

        choose("pictureFormat", "PDF");
        user.exportPicture(folder.path("page"));
        const std::string pdf = contentsOf(folder.path("page.pdf"));
        VERIFY_CONTAINS(pdf, "/ToUnicode");
        QVERIFY(pdf.find("/Subtype /Image") == std::string::npos);
        user.exportPicture("/proc/page.svg");
        QTRY_VERIFY(user.text("windowBanner").startsWith("Cannot write /proc/page.svg"));
    }

    void aChartKeepsItsZoomAndTakesATypedTitle() {
        const Folder folder;
        WindowDriver user;
        user.workbench().setLaunch({.registers = 72});
        user.find("registersChart")->setFocus();
        for (const char* key : {"+", "+", "+", "F", "Ctrl+E"}) {
            user.press(key);
        }
        QCOMPARE(user.text("pictureTitle"), "Occupancy on NVIDIA H200 (catalog)");
        user.type("pictureTitle", "<b>Mine & /my/folder/x");
        QTest::keyClick(user.find("pictureHasCaption"), Qt::Key_Space);
        // Thinking better of the file's name loses nothing.
        user.clickButton("Save…");
        QTest::keyClick(user.window().findChild<QFileDialog*>(), Qt::Key_Escape);
        QTRY_VERIFY(user.window().findChild<QFileDialog*>() == nullptr);
        user.exportPicture(folder.path("chart.svg"));
        const QStringList words = wordsOfSvg(contentsOf(folder.path("chart.svg"))).simplified().split(' ');
        VERIFY_CONTAINS(words.join(' '), "<b>Mine & /my/folder/x");
        QVERIFY(words.contains("88") && !words.contains("256") && !words.contains("H200"));
        user.press("Ctrl+E");
        QCOMPARE(user.text("pictureTitle"), "Occupancy on NVIDIA H200 (catalog)");
    }

    void theChoicesAreRememberedAndCopyingUsesThem() {
        const Folder folder;
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, asQString(folder.path("").string()));
        ui::WindowRequest request = offline();
        request.usesSettings = true;
        {
            WindowDriver user(request);
            user.press("Ctrl+E");
            QTest::keyClicks(user.find("pictureSize"), "Paper");
            user.type("pictureTextSize", "7");
            user.clickButton("Copy to Clipboard");
            QCOMPARE(QApplication::clipboard()->image().width(), 2100);
        }
        QApplication::clipboard()->clear();
        WindowDriver user(request);
        user.find("mapChart")->setFocus();
        user.press("Ctrl+C");
        QCOMPARE(QApplication::clipboard()->image().width(), 2100);
        QCOMPARE(user.text("pictureTextSize"), "7 pt");
    }

    void noTextOfAnyFigureIsCutOrCovered() {
        WindowDriver user(
            {.usesSettings = false, .enumerate = [] { return testGpus("01m"); }, .location = testDriver()});
        user.press("Ctrl+6");
        QTRY_VERIFY(!user.text("throttleReasons").isEmpty());
        QStringList faults;
        const auto check = [&](const char* name) {
            auto* page = user.find<ui::Page>(user.window().subjectNamed(name).name);
            user.waitUntilSettled();
            for (const ui::Subject& subject : page->subjects()) {
                for (const Size size : {Size::Slide, Size::Column}) {
                    const std::string svg = subject.isOffered ? svgOf(subject, {.size = size}) : std::string();
                    for (const QString& fault : svg.empty() ? QStringList() : misplacedTexts(svg)) {
                        faults << QString("%1, size %2: %3").arg(subject.name).arg(static_cast<int>(size)).arg(fault);
                    }
                    QVERIFY(svg.find("<image") == std::string::npos);
                }
            }
        };
        check("live");
        user.dropFiles({dataFile("triton"), dataFile("profiles/fusion-slow.json.gz")});
        user.openKernel(kernelNamed(openFile(dataFile("triton")).kernels, "tile_product"), catalogDevice("H100"));
        user.workbench().pin();
        user.workbench().setLaunch({.threads = 128, .registers = 72, .dynamicSharedBytes = 30'000, .grid = 5000});
        user.workbench().setChosenDevices({catalogDevice("H100"), catalogDevice("A100"),
                                           catalogDevice("H100 MIG 1g.10gb"), catalogDevice("H100 MIG 2g.20gb"),
                                           catalogDevice("T4")});
        user.find<QAction>("showAcross")->setChecked(true);
        for (const char* page : {"properties", "occupancy", "kernels", "profile", "compare"}) {
            check(page);
        }
        QCOMPARE(faults.join('\n'), "");
    }

    void everyPageExportsWithoutControls() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin"), dataFile("profiles/gpt.json.gz")});
        user.workbench().setChosenDevices({catalogDevice("H100"), catalogDevice("A100")});
        user.workbench().setLaunch({.registers = 72});
        for (const auto& [page, shown, control] : {std::tuple{"properties", "132 SMs at", "Show unknown"},
                                                   {"occupancy", "64 registers gives", "Apply"},
                                                   {"kernels", "named_barriers", "Runs On"},
                                                   {"profile", "Unaligned", "What If"},
                                                   {"compare", "Multiprocessors (SMs) 132 108", "Clear"},
                                                   {"live", "There are none", "Pause"}}) {
            const QString words = wordsOf(user, page);
            VERIFY_CONTAINS(words, shown);
            QVERIFY2(!words.contains(control), control);
        }
    }

    void twoGpusOfOneNameGetTwoLabels() {
        WindowDriver user;
        user.dropFiles({dataFile("h100-measured.json")});
        user.workbench().setChosenDevices({catalogDevice("H100"), user.workbench().device()});
        const QString words = wordsOf(user, "roofline");
        QCOMPARE(words.count("H100 80GB HBM3 (catalog)"), 2);
        QCOMPARE(words.count("H100 80GB HBM3 ("), 4);
    }

    void aPageGivesItsWarningToEachOfItsPictures() {
        WindowDriver user;
        user.openKernel(openFile(dataFile("zoo-sm90-cuda12.cubin")).kernels.at(0), catalogDevice("A100"));
        user.workbench().markKernelOutdated("These figures are old.");
        for (const char* name : {"occupancy", "registers", "sm"}) {
            const QString words = wordsOf(user, name, {.title = "", .caption = ""});
            VERIFY_CONTAINS(words, "These figures are old.");
            VERIFY_CONTAINS(words, "sm_90");
        }
    }

    void theKernelsPicturesSayWhatIsAssumedAndFiltered() {
        WindowDriver user;
        user.dropFiles({dataFile("zoo-zstd.fatbin")});
        user.typeAndEnter("kernels_threads", "1024");
        user.type("kernelSearch", "staged");
        user.waitUntilSettled();
        for (const char* name : {"kernels", "histogram"}) {
            VERIFY_CONTAINS(wordsOf(user, name), "Assumed where not recorded: 1024 threads per block, and no dynamic");
            VERIFY_CONTAINS(wordsOf(user, name), "2 of 8 kernels, filtered by “staged”.");
        }
    }

    void aComparisonOfBuildsLeadsWithWhatGotWorse() {
        const Folder folder;
        const auto logWith = [](int lastRegisters) {
            std::string log;
            for (int kernel = 10; kernel < 40; ++kernel) {
                log += "ptxas info    : Compiling entry function 'k" + std::to_string(kernel) + "' for 'sm_90'\n" +
                       "ptxas info    : Used " + std::to_string(kernel == 39 ? lastRegisters : 32) + " registers\n";
            }
            return log;
        };
        WindowDriver user;
        user.dropFiles({folder.write("new.log", logWith(128))});
        user.clickButton("Compare with Earlier Build…");
        user.chooseFile(folder.write("old.log", logWith(32)));
        for (const Size size : {Size::Slide, Size::Column}) {
            const QString words = wordsOf(user, "kernels", {.size = size});
            VERIFY_CONTAINS(words, "1 kernel changed.");
            QVERIFY2(words.contains("k39") && words.indexOf("k39") < words.indexOf("k10"), qPrintable(words));
        }
    }

    void noFolderIsNamedHoweverItsPathWasGiven() {
        const Folder folder;
        WindowDriver user;
        const std::string log = contentsOf(dataFile("zoo-sm90-cuda12.log"));
        user.dropFiles({folder.write("secret, acme/hidden (x)/cut.log", log.substr(0, log.rfind("Used") - 20))});
        const QString words = wordsOf(user, "kernels");
        VERIFY_CONTAINS(words, "cut.log: ");
        QVERIFY2(!words.contains("secret") && !words.contains("hidden"), qPrintable(words));
        user.dropFiles({folder.write("secret, acme/one.log", logOf("first", 32)),
                        folder.write("hidden; too/two.log", logOf("second", 40))});
        const QString table = wordsOf(user, "kernels");
        VERIFY_CONTAINS(table, "two.log");
        QVERIFY2(!table.contains("secret") && !table.contains("hidden"), qPrintable(table));
        QCOMPARE(ui::withoutFolders("clients/acme/a.log: 3 GB/s. 1/2.5 of ../b/c.cu"), "a.log: 3 GB/s. 1/2.5 of c.cu");
    }

    void acrossGpusSaysThatTheRegistersAreNotTheCodes() {
        WindowDriver user;
        user.openKernel(kernelNamed(openFile(dataFile("zoo-sm90-cuda12.cubin")).kernels, "hungry"));
        user.typeAndEnter("registersBox", "64");
        const QString words = wordsOf(user, "across");
        VERIFY_CONTAINS(words, "Every GPU has the registers that you set");
        // The panel has no room for it.
        VERIFY_CONTAINS(words, "Warps");
    }

    void aChartNamesItsKernelAndItsPins() {
        WindowDriver user;
        user.openKernel({.name = "void ns::scale(float*)", .registers = 32});
        user.press("Ctrl+P");
        user.workbench().rename(0, "<a & b>");
        for (const char* name : {"registers", "barriers", "map"}) {
            const QString words = wordsOf(user, name);
            for (const char* part :
                 {"scale on NVIDIA H200 (catalog)", "256 threads · 32 registers", "<a & b>", " per ", ": 100 %"}) {
                VERIFY_CONTAINS(words, part);
            }
        }
    }

    void theSmExportsWithItsLaunchAndReason() {
        const Folder folder;
        WindowDriver user;
        user.workbench().setLaunch({.threads = 256, .registers = 65});
        QContextMenuEvent request(QContextMenuEvent::Mouse, {20, 20}, {20, 20});
        QTimer::singleShot(0, [] { QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_P); });
        QApplication::sendEvent(user.find("smFill"), &request);
        user.exportPicture(folder.path("sm.svg"));
        const QString words = wordsOfSvg(contentsOf(folder.path("sm.svg"))).simplified();
        for (const char* part : {"NVIDIA H200 (catalog)", "65 registers", "Blocks on one SM", "does not fit"}) {
            VERIFY_CONTAINS(words, part);
        }
    }

    void svgHoldsOnlyWhatXmlAllows() {
        for (const int forbidden : {0x0, 0x1, 0x8, 0xB, 0x1B, 0x1F, 0xD800, 0xDFFF, 0xFFFE, 0xFFFF}) {
            QLabel label(QString("before%1after é😀%1").arg(QChar(forbidden)));
            label.adjustSize();
            const QString words = wordsOfSvg(ui::renderPicture(label, ui::PictureFormat::Svg));
            for (const char* part : {"before", "after", "é", "😀"}) {
                VERIFY_CONTAINS(words, part);
            }
        }
    }

    void oddNamesExportAsWellFormedSvg() {
        const Folder folder;
        WindowDriver user;
        Device gpu = catalogDevice("A100");
        gpu.set("name", "Gpu\uFFFEx");
        user.workbench().selectDevice(gpu);
        user.openKernel({.name = "kernel\uFFFFx"});
        user.press("Ctrl+P");
        user.workbench().rename(0, "Pin\uFFFFx");
        user.exportPicture(folder.path("page.svg"));
        const QString words = wordsOfSvg(contentsOf(folder.path("page.svg")));
        for (const char* part : {"Gpu\uFFFD", "kernel\uFFFD", "Pin\uFFFD"}) {
            VERIFY_CONTAINS(words, part);
        }
    }
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
