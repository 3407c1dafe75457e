#pragma once

#include "warpfit/occupancy/resource_use.hpp"

#include <QWidget>

namespace warpfit::ui {

/// One bar for each resource of the SM: used, reserved, lost to rounding and free.
class ResourceBars : public QWidget {
    Q_OBJECT

public:
    explicit ResourceBars(QWidget* parent = nullptr);

    void setUses(std::vector<ResourceUse> uses, LimiterSet limiters);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] int rowHeight() const;
    void paintKey(QPainter& painter, QRect row) const;

    std::vector<ResourceUse> m_uses;
    LimiterSet m_limiters;
};

} // namespace warpfit::ui
