#pragma once

#include "warpfit/documents/recording.hpp"
#include "warpfit/profile/busy_time.hpp"
#include "warpfit/profile/shape_hash.hpp"
#include "warpfit/record/capturer.hpp"
#include "warpfit/record/kept_timeline.hpp"

#include <unordered_set>

namespace warpfit {

/// Past this many shapes, new ones are grouped without their grid.
inline constexpr std::size_t mostShapesWithGrids = 50'000;

/// Groups what the recorded processes send, as it comes. Its memory follows the number of shapes, beside
/// a timeline of fixed size.
class Collector {
public:
    /// `settings` has the host, the command and the span to record. Code is kept in `codeFolder`, if there is one.
    /// A `capturer` must outlive it.
    explicit Collector(Recording settings, const std::optional<std::filesystem::path>& codeFolder = std::nullopt,
                       Capturer* capturer = nullptr);

    /// The next bytes from a process. Returns false if they make no sense; nothing more should be taken from it then.
    bool take(int process, std::string_view bytes);
    /// Its connection has closed, and its number may be used again.
    void close(int process);

    /// The program has outlasted the span, so a GPU was idle for whatever is left of that.
    void markSpanOver() { m_isSpanOver = true; }

    [[nodiscard]] bool hasSeenLaunch() const { return m_firstStartNs.has_value(); }
    /// As it stands.
    Recording recording();

private:
    struct SentShapeHash {
        std::size_t operator()(const messages::Shape& shape) const {
            return std::hash<std::string_view>()({reinterpret_cast<const char*>(&shape), sizeof shape});
        }
    };

    struct Process {
        int number = 0;
        std::uint32_t serial = 0; ///< Never used again, unlike its number.
        std::string unread;
        std::map<std::uint32_t, Device> devicesByOrdinal;
        std::map<std::uint32_t, std::size_t> gpusByOrdinal;
        std::map<std::uint32_t, int> multiprocessorsByGreenContext;
        std::unordered_map<std::uint32_t, std::uint32_t> symbolsBySlot;
        std::unordered_set<std::size_t> launchedKernels;
        /// With a number of m_symbols for its name.
        std::unordered_map<messages::Shape, std::size_t, SentShapeHash> groupsByShape;
        LoadedCode code;
        std::map<std::uint64_t, std::uint64_t> pauseEndsByStart; ///< For captures, whose copies are not the program's.
        bool isInSpan = false; ///< Its last timed launch was, and so are those that have no time.
        bool isCaughtUp = false;
        bool hasEnded = false;
        bool hasFailed = false;
    };

    void takeMessage(Process& process, messages::Kind kind, std::string_view payload);
    void takeCode(Process& process, std::string_view payload);
    static void takeGreenContext(Process& process, const messages::GreenContext& context);
    void takeName(Process& process, std::string_view payload);
    void takeLaunch(Process& process, messages::Launch launch);
    void takeCopy(Process& process, const messages::Copy& copy);
    void takeCall(const Process& process, const messages::Interval& interval, std::string_view function);
    void takeCapturing(Process& process, messages::Kind kind, std::string_view payload);
    void fail(Process& process, std::string problem);
    void addProblem(std::string problem);

    [[nodiscard]] bool isInSpan(std::int64_t startNs) const;
    std::size_t deviceOf(Process& process, std::uint32_t ordinal);
    std::size_t gpuOf(Process& process, std::uint32_t ordinal);
    /// Absent if it has the whole GPU.
    std::optional<int> multiprocessorsOf(Process& process, const messages::Shape& shape);
    // These are absent past the limits.
    std::optional<std::size_t> groupOf(Process& process, messages::Launch launch);
    std::optional<std::size_t> kernelOf(const Process& process, const messages::Launch& launch);

    Recording m_recording;
    std::optional<std::filesystem::path> m_codeFolder;
    Capturer* m_capturer;
    std::optional<CodeKeeper> m_keeper;
    std::map<int, Process> m_processes;
    std::vector<BusyTime> m_busyTimes; ///< One for each of the recording's GPUs.
    Timeline m_timeline{collectedTimeline};
    std::optional<std::int64_t> m_firstStartNs;
    bool m_isSpanOver = false;
    std::deque<std::string> m_symbols;
    std::unordered_map<std::string_view, std::uint32_t> m_numbersBySymbol;
    std::int64_t m_symbolBytes = 0;
    std::map<std::pair<std::uint32_t, std::string>, std::size_t> m_kernelsBySymbolAndCubin;
    std::unordered_map<ShapeKey, std::size_t, ShapeHash> m_groups;
};

} // namespace warpfit
