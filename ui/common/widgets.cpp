#include "ui/common/widgets.hpp"

#include "ui/common/theme.hpp"

#include <QEvent>
#include <QLabel>
#include <QScrollArea>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QTreeView>

namespace warpfit::ui {

namespace {

class MutedText : public QObject {
public:
    explicit MutedText(QLabel* label) : QObject(label) {
        label->installEventFilter(this);
        apply(*label);
    }

protected:
    bool eventFilter(QObject* label, QEvent* event) override {
        if (event->type() == QEvent::PaletteChange) {
            apply(*static_cast<QLabel*>(label));
        }
        return false;
    }

private:
    static void apply(QLabel& label) {
        QPalette colors;
        colors.setColor(QPalette::WindowText, mutedText(label.palette()));
        if (colors.color(QPalette::WindowText) != label.palette().color(QPalette::WindowText)) {
            label.setPalette(colors);
        }
    }
};

class RoomyRows : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, option.fontMetrics.height() * 3 / 2});
    }
};

} // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* paragraphLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* muted(QLabel* label) {
    new MutedText(label);
    return label;
}

QFont scaledFont(QFont font, double factor, bool bold) {
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    return font;
}

QToolButton* flatButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QTreeView* rowView(const QString& objectName, const QString& accessibleName) {
    auto* view = new QTreeView;
    view->setObjectName(objectName);
    view->setAccessibleName(accessibleName);
    view->setUniformRowHeights(true);
    view->setItemDelegate(new RoomyRows(view));
    view->setAllColumnsShowFocus(true);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    return view;
}

QWidget* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidget(content);
    content->setAutoFillBackground(false);
    area->viewport()->setAutoFillBackground(false);
    return area;
}

int inLines(const QWidget* widget, double lines) {
    return qRound(widget->fontMetrics().height() * lines);
}

} // namespace warpfit::ui
