#include "warpfit/formats/device_query.hpp"

#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/formats/device_query_lines.hpp"
#include "warpfit/formats/input_limits.hpp"
#include "warpfit/formats/text_lines.hpp"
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

/// A page's source can hold the whole report on one line.
std::string withLineBreaks(std::string_view text) {
    std::string result;
    for (auto at = text.find("<br"); at != std::string_view::npos; at = text.find("<br")) {
        const auto end = text.find_first_not_of(" /", at + 3);
        const bool isTag = end != std::string_view::npos && text[end] == '>';
        result.append(text.substr(0, at)).append(isTag ? "\n" : "<br");
        text.remove_prefix(isTag ? end + 1 : at + 3);
    }
    return result.append(text);
}

/// Joins the lines that a terminal cut at its width, even within a number.
std::string unwrapped(std::string_view text) {
    constexpr std::size_t fewestCutLines = 3;
    const auto lines = split(text, "\r\n");
    const auto width = lines.empty() ? 0 : std::ranges::max(lines, {}, &std::string_view::size).size();
    const auto isCut = [&](std::size_t i) {
        return lines[i].size() == width && i + 1 < lines.size() && !lines[i + 1].starts_with("  ") &&
               !lines[i + 1].starts_with("Device ") && !contains(lines[i + 1], "Peer access") &&
               !findLabel(lowerCase(lines[i + 1]));
    };
    std::set<std::string_view> cutLines;
    std::string result;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        result += lines[i];
        if (isCut(i)) {
            cutLines.insert(lines[i]);
        } else if (i + 1 < lines.size() || !text.ends_with(lines[i])) {
            result += '\n';
        }
    }
    return cutLines.size() >= fewestCutLines ? result : std::string(text);
}

class ReportReader {
public:
    DeviceQueryReport read(std::string_view text) {
        forEachLine(text, [this](std::string_view line, int /*number*/) { readLine(plainLine(line)); });
        if (!text.empty() && text.back() >= '0' && text.back() <= '9') {
            dropNumberCutShort();
        }
        finishDevice();
        if (m_announced > m_deviceCount && m_deviceCount > 0) {
            m_report.warnings.push_back(
                fmt::format("it is cut short: it announces {} devices and describes {}", m_announced, m_deviceCount));
        }
        return std::move(m_report);
    }

private:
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
        for (const auto& [key, value] : labelled ? valuesOf(*labelled) : Values()) {
            take(key, value);
        }
        if (const auto count =
                contains(lower, "cuda capable device") ? numberAfter(lower, "detected ") : std::nullopt) {
            m_announced += *count;
        }
    }

    bool readHeading(const std::string& line, const std::string& lower) {
        const auto colon = lower.find(": \"");
        const auto start = lower.rfind("device ", colon);
        if (colon == std::string::npos || start == std::string::npos || contains(lower, "with compute")) {
            return false;
        }
        const auto ordinal = numberAfter(std::string_view(lower).substr(start, colon - start), "device ");
        if (ordinal) {
            finishDevice();
            const auto nameStart = line.find_first_not_of('"', colon + 2);
            const std::string rest = line.substr(std::min(nameStart, line.size()));
            m_device = Device(DeviceSource::File, ordinal);
            m_device->set("name", rest.substr(0, rest.find('"')));
        }
        return ordinal.has_value();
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
        if (!device || (!device->get("name") && !device->capability())) {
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

    DeviceQueryReport m_report;
    std::optional<Device> m_device;
    const Label* m_awaitedLabel = nullptr;
    std::string m_valueSoFar;
    std::optional<int> m_failureCode;
    std::string_view m_lastKey;
    std::int64_t m_announced = 0;
    std::int64_t m_deviceCount = 0;
};

} // namespace

DeviceQueryReport readDeviceQuery(std::string_view text) {
    const std::string lower = lowerCase(text);
    const bool mayBeReport = std::ranges::any_of(
        std::array{"capability", "revision", "query", "cudagetdevicecount", "cuinit", "driver api", "result = "},
        [&lower](const char* word) { return contains(lower, word); });
    return mayBeReport ? ReportReader().read(unwrapped(withLineBreaks(text))) : DeviceQueryReport();
}

} // namespace warpfit
