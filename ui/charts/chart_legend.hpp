#pragma once

#include "warpfit/occupancy/analysis.hpp"

#include <QWidget>

namespace warpfit::ui {

/// Names the limiters' colours and the pinned scenarios' lines.
class ChartLegend : public QWidget {
    Q_OBJECT

public:
    explicit ChartLegend(QWidget* parent = nullptr);

    void setEntries(LimiterSet limiters, const std::vector<Scenario>& pinned);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    LimiterSet m_limiters;
    QStringList m_scenarioNames;
};

} // namespace warpfit::ui
