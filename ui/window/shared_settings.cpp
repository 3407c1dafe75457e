#include "ui/window/shared_settings.hpp"

#include "ui/support/background.hpp"
#include "warpfit/support/error.hpp"

#include <QDir>
#include <QLockFile>

namespace warpfit::ui {

void changeSharedSettings(QObject* context, std::function<void(QSettings&)> change,
                          std::function<void(const QString&)> onError) {
    const auto work = [change = std::move(change)]() -> Continuation {
        constexpr int mostLockWaitMilliseconds = 2000;
        QSettings settings;
        QDir().mkpath(QFileInfo(settings.fileName()).path());
        // QSettings locks only while it writes. Without this lock, going on still loses less than giving up.
        QLockFile lock(settings.fileName() + QStringLiteral(".changing"));
        lock.tryLock(mostLockWaitMilliseconds);
        settings.sync();
        change(settings);
        settings.sync();
        if (settings.status() == QSettings::AccessError) {
            throw InputError(QObject::tr("cannot write %1").arg(settings.fileName()).toStdString());
        }
        return [] {};
    };
    runInBackground(context, work, std::move(onError), Lane::Settings);
}

} // namespace warpfit::ui
