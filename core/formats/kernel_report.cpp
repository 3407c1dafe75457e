#include "warpfit/formats/kernel_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/formats/json.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace warpfit {
namespace {

using Row = std::vector<std::string>;

// A comment on a pull request holds about 65,000 characters.
constexpr std::size_t mostMarkdownRows = 100;
constexpr std::size_t longestMarkdownNameBytes = 200;

std::string targetText(const Kernel& kernel) {
    return kernel.target ? kernel.target->toString() : "";
}

JsonValue kernelJson(const Kernel& kernel, const KernelFit& fit) {
    JsonValue json = JsonValue::object();
    // Appended directly: the map's search for each key would take most of a large library's time.
    auto& members = json.get_ref<JsonValue::object_t&>();
    const auto add = [&members](const char* key, JsonValue value) { members.emplace_back(key, std::move(value)); };
    members.reserve(24);
    add("symbol", kernel.symbol);
    add("name", kernel.name);
    add("architecture", orNull(kernel.target, &Target::toString));
    add("registers", kernel.registers);
    add("static_shared_bytes", kernel.staticSharedBytes);
    add("dynamic_shared_bytes", orNull(kernel.dynamicSharedBytes));
    add("barriers", orNull(kernel.barriers));
    add("stack_bytes", orNull(kernel.stackBytes));
    add("spill_store_bytes", orNull(kernel.spillStoreBytes));
    add("launch_bound_threads", orNull(kernel.launchBoundThreads));
    add("cluster", orNull(kernel.cluster, &Extent::count));
    add("threads", fit.threads);
    add("threads_source", threadsSourceKey(fit.threadsSource));
    add("blocks_per_sm", orNull(fit.occupancy, &Occupancy::blocksPerSm));
    add("occupancy", orNull(fit.fraction()));
    add("limiters", fit.occupancy ? JsonValue(limiterKeys(fit.occupancy->limiters())) : JsonValue());
    add("just_past_cliff", fit.occupancy ? JsonValue(fit.isJustPastCliff) : JsonValue());
    add("grid", orNull(kernel.grid, &Extent::count));
    add("profiler_occupancy", orNull(kernel.profilerOccupancy));
    add("achieved_occupancy", orNull(kernel.achievedOccupancy));
    add("shared_is_rounded", kernel.sharedIsRounded);
    add("uses_tensor_memory", kernel.usesTensorMemory);
    add("file", kernel.file);
    return json;
}

/// Formats on every core, a batch at a time so that the whole text is never in memory.
void writeRows(std::ostream& out, std::size_t count, const std::function<std::string(std::size_t)>& rowText) {
    constexpr std::size_t rowsPerPart = 128;
    std::vector<std::string> parts(32);
    for (std::size_t first = 0; first < count; first += rowsPerPart * parts.size()) {
        forEachInParallel(parts.size(), [&](std::size_t part, std::size_t /*worker*/) {
            const std::size_t start = first + (part * rowsPerPart);
            parts[part].clear();
            for (std::size_t row = start; row < std::min(count, start + rowsPerPart); ++row) {
                parts[part] += rowText(row);
            }
        });
        for (const std::string& part : parts) {
            out << part;
        }
    }
}

JsonValue deviceName(const Device* device) {
    return device != nullptr ? JsonValue(device->name()) : JsonValue();
}

std::string subject(const Device* device) {
    return device != nullptr ? "on " + labelledName(*device) : "each on its own architecture";
}

Table readableTable(const BuildView& build) {
    const bool profiled =
        std::ranges::any_of(build.kernels, [](const Kernel& kernel) { return kernel.grid.has_value(); });
    Table table{{"Target", "Registers", "Shared", "Stack", "Spills", "Threads", "Occupancy", "Limited by", "Kernel"}};
    constexpr int profileColumn = 7;
    if (profiled) {
        table.header.insert(table.header.begin() + profileColumn, {"Profiler's", "Achieved", "Grid"});
    }
    for (std::size_t i = 0; i < build.kernels.size(); ++i) {
        const Kernel& kernel = build.kernels[i];
        const KernelFit& fit = build.fits[i];
        Row& row = table.rows.emplace_back(
            Row{kernel.target ? targetText(kernel) : "-", numberCell(kernel.registers), sharedText(kernel),
                numberCell(kernel.stackBytes, "-"), numberCell(kernel.spillStoreBytes, "-"), threadsText(fit),
                occupancyText(fit), fit.occupancy ? limiterNames(fit.occupancy->limiters()) : "-", kernel.name});
        if (profiled) {
            row.insert(row.begin() + profileColumn,
                       {percentOrDash(kernel.profilerOccupancy), percentOrDash(kernel.achievedOccupancy),
                        kernel.grid ? kernel.grid->toString() : "-"});
        }
    }
    return table;
}

const Kernel& kernelOf(const KernelChange& change, const BuildView& before, const BuildView& after) {
    return change.after ? after.kernels[*change.after] : before.kernels[change.before.value_or(0)];
}

Row regressionsOf(const KernelChange& change) {
    Row kinds(change.losesOccupancy ? 1 : 0, "occupancy");
    kinds.insert(kinds.end(), change.spillsMore ? 1 : 0, "spills");
    return kinds;
}

std::string diffJson(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                     const Device* device) {
    JsonValue document{{"device", deviceName(device)},
                       {"added", JsonValue::array()},
                       {"removed", JsonValue::array()},
                       {"changed", JsonValue::array()}};
    const auto jsonAt = [](const BuildView& build, std::size_t index) {
        return kernelJson(build.kernels[index], build.fits[index]);
    };
    for (const KernelChange& change : changes) {
        if (change.before && change.after) {
            document["changed"].push_back({{"name", kernelOf(change, before, after).name},
                                           {"regressions", regressionsOf(change)},
                                           {"old", jsonAt(before, *change.before)},
                                           {"new", jsonAt(after, *change.after)}});
        } else if (change.after) {
            document["added"].push_back(jsonAt(after, *change.after));
        } else if (change.before) {
            document["removed"].push_back(jsonAt(before, *change.before));
        }
    }
    return documentText(document);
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

std::string percentOrDash(std::optional<double> fraction) {
    return fraction ? formatPercent(*fraction) : "-";
}

std::string occupancyText(const KernelFit& fit) {
    return fit.cannotLaunch() ? "cannot launch" : percentOrDash(fit.fraction());
}

std::string sharedText(const Kernel& kernel) {
    return fmt::format("{}{}", kernel.sharedIsRounded ? "≈" : "",
                       kernel.staticSharedBytes + kernel.dynamicSharedBytes.value_or(0));
}

std::string threadsText(const KernelFit& fit) {
    constexpr std::array sources{"file", "bound", "yours"};
    return fmt::format("{} ({})", fit.threads, sources.at(static_cast<std::size_t>(fit.threadsSource)));
}

std::string changeText(const KernelChange& change) {
    if (change.before && change.after) {
        return joined(change.differences, ", ");
    }
    return change.after ? "added" : "removed";
}

void writeKernelReport(std::ostream& out, const BuildView& build, const Device* device, Format format) {
    if (format == Format::Json) {
        out << "{\"device\": " << compactText(deviceName(device)) << ", \"kernels\": [";
        writeRows(out, build.kernels.size(), [&build](std::size_t i) {
            return (i == 0 ? "\n" : ",\n") + compactText(kernelJson(build.kernels[i], build.fits[i]));
        });
        out << "\n]}\n";
    } else if (format == Format::Csv) {
        out << formatCsvRow(memberNames(kernelJson({}, {})));
        writeRows(out, build.kernels.size(), [&build](std::size_t i) {
            return formatCsvRow(memberCells(kernelJson(build.kernels[i], build.fits[i])));
        });
    } else if (!build.kernels.empty()) {
        const std::string title =
            fmt::format("{}, {}", formatCount(std::ssize(build.kernels), "kernel"), subject(device));
        out << (format == Format::Markdown ? escapeMarkdown(title) : title) << "\n\n"
            << formatTable(readableTable(build), format);
    }
}

std::string diffReport(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                       const Device* device, Format format) {
    if (format == Format::Json) {
        return diffJson(before, after, changes, device);
    }
    const bool markdown = format == Format::Markdown;
    const std::size_t shown = markdown ? std::min(changes.size(), mostMarkdownRows) : changes.size();
    Table table{format == Format::Csv ? Row{"regressions", "architecture", "change", "name"}
                                      : Row{"Regression", "Target", "Change", "Kernel"}};
    for (const KernelChange& change : changes.first(shown)) {
        const Kernel& kernel = kernelOf(change, before, after);
        table.rows.push_back({joined(regressionsOf(change), " "), targetText(kernel), changeText(change),
                              markdown ? shortened(kernel.name, longestMarkdownNameBytes) : kernel.name});
    }
    if (format == Format::Csv) {
        return formatTable(table, format);
    }
    const std::string summary = diffSummary(changes, after, device);
    std::string text = markdown ? fmt::format("### Kernel occupancy\n\n{}\n", escapeMarkdown(summary)) : summary + '\n';
    if (!changes.empty()) {
        text += '\n' + formatTable(table, format);
    }
    return shown < changes.size() ? fmt::format("{}\n{} more are not shown.\n", text, changes.size() - shown) : text;
}

} // namespace warpfit
