#pragma once

#include <QStyledItemDelegate>

namespace warpfit::ui {

/// Draws a small bar to the left of a percentage, in the cells that have a FractionRole.
class BarDelegate : public QStyledItemDelegate {
public:
    static constexpr int FractionRole = Qt::UserRole + 1;
    static constexpr int ColorRole = Qt::UserRole + 2;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace warpfit::ui
