#include "ui/charts/chart_axis.hpp"

#include "warpfit/support/numbers.hpp"

#include <QCategoryAxis>
#include <QChart>
#include <QLogValueAxis>

#include <cmath>

namespace warpfit::ui {
namespace {

/// The next round number down: a power of two after one of those, and else 5, 2 or 1 times a power of ten.
double finerInterval(double interval) {
    if (interval > 1 && std::exp2(std::round(std::log2(interval))) == interval) {
        return interval / 2;
    }
    const double power = std::pow(10, std::ceil(std::log10(interval) - 1e-9) - 1);
    if (interval > 5.01 * power) {
        return 5 * power;
    }
    return interval > 2.01 * power ? 2 * power : power;
}

} // namespace

bool ChartAxis::isInKibibytes(Span shown) {
    return shown.length() >= 6 * kibibyte;
}

bool ChartAxis::show(const std::optional<State>& state) {
    if (state ? m_axis != nullptr && *state == m_state : m_axis == nullptr) {
        return false;
    }
    const bool isAnother = !state || m_axis == nullptr || state->scale.kind != m_state.scale.kind ||
                           state->scale.names != m_state.scale.names;
    if (isAnother && m_axis != nullptr) {
        m_chart.removeAxis(m_axis);
        delete std::exchange(m_axis, nullptr);
    }
    if (!state) {
        return true;
    }
    m_state = *state;
    if (isAnother) {
        create();
    }
    m_axis->setLabelsFont(m_state.font);
    m_axis->setLabelsColor(m_state.textColor);
    m_axis->setTitleFont(m_state.font);
    m_axis->setTitleBrush(m_state.textColor);
    m_axis->setTitleText(m_state.hasTitle ? m_state.scale.title : QString());
    m_axis->setGridLinePen(QPen(m_state.gridColor, 1));
    m_axis->setGridLineVisible(m_state.hasGrid);
    setRange();
    if (isAnother) {
        m_chart.addAxis(m_axis, m_side);
    }
    return isAnother;
}

void ChartAxis::create() {
    const Scale& scale = m_state.scale;
    if (scale.kind == Scale::Kind::PowersOfTen) {
        auto* axis = new QLogValueAxis;
        axis->setLabelFormat(QStringLiteral("%g"));
        m_axis = axis;
    } else if (scale.kind == Scale::Kind::Names) {
        auto* axis = new QCategoryAxis;
        axis->setStartValue(scale.whole.least);
        for (int i = 0; i < scale.names.size(); ++i) {
            // Its labels are HTML, and it drops one that equals another.
            axis->append(scale.names[i].toHtmlEscaped() + QStringLiteral("<span id=%1></span>").arg(i),
                         scale.whole.least + i + 1);
        }
        m_axis = axis;
    } else {
        auto* axis = new QValueAxis;
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTickAnchor(0);
        m_axis = axis;
    }
    m_axis->setVisible(scale.kind < Scale::Kind::Lengths);
    m_axis->setLineVisible(false);
    m_axis->setTruncateLabels(false);
}

double ChartAxis::labelled(double value) const {
    if (m_state.scale.kind == Scale::Kind::PowersOfTen) {
        return std::pow(10, value);
    }
    return m_state.scale.kind == Scale::Kind::Bytes && isInKibibytes(m_state.shown) ? value / kibibyte : value;
}

double ChartAxis::tickInterval() const {
    const double length = m_state.shown.length();
    const bool hasLongLabels = labelled(m_state.shown.most) >= 10'000;
    const double labelLines = m_side == Qt::AlignBottom ? 2.8 + (hasLongLabels ? 0.8 : 0) : 1.2;
    double interval = m_state.scale.interval;
    while (m_state.shown != m_state.scale.whole && length / interval < 4) {
        interval = finerInterval(interval);
    }
    while (length / interval > std::max(m_state.lengthLines / labelLines, 2.0)) {
        interval *= 2;
    }
    return labelled(interval);
}

void ChartAxis::setRange() {
    const double least = labelled(m_state.shown.least);
    const double most = labelled(m_state.shown.most);
    if (auto* powers = qobject_cast<QLogValueAxis*>(m_axis)) {
        // Close up, there would be no two powers of ten to read by.
        powers->setBase(m_state.shown.length() < 2 ? 2 : 10);
        powers->setRange(least, most);
    } else if (m_state.scale.kind == Scale::Kind::Names) {
        m_axis->setRange(least, most);
    } else {
        auto* values = qobject_cast<QValueAxis*>(m_axis);
        const double interval = tickInterval();
        // The larger interval goes first, so that the axis never holds a great many ticks in between.
        values->setTickInterval(std::max(interval, values->tickInterval()));
        values->setRange(least, most);
        values->setTickInterval(interval);
        values->setLabelFormat(QStringLiteral("%.") +
                               QString::number(std::max(0, qCeil(-std::log10(interval) - 1e-9))) + u'f');
    }
}

} // namespace warpfit::ui
