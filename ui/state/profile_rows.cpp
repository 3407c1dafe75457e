#include "ui/state/profile_rows.hpp"

#include "warpfit/support/text.hpp"
#include "warpfit/workload/replay_order.hpp"

namespace warpfit::ui {

ProfileRows::ProfileRows(Inputs inputs)
    : m_inputs(std::move(inputs)), m_workload(joinFileSets(m_inputs.build, m_inputs.profile)),
      m_summary(summarizeProfile(*m_workload, m_inputs.device)), m_timed(timedLaunchesByGain(*m_summary)) {
    m_rows.reserve(m_summary->kernels.size());
    for (const KernelSummary& kernel : m_summary->kernels) {
        m_rows.push_back(
            {.kernel = &kernel,
             .name = kernel.name,
             .shortName = kernel.shortName,
             .searchText = lowerCase(kernel.name + ' ' + kernel.shortName + ' ' + joined(kernel.operators, " "))});
        m_hasOperators |= !kernel.operators.empty();
    }
    if (m_inputs.earlier && m_inputs.earlier->profile() != nullptr) {
        m_diff = std::make_shared<const ProfileDiff>(
            diffProfiles(*summarizeProfile(m_inputs.earlier->workload), *m_summary));
        addChanges(*m_diff);
    }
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
