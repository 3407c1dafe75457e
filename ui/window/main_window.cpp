#include "ui/window/main_window.hpp"

#include "ui/devices/device_header.hpp"
#include "ui/devices/device_panel.hpp"
#include "ui/export/exporter.hpp"
#include "ui/state/replays.hpp"
#include "ui/state/take_files.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/window/file_intake.hpp"
#include "ui/window/host_follower.hpp"
#include "ui/window/live_gpu_source.hpp"
#include "ui/window/page_tabs.hpp"
#include "ui/window/pin_store.hpp"
#include "ui/window/record_dialog.hpp"
#include "ui/window/session.hpp"
#include "ui/window/start_page.hpp"
#include "ui/window/tree_files.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <QCoreApplication>
#include <QSettings>
#include <QSplitter>
#include <QStackedLayout>
#include <QTimer>
#include <QToolBar>
#include <QUndoStack>

namespace warpfit::ui {
namespace {

constexpr QSize defaultSize(1366, 768);

WindowRequest withCliProgram(WindowRequest request) {
    if (request.cliProgram.empty()) {
        request.cliProgram = toPath(QCoreApplication::applicationDirPath()) / "warpfit-cli";
    }
    return request;
}

} // namespace

MainWindow::MainWindow(WindowRequest request)
    : m_request(withCliProgram(std::move(request))), m_workbench(new Workbench(this)),
      m_devices(new DeviceTreeModel(this)), m_gpus(new LiveGpuSource(m_request.enumerate, this)),
      m_intake(new FileIntake(
          this, [this] { return OpeningContext{m_workbench->wantedCode(), m_hosts->pastedHost()}; },
          m_request.usesSettings)),
      m_record(new QAction(iconOf(Icon::Record), tr("Record &a Program…"), this)),
      m_exporter(new Exporter(this, m_request.usesSettings)), m_devicePanel(new DevicePanel(*m_workbench, *m_devices)),
      m_deviceHeader(new DeviceHeader(*m_workbench)), m_toolBar(new QToolBar), m_banner(new Banner),
      m_startPage(new StartPage), m_views(new QStackedLayout) {
    const PageContext context{*m_workbench,
                              *m_devices,
                              *m_exporter,
                              m_request,
                              {m_intake->openAction(), m_intake->openFolderAction(), m_intake->pasteAction()},
                              m_record};
    m_pages = new PageTabs(context);
    m_pages->setCurrentWidget(m_pages->pageNamed(QStringLiteral("occupancy")));
    m_files = new TreeFiles(context, *m_devicePanel, *m_intake, *m_pages, this);
    m_hosts = new HostFollower(context, *m_devicePanel, *m_pages, this);
    resize(defaultSize);
    createLayout();
    createMenus();
    connectParts();
    connectNavigation();
    if (m_request.usesSettings) {
        restoreSession(*this, *m_workbench);
        m_devicePanel->dismissProblem(QSettings().value("dismissedGpuProblem").toString());
        connect(new PinStore(*m_workbench, this), &PinStore::failed, m_banner, &Banner::showError);
    }
    applyRequest();
    showTitle();
}

MainWindow::~MainWindow() {
    // QWidget deletes the parts after this object's members are gone, and some signal as they go.
    for (const QObject* part : findChildren<QObject*>()) {
        part->disconnect(this);
    }
}

void MainWindow::createLayout() {
    m_banner->setObjectName("windowBanner");
    for (QWidget* view : std::initializer_list<QWidget*>{m_pages, m_startPage}) {
        m_views->addWidget(view);
    }
    QSizePolicy keepsRoom = m_deviceHeader->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    m_deviceHeader->setSizePolicy(keepsRoom);
    QLayout* top = inRow({{m_deviceHeader, 1}, m_toolBar});
    QWidget* pageArea =
        widgetOf(inColumn({top, new TaskBar(m_intake->task()), m_banner, {m_views, 1}}, {2, 2, 8, 6}, 2));

    QSplitter* splitter = splitterOf(Qt::Horizontal, "treeSplitter", m_devicePanel, pageArea);
    splitter->setStretchFactor(1, 1);
    const int treeWidth = inLines(this, 15.5);
    splitter->setSizes({treeWidth, width() - treeWidth});
    setCentralWidget(splitter);
}

void MainWindow::connectParts() {
    m_intake->watchTextBoxes();
    connect(m_intake, &FileIntake::opened, this, &MainWindow::showIncomingFiles);
    connect(&m_intake->task(), &Task::failed, m_banner, &Banner::showError);
    connect(m_intake, &FileIntake::cudaSourceOpened, m_workbench, &Workbench::cudaSourceOpened);
    connect(m_record, &QAction::triggered, this, [this] { showRecordDialog(); });
    connect(m_workbench, &Workbench::timingRequested, this,
            [this](const QString& kernelName) { showRecordDialog().askToTime(kernelName); });
    connect(m_gpus, &LiveGpuSource::changed, this, &MainWindow::takeGpus);
    connect(m_workbench, &Workbench::measured, m_gpus, &LiveGpuSource::addMeasurements);
    for (const Task* task : findChildren<Task*>()) {
        connect(task, &Task::runningChanged, this, [this] {
            if (isSettled()) {
                emit settled();
            }
        });
    }
    connect(m_exporter, &Exporter::failed, this,
            [this](const QString& text) { m_banner->showError(qs(capitalized(text.toStdString()))); });
    connect(m_exporter, &Exporter::succeeded, m_banner, &QWidget::hide);
}

void MainWindow::connectNavigation() {
    connect(m_pages, &PageTabs::pageChosen, this, [this] {
        if (m_views->currentWidget() != m_pages) {
            showInFront(m_pages);
            m_devicePanel->markCurrentDevice();
        }
    });
    connect(m_pages, &PageTabs::subjectChanged, this, &MainWindow::showTitle);
    connect(m_workbench, &Workbench::deviceChanged, this, &MainWindow::showTitle);
    connect(m_workbench, &Workbench::deviceSelected, this, [this] {
        if (m_views->currentWidget() == m_startPage) {
            m_pages->setCurrentIndex(0);
        }
        showInFront(m_pages);
    });
    connect(m_startPage, &StartPage::gpuWanted, this, [this] {
        m_pages->bringToFront(m_pages->pages().front());
        m_devicePanel->focusSearch();
    });
    connect(m_startPage, &StartPage::fileWanted, m_intake->openAction(), &QAction::trigger);
    connect(m_startPage, &StartPage::exampleWanted, this, [this] { m_intake->open({{"example:slow-step"}}); });
}

void MainWindow::showInFront(QWidget* view) {
    // Hidden first, or the stack would move the focus into the next view.
    if (m_views->currentWidget() != view) {
        m_views->currentWidget()->hide();
        m_views->setCurrentWidget(view);
    }
    m_deviceHeader->setVisible(view == m_pages);
    showTitle();
}

void MainWindow::showTitle() {
    QStringList parts;
    const QString ownHeader = m_pages->currentPage()->ownHeader();
    m_deviceHeader->showInstead(ownHeader);
    if (m_views->currentWidget() == m_pages) {
        parts << sourcesName(m_pages->currentPage()->sources())
              << (ownHeader.isEmpty() ? qs(shortName(singleLine(m_workbench->device().name()))) : ownHeader);
    }
    parts << QStringLiteral("Warpfit");
    parts.removeAll(QString());
    // Qt takes a single "[*]" for the place of its mark of unsaved changes.
    setWindowTitle(parts.join(QStringLiteral(" · ")).replace(QStringLiteral("[*]"), QStringLiteral("[*][*]")));
}

void MainWindow::applyRequest() {
    if (m_request.size) {
        setWindowState(Qt::WindowNoState);
        resize(*m_request.size);
    }
    if (m_request.theme) {
        findChild<QAction*>(QStringLiteral("theme%1").arg(static_cast<int>(*m_request.theme)))->setChecked(true);
    }
    if (m_request.device) {
        m_workbench->adoptDevice(*m_request.device);
    }
    if (!m_request.givenInputs.empty()) {
        m_workbench->adoptLaunch(m_request.launch);
        m_pages->setCurrentWidget(m_pages->pageNamed(QStringLiteral("occupancy")));
    }
    if (!m_request.comparedDevices.empty()) {
        m_workbench->setChosenDevices(m_request.comparedDevices);
        m_pages->setCurrentWidget(m_pages->pageNamed(QStringLiteral("compare")));
    }
    if (m_request.page == "start" || (m_request.greetsNewcomer && !hasEarlierSession())) {
        showInFront(m_startPage);
    } else if (m_request.page) {
        m_pages->setCurrentWidget(m_pages->pageNamed(qs(*m_request.page)));
    }
}

bool MainWindow::isSettled() const {
    return m_started && std::ranges::none_of(findChildren<Task*>(), &Task::isRunning);
}

Subject MainWindow::subjectNamed(const std::optional<std::string>& name) {
    std::vector<std::string> names;
    for (Page* page : m_pages->pages()) {
        for (const Subject& subject : page->subjects()) {
            names.push_back(subject.name.toStdString());
            if (subject.name == (name ? qs(*name) : m_pages->currentPage()->objectName())) {
                m_pages->bringToFront(page);
                page->reveal(subject.name);
                return subject;
            }
        }
    }
    throw InputError("--figure: there is no " + inQuotes(name.value_or("")) + "; choose " + listInWords(names, "or"));
}

void MainWindow::rethrowRequestError() const {
    if (m_requestError) {
        std::rethrow_exception(m_requestError);
    }
}

QStringList MainWindow::finishSaving() {
    for (Task* task : findChildren<Task*>()) {
        task->cancel();
    }
    QStringList failures;
    const QObject listener;
    connect(m_exporter, &Exporter::failed, &listener, [&failures](const QString& message) { failures << message; });
    waitForSaving();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::FutureCallOut);
    return failures;
}

void MainWindow::showEvent(QShowEvent* /*event*/) {
    // After the first paint, since loading the driver holds a lock that Qt's plug-ins need too.
    QTimer::singleShot(0, this, &MainWindow::start);
}

void MainWindow::start() {
    if (std::exchange(m_started, true)) {
        return;
    }
    // A driver can take seconds, and its answer must not take a page away from someone who has begun.
    const auto noteAct = [this] { m_hasUserActed = true; };
    connect(m_pages, &PageTabs::currentChanged, this, noteAct);
    connect(m_pages, &PageTabs::pageChosen, this, noteAct);
    connect(m_workbench->undoStack(), &QUndoStack::indexChanged, this, noteAct);
    m_gpus->refresh();
    std::vector<FileSource> sources(m_request.files.size());
    std::ranges::transform(m_request.files, sources.begin(), [](const auto& path) { return FileSource{path}; });
    m_intake->open(std::move(sources), OpeningCause::CommandLine);
    if (m_request.usesSettings) {
        QSettings settings;
        m_files->restore(settings, m_request.files.empty());
    }
}

void MainWindow::takeGpus(const LiveGpus& gpus) {
    m_devicePanel->showLiveGpus(gpus);
    m_workbench->replays().setLiveGpus(gpus.host().devices);
    m_workbench->followLiveGpus(gpus.host().devices, m_devices->nodeOf(m_workbench->device()) != nullptr);
    if (std::exchange(m_driverAnswered, true)) {
        return;
    }
    const HealthPointer& health = m_devices->thisComputer().health;
    if (m_request.greetsNewcomer && !m_hasUserActed && health && health->host.boards.size() > 1) {
        m_pages->bringToFront(m_pages->pageNamed(QStringLiteral("host")));
    }
    if (m_request.liveOrdinal) {
        try {
            m_workbench->adoptDevice(gpus.withOrdinal(*m_request.liveOrdinal));
        } catch (const UnavailableError& error) {
            m_requestError = std::current_exception();
            m_banner->showError(qs(capitalized(error.what())));
        }
    }
}

void MainWindow::showIncomingFiles(const IncomingFiles& files) {
    if (const QString page = takeFiles(*m_workbench, files, m_request); !page.isEmpty()) {
        m_pages->bringToFront(m_pages->pageNamed(page));
    }
    if (files.cause != OpeningCause::Restart) {
        m_banner->showMessages(files.failures + files.errors, files.warnings);
    } else if (!files.failures.isEmpty() && m_banner->isHidden()) {
        m_banner->showNotice(tr("A file that was open last time cannot be read: %1").arg(files.failures.front()));
    }
    if (files.cause == OpeningCause::CommandLine && !files.failures.isEmpty()) {
        m_requestError = std::make_exception_ptr(InputError(files.failures.front().toStdString()));
    }
}

RecordDialog& MainWindow::showRecordDialog() {
    auto* dialog = findChild<RecordDialog*>();
    if (dialog == nullptr) {
        dialog = new RecordDialog(m_request.cliProgram, this);
        connect(dialog, &RecordDialog::recorded, this,
                [this](const std::filesystem::path& file, const CaptureFolderPointer& capture) {
                    m_workbench->replays().adoptCapture(capture, file);
                    m_intake->open({{file}});
                });
    }
    dialog->setHasGpu(m_workbench->replays().hasLiveGpu());
    dialog->show();
    dialog->activateWindow();
    return *dialog;
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    if (m_request.usesSettings) {
        saveSession(*this, *m_workbench);
        QSettings settings;
        settings.setValue("dismissedGpuProblem", m_devicePanel->dismissedProblem());
        if (m_started) {
            m_files->save(settings);
        }
    }
}

} // namespace warpfit::ui
