#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/export/figure.hpp"
#include "ui/state/workbench.hpp"

#include <memory>

namespace warpfit::ui {

/// Names the kernel and device, and gives the launch and its result.
void headWithLaunch(Figure& figure, const Workbench& workbench);

/// One chart at the size of a slide, under its device and launch and over its legend.
std::unique_ptr<QWidget> chartPicture(ChartKind kind, Workbench& workbench, const ChartOptions& options);
/// The same for the blocks on one SM.
std::unique_ptr<QWidget> smPicture(const Workbench& workbench);

} // namespace warpfit::ui
