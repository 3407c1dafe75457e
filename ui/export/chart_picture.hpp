#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/workbench.hpp"

#include <QWidget>

#include <memory>

namespace warpfit::ui {

/// One chart at the size of a slide, under its device and launch and over its legend. It never reaches the screen.
std::unique_ptr<QWidget> chartPicture(ChartKind kind, Workbench& workbench, const ChartOptions& options);

} // namespace warpfit::ui
