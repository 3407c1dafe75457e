#include "ui/charts/curve_chart.hpp"

#include "ui/charts/chart_axis.hpp"
#include "ui/state/open_kernel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/report/chart_data.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpfit::ui {
namespace {

// Keeps a line at 100 % clear of the plot's edge.
constexpr double headroomFactor = 1.04;

const Step* stepAt(const std::vector<Step>& steps, int value) {
    const auto found = std::ranges::lower_bound(steps, value, {}, &Step::last);
    return found == steps.end() ? nullptr : &*found;
}

Axis axisOfChart(ChartKind kind) {
    return kind == ChartKind::TensorColumns ? Axis::TensorColumns : static_cast<Axis>(kind);
}

/// A power of two, so that its quarters fall on the lines of the grid. 0 if nothing spills.
int topOfSpillAxis(const Tuning& tuning) {
    int most = 0;
    for (const TuningStep& step : tuning.steps) {
        most = std::max(most, step.spillBytes());
    }
    return most > 0 ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(most))) : 0;
}

} // namespace

CurveChart::CurveChart(ChartKind kind, Workbench& workbench)
    : OccupancyChart(kind, workbench, qs(axisKey(axisOfChart(kind))) + QStringLiteral("Chart")),
      m_axis(axisOfChart(kind)) {}

bool CurveChart::isInBytes() const {
    return isZoomed() && !ChartAxis::isInKibibytes(shownX());
}

bool CurveChart::hasShortTitle() const {
    return width() < inLines(this, m_times.isEmpty() ? 25 : 31);
}

QString CurveChart::title() const {
    const QStringList inputs{tr("block size"), tr("registers"),
                             isInBytes() ? tr("shared memory (bytes)") : tr("shared memory (KiB)"), tr("barriers"),
                             tr("tensor columns")};
    const QString input = showsWarpCounts() ? QStringLiteral("num_warps") : inputs.at(static_cast<int>(m_axis));
    if (hasShortTitle()) {
        return showsWarpCounts() ? input : input.front().toUpper() + input.mid(1);
    }
    if (!m_times.isEmpty()) {
        return (options().curvesShowWarps ? tr("Time and warps by %1") : tr("Time and occupancy % by %1")).arg(input);
    }
    return (options().curvesShowWarps ? tr("Warps by %1") : tr("Occupancy % by %1")).arg(input);
}

LimiterSet CurveChart::shownLimiters() const {
    LimiterSet shown;
    for (const Step& step : m_curves.front().steps) {
        if (step.blocksPerSm > 0) {
            shown.add(step.limiters);
        }
    }
    return shown;
}

bool CurveChart::showsTie() const {
    return std::ranges::any_of(m_curves.front().steps, [](const Step& step) {
        return step.blocksPerSm > 0 && step.limiters.list().size() > 1;
    });
}

std::vector<LegendEntry> CurveChart::timeLegend(const QPalette& palette) const {
    return m_times.legend(palette);
}

std::string CurveChart::dataCsv() const {
    return showsWarpCounts() ? tritonWarpsCsv(workbench().scenarios()) : curveCsv(workbench().scenarios(), m_axis);
}

std::vector<Step> CurveChart::stepsOf(const GpuLimits& limits, const Launch& launch) const {
    return showsWarpCounts() ? sweepTritonWarps(limits, launch) : sweep(limits, launch, m_axis);
}

int CurveChart::valueOf(const Launch& launch) const {
    return showsWarpCounts() ? warpsOf(launch) : axisValue(launch, m_axis);
}

Launch CurveChart::withValue(const Launch& launch, int value) const {
    return showsWarpCounts() ? withTritonWarps(launch, value) : withAxisValue(launch, m_axis, value);
}

QString CurveChart::inputsText(const Launch& launch) const {
    const int value = valueOf(launch);
    if (showsWarpCounts()) {
        return QStringLiteral("num_warps=%1").arg(value);
    }
    const QStringList inputs{qs(formatCount(value, "thread")), qs(formatCount(value, "register")),
                             tr("%1 shared").arg(qs(formatExactBytes(value))), qs(formatCount(value, "barrier")),
                             qs(formatCount(value, "tensor column"))};
    return inputs.at(static_cast<int>(m_axis));
}

double CurveChart::fullHeight() const {
    return options().curvesShowWarps ? m_mostWarps : 100.0;
}

TimeCurve::Projection CurveChart::timeProjection() const {
    return [this](int value, double height) {
        const QPointF point(value, height * fullHeight());
        return shows(point) ? std::optional(positionOf(point.x(), point.y())) : std::nullopt;
    };
}

std::optional<TimedPoint> CurveChart::timedPointAt(QPointF value) const {
    return m_times.pointAt(positionOf(value.x(), value.y()), timeProjection());
}

std::optional<QPointF> CurveChart::positionOfVariant(std::size_t place) const {
    const auto point = std::ranges::find(m_times.points(), place, &TimedPoint::place);
    return point != m_times.points().end() ? timeProjection()(point->value, m_times.heightOf(*point)) : std::nullopt;
}

double CurveChart::xOf(double value) const {
    return showsWarpCounts() ? std::log2(value) + 0.5 : value;
}

double CurveChart::yOf(const Step& step) const {
    return options().curvesShowWarps ? step.warpsPerSm : 100 * step.occupancy;
}

std::pair<QPointF, QPointF> CurveChart::cornersOf(const Step& step) const {
    if (showsWarpCounts()) {
        return {{xOf(step.first) - 0.5, yOf(step)}, {xOf(step.first) + 0.5, yOf(step)}};
    }
    // A step ends on its last value, which puts the cliffs on the round numbers. Barriers are few enough to
    // stand in the middle of their steps.
    const double shift = m_axis == Axis::Barriers ? 0.5 : 0;
    const double start = std::max(step.first - 1 + shift, -shift);
    return {{xOf(start), yOf(step)}, {xOf(step.last + shift), yOf(step)}};
}

QPointF CurveChart::pointOn(const Curve& curve, int value) const {
    const Step* step = stepAt(curve.steps, value);
    return {xOf(value), step != nullptr ? yOf(*step) : 0};
}

QPointF CurveChart::pointOf(const Launch& launch) const {
    // Warp specialisation can give a block a size between two of the steps.
    if (const auto& limits = workbench().analysis().limits; limits && showsWarpCounts()) {
        const Occupancy result = evaluate(*limits, launch);
        return {xOf(valueOf(launch)), yOf({.warpsPerSm = result.warpsPerSm(), .occupancy = result.fraction()})};
    }
    return pointOn(m_curves.front(), valueOf(launch));
}

QPolygonF CurveChart::outlineOf(const std::vector<Step>& steps) const {
    QPolygonF points;
    for (const Step& step : steps) {
        const auto [start, end] = cornersOf(step);
        if (!points.isEmpty() && points.back() == start) {
            points.back() = end;
        } else {
            points << start << end;
        }
    }
    return points;
}

std::vector<QPolygonF> CurveChart::outlines() const {
    std::vector<QPolygonF> all(m_curves.size());
    std::ranges::transform(m_curves, all.begin(), [this](const Curve& curve) { return outlineOf(curve.steps); });
    return all;
}

Scale CurveChart::inputScale() const {
    if (showsWarpCounts()) {
        return warpCountScale();
    }
    const Span whole{0, 1.0 * roundUp(m_range.last, m_range.unit)};
    switch (m_axis) {
    case Axis::Threads: return {whole, 1.0 * m_range.unit, tr("Threads per block"), 16};
    case Axis::Registers: return {whole, 8, tr("Registers per thread"), 8};
    case Axis::Barriers: return {{-0.5, m_range.last + 0.5}, 1, tr("Barriers per block"), 4};
    case Axis::TensorColumns: return {whole, 1.0 * m_range.unit, tr("Tensor columns per block"), 64};
    case Axis::SharedMemory: break;
    }
    return {whole, 8.0 * kibibyte,
            isInBytes() ? tr("Shared memory per block (bytes)") : tr("Shared memory per block (KiB)"), 16,
            Scale::Kind::Bytes};
}

std::shared_ptr<const Tuning> CurveChart::tuning() const {
    return m_axis == Axis::Registers ? workbench().tuning() : nullptr;
}

std::vector<std::pair<int, int>> CurveChart::stages() const {
    constexpr int mostMarkedStages = 8;
    const Kernel* kernel = m_axis == Axis::SharedMemory ? kernelOnBench(workbench()) : nullptr;
    std::vector<std::pair<int, int>> all;
    for (int count = 1; kernel != nullptr && count <= mostMarkedStages; ++count) {
        if (const auto bytes = sharedBytesOfStages(count, *kernel); bytes && *bytes <= m_range.last) {
            all.emplace_back(count, *bytes);
        }
    }
    return all;
}

Plot CurveChart::plot() const {
    Plot plot{.x = inputScale(),
              .y = options().curvesShowWarps ? Scale{{0, m_mostWarps * headroomFactor}, 8, tr("Warps per SM"), 4}
                                             : Scale{{0, 100 * headroomFactor}, 25, tr("Occupancy (%)"), 5}};
    // What was measured leads.
    const QPen stepPen = m_times.isEmpty() ? QPen(palette().color(QPalette::Text), 2) : QPen(mutedText(palette()), 1);
    plot.lines = {{outlineOf(m_upperSteps), QPen(limiterColor(Limiter::TensorMemory), 2, Qt::DashLine)},
                  {outlineOf(m_curves.front().steps), stepPen}};
    for (std::size_t i = 1; i < m_curves.size(); ++i) {
        plot.lines.push_back({outlineOf(m_curves[i].steps), scenarioPen(static_cast<int>(i - 1), palette())});
    }
    if (standsAlone()) {
        plot.legend = legendOf({this}, palette());
    } else if (!hasShortTitle()) {
        // The chart's title says as much.
        plot.x.title.clear();
    } else if (m_axis == Axis::SharedMemory) {
        plot.x.title = isInBytes() ? tr("Bytes per block") : tr("KiB per block");
    }
    if (!m_times.isEmpty()) {
        std::ranges::move(m_times.lines(fullHeight(), plot.x.whole, palette()), std::back_inserter(plot.lines));
        Scale times = m_times.scale();
        times.whole.most *= headroomFactor;
        plot.right = times;
        plot.rightColor = timeColor(palette());
        if (!standsAlone() && !isInFigure()) {
            plot.legend.push_back({times.title, {}, QPen(plot.rightColor, 2)});
        }
    }
    if (const auto tuned = tuning()) {
        plot.rightColor = errorColor(palette());
        if (const int top = topOfSpillAxis(*tuned); top > 0) {
            plot.right = Scale{{0, top * headroomFactor}, std::max(1.0, top / 4.0), tr("Spills (bytes)")};
        }
        plot.legend.push_back(plot.right ? LegendEntry{tr("spill bytes"), errorColor(palette())}
                                         : LegendEntry{tr("no spills at any cap")});
        if (tuned->best() != nullptr) {
            plot.legend.push_back(
                {.text = tr("most warps without spills"), .area = accentColor(palette()), .isDot = true});
        }
    }
    if (!stages().empty()) {
        plot.marginLines.setTop(plot.marginLines.top() + 0.8);
        plot.legend.push_back({tr("≈ num_stages"), {}, QPen(mutedText(palette()), 1, Qt::DashLine)});
    }
    return plot;
}

bool CurveChart::rebuild(const GpuLimits& limits) {
    const Launch& launch = workbench().launch();
    m_range = axisRange(limits, m_axis);
    m_mostWarps = limits.maxWarpsPerSm;
    std::vector<Curve> curves{{stepsOf(limits, launch)}};
    for (const Scenario& pinned : workbench().pinned()) {
        Curve& curve = curves.emplace_back(Curve{.value = valueOf(pinned.launch)});
        if (const auto own = limitsOf(pinned.device)) {
            curve.steps = stepsOf(*own, pinned.launch);
            m_range.last = std::max(m_range.last, axisRange(*own, m_axis).last);
            m_mostWarps = std::max(m_mostWarps, own->maxWarpsPerSm);
        }
    }
    const bool hasUpperEnd = launch.tensorColumns == Launch::unknownColumns && m_axis != Axis::TensorColumns;
    m_upperSteps = hasUpperEnd ? stepsOf(limits, atItsBest(launch)) : std::vector<Step>();
    const bool isAnother = std::exchange(m_curves, curves) != curves;
    const TimeCurve times = showsWarpCounts() ? TimeCurve() : TimeCurve(workbench(), m_axis);
    if (std::exchange(m_times, times) != times || (isAnother && tuning())) {
        // Their marks can lie on the plot's edge.
        redraw();
    }
    // The label of a time gives way to that of the point.
    return isAnother || m_times.currentPoint();
}

void CurveChart::paintStages(QPainter& painter) const {
    const QRectF plot = plotArea();
    painter.setFont(scaledFont(font(), 0.85));
    double freeFrom = 0;
    for (const auto& [count, bytes] : stages()) {
        const double x = positionOf(bytes, 0).x();
        if (x > freeFrom && shows({1.0 * bytes, shownY().least})) {
            painter.setPen(QPen(mutedText(palette()), 1, Qt::DashLine));
            painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()));
            paintLabel(painter, {x, plot.top() - inLines(this, 0.5)}, Qt::AlignHCenter, QString::number(count));
            freeFrom = x + inLines(this, 0.8);
        }
    }
}

void CurveChart::paintAreas(QPainter& painter) const {
    const QColor rangeTint = blend(palette().color(QPalette::Base), limiterColor(Limiter::TensorMemory), 0.1);
    for (const Step& step : m_upperSteps) {
        const auto [start, end] = cornersOf(step);
        painter.fillRect(areaBetween(start, {end.x(), 0}), rangeTint);
    }
    for (const Step& step : m_curves.front().steps) {
        const auto [start, end] = cornersOf(step);
        QRectF area = areaBetween(start, {end.x(), 0});
        // A tint under the curve, and a ribbon along the axis that can show a tie.
        const std::vector<Limiter> tied = step.limiters.list();
        const QColor fill = tied.size() == 1 ? tint(palette(), limiterColor(tied.front())) : tieColor(palette());
        painter.fillRect(area, m_times.isEmpty() ? fill : blend(fill, palette().color(QPalette::Base), 0.45));
        area.setTop(std::max(area.top(), area.bottom() - inLines(this, 0.7)));
        fillByLimiters(painter, area, step.limiters);
    }
}

QRect CurveChart::spillBar(const Tuning& tuning, const TuningStep& step) const {
    const QPointF foot(step.kernel.registers, shownY().least);
    if (step.spillBytes() == 0 || !shows(foot)) {
        return {};
    }
    const double top = fullHeight() * step.spillBytes() / topOfSpillAxis(tuning);
    const QRect line = areaBetween(foot, {foot.x(), top});
    return line.adjusted(-2, line.height() < 2 && top > foot.y() ? -2 : 0, 2, 0);
}

void CurveChart::paintSpills(QPainter& painter, const Tuning& tuning) const {
    for (const TuningStep& step : tuning.steps) {
        painter.fillRect(spillBar(tuning, step), errorColor(palette()));
    }
    if (const TuningStep* best = tuning.best()) {
        // Larger than the launch's dot, which may lie on it.
        paintDot(painter, pointOn(m_curves.front(), best->kernel.registers), accentColor(palette()), 8.5);
    }
}

std::vector<QRectF> CurveChart::placesOfMarks() const {
    std::vector<QRectF> places{
        QRectF(plotArea().bottomLeft(), QSizeF(plotArea().width(), -inLines(this, 0.7))).normalized()};
    const auto addDot = [&](QPointF value) {
        places.push_back(QRectF(-5, -5, 10, 10).translated(positionOf(value.x(), value.y())));
    };
    for (const Curve& curve : std::span(m_curves).subspan(1)) {
        addDot(pointOn(curve, curve.value));
    }
    if (const auto tuned = tuning()) {
        for (const TuningStep& step : tuned->steps) {
            places.emplace_back(spillBar(*tuned, step));
        }
    }
    std::ranges::copy(m_times.placesOfMarks(timeProjection()), std::back_inserter(places));
    return places;
}

void CurveChart::paintTimeLabel(QPainter& painter) const {
    const auto point = m_times.currentPoint();
    if (!point || !positionOfVariant(point->place)) {
        return;
    }
    const QString text = qs(formatDuration(m_times.variantOf(*point).timing.value_or(VariantTiming()).timeNs));
    painter.setFont(scaledFont(font(), 0.88, true));
    std::vector<QRectF> others = placesOfMarks();
    others.push_back(pointLabelBox());
    const QRectF box = placeForLabel({1.0 * point->value, fullHeight() * m_times.heightOf(*point)},
                                     (laidOut(text, painter.font()).size() + QSizeF(8, 2)).toSize(), others);
    const bool differs = m_times.variantOf(*point).output == VariantOutput::Differs;
    paintRounded(painter, box, differs ? errorColor(palette()) : timeColor(palette()), 3);
    painter.setPen(palette().color(QPalette::Base));
    paintLabel(painter, box.center(), Qt::AlignHCenter, text);
}

void CurveChart::paintMarks(QPainter& painter) const {
    if (const auto tuned = tuning()) {
        paintSpills(painter, *tuned);
    }
    paintStages(painter);
    for (std::size_t i = 1; i < m_curves.size(); ++i) {
        if (const Curve& curve = m_curves[i]; !curve.steps.empty()) {
            paintDot(painter, pointOn(curve, curve.value), scenarioPen(static_cast<int>(i - 1), palette()).color(), 5);
        }
    }
    if (m_axis != Axis::TensorColumns || workbench().launch().tensorColumns != Launch::unknownColumns) {
        paintCurrentPoint(painter);
    }
    m_times.paint(painter, timeProjection(), palette());
    paintTimeLabel(painter);
}

int CurveChart::pickedUnit(int usual) const {
    const auto perTwoPixels = static_cast<unsigned>(2 * shownX().length() / plotArea().width());
    return isZoomed() ? std::min(usual, static_cast<int>(std::bit_ceil(perTwoPixels))) : usual;
}

Launch CurveChart::launchAt(Launch base, QPointF value) const {
    if (showsWarpCounts()) {
        return withWarpCountAt(base, value.x());
    }
    if (const auto point = timedPointAt(value)) {
        return m_times.launchOf(*point).value_or(base);
    }
    int picked = qRound(value.x());
    if (m_axis == Axis::Threads) {
        const int unit = shownX().length() > 4 * threadsPerWarp ? threadsPerWarp : 1;
        picked = std::max(1, qRound(value.x() / unit)) * unit;
    } else if (m_axis == Axis::SharedMemory) {
        const int unit = pickedUnit(static_cast<int>(kibibyte));
        picked = qRound(value.x() / unit) * unit;
    } else if (m_axis == Axis::TensorColumns) {
        picked = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(picked, fewestTensorColumns))));
    }
    return withAxisValue(base, m_axis, std::clamp(picked, m_range.first, m_range.last));
}

void CurveChart::dragTo(QPointF value) {
    const auto point = timedPointAt(value);
    OccupancyChart::dragTo(value);
    if (point) {
        workbench().replays().prefer(point->place);
    }
}

QString CurveChart::readoutAt(QPointF value) const {
    const Launch launch = launchAt(workbench().launch(), value);
    if (const auto point = timedPointAt(value)) {
        return m_times.readoutOf(*point) + u'\n' + readoutFor(launch);
    }
    return (m_times.readoutsAt(valueOf(launch)) << readoutFor(launch)).join(u'\n');
}

QString CurveChart::readoutFor(const Launch& launch) const {
    const int value = valueOf(launch);
    QStringList lines{showsWarpCounts() ? tr("%1, at the same registers").arg(inputsText(launch)) : inputsText(launch),
                      resultText(launch)};
    if (const Step* step = stepAt(m_curves.front().steps, value); step != nullptr && m_axis == Axis::SharedMemory) {
        lines << tr("The same from %1 to %2 bytes").arg(qs(formatCount(step->first)), qs(formatCount(step->last)));
    }
    if (const auto tuned = tuning()) {
        // The steps run downwards, so this is the lowest cap that allows the value.
        const auto step = std::find_if(tuned->steps.rbegin(), tuned->steps.rend(),
                                       [value](const TuningStep& each) { return each.registerCap >= value; });
        if (step != tuned->steps.rend()) {
            lines << tr("Capped at %1 registers, it spills %2 bytes")
                         .arg(step->registerCap.value_or(0))
                         .arg(step->spillBytes());
        }
    }
    const auto& pinned = workbench().pinned();
    for (std::size_t i = 0; i < std::min(pinned.size(), m_curves.size() - 1); ++i) {
        if (const Step* step = stepAt(m_curves[i + 1].steps, value)) {
            lines << tr("%1: %2").arg(qs(singleLine(pinned[i].name)), qs(formatPercent(step->occupancy)));
        }
    }
    return lines.join(u'\n');
}

Launch CurveChart::nudged(QPoint direction) const {
    // From cliff to cliff: the last value of each step is the most that its occupancy allows.
    const int now = valueOf(workbench().launch());
    int next = now;
    for (const Step& step : m_curves.front().steps) {
        if (direction.x() + direction.y() < 0 ? step.last < now : step.last > now && next == now) {
            next = step.last;
        }
    }
    // With no tensor columns, this chart would vanish from under the keys.
    const bool stays = next == now || (m_axis == Axis::TensorColumns && next == 0);
    return stays ? workbench().launch() : withValue(workbench().launch(), next);
}

} // namespace warpfit::ui
