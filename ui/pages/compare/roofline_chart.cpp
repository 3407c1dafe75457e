#include "ui/pages/compare/roofline_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <cmath>

namespace warpfit::ui {
namespace {

constexpr double tera = 1e12;

QString powerOfTenText(double exponent) {
    return QString::number(std::pow(10, exponent));
}

QPointF pointOnRoof(const Roofline& line, double x) {
    return {x, std::log10(line.peakAt(std::pow(10, x)) / tera)};
}

} // namespace

RooflineChart::RooflineChart(QWidget* parent) : PlotView(parent) {
    setObjectName("roofline");
    showAxisTitles();
}

void RooflineChart::setDevices(const std::vector<Device>& devices, const RateKind& rate) {
    m_rateName = qs(rate.label);
    m_operations = propertyWithKey(rate.key).unit == Unit::Flops ? QStringLiteral("FLOP") : QStringLiteral("OP");
    m_roofs.clear();
    m_leftOut.clear();
    QStringList lines;
    std::vector<double> ridges;
    for (const Device& device : devices) {
        const QString name = qs(shortName(singleLine(device.name())));
        if (const auto line = rooflineOf(device, rate.key)) {
            m_roofs.push_back({name, seriesColor(static_cast<int>(&device - devices.data())), *line});
            ridges.push_back(std::log10(line->ridge()));
            lines << tr("%1 is limited by memory below %2 %3 per byte.")
                         .arg(name, qs(formatDecimal(line->ridge(), 1)), m_operations);
        } else {
            m_leftOut << name;
        }
    }
    setAccessibleName(title());
    setAccessibleDescription(lines.join(u'\n'));
    if (!ridges.empty()) {
        const double left = std::floor(std::ranges::min(ridges) - 1);
        const double right = std::ranges::max(ridges) + 0.9;
        std::vector<double> heights;
        for (const Roof& roof : m_roofs) {
            heights.insert(heights.end(), {pointOnRoof(roof.line, left).y(), pointOnRoof(roof.line, right).y()});
        }
        setScales({left, right, 1, tr("%1 per byte of memory traffic").arg(m_operations), powerOfTenText},
                  {std::floor(std::ranges::min(heights)), std::ranges::max(heights) + 0.15, 1,
                   tr("Peak T%1/s").arg(m_operations), powerOfTenText});
    }
    update();
}

QString RooflineChart::placeholder() const {
    return m_roofs.empty() ? tr("None of these has both a bandwidth and this rate. Choose another rate.") : QString();
}

void RooflineChart::paintMarks(QPainter& painter) const {
    for (const Roof& roof : m_roofs) {
        const QPointF ridge = pointOnRoof(roof.line, std::log10(roof.line.ridge()));
        painter.setRenderHint(QPainter::Antialiasing);
        paintLine(painter, QList{pointOnRoof(roof.line, xScale().least), ridge, pointOnRoof(roof.line, xScale().most)},
                  QPen(roof.color, 2));
        paintDot(painter, ridge, roof.color, 4.5);
    }
    paintLegend(painter);
}

void RooflineChart::paintLegend(QPainter& painter) const {
    const QRectF plot = plotArea();
    const double pitch = inLines(this, 0.95);
    painter.setFont(scaledFont(font(), 0.85));
    painter.setPen(mutedText(palette()));
    paintLabel(painter, {plot.right(), titleRowRest().center().y()}, Qt::AlignRight, tr("slope: memory is the limit"),
               plot.right() - titleRowRest().left());
    QPointF end = plot.bottomRight() - QPointF(4, 0.7 * pitch);
    if (!m_leftOut.isEmpty()) {
        paintLabel(painter, end, Qt::AlignRight, tr("No such rate: %1").arg(m_leftOut.join(QStringLiteral(", "))),
                   plot.width() * 0.7);
        end.ry() -= pitch;
    }
    end.ry() -= pitch * (static_cast<double>(m_roofs.size()) - 1);
    for (const Roof& roof : m_roofs) {
        painter.fillRect(QRectF(end - QPointF(14, 1.5), QSizeF(14, 3)), roof.color);
        paintLabel(painter, end - QPointF(19, 0), Qt::AlignRight, roof.name, plot.width() * 0.45);
        end.ry() += pitch;
    }
}

QPointF RooflineChart::pointNear(QPointF value) const {
    const auto distance = [value](const Roof& roof) {
        return std::abs(pointOnRoof(roof.line, value.x()).y() - value.y());
    };
    return pointOnRoof(std::ranges::min(m_roofs, {}, distance).line, value.x());
}

QString RooflineChart::readoutAt(QPointF value) const {
    const double intensity = std::pow(10, value.x());
    QStringList lines{
        tr("At %1 %2 per byte, at most").arg(qs(formatDecimal(intensity, intensity < 10 ? 2 : 0)), m_operations)};
    for (const Roof& roof : m_roofs) {
        lines << tr("%1: %2 T%3/s, by %4")
                     .arg(roof.name, qs(formatDecimal(roof.line.peakAt(intensity) / tera, 1)), m_operations,
                          intensity < roof.line.ridge() ? tr("memory") : tr("arithmetic"));
    }
    return lines.join(u'\n');
}

} // namespace warpfit::ui
