#include "tests/support/test_driver.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/support/background.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QTimer>

#include <fstream>

using namespace warpfit;
using namespace warpfit::test;

namespace {

constexpr int actionsPerBurst = 5;

/// Does things at random to a window.
class RestlessUser {
public:
    RestlessUser(WindowDriver& user, unsigned seed) : m_user(user), m_random(seed) {
        // Some menus run their own event loop, which only a timer gets into.
        QObject::connect(&m_closer, &QTimer::timeout, [this] { closeOtherWindows(); });
        m_closer.start(1);
    }

    /// Background work waits for the end of a burst, so the seed decides which actions meet a load.
    void actInBurst() {
        {
            const BackgroundGate gate;
            for (int step = 0; step < actionsPerBurst; ++step) {
                act();
            }
        }
        finishBackgroundWork();
    }

private:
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
        case 1:
            m_user.drag(widget, {point, anywhere()},
                        oneOf<Qt::KeyboardModifier>({Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier}));
            break;
        case 3: m_user.scroll(widget, point, below(40) - 10); break;
        case 2: {
            QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget->mapToGlobal(point));
            QCoreApplication::sendEvent(widget, &event);
            break;
        }
        default: QTest::mouseClick(widget, Qt::LeftButton, {}, point);
        }
    }

    void pressKey() {
        m_user.press(oneOf<QString>({"Tab",    "Tab",    "Shift+Tab", "Up",  "Down",   "Left",      "Right",
                                     "PgUp",   "PgDown", "Home",      "End", "Return", "Space",     "Esc",
                                     "Delete", "Ctrl+Z", "Ctrl+C",    "+",   "F",      "Shift+Left"}));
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
        const auto* name = oneOf<const char*>(
            {"zoo-lz4.fatbin", "zoo.whl", "triton", "linked.log", "zoo-h200-raw.csv", "snapshot-v1.json",
             "h100-measured.json", "device-query.txt", "scenarios-v1.json", "calculator.ncu-occ", "bounded.ptx",
             "profiles/science.json.gz", "profiles/science.ncu.csv.gz", "profiles/jax.trace.json.gz",
             "profiles/layout-slow.json.gz", "replay/fdtd.json", "replay/merge-sort.json", "absent"});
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

public:
    /// QTest gives a function five minutes, which an unoptimised build with sanitizers can need.
    static void initMain() { qputenv("QTEST_FUNCTION_TIMEOUT", "86400000"); }

private slots:
    void thousandsOfActionsLeaveTheWindowWorking() {
        WindowDriver user({.usesSettings = false,
                           .enumerate = [gpus = testGpus("01m")] { return gpus; },
                           .location = testDriver(),
                           .cliProgram = "/bin/false"});
        {
            RestlessUser restless(user, qEnvironmentVariableIntValue("WARPFIT_SEED"));
            for (int step = 0; step < 3000; step += actionsPerBurst) {
                restless.actInBurst();
            }
        }
        user.waitUntilSettled();
        user.dropFiles({dataFile("calculator.ncu-occ")});
        user.typeAndEnter("registersBox", "64");
        QCOMPARE(user.workbench().analysis().occupancy.value().blocksPerSm, 4);
        QVERIFY(user.find("occupancy")->isVisible());
    }

    void closingBetweenTheStepsOfALoadIsSafe() {
        // Reading the file is the first step, and fitting its kernels the second.
        for (const int stepsDone : {0, 1}) {
            for (const bool nextHasItsResult : {false, true}) {
                std::optional<WindowDriver> user(std::in_place);
                std::optional<BackgroundGate> gate(std::in_place);
                user->startDrop({dataFile("linked.log"), dataFile("snapshot-v1.json")});
                if (stepsDone == 1) {
                    gate.reset();
                    ui::waitForBackgroundWork();
                    gate.emplace();
                    QCoreApplication::sendPostedEvents();
                    QVERIFY(user->find("kernels")->isVisible());
                }
                if (nextHasItsResult) {
                    gate.reset();
                    ui::waitForBackgroundWork();
                }
                QVERIFY(!user->window().isSettled());
                user.reset();
                gate.reset();
                finishBackgroundWork();
            }
        }
    }

    void closingInMidFileIsSafe() {
        const Folder folder;
        std::ofstream pipe;
        {
            WindowDriver user;
            user.startDrop({makePipe(folder.path("build.log"))});
            pipe.open(folder.path("build.log"));
            QVERIFY(!user.window().isSettled());
            QVERIFY(user.window().close());
        }
        pipe.close();
        finishBackgroundWork();
    }
};

QTEST_MAIN(RandomActionsTest)
#include "random_actions_test.moc"
