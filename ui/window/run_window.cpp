#include "ui/window/run_window.hpp"

#include "ui/export/figure.hpp"
#include "ui/support/background.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/quit_signals.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"

#include <QApplication>
#include <QIcon>
#include <QScreen>

namespace warpfit::ui {
namespace {

void setUpApplication() {
    QApplication::setOrganizationName(QStringLiteral("Warpfit"));
    QApplication::setApplicationName(QStringLiteral("Warpfit"));
    QApplication::setApplicationVersion(QStringLiteral(WARPFIT_VERSION));
    QApplication::setDesktopFileName(QStringLiteral("org.warpfit.Warpfit"));
    QApplication::setWindowIcon(QIcon(QStringLiteral(":/warpfit.svg")));
    outlineDarkControls();
    // The window's words and numbers are English, whatever the system's locale.
    QLocale::setDefault(QLocale::c());
}

/// Leaves room for the frame, whose size is not known yet.
void fitToScreen(QWidget& window) {
    const QSize room = window.screen()->availableSize() - QSize(16, 48);
    if (window.size().boundedTo(room) != window.size()) {
        window.resize(window.size().boundedTo(room));
        window.setWindowState(Qt::WindowMaximized);
    }
}

} // namespace

int runWindow(WindowRequest request, char* programName) {
    // Without one, Qt would abort.
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
        throw InputError("there is no display; use --screenshot FILE.png, or warpfit-cli");
    }
    int argumentCount = 1;
    const QApplication application(argumentCount, &programName);
    setUpApplication();
    const bool hasOwnSize = request.size.has_value();
    request.greetsNewcomer = request.files.empty() && !request.namesDevice() && !request.page &&
                             request.givenInputs.empty() && request.comparedDevices.empty();
    auto window = std::make_unique<MainWindow>(std::move(request));
    if (!hasOwnSize) {
        fitToScreen(*window);
    }
    closeOnQuitSignals(*window);
    window->show();
    QApplication::exec();
    const QStringList failures = window->finishSaving();
    window.reset();
    for (const QString& failure : failures) {
        QTextStream(stderr) << "warpfit: " << failure << Qt::endl;
    }
    constexpr int cannotWriteStatus = 2;
    const int status = failures.isEmpty() ? EXIT_SUCCESS : cannotWriteStatus;
    // Stopped work gets a moment to remove its temporary files. A stuck read or driver call is left behind.
    constexpr int graceMilliseconds = 200;
    if (!waitForBackgroundWork(graceMilliseconds)) {
        std::_Exit(status);
    }
    return status;
}

void saveScreenshot(WindowRequest request, const std::optional<FigureRequest>& figure,
                    const std::filesystem::path& path, char* programName) {
    const PictureFormat format = pictureFormatOf(path);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // The offscreen platform warns of window features that a picture does not need.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
        if (type == QtCriticalMsg || type == QtFatalMsg) {
            QTextStream(stderr) << message << '\n';
        }
    });
    int argumentCount = 1;
    const QApplication application(argumentCount, &programName);
    setUpApplication();
    request.usesSettings = false;
    MainWindow window(std::move(request));
    QObject::connect(&window, &MainWindow::settled, &application, [] { QApplication::exit(); }, Qt::QueuedConnection);
    window.show();
    QApplication::exec();
    window.rethrowRequestError();
    if (!figure) {
        writeFile(path, renderPicture(window, format));
        return;
    }
    // The page that this brings to the front may have work to do.
    std::ignore = window.subjectNamed(figure->name);
    if (!window.isSettled()) {
        QApplication::exec();
    }
    settleLayouts();
    const Subject subject = window.subjectNamed(figure->name);
    if (!subject.isOffered) {
        throw InputError("--figure: " + subject.name.toStdString() +
                         " has nothing to show for these files and options");
    }
    const auto made = Figure::of(subject, figure->style);
    writeFile(path, renderPicture(*made, format, made->paper()));
}

} // namespace warpfit::ui
