#include "warpfit/report/host_report.hpp"

#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/documents/machine_json.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

template <typename Items, typename Message>
std::vector<std::string> messagesOf(const Items& items, Message message) {
    std::vector<std::string> messages;
    std::ranges::transform(items, std::back_inserter(messages), message);
    return messages;
}

void addListUnlessEmpty(Prose& prose, std::string title, std::vector<std::string> items) {
    if (!items.empty()) {
        prose.emplace_back(List{std::move(title), std::move(items)});
    }
}

void addProblemLists(Prose& prose, const Health& health, const std::string& before) {
    for (ProblemGroup& group : health.problemGroups()) {
        group.evidence.push_back(group.cost);
        group.evidence.push_back(group.remedy);
        prose.emplace_back(
            List{fmt::format("{}{} ({})", before, problemLabel(group.code), group.code), group.evidence});
    }
}

Prose hostProse(const Health& health, bool hasSerialNumbers) {
    const Host& host = health.host;
    Paragraph about{{health.inventory() + (host.takenAt ? " · " + *host.takenAt : "")}};
    if (health.problems.empty() && !health.checked.empty()) {
        about.lines.push_back(checkedText(health));
    }
    Prose prose{Heading{fmt::format("{}: {}", host.label(), health.verdict())}, about};
    addProblemLists(prose, health, "");
    if (!health.problems.empty() && !health.checked.empty()) {
        prose.emplace_back(Paragraph{{checkedText(health)}});
    }
    addListUnlessEmpty(prose, "Not checked", messagesOf(health.notChecked, &SkippedCheck::message));
    addListUnlessEmpty(prose, "Worth knowing", messagesOf(health.notes, &HostNote::message));
    if (Table table = boardTable(host, hasSerialNumbers); table.header.size() > 1) {
        prose.emplace_back(rowsOf(std::move(table)));
    }
    addListUnlessEmpty(prose, "Wiring", wiringInWords(host));
    return prose;
}

Prose fleetProse(const HostList& list) {
    Prose prose{Heading{fleetVerdict(list.hosts)}, rowsOf(nodeTable(list.hosts))};
    std::map<std::string, std::vector<std::string>> hostsByGap;
    for (const Health& health : list.hosts) {
        addProblemLists(prose, health, health.host.label() + ": ");
        for (const SkippedCheck& check : health.notChecked) {
            if (!check.isUnsupported) {
                hostsByGap[check.message].push_back(health.host.label());
            }
        }
    }
    addListUnlessEmpty(prose, "Not checked", messagesOf(hostsByGap, [](const auto& entry) {
                           const auto& [gap, names] = entry;
                           return fmt::format(
                               "{}: {}", names.size() > 3 ? formatCount(std::ssize(names), "host") : listInWords(names),
                               gap);
                       }));
    return prose;
}

Prose errorProse(std::span<const ErrorExplanation> explanations) {
    Prose prose;
    for (const ErrorExplanation& each : explanations) {
        prose.emplace_back(Heading{each.title});
        if (!each.checks.empty()) {
            prose.emplace_back(Paragraph{each.checks});
        }
        prose.emplace_back(List{each.causes.size() > 1 ? "Likely causes" : "The cause", each.causes});
        prose.emplace_back(Paragraph{{each.nextStep}, "Next: "});
    }
    return prose;
}

JsonValue hostJson(const Health& health, bool hasSerialNumbers) {
    const Host host = hasSerialNumbers ? health.host : health.host.anonymous();
    const JsonValue none = JsonValue::array();
    JsonValue json{{"name", health.host.label()},
                   {"taken_at", orNull(host.takenAt)},
                   {"complete", health.isComplete()},
                   {"problems", none},
                   {"checked", health.checked},
                   {"not_checked", messagesOf(health.notChecked, &SkippedCheck::message)},
                   {"notes", messagesOf(health.notes, &HostNote::message)},
                   {"gpus", none},
                   {"links", none},
                   {"nics", machineJson(host)["nics"]}};
    for (const HostProblem& problem : health.problems) {
        json["problems"].push_back(
            {{"gpu", orNull(problem.gpu)}, {"code", problem.code}, {"message", problem.message()}});
    }
    for (const Board& board : host.boards) {
        json["gpus"].push_back({{"ordinal", board.ordinal},
                                {"name", orNull(board.text(Fact::Name))},
                                {"numa_node", orNull(board.number(Fact::NumaNode))},
                                {"mig_slices", board.slices},
                                {"facts", factsJson(board)}});
    }
    for (const auto& [pair, link] : host.wiring.links) {
        json["links"].push_back(
            {{"a", pair.first},
             {"b", pair.second},
             {"kind", link.kind()},
             {"peak_bytes_per_second", orNull(pathBetween(host, pair.first, pair.second).peakBytesPerSecond)}});
    }
    return json;
}

/// One for each GPU, and one for a host whose own problem or silence no GPU's row would show.
Rows hostRecords(const HostList& list) {
    Table table{{"host", "gpu", "name", "pci_address", "numa_node", "problems", "checked_in_full"}};
    for (const Health& health : list.hosts) {
        const auto addRow = [&](std::optional<int> gpu, const Board& board) {
            std::vector<std::string> codes;
            for (const HostProblem& problem : health.problems) {
                if (problem.gpu == gpu) {
                    codes.emplace_back(problem.code);
                }
            }
            if (gpu || !codes.empty() || health.host.boards.empty()) {
                table.rows.push_back({health.host.label(), numberCell(gpu), board.text(Fact::Name).value_or(""),
                                      board.text(Fact::PciAddress).value_or(""),
                                      board.text(Fact::NumaNode).value_or(""), joined(codes, " "),
                                      health.isComplete() ? "true" : "false"});
            }
        };
        addRow(std::nullopt, {});
        for (const Board& board : health.host.boards) {
            addRow(board.ordinal, board);
        }
    }
    return rowsOf(std::move(table));
}

Rows errorRecords(std::span<const ErrorExplanation> explanations) {
    Table table{{"code", "title", "checks", "causes", "next_step"}};
    for (const ErrorExplanation& each : explanations) {
        table.rows.push_back(
            {numberCell(each.code), each.title, joined(each.checks, " "), joined(each.causes, " "), each.nextStep});
    }
    return rowsOf(std::move(table));
}

} // namespace

Report hostReport(const HostList& list, const HostReportOptions& options) {
    const auto held = std::make_shared<const HostList>(list);
    const auto explanations = list.explainErrors(options.device);
    const bool hasSerialNumbers = options.hasSerialNumbers;
    const auto prose = [=](Medium /*medium*/) {
        Prose all = errorProse(explanations);
        if (!held->hosts.empty()) {
            std::ranges::move(held->hosts.size() == 1 ? hostProse(held->hosts.front(), hasSerialNumbers)
                                                      : fleetProse(*held),
                              std::back_inserter(all));
        }
        return all;
    };
    const auto json = [=] {
        JsonValue document{{"hosts", JsonValue::array()}, {"errors", JsonValue::array()}};
        for (const Health& health : held->hosts) {
            document["hosts"].push_back(hostJson(health, hasSerialNumbers));
        }
        for (const ErrorExplanation& each : explanations) {
            document["errors"].push_back({{"code", orNull(each.code)},
                                          {"title", each.title},
                                          {"checks", each.checks},
                                          {"causes", each.causes},
                                          {"next_step", each.nextStep}});
        }
        return JsonDocument{std::move(document)};
    };
    return withMissing(
        {prose, [=] { return held->hosts.empty() ? errorRecords(explanations) : hostRecords(*held); }, json},
        list.unread);
}

} // namespace warpfit
