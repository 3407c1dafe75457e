#include "warpfit/read/profiles/trace_host.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit {
namespace {

/// A frame reads "train.py(12): step", with the path from a folder of sys.path on.
bool isUsersFrame(std::string_view frame) {
    constexpr auto others = std::to_array<std::string_view>(
        {"torch/",      "triton/",    "contextlib.py",  "functools.py", "threading.py",
         "typing.py",   "enum.py",    "queue.py",       "runpy.py",     "abc.py",
         "os.py",       "inspect.py", "dataclasses.py", "selectors.py", "multiprocessing/",
         "concurrent/", "importlib/", "logging/",       "collections/", "/tmp/torchinductor"});
    return contains(frame, ".py(") && !containsAny(frame, {"-packages/torch/", "/lib/python3"}) &&
           std::ranges::none_of(others, [frame](std::string_view start) { return frame.starts_with(start); });
}

/// Half of a trace's operators are these, which neither launch nor wait.
bool onlyMakesAView(std::string_view name) {
    constexpr auto views = std::to_array<std::string_view>(
        {"aten::as_strided",  "aten::view",         "aten::t",         "aten::transpose", "aten::empty",
         "aten::empty_like",  "aten::_unsafe_view", "aten::expand",    "aten::select",    "aten::slice",
         "aten::permute",     "aten::squeeze",      "aten::unsqueeze", "aten::detach",    "aten::narrow",
         "aten::alias",       "aten::result_type",  "detach",          "TBackward0",      "ViewBackward0",
         "TransposeBackward0"});
    // Most begin alike, so their ends tell them apart sooner.
    return std::ranges::any_of(views, [name](std::string_view view) {
        return view.size() == name.size() && view.back() == name.back() && view == name;
    });
}

/// The JSON that operandsIn() reads. It is valid until the next call on this thread.
std::string_view operandsOf(const TraceEvent& event) {
    using enum TraceEvent::Field;
    const std::string_view name = event[Name];
    if (event[InputSizes].empty() || !(name.starts_with("aten::") || name.starts_with("triton_"))) {
        return {};
    }
    thread_local std::string json;
    json.clear();
    // Most operators' values, such as a learning rate, do not matter and would make each call look different.
    for (const std::string_view list :
         {event[InputSizes], event[InputTypes], event[InputStrides], needsValues(name) ? event[InputValues] : ""}) {
        json.append(json.empty() ? "[" : ",").append(list.empty() ? "null" : list);
    }
    // The parser has ended each string in place.
    std::ranges::replace(json += ']', '\0', '"');
    return json;
}

} // namespace

std::optional<HostSpan::Type> hostTypeOf(const TraceEvent& event) {
    using enum HostSpan::Type;
    const std::string_view category = event[TraceEvent::Category];
    const std::string_view name = event[TraceEvent::Name];
    if (category == "cpu_op" || category == "Operator") {
        if (onlyMakesAView(name)) {
            return std::nullopt;
        }
        // Older versions write ranges as operators.
        return name.find('#') != std::string_view::npos ? Annotation : Operator;
    }
    if (category == "cuda_runtime" || category == "cuda_driver" || category == "Runtime") {
        return typeOfCall(name);
    }
    if (category == "python_function") {
        return isUsersFrame(name) ? std::optional(Frame) : std::nullopt;
    }
    if (category == "overhead") {
        return Overhead;
    }
    const bool isRange =
        category == "user_annotation" || (name.starts_with("ProfilerStep#") && category != "gpu_user_annotation");
    return isRange ? std::optional(Annotation) : std::nullopt;
}

std::uint32_t correlationOf(const TraceEvent& event) {
    return static_cast<std::uint32_t>(toInteger(event[TraceEvent::Correlation]).value_or(0));
}

void addHostEvent(const TraceEvent& event, HostSpan::Type type, ProfileRecorder& recorder) {
    using enum TraceEvent::Field;
    if (const auto startNs = microsecondsToNs(event[StartMicroseconds])) {
        recorder.addSpan({.startNs = *startNs,
                          .type = type,
                          .thread = static_cast<std::uint32_t>(std::hash<std::string_view>()(event[ThreadId])),
                          .correlation = correlationOf(event)},
                         microsecondsToNs(event[DurationMicroseconds]).value_or(0), event[Name], operandsOf(event));
    }
}

} // namespace warpfit
