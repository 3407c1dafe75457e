#pragma once

#include "ui/pages/occupancy/source/source_model.hpp"

#include <QStyledItemDelegate>

namespace warpfit::ui {

/// Draws a line's bar against the cliff, its number and its code.
class SourceDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    SourceDelegate(const SourceModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    void paintBar(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const;
    void paintCode(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const;

    const SourceModel& m_model;
};

} // namespace warpfit::ui
