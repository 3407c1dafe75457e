#include "warpfit/build/build_diff.hpp"

#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warpfit {
namespace {

using Indexes = std::vector<std::size_t>;
using Figures = std::vector<std::optional<std::int64_t>>;

/// One for each of kernelFields().
Figures figuresOf(const BuildView& build, std::size_t index) {
    Figures figures(kernelFields().size());
    std::ranges::transform(kernelFields(), figures.begin(), [&](const KernelField& field) {
        const FieldValue value =
            field.diffLabel.empty() ? nullptr : field.value(build.kernels[index], build.fits[index]);
        const auto* number = std::get_if<std::int64_t>(&value);
        return number != nullptr ? std::optional(*number) : std::nullopt;
    });
    return figures;
}

bool spillsMore(const Kernel& before, const Kernel& after) {
    if (before.spillStoreBytes && after.spillStoreBytes) {
        return after.allSpillBytes() > before.allSpillBytes();
    }
    return before.stackBytes && after.stackBytes && *after.stackBytes > *before.stackBytes;
}

KernelChange changeBetween(const BuildView& before, std::size_t oldIndex, const BuildView& after,
                           std::size_t newIndex) {
    KernelChange change{oldIndex, newIndex};
    const auto oldShare = before.fits[oldIndex].fraction();
    const auto newShare = after.fits[newIndex].fraction();
    if (oldShare && newShare && *oldShare != *newShare) {
        change.differences.push_back(
            fmt::format("occupancy {} → {}", formatPercent(*oldShare), formatPercent(*newShare)));
        change.losesOccupancy = *newShare < *oldShare;
    }
    const Figures oldFigures = figuresOf(before, oldIndex);
    const Figures newFigures = figuresOf(after, newIndex);
    for (std::size_t i = 0; i < oldFigures.size(); ++i) {
        // A figure that one kind of file does not record is no change.
        const auto& [from, to] = std::tie(oldFigures[i], newFigures[i]);
        if (from && to && *from != *to) {
            change.differences.push_back(fmt::format("{} {} → {}", kernelFields()[i].diffLabel, *from, *to));
        }
    }
    change.spillsMore = spillsMore(before.kernels[oldIndex], after.kernels[newIndex]);
    return change;
}

/// One name can stand for several kernels, as in a Triton cache. Equal ones go first, so that they pair up.
void alignEqualOnes(const BuildView& before, std::span<std::size_t> oldGroup, const BuildView& after,
                    std::span<std::size_t> newGroup) {
    using Key = std::pair<Figures, std::optional<double>>;
    std::map<Key, std::pair<Indexes, Indexes>> byFigures;
    for (const std::size_t index : oldGroup) {
        byFigures[{figuresOf(before, index), before.fits[index].fraction()}].first.push_back(index);
    }
    for (const std::size_t index : newGroup) {
        byFigures[{figuresOf(after, index), after.fits[index].fraction()}].second.push_back(index);
    }
    auto oldOut = oldGroup.begin();
    auto newOut = newGroup.begin();
    for (auto& [key, alike] : byFigures) {
        for (auto& [olds, news] = alike; !olds.empty() && !news.empty(); olds.pop_back(), news.pop_back()) {
            *oldOut++ = olds.back();
            *newOut++ = news.back();
        }
    }
    for (const auto& [key, alike] : byFigures) {
        oldOut = std::ranges::copy(alike.first, oldOut).out;
        newOut = std::ranges::copy(alike.second, newOut).out;
    }
}

/// A build's kernels, taken out group by group.
class Groups {
public:
    /// By name, since the symbol of a kernel in an anonymous namespace changes with its file.
    using Key = std::pair<std::string_view, ComputeCapability>;

    Groups(std::span<const Kernel> kernels, bool forOneDevice)
        : m_kernels(kernels), m_forOneDevice(forOneDevice), m_order(kernels.size()) {
        std::iota(m_order.begin(), m_order.end(), 0);
        std::ranges::stable_sort(m_order, {}, [this](std::size_t index) { return keyOf(index); });
    }

    [[nodiscard]] bool isDone() const { return m_taken == m_order.size(); }
    [[nodiscard]] Key nextKey() const { return keyOf(m_order[m_taken]); }

    std::span<std::size_t> take(const Key& key) {
        const std::size_t first = m_taken;
        while (!isDone() && nextKey() == key) {
            ++m_taken;
        }
        return std::span(m_order).subspan(first, m_taken - first);
    }

private:
    [[nodiscard]] Key keyOf(std::size_t index) const {
        const Kernel& kernel = m_kernels[index];
        return {kernel.name, m_forOneDevice ? ComputeCapability{} : kernel.target.value_or(Target{}).capability};
    }

    std::span<const Kernel> m_kernels;
    bool m_forOneDevice;
    Indexes m_order;
    std::size_t m_taken = 0;
};

} // namespace

void forEachPair(const BuildView& before, const BuildView& after, bool forOneDevice,
                 const std::function<void(KernelChange&)>& visit) {
    Groups olds(before.kernels, forOneDevice);
    Groups news(after.kernels, forOneDevice);
    while (!olds.isDone() || !news.isDone()) {
        const bool oldIsNext = news.isDone() || (!olds.isDone() && olds.nextKey() < news.nextKey());
        const Groups::Key key = oldIsNext ? olds.nextKey() : news.nextKey();
        const auto oldGroup = olds.take(key);
        const auto newGroup = news.take(key);
        if (oldGroup.size() > 1 || newGroup.size() > 1) {
            alignEqualOnes(before, oldGroup, after, newGroup);
        }
        for (std::size_t i = 0; i < std::max(oldGroup.size(), newGroup.size()); ++i) {
            KernelChange change;
            if (i >= newGroup.size()) {
                change.before = oldGroup[i];
            } else if (i >= oldGroup.size()) {
                change.after = newGroup[i];
            } else {
                change = changeBetween(before, oldGroup[i], after, newGroup[i]);
            }
            visit(change);
        }
    }
}

std::vector<KernelChange> diffBuilds(const BuildView& before, const BuildView& after, bool forOneDevice) {
    std::vector<KernelChange> changes;
    forEachPair(before, after, forOneDevice, [&changes](KernelChange& change) {
        if (!change.before || !change.after || !change.differences.empty()) {
            changes.push_back(std::move(change));
        }
    });
    std::ranges::stable_partition(
        changes, [](const KernelChange& change) { return change.losesOccupancy || change.spillsMore; });
    return changes;
}

std::string changeText(const KernelChange& change) {
    if (change.before && change.after) {
        return joined(change.differences, ", ");
    }
    return change.after ? "added" : "removed";
}

} // namespace warpfit
