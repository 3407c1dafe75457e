#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/documents/recording.hpp"

#include <set>

namespace warpfit {

/// Without names, so many kernels are replayed at most, and only those with this share of the kernel time.
inline constexpr std::size_t usualReplayedKernels = 8;
inline constexpr double leastReplayedShare = 0.01;
inline constexpr std::size_t mostReplayedKernels = 64;

/// Decides which launches to capture while the program runs, though only its end shows which kernels matter. A kernel
/// that is among those with the most time so far gets a capture of its heaviest shape, and loses it when it no longer
/// is. Its first launch is held until a later one comes.
class CaptureChoice {
public:
    /// A kernel's symbol and its sizes, without the carve-out.
    using Key = std::pair<std::string, LaunchSizes>;

    enum class Interest : std::uint8_t { Never, NotNow, Soon, OnceItsTimeIsKnown, Now };

    /// With `names`, the kernels that they mean are taken, and no others.
    explicit CaptureChoice(std::vector<std::string> names) : m_names(std::move(names)) {}

    /// For every launch that is recorded. `keyOf` is called once for a group.
    void addLaunch(std::size_t group, const std::function<Key()>& keyOf, std::int64_t durationNs);
    /// The program has made so many such launches, which may be far ahead of the records.
    Interest offer(const Key& key, std::uint64_t calls, bool isFirstLaunch);
    /// After it has run. Its time is `atMostNs` if no record has come.
    bool isWorthHolding(const Key& key, bool isFirstLaunch, std::int64_t atMostNs);
    /// The largest capture that its time so far justifies. Saving takes about a second for a gigabyte, and until a
    /// program has launched all its kernels, most captures are soon replaced.
    std::uint64_t mostBytesWorthSaving(const Key& key);
    /// It was offered while another capture was under way.
    void noteBusy(const std::string& symbol);
    void noteSize(const Key& key, std::uint64_t bytes);
    bool isHeavier(const Key& key, const Key& other);

    void hold(const Key& key, const std::string& captureName, bool isFirstLaunch, std::optional<std::int64_t> timeNs);
    void refuse(const Key& key, const std::string& reason);
    /// Lets go of those that no longer matter, and then of the lightest until the rest fits. Returns what is still
    /// held.
    std::map<std::string, std::uint64_t> trim(std::map<std::string, std::uint64_t> bytesByCapture,
                                              std::uint64_t limitBytes);

    /// Gives the kernels that matter their Replay, with a capture or a reason, and lets go of the others.
    void finish(Recording& recording);

private:
    struct Shape {
        std::int64_t calls = 0;
        double totalNs = 0;
        std::uint64_t offeredCalls = 0;
        double weightNs = 0; ///< The time of all its launches, also those whose records have not come.
        std::optional<std::size_t> group;
        std::uint64_t imageBytes = 0; ///< When it was last looked at.
        bool hasFailed = false;
    };

    struct Held {
        LaunchSizes sizes;
        std::string captureName;
        bool isFirstLaunch = false;
        std::optional<std::int64_t> timeNs;
    };

    struct Candidate {
        bool isAllowed = true;
        bool canBeCaptured = true;
        bool hasMetOtherCapture = false;
        double weightNs = 0;
        std::uint64_t unknownShapes = 0;
        std::map<LaunchSizes, Shape> shapes;
        std::optional<Held> held;
        std::string refusal;

        [[nodiscard]] bool isRefused() const { return !held && !refusal.empty(); }
    };

    struct Rivals {
        std::size_t heavierCount = 0;
        double weightNs = 0;
    };

    Candidate& candidateFor(const std::string& symbol);
    std::set<std::string> symbolsThatMatter();
    static std::string whyNotHeld(const Candidate& candidate, const Shape& heaviest);
    void weigh(Candidate& candidate, Shape& shape);
    /// Those that are refused take no place and no share from the others.
    [[nodiscard]] Rivals rivalsOf(const Candidate& own, double weightNs) const;
    [[nodiscard]] bool matters(const Candidate& candidate, std::size_t places, double leastShare) const;
    [[nodiscard]] bool mayMatter(const Candidate& candidate) const;

    std::vector<std::string> m_names;
    std::map<std::string, Candidate> m_candidates; ///< By symbol.
    std::vector<std::pair<Candidate*, Shape*>> m_byGroup;
    double m_weightNs = 0;
    double m_recordedNs = 0;
    double m_recordedAtLastNewKernelNs = 0;
};

/// Whether a user's name means the kernel: as in `tune`, or as the short name that a profile gives it.
bool isKernelMeant(std::string_view name, const std::string& symbol);

} // namespace warpfit
