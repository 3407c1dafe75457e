#pragma once

#include <QStringList>

namespace warpfit::ui {

/// What the Record dialog asks of warpfit-cli.
struct RecordCommand {
    QString program; ///< With its arguments, as it was typed.
    QString file;
    double skipSeconds = 0;
    double durationSeconds = 0; ///< With 0, until the program ends.
    bool keepsCode = false;
    bool timesVariants = false;
    QString kernelNames; ///< Words, with a shell's quotes.
    QString captureFolder;

    /// Throws InputError.
    [[nodiscard]] QStringList arguments() const;
    /// For a shell on another computer. Throws InputError.
    [[nodiscard]] QString shellLine() const;
};

} // namespace warpfit::ui
