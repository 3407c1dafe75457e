#include "warpfit/build/build_diff.hpp"

#include "warpfit/build/variants.hpp"
#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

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

/// The order in which differences are told, so that a narrow column cuts off the least.
enum class DifferenceRank : std::uint8_t {
    LostOccupancy,
    MoreSpills,
    MoreStack,
    MoreResources,
    GainedOccupancy,
    Other
};

DifferenceRank rankOfGrowth(std::string_view diffLabel) {
    constexpr std::array resources{"registers", "static shared", "dynamic shared", "barriers", "tensor columns"};
    if (diffLabel == "spill bytes") {
        return DifferenceRank::MoreSpills;
    }
    if (diffLabel == "stack") {
        return DifferenceRank::MoreStack;
    }
    return std::ranges::count(resources, diffLabel) > 0 ? DifferenceRank::MoreResources : DifferenceRank::Other;
}

/// Moves the kernels that have a partner with the same key to the front of both groups, and narrows these to the rest.
template <typename KeyOf>
void takePartners(const BuildView& before, std::span<std::size_t>& oldGroup, const BuildView& after,
                  std::span<std::size_t>& newGroup, const KeyOf& keyOf) {
    std::map<decltype(keyOf(before, 0)), std::pair<Indexes, Indexes>> byKey;
    for (const std::size_t index : oldGroup) {
        byKey[keyOf(before, index)].first.push_back(index);
    }
    for (const std::size_t index : newGroup) {
        byKey[keyOf(after, index)].second.push_back(index);
    }
    std::size_t pairs = 0;
    for (auto& [key, alike] : byKey) {
        for (auto& [olds, news] = alike; !olds.empty() && !news.empty(); olds.pop_back(), news.pop_back(), ++pairs) {
            oldGroup[pairs] = olds.back();
            newGroup[pairs] = news.back();
        }
    }
    oldGroup = oldGroup.subspan(pairs);
    newGroup = newGroup.subspan(pairs);
    auto oldOut = oldGroup.begin();
    auto newOut = newGroup.begin();
    for (const auto& [key, alike] : byKey) {
        oldOut = std::ranges::copy(alike.first, oldOut).out;
        newOut = std::ranges::copy(alike.second, newOut).out;
    }
}

/// One name can stand for several kernels, as in a Triton cache. Equal ones pair up, then those with equal options.
void alignNamesakes(const BuildView& before, std::span<std::size_t> oldGroup, const BuildView& after,
                    std::span<std::size_t> newGroup) {
    // The same file comes first, or a new variant with an old one's figures could pass for it.
    takePartners(before, oldGroup, after, newGroup, [](const BuildView& build, std::size_t index) {
        return std::pair(std::string_view(build.kernels[index].file), figuresOf(build, index));
    });
    takePartners(before, oldGroup, after, newGroup, [](const BuildView& build, std::size_t index) {
        return std::pair(figuresOf(build, index), build.fits[index].fraction());
    });
    takePartners(before, oldGroup, after, newGroup,
                 [](const BuildView& build, std::size_t index) { return tritonOptionsOf(build.kernels[index]); });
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

struct Pair {
    std::optional<std::size_t> before;
    std::optional<std::size_t> after;
};

std::vector<Pair> pairsByName(const BuildView& before, const BuildView& after, bool forOneDevice) {
    std::vector<Pair> pairs;
    Groups olds(before.kernels, forOneDevice);
    Groups news(after.kernels, forOneDevice);
    while (!olds.isDone() || !news.isDone()) {
        const bool oldIsNext = news.isDone() || (!olds.isDone() && olds.nextKey() < news.nextKey());
        const Groups::Key key = oldIsNext ? olds.nextKey() : news.nextKey();
        const auto oldGroup = olds.take(key);
        const auto newGroup = news.take(key);
        if (oldGroup.size() > 1 || newGroup.size() > 1) {
            alignNamesakes(before, oldGroup, after, newGroup);
        }
        for (std::size_t i = 0; i < std::max(oldGroup.size(), newGroup.size()); ++i) {
            pairs.push_back({i < oldGroup.size() ? std::optional(oldGroup[i]) : std::nullopt,
                             i < newGroup.size() ? std::optional(newGroup[i]) : std::nullopt});
        }
    }
    return pairs;
}

/// Those whose template arguments agree pair up, also if some were added at the end. Then the worst pair with the
/// worst.
void alignRenamed(const BuildView& before, std::span<std::size_t> oldGroup, const BuildView& after,
                  std::span<std::size_t> newGroup) {
    const auto argumentsOf = [](const BuildView& build, std::size_t index) {
        const std::string arguments = namePartsOf(build.kernels[index].name).arguments;
        const auto parts = split(arguments, ",");
        return std::vector<std::string>(parts.begin(), parts.end());
    };
    takePartners(before, oldGroup, after, newGroup, argumentsOf);
    if (!oldGroup.empty() && !newGroup.empty()) {
        const std::size_t count =
            std::min(argumentsOf(before, oldGroup.front()).size(), argumentsOf(after, newGroup.front()).size());
        if (count > 0) {
            takePartners(before, oldGroup, after, newGroup, [&](const BuildView& build, std::size_t index) {
                std::vector<std::string> arguments = argumentsOf(build, index);
                arguments.resize(count);
                return arguments;
            });
        }
    }
    for (const auto& [build, group] : {std::pair(before, oldGroup), {after, newGroup}}) {
        std::ranges::stable_sort(group, {}, [&view = build](std::size_t index) {
            const Kernel& kernel = view.kernels[index];
            return std::pair(-kernel.allSpillBytes().value_or(kernel.stackBytes.value_or(0)),
                             view.fits[index].fraction());
        });
    }
}

/// A kernel that came where one with its stem went has only got a new signature, template argument or namespace.
void pairRenamed(const BuildView& before, const BuildView& after, bool forOneDevice, std::vector<Pair>& pairs) {
    std::map<Groups::Key, std::pair<Indexes, Indexes>> byStem;
    for (const Pair& pair : pairs) {
        const BuildView& build = pair.before ? before : after;
        const std::size_t index = pair.before.value_or(pair.after.value_or(0));
        // In a profile, a library's one template stands for unrelated work.
        if (const KernelRunPointer& run = build.fits[index].run;
            (pair.before && pair.after) || (run && !run->hasCode)) {
            continue;
        }
        const Kernel& kernel = build.kernels[index];
        const std::string_view stem = kernelStem(kernel.name);
        auto& [olds, news] = byStem[{stem.substr(stem.rfind(':') + 1),
                                     forOneDevice ? ComputeCapability{} : kernel.target.value_or(Target{}).capability}];
        (pair.before ? olds : news).push_back(index);
    }
    std::map<std::size_t, std::size_t> oldsByNew;
    std::set<std::size_t> renamedOlds;
    for (auto& [stem, groups] : byStem) {
        auto& [olds, news] = groups;
        if (!olds.empty() && !news.empty()) {
            alignRenamed(before, olds, after, news);
        }
        for (std::size_t i = 0; i < std::min(olds.size(), news.size()); ++i) {
            oldsByNew[news[i]] = olds[i];
            renamedOlds.insert(olds[i]);
        }
    }
    std::erase_if(pairs,
                  [&renamedOlds](const Pair& pair) { return pair.before && renamedOlds.contains(*pair.before); });
    for (Pair& pair : pairs) {
        if (pair.after && oldsByNew.contains(*pair.after)) {
            pair.before = oldsByNew.at(*pair.after);
        }
    }
}

} // namespace

KernelChange changeBetween(const BuildView& before, std::size_t oldIndex, const BuildView& after,
                           std::size_t newIndex) {
    KernelChange change{oldIndex, newIndex};
    std::vector<std::pair<DifferenceRank, std::string>> ranked;
    const KernelFit& oldFit = before.fits[oldIndex];
    const KernelFit& newFit = after.fits[newIndex];
    if (oldFit.occupancy && newFit.occupancy &&
        (oldFit.fraction() != newFit.fraction() || oldFit.highestFraction() != newFit.highestFraction())) {
        change.losesOccupancy = newFit.highestFraction() < oldFit.highestFraction();
        const bool mayLose = change.losesOccupancy || newFit.fraction() < oldFit.fraction();
        ranked.emplace_back(mayLose ? DifferenceRank::LostOccupancy : DifferenceRank::GainedOccupancy,
                            fmt::format("occupancy {} → {}", occupancyText(oldFit), occupancyText(newFit)));
    }
    const Figures oldFigures = figuresOf(before, oldIndex);
    const Figures newFigures = figuresOf(after, newIndex);
    for (std::size_t i = 0; i < oldFigures.size(); ++i) {
        // A figure that one kind of file does not record is no change.
        const auto& [from, to] = std::tie(oldFigures[i], newFigures[i]);
        if (from && to && *from != *to) {
            const std::string_view label = kernelFields()[i].diffLabel;
            ranked.emplace_back(*to > *from ? rankOfGrowth(label) : DifferenceRank::Other,
                                fmt::format("{} {} → {}", label, *from, *to));
        }
    }
    std::ranges::stable_sort(ranked, {}, &decltype(ranked)::value_type::first);
    for (auto& [rank, text] : ranked) {
        change.differences.push_back(std::move(text));
    }
    change.spillsMore = spillsMore(before.kernels[oldIndex], after.kernels[newIndex]);
    return change;
}

void forEachPair(const BuildView& before, const BuildView& after, bool forOneDevice,
                 const std::function<void(KernelChange&)>& visit) {
    std::vector<Pair> pairs = pairsByName(before, after, forOneDevice);
    pairRenamed(before, after, forOneDevice, pairs);
    for (const Pair& pair : pairs) {
        KernelChange change{pair.before, pair.after};
        if (pair.before && pair.after) {
            change = changeBetween(before, *pair.before, after, *pair.after);
            if (const std::string& oldName = before.kernels[*pair.before].name;
                oldName != after.kernels[*pair.after].name) {
                change.differences.push_back("was " + oldName);
            }
        }
        visit(change);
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
