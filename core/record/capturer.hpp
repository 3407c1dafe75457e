#pragma once

#include "warpfit/record/capture_choice.hpp"
#include "warpfit/record/capture_job.hpp"
#include "warpfit/record/loaded_code.hpp"
#include "warpfit/record/offered_work.hpp"
#include "warpfit/support/numbers.hpp"

#include <atomic>
#include <future>

namespace warpfit {

struct CaptureSettings {
    std::filesystem::path folder;
    std::vector<std::string> kernelNames;
    std::uint64_t diskBytes = 0; ///< The most that the folder holds at any time.
    int listener = -1;           ///< The socket on which processes take requests.
};

/// The collector's side of capturing. It takes one capture at a time, on a thread of its own, so that records keep
/// coming. Calls throw InputError only for a damaged message.
class Capturer {
public:
    /// What the collector knows of the process that makes an offer.
    struct Offerer {
        const LoadedCode& code;
        const CodeKeeper& keeper;
        const Device& gpu;
        bool isInSpan;
    };

    explicit Capturer(CaptureSettings settings);
    ~Capturer();
    Capturer(const Capturer&) = delete;
    Capturer& operator=(const Capturer&) = delete;

    /// A `process` is the socket that its records come on.
    void takeMessage(int process, messages::Kind kind, std::string_view payload);
    void takeOffer(int process, const messages::Offer& offer, const Offerer& offerer);
    void takeLaunch(int process, std::size_t group, const std::string& symbol, const messages::Launch& launch);
    void close(int process);

    /// As CaptureChoice::finish(). Only the captures that it names stay.
    void finish(Recording& recording);

private:
    struct Process {
        int link = -1;
        std::map<std::uint64_t, std::uint64_t> loadedNsByModule;
        std::map<std::uint64_t, OfferedWork> works;
        std::uint64_t describedWork = 0;
    };

    /// From an offer that is taken until its launch is saved or dropped.
    struct Watch {
        int process = -1;
        std::string name;
        std::uint64_t launchNumber = 0;
        std::map<CaptureChoice::Key, std::size_t> stepsByKey;
        std::vector<std::pair<CaptureChoice::Key, messages::Interval>> launches; ///< Recorded meanwhile.
        std::map<CaptureChoice::Key, std::optional<std::int64_t>> heldTimesNs;
        std::unique_ptr<CaptureJob> job;
        std::atomic<bool> isOver = false;   ///< The process is about to go on, and `outcome` to be ready.
        std::future<std::uint64_t> outcome; ///< The bytes on the disk, or an InputError.

        [[nodiscard]] bool isFirstLaunch() const { return launchNumber == 1; }
    };

    CaptureLink linkTo(int process);
    void startWatch(int process, const OfferedWork& work, const Offerer& offerer, std::unique_ptr<Watch> watch,
                    std::uint64_t mostSavedBytes);
    void takeRan(int process, const messages::Interval& interval);
    void settleWatch();
    void trimCaptures();

    CaptureSettings m_settings;
    CaptureChoice m_choice;
    std::map<int, Process> m_processes;
    std::multimap<pid_t, int> m_unclaimedLinks;
    std::size_t m_describedBytes = 0;
    /// For launches whose time is not known yet, where the GPU has no room to hold their memory until it is.
    std::uint64_t m_blindBytesLeft = 8 * gibibyte;
    std::size_t m_captureCount = 0;
    std::map<std::string, std::uint64_t> m_bytesByCapture;
    std::unique_ptr<Watch> m_watch;
};

} // namespace warpfit
