#include "warpfit/report/verification_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/documents/document_streams.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

constexpr std::size_t mostListedMismatches = 20;

JsonValue recordOf(const Verification& result) {
    JsonValue record = talliesJson(result);
    for (const InputInfo& info : launchInputs().first(static_cast<std::size_t>(Input::Grid))) {
        record[std::string(info.key)] = inputText(result.launch, info.input);
    }
    return record;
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

Prose prose(const VerificationRun& run) {
    Prose blocks;
    Paragraph closing;
    if (run.results.size() == 1) {
        const Verification& result = run.results.front();
        blocks = {Paragraph{{labelledName(run.device), describe(result.launch)}}, rowsOf(tallyTable(result))};
        closing.lines.push_back(verdict(result));
    } else {
        blocks = {Paragraph{{labelledName(run.device), summaryOf(run)}}};
        if (Table mismatches = mismatchTable(run); !mismatches.rows.empty()) {
            blocks.emplace_back(rowsOf(std::move(mismatches)));
        }
    }
    std::map<std::string, int> notes;
    for (const Verification& result : run.results) {
        for (const Note& note : result.notes) {
            ++notes[note.message];
        }
    }
    for (const auto& [message, count] : notes) {
        closing.lines.push_back(run.results.size() == 1 ? message : fmt::format("{} ({}×)", message, count));
    }
    std::ranges::transform(run.notes, std::back_inserter(closing.lines), &Note::message);
    blocks.emplace_back(closing);
    return blocks;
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

std::string summaryOf(const VerificationRun& run) {
    const auto clustered =
        std::ranges::count_if(run.results, [](const Verification& each) { return each.clusters.has_value(); });
    const auto agreeing = std::ranges::count_if(run.results, &Verification::agrees);
    return fmt::format("{} launches, {} of them clustered, in {:.1f} s: {} with a mismatch.",
                       formatCount(std::ssize(run.results)), formatCount(clustered), run.seconds,
                       formatCount(std::ssize(run.results) - agreeing));
}

Report verificationReport(VerificationRun run) {
    const auto kept = std::make_shared<const VerificationRun>(std::move(run));
    const auto recordAt = [kept](std::size_t i) { return recordOf(kept->results[i]); };
    return {[kept](Medium) { return prose(*kept); },
            [=] { return rowsOf(recordOf({}), kept->results.size(), recordAt); },
            [kept] { return verificationDocument(*kept); }};
}

} // namespace warpfit
