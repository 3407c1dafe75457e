#include "warpfit/report/kernel_report.hpp"

#include "warpfit/build/gate.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/diff_report.hpp"
#include "warpfit/report/report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace warpfit {
namespace {

// A comment on a pull request holds about 65,000 characters.
constexpr std::size_t mostMarkdownRows = 100;
constexpr std::size_t longestMarkdownNameBytes = 200;

JsonValue kernelJson(const Kernel& kernel, const KernelFit& fit) {
    JsonValue json = JsonValue::object();
    // Appended directly: the map's search for each key would take most of a large library's time.
    auto& members = json.get_ref<JsonValue::object_t&>();
    members.reserve(kernelFields().size());
    for (const KernelField& field : kernelFields()) {
        if (!field.key.empty()) {
            members.emplace_back(field.key,
                                 std::visit([](auto&& held) { return JsonValue(std::forward<decltype(held)>(held)); },
                                            field.value(kernel, fit)));
        }
    }
    return json;
}

/// compactText(kernelJson()), in a quarter of the time.
std::string kernelText(const BuildView& build, std::size_t index) {
    const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    std::string text;
    for (const KernelField& field : kernelFields()) {
        if (field.key.empty()) {
            continue;
        }
        text.append(text.empty() ? "{\"" : ",\"").append(field.key).append("\":");
        const FieldValue value = field.value(build.kernels[index], build.fits[index]);
        if (const auto* words = std::get_if<std::string>(&value);
            words != nullptr && std::ranges::all_of(*words, isPlain)) {
            text.append("\"").append(*words).append("\"");
        } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
            text += fmt::format_int(*number).c_str();
        } else if (const auto* flag = std::get_if<bool>(&value)) {
            text += *flag ? "true" : "false";
        } else {
            text += std::holds_alternative<std::nullptr_t>(value) ? "null" : compactText(toJson(value));
        }
    }
    return text + '}';
}

JsonValue deviceName(const Device* device) {
    return device != nullptr ? JsonValue(device->name()) : JsonValue();
}

std::string subject(const Device* device) {
    return device != nullptr ? "on " + labelledName(*device) : "each on its own architecture";
}

Rows readableRows(const BuildView& build) {
    std::vector<const KernelField*> columns;
    for (const KernelField& field : kernelFields()) {
        if (field.shown != KernelField::Shown::IfSeveralFiles && field.isShownFor(build.kernels)) {
            columns.push_back(&field);
        }
    }
    // The name goes last, where its length moves nothing.
    std::ranges::rotate(columns, columns.begin() + 1);
    const auto cells = [columns](const auto& textOf) {
        Row row(columns.size());
        std::ranges::transform(columns, row.begin(), textOf);
        return row;
    };
    return {cells(&KernelField::title), build.kernels.size(), [build, cells](std::size_t i) {
                return cells([&](const KernelField* field) { return field->text(build.kernels[i], build.fits[i]); });
            }};
}

const Kernel& kernelOf(const KernelChange& change, const BuildView& before, const BuildView& after) {
    return change.after ? after.kernels[*change.after] : before.kernels[change.before.value_or(0)];
}

Row regressionsOf(const KernelChange& change) {
    Row kinds;
    for (const BuildCheck& check : buildChecks()) {
        if (change.*check.regressed) {
            kinds.emplace_back(check.key);
        }
    }
    return kinds;
}

std::vector<JsonList> changeLists(const BuildView& before, const BuildView& after,
                                  std::span<const KernelChange> changes) {
    std::vector<std::size_t> added;
    std::vector<std::size_t> removed;
    std::vector<const KernelChange*> changed;
    for (const KernelChange& change : changes) {
        if (change.before && change.after) {
            changed.push_back(&change);
        } else if (change.after) {
            added.push_back(*change.after);
        } else if (change.before) {
            removed.push_back(*change.before);
        }
    }
    const auto changeAt = [&before, &after, changed](std::size_t i) {
        const KernelChange& change = *changed[i];
        return fmt::format(R"({{"name":{},"regressions":{},"old":{},"new":{}}})",
                           compactText(kernelOf(change, before, after).name), compactText(regressionsOf(change)),
                           kernelText(before, change.before.value_or(0)), kernelText(after, change.after.value_or(0)));
    };
    return {
        {"added", added.size(), {}, [&after, added](std::size_t i) { return kernelText(after, added[i]); }},
        {"removed", removed.size(), {}, [&before, removed](std::size_t i) { return kernelText(before, removed[i]); }},
        {"changed", changed.size(), {}, changeAt}};
}

std::string diffSummary(std::span<const KernelChange> changes, const BuildView& after, const Device* device) {
    const auto count = [changes](auto holds) { return std::ranges::count_if(changes, holds); };
    const auto added = count([](const KernelChange& change) { return !change.before; });
    const auto removed = count([](const KernelChange& change) { return !change.after; });
    const auto regressions = count([](const KernelChange& change) { return !regressionsOf(change).empty(); });
    return fmt::format("{} among {}, {}: {} changed, {} added, {} removed.", formatCount(regressions, "regression"),
                       formatCount(std::ssize(after.kernels), "kernel"), subject(device),
                       std::ssize(changes) - added - removed, added, removed);
}

} // namespace

void writeKernelReport(std::ostream& out, const BuildView& build, const Device* device, Format format) {
    const std::size_t count = build.kernels.size();
    const auto jsonAt = [&build](std::size_t i) { return kernelJson(build.kernels[i], build.fits[i]); };
    const auto textAt = [&build](std::size_t i) { return kernelText(build, i); };
    const auto prose = [&](Medium) {
        const Paragraph title{
            {fmt::format("{}, {}", formatCount(std::ssize(build.kernels), "kernel"), subject(device))}};
        return count == 0 ? Prose() : Prose{title, readableRows(build)};
    };
    writeReport(
        out,
        {prose, [&] { return rowsOf(kernelJson({}, {}), count, jsonAt); },
         [&] { return JsonDocument{JsonValue{{"device", deviceName(device)}}, {{"kernels", count, {}, textAt}}}; }},
        format);
}

Report buildDiffReport(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                       const std::vector<std::string>& unchecked, const Device* device) {
    const auto rowsWith = [&before, &after, changes](Row header, std::size_t count, std::size_t longestNameBytes) {
        return Rows{std::move(header), count, [&before, &after, changes, longestNameBytes](std::size_t i) {
                        const Kernel& kernel = kernelOf(changes[i], before, after);
                        return Row{joined(regressionsOf(changes[i]), " "),
                                   kernel.target ? kernel.target->toString() : "", changeText(changes[i]),
                                   shortened(kernel.name, longestNameBytes)};
                    }};
    };
    const auto prose = [&after, &unchecked, changes, device, rowsWith](Medium medium) {
        const bool isPage = medium == Medium::Page;
        const std::size_t shown = isPage ? std::min(changes.size(), mostMarkdownRows) : changes.size();
        Prose blocks{Paragraph{{diffSummary(changes, after, device)}}, List{"Not checked", unchecked}};
        if (isPage) {
            blocks.emplace(blocks.begin(), Heading{"Kernel occupancy"});
        }
        if (shown > 0) {
            blocks.emplace_back(rowsWith({"Regression", "Target", "Change", "Kernel"}, shown,
                                         isPage ? longestMarkdownNameBytes : std::string::npos));
        }
        if (shown < changes.size()) {
            blocks.emplace_back(Paragraph{{fmt::format("{} more are not shown.", changes.size() - shown)}});
        }
        return blocks;
    };
    const auto json = [&before, &after, &unchecked, changes, device] {
        return JsonDocument{JsonValue{{"device", deviceName(device)}, {"not_checked", unchecked}},
                            changeLists(before, after, changes)};
    };
    const auto records = [changes, rowsWith] {
        return rowsWith({"regressions", "architecture", "change", "name"}, changes.size(), std::string::npos);
    };
    return {prose, records, json};
}

void writeDiffReport(std::ostream& out, const BuildView& before, const BuildView& after,
                     std::span<const KernelChange> changes, const std::vector<std::string>& unchecked,
                     const Device* device, Format format) {
    writeReport(out, buildDiffReport(before, after, changes, unchecked, device), format);
}

std::string diffReport(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                       const Device* device, Format format) {
    std::ostringstream text;
    writeDiffReport(text, before, after, changes, {}, device, format);
    return std::move(text).str();
}

} // namespace warpfit
