#include "ui/pages/compare/figure_bars.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit::ui {
namespace {

constexpr double groupTitleLines = 1.7;

QString figureText(const std::optional<KeyFigure>& figure) {
    return figure ? qs(figure->text) : QObject::tr("unknown");
}

} // namespace

FigureBars::FigureBars(QWidget* parent) : QWidget(parent) {
    setObjectName("figureBars");
    setAccessibleName(tr("The main figures of each GPU"));
}

void FigureBars::setDevices(const std::vector<Device>& devices, const RateKind& rate) {
    m_names.clear();
    m_groups = {{tr("Memory")},
                {tr("Memory bandwidth")},
                {tr("Peak rate: %1").arg(qs(rate.label))},
                {tr("Shared memory per SM")}};
    QStringList lines;
    for (const Device& device : devices) {
        m_names << qs(shortName(singleLine(device.name())));
        auto group = m_groups.begin();
        for (const auto& figure : {memoryFigure(device), keyFigure(device, "peak_bandwidth_bytes_per_second"),
                                   keyFigure(device, rate.key), keyFigure(device, "shared_per_sm_bytes")}) {
            lines << tr("%1, %2: %3").arg(m_names.back(), group->title, figureText(figure));
            (group++)->figures.push_back(figure);
        }
    }
    setAccessibleDescription(lines.join(u'\n'));
    setMinimumHeight(2 * inLines(this, groupTitleLines + 0.4 + (0.95 * static_cast<double>(devices.size()))));
    update();
}

void FigureBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, *this);
    const double margin = inLines(this, 0.6);
    const QSizeF size(width() / 2.0, (height() - margin) / 2);
    int position = 0;
    for (const Group& group : m_groups) {
        const auto [row, column] = std::div(position++, 2);
        paintGroup(painter, group,
                   QRectF(QPointF(column * size.width(), row * size.height()), size).adjusted(margin, 0, -margin, 0));
    }
}

void FigureBars::paintGroup(QPainter& painter, const Group& group, const QRectF& area) const {
    const double titleHeight = inLines(this, groupTitleLines);
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    paintLabel(painter, area.topLeft() + QPointF(0, 0.56 * titleHeight), Qt::AlignLeft, group.title, area.width());
    painter.setFont(scaledFont(font(), 0.85));
    double most = 1;
    double nameWidth = 0;
    double figureWidth = 0;
    for (qsizetype i = 0; i < m_names.size(); ++i) {
        most = std::max(most, group.figures[i].value_or(KeyFigure()).amount);
        nameWidth = std::max<double>(nameWidth, painter.fontMetrics().horizontalAdvance(m_names[i]));
        figureWidth =
            std::max<double>(figureWidth, painter.fontMetrics().horizontalAdvance(figureText(group.figures[i])));
    }
    nameWidth = std::min(nameWidth, area.width() * 0.38);
    const double pitch = std::min<double>(inLines(this, 2.2), (area.height() - titleHeight) /
                                                                  std::max(1.0, static_cast<double>(m_names.size())));
    const double longest = std::max(0.0, area.width() - nameWidth - figureWidth - 12);
    for (int i = 0; i < m_names.size(); ++i) {
        const auto& figure = group.figures[i];
        const double middle = area.top() + titleHeight + ((i + 0.5) * pitch);
        const QRectF bar(area.left() + nameWidth + 6, middle - (0.36 * pitch),
                         figure ? longest * std::max(0.0, figure->amount) / most : 0, 0.72 * pitch);
        painter.setPen(mutedText(palette()));
        paintLabel(painter, {area.left(), middle}, Qt::AlignLeft, m_names[i], nameWidth);
        paintRounded(painter, bar, seriesColor(i), 2);
        if (figure) {
            painter.setPen(palette().color(QPalette::Text));
        }
        paintLabel(painter, {bar.right() + 5, middle}, Qt::AlignLeft, figureText(figure));
    }
}

} // namespace warpfit::ui
