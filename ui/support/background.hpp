#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace warpfit::ui {

/// What to do with a result, back on the GUI thread.
using Continuation = std::function<void()>;

/// Work in one lane never holds up another's.
enum class Lane : std::uint8_t {
    Reading, ///< It is abandoned on quitting.
    Saving,
    Settings, ///< One job at a time, in order.
};

/// In a lane. Further work waits for one of these to end.
inline constexpr int mostBackgroundJobs = 16;

/// Runs `work` on another thread, so it must use only values that it owns. Its continuation, or `onError` with
/// what it threw, runs on the GUI thread unless `context` is gone by then.
void runInBackground(QObject* context, std::function<Continuation()> work, std::function<void(const QString&)> onError,
                     Lane lane = Lane::Reading);

/// For work that has no result and cannot fail.
void runUnwatched(std::function<void()> work, Lane lane = Lane::Reading);

void freeInBackground(std::function<void()> destroy);

/// As std::make_shared, for what is slow to destroy: whoever lets go of it last, a background thread does that.
template <typename T, typename... Arguments>
std::shared_ptr<T> makeFreedInBackground(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...),
            [](T* value) { freeInBackground([value] { delete value; }); }};
}

/// Waits for the lanes that quitting must not cut short.
void waitForSaving();

/// Also waits for saving. False if reading still goes on after the time; a negative time has no limit.
bool waitForBackgroundWork(int milliseconds = -1);

} // namespace warpfit::ui
