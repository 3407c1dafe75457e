#include "warpfit/formats/verification_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/device/host.hpp"
#include "warpfit/formats/device_json.hpp"
#include "warpfit/formats/launch_json.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

constexpr int formatVersion = 1;
constexpr std::size_t mostListedMismatches = 20;

JsonValue figuresJson(const Verification& result) {
    return {{"predicted_blocks_per_sm", orNull(result.blocksPerSm.predicted)},
            {"driver_blocks_per_sm", orNull(result.blocksPerSm.driver)},
            {"measured_blocks_per_sm", result.blocksPerSm.measured},
            {"predicted_clusters", orNull(result.clusters.value_or(Tally{}).predicted)},
            {"driver_clusters", orNull(result.clusters.value_or(Tally{}).driver)},
            {"measured_clusters", orNull(result.clusters, &Tally::measured)},
            {"agrees", result.agrees()}};
}

JsonValue notesJson(const std::vector<Note>& notes) {
    JsonValue list = JsonValue::array();
    for (const Note& note : notes) {
        list.push_back({{"code", note.code}, {"message", note.message}});
    }
    return list;
}

std::vector<Note> readNotes(const JsonValue& owner) {
    std::vector<Note> notes;
    for (const JsonValue& note : owner.at("notes")) {
        notes.push_back({textMember(note, "code"), textMember(note, "message")});
    }
    return notes;
}

std::int64_t mismatchCount(const VerificationRun& run) {
    return std::ssize(run.results) - std::ranges::count_if(run.results, &Verification::agrees);
}

std::string reportJson(const VerificationRun& run) {
    const JsonValue head{{"format", "warpfit-verification"},
                         {"format_version", formatVersion},
                         {"device", run.device.name()},
                         {"launches", run.results.size()},
                         {"mismatches", mismatchCount(run)},
                         {"seconds", run.seconds},
                         {"notes", notesJson(run.notes)},
                         {"gpu", savedDeviceJson(Host{.devices = {run.device}}.anonymous().devices.front())}};
    std::vector<std::string> lines;
    for (const Verification& result : run.results) {
        JsonValue json = figuresJson(result);
        json["launch"] = savedLaunchJson(result.launch);
        json["notes"] = notesJson(result.notes);
        json["blocks_by_sm"] = result.blocksBySm;
        lines.push_back(compactText(json));
    }
    // One result a line, which keeps thousands of them small and easy to search.
    const std::string opening = documentText(head);
    return fmt::format("{},\n  \"results\": [\n{}\n]}}\n", opening.substr(0, opening.rfind("\n}")),
                       joined(lines, ",\n"));
}

std::string reportCsv(const VerificationRun& run) {
    Table table{memberNames(figuresJson({}))};
    for (const Verification& result : run.results) {
        table.rows.push_back(memberCells(figuresJson(result)));
    }
    for (const InputInfo& info : launchInputs().first(static_cast<std::size_t>(Input::Grid))) {
        table.header.emplace_back(info.key);
        for (std::size_t i = 0; i < run.results.size(); ++i) {
            table.rows[i].push_back(inputText(run.results[i].launch, info.input));
        }
    }
    return formatTable(table, Format::Csv);
}

std::string spreadText(const Verification& result) {
    std::map<int, std::int64_t, std::greater<>> smsByBlocks;
    for (const int blocks : result.blocksBySm) {
        ++smsByBlocks[blocks];
    }
    std::vector<std::string> parts;
    parts.reserve(smsByBlocks.size());
    for (const auto& [blocks, sms] : smsByBlocks) {
        parts.push_back(fmt::format("{} held {}", formatCount(sms, "SM"), formatCount(blocks, "block")));
    }
    return joined(parts, ", ") + '.';
}

Table mismatchTable(const VerificationRun& run) {
    Table table{{"Figure", "Predicted", "Driver", "Measured", "Launch"}};
    for (const Verification& result : run.results) {
        if (!result.agrees() && table.rows.size() < mostListedMismatches) {
            for (auto& row : tallyTable(result).rows) {
                row.push_back(describe(result.launch));
                table.rows.push_back(std::move(row));
            }
        }
    }
    return table;
}

int readCount(const JsonValue& json) {
    constexpr std::int64_t most = 1 << 20;
    const std::int64_t count = asInteger(json).value_or(-1);
    if (count < 0 || count > most) {
        throw InputError(fmt::format("the report is damaged: {} is no count", inQuotes(compactText(json))));
    }
    return static_cast<int>(count);
}

} // namespace

Table tallyTable(const Verification& result) {
    const auto rowOf = [](const char* label, const Tally& tally) -> std::vector<std::string> {
        return {label, numberCell(tally.predicted, "-"), numberCell(tally.driver, "-"), numberCell(tally.measured)};
    };
    Table table{{"", "Predicted", "Driver", "Measured"}, {rowOf("Blocks per SM", result.blocksPerSm)}};
    if (result.clusters) {
        table.rows.push_back(rowOf("Active clusters", *result.clusters));
    }
    return table;
}

std::string verdict(const Verification& result) {
    const char* agreement =
        result.blocksPerSm.predicted ? "The GPU bears the model out." : "The GPU bears the driver out.";
    return fmt::format("{} {}", result.agrees() ? agreement : "The figures DO NOT agree.", spreadText(result));
}

std::string verificationReport(const VerificationRun& run, Format format) {
    if (format == Format::Json || format == Format::Csv) {
        return format == Format::Json ? reportJson(run) : reportCsv(run);
    }
    const auto line = [format](const std::string& text) {
        return format == Format::Markdown ? escapeMarkdown(text) + "\n\n" : text + '\n';
    };
    std::string text = line(labelledName(run.device));
    if (run.results.size() == 1) {
        const Verification& result = run.results.front();
        text += line(describe(result.launch)) + '\n' + formatTable(tallyTable(result), format) + '\n' +
                line(verdict(result));
    } else {
        const auto clustered =
            std::ranges::count_if(run.results, [](const Verification& each) { return each.clusters.has_value(); });
        text += line(fmt::format("{} launches, {} of them clustered, in {:.1f} s: {} with a mismatch.",
                                 formatCount(std::ssize(run.results)), formatCount(clustered), run.seconds,
                                 formatCount(mismatchCount(run))));
        text += mismatchCount(run) > 0 ? '\n' + formatTable(mismatchTable(run), format) + '\n' : "";
    }
    std::map<std::string, int> notes;
    for (const Verification& result : run.results) {
        for (const Note& note : result.notes) {
            ++notes[note.message];
        }
    }
    for (const auto& [message, count] : notes) {
        text += line(run.results.size() == 1 ? message : fmt::format("{} ({}×)", message, count));
    }
    for (const Note& note : run.notes) {
        text += line(note.message);
    }
    return text;
}

VerificationRun readVerificationReport(std::string_view json) {
    const JsonValue document = parseJson(json);
    checkFormatVersion(document, formatVersion);
    try {
        VerificationRun run{
            readSavedDevice(document.at("gpu")), {}, readNotes(document), document.at("seconds").get<double>()};
        for (const JsonValue& each : document.at("results")) {
            const auto tally = [&each](const std::string& unit) {
                const auto number = [&](const std::string& key) {
                    return hasMember(each, key) ? std::optional(readCount(each[key])) : std::nullopt;
                };
                return Tally{number("predicted_" + unit), number("driver_" + unit),
                             number("measured_" + unit).value_or(0)};
            };
            const Launch launch = readSavedLaunch(requiredMember(each, "launch", JsonValue::value_t::object));
            run.results.push_back({launch,
                                   tally("blocks_per_sm"),
                                   launch.cluster ? std::optional(tally("clusters")) : std::nullopt,
                                   {},
                                   readNotes(each)});
            std::ranges::transform(requiredMember(each, "blocks_by_sm", JsonValue::value_t::array),
                                   std::back_inserter(run.results.back().blocksBySm), readCount);
        }
        return run;
    } catch (const JsonValue::exception& error) {
        throw InputError(fmt::format("the report is damaged: {}", error.what()));
    }
}

} // namespace warpfit
