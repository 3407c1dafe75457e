#include "ui/window/main_window.hpp"

#include "ui/common/banner.hpp"
#include "ui/common/qt_text.hpp"
#include "ui/common/widgets.hpp"
#include "ui/devices/device_header.hpp"
#include "ui/devices/device_panel.hpp"
#include "ui/occupancy/occupancy_page.hpp"
#include "ui/properties/properties_page.hpp"
#include "ui/window/export_menu.hpp"
#include "ui/window/loader.hpp"
#include "ui/window/session.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <QDragEnterEvent>
#include <QMimeData>
#include <QSplitter>
#include <QTabWidget>
#include <QTimer>
#include <QVBoxLayout>

namespace warpfit::ui {
namespace {

constexpr QSize defaultSize(1366, 768);

std::vector<std::filesystem::path> localPaths(const QMimeData& data) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths.push_back(toPath(url.toLocalFile()));
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(WindowRequest request)
    : m_request(std::move(request)), m_workbench(new Workbench(this)), m_devices(new DeviceTreeModel(this)),
      m_loader(new Loader(m_request.enumerate, this)), m_exporter(new Exporter(this)),
      m_devicePanel(new DevicePanel(*m_workbench, *m_devices)), m_pageArea(new QWidget), m_banner(new Banner),
      m_pages(new QTabWidget), m_propertiesPage(new PropertiesPage(*m_workbench)),
      m_occupancyPage(new OccupancyPage(*m_workbench, *m_devices)) {
    setWindowTitle(QStringLiteral("Warpfit"));
    setAcceptDrops(true);
    resize(defaultSize);
    createLayout();
    createMenus();
    connectParts();
    if (m_request.usesSettings) {
        restoreSession(*this, *m_workbench);
    }
    applyRequest();
}

void MainWindow::createLayout() {
    m_propertiesPage->setObjectName("properties");
    m_occupancyPage->setObjectName("occupancy");
    m_pages->setObjectName("pages");
    m_pages->setDocumentMode(true);
    m_pages->addTab(m_propertiesPage, tr("Properties"));
    m_pages->addTab(m_occupancyPage, tr("Occupancy"));
    m_pages->setCurrentWidget(m_occupancyPage);
    m_banner->setObjectName("windowBanner");

    auto* layout = new QVBoxLayout(m_pageArea);
    layout->setContentsMargins(4, 4, 8, 8);
    layout->setSpacing(2);
    layout->addWidget(new DeviceHeader(*m_workbench));
    layout->addWidget(m_banner);
    layout->addWidget(m_pages, 1);

    auto* splitter = new QSplitter;
    splitter->setObjectName("treeSplitter");
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_devicePanel);
    splitter->addWidget(m_pageArea);
    splitter->setStretchFactor(1, 1);
    const int treeWidth = inLines(this, 15.5);
    splitter->setSizes({treeWidth, width() - treeWidth});
    setCentralWidget(splitter);
}

void MainWindow::connectParts() {
    connect(m_loader, &Loader::gpusFound, this, &MainWindow::takeGpus);
    connect(m_loader, &Loader::filesOpened, this, &MainWindow::takeFiles);
    connect(m_loader, &Loader::becameIdle, this, &MainWindow::settled);
    connect(m_exporter, &Exporter::failed, this,
            [this](const QString& text) { m_banner->showError(qs(capitalized(text.toStdString()))); });
    connect(m_exporter, &Exporter::succeeded, m_banner, &QWidget::hide);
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
        m_pages->setCurrentWidget(m_occupancyPage);
    }
    if (m_request.page) {
        showPage(*m_request.page);
    }
}

void MainWindow::showPage(const std::string& name) {
    std::vector<std::string> names;
    for (int i = 0; i < m_pages->count(); ++i) {
        if (names.emplace_back(m_pages->widget(i)->objectName().toStdString()) == lowerCase(name)) {
            m_pages->setCurrentIndex(i);
            return;
        }
    }
    throw InputError("unknown page " + inQuotes(name) + "; choose " + listInWords(names, "or"));
}

bool MainWindow::isSettled() const {
    return m_started && m_loader->isIdle();
}

void MainWindow::rethrowRequestError() const {
    if (m_requestError) {
        std::rethrow_exception(m_requestError);
    }
}

void MainWindow::showEvent(QShowEvent* /*event*/) {
    // After the first paint, since loading the driver holds a lock that Qt's plug-ins need too.
    QTimer::singleShot(0, this, [this] {
        if (!std::exchange(m_started, true)) {
            m_loader->refreshGpus();
            if (!m_request.files.empty()) {
                m_loader->openFiles(m_request.files);
            }
        }
    });
}

void MainWindow::takeGpus(const LiveGpus& gpus) {
    m_devicePanel->showLiveGpus(gpus);
    m_workbench->followLiveGpus(gpus.devices, m_devices->indexOf(m_workbench->device()).isValid());
    if (m_request.liveOrdinal && !std::exchange(m_driverAnswered, true)) {
        try {
            m_workbench->adoptDevice(gpus.withOrdinal(*m_request.liveOrdinal));
        } catch (const UnavailableError& error) {
            m_requestError = std::current_exception();
            m_banner->showError(qs(capitalized(error.what())));
        }
    }
}

void MainWindow::takeFiles(const std::vector<OpenedFile>& files, const QStringList& errors) {
    const bool fromCommandLine = !std::exchange(m_request.files, {}).empty();
    const bool keepsDevice = fromCommandLine && (m_request.device || m_request.liveOrdinal);
    QStringList messages = errors;
    for (const OpenedFile& file : files) {
        m_devicePanel->addFile(file);
        if (auto set = file.scenarios) {
            set->current.device = keepsDevice ? m_workbench->device() : set->current.device;
            for (const Input input : fromCommandLine ? m_request.givenInputs : std::vector<Input>()) {
                setInput(set->current.launch, input, inputValue(m_request.launch, input));
            }
            m_workbench->open(*set);
            if (!fromCommandLine || !m_request.page) {
                m_pages->setCurrentWidget(m_occupancyPage);
            }
        }
        for (const std::string& warning : file.warnings) {
            messages << qs(warning);
        }
    }
    if (errors.isEmpty()) {
        m_banner->showNotice(messages.join(u'\n'));
    } else {
        m_banner->showError(messages.join(u'\n'));
        m_requestError =
            fromCommandLine ? std::make_exception_ptr(InputError(errors.front().toStdString())) : m_requestError;
    }
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    if (m_request.usesSettings) {
        saveSession(*this, *m_workbench);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!localPaths(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    m_loader->openFiles(localPaths(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace warpfit::ui
