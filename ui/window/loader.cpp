#include "ui/window/loader.hpp"

#include "ui/common/background.hpp"
#include "ui/common/qt_text.hpp"
#include "warpfit/support/error.hpp"

namespace warpfit::ui {

Loader::Loader(std::function<LiveGpus()> enumerate, QObject* parent)
    : QObject(parent), m_enumerate(std::move(enumerate)) {}

void Loader::refreshGpus() {
    if (std::exchange(m_askingDriver, true)) {
        return;
    }
    const auto deliver = [this](const LiveGpus& gpus) {
        m_askingDriver = false;
        emit gpusFound(gpus);
        finishOne();
    };
    runInBackground(
        this,
        [deliver, enumerate = m_enumerate]() -> Continuation {
            return [deliver, gpus = enumerate()] { deliver(gpus); };
        },
        [deliver](const QString& message) {
            deliver({.problem = gpuProblem(GpuProblemCause::DriverError, message.toStdString())});
        });
}

void Loader::openFiles(std::vector<std::filesystem::path> paths) {
    ++m_pendingOpens;
    const auto deliver = [this](const std::vector<OpenedFile>& files, const QStringList& errors) {
        --m_pendingOpens;
        emit filesOpened(files, errors);
        finishOne();
    };
    runInBackground(
        this,
        [deliver, paths = std::move(paths)]() -> Continuation {
            std::vector<OpenedFile> files;
            QStringList errors;
            for (const auto& path : paths) {
                try {
                    files.push_back(openFile(path));
                } catch (const Error& error) {
                    errors << qs(error.what());
                }
            }
            return [deliver, files = std::move(files), errors] { deliver(files, errors); };
        },
        [deliver](const QString& message) { deliver({}, {message}); });
}

void Loader::finishOne() {
    if (isIdle()) {
        emit becameIdle();
    }
}

} // namespace warpfit::ui
