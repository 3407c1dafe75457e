#pragma once

#include "tests/support/testing.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace warpfit::test {

/// Runs warpfit-cli. It sees the test driver if that was built, and never a real GPU's.
inline Run cli(const QString& commandLine, QStringList environment = {}, const QByteArray& input = {}) {
    environment << "LD_LIBRARY_PATH=" TEST_DRIVER_DIR;
    return runProgram(BIN_DIR "/warpfit-cli", QProcess::splitCommand(commandLine), environment, input);
}

inline QJsonObject jsonOf(const std::string& text) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
}

inline QJsonObject cliJson(const QString& commandLine, const QStringList& environment = {},
                           const QByteArray& input = {}) {
    return jsonOf(cli(commandLine + " --format json", environment, input).output);
}

inline QString quotedPath(const std::filesystem::path& path) {
    return '"' + asQString(path.string()) + '"';
}

} // namespace warpfit::test
