#include "ui/window/file_intake.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/window/shared_settings.hpp"
#include "warpfit/read/registry.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <QAbstractSpinBox>
#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>

namespace warpfit::ui {
namespace {

constexpr int mostRecentFiles = 10;

QStringList localPaths(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

/// Anything but a line that is meant for a text box.
bool isFileOrReport(const QMimeData* data) {
    return data != nullptr && (!localPaths(*data).isEmpty() || data->text().trimmed().contains(u'\n') ||
                               isOneLineReport(data->text().toStdString()));
}

} // namespace

FileIntake::FileIntake(QWidget* window, std::function<OpeningContext()> context, bool usesSettings)
    : QObject(window), m_window(window), m_context(std::move(context)), m_usesSettings(usesSettings),
      m_task(new Task(this)), m_open(new QAction(iconOf(Icon::Open), tr("&Open…"), this)),
      m_openFolder(new QAction(tr("Open &Folder…"), this)),
      m_paste(new QAction(iconOf(Icon::Paste), tr("Paste &File or Report"), this)),
      m_recentMenu(new QMenu(tr("Open Re&cent"), window)) {
    m_open->setShortcut(QKeySequence::Open);
    m_open->setToolTip(tr("Open binaries, logs, profiles, snapshots or scenarios (Ctrl+O)"));
    m_openFolder->setShortcut(tr("Ctrl+Shift+O"));
    m_paste->setShortcut(QKeySequence::Paste);
    m_paste->setToolTip(tr("Paste an error message, a build log or what nvidia-smi prints (Ctrl+V)"));
    m_recentMenu->setObjectName("recentFiles");
    connect(m_open, &QAction::triggered, this, [this] { ask(QFileDialog::ExistingFiles); });
    connect(m_openFolder, &QAction::triggered, this, [this] { ask(QFileDialog::Directory); });
    connect(m_paste, &QAction::triggered, this, [this] { take(QGuiApplication::clipboard()->mimeData()); });
    connect(m_task, &Task::cancelled, this, [this] { m_queued.clear(); });
    connect(m_task, &Task::runningChanged, this, &FileIntake::readQueued);
    window->setAcceptDrops(true);
    window->installEventFilter(this);
    showRecent(usesSettings ? QSettings().value("recentFiles").toStringList() : QStringList());
}

void FileIntake::watchTextBoxes() {
    for (QWidget* child : m_window->findChildren<QWidget*>()) {
        if (qobject_cast<QLineEdit*>(child) != nullptr || qobject_cast<QAbstractSpinBox*>(child) != nullptr ||
            qobject_cast<QComboBox*>(child) != nullptr) {
            child->setAcceptDrops(false);
            child->installEventFilter(this);
        }
    }
}

bool FileIntake::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        // Kept from the box, the keys go on to the window's own action.
        const auto* key = static_cast<QKeyEvent*>(event);
        // X11 gives these two to a box as well, as in Emacs.
        const bool isWindowKey =
            key->modifiers() == Qt::ControlModifier && (key->key() == Qt::Key_E || key->key() == Qt::Key_K);
        return isWindowKey ||
               (key->matches(QKeySequence::Paste) && isFileOrReport(QGuiApplication::clipboard()->mimeData()));
    }
    if (watched != m_window || (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)) {
        return false;
    }
    auto* drop = static_cast<QDropEvent*>(event);
    drop->setDropAction(Qt::CopyAction);
    drop->setAccepted(isFileOrReport(drop->mimeData()));
    if (event->type() == QEvent::Drop) {
        take(drop->mimeData());
    }
    return true;
}

void FileIntake::ask(QFileDialog::FileMode mode) {
    askForFiles(m_window, mode == QFileDialog::Directory ? tr("Open Folder") : tr("Open"), mode,
                m_recent.isEmpty() ? QString() : QFileInfo(m_recent.front()).path(),
                [this](const std::vector<FileSource>& sources) { open(sources); });
}

void FileIntake::take(const QMimeData* data) {
    QStringList paths = data != nullptr ? localPaths(*data) : QStringList();
    const QString text = data != nullptr ? data->text() : QString();
    if (!isFileOrReport(data) && text.trimmed().startsWith(u'/')) {
        paths << text.trimmed();
    }
    std::vector<FileSource> sources;
    for (const QString& path : std::as_const(paths)) {
        sources.push_back({toPath(path)});
    }
    if (sources.empty()) {
        sources.push_back({toPath(tr("Pasted text %1").arg(++m_pasteCount)), Bytes(text.toStdString())});
    }
    open(sources);
}

void FileIntake::open(std::vector<FileSource> sources, OpeningCause cause) {
    const auto isSource = [](const FileSource& source) { return isCudaSource(source.path); };
    for (const FileSource& source : sources) {
        if (isSource(source)) {
            emit cudaSourceOpened(source.path);
        }
    }
    std::erase_if(sources, isSource);
    if (!sources.empty()) {
        m_queued.emplace_back(std::move(sources), cause);
    }
    readQueued();
}

void FileIntake::readQueued() {
    if (m_task->isRunning() || m_queued.empty()) {
        return;
    }
    const auto next = std::move(m_queued.front());
    m_queued.pop_front();
    m_task->start(tr("Opening %1").arg(sourcesName(next.first)),
                  [this, next, context = m_context()](const Task::Control& control) -> Continuation {
                      return [this, files = makeFreedInBackground<const IncomingFiles>(next.first, next.second, context,
                                                                                       control)] {
                          if (files->cause != OpeningCause::Restart) {
                              remember(files->readSources);
                          }
                          emit opened(*files);
                      };
                  });
}

void FileIntake::remember(const std::vector<FileSource>& sources) {
    QStringList newest;
    for (auto source = sources.rbegin(); source != sources.rend() && newest.size() < mostRecentFiles; ++source) {
        if (!source->contents) {
            newest << pathInTree(*source);
        }
    }
    editRecent([newest](const QStringList& earlier) {
        QStringList paths = newest + earlier;
        paths.removeDuplicates();
        return paths.mid(0, mostRecentFiles);
    });
}

void FileIntake::editRecent(const std::function<QStringList(const QStringList&)>& edit) {
    showRecent(edit(m_recent));
    if (m_usesSettings) {
        changeSharedSettings(
            this,
            [edit](QSettings& settings) {
                settings.setValue("recentFiles", edit(settings.value("recentFiles").toStringList()));
            },
            [](const QString&) {});
    }
}

void FileIntake::showRecent(const QStringList& paths) {
    m_recent = paths.mid(0, mostRecentFiles);
    for (QAction* action : m_recentMenu->actions()) {
        m_recentMenu->removeAction(action);
        action->deleteLater();
    }
    for (const QString& path : std::as_const(m_recent)) {
        m_recentMenu->addAction(withoutMnemonic(qs(singleLine(path.toStdString()))), this,
                                [this, path] { open({{toPath(path)}}); });
    }
    m_recentMenu->addSeparator();
    m_recentMenu->addAction(tr("&Clear List"), this,
                            [this] { editRecent([](const QStringList&) { return QStringList(); }); });
    m_recentMenu->setEnabled(!m_recent.isEmpty());
}

} // namespace warpfit::ui
