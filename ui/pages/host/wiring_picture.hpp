#pragma once

#include "ui/pages/host/wiring_layout.hpp"
#include "ui/state/fleet.hpp"

#include <QWidget>

namespace warpfit::ui {

/// A host's wiring, with each problem marked where it is and the path between two selected GPUs.
class WiringPicture : public QWidget {
    Q_OBJECT

public:
    WiringPicture();

    void setHealth(HealthPointer health);
    /// At most two GPUs.
    void setSelection(std::vector<int> gpus);
    [[nodiscard]] const std::vector<int>& selection() const { return m_selection; }
    [[nodiscard]] const WiringLayout& parts() const { return m_parts; }
    /// In the widget.
    [[nodiscard]] QPoint placeOfGpu(int gpu) const;

    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override;

signals:
    void selectionChanged();
    void gpuActivated(int gpu);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void arrange();
    [[nodiscard]] double scale() const { return width() / std::max(m_parts.size.width(), 1.0); }
    [[nodiscard]] const WiringBox* boxAt(QPointF position) const;
    void toggle(int gpu);
    [[nodiscard]] QPen penOf(const WiringLine& line) const;
    void paintLineLabel(QPainter& painter, const WiringLine& line) const;
    void paintBox(QPainter& painter, const WiringBox& part) const;
    void paintGpu(QPainter& painter, const WiringBox& part) const;

    HealthPointer m_health;
    WiringLayout m_parts;
    std::vector<int> m_selection;
    std::vector<int> m_selectionBeforePress; ///< A double click puts it back.
    int m_pointedGpu = -1;                   ///< By the arrow keys.
};

} // namespace warpfit::ui
