#include "warpfit/report/kernel_report.hpp"

#include "warpfit/build/variants.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/kernel_gate.hpp"

#include <fmt/format.h>

#include <algorithm>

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
    constexpr std::size_t roomBytes = 4 * kibibyte;
    std::string text;
    text.reserve(roomBytes);
    for (const KernelField& field : kernelFields()) {
        if (field.key.empty()) {
            continue;
        }
        text += text.empty() ? '{' : ',';
        text += '"';
        text += field.key;
        text += '"';
        text += ':';
        const FieldValue value = field.value(build.kernels[index], build.fits[index]);
        if (const auto* words = std::get_if<std::string>(&value)) {
            appendQuoted(text, *words);
        } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
            text += fmt::format_int(*number).str();
        } else if (const auto* flag = std::get_if<bool>(&value)) {
            text += *flag ? "true" : "false";
        } else if (std::holds_alternative<std::nullptr_t>(value)) {
            text += "null";
        } else {
            text += compactText(toJson(value));
        }
    }
    return std::move(text) + '}';
}

JsonValue deviceName(const KernelList& list) {
    return orNull(list.device, &Device::name);
}

std::string subject(const KernelList& list) {
    if (const Device* device = list.commonDevice()) {
        return "on " + labelledName(*device);
    }
    const auto isOnGpu = [](const KernelFit& fit) {
        return fit.device && fit.device->source() != DeviceSource::Architecture;
    };
    return std::ranges::any_of(list.fits, isOnGpu) ? "each on the GPU that it ran on or its own architecture"
                                                   : "each on its own architecture";
}

Rows readableRows(const BuildView& build) {
    std::vector<const KernelField*> columns;
    for (const KernelField& field : kernelFields()) {
        if (field.shown != KernelField::Shown::IfSeveralFiles && field.isShownFor(build.kernels, build.fits)) {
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
    Rows rows{cells(&KernelField::title), build.kernels.size()};
    const auto variants = std::make_shared<const Variants>(build.kernels);
    if (!variants->groups().empty()) {
        rows.header.emplace_back("Variant");
    }
    rows.at = [build, cells, variants](std::size_t i) {
        Row row = cells([&](const KernelField* field) { return field->text(build.kernels[i], build.fits[i]); });
        if (!variants->groups().empty()) {
            row.push_back(variants->text(i));
        }
        return row;
    };
    return rows;
}

JsonList variantList(const BuildView& build) {
    const auto variants = std::make_shared<const Variants>(build.kernels);
    return {"variants", variants->groups().size(), [build, variants](std::size_t i) {
                const VariantGroup& group = variants->groups()[i];
                const Kernel& first = build.kernels[group.members.front()];
                Row keys(group.differences.size());
                std::ranges::transform(group.differences, keys.begin(), &VariantTrait::key);
                return JsonValue{{"name", first.name},
                                 {"architecture", orNull(first.target, &Target::toString)},
                                 {"differ_in", keys},
                                 {"kernels", group.members}};
            }};
}

/// A summary, what was not checked, and the rows. A page has a heading, and only the first rows.
Prose checkProse(Medium medium, const std::string& summary, const std::vector<std::string>& unchecked, Rows rows) {
    Prose blocks{Paragraph{{summary}}, List{"Not checked", unchecked}};
    const std::size_t count = rows.count;
    if (medium == Medium::Page) {
        blocks.emplace(blocks.begin(), Heading{"Kernel occupancy"});
        rows.count = std::min(count, mostMarkdownRows);
    }
    if (rows.count > 0) {
        blocks.emplace_back(rows);
    }
    if (rows.count < count) {
        blocks.emplace_back(Paragraph{{fmt::format("{} more are not shown.", count - rows.count)}});
    }
    return blocks;
}

std::size_t longestNameBytesIn(Medium medium) {
    return medium == Medium::Page ? longestMarkdownNameBytes : std::string::npos;
}

/// With what tells it from its variants.
std::string nameAmong(const Variants& variants, const Kernel& kernel, std::size_t index, std::size_t longestBytes) {
    const std::string variant = variants.text(index);
    return shortened(kernel.name, longestBytes) + (variant.empty() ? "" : " (" + variant + ")");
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
    const auto changeAt = [before, after, changed](std::size_t i) {
        const KernelChange& change = *changed[i];
        return fmt::format(R"({{"name":{},"regressions":{},"old":{},"new":{}}})",
                           compactText(kernelOf(change, before, after).name), compactText(regressionsOf(change)),
                           kernelText(before, change.before.value_or(0)), kernelText(after, change.after.value_or(0)));
    };
    return {
        {"added", added.size(), {}, [after, added](std::size_t i) { return kernelText(after, added[i]); }},
        {"removed", removed.size(), {}, [before, removed](std::size_t i) { return kernelText(before, removed[i]); }},
        {"changed", changed.size(), {}, changeAt}};
}

std::string diffSummary(std::span<const KernelChange> changes, const KernelList& after) {
    const auto count = [changes](auto holds) { return std::ranges::count_if(changes, holds); };
    const auto added = count([](const KernelChange& change) { return !change.before; });
    const auto removed = count([](const KernelChange& change) { return !change.after; });
    const auto regressions = count([](const KernelChange& change) { return !regressionsOf(change).empty(); });
    return fmt::format("{} among {}, {}: {} changed, {} added, {} removed.", formatCount(regressions, "regression"),
                       formatCount(std::ssize(after.fits), "kernel"), subject(after),
                       std::ssize(changes) - added - removed, added, removed);
}

Report changedKernelsReport(const WorkloadDiffPointer& diff) {
    const BuildView before = diff->before->view();
    const BuildView after = diff->after->view();
    const auto rowAt = [diff, before, after](std::size_t i) {
        const KernelChange& change = diff->changes[i];
        const Kernel& kernel = kernelOf(change, before, after);
        return Row{joined(regressionsOf(change), " "), kernel.target ? kernel.target->toString() : "",
                   changeText(change), kernel.name};
    };
    const auto prose = [=](Medium medium) {
        const auto readableAt = [=, olds = Variants(before.kernels), news = Variants(after.kernels)](std::size_t i) {
            const KernelChange& change = diff->changes[i];
            Row row = rowAt(i);
            row.back() = nameAmong(change.after ? news : olds, kernelOf(change, before, after),
                                   change.after.value_or(change.before.value_or(0)), longestNameBytesIn(medium));
            return row;
        };
        return checkProse(medium, diffSummary(diff->changes, *diff->after), diff->unchecked,
                          {{"Regression", "Target", "Change", "Kernel"}, diff->changes.size(), readableAt});
    };
    const auto records = [=] {
        return Rows{{"regressions", "architecture", "change", "name"}, diff->changes.size(), rowAt};
    };
    const auto json = [=] {
        return JsonDocument{JsonValue{{"device", deviceName(*diff->after)}, {"not_checked", diff->unchecked}},
                            changeLists(before, after, diff->changes)};
    };
    return {prose, records, json};
}

} // namespace

Report kernelReport(const KernelListPointer& list) {
    const auto prose = [list](Medium) {
        const Paragraph title{{fmt::format("{}, {}", formatCount(std::ssize(list->fits), "kernel"), subject(*list))}};
        return list->fits.empty() ? Prose() : Prose{title, readableRows(list->view())};
    };
    const auto records = [list] {
        return rowsOf(kernelJson({}, {}), list->fits.size(),
                      [list](std::size_t i) { return kernelJson(list->build->kernels[i], list->fits[i]); });
    };
    const auto json = [list] {
        const auto textAt = [list](std::size_t i) { return kernelText(list->view(), i); };
        return JsonDocument{JsonValue{{"device", deviceName(*list)}},
                            {{"kernels", list->fits.size(), {}, textAt}, variantList(list->view())}};
    };
    return withMissing({prose, records, json}, list->workload->missing());
}

Report kernelGateReport(const KernelListPointer& list, GateVerdict verdict) {
    const Report all = kernelReport(list);
    const auto kept = std::make_shared<const GateVerdict>(std::move(verdict));
    const auto checksByKernel = std::make_shared<std::map<std::size_t, Row>>();
    for (const KernelFailure& failure : kept->failures) {
        (*checksByKernel)[failure.kernel].emplace_back(kernelCheckKey(failure.check));
    }
    const auto prose = [list, kept, failed = std::ssize(*checksByKernel)](Medium medium) {
        const auto rowAt = [list, kept, medium, variants = Variants(list->build->kernels)](std::size_t i) {
            const KernelFailure& failure = kept->failures[i];
            const Kernel& kernel = list->build->kernels[failure.kernel];
            return Row{std::string(kernelCheckKey(failure.check)), kernel.target ? kernel.target->toString() : "",
                       failure.reason, nameAmong(variants, kernel, failure.kernel, longestNameBytesIn(medium))};
        };
        return checkProse(medium,
                          fmt::format("{} of {} failed, {}.", formatCount(failed),
                                      formatCount(std::ssize(list->fits), "kernel"), subject(*list)),
                          kept->unchecked, {{"Check", "Target", "Problem", "Kernel"}, kept->failures.size(), rowAt});
    };
    const auto records = [all, checksByKernel] {
        Rows rows = all.records();
        rows.header.emplace_back("failed");
        rows.at = [at = rows.at, checksByKernel](std::size_t i) {
            Row row = at(i);
            const auto found = checksByKernel->find(i);
            row.push_back(found != checksByKernel->end() ? joined(found->second, " ") : "");
            return row;
        };
        return rows;
    };
    const auto json = [all, list, kept] {
        JsonDocument document = all.json();
        document.head["not_checked"] = kept->unchecked;
        document.lists.push_back({"failures", kept->failures.size(), [list, kept](std::size_t i) {
                                      const KernelFailure& failure = kept->failures[i];
                                      return JsonValue{{"check", kernelCheckKey(failure.check)},
                                                       {"kernel", failure.kernel},
                                                       {"name", list->build->kernels[failure.kernel].name},
                                                       {"message", failure.reason}};
                                  }});
        return document;
    };
    return {prose, records, json};
}

Report diffReport(const WorkloadDiffPointer& diff, std::size_t top) {
    std::vector<std::string> missing = diff->before->workload->missing();
    std::ranges::move(diff->after->workload->missing(), std::back_inserter(missing));
    if (!diff->times) {
        return withMissing(changedKernelsReport(diff), missing);
    }
    // The shapes of two traces differ in many ways that nobody asked about.
    const bool kernelsMatter =
        !diff->gate.checks.empty() ||
        std::ranges::any_of(diff->after->fits, [](const KernelFit& fit) { return !fit.run || !fit.run->totalNs; });
    return withMissing(withTimes(changedKernelsReport(diff), diff->times, top, kernelsMatter), missing);
}

} // namespace warpfit
