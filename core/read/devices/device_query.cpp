#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/read/devices/device_query_lines.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <utility>

namespace warpfit {
namespace {

using namespace device_query;

constexpr std::size_t longestLineBytes = 1000;
constexpr std::size_t mostFailures = 100;

/// The digits that follow `marker`.
std::optional<int> numberAfter(std::string_view line, std::string_view marker) {
    const auto at = line.find(marker);
    line = at == std::string_view::npos ? "" : line.substr(at + marker.size());
    const auto number = toInteger(line.substr(0, line.find_first_not_of("0123456789")));
    return number && *number <= std::numeric_limits<std::uint16_t>::max() ? std::optional(static_cast<int>(*number))
                                                                          : std::nullopt;
}

/// Without what web pages and word processors do to a paste.
std::string plainLine(std::string_view line) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> replacements{
        {{"&quot;", "\""}, {"&#34;", "\""}, {"“", "\""}, {"”", "\""}, {"&nbsp;", " "}, {"**", ""}, {"  ", " "}}};
    std::string text(line.substr(0, longestLineBytes));
    for (const auto& [from, to] : replacements) {
        for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
            text.replace(at, from.size(), to);
        }
    }
    return text;
}

/// The width at which a terminal cut the report's lines, even within a number; 0 if none did.
std::size_t wrapWidth(Lines lines) {
    constexpr std::size_t fewestCutLines = 3;
    std::size_t width = 0;
    std::set<std::string> longest;
    while (const Line* line = lines.next()) {
        if (line->text.size() > width) {
            width = line->text.size();
            longest.clear();
        }
        if (line->text.size() == width && longest.size() < fewestCutLines) {
            longest.emplace(line->text);
        }
    }
    return longest.size() < fewestCutLines ? 0 : width;
}

bool startsOwnLine(std::string_view text) {
    return text.starts_with("  ") || text.starts_with("Device ") || contains(text, "Peer access") ||
           findLabel(lowerCase(text));
}

struct Report {
    std::vector<Host> hosts;           ///< One for each run in the text.
    std::vector<std::string> failures; ///< The error and remedy of each failed run.
    std::vector<std::string> warnings;
    std::vector<std::string> gaps;
};

class ReportReader {
public:
    Report read(Lines lines, std::size_t width) {
        std::string joinedLine;
        bool wasCut = false;
        bool endsInDigit = false;
        while (const Line* line = lines.next()) {
            if (!wasCut || startsOwnLine(line->text) || joinedLine.size() > longestLineBytes) {
                readPieces(std::exchange(joinedLine, {}));
            }
            joinedLine += line->text;
            wasCut = width > 0 && line->text.size() == width;
            endsInDigit = line->end.empty() && line->raw.back() >= '0' && line->raw.back() <= '9';
        }
        readPieces(joinedLine);
        if (endsInDigit) {
            dropNumberCutShort();
        }
        finishDevice();
        if (m_announced > m_deviceCount && m_deviceCount > 0) {
            m_report.gaps.push_back(
                fmt::format("it is cut short: it announces {} devices and describes {}", m_announced, m_deviceCount));
        }
        return std::move(m_report);
    }

private:
    /// A page's source can hold the whole report on one line.
    void readPieces(std::string text) {
        for (const char* tag : {"<br>", "<br/>", "<br />"}) {
            text = replaced(text, tag, "\n");
        }
        std::string folded;
        for (const std::string_view piece : split(text, "\n")) {
            foldBlanks(piece, folded);
            readLine(plainLine(folded));
        }
    }

    void readLine(const std::string& line) {
        const std::string lower = lowerCase(line);
        const Label* awaited = std::exchange(m_awaitedLabel, nullptr);
        m_lastKey = {};
        if (readPeerAccess(lower) || readFailure(line, lower) || readHeading(line, lower)) {
            return;
        }
        auto labelled = findLabel(lower);
        // A wrapped line, or the compute mode.
        const std::string continued = m_valueSoFar + ' ' + lower;
        if (!labelled && awaited != nullptr && (m_valueSoFar.empty() || !contains(lower, ":"))) {
            labelled = {awaited, continued};
        } else if (labelled && valuesOf(*labelled).empty()) {
            m_awaitedLabel = labelled->label;
            m_valueSoFar = labelled->value;
        }
        if (labelled) {
            for (const auto& [key, value] : valuesOf(*labelled)) {
                take(key, value);
            }
        }
        if (const auto count =
                contains(lower, "cuda capable device") ? numberAfter(lower, "detected ") : std::nullopt) {
            m_announced += *count;
        }
    }

    bool readHeading(const std::string& line, const std::string& lower) {
        constexpr std::string_view word = "device ";
        const auto quoted = lower.find(": \"");
        const auto start = quoted != std::string::npos ? lower.rfind(word, quoted) : lower.find(word);
        const auto colon = lower.find(':', start);
        if (colon == std::string::npos || contains(lower, "with compute")) {
            return false;
        }
        const auto ordinal = numberAfter(std::string_view(lower).substr(start, colon - start), word);
        const std::string_view rest = trimmed(std::string_view(line).substr(colon + 1));
        // Without quotes, programs' own lines such as "Using device 0: ..." look much the same.
        const bool isBare = line.compare(start, 1, "D") == 0 &&
                            toInteger(lower.substr(start + word.size(), colon - start - word.size()));
        if (!ordinal || (!rest.starts_with('"') && (!isBare || findLabel(lower)))) {
            return false;
        }
        finishDevice();
        m_device = Device(DeviceSource::File, ordinal);
        m_hasQuotedName = rest.starts_with('"');
        if (const auto pieces = split(rest, "\""); !pieces.empty()) {
            m_device->set("name", std::string(pieces.front()));
        }
        return true;
    }

    bool readPeerAccess(std::string_view lower) {
        const auto arrow = lower.find("->");
        const auto from = numberAfter(lower, "(gpu");
        const auto to = numberAfter(lower.substr(std::min(arrow, lower.size())), "(gpu");
        if (!contains(lower, "peer access from") || !from || !to) {
            return false;
        }
        finishDevice();
        const auto answer = lower.substr(lower.rfind(')'));
        if (!m_report.hosts.empty() && (contains(answer, "yes") || contains(answer, "no"))) {
            m_report.hosts.back().peers.push_back({*from, *to, contains(answer, "yes")});
        }
        return true;
    }

    bool readFailure(std::string_view line, std::string_view lower) {
        const auto awaitedCode = std::exchange(m_failureCode, std::nullopt);
        if (const auto arrow = line.find("-> "); awaitedCode && arrow != std::string_view::npos) {
            m_report.failures.back() = failureText(awaitedCode, line.substr(arrow + 3));
            return true;
        }
        if (m_report.failures.size() >= mostFailures) {
            return false;
        }
        for (const char* marker : {"cudagetdevicecount returned ", "cuinit(0) returned ", "driver api error = "}) {
            if (const auto code = numberAfter(lower, marker)) {
                const auto pieces = split(line, "\"");
                m_report.failures.push_back(failureText(code, pieces.size() > 1 ? pieces[1] : ""));
                m_failureCode = code;
                return true;
            }
        }
        constexpr std::string_view oldMarker = "cudagetdevicecount failed ";
        if (const auto at = lower.find(oldMarker); at != std::string_view::npos) {
            m_report.failures.push_back(failureText(std::nullopt, line.substr(at + oldMarker.size())));
        } else if (contains(lower, "no device supporting cuda") ||
                   contains(lower, "no available device(s) that support cuda")) {
            m_report.failures.push_back(failureText(std::nullopt, "no device supports CUDA"));
        } else {
            return false;
        }
        return true;
    }

    static std::string failureText(std::optional<int> code, std::string_view message) {
        const GpuProblemCause byWording =
            contains(message, "mismatched") ? GpuProblemCause::DriverTooOld : GpuProblemCause::NoDevice;
        return fmt::format("deviceQuery failed{}{}. {}", code ? fmt::format(" with error {}", *code) : "",
                           message.empty() ? "" : ": " + inQuotes(message),
                           gpuProblem(code ? causeOfError(*code) : byWording).text());
    }

    void take(std::string_view key, std::int64_t value) {
        // Without heading lines, a repeated label starts the next device.
        if (m_device && m_device->get(key) && (key == "driver_cuda_version" || key == "compute_capability_major")) {
            finishDevice();
        }
        if (!m_device) {
            m_device.emplace();
        }
        if (key == "global_memory_bytes" && value == std::numeric_limits<std::uint32_t>::max()) {
            m_report.warnings.emplace_back("a 32-bit deviceQuery printed its largest number for the memory size, "
                                           "which is therefore left unknown");
        } else if (!m_device->get(key)) {
            m_device->set(key, value);
            m_lastKey = key;
        }
    }

    /// A paste that ends in "threads per block: 10" does not describe such a GPU.
    void dropNumberCutShort() {
        if (m_device && !m_lastKey.empty()) {
            Device without = *m_device;
            without.remove(m_lastKey);
            without.complete();
            if (without.text(m_lastKey).value_or("").starts_with(m_device->text(m_lastKey).value_or(""))) {
                m_device->remove(m_lastKey);
            }
        }
    }

    void finishDevice() {
        std::optional<Device> device = std::exchange(m_device, std::nullopt);
        const bool isNamed = std::exchange(m_hasQuotedName, false);
        if (!device || (!isNamed && !device->capability())) {
            return;
        }
        input_limits::check(++m_deviceCount, input_limits::devicesPerFile, "devices");
        device->complete();
        auto& hosts = m_report.hosts;
        if (hosts.empty() || (device->ordinal() && device->ordinal() <= hosts.back().devices.back().ordinal())) {
            hosts.emplace_back();
        }
        hosts.back().devices.push_back(*device);
    }

    Report m_report;
    bool m_hasQuotedName = false;
    std::optional<Device> m_device;
    const Label* m_awaitedLabel = nullptr;
    std::string m_valueSoFar;
    std::optional<int> m_failureCode;
    std::string_view m_lastKey;
    std::int64_t m_announced = 0;
    std::int64_t m_deviceCount = 0;
};

} // namespace

bool hasDeviceQuery(std::string_view head) {
    const auto hasAny = [head](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [head](std::string_view word) { return contains(head, word); });
    };
    return hasAny({"major/minor", "major revision", "cuinit(", "driver api error"}) ||
           (contains(head, "device") && hasAny({"query", "cudagetdevicecount", "result = ", "device 0: \""}));
}

void readDeviceQuery(const InputFile& input, Sink& sink) {
    Report report = ReportReader().read(input.lines(), wrapWidth(input.lines()));
    // A CI log can hold kernels too, and a failed run beside them is no failure of the file.
    const bool isAllThereIs = report.hosts.empty() && sink.additions() == 0;
    for (const std::string& failure : report.failures) {
        if (isAllThereIs) {
            sink.fail(input.name, failure);
        } else {
            sink.warn(input.name, failure);
        }
    }
    for (const std::string& warning : report.warnings) {
        sink.warn(input.name, warning);
    }
    for (const std::string& gap : report.gaps) {
        sink.addGap(input.name, gap);
    }
    for (Host& host : report.hosts) {
        sink.addHost(input, std::move(host));
    }
}

} // namespace warpfit
