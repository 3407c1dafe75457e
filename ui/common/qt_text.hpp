#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace warpfit::ui {

inline QString qs(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdString();
}

/// Qt guesses whether a tooltip is HTML, so text is always escaped into it.
inline QString plainToolTip(const QString& text) {
    return QStringLiteral("<qt>%1</qt>").arg(text.toHtmlEscaped().replace(u'\n', QStringLiteral("<br>")));
}

} // namespace warpfit::ui
