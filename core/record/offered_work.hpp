#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/record/capture_messages.hpp"

namespace warpfit {

/// A launch or a graph, as a process describes it. Calls throw InputError for a damaged message.
class OfferedWork {
public:
    struct Node {
        std::uint64_t handle = 0;
        messages::StepKind kind{};
        std::uint64_t module = 0;
        int registers = 0;
        CapturedStep step;
    };

    /// After the edges, it replaces the node with its handle.
    void addStep(std::string_view payload);
    /// After the steps. It puts them into an order in which they can run.
    void addEdges(std::string_view payload);

    [[nodiscard]] const std::vector<Node>& nodes() const { return m_nodes; }
    [[nodiscard]] std::size_t heldBytes() const { return m_heldBytes; }
    /// A phrase; empty if it can be.
    [[nodiscard]] std::string whyNotReplayable() const;

private:
    std::vector<Node> m_nodes;
    bool m_isOrdered = false;
    std::size_t m_heldBytes = 0;
};

} // namespace warpfit
