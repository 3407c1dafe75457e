#pragma once

#include "tests/support/testing.hpp"
#include "warpfit/workload/host_list.hpp"

namespace warpfit::test {

/// "2 pcie_width, host gpu_error"
inline QString problemsIn(const Health& health) {
    QStringList problems;
    for (const HostProblem& problem : health.problems) {
        problems << (problem.gpu ? QString::number(*problem.gpu) : QString("host")) + ' ' + asQString(problem.code);
    }
    return problems.join(", ");
}

/// One of tests/data/hosts, which are made up in the form of public reports.
inline std::string hostText(const std::string& name) {
    return contentsOf(dataFile("hosts/" + name + ".txt"));
}

/// As if each text were a file.
inline HostList hostsOfTexts(const std::vector<std::string>& texts) {
    std::vector<Source> sources;
    sources.reserve(texts.size());
    for (const std::string& text : texts) {
        sources.emplace_back(FileSource{"text" + std::to_string(sources.size()), Bytes(text)});
    }
    return hostsIn(openFiles(sources));
}

} // namespace warpfit::test
