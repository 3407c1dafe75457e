#pragma once

#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/sm_layout.hpp"

#include <QWidget>

namespace warpfit::ui {

/// One SM to scale: each resident block in its warp slots, register partitions and shared memory, and the next one
/// failing to fit.
class SmFillView : public QWidget {
    Q_OBJECT

public:
    explicit SmFillView(const QString& objectName, QWidget* parent = nullptr);

    /// Without limits it is empty.
    void setLaunch(const std::optional<GpuLimits>& limits, const Launch& launch);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] bool isCompact() const;
    /// By resource, across the whole width.
    [[nodiscard]] std::vector<QRect> rows() const;
    void paintKey(QPainter& painter) const;
    void paintResource(QPainter& painter, const SmResource& resource, const QRect& row) const;

    std::vector<SmResource> m_resources;
    /// Absent unless the grid leaves some of the room empty.
    std::optional<int> m_blocksOfGrid;
    QString m_reason;
};

} // namespace warpfit::ui
