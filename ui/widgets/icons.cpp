#include "ui/widgets/icons.hpp"

#include "ui/support/theme.hpp"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace warpfit::ui {
namespace {

/// SVG path data for a box of 24 by 24.
const char* strokesOf(Icon icon) {
    switch (icon) {
    case Icon::Open: return "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z";
    case Icon::Paste: return "M8 5H5v16h14V5h-3M8 3h8v4H8zM9 12h6M9 16h4";
    case Icon::Record: return "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0M11 12h2";
    case Icon::Undo: return "M8 5l-4 4 4 4M4 9h11a5 5 0 0 1 0 10h-5";
    case Icon::Redo: return "M16 5l4 4-4 4M20 9H9a5 5 0 0 0 0 10h5";
    case Icon::Copy: return "M9 9h12v12H9zM15 6V3H3v12h3";
    case Icon::Export: return "M12 15V3M8 7l4-4 4 4M4 13v8h16v-8";
    case Icon::Refresh: return "M20 13a8 8 0 1 1-2-6l2 2M20 4v5h-5";
    case Icon::Close: return "M7 7l10 10M17 7L7 17";
    case Icon::Columns: return "M3 5h18v14H3zM9 5v14M15 5v14";
    case Icon::Gpu: return "M6 6h12v12H6zM10 10h4v4h-4zM9 3v3M15 3v3M9 18v3M15 18v3M3 9h3M3 15h3M18 9h3M18 15h3";
    case Icon::Code: return "M8 7l-5 5 5 5M16 7l5 5-5 5M13 5l-2 14";
    case Icon::Profile: return "M3 4h18v16H3zM11 4v16M11 13h10M16 13v7";
    case Icon::Compare: return "M4 3v18M4 7h16M4 12h8M4 17h12";
    case Icon::Live: return "M2 12h5l3-8 4 16 3-8h5";
    case Icon::Occupancy: return "M3 5h6v7h6v7h6";
    case Icon::Working: return "M18 7V4H6l7 8-7 8h12v-3";
    case Icon::Tune: return "M3 7h18M3 17h18M9 3v8M16 13v8";
    case Icon::Pin: return "M8 3h8M10 3v6l-4 6h12l-4-6V3M12 15v7";
    case Icon::Scenarios: return "M3 9l9-5 9 5-9 5zM3 15l9 5 9-5";
    case Icon::Verify: return "M4 13l5 5L20 6";
    case Icon::Fit: return "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M15 15l6 6M7 10h6";
    case Icon::FillPage: return "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";
    case Icon::File: return "M5 3h9l5 5v13H5zM14 3v5h5";
    case Icon::Host: return "M3 4h18v7H3zM3 13h18v7H3zM7 7.5h1M7 16.5h1";
    case Icon::Problem: return "M12 3l10 18H2zM12 10v5M12 18v.1";
    }
    return "";
}

class StrokeEngine : public QIconEngine {
public:
    explicit StrokeEngine(Icon icon) : m_icon(icon) {}

    [[nodiscard]] QIconEngine* clone() const override { return new StrokeEngine(m_icon); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        QSvgRenderer(drawing(mode).toUtf8()).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        const QString key = drawing(mode) + QString::number(size.height());
        QPixmap picture;
        if (!QPixmapCache::find(key, &picture)) {
            picture = QPixmap(QSize(1, 1) * std::min(size.width(), size.height()));
            picture.fill(Qt::transparent);
            QPainter painter(&picture);
            paint(&painter, picture.rect(), mode, state);
            painter.end();
            QPixmapCache::insert(key, picture);
        }
        return picture;
    }

private:
    [[nodiscard]] QString drawing(QIcon::Mode mode) const {
        const QPalette palette = QGuiApplication::palette();
        const QColor ink =
            m_icon == Icon::Problem ? errorColor(palette) : palette.color(QPalette::Active, QPalette::Text);
        const QColor color = mode == QIcon::Selected
                                 ? palette.color(QPalette::HighlightedText)
                                 : blend(ink, palette.color(QPalette::Window), mode == QIcon::Disabled ? 0.7 : 0.15);
        return QStringLiteral("<svg viewBox='0 0 24 24'><path d='%1' fill='none' stroke='%2' stroke-width='1.8' "
                              "stroke-linecap='round' stroke-linejoin='round'/></svg>")
            .arg(QLatin1String(strokesOf(m_icon)), color.name());
    }

    Icon m_icon;
};

} // namespace

QIcon iconOf(Icon icon) {
    return QIcon(new StrokeEngine(icon));
}

} // namespace warpfit::ui
