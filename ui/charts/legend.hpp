#pragma once

#include "ui/charts/mark.hpp"

#include <QPen>
#include <QWidget>

#include <optional>
#include <vector>

namespace warpfit::ui {

/// A sample of an area, of a line, of a mark or of the occupancy scale, and what it stands for. With no sample, it is a
/// heading.
struct LegendEntry {
    QString text;
    QColor area;
    QPen line = Qt::NoPen;
    bool isOccupancyScale = false;
    bool isDot = false; ///< The area is round.
    bool startsRow = false;
    std::optional<Mark> mark; ///< In the colour of the area, and in its place.

    bool operator==(const LegendEntry&) const = default;
};

/// Entries set in rows. Qt Charts' own legend knows neither fills nor several charts, and cuts names short.
class Legend {
public:
    Legend() = default;
    Legend(std::vector<LegendEntry> entries, const QFont& font, int widthPixels);

    [[nodiscard]] QSize size() const { return m_size; }
    [[nodiscard]] bool isOneRow() const;
    void paint(QPainter& painter, QPoint corner, const QPalette& palette) const;

private:
    [[nodiscard]] int sampleWidth(const LegendEntry& entry) const;

    std::vector<LegendEntry> m_entries;
    std::vector<QRect> m_places;
    QFont m_font;
    int m_linePixels = 0;
    QSize m_size{0, 0};
};

/// The legend that several charts share.
class LegendView : public QWidget {
    Q_OBJECT

public:
    explicit LegendView(const QString& objectName = {});

    void setEntries(std::vector<LegendEntry> entries);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

private:
    void arrange();

    std::vector<LegendEntry> m_entries;
    Legend m_legend;
};

} // namespace warpfit::ui
