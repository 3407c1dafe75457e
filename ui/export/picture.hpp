#pragma once

#include <QImage>

#include <cstdint>
#include <filesystem>
#include <string>

class QWidget;

namespace warpfit::ui {

enum class PictureFormat : std::uint8_t { Png, Svg, Pdf };

/// By the extension. Throws InputError for any but png, svg and pdf.
PictureFormat pictureFormatOf(const std::filesystem::path& path);

/// What a widget is scaled to fill.
struct Paper {
    static constexpr double pixelsPerInch = 96;

    QSizeF size;
    double pngDensity = 1; ///< The pixels of a PNG to one of those.

    [[nodiscard]] QSize pixels() const { return (size * pngDensity).toSize().expandedTo({1, 1}); }
};

/// Layouts catch up through posted events, each of which can post the next.
void settleLayouts();

QImage renderImage(QWidget& widget, const Paper& paper);

/// The bytes of a file. In SVG and PDF, charts and text are vectors.
std::string renderPicture(QWidget& widget, PictureFormat format, const Paper& paper);
/// At its own size.
std::string renderPicture(QWidget& widget, PictureFormat format);

/// A picture goes to other people, and a folder's path tells of its user. Rendering does this to every label.
QString withoutFolders(QString text);

} // namespace warpfit::ui
