#pragma once

#include "ui/state/file_set.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/build/variants.hpp"
#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/workload/workload_diff.hpp"

#include <set>

namespace warpfit::ui {

/// All that the table shows, worked out off the GUI thread so that sorting and filtering are quick.
class KernelRows {
public:
    /// A build, a profile or both.
    struct Inputs {
        FileSetPointer build;
        FileSetPointer profile;
        FileSetPointer earlier; ///< With it, rows carry their changes, and removed kernels get rows too.
        std::optional<Device> device;
        LaunchChoice choice;

        bool operator==(const Inputs&) const = default;
    };

    struct Row {
        const Kernel* kernel;
        const KernelFit* fit;
        const KernelChange* change = nullptr;
        LimiterSet limiters;
        std::string_view shownName;
        int nameRank = 0;
        int fileRank = 0;
        std::string searchText; ///< In lower case.

        [[nodiscard]] bool isRemoved() const { return change != nullptr && !change->after; }
    };

    explicit KernelRows(Inputs inputs);
    KernelRows(const KernelRows&) = delete;
    KernelRows& operator=(const KernelRows&) = delete;
    ~KernelRows() = default;

    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }
    /// What became of a kernel of `before`, which may be null. Removed rows do not count.
    [[nodiscard]] Successor successorOf(const Kernel& kernel, const KernelRows* before) const;
    /// The row of its successor, or else its own removed row.
    [[nodiscard]] std::optional<int> rowNumberOf(const Kernel& kernel, const KernelRows* before) const;
    /// They go by row number.
    [[nodiscard]] const Variants& variants() const { return m_variants; }
    [[nodiscard]] const Inputs& inputs() const { return m_inputs; }
    /// The build, or without one the profile.
    [[nodiscard]] const FileSet& files() const { return m_inputs.build ? *m_inputs.build : *m_inputs.profile; }
    [[nodiscard]] const KernelListPointer& list() const { return m_list; }
    /// Null without an earlier build.
    [[nodiscard]] const WorkloadDiffPointer& diff() const { return m_diff; }
    /// Whether any kernel has an occupancy.
    [[nodiscard]] bool hasJudged() const { return m_hasJudged; }
    [[nodiscard]] bool shows(const KernelField& field) const { return m_shownFields.contains(&field); }

    /// The list of these rows, without the removed ones.
    [[nodiscard]] KernelListPointer listOf(const std::vector<int>& rowNumbers) const;

private:
    void addChanges();
    /// Returns the row numbers in that order.
    std::vector<int> rank(std::string_view (*text)(const Row&), int Row::* position);
    void nameRows();
    [[nodiscard]] std::vector<const Kernel*> namesakesOf(const Kernel& kernel) const;

    Inputs m_inputs;
    KernelListPointer m_list;
    WorkloadDiffPointer m_diff;
    Variants m_variants;
    std::vector<Row> m_rows;
    std::vector<int> m_rowNumbersByName;
    std::vector<std::string> m_shortNames;
    std::set<const KernelField*> m_shownFields;
    bool m_hasJudged = false;
};

using KernelRowsPointer = std::shared_ptr<const KernelRows>;

} // namespace warpfit::ui
