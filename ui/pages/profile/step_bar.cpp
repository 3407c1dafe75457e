#include "ui/pages/profile/step_bar.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QHelpEvent>
#include <QToolTip>

#include <algorithm>
#include <set>

namespace warpfit::ui {
namespace {

constexpr int laneGapPixels = 3;
constexpr int nameMarginPixels = 5;

QString nameOfPart(const StepPart& part) {
    return qs(partLabel(part) + ' ' + formatDuration(part.ns));
}

QString describePart(const StepPart& part, std::int64_t elapsedNs) {
    constexpr std::size_t longestSiteBytes = 300;
    const double share = static_cast<double>(part.ns) / static_cast<double>(elapsedNs);
    return qs(partLabel(part) + ": " + formatDuration(part.ns) + ", " + shareText(share) + '\n' +
              singleLine(shortened(siteText(part.site), longestSiteBytes)))
        .trimmed();
}

} // namespace

StepBar::StepBar() {
    setObjectName("stepBar");
    setAccessibleName(tr("The parts of a step"));
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void StepBar::setRows(const ProfileRowsPointer& rows) {
    m_steps.clear();
    const auto add = [this](const QString& caption, const std::optional<StepSummary>& steps) {
        if (steps && steps->time.elapsedNs() > 0) {
            m_steps.push_back({caption, steps->time.elapsedNs(), steps->parts});
        }
    };
    if (rows && rows->stepChange() != nullptr) {
        add(tr("Before"), rows->earlierSummary()->steps);
        add(tr("After"), rows->summary()->steps);
        // In one order, so that the eye finds a part in both.
        for (Step& step : m_steps) {
            std::ranges::sort(step.parts, {},
                              [](const StepPart& part) { return std::tuple(part.category, part.kind, part.cause); });
        }
    } else if (rows) {
        add({}, rows->summary()->steps);
    }
    QStringList lines;
    for (const Step& step : m_steps) {
        lines << step.caption;
        for (const StepPart& part : step.parts) {
            lines << describePart(part, step.elapsedNs);
        }
    }
    setAccessibleDescription(lines.join(u'\n').trimmed());
    updateGeometry();
    update();
}

QRect StepBar::laneOf(std::size_t step, int width) const {
    const int left = m_steps.size() > 1 ? inLines(this, 3.5) : 0;
    const int height = inLines(this, 1.6);
    return {left, static_cast<int>(step) * (height + laneGapPixels), width - left, height};
}

std::vector<QRect> StepBar::placesAt(std::size_t step, int width) const {
    const QRect lane = laneOf(step, width);
    const double pixelsPerNs =
        lane.width() / static_cast<double>(std::ranges::max(m_steps, {}, &Step::elapsedNs).elapsedNs);
    std::vector<QRect> places;
    double right = lane.left();
    for (const StepPart& part : m_steps.at(step).parts) {
        const int left = qRound(right);
        right += static_cast<double>(part.ns) * pixelsPerNs;
        places.emplace_back(left, lane.top(), qRound(right) - left, lane.height());
    }
    return places;
}

bool StepBar::hasRoomForName(const StepPart& part, const QRect& place) const {
    return laidOut(nameOfPart(part), font()).size().width() + (2 * nameMarginPixels) <= place.width();
}

QString StepBar::timesOf(const std::string& key) const {
    QStringList times;
    for (const Step& step : m_steps) {
        const auto found = std::ranges::find(step.parts, key, partKey);
        times << (found != step.parts.end() ? qs(formatDuration(found->ns)) : QStringLiteral("0"));
    }
    return times.join(QStringLiteral(" → "));
}

Legend StepBar::legendAt(int width) const {
    std::vector<LegendEntry> entries;
    std::set<std::string> listed;
    for (std::size_t step = 0; step < m_steps.size(); ++step) {
        const std::vector<QRect> places = placesAt(step, width);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const StepPart& part = m_steps[step].parts[i];
            if (!hasRoomForName(part, places[i]) && listed.insert(partKey(part)).second) {
                entries.push_back({qs(partLabel(part)) + u' ' + timesOf(partKey(part)), partColor(part, palette())});
            }
        }
    }
    return {std::move(entries), scaledFont(font(), 0.9), laneOf(0, width).width()};
}

int StepBar::heightForWidth(int width) const {
    return laneOf(m_steps.size(), width).top() + legendAt(width).size().height();
}

QString StepBar::toolTipAt(QPoint position) const {
    for (std::size_t step = 0; step < m_steps.size(); ++step) {
        const std::vector<QRect> places = placesOf(step);
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (!places[i].isEmpty() && places[i].contains(position)) {
                return plainToolTip(describePart(m_steps[step].parts[i], m_steps[step].elapsedNs));
            }
        }
    }
    return {};
}

bool StepBar::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), this);
        return true;
    }
    return QWidget::event(event);
}

void StepBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (std::size_t step = 0; step < m_steps.size(); ++step) {
        const double middle = QRectF(laneOf(step, width())).center().y();
        painter.setPen(palette().color(QPalette::WindowText));
        paintLabel(painter, {0, middle}, Qt::AlignLeft, m_steps[step].caption);
        const std::vector<QRect> places = placesOf(step);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const StepPart& part = m_steps[step].parts[i];
            const QColor color = partColor(part, palette());
            painter.fillRect(places[i].adjusted(0, 0, places[i].width() > 2 ? -1 : 0, 0), color);
            if (hasRoomForName(part, places[i])) {
                painter.setPen(textColorOn(color));
                paintLabel(painter, QPointF(places[i].left() + nameMarginPixels, middle), Qt::AlignLeft,
                           nameOfPart(part));
            }
        }
    }
    legendAt(width()).paint(painter, laneOf(m_steps.size(), width()).topLeft(), palette());
}

} // namespace warpfit::ui
