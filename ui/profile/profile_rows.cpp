#include "ui/profile/profile_rows.hpp"

#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

ProfileSummary summaryOf(const ProfileRows::Inputs& inputs) {
    return summarize(inputs.profile->profile, inputs.device ? &*inputs.device : nullptr,
                     inputs.build ? inputs.build->compiledKernels() : std::span<const Kernel>());
}

} // namespace

template <typename Text>
void ProfileRows::rank(Text Row::* text, int Row::* position) {
    std::vector<std::string_view> sorted;
    sorted.reserve(m_rows.size());
    for (const Row& row : m_rows) {
        sorted.emplace_back(row.*text);
    }
    std::ranges::sort(sorted);
    for (Row& row : m_rows) {
        row.*position =
            static_cast<int>(std::ranges::lower_bound(sorted, std::string_view(row.*text)) - sorted.begin());
    }
}

ProfileRows::ProfileRows(Inputs inputs) : m_inputs(std::move(inputs)), m_summary(summaryOf(m_inputs)) {
    m_rows.reserve(m_summary.kernels.size());
    for (const KernelSummary& kernel : m_summary.kernels) {
        m_rows.push_back(
            {.kernel = &kernel,
             .name = kernel.name,
             .shortName = kernel.shortName,
             .mainOperator = kernel.operators.empty() ? std::string_view() : kernel.operators.front(),
             .limit = limitText(kernel),
             .searchText = lowerCase(kernel.name + ' ' + kernel.shortName + ' ' + joined(kernel.operators, " "))});
        m_hasOperators |= !kernel.operators.empty();
    }
    if (m_inputs.earlier) {
        addChanges(m_diff.emplace(diffProfiles(summarize(m_inputs.earlier->profile), m_summary)));
    }
    rank(&Row::shortName, &Row::nameRank);
    rank(&Row::mainOperator, &Row::operatorRank);
    rank(&Row::limit, &Row::limitRank);
}

void ProfileRows::addChanges(const ProfileDiff& diff) {
    for (const TimeChange& change : diff.kernels) {
        if (change.afterIndex) {
            m_rows.at(*change.afterIndex).change = &change;
        } else {
            m_rows.push_back({.change = &change,
                              .name = change.name,
                              .shortName = change.shortName,
                              .searchText = lowerCase(change.name + ' ' + change.shortName)});
        }
    }
}

} // namespace warpfit::ui
