#pragma once

#include "warpfit/record/reachable_memory.hpp"

namespace warpfit {

/// Captures one launch of some work. Calls throw InputError, with a phrase for the user. Unless it is saved, nothing of
/// it stays on the disk.
class CaptureJob {
public:
    CaptureJob(CaptureLink link, std::filesystem::path folder, CapturedWork work, std::vector<LoadedModule> modules);
    ~CaptureJob();
    CaptureJob(const CaptureJob&) = delete;
    CaptureJob& operator=(const CaptureJob&) = delete;

    /// Before the launch. It is copied within the GPU, which takes a hundredth of the time, until it proves worth
    /// saving. Where the GPU has no room, it is saved at once if it has at most `mostSavedBytes`, and otherwise this is
    /// false.
    bool takeMemoryBefore(const MemoryLimits& limits, std::uint64_t mostSavedBytes);
    [[nodiscard]] std::uint64_t imageBytes() const { return m_work.memory.imageBytes; }
    [[nodiscard]] std::uint64_t bytesSavedAtOnce() const { return m_bytesSavedAtOnce; }
    /// After it. Returns the bytes that it takes on the disk.
    std::uint64_t save(std::map<std::string, std::size_t> stepsByName, std::map<std::string, std::size_t> programFiles);

private:
    void writeImageBefore();
    std::uint64_t writeChanges();

    CaptureLink m_link;
    std::filesystem::path m_folder;
    CapturedWork m_work;
    std::vector<LoadedModule> m_modules;
    std::uint64_t m_stash = 0;
    std::uint64_t m_bytesSavedAtOnce = 0;
    bool m_isSaved = false;
};

} // namespace warpfit
