#include "tests/support/window_driver.hpp"

#include "ui/support/background.hpp"
#include "ui/widgets/banner.hpp"

#include "tests/support/drag_point.hpp"
#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAbstractItemView>
#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QXmlStreamReader>
#include <sys/stat.h>

namespace warpfit::test {
namespace {

void collectRows(const QAbstractItemModel& model, const QModelIndex& parent, QStringList& rows) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
        QStringList cells;
        for (int column = 0; column < model.columnCount(parent); ++column) {
            cells << model.index(row, column, parent).data().toString();
        }
        rows << cells.join('|');
        collectRows(model, model.index(row, 0, parent), rows);
    }
}

void waitFor(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, 120'000)) {
        qFatal("the window never got there");
    }
}

} // namespace

ui::WindowRequest offline() {
    return {.usesSettings = false,
            .enumerate = [] { return LiveGpus{.problem = gpuProblem(GpuProblemCause::NoLibrary)}; }};
}

void finishBackgroundWork() {
    ui::waitForBackgroundWork();
    QCoreApplication::sendPostedEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    ui::waitForBackgroundWork();
}

BackgroundGate::BackgroundGate() {
    const auto taken = std::make_shared<QSemaphore>();
    for (int job = 0; job < ui::mostBackgroundJobs; ++job) {
        ui::runUnwatched([taken, passes = m_passes] {
            taken->release();
            passes->acquire();
        });
    }
    taken->acquire(ui::mostBackgroundJobs);
}

BackgroundGate::~BackgroundGate() {
    m_passes->release(ui::mostBackgroundJobs);
}

std::filesystem::path makePipe(const std::filesystem::path& path) {
    if (mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0) {
        qFatal("cannot make the pipe %s", path.c_str());
    }
    return path;
}

QString wordsOfSvg(const std::string& svg) {
    QXmlStreamReader reader(QByteArray::fromStdString(svg));
    reader.readNextStartElement();
    const QString words = reader.readElementText(QXmlStreamReader::IncludeChildElements);
    return reader.hasError() ? reader.errorString() : words;
}

WindowDriver::WindowDriver(ui::WindowRequest request) : m_window(std::move(request)) {
    for (auto* model : m_window.findChildren<QAbstractItemModel*>()) {
        if (QByteArray(model->metaObject()->className()).startsWith("warpfit")) {
            new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::QtTest, model);
        }
    }
    m_window.show();
    waitFor([this] { return m_window.isActiveWindow(); });
    waitUntilSettled();
}

void WindowDriver::waitUntilSettled() const {
    waitFor([this] { return m_window.isSettled(); });
}

void WindowDriver::openKernel(const Kernel& kernel, const std::optional<Device>& device,
                              const KernelRunPointer& run) const {
    workbench().openKernel({kernel, run, device.value_or(workbench().device()), launchOf(kernel, {}, run.get())},
                           {.sources = {{kernel.file}}});
}

QString WindowDriver::text(const QString& name) const {
    const QWidget* widget = find(name);
    const auto* banner = qobject_cast<const ui::Banner*>(widget);
    return banner != nullptr ? banner->text() : widget->property("text").toString();
}

void WindowDriver::type(const QString& name, const QString& text) {
    QWidget* widget = find(name);
    widget->setFocus();
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(widget, Qt::Key_Delete);
    QTest::keyClicks(widget, text);
}

void WindowDriver::typeAndEnter(const QString& name, const QString& text) {
    type(name, text);
    QTest::keyClick(find(name), Qt::Key_Return);
    QCoreApplication::processEvents();
}

void WindowDriver::click(const QString& name) const {
    QTest::mouseClick(find(name), Qt::LeftButton);
    QCoreApplication::processEvents();
}

void WindowDriver::clickButton(const QString& text) const {
    QCoreApplication::processEvents();
    for (auto* button : m_window.findChildren<QAbstractButton*>()) {
        // Newer Qt leaves the dots off a tool button.
        if (button->isVisible() && !button->parent()->inherits("QToolBar") &&
            button->text().remove('&').remove("…") == QString(text).remove("…")) {
            QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
            QCoreApplication::processEvents();
            return;
        }
    }
    qFatal("no button says %s", qPrintable(text));
}

void WindowDriver::clickRow(const QString& viewName, const QString& text) const {
    auto* view = find<QAbstractItemView>(viewName);
    const auto found = view->model()->match(view->model()->index(0, 0), Qt::DisplayRole, text, 1,
                                            Qt::MatchExactly | Qt::MatchRecursive);
    if (found.isEmpty()) {
        qFatal("no row says %s", qPrintable(text));
    }
    view->scrollTo(found.front());
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(found.front()).center());
}

void WindowDriver::press(const QString& shortcut) {
    const QKeyCombination keys = QKeySequence(shortcut)[0];
    QWidget* focus = QApplication::focusWidget();
    QTest::keyClick(focus != nullptr ? focus : &m_window, keys.key(), keys.keyboardModifiers());
    QCoreApplication::processEvents();
}

void WindowDriver::openPanel(const QString& text) const {
    for (const auto* question : find("occupancy")->findChildren<QAbstractButton*>()) {
        if (question->accessibleDescription().split(", ").contains(text) && !question->isChecked()) {
            clickButton(question->text());
        }
    }
    clickButton(text);
}

void WindowDriver::scroll(QWidget* widget, QPoint place, int notches) const {
    QWheelEvent turn(widget->mapTo(&m_window, place), widget->mapToGlobal(place), {},
                     {0, notches * QWheelEvent::DefaultDeltasPerStep}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(m_window.windowHandle(), &turn);
}

void WindowDriver::exportPicture(const std::filesystem::path& path) {
    if (const auto* dialog = m_window.findChild<QDialog*>("exportDialog"); dialog == nullptr || dialog->isHidden()) {
        press("Ctrl+E");
    }
    clickButton("Save…");
    chooseFile(path);
}

void WindowDriver::drag(QWidget* widget, const QList<QPoint>& path, Qt::KeyboardModifiers keys) const {
    // Through the window, as the platform sends them, so that the application knows the buttons' state.
    QWindow* handle = m_window.windowHandle();
    // Asked first, since the widget may be gone before the drag ends.
    const QPoint origin = widget->mapTo(&m_window, QPoint());
    QTest::mousePress(handle, Qt::LeftButton, keys, origin + path.front());
    for (const QPoint point : path) {
        QTest::mouseMove(handle, origin + point);
    }
    QTest::mouseRelease(handle, Qt::LeftButton, keys, origin + path.back());
}

void WindowDriver::fillInFileDialog(const std::filesystem::path& path, const QString& filter) {
    auto* dialog = m_window.findChild<QFileDialog*>();
    if (!filter.isEmpty()) {
        dialog->selectNameFilter(filter);
    }
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(asQString(path.string()));
    QTest::keyClick(name, Qt::Key_Return);
}

void WindowDriver::chooseFile(const std::filesystem::path& path, const QString& filter) {
    fillInFileDialog(path, filter);
    ui::waitForBackgroundWork();
    waitFor([this] { return m_window.findChild<QFileDialog*>() == nullptr; });
    m_window.activateWindow();
    waitFor([this] { return m_window.isActiveWindow() && m_window.isSettled(); });
}

void WindowDriver::startDrop(const std::vector<std::filesystem::path>& paths) {
    QList<QUrl> urls;
    for (const auto& path : paths) {
        urls << QUrl::fromLocalFile(asQString(path.string()));
    }
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter(DragPoint(9, 9), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop(QPointF(9, 9), Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&m_window, &enter);
    QCoreApplication::sendEvent(&m_window, &drop);
}

void WindowDriver::dropFiles(const std::vector<std::filesystem::path>& paths) {
    startDrop(paths);
    waitUntilSettled();
}

QStringList WindowDriver::rows(const QString& viewName) const {
    QStringList all;
    collectRows(*find<QAbstractItemView>(viewName)->model(), {}, all);
    return all;
}

} // namespace warpfit::test
