#include "warpfit/device/health.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/device/health_rules.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using CheckOutcome = Judgement::Outcome;

/// GPUs that have something in common, in the order of first mention.
template <typename Key>
using GpusBy = std::vector<std::pair<Key, std::vector<int>>>;

template <typename Key>
void fileUnder(GpusBy<Key>& groups, const Key& key, std::optional<int> ordinal) {
    auto found = std::ranges::find(groups, key, &GpusBy<Key>::value_type::first);
    if (found == groups.end()) {
        found = groups.insert(found, {key, {}});
    }
    if (ordinal) {
        found->second.push_back(*ordinal);
    }
}

std::string withGpusBefore(std::span<const int> ordinals, const std::string& text) {
    return ordinals.empty()
               ? text
               : fmt::format("{}{}: {}", ordinals.size() > 1 ? "Each of " : "", gpusInWords(ordinals), text);
}

/// Commands name the GPU, or all that the remedy is for.
std::string withGpuNumbers(const std::string& remedy, std::span<const int> ordinals) {
    return replaced(remedy, "-i GPU", fmt::format("-i {}", fmt::join(ordinals, ",")));
}

std::vector<JudgedBoard> boardsToJudge(const Host& host) {
    std::map<std::optional<std::string>, std::vector<const Board*>> byModel;
    for (const Board& board : host.boards) {
        if (!board.hasFailed()) {
            byModel[board.text(Fact::Name)].push_back(&board);
        }
    }
    const bool isOnSwitch = hasNvSwitch(host);
    std::vector<JudgedBoard> boards;
    for (const Board& board : host.boards) {
        boards.push_back({host, board, byModel[board.text(Fact::Name)], isOnSwitch});
        std::erase(boards.back().siblings, &board);
    }
    return boards;
}

std::string whySkipped(const HealthRule& rule, const Judgement& judgement, const Host& host) {
    if (!judgement.text.empty()) {
        return judgement.text;
    }
    if (judgement.outcome == CheckOutcome::Unsupported) {
        return "the board does not report them";
    }
    const bool isOwnLook = host.outputs.empty() && host.takenAt;
    return isOwnLook ? "they could not be read" : fmt::format("add the output of `{}`", rule.command);
}

HostProblem problemOf(const HealthRule& rule, const Judgement& judgement, const JudgedBoard& judged) {
    HostProblem problem{judged.board.ordinal, rule.code, judgement.text, judgement.cost, judgement.remedy};
    // Its place in a text that lacks other GPUs is not its number, and a reset must not hit another.
    const auto address = judged.board.text(Fact::PciAddress);
    if (address && !judged.board.has(Fact::Index) && !judged.host.unread.empty()) {
        problem.evidence += fmt::format(" It is the GPU at {}.", *address);
        problem.remedy = replaced(problem.remedy, "-i GPU", "-i " + *address);
    }
    return problem;
}

/// Why some GPUs were not judged. Rules that have the same gap are told together.
struct CheckGap {
    std::string reason;
    std::vector<int> gpus;
    bool isUnsupported = false;
    std::vector<const HealthRule*> rules;
};

void applyRule(const HealthRule& rule, std::span<const JudgedBoard> boards, Health& health,
               std::vector<CheckGap>& gaps) {
    GpusBy<std::pair<std::string, bool>> skipped;
    GpusBy<std::string> notes;
    std::vector<int> judged;
    for (const JudgedBoard& each : boards) {
        const int ordinal = each.board.ordinal;
        const Judgement judgement = each.board.hasFailed() && &rule != healthRules().data()
                                        ? Judgement{CheckOutcome::Unread, "it is out of order"}
                                        : rule.judge(each);
        if (judgement.outcome == CheckOutcome::Unsupported || judgement.outcome == CheckOutcome::Unread) {
            fileUnder(skipped, {whySkipped(rule, judgement, each.host), judgement.outcome == CheckOutcome::Unsupported},
                      ordinal);
            continue;
        }
        judged.push_back(ordinal);
        if (judgement.outcome == CheckOutcome::Problem) {
            health.problems.push_back(problemOf(rule, judgement, each));
        } else if (!judgement.text.empty()) {
            fileUnder(notes, judgement.text, ordinal);
        }
    }
    if (!judged.empty()) {
        health.checked.emplace_back(rule.subject);
    }
    for (auto& [text, gpus] : notes) {
        health.notes.push_back({std::move(gpus), text});
    }
    for (const auto& entry : skipped) {
        const auto same = std::ranges::find_if(gaps, [&entry](const CheckGap& gap) {
            return gap.reason == entry.first.first && gap.gpus == entry.second;
        });
        (same != gaps.end() ? *same : gaps.emplace_back(CheckGap{entry.first.first, entry.second, entry.first.second}))
            .rules.push_back(&rule);
    }
}

SkippedCheck skippedCheckOf(const CheckGap& gap, const Host& host) {
    SkippedCheck check{.isUnsupported = gap.isUnsupported};
    std::vector<std::string> subjects;
    for (const HealthRule* rule : gap.rules) {
        check.codes.push_back(rule->code);
        subjects.emplace_back(rule->subject);
    }
    const Board* first = host.board(gap.gpus.front());
    if (first != nullptr && first->hasFailed()) {
        check.message = fmt::format("The other readings of {}: {}.", gpusInWords(gap.gpus), gap.reason);
    } else {
        check.message =
            fmt::format("{}{}: {}.", capitalized(listInWords(subjects)),
                        gap.gpus.size() < host.boards.size() ? " of " + gpusInWords(gap.gpus) : "", gap.reason);
    }
    return check;
}

void judgeDriver(const GpuProblem& problem, Health& health) {
    using enum GpuProblemCause;
    const bool isFabric = problem.cause == SystemNotReady;
    const std::string_view code = isFabric ? "nvlink_down" : "gpu_error";
    constexpr std::array faults{SystemNotReady, VersionMismatch, DriverError, NoAnswer};
    // A GPU's own problem says more, and the other causes lie with this process and not with the machine.
    if (std::ranges::count(faults, problem.cause) == 0 ||
        std::ranges::count(health.problems, code, &HostProblem::code) > 0) {
        health.notes.push_back({{}, "CUDA could not be started here. " + problem.text()});
        return;
    }
    health.problems.insert(health.problems.begin(),
                           {std::nullopt, code, problem.message, "CUDA programs cannot start.", problem.remedy});
}

/// What boards of one model in one host usually share.
void noteDifferences(const Host& host, Health& health) {
    constexpr std::array sharedFacts{Fact::Name,
                                     Fact::VbiosVersion,
                                     Fact::MemoryBytes,
                                     Fact::EccMode,
                                     Fact::MigMode,
                                     Fact::ComputeMode,
                                     Fact::PcieMaxGeneration,
                                     Fact::MaxSmClockKhz,
                                     Fact::PowerLimitMilliwatts};
    for (const Fact fact : sharedFacts) {
        std::map<std::optional<std::string>, GpusBy<std::string>> valuesByModel;
        const Property& property = propertyWithKey(infoOf(fact).key);
        for (const Board& board : host.boards) {
            const auto isReported = [&](const HostProblem& problem) {
                return fact == Fact::PowerLimitMilliwatts && problem.code == "power_limit" &&
                       problem.gpu == board.ordinal;
            };
            if (board.has(fact) && !board.hasFailed() && std::ranges::none_of(health.problems, isReported)) {
                fileUnder(valuesByModel[fact == Fact::Name ? std::nullopt : board.text(Fact::Name)],
                          readableText(property, board.facts.at(fact).value_or(0)), board.ordinal);
            }
        }
        for (auto& [model, values] : valuesByModel) {
            std::ranges::stable_sort(values, std::greater(), [](const auto& entry) { return entry.second.size(); });
            for (const auto& [value, gpus] : std::span(values).subspan(1)) {
                health.notes.push_back(
                    {gpus,
                     fmt::format("{}: {}, where {} {} {}.", property.label, value, gpusInWords(values.front().second),
                                 values.front().second.size() == 1 ? "has" : "have", values.front().first),
                     true});
            }
        }
    }
}

/// Under a like load, a board that is far hotter than the rest is the next to slow down.
void noteHotBoards(std::span<const JudgedBoard> boards, Health& health) {
    constexpr std::int64_t hotterCelsius = 20;
    for (const auto& [host, board, siblings, isOnSwitch] : boards) {
        std::vector<std::int64_t> others;
        for (const Board* sibling : siblings) {
            if (const auto celsius = sibling->number(Fact::TemperatureCelsius);
                celsius && sibling->has(Fact::UtilizationPercent) && isBusy(*sibling) == isBusy(board)) {
                others.push_back(*celsius);
            }
        }
        const auto own = board.number(Fact::TemperatureCelsius);
        if (own && others.size() > 1 && *own - std::ranges::max(others) >= hotterCelsius &&
            health.problemsOf(board.ordinal).empty()) {
            health.notes.push_back({{board.ordinal},
                                    fmt::format("It is at {} °C, where the other {} GPUs are at {} °C or less.", *own,
                                                isBusy(board) ? "busy" : "idle", std::ranges::max(others)),
                                    true});
        }
    }
}

} // namespace

std::string HostProblem::message() const {
    const std::vector<int> gpus = gpu ? std::vector{*gpu} : std::vector<int>();
    return withGpusBefore(gpus, fmt::format("{} {} {}", evidence, cost, withGpuNumbers(remedy, gpus)));
}

std::string HostNote::message() const {
    return withGpusBefore(gpus, text);
}

std::string Health::verdict() const {
    if (!problems.empty()) {
        return formatCount(std::ssize(problems), "problem");
    }
    if (checked.empty()) {
        return "Nothing could be checked";
    }
    return isComplete() ? "No problem found" : "No problem found, but not all was checked";
}

bool Health::isComplete() const {
    return !checked.empty() && std::ranges::all_of(notChecked, &SkippedCheck::isUnsupported);
}

std::string Health::inventory() const {
    GpusBy<std::string> models;
    std::optional<std::string> driver;
    for (const Board& board : host.boards) {
        const auto name = board.text(Fact::Name);
        fileUnder(models, name ? shortName(*name) : "", board.ordinal);
        if (!driver) {
            driver = board.text(Fact::DriverVersion);
        }
    }
    std::vector<std::string> parts;
    for (const auto& [name, gpus] : models) {
        if (name.empty()) {
            parts.push_back(formatCount(std::ssize(gpus), models.size() > 1 ? "unnamed GPU" : "GPU"));
        } else {
            parts.push_back(gpus.size() > 1 ? fmt::format("{} × {}", gpus.size(), name) : name);
        }
    }
    return (parts.empty() ? "No GPU was read" : joined(parts, ", ")) + (driver ? " · driver " + *driver : "");
}

std::vector<HostProblem> Health::problemsOf(int gpu) const {
    std::vector<HostProblem> own;
    std::ranges::copy_if(problems, std::back_inserter(own), [gpu](const HostProblem& each) { return each.gpu == gpu; });
    return own;
}

std::vector<ProblemGroup> Health::problemGroups() const {
    std::vector<ProblemGroup> groups;
    std::vector<GpusBy<std::string>> evidence;
    for (const HostProblem& problem : problems) {
        auto group = std::ranges::find_if(groups, [&problem](const ProblemGroup& each) {
            return each.code == problem.code && each.cost == problem.cost && each.remedy == problem.remedy;
        });
        if (group == groups.end()) {
            group = groups.insert(group, {.code = problem.code, .cost = problem.cost, .remedy = problem.remedy});
            evidence.emplace_back();
        }
        fileUnder(evidence[group - groups.begin()], problem.evidence, problem.gpu);
        if (problem.gpu) {
            group->gpus.push_back(*problem.gpu);
        }
    }
    for (std::size_t place = 0; place < groups.size(); ++place) {
        for (const auto& [text, gpus] : evidence[place]) {
            groups[place].evidence.push_back(withGpusBefore(gpus, text));
        }
        groups[place].remedy = withGpuNumbers(groups[place].remedy, groups[place].gpus);
    }
    return groups;
}

Health judgeHost(const Host& host) {
    Health health{host.withBoards()};
    const std::vector<JudgedBoard> boards = boardsToJudge(health.host);
    std::vector<CheckGap> gaps;
    for (const HealthRule& rule : healthRules()) {
        applyRule(rule, boards, health, gaps);
    }
    for (const std::string& reason : host.unread) {
        health.notChecked.push_back({.message = reason});
    }
    std::ranges::stable_sort(gaps, {}, &CheckGap::isUnsupported);
    for (const CheckGap& gap : gaps) {
        health.notChecked.push_back(skippedCheckOf(gap, health.host));
    }
    if (host.driverProblem) {
        judgeDriver(*host.driverProblem, health);
    }
    noteDifferences(health.host, health);
    noteHotBoards(boards, health);
    for (const std::string& remark : host.remarks) {
        health.notes.push_back({{}, remark});
    }
    std::ranges::stable_partition(health.notes, &HostNote::isDifference);
    return health;
}

std::vector<std::string> problemCodes() {
    std::vector<std::string> codes;
    for (const HealthRule& rule : healthRules()) {
        codes.emplace_back(rule.code);
    }
    return codes;
}

std::string_view problemLabel(std::string_view code) {
    const auto rule = std::ranges::find(healthRules(), code, &HealthRule::code);
    return rule != healthRules().end() ? rule->label : code;
}

std::string gpusInWords(std::span<const int> ordinals) {
    std::vector<std::string> runs;
    for (std::size_t first = 0, last = 0; first < ordinals.size(); first = ++last) {
        while (last + 1 < ordinals.size() && ordinals[last + 1] == ordinals[last] + 1) {
            ++last;
        }
        // Two in a row read better apart.
        if (last == first + 1) {
            last = first;
        }
        runs.push_back(first == last ? std::to_string(ordinals[first])
                                     : fmt::format("{}–{}", ordinals[first], ordinals[last]));
    }
    return (ordinals.size() == 1 ? "GPU " : "GPUs ") + listInWords(runs);
}

} // namespace warpfit
