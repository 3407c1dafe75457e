#pragma once

#include "ui/state/file_set.hpp"
#include "warpfit/profile/profile_diff.hpp"
#include "warpfit/workload/replay_list.hpp"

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

    struct Row {
        const KernelSummary* kernel = nullptr; ///< Null if only the earlier profile has it.
        const TimeChange* change = nullptr;
        std::string_view name;
        std::string_view shortName;
        std::string searchText; ///< In lower case.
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
    /// The summary's kernels in their order, then those that are gone.
    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }
    /// The launches whose variants were timed, with the most to gain first.
    [[nodiscard]] const std::vector<ReplayedLaunch>& timed() const { return m_timed; }
    [[nodiscard]] bool hasOperators() const { return m_hasOperators; }

private:
    void addChanges(const ProfileDiff& diff);

    Inputs m_inputs;
    WorkloadPointer m_workload;
    std::shared_ptr<const ProfileSummary> m_summary;
    std::shared_ptr<const ProfileDiff> m_diff;
    std::vector<Row> m_rows;
    std::vector<ReplayedLaunch> m_timed;
    bool m_hasOperators = false;
};

using ProfileRowsPointer = std::shared_ptr<const ProfileRows>;

} // namespace warpfit::ui
