#pragma once

#include "ui/state/workbench.hpp"

class QMainWindow;

// The window as it was left. Whatever is missing or damaged in the settings keeps its default.
namespace warpfit::ui {

/// Saves the work but for the pins, and every named splitter, tab widget, header and checkable action,
/// and each named combo box with the property "isRemembered".
void saveSession(const QMainWindow& window, const Workbench& workbench);

bool hasEarlierSession();

/// A GPU that was live comes back as a saved copy, until the driver answers.
void restoreSession(QMainWindow& window, Workbench& workbench);

} // namespace warpfit::ui
