#include "warpfit/replay/replay_session.hpp"

#include "warpfit/support/error.hpp"

namespace warpfit {

class ReplaySession::State {
public:
    Replay replay;
};

ReplaySession::ReplaySession(Replay replay, ReplayOptions /*options*/) : m_state(new State{std::move(replay)}) {}
ReplaySession::~ReplaySession() = default;

const Replay& ReplaySession::replay() const {
    return m_state->replay;
}

void ReplaySession::sweep(const std::stop_token& /*stop*/, const std::function<void(const Replay&)>& /*onProgress*/) {
    throw UnavailableError("this build cannot replay");
}

TimedVariant ReplaySession::measure(const VariantChange& /*change*/, const std::stop_token& /*stop*/) {
    throw UnavailableError("this build cannot replay");
}

std::vector<std::filesystem::path> ReplaySession::measureCode(const std::filesystem::path& /*file*/,
                                                              const std::stop_token& /*stop*/) {
    throw UnavailableError("this build cannot replay");
}

} // namespace warpfit
