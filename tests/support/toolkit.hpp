#pragma once

#include "tests/support/testing.hpp"

#include <QStandardPaths>

#include <stdexcept>

namespace warpfit::test {

/// In the Toolkit that CMake found, or else on PATH. Empty if it is in neither.
inline QString toolPath(const QString& name) {
    const QString own = QStandardPaths::findExecutable(name, {TOOLKIT_BIN_DIR});
    return own.isEmpty() ? QStandardPaths::findExecutable(name) : own;
}

inline std::filesystem::path toolkitLibrary(const std::string& name) {
    return std::filesystem::path(TOOLKIT_LIBRARY_DIR) / name;
}

/// All that the tool printed. Throws if it fails.
inline std::string runTool(const QString& name, const QStringList& arguments) {
    const Run run = runProgram(toolPath(name), arguments);
    if (run.status != 0) {
        throw std::runtime_error(name.toStdString() + " failed: " + run.errors);
    }
    return run.output + run.errors;
}

} // namespace warpfit::test
