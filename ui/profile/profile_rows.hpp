#pragma once

#include "ui/kernels/kernel_rows.hpp"
#include "ui/profile/opened_profile.hpp"
#include "warpfit/profile/profile_diff.hpp"

namespace warpfit::ui {

/// All that the Profile page shows, worked out off the GUI thread so that sorting and filtering are quick.
class ProfileRows {
public:
    struct Inputs {
        ProfilePointer profile;
        ProfilePointer earlier;
        BuildPointer build;
        std::optional<Device> device; ///< Absent for the profile as it was recorded.
    };

    struct Row {
        const KernelSummary* kernel = nullptr; ///< Null if only the earlier profile has it.
        const TimeChange* change = nullptr;
        std::string_view name;
        std::string_view shortName;
        std::string_view mainOperator;
        std::string limit;
        std::string searchText; ///< In lower case.
        int nameRank = 0;
        int operatorRank = 0;
        int limitRank = 0;
    };

    explicit ProfileRows(Inputs inputs);
    ProfileRows(const ProfileRows&) = delete;
    ProfileRows& operator=(const ProfileRows&) = delete;
    ~ProfileRows() = default;

    [[nodiscard]] const Inputs& inputs() const { return m_inputs; }
    [[nodiscard]] const ProfileSummary& summary() const { return m_summary; }
    /// Null without an earlier profile.
    [[nodiscard]] const ProfileDiff* diff() const { return m_diff ? &*m_diff : nullptr; }
    /// The summary's kernels in their order, then those that are gone.
    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }
    [[nodiscard]] bool hasOperators() const { return m_hasOperators; }

private:
    void addChanges(const ProfileDiff& diff);
    template <typename Text>
    void rank(Text Row::* text, int Row::* position);

    Inputs m_inputs;
    ProfileSummary m_summary;
    std::optional<ProfileDiff> m_diff;
    std::vector<Row> m_rows;
    bool m_hasOperators = false;
};

using ProfileRowsPointer = std::shared_ptr<const ProfileRows>;

} // namespace warpfit::ui
