#pragma once

#include "tests/support/testing.hpp"

#include <QRegularExpression>

namespace warpfit::test {

/// The contents of a page's fenced blocks in one language.
inline QStringList codeBlocks(const QString& page, const QString& language) {
    const QRegularExpression fence("^```" + language + "\n(.*?)^```",
                                   QRegularExpression::MultilineOption |
                                       QRegularExpression::DotMatchesEverythingOption);
    QStringList blocks;
    for (const auto& match : fence.globalMatch(asQString(contentsOf(SOURCE_DIR "/" + page.toStdString())))) {
        blocks << match.captured(1);
    }
    return blocks;
}

} // namespace warpfit::test
