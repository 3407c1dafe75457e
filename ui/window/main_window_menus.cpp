#include "ui/devices/device_panel.hpp"
#include "ui/export/exporter.hpp"
#include "ui/state/shown_host.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/window/export_menu.hpp"
#include "ui/window/file_intake.hpp"
#include "ui/window/live_gpu_source.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/manual_window.hpp"
#include "ui/window/page_tabs.hpp"
#include "ui/window/start_page.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/read/examples.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>
#include <QUndoStack>

namespace warpfit::ui {
namespace {

constexpr int statusMilliseconds = 4000;

void addThemeMenu(QMenu* view) {
    QMenu* menu = view->addMenu(QMenu::tr("&Theme"));
    auto* group = new QActionGroup(menu);
    for (const auto& [theme, text] :
         {std::pair{Theme::System, QMenu::tr("&System")}, std::pair{Theme::Light, QMenu::tr("&Light")},
          std::pair{Theme::Dark, QMenu::tr("&Dark")}}) {
        QAction* action = group->addAction(menu->addAction(text));
        action->setObjectName(QStringLiteral("theme%1").arg(static_cast<int>(theme)));
        action->setCheckable(true);
        action->setChecked(theme == Theme::System);
        QObject::connect(action, &QAction::toggled, action, [chosen = theme](bool checked) {
            if (checked) {
                applyTheme(chosen);
            }
        });
    }
}

void showAbout(QWidget* window) {
    auto* box = new QMessageBox(
        QMessageBox::NoIcon, QMenu::tr("About Warpfit"),
        QMenu::tr("Warpfit %1\n\nAn explorer for NVIDIA GPUs, occupancy and measured what-ifs.\n\nIts source is "
                  "under the MIT licence. It uses Qt, under LGPLv3, and Qt Charts, under "
                  "GPLv3, so this program as a whole is passed on under GPLv3.")
            .arg(QApplication::applicationVersion()),
        QMessageBox::Close, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

/// Confirms a copy or a save for a moment, where it moves nothing.
QLabel* createStatusLabel(const Exporter& exporter) {
    QLabel* label = muted(plainLabel());
    label->setObjectName("status");
    label->setFixedWidth(inLines(label, 26));
    label->setContentsMargins(0, 0, 10, 0);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* timer = new QTimer(label);
    timer->setSingleShot(true);
    QObject::connect(timer, &QTimer::timeout, label, &QLabel::clear);
    QObject::connect(&exporter, &Exporter::succeeded, label, [label, timer](const QString& message) {
        label->setText(label->fontMetrics().elidedText(message, Qt::ElideMiddle, label->contentsRect().width()));
        timer->start(statusMilliseconds);
    });
    return label;
}

} // namespace

void MainWindow::createMenus() {
    auto* exportMenu = new ExportMenu(*m_exporter, *m_pages, this);
    QAction* refresh = createFileMenu(exportMenu);

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = m_workbench->undoStack()->createUndoAction(this, tr("&Undo"));
    QAction* redo = m_workbench->undoStack()->createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    undo->setIcon(iconOf(Icon::Undo));
    redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
    redo->setIcon(iconOf(Icon::Redo));
    edit->addActions({undo, redo});
    edit->addSeparator();
    edit->addActions({exportMenu->copyPageAction(), m_intake->pasteAction()});
    edit->addSeparator();
    edit->addActions(m_pages->menuActions(Page::Menu::Edit));
    edit->addAction(tr("Find &Device"), tr("Ctrl+K"), m_devicePanel, &DevicePanel::focusSearch);
    edit->addAction(tr("Fi&nd in Page"), QKeySequence::Find, m_pages, &PageTabs::focusSearch);

    createViewMenu();
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Guide"), Qt::Key_F1, this, [this] { (new ManualWindow(this))->show(); });
    help->addAction(tr("&Start Page"), this, [this] { showInFront(m_startPage); });
    QMenu* exampleMenu = help->addMenu(tr("Open an &Example"));
    for (const Example& example : examples()) {
        exampleMenu->addAction(qs(example.title), this, [this, &example] { m_intake->open({{example.name}}); });
    }
    help->addAction(tr("&About Warpfit"), this, [this] { showAbout(this); });
    menuBar()->setCornerWidget(createStatusLabel(*m_exporter));

    m_toolBar->setObjectName("toolBar");
    m_toolBar->setAccessibleName(tr("Tool bar"));
    m_toolBar->setIconSize(QSize(1, 1) * inLines(this, 1.25));
    m_toolBar->addActions({m_intake->openAction(), m_intake->pasteAction(), m_record, refresh});
    m_toolBar->addSeparator();
    m_toolBar->addActions({undo, redo});
    m_toolBar->addSeparator();
    m_toolBar->addActions({exportMenu->copyPageAction(), exportMenu->menuAction()});
    for (QAction* named : {m_intake->openAction(), exportMenu->menuAction()}) {
        auto* button = qobject_cast<QToolButton*>(m_toolBar->widgetForAction(named));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setPopupMode(QToolButton::InstantPopup);
    }
}

/// Returns the action that refreshes the GPUs.
QAction* MainWindow::createFileMenu(ExportMenu* exportMenu) {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addActions({m_intake->openAction(), m_intake->openFolderAction()});
    file->addMenu(m_intake->recentMenu());
    m_record->setShortcut(tr("Ctrl+Shift+R"));
    file->addAction(m_record);
    file->addSeparator();
    file->addActions(m_pages->menuActions(Page::Menu::File));
    file->addAction(tr("&Save Scenarios…"), QKeySequence::Save, this, &MainWindow::saveScenarios);
    file->addAction(tr("Save S&napshot…"), tr("Ctrl+Shift+S"), this, &MainWindow::saveSnapshot);
    file->addMenu(exportMenu);
    file->addSeparator();
    QAction* refresh = file->addAction(iconOf(Icon::Refresh), tr("&Refresh GPUs"), QKeySequence::Refresh, m_gpus,
                                       &LiveGpuSource::refresh);
    file->addSeparator();
    file->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
    return refresh;
}

void MainWindow::createViewMenu() {
    QMenu* view = menuBar()->addMenu(tr("&View"));
    for (int tab = 0; tab < m_pages->count(); ++tab) {
        view->addAction(m_pages->tabIcon(tab), m_pages->tabText(tab), tr("Ctrl+%1").arg(tab + 1), this,
                        [this, tab] { m_pages->bringToFront(m_pages->pages().at(tab)); });
    }
    view->addSeparator();
    view->addActions(m_pages->menuActions(Page::Menu::View));
    addThemeMenu(view);
}

void MainWindow::saveScenarios() {
    if (const std::size_t count = m_workbench->pinned().size(); count > mostPinnedScenarios) {
        m_banner->showError(
            tr("A file holds at most %1 pinned scenarios, and earlier windows left %2. Unpin some first.")
                .arg(mostPinnedScenarios)
                .arg(count));
        return;
    }
    m_exporter->save(tr("Save Scenarios"), QStringLiteral("warpfit.scenarios"),
                     {{tr("Warpfit scenarios"), QStringLiteral("json"),
                       [set = m_workbench->scenarioSet()] { return writeScenarioFile(set); }}});
}

void MainWindow::saveSnapshot() {
    const DeviceNode* node = m_devices->hostNodeOf(m_workbench->device());
    HealthPointer health = (node != nullptr ? *node : m_devices->thisComputer()).health;
    if (const HealthPointer& shown = m_workbench->shownHost().health();
        shown && m_pages->currentPage()->objectName() == u"host") {
        health = shown;
    }
    const Host* host = health ? &health->host : nullptr;
    if (host == nullptr) {
        m_banner->showError(tr("A snapshot holds a host's GPUs, and this computer has none. On one that has, run: "
                               "warpfit-cli snapshot -o node.json"));
        return;
    }
    m_exporter->save(tr("Save Snapshot of %1").arg(qs(host->label())), QStringLiteral("gpus.snapshot"),
                     {{tr("Snapshot"), QStringLiteral("json"), [saved = *host] { return writeSnapshot(saved); }},
                      {tr("Anonymous snapshot"), QStringLiteral("json"),
                       [saved = host->anonymous()] { return writeSnapshot(saved); }}});
}

} // namespace warpfit::ui
