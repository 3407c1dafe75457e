#pragma once

#include "ui/charts/legend.hpp"
#include "ui/state/profile_rows.hpp"

#include <QWidget>

namespace warpfit::ui {

/// Where the time goes: a tile for each kernel, whose area is its time and whose colour is how full the GPU was.
/// Kernels are named by their place in ProfileRows::rows().
class TimePicture : public QWidget {
    Q_OBJECT

public:
    explicit TimePicture(QWidget* parent = nullptr);

    /// The kernels that are not among `shownNumbers` fade, so that the others keep their true share.
    void setRows(ProfileRowsPointer rows, const std::vector<int>& shownNumbers);
    /// Negative for none.
    void setCurrent(int number);

    [[nodiscard]] int current() const { return m_current; }
    /// Small kernels share one. Empty for a kernel without a time.
    [[nodiscard]] QRect tileOf(int number) const;
    [[nodiscard]] bool isFaded(int number) const { return !m_isShown.at(number); }
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void kernelPicked(int number);
    void kernelActivated();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Tile {
        int first = 0;
        int count = 1;
        std::int64_t totalNs = 0;
        double share = 0;
        QRect rect;
    };

    void layOutTiles();
    [[nodiscard]] QRect tileArea() const;
    [[nodiscard]] const Tile* tileAt(QPoint point) const;
    /// Null for the tile of the small rest.
    [[nodiscard]] const KernelSummary* kernelOf(const Tile& tile) const;
    [[nodiscard]] QString titleOf(const Tile& tile) const;
    [[nodiscard]] QString toolTipOf(const Tile& tile) const;
    [[nodiscard]] QColor neutralColor() const;
    [[nodiscard]] Legend legend() const;
    [[nodiscard]] bool isLegendBesideTitle(const Legend& key) const;
    void paintHeading(QPainter& painter) const;
    void paintTile(QPainter& painter, const Tile& tile) const;

    ProfileRowsPointer m_rows;
    std::vector<bool> m_isShown;
    std::vector<Tile> m_tiles;
    int m_current = -1;
};

} // namespace warpfit::ui
