#pragma once

#include "warpfit/report/table.hpp"

#include <QTableView>

#include <functional>

namespace warpfit::ui {

class TableModel;

/// The table of Across GPUs, laid out for a narrow panel. A bar behind each occupancy shows its size.
class AcrossView : public QTableView {
    Q_OBJECT

public:
    enum class Shape : std::uint8_t {
        Figures,    ///< Of one launch. Those that have no room are left out, the least telling first.
        Occupancies ///< In every column but the first.
    };

    /// `details` gives a cell's tooltip.
    explicit AcrossView(std::function<QString(const QModelIndex&)> details);

    /// Columns keep their widths while only figures change, so that they hold still under a slider.
    void setTable(Table table, Shape shape);
    [[nodiscard]] const Table& table() const;
    [[nodiscard]] Shape shape() const { return m_shape; }

protected:
    bool viewportEvent(QEvent* event) override;

private:
    void layOut();
    void layOutFigures();
    void layOutOccupancies();
    [[nodiscard]] int widestCellPixels(int column) const;

    TableModel* m_model;
    std::function<QString(const QModelIndex&)> m_details;
    Shape m_shape = Shape::Figures;
};

} // namespace warpfit::ui
