#pragma once

#include <QSettings>

#include <functional>

namespace warpfit::ui {

/// Runs `change` off the GUI thread, on the settings as other windows have left them, and saves at once. No other
/// window's change comes between its reading and its writing. `onError` runs unless `context` is gone.
void changeSharedSettings(QObject* context, std::function<void(QSettings&)> change,
                          std::function<void(const QString&)> onError);

} // namespace warpfit::ui
