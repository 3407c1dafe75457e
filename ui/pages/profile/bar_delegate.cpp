#include "ui/pages/profile/bar_delegate.hpp"

#include "ui/pages/profile/profile_model.hpp"
#include "ui/support/theme.hpp"

#include <QPainter>

#include <algorithm>

namespace warpfit::ui {

void BarDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem text = option;
    // Names differ at both ends, but a list of limiters reads from its start.
    if (index.column() == ProfileModel::columnOf("limit")) {
        text.textElideMode = Qt::ElideRight;
    }
    QStyledItemDelegate::paint(painter, text, index);
    const QVariant fraction = index.data(FractionRole);
    const int line = option.fontMetrics.height();
    const int textWidth = std::max(option.fontMetrics.horizontalAdvance(QStringLiteral("≈100 %")),
                                   option.fontMetrics.horizontalAdvance(index.data().toString())) +
                          (line / 2);
    const int height = line / 2;
    QRect bar(option.rect.left() + line, option.rect.center().y() - (height / 2) + 1,
              option.rect.width() - line - textWidth, height);
    if (!fraction.isValid() || bar.isEmpty()) {
        return;
    }
    // A light track keeps the darkest bars visible on a dark palette and on the selection.
    const QColor base = option.palette.color(QPalette::Base);
    const int rim = option.state.testFlag(QStyle::State_Selected) ? 1 : 0;
    painter->fillRect(bar.adjusted(-rim, -rim, rim, rim), blend(base, Qt::gray, base.lightness() < 128 ? 0.5 : 0.3));
    bar.setWidth(std::max(1, qRound(bar.width() * std::clamp(fraction.toDouble(), 0.0, 1.0))));
    painter->fillRect(bar, index.data(ColorRole).value<QColor>());
}

} // namespace warpfit::ui
