#include "ui/widgets/layouts.hpp"

#include "ui/widgets/widgets.hpp"

#include <QToolButton>

namespace warpfit::ui {
namespace {

QBoxLayout* filled(QBoxLayout* box, std::initializer_list<LayoutPart> parts, QMargins margins, int spacing) {
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    for (const LayoutPart& part : parts) {
        if (const auto* space = std::get_if<Space>(&part.item); space != nullptr && space->pixels > 0) {
            box->addSpacing(space->pixels);
        } else if (space != nullptr) {
            box->addStretch(part.stretch);
        } else if (const auto* layout = std::get_if<QLayout*>(&part.item)) {
            box->addLayout(*layout, part.stretch);
        } else if (auto* widget = std::get<QWidget*>(part.item)) {
            box->addWidget(widget, part.stretch, part.place);
        }
    }
    return box;
}

} // namespace

LayoutPart::LayoutPart(QAction* action, Qt::Alignment side) : LayoutPart(raisedButton(action), 0, side) {}

QBoxLayout* inRow(std::initializer_list<LayoutPart> parts, QMargins margins, int spacing) {
    return filled(new QHBoxLayout, parts, margins, spacing);
}

QBoxLayout* inColumn(std::initializer_list<LayoutPart> parts, QMargins margins, int spacing) {
    return filled(new QVBoxLayout, parts, margins, spacing);
}

QWidget* widgetOf(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

} // namespace warpfit::ui
