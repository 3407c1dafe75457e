#pragma once

#include <QBoxLayout>

#include <variant>

class QAction;

// Rows and columns, written as they look: inColumn({title, inRow({{search, 1}, closeAction}), {table, 1}}).
namespace warpfit::ui {

struct Space {
    int pixels = 0; ///< With none, it stretches.
};

struct LayoutPart {
    /// A null widget is left out.
    LayoutPart(QWidget* widget, int share = 0, Qt::Alignment side = {}) : item(widget), stretch(share), place(side) {}
    /// It gets a raised button.
    LayoutPart(QAction* action, Qt::Alignment side = {});
    LayoutPart(QLayout* layout, int share = 0) : item(layout), stretch(share) {}
    LayoutPart(Space space, int share = 0) : item(space), stretch(share) {}

    std::variant<QWidget*, QLayout*, Space> item;
    int stretch = 0;
    Qt::Alignment place;
};

inline constexpr QMargins styleMargins(-1, -1, -1, -1);
inline constexpr int styleSpacing = -1;

QBoxLayout* inRow(std::initializer_list<LayoutPart> parts, QMargins margins = {}, int spacing = styleSpacing);
QBoxLayout* inColumn(std::initializer_list<LayoutPart> parts, QMargins margins = {}, int spacing = styleSpacing);

QWidget* widgetOf(QLayout* layout);

} // namespace warpfit::ui
