#pragma once

#include "tests/bench/figures.hpp"
#include "tests/support/testing.hpp"

#include <fstream>

namespace warpfit::bench {

struct Cost {
    double seconds = 0;
    double megabytes = 0; ///< Peak resident memory.
    int status = -1;
};

/// Runs a shell command in a 4 GB address space, with its output thrown away. It finds warpfit-cli.
inline Cost costOf(const QString& command) {
    // GNU time's own child starts small, where ours would count this program's memory.
    const test::Run run = test::runProgram(
        "/usr/bin/time", {"-q", "-f", "%e %M", "sh", "-c", "ulimit -v 4000000; exec >/dev/null 2>&1; " + command},
        {"PATH=" BIN_DIR ":" + qEnvironmentVariable("PATH")});
    const QStringList figures = test::asQString(run.errors).split(' ');
    return {figures.at(0).toDouble(), figures.at(1).toDouble() * 1024 / 1e6, run.status};
}

/// Writes `head`, and then `part(i)` for each i below `count`. Returns the path, quoted for the shell.
template <typename Part>
QString writeRepeated(const std::filesystem::path& path, std::string_view head, int count, const Part& part) {
    std::ofstream out(path);
    out << head;
    for (int i = 0; i < count; ++i) {
        out << part(i);
    }
    return '"' + test::asQString(path.string()) + '"';
}

} // namespace warpfit::bench
