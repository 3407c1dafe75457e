#include "ui/charts/mark.hpp"

#include <QPainterPath>
#include <QPalette>

namespace warpfit::ui {
namespace {

QPolygonF starCorners() {
    constexpr int cornerCount = 10;
    QPolygonF corners;
    for (int corner = 0; corner < cornerCount; ++corner) {
        const double length = corner % 2 == 0 ? markRadiusPixels + 1 : markRadiusPixels / 2;
        corners << QLineF::fromPolar(length, 90 + (360.0 * corner / cornerCount)).p2();
    }
    return corners;
}

QPainterPath outlineOfMark(Mark mark) {
    QPainterPath path;
    switch (mark) {
    case Mark::Dot:
    case Mark::Ring: path.addEllipse(QPointF(), 3.8, 3.8); break;
    case Mark::Square: path.addRect(-3.2, -3.2, 6.4, 6.4); break;
    case Mark::Diamond: path.addPolygon(QPolygonF(QList<QPointF>{{0, -5.5}, {5, 0}, {0, 5.5}, {-5, 0}})); break;
    case Mark::Star: path.addPolygon(starCorners()); break;
    case Mark::Arrow: path.addPolygon(QPolygonF(QList<QPointF>{{0, -5}, {5, 4}, {-5, 4}})); break;
    case Mark::Hourglass: path.addPolygon(QPolygonF(QList<QPointF>{{-4.5, -5}, {4.5, -5}, {-4.5, 5}, {4.5, 5}})); break;
    case Mark::Cross:
        path.addPolygon(QPolygonF(QList<QPointF>{{-4, -4}, {4, 4}}));
        path.addPolygon(QPolygonF(QList<QPointF>{{4, -4}, {-4, 4}}));
        return path;
    }
    path.closeSubpath();
    return path;
}

} // namespace

void paintMark(QPainter& painter, QPointF center, Mark mark, const QColor& color, const QPalette& palette) {
    const QPainterPath path = outlineOfMark(mark).translated(center);
    const bool isStroked = mark == Mark::Cross || mark == Mark::Ring || mark == Mark::Square;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette.base(), isStroked ? 4 : 2.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(palette.base());
    painter.drawPath(path);
    if (isStroked) {
        painter.strokePath(path, QPen(color, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::MiterJoin));
    } else {
        painter.fillPath(path, color);
    }
    painter.restore();
}

} // namespace warpfit::ui
