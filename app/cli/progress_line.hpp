#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace warpfit::app {

/// Shows how far a file is read, if standard error is a terminal and the reading takes long enough to notice.
class ProgressLine {
public:
    explicit ProgressLine(std::string name);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    /// From any thread.
    void show(double share);

private:
    std::string m_name;
    bool m_isTerminal;
    bool m_isShown = false;
    std::chrono::steady_clock::time_point m_nextTime;
    std::mutex m_mutex;
};

} // namespace warpfit::app
