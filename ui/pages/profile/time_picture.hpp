#pragma once

#include "ui/charts/plot_view.hpp"
#include "ui/state/profile_rows.hpp"

namespace warpfit::ui {

/// Where the time goes: a tile for each kernel or group, whose area is its time. Its colour is its share of the GPU's
/// peak, or its kind where none has one. Rows are named by their place in ProfileRows::rows().
class TimePicture : public PlotView {
    Q_OBJECT

public:
    TimePicture();

    /// The rows that are not among `shownNumbers` fade, so that the others keep their true share.
    void setRows(ProfileRowsPointer rows, std::optional<Grouping> grouping, const std::vector<int>& shownNumbers);
    /// Negative for none.
    void setCurrent(int number);

    [[nodiscard]] QString title() const override { return tr("Where the time goes"); }
    [[nodiscard]] int current() const { return m_current; }
    /// Small kernels share one, until it is zoomed in on. Empty for a kernel without a time.
    [[nodiscard]] QRect tileOf(int number) const;
    [[nodiscard]] bool isFaded(int number) const { return !m_isShown.at(number); }

signals:
    void rowPicked(int number);
    void rowActivated();

protected:
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] QString placeholder() const override;
    [[nodiscard]] Plot plot() const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    void click(QPointF value) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Tile {
        int first = 0;
        int count = 1;
        std::int64_t totalNs = 0;
        double share = 0;
        QRectF values; ///< Both scales run from 0 to 1.
    };

    [[nodiscard]] const std::vector<ProfileRows::Row>& rows() const { return m_rows->rows(m_grouping); }
    /// For the present size and zoom.
    [[nodiscard]] const std::vector<Tile>& tiles() const;
    [[nodiscard]] QRect placeOf(const Tile& tile) const;
    [[nodiscard]] const Tile* tileAt(QPointF value) const;
    /// Null for the tile of the small rest.
    [[nodiscard]] const ProfileRows::Row* rowOf(const Tile& tile) const;
    [[nodiscard]] QString titleOf(const Tile& tile) const;
    [[nodiscard]] QColor neutralColor() const;
    [[nodiscard]] QColor colorOf(const Tile& tile) const;
    void paintTile(QPainter& painter, const Tile& tile) const;

    ProfileRowsPointer m_rows;
    std::optional<Grouping> m_grouping;
    std::vector<bool> m_isShown;
    int m_current = -1;
    mutable std::vector<Tile> m_tiles;
    mutable QSizeF m_tiledPixels; ///< The size of all tiles together that they were laid out for.
};

} // namespace warpfit::ui
