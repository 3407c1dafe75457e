#include "ui/widgets/widgets.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"

#include <QAction>
#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QSplitter>
#include <QStyledItemDelegate>
#include <QTableView>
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

class ColumnFiller : public QObject {
public:
    ColumnFiller(QTableView* view, int column, int leastWidth)
        : QObject(view), m_view(view), m_column(column), m_leastWidth(leastWidth) {
        view->viewport()->installEventFilter(this);
        connect(
            view->horizontalHeader(), &QHeaderView::sectionResized, this,
            [this](int resized) {
                if (resized != m_column) {
                    fill();
                }
            },
            Qt::QueuedConnection);
    }

protected:
    bool eventFilter(QObject* /*viewport*/, QEvent* event) override {
        if (event->type() == QEvent::Resize) {
            fill();
        }
        return false;
    }

private:
    void fill() const {
        const int others = m_view->horizontalHeader()->length() - m_view->columnWidth(m_column);
        m_view->setColumnWidth(m_column, std::max(m_leastWidth, m_view->viewport()->width() - others));
    }

    QTableView* m_view;
    int m_column;
    int m_leastWidth;
};

class Card : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintCard(painter, *this);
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
    // Qt lays text out at whole pixels, and an SVG must name the size that was laid out.
    constexpr double pointsPerPixel = 0.75;
    font.setPointSizeF(std::max(1, qRound(font.pointSizeF() * factor / pointsPerPixel)) * pointsPerPixel);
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

QToolButton* raisedButton(QAction* action) {
    QToolButton* button = flatButton(action);
    button->setAutoRaise(false);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QLabel* labelFor(QWidget* widget, QString text) {
    QLabel* label = plainLabel(text);
    label->setBuddy(widget);
    widget->setAccessibleName(text.remove(u'&'));
    return label;
}

QWidget* card() {
    auto* panel = new Card;
    panel->setAttribute(Qt::WA_OpaquePaintEvent);
    return panel;
}

QLineEdit* searchBox(const QString& objectName, const QString& placeholder) {
    auto* box = new QLineEdit;
    box->setObjectName(objectName);
    box->setPlaceholderText(placeholder);
    box->setAccessibleName(placeholder);
    box->setClearButtonEnabled(true);
    auto* clear = new QAction(box);
    clear->setShortcut(Qt::Key_Escape);
    clear->setShortcutContext(Qt::WidgetShortcut);
    static_cast<QWidget*>(box)->addAction(clear);
    QObject::connect(clear, &QAction::triggered, box, &QLineEdit::clear);
    return box;
}

QWidget* emptyPage(const QString& heading, const QString& text, const QList<QAction*>& actions) {
    auto* page = new QWidget;
    QLabel* title = paragraphLabel(heading);
    title->setFont(scaledFont(page->font(), 1.3, true));
    QLabel* explanation = muted(paragraphLabel(text));
    explanation->setObjectName("explanation");
    QBoxLayout* buttons = inRow({Space()});
    for (QAction* action : actions) {
        buttons->addWidget(raisedButton(action));
    }
    buttons->addStretch();
    title->setAlignment(Qt::AlignHCenter);
    explanation->setAlignment(Qt::AlignHCenter);
    page->setLayout(inColumn({{Space(), 2}, title, explanation, buttons, {Space(), 3}},
                             {inLines(page, 8), 0, inLines(page, 8), 0}, inLines(page, 0.8)));
    return page;
}

QTableView* gridView(const QString& objectName, const QString& accessibleName) {
    auto* view = new QTableView;
    view->setObjectName(objectName);
    view->setAccessibleName(accessibleName);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setAlternatingRowColors(true);
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setIconSize(QSize(1, 1) * inLines(view, 0.7));
    view->horizontalHeader()->setHighlightSections(false);
    view->verticalHeader()->hide();
    view->verticalHeader()->setMinimumSectionSize(1);
    view->verticalHeader()->setDefaultSectionSize(inLines(view, 1.5));
    return view;
}

void fitColumns(QTableView* view) {
    view->resizeColumnsToContents();
    for (int column = 0; column < view->model()->columnCount(); ++column) {
        view->setColumnWidth(column, view->columnWidth(column) + inLines(view, 0.6));
    }
}

void fitHeight(QTableView* view) {
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->setFixedHeight(view->horizontalHeader()->sizeHint().height() + view->verticalHeader()->length() +
                         (2 * view->frameWidth()));
}

void keepColumnFilling(QTableView* view, int column, int leastWidth) {
    new ColumnFiller(view, column, leastWidth);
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

QSplitter* splitterOf(Qt::Orientation orientation, const char* name, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(6);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

QString breakable(const QString& name) {
    constexpr QChar zeroWidthSpace(0x200B);
    QString text;
    for (const QChar letter : name) {
        text += letter;
        if (QStringView(u"_:<(").contains(letter)) {
            text += zeroWidthSpace;
        }
    }
    return text;
}

QString withLongWordsBreakable(const QString& text, const QFontMetrics& metrics, int widthPixels) {
    QStringList words = text.split(u' ');
    for (QString& word : words) {
        if (metrics.size(0, word).width() > widthPixels) {
            word = breakable(word);
        }
    }
    return words.join(u' ');
}

int inLines(const QWidget* widget, double lines) {
    return qRound(widget->fontMetrics().height() * lines);
}

} // namespace warpfit::ui
