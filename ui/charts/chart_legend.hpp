#pragma once

#include "ui/state/workbench.hpp"

#include <QPen>
#include <QWidget>

namespace warpfit::ui {

class OccupancyChart;

/// Names every colour and line of some charts.
class ChartLegend : public QWidget {
    Q_OBJECT

public:
    explicit ChartLegend(QWidget* parent = nullptr);

    void describe(const std::vector<OccupancyChart*>& charts, const Workbench& workbench);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

private:
    struct Entry {
        QString text;
        QColor area;
        QPen line = Qt::NoPen;

        bool operator==(const Entry&) const = default;
    };

    void arrange();
    [[nodiscard]] int sampleWidth(const Entry& entry) const;

    std::vector<Entry> m_entries;
    std::vector<QRect> m_places;
};

} // namespace warpfit::ui
