#pragma once

#include <QImage>

#include <cstdint>
#include <filesystem>
#include <string>

class QWidget;

namespace warpfit::ui {

enum class PictureFormat : std::uint8_t { Png, DoublePng, Svg, Pdf };

/// By the extension. Throws InputError for any but png, svg and pdf.
PictureFormat pictureFormatOf(const std::filesystem::path& path);

QImage renderImage(QWidget& widget, int scale);

/// The bytes of a file. In SVG and PDF, charts and text are vectors.
std::string renderPicture(QWidget& widget, PictureFormat format);

/// A picture goes to other people, and a folder's path tells of its user. Rendering does this to every label.
QString withoutFolders(QString text);

} // namespace warpfit::ui
