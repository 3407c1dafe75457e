#include "app/cli/progress_line.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

namespace warpfit::app {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::string_view eraseLine = "\r\x1B[K";
// A line that wraps cannot be erased.
constexpr std::size_t longestNameBytes = 40;

} // namespace

ProgressLine::ProgressLine(std::string name)
    : m_name(std::move(name)), m_isTerminal(isatty(STDERR_FILENO) != 0), m_nextTime(Clock::now() + 500ms) {}

ProgressLine::~ProgressLine() {
    if (m_isShown) {
        std::cerr << eraseLine;
    }
}

void ProgressLine::show(double share) {
    if (!m_isTerminal) {
        return;
    }
    const std::scoped_lock lock(m_mutex);
    if (Clock::now() >= m_nextTime) {
        m_nextTime = Clock::now() + 100ms;
        m_isShown = true;
        std::cerr << fmt::format("{}Reading {}: {:.0f} % (Ctrl+C stops)", eraseLine,
                                 shortened(m_name, longestNameBytes), share * 100);
    }
}

} // namespace warpfit::app
