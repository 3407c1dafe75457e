#include "warpfit/record/offered_work.hpp"

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/kernel/library_names.hpp"
#include "warpfit/record/payload.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace warpfit {

void OfferedWork::addStep(std::string_view payload) {
    m_heldBytes += m_isOrdered ? 0 : sizeof(Node) + payload.size();
    const auto sent = takeFixed<messages::Step>(payload);
    CapturedStep step{
        .sizes = {sent.grid, sent.threads, static_cast<int>(sent.dynamicSharedBytes), sent.carveoutPercent},
        .cluster = sent.cluster,
        .clusterPolicy = sent.clusterPolicy,
        .isCooperative = sent.isCooperative != 0,
        .parameterBytes = sent.parameterBytes,
        .isFill = sent.kind == messages::StepKind::Fill,
        .to = sent.to,
        .from = sent.from,
        .elements = sent.elements,
        .elementBytes = sent.elementBytes};
    for (std::uint32_t parameter = 0; parameter < sent.parameterCount; ++parameter) {
        step.parameterOffsets.push_back(takeFixed<std::uint32_t>(payload));
    }
    const std::string_view parameters = takeBytes(payload, sent.parameterBytes);
    step.parameterWords.resize(divideRoundingUp(parameters.size(), sizeof(std::uint64_t)));
    std::ranges::copy(parameters, reinterpret_cast<char*>(step.parameterWords.data()));
    step.symbol = payload;
    Node node{sent.node, sent.kind, sent.module, sent.registers, std::move(step)};
    if (!m_isOrdered) {
        m_nodes.push_back(std::move(node));
    } else if (const auto found = std::ranges::find(m_nodes, node.handle, &Node::handle); found != m_nodes.end()) {
        node.step.cluster = found->step.cluster;
        node.step.clusterPolicy = found->step.clusterPolicy;
        node.step.isCooperative = found->step.isCooperative;
        *found = std::move(node);
    }
}

void OfferedWork::addEdges(std::string_view payload) {
    std::unordered_map<std::uint64_t, std::size_t> placesByHandle;
    for (std::size_t place = 0; place < m_nodes.size(); ++place) {
        placesByHandle[m_nodes[place].handle] = place;
    }
    std::vector<std::vector<std::size_t>> followers(m_nodes.size());
    std::vector<std::size_t> awaitedCounts(m_nodes.size());
    for (std::string_view sources = takeBytes(payload, payload.size() / 2); !sources.empty();) {
        const auto from = placesByHandle.find(takeFixed<std::uint64_t>(sources));
        const auto to = placesByHandle.find(takeFixed<std::uint64_t>(payload));
        if (from != placesByHandle.end() && to != placesByHandle.end()) {
            followers[from->second].push_back(to->second);
            ++awaitedCounts[to->second];
        }
    }
    std::set<std::size_t> ready;
    for (std::size_t place = 0; place < m_nodes.size(); ++place) {
        if (awaitedCounts[place] == 0) {
            ready.insert(place);
        }
    }
    std::vector<Node> ordered;
    while (!ready.empty()) {
        const std::size_t place = ready.extract(ready.begin()).value();
        if (m_nodes[place].kind != messages::StepKind::Nothing) {
            ordered.push_back(std::move(m_nodes[place]));
        }
        for (const std::size_t follower : followers[place]) {
            if (--awaitedCounts[follower] == 0) {
                ready.insert(follower);
            }
        }
    }
    m_nodes = std::move(ordered);
    m_isOrdered = true;
}

std::string OfferedWork::whyNotReplayable() const {
    for (const Node& node : m_nodes) {
        if (node.kind == messages::StepKind::Other) {
            return "its graph has a node that is no kernel, flat copy or fill, such as an allocation or a "
                   "condition";
        }
        if (node.kind == messages::StepKind::Unreadable) {
            return "the driver does not tell its parameters";
        }
        if (isCommunication(demangled(node.step.symbol))) {
            return "its graph has a collective, which waits for other GPUs";
        }
    }
    return {};
}

} // namespace warpfit
