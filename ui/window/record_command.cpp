#include "ui/window/record_command.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/command_words.hpp"

#include <QRegularExpression>

#include <algorithm>

namespace warpfit::ui {
namespace {

QStringList programWords(const QString& typed) {
    QStringList words = qs(commandWords(typed.toStdString()));
    if (words.isEmpty()) {
        throw InputError("type the command to run, such as: python train.py");
    }
    if (std::ranges::any_of(QStringLiteral("| && ; > >> < 2>&1").split(u' '),
                            [&words](const QString& word) { return words.contains(word); })) {
        throw InputError("no shell runs this command; for pipes or redirection, write: sh -c 'COMMAND'");
    }
    if (words.front().contains(u'=')) {
        words.prepend(QStringLiteral("env"));
    }
    return words;
}

} // namespace

QStringList RecordCommand::arguments() const {
    QStringList all{timesVariants ? QStringLiteral("replay") : QStringLiteral("record"),
                    QStringLiteral("--output=") + file};
    if (skipSeconds > 0) {
        all << QStringLiteral("--skip=%1").arg(skipSeconds);
    }
    if (durationSeconds > 0) {
        all << QStringLiteral("--duration=%1").arg(durationSeconds);
    }
    if (timesVariants) {
        for (const std::string& name : commandWords(kernelNames.toStdString())) {
            all << QStringLiteral("--kernel=") + qs(name);
        }
    } else if (keepsCode) {
        all << QStringLiteral("--keep-code");
    }
    if (!captureFolder.isEmpty()) {
        all << QStringLiteral("--keep-capture=") + captureFolder;
    }
    return all << QStringLiteral("--") << programWords(program);
}

QString RecordCommand::shellLine() const {
    QString line = QStringLiteral("warpfit-cli");
    for (const QString& argument : arguments()) {
        // Of an option, only the value can need quotes.
        const qsizetype plainLength =
            QRegularExpression(QStringLiteral("^--[a-z-]+=")).match(argument).capturedLength();
        line += u' ' + argument.left(plainLength) + qs(shellWord(argument.mid(plainLength).toStdString()));
    }
    return line;
}

} // namespace warpfit::ui
