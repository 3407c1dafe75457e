#pragma once

#include "warpfit/replay/worker_process.hpp"
#include "warpfit/support/error.hpp"

#include <memory>

namespace warpfit {

/// With a phrase for the user.
class NotReplayedError : public InputError {
public:
    using InputError::InputError;
};

/// Checks and times code on one captured launch. It starts a process for that when it needs one, and so again after a
/// fault. Calls throw NotReplayedError, UnavailableError and Cancelled.
class LaunchBench {
public:
    struct Result {
        std::optional<VariantTiming> timing;
        VariantOutput output = VariantOutput::Same;
        std::string detail;
        int blocksPerSm = 0;    ///< As the driver has it.
        bool isRefused = false; ///< The driver would not launch it.
    };

    /// `work` must outlive it.
    LaunchBench(std::filesystem::path cliProgram, std::filesystem::path folder, const CapturedWork& work,
                std::size_t step, std::int64_t recordedNs);

    void prepare(const std::stop_token& stop);
    /// A careful run takes three times the samples, and looks at the GPU's clock.
    Result run(const std::filesystem::path& cubin, const LaunchSizes& sizes, bool isCareful,
               const std::stop_token& stop);

    /// What a reader of the results should know.
    [[nodiscard]] const std::vector<std::string>& notes() const { return m_notes; }

private:
    WorkerReply ask(const WorkerRequest& request, std::chrono::nanoseconds patience, const std::stop_token& stop);
    void open(const std::stop_token& stop);
    void runAsRun(const std::stop_token& stop);
    void probe(const std::stop_token& stop);
    [[nodiscard]] std::chrono::nanoseconds patienceForOneRun() const;
    [[nodiscard]] std::string whatMayBeMissing() const;
    void note(std::string sentence);

    std::filesystem::path m_cliProgram;
    std::filesystem::path m_folder;
    const CapturedWork& m_work;
    std::size_t m_step;
    std::int64_t m_asRunNs;
    std::unique_ptr<WorkerProcess> m_worker;
    bool m_hasOpened = false;

    std::optional<std::string> m_instability; ///< How it differs from itself.
    bool m_hasEffect = false;
    std::size_t m_pointerCount = 0;
    std::size_t m_probeCount = 0;
    bool m_isProbed = false;
    int m_failedProbes = 0;
    std::vector<WorkerRequest> m_usefulProbes;
    std::vector<std::string> m_notes;
};

} // namespace warpfit
