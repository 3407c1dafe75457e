#pragma once

#include <QWidget>

namespace warpfit::ui {

/// Makes SIGTERM, SIGINT and SIGHUP close the window and end the event loop. A second SIGINT ends the program outright.
void closeOnQuitSignals(QWidget& window);

} // namespace warpfit::ui
