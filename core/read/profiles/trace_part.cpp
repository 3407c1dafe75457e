#include "warpfit/read/profiles/trace_part.hpp"

#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <span>

namespace warpfit {
namespace {

using namespace std::string_view_literals;
using enum TraceEvent::Field;

// The parser can stop this far before the end of a value that is cut short, as in a pair of \u escapes.
constexpr std::size_t longestTokenBytes = 12;

struct Member {
    std::string_view key;
    TraceEvent::Field field;
    std::size_t values = 1; ///< 0 for the text of a whole list.
};

// clang-format off
constexpr auto eventMembers = std::to_array<Member>({
    {"cat", Category}, {"name", Name}, {"pid", ProcessId}, {"ts", StartMicroseconds}, {"dur", DurationMicroseconds},
    {"tid", ThreadId},
});
constexpr auto argumentMembers = std::to_array<Member>({
    {"External id", ExternalId}, {"external id", ExternalId}, {"device", Gpu}, {"registers per thread", Registers},
    {"shared memory", SharedBytes}, {"grid", GridX, 3}, {"block", BlockX, 3},
    {"kernel_details", KernelDetails}, {"memcpy_details", CopyDetails}, {"hlo_op", HloOperation},
    {"correlation", Correlation}, {"bytes", Bytes}, {"Input Dims", InputSizes, 0}, {"Input type", InputTypes, 0},
    {"Input Strides", InputStrides, 0}, {"Concrete Inputs", InputValues, 0},
});
// clang-format on

// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these by name
class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
public:
    Handler(TracePart& part, rapidjson::InsituStringStream& stream, bool (*wants)(const TraceEvent&))
        : m_part(part), m_stream(stream), m_wants(wants) {}

    bool StartObject() {
        if (++m_depth == m_itemDepth) {
            m_event = {};
        }
        m_targets = {};
        return m_depth <= input_limits::jsonNesting;
    }

    bool EndObject(rapidjson::SizeType /*members*/) {
        if (m_depth == m_itemDepth && m_list == List::Events) {
            if (m_wants(m_event)) {
                m_part.events.push_back(m_event);
            }
            ++m_part.allEvents;
            markWhole(m_itemDepth == 2 ? "[0"sv : R"({"traceEvents":[0)"sv);
        } else if (m_depth == m_itemDepth && m_list == List::Devices &&
                   m_part.devices.size() < input_limits::devicesPerFile) {
            m_part.devices.push_back(m_device);
            m_device.clear();
        }
        --m_depth;
        m_targets = {};
        m_wholeList = nullptr;
        return true;
    }

    bool StartArray() {
        // The format also allows the events alone.
        if (++m_depth == 1) {
            m_list = List::Events;
            m_itemDepth = 2;
        } else if (m_wholeList != nullptr && m_depth == m_itemDepth + 2) {
            m_listStart = m_stream.src_ - 1;
        }
        return m_depth <= input_limits::jsonNesting;
    }

    bool EndArray(rapidjson::SizeType /*items*/) {
        if (m_wholeList != nullptr && m_depth == m_itemDepth + 2) {
            *m_wholeList = {m_listStart, m_stream.src_};
        }
        --m_depth;
        return true;
    }

    bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        constexpr std::size_t mostProperties = 100;
        const std::string_view key(text, size);
        m_wholeList = nullptr;
        m_targets = {};
        if (m_depth == 1) {
            chooseList(key);
        } else if (m_list == List::Events && m_depth == m_itemDepth) {
            m_isInArguments = key == "args"sv;
            aimAt(key, eventMembers);
        } else if (m_list == List::Events && m_depth == m_itemDepth + 1 && m_isInArguments) {
            aimAt(key, argumentMembers);
        } else if (m_list == List::Devices && m_depth == m_itemDepth && m_device.size() < mostProperties) {
            m_targets = {&m_device[key], 1};
        } else if (m_list == List::Job && m_depth == 2 && key == "rank") {
            m_targets = {&m_part.rank, 1};
        }
        return true;
    }

    /// Numbers come here too.
    bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        if (!m_targets.empty()) {
            m_targets.front() = {text, size};
            m_targets = m_targets.subspan(1);
        }
        return true;
    }

    void markWhole(std::string_view nextOpening) {
        m_part.wholeBytes = m_stream.Tell();
        m_part.nextOpening = nextOpening;
        m_wholeDevices = m_part.devices.size();
    }

    [[nodiscard]] std::size_t wholeDevices() const { return m_wholeDevices; }

private:
    enum class List : std::uint8_t { Other, Events, Devices, Job };

    template <std::size_t Size>
    void aimAt(std::string_view key, const std::array<Member, Size>& members) {
#pragma GCC unroll 16
        for (const Member& member : members) {
            if (key == member.key) {
                m_targets = std::span(m_event.texts).subspan(member.field, member.values);
                m_wholeList = member.values == 0 ? m_targets.data() : nullptr;
                return;
            }
        }
    }

    void chooseList(std::string_view key) {
        m_itemDepth = 3;
        m_list = List::Other;
        if (key == "traceEvents") {
            m_list = List::Events;
        } else if (key == "deviceProperties" || key == "computeProperties") {
            m_list = List::Devices;
        } else if (key == "distributedInfo") {
            m_list = List::Job;
        }
    }

    TracePart& m_part;
    rapidjson::InsituStringStream& m_stream;
    bool (*m_wants)(const TraceEvent&);
    TraceEvent m_event;
    TraceDeviceProperties m_device;
    std::span<std::string_view> m_targets; ///< They take the next values.
    std::string_view* m_wholeList = nullptr;
    const char* m_listStart = nullptr;
    std::size_t m_wholeDevices = 0;
    List m_list = List::Other;
    int m_depth = 0;
    int m_itemDepth = 0;
    bool m_isInArguments = false;
};
// NOLINTEND(readability-identifier-naming)

/// PyTorch writes the names of Python's frames and of the user's ranges as they are, with any quote, backslash or
/// control character. This makes spaces of those, so that offsets hold. False if there are none.
bool mendUnescapedNames(std::string& text) {
    bool isMended = false;
    for (const std::string_view mark : {R"(python_function",)"sv, R"(user_annotation",)"sv, R"(cpu_op",)"sv}) {
        for (auto at = findIn(text, mark); at != std::string::npos; at = findIn(text, mark, at + 1)) {
            constexpr std::size_t longestNameBytes = 4096;
            const std::string_view rest = std::string_view(text).substr(at + mark.size(), longestNameBytes);
            const auto key = rest.find_first_not_of(" \t\r\n");
            if (key == std::string_view::npos || !rest.substr(key).starts_with(R"("name":)")) {
                continue;
            }
            // The process always follows. Without it the text has run out, and the name must not seem to end.
            const auto opening = rest.find('"', key + R"("name":)"sv.size());
            const auto next = rest.find(R"("pid":)");
            const auto end = next != std::string_view::npos ? rest.rfind('"', next - 1) : rest.size();
            if (opening >= end || contains(rest.substr(0, end), R"("ph":)") ||
                contains(rest.substr(0, end), R"("ts":)")) {
                continue;
            }
            for (char& c : std::span(text).subspan(at + mark.size() + opening + 1, end - opening - 1)) {
                if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
                    c = ' ';
                    isMended = true;
                }
            }
        }
    }
    return isMended;
}

} // namespace

void TracePart::parse(std::string_view opening, std::string_view text, bool (*wants)(const TraceEvent&)) {
    buffer.assign(opening).append(text);
    parseBuffer(opening.size(), wants);
    if (!damage.empty()) {
        if (std::string mended = std::string(opening).append(text); mendUnescapedNames(mended)) {
            buffer = std::move(mended);
            parseBuffer(opening.size(), wants);
        }
    }
}

// Inlined whole, the parser is a sixth faster. Its SSE2 mode is slower on strings as short as these.
[[gnu::flatten]] void TracePart::parseBuffer(std::size_t openingBytes, bool (*wants)(const TraceEvent&)) {
    constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseTrailingCommasFlag |
                               rapidjson::kParseNanAndInfFlag;
    events.clear();
    devices.clear();
    damage.clear();
    allEvents = 0;
    rank = {};
    wholeBytes = openingBytes;

    rapidjson::InsituStringStream stream(buffer.data());
    Handler handler(*this, stream, wants);
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, handler);
    if (!result.IsError()) {
        handler.markWhole({});
    } else if (stream.Tell() + longestTokenBytes < buffer.size()) {
        damageOffset = std::max(result.Offset(), openingBytes) - openingBytes;
        damage = result.Code() == rapidjson::kParseErrorTermination ? "Its values are nested too deeply."
                                                                    : rapidjson::GetParseError_En(result.Code());
    }
    devices.resize(handler.wholeDevices());
    wholeBytes -= openingBytes;
}

} // namespace warpfit
