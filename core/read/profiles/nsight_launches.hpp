#pragma once

#include "warpfit/read/profiles/nsight_metrics.hpp"
#include "warpfit/read/sink.hpp"

namespace warpfit::nsight {

/// Makes a profile of one file's launches, in whichever form Nsight Compute wrote them.
class Launches {
public:
    /// Whether they are listed one by one too.
    enum class Rows : std::uint8_t { None, OneForEachLaunch };

    Launches(const InputFile& input, Sink& sink, Rows rows) : m_input(input), m_sink(sink), m_rows(rows) {}

    /// Null if the attributes name no GPU. Each GPU goes to the sink once.
    const Device* readDevice(const Metrics& metrics, const Attributes& attribute, const LocaleNumbers& numbers);

    /// `device` may be null. A launch that cannot be read goes to the sink as an error, and nothing is returned.
    /// Throws InputError past the limits.
    std::optional<RecordedLaunch> add(const Metrics& metrics, const LocaleNumbers& numbers, const Device* device,
                                      int line, std::int64_t calls = 1);

    void note(std::string text) { m_recorder.note(std::move(text)); }

    /// Hands all to the sink. False if there was no launch.
    bool finish();

private:
    void readTime(const Metrics& metrics, const LocaleNumbers& numbers, int line, RecordedLaunch& launch);
    /// Returns the GPU that it ran on.
    std::optional<Device> record(const Metrics& metrics, const Device* device, const RecordedLaunch& launch,
                                 std::int64_t calls);
    std::optional<Device> describedGpu(const Metrics& metrics, std::optional<ComputeCapability> capability);
    void noteWhatIsMissing();

    const InputFile& m_input;
    Sink& m_sink;
    Rows m_rows;
    ProfileRecorder m_recorder;
    std::string m_whyNoProfile;
    std::vector<SingleLaunch> m_singles;
    std::map<std::string, Device> m_devices;
    std::map<std::string, std::int64_t> m_gpuNumbers;
    std::int64_t m_withoutTime = 0;
    std::int64_t m_withoutResources = 0;
    int m_firstLineWithoutResources = 0;
    std::string m_firstUnreadTime;
    bool m_hasRoundedTimes = false;
};

} // namespace warpfit::nsight
