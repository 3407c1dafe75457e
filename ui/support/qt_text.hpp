#pragma once

#include <QStringList>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit::ui {

inline QString qs(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

inline QStringList qs(const std::vector<std::string>& lines) {
    QStringList list;
    for (const std::string& line : lines) {
        list << qs(line);
    }
    return list;
}

/// For a menu or button, which would take an ampersand for a key.
inline QString withoutMnemonic(QString text) {
    return text.replace(u'&', QStringLiteral("&&"));
}

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdString();
}

/// Qt guesses whether a tooltip is HTML, so text is always escaped into it.
inline QString plainToolTip(const QString& text) {
    return QStringLiteral("<qt>%1</qt>").arg(text.toHtmlEscaped().replace(u'\n', QStringLiteral("<br>")));
}

} // namespace warpfit::ui
