#include "tests/support/window_driver.hpp"
#include "warpfit/device/catalog.hpp"

#include <QAbstractButton>
#include <QAccessible>
#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolBar>

using namespace warpfit;
using namespace warpfit::test;

namespace {

QString spokenName(QWidget* widget) {
    return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
}

QList<QWidget*> tabStops(WindowDriver& user) {
    QList<QWidget*> stops;
    user.find("deviceSearch")->setFocus();
    while (!stops.contains(QApplication::focusWidget())) {
        stops << QApplication::focusWidget();
        user.press("Tab");
    }
    return stops;
}

/// The texts whose Alt key an earlier one has taken.
QStringList clashes(const QStringList& texts) {
    QList<QKeySequence> taken;
    QStringList clashing;
    for (const QString& text : texts) {
        const QKeySequence keys = QKeySequence::mnemonic(text);
        if (!keys.isEmpty() && taken.contains(keys)) {
            clashing << text;
        }
        taken << keys;
    }
    return clashing;
}

QStringList textsOf(const QList<QAction*>& actions) {
    QStringList texts;
    for (const QAction* action : actions) {
        texts << action->text();
    }
    return texts;
}

} // namespace

class KeyboardTest : public QObject {
    Q_OBJECT

private slots:
    void tabReachesEveryControlAndEachHasAName_data() {
        QTest::addColumn<QString>("view");
        for (const char* view :
             {"Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+6", "showWorking", "showTarget", "showWholeGpu",
              "showAcross", "pinScenario", "showVariants", "showVerify", "showMeasure", "replay/seven-kernels.json"}) {
            QTest::newRow(view) << view;
        }
    }
    void tabReachesEveryControlAndEachHasAName() {
        WindowDriver user;
        user.dropFiles(
            {dataFile("zoo-zstd.fatbin"), dataFile("h100-measured.json"), dataFile("profiles/layout-slow.json.gz")});
        user.workbench().setChosenDevices({catalogDevice("H100"), catalogDevice("A100")});
        user.press("Ctrl+2");
        user.typeAndEnter("registersBox", "72");
        QFETCH(const QString, view);
        if (view.startsWith("Ctrl")) {
            user.press(view);
        } else if (view.endsWith(".json")) {
            user.dropFiles({dataFile(view.toStdString())});
            user.clickButton("All Variants");
        } else {
            user.find<QAction>(view)->trigger();
        }
        user.waitUntilSettled();
        const QList<QWidget*> stops = tabStops(user);
        QCOMPARE(QApplication::focusWidget(), stops.front());
        QStringList faults;
        QStringList texts = textsOf(user.window().menuBar()->actions());
        for (QWidget* widget : user.window().centralWidget()->findChildren<QWidget*>()) {
            if (!widget->isVisible() || !widget->isEnabled()) {
                continue;
            }
            const QString what = widget->metaObject()->className() + (' ' + widget->objectName());
            if (stops.contains(widget) && spokenName(widget).isEmpty()) {
                faults << "no name: " + what;
            }
            const bool isDrawn = widget->testAttribute(Qt::WA_OpaquePaintEvent) && widget->layout() == nullptr &&
                                 what.startsWith("warpfit");
            if (isDrawn && spokenName(widget).isEmpty()) {
                faults << "a picture with no name: " + what;
            }
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr &&
                !stops.contains(widget)) {
                faults << "not reached: " + what;
            }
            if (const auto* label = qobject_cast<QLabel*>(widget); label == nullptr || label->buddy() != nullptr) {
                texts << widget->property("text").toString();
            }
        }
        QCOMPARE((faults + clashes(texts)).join('\n'), "");
    }

    void noTwoActionsShareAKey() {
        WindowDriver user;
        for (const QMenu* menu : user.window().findChildren<QMenu*>()) {
            QCOMPARE(clashes(textsOf(menu->actions())).join(' '), "");
        }
        QList<QKeySequence> taken;
        for (const QAction* action : user.window().findChildren<QAction*>()) {
            if (action->shortcutContext() == Qt::WindowShortcut && !action->shortcut().isEmpty()) {
                QVERIFY2(!taken.contains(action->shortcut()), qPrintable(action->text()));
                VERIFY_CONTAINS(contentsOf(SOURCE_DIR "/docs/reference/window.md"),
                                action->shortcut().toString().replace("Return", "Enter"));
                taken << action->shortcuts();
            }
        }
    }

    void f1OpensTheManual() {
        WindowDriver user;
        user.press("F1");
        auto* manual = user.find<QTextBrowser>("manual");
        VERIFY_CONTAINS(manual->toPlainText(), "Look at a machine");
        manual->setSource(QUrl("../reference/formats.md"));
        VERIFY_CONTAINS(manual->toPlainText(), "warpfit-snapshot");
        manual->setSource(QUrl("hosts.md#errors-of-cuda"));
        QTRY_COMPARE(manual->cursorForPosition({30, 8}).block().text(), "Errors of CUDA");
        QTest::mouseClick(manual->findChild<QToolBar*>()->childAt(20, 12), Qt::LeftButton);
        VERIFY_CONTAINS(manual->toPlainText(), "warpfit-snapshot");
    }
};

QTEST_MAIN(KeyboardTest)
#include "keyboard_test.moc"
