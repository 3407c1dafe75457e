#pragma once

#include "ui/state/fleet.hpp"

#include <QWidget>

class QLabel;
class QScrollArea;
class QTableView;

namespace warpfit::ui {

class Figure;
class TableModel;
class WiringPicture;

/// One host: its problems, its wiring, and a row of readings for each GPU.
class HostView : public QWidget {
    Q_OBJECT

public:
    HostView();

    void setHealth(const HealthPointer& health);
    /// All of it, with the selection.
    void compose(Figure& figure, bool hasSerialNumbers) const;
    void composeWiring(Figure& figure) const;

signals:
    void gpuActivated(int gpu);

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { shareHeight(); }

private:
    void shareHeight();
    void takeTableSelection();
    void showSelection();

    HealthPointer m_health;
    QScrollArea* m_findings;
    WiringPicture* m_wiring;
    QLabel* m_path;
    TableModel* m_model;
    QTableView* m_table;
    bool m_isMarkingRows = false;
};

} // namespace warpfit::ui
