#pragma once

#include <QPainter>
#include <QStaticText>

#include <limits>

// The few strokes that the drawn widgets share.
namespace warpfit::ui {

/// Fills the whole widget, and outlines it: in the highlight colour if it has the focus.
void paintCard(QPainter& painter, const QWidget& widget);
/// With a stripe down its left edge.
void paintStripedCard(QPainter& painter, const QWidget& widget, const QColor& stripe);

/// Plain text, wrapped if there is a width. It is kept for later frames, since laying out text is most of their time.
QStaticText laidOut(const QString& text, const QFont& font, int wrapWidth = -1);

/// One line, centred on `anchor` vertically and aligned to it horizontally. Returns its width.
double paintLabel(QPainter& painter, QPointF anchor, Qt::Alignment alignment, const QString& text,
                  double mostWidth = std::numeric_limits<int>::max());

void paintRounded(QPainter& painter, const QRectF& box, const QColor& fill, double radius = 4);

/// The places of `count` equal cells that are as large as `area` allows, row by row.
std::vector<QRectF> cellsIn(const QRectF& area, int count);

} // namespace warpfit::ui
