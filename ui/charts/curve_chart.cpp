#include "ui/charts/curve_chart.hpp"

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

} // namespace

CurveChart::CurveChart(ChartKind kind, Workbench& workbench, QWidget* parent)
    : OccupancyChart(kind, workbench, parent),
      m_axis(kind == ChartKind::TensorColumns ? Axis::TensorColumns : static_cast<Axis>(kind)) {
    setObjectName(qs(axisKey(m_axis)) + QStringLiteral("Chart"));
}

QString CurveChart::title() const {
    const QStringList inputs{tr("block size"), tr("registers"), tr("shared memory (KiB)"), tr("barriers"),
                             tr("tensor columns")};
    const QString input = showsWarpCounts() ? QStringLiteral("num_warps") : inputs.at(static_cast<int>(m_axis));
    if (width() < inLines(this, 20)) {
        return showsWarpCounts() ? input : input.front().toUpper() + input.mid(1);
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

double CurveChart::xOf(double value) const {
    if (showsWarpCounts()) {
        return std::log2(value) + 0.5;
    }
    return m_axis == Axis::SharedMemory ? value / kibibyte : value;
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

CurveChart::Scale CurveChart::inputScale() const {
    if (showsWarpCounts()) {
        return warpCountScale();
    }
    const QString title =
        QStringList{tr("Threads per block"), tr("Registers per thread"), tr("Shared memory per block (KiB)"),
                    tr("Barriers per block"), tr("Tensor columns per block")}
            .at(static_cast<int>(m_axis));
    if (m_axis == Axis::Barriers) {
        return {-0.5, m_range.last + 0.5, 1, title};
    }
    const bool ticksOnUnits = m_axis == Axis::Threads || m_axis == Axis::TensorColumns;
    return {0, xOf(roundUp(m_range.last, m_range.unit)), ticksOnUnits ? m_range.unit : 8.0, title};
}

bool CurveChart::rebuild(const GpuLimits& limits) {
    const Launch& launch = workbench().launch();
    m_range = axisRange(limits, m_axis);
    int mostWarps = limits.maxWarpsPerSm;
    std::vector<Curve> curves{{stepsOf(limits, launch)}};
    for (const Scenario& pinned : workbench().pinned()) {
        Curve& curve = curves.emplace_back(Curve{.value = valueOf(pinned.launch)});
        if (const auto own = limitsOf(pinned.device)) {
            curve.steps = stepsOf(*own, pinned.launch);
            m_range.last = std::max(m_range.last, axisRange(*own, m_axis).last);
            mostWarps = std::max(mostWarps, own->maxWarpsPerSm);
        }
    }
    const bool hasUpperEnd = launch.tensorColumns == Launch::unknownColumns && m_axis != Axis::TensorColumns;
    m_upperSteps = hasUpperEnd ? stepsOf(limits, atItsBest(launch)) : std::vector<Step>();
    setScales(inputScale(), options().curvesShowWarps ? Scale{0, mostWarps * headroomFactor, 8, tr("Warps per SM")}
                                                      : Scale{0, 100 * headroomFactor, 25, tr("Occupancy (%)")});
    const bool hasExtras = hasUpperEnd || workbench().tuning() || isTritonOnBench(workbench());
    const bool hadExtras = std::exchange(m_hadExtras, hasExtras);
    return std::exchange(m_curves, curves) != curves || hasExtras || hadExtras;
}

void CurveChart::paintSteps(QPainter& painter, const std::vector<Step>& steps, const QPen& pen) const {
    // Rectangles fill many times faster than a wide line is stroked.
    const QPolygonF corners = outlineOf(steps);
    const QList<qreal> dashes = pen.style() == Qt::SolidLine ? QList<qreal>{1e4, 0} : pen.dashPattern();
    qsizetype dash = 0;
    int dashLeft = qRound(2 * dashes.front());
    for (qsizetype i = 1; i < corners.size(); ++i) {
        QPoint from = positionOf(corners[i - 1].x(), corners[i - 1].y()).toPoint();
        const QPoint to = positionOf(corners[i].x(), corners[i].y()).toPoint();
        while (from != to) {
            const QPoint step(std::clamp(to.x() - from.x(), -dashLeft, dashLeft),
                              std::clamp(to.y() - from.y(), -dashLeft, dashLeft));
            if (dash % 2 == 0) {
                painter.fillRect(QRect::span(from, from + step).adjusted(-1, -1, 0, 0), pen.color());
            }
            from += step;
            if (dashLeft -= step.manhattanLength(); dashLeft <= 0) {
                dash = (dash + 1) % dashes.size();
                dashLeft = std::max(1, qRound(2 * dashes[dash]) + (dash % 2 == 0 ? -2 : 2));
            }
        }
    }
}

void CurveChart::paintStages(QPainter& painter) const {
    const Kernel* kernel = kernelOnBench(workbench());
    if (kernel == nullptr) {
        return;
    }
    constexpr int mostMarkedStages = 8;
    const QRectF plot = plotArea();
    painter.setFont(scaledFont(font(), 0.85));
    double freeFrom = plot.left();
    for (int stages = 1; stages <= mostMarkedStages; ++stages) {
        const auto bytes = sharedBytesOfStages(stages, *kernel);
        if (!bytes || *bytes > m_range.last) {
            continue;
        }
        const double x = positionOf(xOf(*bytes), 0).x();
        const bool isFirst = freeFrom == plot.left();
        const QString label = isFirst ? tr("≈ num_stages %1").arg(stages) : QString::number(stages);
        const double labelWidth = painter.fontMetrics().horizontalAdvance(label) + 4;
        if (x - labelWidth > freeFrom) {
            painter.setPen(QPen(mutedText(palette()), 1, Qt::DashLine));
            painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()));
            painter.drawText(QRectF(x - labelWidth, plot.top() + 4, labelWidth, inLines(this, 1)), label);
            freeFrom = x;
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
        painter.fillRect(area, tied.size() == 1 ? tint(palette(), limiterColor(tied.front())) : tieColor(palette()));
        area.setTop(std::max(area.top(), area.bottom() - inLines(this, 0.7)));
        fillByLimiters(painter, area, step.limiters);
    }
}

void CurveChart::paintSpills(QPainter& painter, const Tuning& tuning) const {
    int mostBytes = 1;
    for (const TuningStep& step : tuning.steps) {
        mostBytes = std::max(mostBytes, step.spillBytes());
    }
    const QColor color = errorColor(palette());
    painter.setFont(scaledFont(font(), 0.85));
    for (const TuningStep& step : tuning.steps) {
        // The bars have a scale of their own, which the caption gives.
        const QPointF foot = positionOf(step.kernel.registers, 0);
        const double barHeight = 0.8 * plotArea().height() * step.spillBytes() / mostBytes;
        painter.fillRect(QRectF(foot.x() - 2, foot.y(), 4, -std::max(barHeight, step.spillBytes() > 0 ? 3.0 : 0)),
                         color);
    }
    const QRectF captions = plotArea().adjusted(0, 2, -4, 0);
    painter.setPen(color);
    painter.drawText(captions, Qt::AlignRight | Qt::AlignTop,
                     mostBytes > 1 ? tr("▮ spills, up to %1 B").arg(qs(formatCount(mostBytes))) : tr("no cap spills"));
    if (const TuningStep* best = tuning.best()) {
        const QPointF at = pointOn(m_curves.front(), best->kernel.registers);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().color(QPalette::Active, QPalette::Link), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(positionOf(at.x(), at.y()), 9, 9);
        painter.drawText(captions.translated(0, inLines(this, 1)), Qt::AlignRight | Qt::AlignTop,
                         tr("◯ best without spills"));
    }
}

void CurveChart::paintPinnedPoint(QPainter& painter, std::size_t index) const {
    const Curve& curve = m_curves.at(index + 1);
    const Step* step = stepAt(curve.steps, curve.value);
    const QPointF point = pointOn(curve, curve.value);
    const QColor color = scenarioPen(static_cast<int>(index), palette()).color();
    if (!curve.steps.empty()) {
        paintDot(painter, point, color, 5);
    }
    if (step != nullptr && hasAxisTitles() && curve.value != valueOf(workbench().launch())) {
        painter.setFont(scaledFont(font(), 0.88, true));
        painter.setPen(color);
        paintLabel(painter, positionOf(point.x(), point.y()) + QPointF(6, -inLines(this, 0.7)), Qt::AlignLeft,
                   tr("%1: %2 (%3)")
                       .arg(inputsText(workbench().pinned().at(index).launch), qs(formatPercent(step->occupancy)),
                            qs(formatCount(step->blocksPerSm, "block"))));
    }
}

void CurveChart::paintMarks(QPainter& painter) const {
    paintSteps(painter, m_upperSteps, QPen(limiterColor(Limiter::TensorMemory), 2, Qt::DashLine));
    paintSteps(painter, m_curves.front().steps, QPen(palette().color(QPalette::Text)));
    for (std::size_t i = 1; i < m_curves.size(); ++i) {
        paintSteps(painter, m_curves[i].steps, scenarioPen(static_cast<int>(i - 1), palette()));
    }
    if (const auto tuning = workbench().tuning(); tuning && m_axis == Axis::Registers) {
        paintSpills(painter, *tuning);
    }
    if (m_axis == Axis::SharedMemory) {
        paintStages(painter);
    }
    for (std::size_t i = 1; i < m_curves.size(); ++i) {
        paintPinnedPoint(painter, i - 1);
    }
    if (m_axis != Axis::TensorColumns || workbench().launch().tensorColumns != Launch::unknownColumns) {
        paintCurrentPoint(painter);
    }
}

Launch CurveChart::launchAt(Launch base, QPointF value) const {
    if (showsWarpCounts()) {
        return withWarpCountAt(base, value.x());
    }
    int picked = qRound(value.x());
    if (m_axis == Axis::Threads) {
        picked = std::max(1, qRound(value.x() / threadsPerWarp)) * threadsPerWarp;
    } else if (m_axis == Axis::SharedMemory) {
        picked *= static_cast<int>(kibibyte);
    } else if (m_axis == Axis::TensorColumns) {
        picked = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(picked, fewestTensorColumns))));
    }
    return withAxisValue(base, m_axis, std::clamp(picked, m_range.first, m_range.last));
}

QString CurveChart::readoutFor(const Launch& launch) const {
    const int value = valueOf(launch);
    QStringList lines{showsWarpCounts() ? tr("%1, at the same registers").arg(inputsText(launch)) : inputsText(launch),
                      resultText(launch)};
    if (const auto tuning = workbench().tuning(); tuning && m_axis == Axis::Registers) {
        // The steps run downwards, so this is the lowest cap that allows the value.
        const auto step = std::find_if(tuning->steps.rbegin(), tuning->steps.rend(),
                                       [value](const TuningStep& each) { return each.registerCap >= value; });
        if (step != tuning->steps.rend()) {
            lines << tr("Capped at %1: %2 spill bytes").arg(step->registerCap.value_or(0)).arg(step->spillBytes());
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
