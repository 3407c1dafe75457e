#pragma once

#include "ui/charts/legend.hpp"
#include "ui/state/profile_rows.hpp"

namespace warpfit::ui {

/// One step as a stacked bar of its parts, or the steps of two profiles on one scale. A part is named inside the bar
/// where it has the room, and else beneath it.
class StepBar : public QWidget {
    Q_OBJECT

public:
    StepBar();

    void setRows(const ProfileRowsPointer& rows);
    [[nodiscard]] bool isEmpty() const { return m_steps.empty(); }
    /// The places of a step's parts. In a comparison, the earlier step is the first.
    [[nodiscard]] std::vector<QRect> placesOf(std::size_t step) const { return placesAt(step, width()); }

    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return {1, heightForWidth(width())}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Step {
        QString caption; ///< Only in a comparison.
        std::int64_t elapsedNs = 0;
        std::vector<StepPart> parts;
    };

    [[nodiscard]] QRect laneOf(std::size_t step, int width) const;
    [[nodiscard]] std::vector<QRect> placesAt(std::size_t step, int width) const;
    [[nodiscard]] bool hasRoomForName(const StepPart& part, const QRect& place) const;
    [[nodiscard]] QString timesOf(const std::string& key) const;
    [[nodiscard]] Legend legendAt(int width) const;
    [[nodiscard]] QString toolTipAt(QPoint position) const;

    std::vector<Step> m_steps;
};

} // namespace warpfit::ui
