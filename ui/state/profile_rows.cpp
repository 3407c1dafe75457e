#include "ui/state/profile_rows.hpp"

#include "warpfit/profile/step_text.hpp"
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
             .searchText = lowerCase(kernel.name + ' ' + kernel.shortName + ' ' + joined(kernel.operators, " ")),
             .timeNs = kernel.tally.totalNs,
             .share = kernel.share,
             .kind = kernel.kind,
             .rate = kernel.rate});
        m_hasPeaks |= m_rows.back().shareOfPeak().has_value();
    }
    if (const auto& steps = m_summary->steps) {
        addGroups(*steps);
    }
    if (m_inputs.earlier && m_inputs.earlier->profile() != nullptr) {
        m_earlierSummary = summarizeProfile(m_inputs.earlier->workload);
        m_diff = std::make_shared<const ProfileDiff>(diffProfiles(*m_earlierSummary, *m_summary));
        addChanges(*m_diff);
    }
}

void ProfileRows::addGroups(const StepSummary& steps) {
    for (const Grouping grouping : groupings) {
        for (const WorkGroup& group : steps.groupsBy(grouping)) {
            const std::string& name =
                m_groupNames.emplace_back(group.shapes.empty() ? group.name : group.name + ' ' + group.shapes);
            m_groupRows.at(static_cast<std::size_t>(grouping))
                .push_back({.group = &group,
                            .name = name,
                            .shortName = group.name,
                            .searchText = lowerCase(name + ' ' + group.source),
                            .timeNs = group.stepNs,
                            .share = group.share,
                            .kind = group.kind,
                            .rate = group.rate});
        }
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

std::string findingKey(const Finding& finding) {
    return std::string(finding.code) + (finding.cause ? '_' + std::string(causeKey(*finding.cause)) : "");
}

} // namespace warpfit::ui
