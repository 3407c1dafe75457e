#pragma once

#include "ui/state/file_set.hpp"
#include "warpfit/profile/profile_diff.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <deque>

namespace warpfit::ui {

/// All that the Profile page shows, worked out off the GUI thread so that sorting and filtering are quick.
class ProfileRows {
public:
    struct Inputs {
        FileSetPointer build;
        FileSetPointer profile;
        FileSetPointer earlier;
        std::optional<Device> device; ///< Absent for the profile as it was recorded.

        bool operator==(const Inputs&) const = default;
    };

    /// A kernel, or a group of them. It is neither if only the earlier profile has that kernel.
    struct Row {
        const KernelSummary* kernel = nullptr;
        const WorkGroup* group = nullptr;
        const TimeChange* change = nullptr;
        std::string_view name; ///< No other row has it. That of an operator ends in its shapes.
        std::string_view shortName;
        std::string searchText;  ///< In lower case.
        std::int64_t timeNs = 0; ///< A kernel's in all, and a group's in one step.
        std::optional<double> share;
        KernelKind kind = KernelKind::Other;
        std::optional<WorkRate> rate;

        /// For where it stands without the table's other columns.
        [[nodiscard]] std::string_view title() const { return group != nullptr ? name : shortName; }
        [[nodiscard]] std::optional<double> shareOfPeak() const { return rate ? rate->shareOfPeak : std::nullopt; }
    };

    explicit ProfileRows(Inputs inputs);
    ProfileRows(const ProfileRows&) = delete;
    ProfileRows& operator=(const ProfileRows&) = delete;
    ~ProfileRows() = default;

    [[nodiscard]] const Inputs& inputs() const { return m_inputs; }
    [[nodiscard]] const std::shared_ptr<const ProfileSummary>& summary() const { return m_summary; }
    /// The profile joined with the build.
    [[nodiscard]] const Workload& files() const { return *m_workload; }
    /// Null without an earlier profile.
    [[nodiscard]] const std::shared_ptr<const ProfileDiff>& diff() const { return m_diff; }
    /// Null without an earlier profile.
    [[nodiscard]] const std::shared_ptr<const ProfileSummary>& earlierSummary() const { return m_earlierSummary; }
    /// Null unless the steps of the two can be compared.
    [[nodiscard]] const StepChange* stepChange() const { return m_diff && m_diff->steps ? &*m_diff->steps : nullptr; }
    /// The step's groups in their order. With no grouping, the summary's kernels, and then those that are gone.
    [[nodiscard]] const std::vector<Row>& rows(std::optional<Grouping> grouping = {}) const {
        return grouping ? m_groupRows.at(static_cast<std::size_t>(*grouping)) : m_rows;
    }
    /// The launches whose variants were timed, with the most to gain first.
    [[nodiscard]] const std::vector<ReplayedLaunch>& timed() const { return m_timed; }
    /// Whether some kernel has a share of its GPU's peak.
    [[nodiscard]] bool hasPeaks() const { return m_hasPeaks; }

private:
    void addGroups(const StepSummary& steps);
    void addChanges(const ProfileDiff& diff);

    Inputs m_inputs;
    WorkloadPointer m_workload;
    std::shared_ptr<const ProfileSummary> m_summary;
    std::shared_ptr<const ProfileSummary> m_earlierSummary;
    std::shared_ptr<const ProfileDiff> m_diff;
    std::vector<Row> m_rows;
    std::array<std::vector<Row>, groupings.size()> m_groupRows;
    std::deque<std::string> m_groupNames;
    std::vector<ReplayedLaunch> m_timed;
    bool m_hasPeaks = false;
};

using ProfileRowsPointer = std::shared_ptr<const ProfileRows>;

/// Tells a finding from the others of its profile, and stays the same when that is read again.
std::string findingKey(const Finding& finding);

} // namespace warpfit::ui
