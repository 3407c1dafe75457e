#include "warpfit/device/catalog.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

namespace warpfit {
namespace {

/// "71 of 700 W", or one figure where only that was read.
std::string shareOfLimit(const Board& board, Fact now, Fact limit, std::string_view unit) {
    const auto whole = [&board](Fact fact) { return formatCount((board.number(fact).value_or(0) + 500) / 1000); };
    if (!board.has(limit)) {
        return board.has(now) ? fmt::format("{} {}", whole(now), unit) : "";
    }
    return fmt::format("{} {} {}", board.has(now) ? whole(now) + " of" : "up to", whole(limit), unit);
}

std::string withUnit(const Board& board, Fact fact, std::string_view unit) {
    const auto text = board.text(fact);
    return text ? *text + std::string(unit) : "";
}

struct BoardColumn {
    std::string_view title;
    std::string (*cell)(const Board&);
    bool isPrivate = false;
};

// clang-format off
constexpr auto boardColumns = std::to_array<BoardColumn>({
    {"GPU",           [](const Board& board) { return std::to_string(board.ordinal); }},
    {"Name",          [](const Board& board) { return shortName(withUnit(board, Fact::Name, "")); }},
    {"PCI address",   [](const Board& board) { return withUnit(board, Fact::PciAddress, ""); }},
    {"PCIe",          pcieText},
    {"NVLink",        nvLinkText},
    {"Load",          [](const Board& board) { return withUnit(board, Fact::UtilizationPercent, " %"); }},
    {"Temp.",         [](const Board& board) { return withUnit(board, Fact::TemperatureCelsius, " °C"); }},
    {"Power",         [](const Board& board) { return shareOfLimit(board, Fact::PowerMilliwatts, Fact::PowerLimitMilliwatts, "W"); }},
    {"SM clock",      [](const Board& board) { return shareOfLimit(board, Fact::SmClockKhz, Fact::MaxSmClockKhz, "MHz"); }},
    {"MIG slices",    [](const Board& board) { return joined(board.slices, " "); }},
    {"Serial number", [](const Board& board) { return withUnit(board, Fact::SerialNumber, ""); }, true},
    {"UUID",          [](const Board& board) { return withUnit(board, Fact::Uuid, ""); }, true},
});
// clang-format on

std::string branchInWords(const WiringPlan::Branch& branch) {
    std::vector<std::string> members = branch.nics;
    if (!branch.gpus.empty()) {
        members.insert(members.begin(), gpusInWords(branch.gpus));
    }
    return branch.isSwitch ? fmt::format("[{}]", joined(members, " + ")) : joined(members, " + ");
}

std::string nvLinksInWords(const Host& host, bool isOnSwitch) {
    std::map<int, std::vector<std::string>, std::greater<>> pairsByCount;
    for (const auto& [pair, link] : host.wiring.links) {
        if (link.nvLinks > 0) {
            pairsByCount[link.nvLinks].push_back(fmt::format("{}–{}", pair.first, pair.second));
        }
    }
    std::vector<std::string> parts;
    for (const auto& [count, pairs] : pairsByCount) {
        // Behind a switch, only the exceptions are worth naming.
        const bool isUsual = isOnSwitch && parts.empty();
        const bool isAll = pairs.size() == host.wiring.links.size();
        parts.push_back(fmt::format("NV{} between {}", count,
                                    isUsual ? std::string(isAll ? "all GPUs" : "most GPUs") : joined(pairs, ", ")));
    }
    return parts.empty() ? "" : fmt::format("{}: {}.", isOnSwitch ? "NVSwitch" : "NVLink", joined(parts, "; "));
}

} // namespace

Table boardTable(const Host& host, bool hasSerialNumbers) {
    Table table{.rows = std::vector<Row>(host.boards.size())};
    for (const BoardColumn& column : boardColumns) {
        Row cells;
        std::ranges::transform(host.boards, std::back_inserter(cells), column.cell);
        if ((column.isPrivate && !hasSerialNumbers) || std::ranges::all_of(cells, &std::string::empty)) {
            continue;
        }
        table.header.emplace_back(column.title);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            table.rows[row].push_back(cells[row].empty() ? "-" : cells[row]);
        }
    }
    return table;
}

std::string fleetVerdict(std::span<const Health> hosts) {
    const std::string all = formatCount(std::ssize(hosts), "host");
    if (const auto sick = std::ranges::count_if(hosts, [](const Health& each) { return !each.problems.empty(); })) {
        return fmt::format("Problems on {} of {}", sick, all);
    }
    const auto partial = std::ranges::count_if(hosts, std::not_fn(&Health::isComplete));
    return fmt::format("No problem found on {}{}", all,
                       partial > 0 ? fmt::format(", but not all was checked on {}", partial) : "");
}

Table nodeTable(std::span<const Health> hosts) {
    Table table{{"Host", "GPUs", "Result", "What stands out"}};
    for (const Health& health : hosts) {
        std::vector<std::string> problems;
        for (const ProblemGroup& group : health.problemGroups()) {
            problems.push_back(std::string(problemLabel(group.code)) +
                               (group.gpus.empty() ? "" : fmt::format(" ({})", gpusInWords(group.gpus))));
        }
        if (!health.notes.empty() && health.notes.front().isDifference) {
            problems.push_back(health.notes.front().message());
        }
        const bool isPartial = health.problems.empty() && !health.checked.empty() && !health.isComplete();
        table.rows.push_back({health.host.label(), health.inventory(), isPartial ? "Checked in part" : health.verdict(),
                              joined(problems, ", ")});
    }
    return table;
}

std::string checkedText(const Health& health) {
    return health.checked.empty() ? "" : fmt::format("Checked: {}.", listInWords(health.checked));
}

std::vector<std::string> wiringInWords(const Host& host) {
    const WiringPlan plan = planWiring(host);
    std::vector<std::string> lines;
    for (const WiringPlan::Node& node : plan.nodes) {
        if (!node.isKnown) {
            continue;
        }
        std::vector<std::string> branches;
        std::ranges::transform(node.branches, std::back_inserter(branches), branchInWords);
        lines.push_back(fmt::format("{}: {}.", node.title(), joined(branches, ", ")));
    }
    if (std::ranges::any_of(lines, [](const std::string& line) { return contains(line, "["); })) {
        lines.emplace_back("What is in brackets shares a PCIe switch.");
    }
    if (std::string links = nvLinksInWords(host, plan.hasNvSwitch); !links.empty()) {
        lines.push_back(std::move(links));
    }
    return lines;
}

} // namespace warpfit
