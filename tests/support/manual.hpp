#pragma once

#include "tests/support/testing.hpp"

#include <QDir>
#include <QRegularExpression>

namespace warpfit::test {

/// The examples that each release's manual had.
inline QStringList releasedManuals() {
    QStringList pages;
    for (const QString& name : QDir(SOURCE_DIR "/tests/released").entryList({"manual-*.md"})) {
        pages << "tests/released/" + name;
    }
    return pages;
}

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
