#pragma once

#include <QFont>
#include <QList>
#include <QString>

class QAction;
class QFontMetrics;
class QLabel;
class QLineEdit;
class QSplitter;
class QTableView;
class QToolButton;
class QTreeView;
class QWidget;

// The few ways in which this window sets up standard widgets.
namespace warpfit::ui {

/// A label that never reads its text as HTML.
QLabel* plainLabel(const QString& text = {});

/// A plain label that wraps, and whose text can be selected.
QLabel* paragraphLabel(const QString& text = {});

/// Draws the label in the palette's secondary colour.
QLabel* muted(QLabel* label);

QFont scaledFont(QFont font, double factor, bool bold = false);

/// A label whose mnemonic leads to `widget`, and which names it for screen readers.
QLabel* labelFor(QWidget* widget, QString text);

QToolButton* flatButton(QAction* action);
QToolButton* raisedButton(QAction* action);

/// A plain panel in the colour of the charts.
QWidget* card();

/// Escape clears it. Find in Page goes to the one that a page shows, by the "Search" that ends its name.
QLineEdit* searchBox(const QString& objectName, const QString& placeholder);

/// What a page shows until it has something to show.
QWidget* emptyPage(const QString& heading, const QString& text, const QList<QAction*>& actions = {});

/// A view for very many rows or columns.
QTableView* gridView(const QString& objectName, const QString& accessibleName);

/// For a short table.
void fitColumns(QTableView* view);
void fitHeight(QTableView* view);

/// Gives one column the width that the others leave, but at least `leastWidth`.
void keepColumnFilling(QTableView* view, int column, int leastWidth);

/// A view for a table or tree of text rows.
QTreeView* rowView(const QString& objectName, const QString& accessibleName);

/// A frameless scroll area that lets `content` take its width.
QWidget* scrolling(QWidget* content);

/// The user can move the handle, which is remembered by `name`, but cannot push either part out of sight.
QSplitter* splitterOf(Qt::Orientation orientation, const char* name, QWidget* first, QWidget* second);

/// With places to break a long name at, since a label breaks lines only between words.
QString breakable(const QString& name);

/// Only the words that are wider than that are breakable().
QString withLongWordsBreakable(const QString& text, const QFontMetrics& metrics, int widthPixels);

/// A size that follows the font, so that layouts hold with larger text.
int inLines(const QWidget* widget, double lines);

} // namespace warpfit::ui
