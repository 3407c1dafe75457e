#include "warpfit/documents/machine_json.hpp"

#include "warpfit/documents/device_json.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/json_reader.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

// In the order of GpuProblemCause.
constexpr auto causeKeys = std::to_array<std::string_view>(
    {"built_without_toolkit", "no_library", "stub_library", "no_device", "hidden_devices", "version_mismatch",
     "driver_too_old", "no_permission", "system_not_ready", "driver_error", "no_answer"});

// So that no sum or product of a few readings overflows.
constexpr std::int64_t largestReading = std::int64_t{1} << 50U;
constexpr std::int64_t largestRate = 10'000'000;

const JsonValue& listMember(const JsonValue& object, const char* key, std::int64_t limit) {
    const JsonValue& list = requiredMember(object, key, JsonValue::value_t::array);
    input_limits::check(list.size(), limit, key);
    return list;
}

std::vector<std::string> textsMember(const JsonValue& object, const char* key) {
    std::vector<std::string> texts;
    for (const JsonValue& item : listMember(object, key, input_limits::devicesPerFile)) {
        if (!item.is_string()) {
            throw InputError(fmt::format("{} holds something other than strings", inQuotes(key)));
        }
        texts.push_back(singleLine(item.get<std::string>()));
    }
    return texts;
}

PcieRoute routeMember(const JsonValue& object) {
    const std::string key = textMember(object, "route");
    if (const auto route = routeWithKey(key)) {
        return *route;
    }
    throw InputError(inQuotes(key) + " is no route");
}

Board readSavedBoard(const JsonValue& json) {
    Board board{.ordinal = ordinalMember(json, "ordinal"), .slices = textsMember(json, "mig_slices")};
    const JsonValue& facts = requiredMember(json, "facts", JsonValue::value_t::object);
    for (const FactInfo& info : boardFacts()) {
        const std::string key(info.key);
        if (!hasMember(facts, key)) {
            if (facts.contains(key)) {
                board.facts.try_emplace(info.fact);
            }
        } else if (info.isText()) {
            board.facts[info.fact] = singleLine(textMember(facts, key));
        } else {
            const std::int64_t most = info.fact == Fact::NvLinkMegabytesPerSecond ? largestRate : largestReading;
            board.facts[info.fact] = std::clamp(integerMember(facts, key), -most, most);
        }
    }
    return board;
}

Wiring readSavedWiring(const JsonValue& document) {
    Wiring wiring;
    for (const JsonValue& link : listMember(document, "links", input_limits::boards * input_limits::boards)) {
        wiring.links[std::minmax({ordinalMember(link, "a"), ordinalMember(link, "b")})] = {
            ordinalMember(link, "nvlinks"), hasMember(link, "route") ? std::optional(routeMember(link)) : std::nullopt};
    }
    for (const JsonValue& json : listMember(document, "nics", input_limits::boards)) {
        Nic& nic = wiring.nics.emplace_back(Nic{singleLine(textMember(json, "name"))});
        for (const JsonValue& route : listMember(json, "routes", input_limits::boards)) {
            nic.routes[ordinalMember(route, "gpu")] = routeMember(route);
        }
    }
    return wiring;
}

} // namespace

JsonValue factsJson(const Board& board) {
    JsonValue json = JsonValue::object();
    for (const auto& [fact, value] : board.facts) {
        json[std::string(infoOf(fact).key)] = orNull(value, toJson);
    }
    return json;
}

JsonValue machineJson(const Host& host) {
    JsonValue json{{"boards", JsonValue::array()}, {"links", JsonValue::array()}, {"nics", JsonValue::array()},
                   {"driver_problem", nullptr},    {"remarks", host.remarks},     {"unread", host.unread}};
    for (const Board& board : host.boards) {
        json["boards"].push_back(
            {{"ordinal", board.ordinal}, {"mig_slices", board.slices}, {"facts", factsJson(board)}});
    }
    for (const auto& [pair, link] : host.wiring.links) {
        json["links"].push_back({{"a", pair.first},
                                 {"b", pair.second},
                                 {"nvlinks", link.nvLinks},
                                 {"route", orNull(link.route, routeKey)}});
    }
    for (const Nic& nic : host.wiring.nics) {
        JsonValue routes = JsonValue::array();
        for (const auto& [gpu, route] : nic.routes) {
            routes.push_back({{"gpu", gpu}, {"route", routeKey(route)}});
        }
        json["nics"].push_back({{"name", nic.name}, {"routes", std::move(routes)}});
    }
    if (const auto& problem = host.driverProblem) {
        json["driver_problem"] = {{"cause", causeKeys.at(static_cast<std::size_t>(problem->cause))},
                                  {"message", problem->message},
                                  {"remedy", problem->remedy}};
    }
    return json;
}

void readMachine(const JsonValue& document, Host& host) {
    for (const JsonValue& board : listMember(document, "boards", input_limits::devicesPerFile)) {
        host.boards.push_back(readSavedBoard(board));
    }
    std::ranges::sort(host.boards, {}, &Board::ordinal);
    if (std::ranges::adjacent_find(host.boards, {}, &Board::ordinal) != host.boards.end()) {
        throw InputError("two boards have one ordinal");
    }
    host.wiring = readSavedWiring(document);
    host.remarks = textsMember(document, "remarks");
    host.unread = textsMember(document, "unread");
    if (hasMember(document, "driver_problem")) {
        const JsonValue& problem = document["driver_problem"];
        const auto* cause = std::ranges::find(causeKeys, textMember(problem, "cause"));
        host.driverProblem = {cause != causeKeys.end() ? static_cast<GpuProblemCause>(cause - causeKeys.begin())
                                                       : GpuProblemCause::DriverError,
                              singleLine(textMember(problem, "message")), singleLine(textMember(problem, "remedy"))};
    }
}

} // namespace warpfit
