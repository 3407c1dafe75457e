#include "warpfit/documents/verification_file.hpp"

#include "warpfit/documents/device_json.hpp"
#include "warpfit/documents/document_streams.hpp"
#include "warpfit/documents/launch_json.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpfit {
namespace {

constexpr int verificationVersion = 1;

std::vector<Note> readNotes(const JsonValue& owner) {
    std::vector<Note> notes;
    for (const JsonValue& note : requiredMember(owner, "notes", JsonValue::value_t::array)) {
        notes.push_back({textMember(note, "code"), textMember(note, "message")});
    }
    return notes;
}

int readCount(const JsonValue& json) {
    constexpr std::int64_t most = 1 << 20;
    const std::int64_t count = asInteger(json).value_or(-1);
    if (count < 0 || count > most) {
        throw InputError(fmt::format("the report is damaged: {} is no count", inQuotes(compactText(json))));
    }
    return static_cast<int>(count);
}

Verification readResult(const JsonValue& json) {
    const auto tally = [&json](const std::string& unit) {
        const auto number = [&json](const std::string& key) {
            return hasMember(json, key) ? std::optional(readCount(json[key])) : std::nullopt;
        };
        return Tally{number("predicted_" + unit), number("driver_" + unit), number("measured_" + unit).value_or(0)};
    };
    const Launch launch = readSavedLaunch(requiredMember(json, "launch", JsonValue::value_t::object));
    Verification result{launch,
                        tally("blocks_per_sm"),
                        launch.cluster ? std::optional(tally("clusters")) : std::nullopt,
                        {},
                        readNotes(json)};
    std::ranges::transform(requiredMember(json, "blocks_by_sm", JsonValue::value_t::array),
                           std::back_inserter(result.blocksBySm), readCount);
    return result;
}

} // namespace

JsonValue talliesJson(const Verification& result) {
    return {{"predicted_blocks_per_sm", orNull(result.blocksPerSm.predicted)},
            {"driver_blocks_per_sm", orNull(result.blocksPerSm.driver)},
            {"measured_blocks_per_sm", result.blocksPerSm.measured},
            {"predicted_clusters", orNull(result.clusters.value_or(Tally{}).predicted)},
            {"driver_clusters", orNull(result.clusters.value_or(Tally{}).driver)},
            {"measured_clusters", orNull(result.clusters, &Tally::measured)},
            {"agrees", result.agrees()}};
}

JsonValue notesJson(std::span<const Note> notes) {
    JsonValue list = JsonValue::array();
    for (const Note& note : notes) {
        list.push_back({{"code", note.code}, {"message", note.message}});
    }
    return list;
}

JsonDocument verificationDocument(const VerificationRun& run) {
    const JsonValue head{
        {"format", verificationFormat},
        {"format_version", verificationVersion},
        {"device", run.device.name()},
        {"launches", run.results.size()},
        {"mismatches", std::ssize(run.results) - std::ranges::count_if(run.results, &Verification::agrees)},
        {"seconds", run.seconds},
        {"notes", notesJson(run.notes)},
        {"gpu", savedDeviceJson(Host{.devices = {run.device}}.anonymous().devices.front())}};
    const auto resultAt = [&run](std::size_t i) {
        const Verification& result = run.results[i];
        JsonValue json = talliesJson(result);
        json["launch"] = savedLaunchJson(result.launch);
        json["notes"] = notesJson(result.notes);
        json["blocks_by_sm"] = result.blocksBySm;
        return json;
    };
    return {JsonValue(head), {{"results", run.results.size(), resultAt}}};
}

void forEachVerification(Lines lines, const std::function<void(VerificationRun)>& visit) {
    std::vector<Verification> results;
    // A newer version's results may have another form, and its number is then the thing to say.
    std::string problem;
    const auto takeResult = [&](const JsonValue& json) {
        input_limits::check(results.size() + 1, input_limits::verifiedLaunches, "launches");
        try {
            results.push_back(readResult(json));
        } catch (const InputError& error) {
            problem = error.what();
        }
    };
    const JsonSearch search{"format", std::string(verificationFormat), input_limits::verificationBytes, "results",
                            takeResult};
    forEachJsonObject(std::move(lines), search, [&](const JsonValue& document) {
        checkFormatVersion(document, verificationVersion);
        const JsonValue seconds = document.value("seconds", JsonValue());
        if (!problem.empty() || !requiredMember(document, "results", JsonValue::value_t::array).empty() ||
            !seconds.is_number()) {
            throw InputError(problem.empty() ? "the report is damaged" : problem);
        }
        visit({readSavedDevice(requiredMember(document, "gpu", JsonValue::value_t::object)), std::exchange(results, {}),
               readNotes(document), seconds.get<double>()});
    });
}

VerificationRun readVerificationReport(std::string_view json) {
    return firstIn<VerificationRun>(json, forEachVerification, "verification report");
}

} // namespace warpfit
