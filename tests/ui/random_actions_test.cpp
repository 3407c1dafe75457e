#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/common/background.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QTimer>

using namespace warpfit;
using namespace warpfit::test;

namespace {

/// Does one thing at random to a window.
class RestlessUser {
public:
    RestlessUser(WindowDriver& user, unsigned seed) : m_user(user), m_random(seed) {
        // Some menus run their own event loop, which only a timer gets into.
        QObject::connect(&m_closer, &QTimer::timeout, [this] { closeOtherWindows(); });
        m_closer.start(1);
    }

    void act() {
        const int kind = below(100);
        if (kind < 35) {
            useMouse();
        } else if (kind < 60) {
            pressKey();
        } else if (kind < 72) {
            typeText();
        } else if (kind < 92) {
            triggerAction();
        } else if (kind < 98) {
            pasteFile();
        } else {
            m_user.window().resize(700 + below(900), 400 + below(600));
        }
        closeOtherWindows();
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

private:
    int below(qsizetype count) { return static_cast<int>(m_random() % static_cast<unsigned>(count)); }

    template <typename Item>
    Item oneOf(const QList<Item>& items) {
        return items.at(below(items.size()));
    }

    QWidget* visibleWidget() {
        auto widgets = m_user.window().findChildren<QWidget*>();
        widgets.removeIf([](const QWidget* widget) { return !widget->isVisible() || widget->size().isEmpty(); });
        return oneOf(widgets);
    }

    void useMouse() {
        QWidget* widget = visibleWidget();
        const auto anywhere = [&] { return QPoint{below(widget->width()), below(widget->height())}; };
        const QPoint point = anywhere();
        if (!m_user.window().rect().contains(widget->mapTo(&m_user.window(), point))) {
            return;
        }
        switch (below(8)) {
        case 0: QTest::mouseDClick(widget, Qt::LeftButton, {}, point); break;
        case 1: m_user.drag(widget, {point, anywhere()}); break;
        case 2: {
            QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget->mapToGlobal(point));
            QCoreApplication::sendEvent(widget, &event);
            break;
        }
        default: QTest::mouseClick(widget, Qt::LeftButton, {}, point);
        }
    }

    void pressKey() {
        m_user.press(oneOf<QString>({"Tab", "Tab", "Shift+Tab", "Up", "Down", "Left", "Right", "PgUp", "PgDown", "Home",
                                     "End", "Return", "Space", "Esc", "Delete", "Ctrl+Z", "Ctrl+C"}));
    }

    void typeText() {
        QWidget* widget = visibleWidget();
        if (widget->inherits("QLineEdit") && widget->isEnabled()) {
            widget->setFocus();
        }
        if (QWidget* focus = QApplication::focusWidget()) {
            QTest::keyClick(focus, Qt::Key_A, Qt::ControlModifier);
            QTest::keyClicks(focus, oneOf<QString>({"0", "1", "8", "72", "1025", "48K", "2x2", "-1", "99999999999",
                                                    "<b>", "H100", "sm_13", "sm_120", "hungry"}));
            m_user.press("Return");
        }
    }

    void triggerAction() {
        QAction* action = oneOf(m_user.window().findChildren<QAction*>());
        if (action->isEnabled() && action->shortcut() != QKeySequence("Ctrl+Q")) {
            action->trigger();
        }
    }

    void pasteFile() {
        const auto* name = oneOf<const char*>({"zoo-lz4.fatbin", "zoo.whl", "triton", "linked.log", "zoo-h200-raw.csv",
                                               "snapshot-v1.json", "h100-measured.json", "device-query.txt",
                                               "scenarios-v1.json", "calculator.ncu-occ", "bounded.ptx", "absent"});
        QGuiApplication::clipboard()->setText(asQString(dataFile(name).string()));
        m_user.find("pages")->setFocus();
        m_user.press("Ctrl+V");
    }

    void closeOtherWindows() {
        for (QWidget* other : QApplication::topLevelWidgets()) {
            if (other != &m_user.window() && other->isVisible()) {
                other->close();
                m_user.window().activateWindow();
            }
        }
    }

    WindowDriver& m_user;
    std::mt19937 m_random;
    QTimer m_closer;
};

} // namespace

/// Most of its worth is under the sanitizers preset. WARPFIT_SEED chooses other actions.
class RandomActionsTest : public QObject {
    Q_OBJECT

private slots:
    void thousandsOfActionsLeaveTheWindowWorking() {
        WindowDriver user({.usesSettings = false,
                           .enumerate = [gpus = testGpus("01m")] { return gpus; },
                           .location = testDriver(),
                           .cliProgram = "/bin/false"});
        {
            RestlessUser restless(user, qEnvironmentVariableIntValue("WARPFIT_SEED"));
            for (int step = 0; step < 3000; ++step) {
                restless.act();
            }
        }
        user.waitUntilSettled();
        user.dropFiles({dataFile("calculator.ncu-occ")});
        user.typeAndEnter("registersBox", "64");
        QCOMPARE(user.workbench().analysis().occupancy.value().blocksPerSm, 4);
        QVERIFY(user.find("occupancy")->isVisible());
    }

    void closingDuringALoadIsSafe() {
        const Folder folder;
        std::string log;
        for (int kernel = 0; kernel < 5000; ++kernel) {
            log += "ptxas info : Compiling entry function 'k" + std::to_string(kernel) +
                   "' for 'sm_90'\nptxas info : Used 64 registers\n";
        }
        ui::WindowRequest request = offline();
        request.files = {folder.write("large.log", log), dataFile("")};
        int interrupted = 0;
        for (const int milliseconds : {0, 1, 5, 20, 60, 200}) {
            ui::MainWindow window(request);
            window.show();
            QCoreApplication::processEvents();
            QTest::qWait(milliseconds);
            interrupted += window.isSettled() ? 0 : 1;
            QVERIFY(window.close());
        }
        QVERIFY(ui::waitForBackgroundWork(60'000));
        QCoreApplication::processEvents();
        QVERIFY(interrupted > 0);
    }
};

QTEST_MAIN(RandomActionsTest)
#include "random_actions_test.moc"
