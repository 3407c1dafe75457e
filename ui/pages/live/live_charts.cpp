#include "ui/pages/live/live_charts.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/device/health.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit::ui {
namespace {

using TimePoint = std::chrono::system_clock::time_point;

constexpr double periodSeconds = ReadingFeed::periodMilliseconds / 1e3;
constexpr double longestStepSeconds = 2.5 * periodSeconds;
constexpr double minuteSeconds = 60;

/// Negative; absent for a reading that is too old, or from before the clock was set back.
std::optional<double> secondsFrom(TimePoint latest, const Reading& reading) {
    const double age = std::chrono::duration<double>(latest - reading.time).count();
    return age >= 0 && age <= ReadingFeed::mostReadings * periodSeconds ? std::optional(-age) : std::nullopt;
}

LineChart::Line lineOfSensor(const ChartPlan& plan, Sensor sensor, const GpuHistory& gpu, TimePoint latest) {
    LineChart::Line line{.name = qs(infoOf(sensor).label),
                         .isLimit = sensor == Sensor::MemoryTotal || sensor == Sensor::PowerLimit};
    for (const Reading& reading : gpu.readings) {
        if (const auto value = reading[sensor].value, x = secondsFrom(latest, reading); value && x) {
            line.points << QPointF(*x, *value / plan.divisor);
        }
    }
    const Sensed<double> last =
        gpu.readings.empty() ? Sensed<double>{std::nullopt, Absence::Failed} : gpu.readings.back()[sensor];
    const QString absent = last.absence == Absence::Unsupported ? QObject::tr("not supported") : QObject::tr("unknown");
    line.legendValue = last.value ? qs(formatDecimal(*last.value / plan.divisor, plan.divisor > 1 ? 1 : 0)) : absent;
    return line;
}

/// Overheating and the power brake set the general bit too, and overheating the milder one for heat.
std::uint64_t withoutImpliedReasons(std::uint64_t mask) {
    if ((mask & (hardwareThermalBit | powerBrakeBit)) != 0) {
        mask &= ~hardwareSlowdownBit;
    }
    return (mask & hardwareThermalBit) != 0 ? mask & ~softwareThermalBit : mask;
}

/// One for each reason, over the times when it held any GPU down.
std::vector<LineChart::Band> slowdownBands(const std::vector<const GpuHistory*>& gpus, TimePoint latest) {
    const auto reasons = std::to_array<std::pair<std::uint64_t, QString>>({
        {softwareThermalBit | hardwareThermalBit, QObject::tr("heat")},
        {powerBrakeBit | hardwareSlowdownBit, QObject::tr("hardware slowdown")},
        {powerCapBit, QObject::tr("power limit")},
    });
    std::vector<LineChart::Band> bands;
    for (const auto& [bits, words] : reasons) {
        LineChart::Band band{.isProblem = bits != powerCapBit};
        std::set<int> numbers;
        for (const GpuHistory* gpu : gpus) {
            for (const Reading& reading : gpu->readings) {
                const std::uint64_t mask = withoutImpliedReasons(reading.throttleMask.value.value_or(0));
                if (const auto x = secondsFrom(latest, reading); x && (mask & bits) != 0) {
                    band.spans.push_back({*x - periodSeconds, *x});
                    numbers.insert(gpu->number());
                }
            }
        }
        if (!numbers.empty()) {
            band.name =
                gpus.size() == 1
                    ? words
                    : QStringLiteral("%1: %2").arg(qs(gpusInWords(std::vector(numbers.begin(), numbers.end()))), words);
            bands.push_back(std::move(band));
        }
    }
    return bands;
}

} // namespace

std::span<const ChartPlan> chartPlans() {
    using enum Sensor;
    static const std::vector<ChartPlan> plans{
        {"utilizationChart", "Utilisation", "%", 1, 100, 25, {GpuUtilization, MemoryUtilization}},
        {"memory_usedChart", "Memory", "GiB", 1024, 1, 1, {MemoryUsed, MemoryTotal}},
        {"clockChart", "Clocks", "MHz", 1, 1000, 250, {SmClock, MemoryClock}},
        {"powerChart", "Power", "W", 1, 10, 25, {Power, PowerLimit}},
        {"temperatureChart", "Temperature", "°C", 1, 100, 25, {Temperature}}};
    return plans;
}

LineChart::Contents liveContents(const ChartPlan& plan, const std::vector<const GpuHistory*>& gpus,
                                 const GpuHistory* selected) {
    LineChart::Contents contents{.title = QStringLiteral("%1, %2").arg(qs(plan.title), qs(plan.unit)),
                                 .xTitle = QObject::tr("Seconds before the last reading"),
                                 .xUnit = QStringLiteral("s"),
                                 .yUnit = qs(plan.unit),
                                 .leastX = -minuteSeconds,
                                 .mostX = 0,
                                 .xTick = 15,
                                 .leastTopY = plan.leastTop,
                                 .yTick = plan.tick,
                                 .longestStepX = longestStepSeconds};
    const Reading* last = nullptr;
    for (const GpuHistory* gpu : gpus) {
        if (!gpu->readings.empty() && (last == nullptr || gpu->readings.back().time > last->time)) {
            last = &gpu->readings.back();
        }
    }
    if (last == nullptr) {
        contents.placeholder = QObject::tr("No reading yet");
        return contents;
    }
    if (gpus.size() > 1) {
        for (const GpuHistory* gpu : gpus) {
            LineChart::Line& line =
                contents.lines.emplace_back(lineOfSensor(plan, plan.sensors.front(), *gpu, last->time));
            line.name = QObject::tr("GPU %1").arg(gpu->number());
            line.isThin = gpu != selected;
            line.isInSharedLegend = true;
        }
    }
    for (const Sensor sensor : plan.sensors) {
        if (LineChart::Line line = lineOfSensor(plan, sensor, *selected, last->time);
            gpus.size() == 1 || line.isLimit) {
            contents.lines.push_back(std::move(line));
        }
    }
    for (const LineChart::Line& line : contents.lines) {
        if (!line.points.isEmpty()) {
            contents.leastX =
                std::min(contents.leastX, minuteSeconds * std::floor(line.points.front().x() / minuteSeconds));
        }
    }
    if (std::ranges::all_of(contents.lines, [](const LineChart::Line& line) { return line.points.isEmpty(); })) {
        contents.placeholder = qs(capitalized(absenceText((*last)[plan.sensors.front()].absence)));
    }
    if (plan.sensors.front() == Sensor::SmClock) {
        contents.bands = slowdownBands(gpus, last->time);
        contents.title = gpus.size() > 1 ? QObject::tr("SM clock, MHz") : contents.title;
    }
    return contents;
}

QString slowdownText(const std::vector<const GpuHistory*>& gpus) {
    std::map<QString, std::vector<int>> gpusByText;
    for (const GpuHistory* gpu : gpus) {
        if (gpu->readings.empty() || !gpu->trouble.isEmpty()) {
            continue;
        }
        const auto& [mask, absence] = gpu->readings.back().throttleMask;
        QString text = QObject::tr("Throttle reasons: %1.").arg(qs(absenceText(absence)));
        if (mask) {
            text = *mask == 0 ? QObject::tr("Nothing holds the clocks down.")
                              : QObject::tr("The clocks are held down by %1.")
                                    .arg(qs(listInWords(throttleReasons(withoutImpliedReasons(*mask)))));
        }
        gpusByText[text].push_back(gpu->number());
    }
    std::multimap<std::size_t, QString> rarestFirst;
    for (const auto& [text, numbers] : gpusByText) {
        rarestFirst.emplace(numbers.size(),
                            gpus.size() == 1 ? text : qs(gpusInWords(numbers)) + QStringLiteral(": ") + text);
    }
    QStringList sentences;
    for (const auto& [count, sentence] : rarestFirst) {
        sentences << sentence;
    }
    return sentences.join(u' ');
}

} // namespace warpfit::ui
