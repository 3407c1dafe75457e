#pragma once

#include "ui/state/workbench.hpp"

#include <QWidget>

namespace warpfit::ui {

/// The whole GPU once for each wave of the grid, with a cell for each SM. Hidden without a grid.
class WavePicture : public QWidget {
    Q_OBJECT

public:
    explicit WavePicture(const Workbench& workbench, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void paintWave(QPainter& painter, const QRect& place, const std::vector<int>& blocks) const;

    const Workbench& m_workbench;
};

} // namespace warpfit::ui
