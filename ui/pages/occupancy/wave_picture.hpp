#pragma once

#include "ui/state/workbench.hpp"

#include <QWidget>

namespace warpfit::ui {

/// The whole GPU once for each wave of the grid, with a cell for each SM. Hidden without a grid.
class WavePicture : public QWidget {
    Q_OBJECT

public:
    explicit WavePicture(const Workbench& workbench, QWidget* parent = nullptr);

    /// Then it stays hidden, also for a launch with a grid.
    void setLeftOut(bool isLeftOut);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void paintWave(QPainter& painter, const QRect& place, const std::vector<int>& blocks) const;

    const Workbench& m_workbench;
    bool m_isLeftOut = false;
};

} // namespace warpfit::ui
