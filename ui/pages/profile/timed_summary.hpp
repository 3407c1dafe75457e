#pragma once

#include "ui/state/profile_rows.hpp"

#include <QWidget>

class QLabel;

namespace warpfit::ui {

/// Says how many kernels had their variants timed and which have a faster one, and leads to their curves. Hidden for a
/// profile without replays.
class TimedSummary : public QWidget {
    Q_OBJECT

public:
    TimedSummary();

    void setRows(const ProfileRowsPointer& rows);
    /// Empty while it is hidden.
    [[nodiscard]] QString text() const;

signals:
    void curvesRequested();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_count;
    QLabel* m_gains;
    QAction* m_show;
};

} // namespace warpfit::ui
