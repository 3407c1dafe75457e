#include "warpfit/report/sarif.hpp"

#include "warpfit/build/variants.hpp"
#include "warpfit/profile/profile_diff.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <ostream>

namespace warpfit {
namespace {

constexpr std::size_t longestSarifNameBytes = 300;

struct SarifRuleText {
    std::string_view id;
    std::string_view summary;
    std::string_view description;
    std::string_view help;
};

// In the order of SarifRule.
constexpr auto sarifRuleTexts = std::to_array<SarifRuleText>({
    {"launch", "Kernel cannot launch", "Not one block of the kernel fits on a multiprocessor.",
     "Use a smaller block or less shared memory. If the block size was assumed, give the real one with --threads."},
    {"spills", "Kernel spills registers",
     "The kernel keeps values in local memory. A binary records only a stack size, which local arrays add to.",
     "`warpfit-cli lines` shows where it spills, and `warpfit-cli tune` what each register cap spills."},
    {"occupancy", "Occupancy is under the minimum", "Fewer warps fit on a multiprocessor than --min-occupancy asks.",
     "Open the kernel in Warpfit to see what limits it. More occupancy is not always faster: "
     "`warpfit-cli replay --kernel NAME -- COMMAND` measures whether it is."},
    {"lost-occupancy", "Kernel lost occupancy", "Fewer warps fit on a multiprocessor than in the earlier build.",
     "The message names what grew. `warpfit-cli lines` shows where the registers go. Less occupancy is not always "
     "slower: `warpfit-cli replay --kernel NAME -- COMMAND` measures whether it is."},
    {"more-spills", "Kernel spills more",
     "The kernel spills more than in the earlier build. In a binary, a grown stack counts.",
     "`warpfit-cli lines` shows where it spills, and `warpfit-cli tune` what each register cap spills."},
    {"more-time", "The same work takes longer", "The profile takes longer than the earlier one, past --tolerance.",
     "`warpfit-cli diff` lists the kernels whose time changed most."},
    {"not-checked", "Something was not checked",
     "Part of the input could not be read or judged, and may hide problems.",
     "The message names the file or the missing figure."},
});

JsonValue sarifText(std::string_view text) {
    // Single braces mark a placeholder, and brackets a link.
    std::string escaped;
    for (const char c : singleLine(text)) {
        if (c == '{' || c == '}') {
            escaped += c;
        } else if (c == '[' || c == ']' || c == '\\') {
            escaped += '\\';
        }
        escaped += c;
    }
    return {{"text", escaped}};
}

JsonValue sarifRules() {
    JsonValue rules = JsonValue::array();
    for (const SarifRuleText& rule : sarifRuleTexts) {
        rules.push_back({{"id", rule.id},
                         {"shortDescription", sarifText(rule.summary)},
                         {"fullDescription", sarifText(rule.description)},
                         {"help", sarifText(rule.help)},
                         {"properties", {{"tags", JsonValue::array({"cuda", "performance"})}}}});
    }
    return rules;
}

std::string sarifSubject(const BuildView& build, const Variants& variants, std::size_t index) {
    const Kernel& kernel = build.kernels[index];
    const std::string variant = variants.text(index);
    return fmt::format("{}{}{}", shortened(kernel.name, longestSarifNameBytes),
                       kernel.target ? " for " + kernel.target->toString() : "",
                       variant.empty() ? "" : " (variant " + variant + ")");
}

/// Relative to the checkout if it lies there, and else absolute.
std::filesystem::path pathInCheckout(const std::filesystem::path& path, const std::filesystem::path& checkout) {
    std::error_code error;
    std::filesystem::path whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error) {
        return path;
    }
    std::filesystem::path relative = whole.lexically_relative(checkout);
    return relative.empty() || *relative.begin() == ".." ? whole : relative;
}

std::string sarifUri(const std::filesystem::path& path) {
    std::string uri = path.is_absolute() ? "file://" : "";
    for (const char c : path.string()) {
        const bool isPlain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                             contains("-._~/", std::string_view(&c, 1));
        uri += isPlain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

/// The kernel's line, or else the file that holds it. GitHub wants a line even for a binary.
JsonValue sarifLocation(const SarifRun& run, const Kernel* kernel, const std::optional<SourcePlace>& place) {
    const std::filesystem::path holder = kernel != nullptr ? run.findFile(*kernel) : std::filesystem::path();
    std::filesystem::path path =
        pathInCheckout(holder.empty() ? std::filesystem::path(run.input) : holder, run.checkout);
    int line = 1;
    if (place) {
        // An alert can be shown only on a file in the checkout.
        if (auto source = pathInCheckout(place->file, run.checkout); source.is_relative() || path.is_absolute()) {
            path = std::move(source);
            line = std::max(1, place->line);
        }
    }
    JsonValue artifact{{"uri", sarifUri(path)}};
    if (path.is_relative()) {
        artifact["uriBaseId"] = "SRCROOT";
    }
    JsonValue location{{"physicalLocation", {{"artifactLocation", artifact}, {"region", {{"startLine", line}}}}}};
    if (kernel != nullptr) {
        location["logicalLocations"].push_back(
            {{"fullyQualifiedName", kernel->name}, {"decoratedName", kernel->symbol}, {"kind", "function"}});
    }
    return location;
}

/// A message without its counts, folders and examples.
std::string gistOf(std::string_view message) {
    std::string gist;
    for (const std::string_view word : split(message.substr(0, message.find(", such as")), " ")) {
        if (word.find_first_not_of("0123456789,.") != std::string_view::npos) {
            gist.append(word.substr(word.rfind('/') + 1)) += ' ';
        }
    }
    return message.find(", such as") == std::string_view::npos ? gist
                                                               : gist.append(message.substr(message.rfind("\": ") + 1));
}

/// nvcc puts hashes of the source and its folder into the names of static things: "_INTERNAL_1f0c2a3b_4_a_cu_9e1d77c2".
std::string withoutBuildHashes(std::string name) {
    constexpr std::string_view mark = "_INTERNAL_";
    for (auto at = name.find(mark); at != std::string::npos; at = name.find(mark, at)) {
        name.erase(at, name.find("::", at) - at);
    }
    return name;
}

/// An alert keeps its identity when its figures or its line change, and instances of one template stay apart.
std::string sarifFingerprint(const SarifResult& result, std::map<std::string, int>& uses) {
    std::string identity = result.rule == SarifRule::NotChecked ? gistOf(result.message) : "";
    if (const Kernel* kernel = result.kernel) {
        identity = withoutBuildHashes(kernel->name) + ' ' + (kernel->target ? kernel->target->toString() : "");
        for (const auto& option : tritonOptionsOf(*kernel)) {
            identity += fmt::format(" {}", option.value_or(0));
        }
        // It stands for the tile sizes, since the order of a cache's folders changes.
        if (kernel->tritonSharedBytes) {
            identity += fmt::format(" {}", *kernel->tritonSharedBytes);
        }
    }
    identity += sarifRuleTexts.at(static_cast<std::size_t>(result.rule)).id;
    const std::vector<Bytef> bytes(identity.begin(), identity.end());
    const std::string hash = fmt::format("{:08x}", crc32_z(0, bytes.data(), bytes.size()));
    return fmt::format("{}:{}", hash, ++uses[hash]);
}

JsonValue sarifResults(const SarifRun& run) {
    std::vector<Kernel> kernels;
    for (const SarifResult& result : run.results) {
        if (result.kernel != nullptr) {
            kernels.push_back(*result.kernel);
        }
    }
    const auto places = run.findPlaces(kernels);
    std::size_t nextPlace = 0;
    std::map<std::string, int> fingerprintUses;
    JsonValue results = JsonValue::array();
    for (const SarifResult& result : run.results) {
        const auto rule = static_cast<std::size_t>(result.rule);
        const auto place = result.kernel != nullptr ? places.at(nextPlace++) : std::nullopt;
        results.push_back(
            {{"ruleId", sarifRuleTexts.at(rule).id},
             {"ruleIndex", rule},
             {"level", result.failsGate ? "error" : "warning"},
             {"message", sarifText(result.message)},
             {"locations", JsonValue::array({sarifLocation(run, result.kernel, place)})},
             {"partialFingerprints", {{"primaryLocationLineHash", sarifFingerprint(result, fingerprintUses)}}}});
    }
    return results;
}

} // namespace

std::vector<SarifResult> sarifResultsOf(const BuildView& build, const GateVerdict& verdict, bool isGate) {
    constexpr std::array rules{SarifRule::Launch, SarifRule::Spills, SarifRule::Occupancy};
    const Variants variants(build.kernels);
    std::vector<SarifResult> results;
    results.reserve(verdict.failures.size());
    for (const KernelFailure& failure : verdict.failures) {
        results.push_back({rules.at(static_cast<std::size_t>(failure.check)), isGate,
                           fmt::format("{} {}.", sarifSubject(build, variants, failure.kernel), failure.reason),
                           &build.kernels[failure.kernel]});
    }
    return results;
}

std::vector<SarifResult> sarifResultsOf(const WorkloadDiff& diff) {
    const BuildView after = diff.after->view();
    const Variants variants(after.kernels);
    std::vector<SarifResult> results;
    if (diff.times && diff.hasTimeGrown) {
        results.push_back({SarifRule::MoreTime, true,
                           fmt::format("{}. Kernel time: {}.", elapsedText(*diff.times), headline(*diff.times))});
    }
    for (const KernelChange& change : diff.changes) {
        if (!change.after) {
            continue;
        }
        const std::size_t row = *change.after;
        for (const BuildCheck& check : buildChecks()) {
            if (change.*check.regressed) {
                results.push_back(
                    {check.regressed == &KernelChange::spillsMore ? SarifRule::MoreSpills : SarifRule::LostOccupancy,
                     std::ranges::count(diff.gate.checks, check.key, &BuildCheck::key) > 0,
                     fmt::format("{}: {}.", sarifSubject(after, variants, row), changeText(change)),
                     &after.kernels[row]});
            }
        }
    }
    return results;
}

void writeSarif(std::ostream& out, SarifRun run) {
    std::error_code ignored;
    run.checkout = std::filesystem::weakly_canonical(std::filesystem::absolute(run.checkout, ignored), ignored);
    std::ranges::stable_partition(run.results, &SarifResult::failsGate);
    // GitHub makes no alert of a notification, so these are results too.
    JsonValue notifications = JsonValue::array();
    for (const std::string& part : run.unchecked) {
        notifications.push_back({{"level", "error"}, {"message", sarifText("Not checked: " + part)}});
        run.results.push_back({SarifRule::NotChecked, false, fmt::format("Not checked: {}.", part)});
    }
    if (run.results.size() > mostSarifResults) {
        const auto leftOut = static_cast<std::int64_t>(run.results.size() - mostSarifResults) + 1;
        run.results.resize(mostSarifResults);
        run.results.back() = {
            SarifRule::NotChecked, false,
            fmt::format("{} are left out; --format json has them all.", formatCount(leftOut, "more result"))};
    }
    const JsonValue invocation{{"executionSuccessful", run.unchecked.empty()},
                               {"toolExecutionNotifications", notifications}};
    const JsonValue only{{"tool", {{"driver", {{"name", "Warpfit"}, {"rules", sarifRules()}}}}},
                         {"originalUriBaseIds", {{"SRCROOT", {{"uri", sarifUri(run.checkout / "")}}}}},
                         {"invocations", JsonValue::array({invocation})},
                         {"results", sarifResults(run)}};
    writeJson(out, {{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                                 "sarif-schema-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", JsonValue::array({only})}}});
}

} // namespace warpfit
