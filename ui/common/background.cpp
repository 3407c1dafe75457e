#include "ui/common/background.hpp"

#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace warpfit::ui {

namespace {

/// Qt paints with its global pool, so a slow driver or file there would stall the window.
QThreadPool& backgroundPool() {
    static QThreadPool pool;
    pool.setMaxThreadCount(mostBackgroundJobs);
    return pool;
}

} // namespace

void runUnwatched(std::function<void()> work) {
    backgroundPool().start(std::move(work));
}

bool waitForBackgroundWork(int milliseconds) {
    return backgroundPool().waitForDone(milliseconds);
}

void runInBackground(QObject* context, std::function<Continuation()> work,
                     std::function<void(const QString&)> onError) {
    auto* watcher = new QFutureWatcher<Continuation>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context, [watcher] {
        watcher->deleteLater();
        watcher->result()();
    });
    watcher->setFuture(
        QtConcurrent::run(&backgroundPool(), [work = std::move(work), onError = std::move(onError)]() -> Continuation {
            try {
                return work();
            } catch (const std::exception& error) {
                return [onError, message = QString::fromUtf8(error.what())] { onError(message); };
            }
        }));
}

} // namespace warpfit::ui
