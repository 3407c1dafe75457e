#pragma once

#include "ui/charts/line_chart.hpp"
#include "ui/pages/live/reading_feed.hpp"

// What the Live page's charts draw.
namespace warpfit::ui {

struct ChartPlan {
    const char* objectName;
    const char* title;
    const char* unit;
    double divisor;
    double leastTop;
    double tick;
    std::vector<Sensor> sensors; ///< Of several GPUs, only the first is drawn for each.
};

std::span<const ChartPlan> chartPlans();

/// `gpus` share the time axis, and `selected` is one of them.
LineChart::Contents liveContents(const ChartPlan& plan, const std::vector<const GpuHistory*>& gpus,
                                 const GpuHistory* selected);

/// What holds the clocks down now.
QString slowdownText(const std::vector<const GpuHistory*>& gpus);

} // namespace warpfit::ui
