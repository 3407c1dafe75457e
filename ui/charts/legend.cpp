#include "ui/charts/legend.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpfit::ui {
namespace {

void paintOccupancyScale(QPainter& painter, QRectF bar) {
    bar.setLeft(bar.left() + paintLabel(painter, {bar.left(), bar.center().y()}, Qt::AlignLeft, QStringLiteral("0")) +
                4);
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (const double stop : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        gradient.setColorAt(stop, occupancyColor(stop));
    }
    painter.fillRect(bar, gradient);
}

} // namespace

Legend::Legend(std::vector<LegendEntry> entries, const QFont& font, int widthPixels)
    : m_entries(std::move(entries)), m_font(font), m_linePixels(QFontMetrics(font).height()) {
    constexpr int rowGapPixels = 3;
    QPoint next;
    for (const LegendEntry& entry : m_entries) {
        const int sample = sampleWidth(entry);
        const int textWidth =
            std::min(qCeil(laidOut(entry.text, font).size().width()) + 1, std::max(widthPixels - sample, m_linePixels));
        const QSize size(sample + textWidth, qCeil(laidOut(entry.text, font, textWidth).size().height()));
        if (next.x() > 0 && (entry.startsRow || next.x() + size.width() > widthPixels)) {
            next = {0, m_size.height() + rowGapPixels};
        }
        m_places.emplace_back(next, size);
        m_size = m_size.expandedTo(size + QSize(next.x(), next.y()));
        next.rx() += size.width() + m_linePixels;
    }
}

bool Legend::isOneRow() const {
    return m_size.height() < 2 * m_linePixels;
}

int Legend::sampleWidth(const LegendEntry& entry) const {
    if (entry.isOccupancyScale) {
        return 5 * m_linePixels;
    }
    if (entry.line != Qt::NoPen) {
        return entry.line.style() == Qt::SolidLine ? 3 * m_linePixels / 2 : 2 * m_linePixels;
    }
    return entry.area.isValid() ? m_linePixels : 0;
}

void Legend::paint(QPainter& painter, QPoint corner, const QPalette& palette) const {
    painter.setFont(m_font);
    for (std::size_t i = 0; i < m_entries.size(); ++i) {
        const LegendEntry& entry = m_entries[i];
        const QRect place = m_places[i].translated(corner);
        const int side = m_linePixels * 7 / 10;
        const QRect sample(place.left(), place.top() + ((m_linePixels - side + 1) / 2), sampleWidth(entry) - 5, side);
        painter.setPen(entry.line);
        painter.drawLine(sample.left(), sample.center().y(), sample.right(), sample.center().y());
        painter.setPen(mutedText(palette));
        if (entry.isOccupancyScale) {
            paintOccupancyScale(painter, sample);
        } else if (entry.mark) {
            paintMark(painter, QRectF(sample).center(), *entry.mark, entry.area, palette);
        } else if (entry.isDot) {
            paintRounded(painter, sample, entry.area, side / 2.0);
        } else if (entry.area.isValid()) {
            painter.fillRect(sample, entry.area);
        }
        painter.drawStaticText(place.topLeft() + QPoint(sampleWidth(entry), 0),
                               laidOut(entry.text, m_font, place.width() - sampleWidth(entry)));
    }
}

LegendView::LegendView(const QString& objectName) {
    setObjectName(objectName);
}

void LegendView::setEntries(std::vector<LegendEntry> entries) {
    if (entries != m_entries) {
        m_entries = std::move(entries);
        QStringList texts;
        std::ranges::transform(m_entries, std::back_inserter(texts), &LegendEntry::text);
        setAccessibleName(texts.join(QStringLiteral(", ")));
        arrange();
    }
}

void LegendView::arrange() {
    m_legend = Legend(m_entries, font(), width() - 4);
    setFixedHeight(std::max(m_legend.size().height(), inLines(this, 1)) + 4);
    update();
}

void LegendView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    m_legend.paint(painter, {2, 2}, palette());
}

} // namespace warpfit::ui
