#pragma once

#include <QObject>

#include <functional>

namespace warpfit::ui {

/// What to do with a result, back on the GUI thread.
using Continuation = std::function<void()>;

/// Runs `work` on another thread, so it must use only values that it owns. Its continuation, or `onError` with
/// what it threw, runs on the GUI thread unless `context` is gone by then.
void runInBackground(QObject* context, std::function<Continuation()> work, std::function<void(const QString&)> onError);

/// For work that has no result and cannot fail.
void runUnwatched(std::function<void()> work);

/// False if some is still running after the time; a negative time has no limit.
bool waitForBackgroundWork(int milliseconds = -1);

} // namespace warpfit::ui
