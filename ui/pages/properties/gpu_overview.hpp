#pragma once

#include "ui/pages/properties/gpu_diagram.hpp"

#include <QWidget>

namespace warpfit::ui {

/// A picture of the GPU and one of its SMs, with its rates and features. Each part leads to its property.
class GpuOverview : public QWidget {
    Q_OBJECT

public:
    explicit GpuOverview(QWidget* parent = nullptr);

    void setDevice(const Device& device, LinkState links);
    [[nodiscard]] const std::vector<DiagramPart>& parts() const { return m_parts; }

signals:
    void propertyChosen(std::string_view key);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { point(nullptr); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    void arrange();
    void point(const DiagramPart* part);
    void paintZoom(QPainter& painter) const;
    void paintPart(QPainter& painter, const DiagramPart& part) const;

    Device m_device;
    LinkState m_links;
    std::vector<DiagramPart> m_parts;
    const DiagramPart* m_pointed = nullptr; ///< By the pointer or the arrow keys.
};

} // namespace warpfit::ui
