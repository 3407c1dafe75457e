#pragma once

#include "warpfit/profile/gpu_peaks.hpp"
#include "warpfit/profile/profile_summary.hpp"

namespace warpfit {

/// The steps of the GPU that a summary leads with, joined to its kernels. Where the profile has no timeline, they are
/// one step of all its kernels, as far as their names and the GPU's activity tell.
class JudgedStep {
public:
    struct Row {
        const StepWork* work;
        const KernelTraits* traits;
        std::size_t kernel; ///< In ProfileSummary::kernels.
        std::optional<WorkRate> rate;
    };

    /// The summary's kernels must be in their final order. `assumed` stands in for a GPU that the file does not name.
    JudgedStep(const ProfileSummary& summary, const std::optional<Device>& assumed);
    JudgedStep(const JudgedStep&) = delete;
    JudgedStep& operator=(const JudgedStep&) = delete;

    [[nodiscard]] const StepProfile& profile() const { return *m_profile; }
    [[nodiscard]] const GpuPeaks& peaks() const { return m_peaks; }
    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }
    /// The time of all rows, which is more than the GPU's where kernels overlap.
    [[nodiscard]] std::int64_t workNs() const { return m_workNs; }
    /// From a sum over the steps.
    [[nodiscard]] std::int64_t perStep(double ns) const;
    [[nodiscard]] std::int64_t perStep(std::int64_t ns) const { return ns / m_profile->count; }

    /// Gives the summary its `steps`, and its kernels their kind, rate and time in a step.
    void describe(ProfileSummary& summary) const;

private:
    [[nodiscard]] std::vector<StepPart> parts() const;
    [[nodiscard]] std::vector<WorkGroup> groupsBy(Grouping grouping) const;
    [[nodiscard]] WorkGroup groupOf(std::span<const Row* const> rows) const;

    std::optional<std::size_t> m_waitedFor;
    std::size_t m_gpu;
    GpuPeaks m_peaks;
    StepProfilePointer m_profile;
    bool m_hasTimeline = m_profile != nullptr;
    std::vector<KernelTraits> m_traits;
    std::vector<Row> m_rows;
    std::int64_t m_workNs = 0;
};

} // namespace warpfit
