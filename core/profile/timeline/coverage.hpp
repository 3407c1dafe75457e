#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpfit {

/// The time that some intervals cover, counted once.
class Coverage {
public:
    /// In the order of their starts.
    void add(std::int64_t fromNs, std::int64_t toNs) {
        if (!m_parts.empty() && fromNs <= m_parts.back().toNs) {
            m_parts.back().toNs = std::max(m_parts.back().toNs, toNs);
        } else {
            m_parts.push_back({fromNs, toNs, before(fromNs)});
        }
    }

    [[nodiscard]] std::int64_t within(std::int64_t fromNs, std::int64_t toNs) const {
        return fromNs < toNs ? before(toNs) - before(fromNs) : 0;
    }

private:
    struct Part {
        std::int64_t fromNs;
        std::int64_t toNs;
        std::int64_t earlierNs;
    };

    [[nodiscard]] std::int64_t before(std::int64_t ns) const {
        const auto later = std::ranges::upper_bound(m_parts, ns, {}, &Part::fromNs);
        if (later == m_parts.begin()) {
            return 0;
        }
        const Part& part = *std::prev(later);
        return part.earlierNs + (std::min(ns, part.toNs) - part.fromNs);
    }

    std::vector<Part> m_parts;
};

} // namespace warpfit
