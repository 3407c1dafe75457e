#include "ui/support/background.hpp"

#include <QFutureWatcher>
#include <QtConcurrentRun>
#include <malloc.h>

namespace warpfit::ui {

namespace {

/// Qt paints with its global pool, so a slow driver or file there would stall the window.
QThreadPool& poolOf(Lane lane) {
    static std::array<QThreadPool, 3> pools;
    QThreadPool& pool = pools.at(static_cast<std::size_t>(lane));
    pool.setMaxThreadCount(lane == Lane::Settings ? 1 : mostBackgroundJobs);
    return pool;
}

} // namespace

void freeInBackground(std::function<void()> destroy) {
#ifdef M_MXFAST
    // Otherwise glibc puts off merging the small blocks until a large one is freed, perhaps by the GUI thread.
    [[maybe_unused]] static const int isSet = mallopt(M_MXFAST, 0);
#endif
    runUnwatched(std::move(destroy));
}

void runUnwatched(std::function<void()> work, Lane lane) {
    poolOf(lane).start(std::move(work));
}

void waitForSaving() {
    poolOf(Lane::Saving).waitForDone();
    poolOf(Lane::Settings).waitForDone();
}

bool waitForBackgroundWork(int milliseconds) {
    waitForSaving();
    return poolOf(Lane::Reading).waitForDone(milliseconds);
}

void runInBackground(QObject* context, std::function<Continuation()> work, std::function<void(const QString&)> onError,
                     Lane lane) {
    auto* watcher = new QFutureWatcher<Continuation>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context, [watcher] {
        watcher->deleteLater();
        watcher->result()();
    });
    watcher->setFuture(
        QtConcurrent::run(&poolOf(lane), [work = std::move(work), onError = std::move(onError)]() -> Continuation {
            try {
                return work();
            } catch (const std::exception& error) {
                return [onError, message = QString::fromUtf8(error.what())] { onError(message); };
            }
        }));
}

} // namespace warpfit::ui
