#include "app/python/results.hpp"

#include "warpfit/report/device_report.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace warpfit::python {
namespace {

/// A library has tens of thousands of kernels, which would flood a prompt and hang a notebook.
constexpr int mostEchoedLines = 80;

std::string printedResult(const Result& result, Format format, bool isEcho) {
    const nb::gil_scoped_release released;
    std::string text = reportText(result.report, format);
    const auto lineCount = std::ranges::count(text, '\n');
    if (isEcho && lineCount > mostEchoedLines) {
        std::size_t end = 0;
        for (int line = 0; line < mostEchoedLines; ++line) {
            end = text.find('\n', end) + 1;
        }
        text.resize(end);
        text +=
            fmt::format("\n… and {}, which print() shows.\n", formatCount(lineCount - mostEchoedLines, "more line"));
    }
    for (const std::string& message : result.messages) {
        text += '\n' + (format == Format::Markdown ? escapeMarkdown(message) + '\n' : singleLine(message));
    }
    return std::string(trimmed(text));
}

nb::dict rowOf(std::initializer_list<const JsonValue*> objects) {
    nb::dict row;
    for (const JsonValue* object : objects) {
        addCells(*object, row);
    }
    return row;
}

nb::list oneRow(const Result& result, const char* innerKey) {
    nb::list rows;
    rows.append(rowOf({&result.json->at(innerKey), result.json.get()}));
    return rows;
}

/// One for each shape, as in CSV.
nb::list profileRows(const ProfileResult& profile) {
    nb::list rows;
    for (const JsonValue& kernel : profile.json->at("kernels")) {
        const JsonValue identity{{"short_name", kernel.at("short_name")},
                                 {"origin", kernel.at("origin")},
                                 {"operators", kernel.at("operators")}};
        const JsonValue name{{"name", kernel.at("name")}};
        for (const JsonValue& launch : kernel.at("launches")) {
            rows.append(rowOf({&identity, &launch, &name}));
        }
    }
    return rows;
}

/// One for each variant, and one for a kernel that has none.
nb::list replayRows(const ReplayResult& replay) {
    nb::list rows;
    for (const JsonValue& kernel : replay.json->at("kernels")) {
        JsonValue identity{
            {"short_name", kernel.at("short_name")}, {"not_replayed", kernel.at("not_replayed")}, {"best", false}};
        const JsonValue name{{"name", kernel.at("name")}};
        const JsonValue& variants = kernel.at("variants");
        for (std::size_t place = 0; place < variants.size(); ++place) {
            identity["best"] = kernel.at("best") == place;
            rows.append(rowOf({&identity, &variants[place], &name}));
        }
        if (variants.empty()) {
            rows.append(rowOf({&identity, &name}));
        }
    }
    return rows;
}

/// One for each GPU.
nb::list hostRows(const HostResult& result) {
    nb::list rows;
    for (const JsonValue& host : result.json->at("hosts")) {
        for (const JsonValue& gpu : host.at("gpus")) {
            std::vector<std::string> codes;
            for (const JsonValue& problem : host.at("problems")) {
                if (problem.at("gpu").is_null() || problem.at("gpu") == gpu.at("ordinal")) {
                    codes.push_back(problem.at("code").get<std::string>());
                }
            }
            const JsonValue place{
                {"host", host.at("name")}, {"gpu", gpu.at("ordinal")}, {"problems", joined(codes, " ")}};
            rows.append(rowOf({&place, &gpu.at("facts")}));
        }
    }
    return rows;
}

bool passesGate(const HostResult& result, const nb::args& given) {
    std::vector<std::string> codes = nb::cast<std::vector<std::string>>(given);
    for (const std::string& code : codes) {
        if (const auto known = problemCodes(); code != "any" && std::ranges::count(known, code) == 0) {
            throw InputError(fmt::format("{} is none of {}", inQuotes(code), listInWords(known, "or")));
        }
    }
    if (codes.empty()) {
        codes.emplace_back("any");
    }
    const HostGate gate = gateHosts(result.list, codes);
    return gate.isPassed && gate.unchecked.empty();
}

/// Makes the list under `key` a sequence. `itemAt` takes a place in it.
template <typename List>
void bindList(nb::class_<List, Result> type, const char* key, nb::object (*itemAt)(const List&, std::size_t)) {
    const auto size = [key](const List& list) { return list.json->at(key).size(); };
    const auto all = [size, itemAt](const List& list) {
        nb::list items;
        for (std::size_t i = 0; i < size(list); ++i) {
            items.append(itemAt(list, i));
        }
        return items;
    };
    type.def_prop_ro(key, all)
        .def("__len__", size)
        .def("__iter__", [all](const List& list) { return nb::iter(all(list)); })
        .def("__getitem__",
             [size, itemAt](const List& list, std::ptrdiff_t index) {
                 const std::size_t place = index < 0 ? size(list) + index : index;
                 if (place >= size(list)) {
                     throw nb::index_error("index out of range");
                 }
                 return itemAt(list, place);
             })
        .def("__getitem__",
             [all](const List& list, const nb::slice& range) -> nb::object { return nb::object(all(list))[range]; })
        .def("to_records", [key](const List& list) { return plainValue(list.json->at(key)); });
    const nb::object sequence = nb::module_::import_("collections.abc").attr("Sequence");
    for (const char* method : {"index", "count"}) {
        type.attr(method) = sequence.attr(method);
    }
    sequence.attr("register")(type);
}

} // namespace

Result::Result(Report answer)
    : Record{std::make_shared<const JsonValue>(JsonValue::parse(reportText(answer, Format::Json)))},
      report(std::move(answer)) {}

HostResult::HostResult(HostList judged, const HostReportOptions& options)
    : Result(hostReport(judged, options)), list(std::move(judged)) {}

DeviceResult::DeviceResult(const Device& described) : Result(propertiesReport(described)), device(described) {}

DeviceList::DeviceList(const std::vector<Device>& listed) : Result(deviceListReport(listed)), devices(listed) {}

KernelsResult::KernelsResult(const KernelListPointer& listed) : Result(kernelReport(listed)), list(listed) {}

void bindResults(nb::module_& module) {
    nb::class_<Result, Record>(module, "Result", "An answer, which prints as warpfit-cli prints it.")
        .def_ro("messages", &Result::messages)
        .def_prop_ro("is_complete", [](const Result& result) { return result.problems.empty(); })
        .def("__str__", [](const Result& result) { return printedResult(result, Format::Text, false); })
        .def("__repr__", [](const Result& result) { return printedResult(result, Format::Text, true); })
        .def("_repr_markdown_", [](const Result& result) { return printedResult(result, Format::Markdown, true); });

    nb::class_<OccupancyResult, Result>(module, "Occupancy").def("to_records", [](const OccupancyResult& result) {
        return oneRow(result, "launch");
    });
    nb::class_<DeviceResult, Result>(module, "Device").def("to_records", [](const DeviceResult& result) {
        return oneRow(result, "properties");
    });
    nb::class_<HostResult, Result>(module, "Hosts")
        .def("to_records", hostRows)
        .def("passes", passesGate, "Whether these problems, or else all, were checked for and not found.");
    nb::class_<ProfileResult, Result>(module, "Profile").def("to_records", profileRows);
    nb::class_<ReplayResult, Result>(module, "Replay").def("to_records", replayRows);
    nb::class_<KernelRecord, Record>(module, "Kernel").doc() = "One of Kernels. occupancy() takes it, and advises.";
    bindList<DeviceList>({module, "Devices"}, "devices",
                         [](const DeviceList& list, std::size_t i) { return nb::cast(DeviceResult(list.devices[i])); });
    bindList<KernelsResult>({module, "Kernels"}, "kernels", [](const KernelsResult& kernels, std::size_t row) {
        return nb::cast(KernelRecord{kernels.part(kernels.json->at("kernels")[row]), kernels.list, row});
    });
}

} // namespace warpfit::python
