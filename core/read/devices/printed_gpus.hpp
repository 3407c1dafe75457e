#pragma once

#include "warpfit/read/sink.hpp"

namespace warpfit {

/// Fills in GPUs that a text does little more than name, and tells the sink, once for each name, what stays unknown.
class PrintedGpus {
public:
    PrintedGpus(const InputFile& input, Sink& sink) : m_input(input), m_sink(sink) {}

    /// False for one that must be left out: another vendor's, or one with neither a name nor a capability.
    bool complete(Device& device);
    /// For one that is kept only as a board. No gate on devices then passes.
    void noteNameless();

private:
    [[nodiscard]] bool isNew(const std::string& message) { return m_said.insert(message).second; }
    void refuse(const std::string& reason);

    const InputFile& m_input;
    Sink& m_sink;
    std::set<std::string> m_said;
};

} // namespace warpfit
