#include "warpfit/build/variants.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

namespace warpfit {
namespace {

using TraitValue = std::optional<std::int64_t>;

template <auto Member>
TraitValue traitIn(const Kernel& kernel) {
    return std::invoke(Member, kernel);
}

std::int64_t clusterBlocksOf(const Kernel& kernel) {
    return kernel.cluster.value_or(1).count();
}

// clang-format off
constexpr auto variantTraits = std::to_array<VariantTrait>({
    // key             label             column       value
    {"num_warps",      "num_warps",      "Threads",   traitIn<tritonWarpsOf>},
    {"num_stages",     "num_stages",     "",          traitIn<&Kernel::pipelineStages>},
    {"maxnreg",        "maxnreg",        "",          traitIn<&Kernel::registerCap>},
    {"cluster",        "num_ctas",       "",          traitIn<clusterBlocksOf>},
    {"dynamic_shared_bytes", "shared",   "Shared",    traitIn<&Kernel::tritonSharedBytes>},
    {"registers",      "registers",      "Registers", traitIn<&Kernel::registers>},
    {"stack_bytes",    "stack",          "Stack",     traitIn<&Kernel::stackBytes>},
    {"tensor_columns", "tensor columns", "Tensor",    traitIn<&Kernel::tensorColumns>},
    {"barriers",       "barriers",       "",          traitIn<&Kernel::barriers>},
});
// clang-format on
constexpr std::size_t traitsThatAreOptions = 4;

bool precedesAsVariant(const Kernel& first, const Kernel& second) {
    if (first.name != second.name || first.target != second.target) {
        return std::tie(first.name, first.target) < std::tie(second.name, second.target);
    }
    for (const VariantTrait& trait : variantTraits) {
        if (trait.value(first) != trait.value(second)) {
            return trait.value(first) < trait.value(second);
        }
    }
    return false;
}

} // namespace

Variants::Variants(std::span<const Kernel> kernels) : m_kernels(kernels) {
    std::map<std::pair<std::string_view, std::optional<Target>>, std::vector<std::size_t>> namesakes;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        if (kernels[i].isTriton) {
            namesakes[{kernels[i].name, kernels[i].target}].push_back(i);
        }
    }
    for (auto& [key, members] : namesakes) {
        if (members.size() < 2) {
            continue;
        }
        m_groupNumbers.resize(kernels.size(), namesakes.size());
        for (const std::size_t index : members) {
            m_groupNumbers[index] = m_groups.size();
        }
        VariantGroup& group = m_groups.emplace_back(VariantGroup{std::move(members)});
        for (const VariantTrait& trait : variantTraits) {
            const auto valueAt = [&](std::size_t index) { return trait.value(kernels[index]); };
            if (std::ranges::adjacent_find(group.members, std::ranges::not_equal_to(), valueAt) !=
                group.members.end()) {
                group.differences.push_back(&trait);
            }
        }
    }
}

const VariantGroup* Variants::groupOf(std::size_t index) const {
    const bool hasGroup = index < m_groupNumbers.size() && m_groupNumbers[index] < m_groups.size();
    return hasGroup ? &m_groups[m_groupNumbers[index]] : nullptr;
}

std::string Variants::text(std::size_t index) const {
    return describe(index, true);
}

std::string Variants::textBesideColumns(std::size_t index) const {
    return describe(index, false);
}

std::string Variants::describe(std::size_t index, bool withColumns) const {
    const VariantGroup* group = groupOf(index);
    if (group == nullptr) {
        return {};
    }
    std::vector<std::string> phrases;
    for (const VariantTrait* trait : group->differences) {
        if (!withColumns && !trait->column.empty() && trait >= &variantTraits.at(traitsThatAreOptions)) {
            continue;
        }
        const TraitValue value = trait->value(m_kernels[index]);
        phrases.push_back(value ? fmt::format("{} {}", trait->label, *value) : fmt::format("no {}", trait->label));
    }
    if (group->differences.empty()) {
        phrases.emplace_back("the same figures");
    }
    return fmt::format("{} of {}{}{}", std::ranges::upper_bound(group->members, index) - group->members.begin(),
                       group->members.size(), phrases.empty() ? "" : ": ", joined(phrases, ", "));
}

void gatherVariants(std::span<Kernel> kernels) {
    if (!Variants(kernels).groups().empty()) {
        std::ranges::stable_sort(
            std::ranges::stable_partition(kernels, [](const Kernel& kernel) { return !kernel.isTriton; }),
            precedesAsVariant);
    }
}

std::vector<std::optional<std::int64_t>> tritonOptionsOf(const Kernel& kernel) {
    std::vector<TraitValue> options(kernel.isTriton ? traitsThatAreOptions : 0);
    for (std::size_t i = 0; i < options.size(); ++i) {
        options[i] = variantTraits.at(i).value(kernel);
    }
    return options;
}

} // namespace warpfit
