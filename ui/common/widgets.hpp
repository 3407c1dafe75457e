#pragma once

#include <QFont>
#include <QString>

class QAction;
class QLabel;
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

QToolButton* flatButton(QAction* action);

/// A view for a table or tree of text rows.
QTreeView* rowView(const QString& objectName, const QString& accessibleName);

/// A frameless scroll area that lets `content` take its width.
QWidget* scrolling(QWidget* content);

/// A size that follows the font, so that layouts hold with larger text.
int inLines(const QWidget* widget, double lines);

} // namespace warpfit::ui
