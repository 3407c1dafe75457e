#include "warpfit/report/lines_report.hpp"

#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpfit {
namespace {

constexpr int liveBarCells = 16;
constexpr int mostFilledInLines = 4;
constexpr std::size_t longestListedNameBytes = 100;

/// "██████┊█". A bar passes the mark if, and only if, the count is past the cliff.
std::string liveBar(int live, int registers, std::optional<int> cliff) {
    const auto part = [](int count, int whole, int cells) {
        const int full = std::clamp(divideRoundingUp(count * cells, std::max(1, whole)), 0, cells);
        std::string text;
        for (int i = 0; i < cells; ++i) {
            text += i < full ? "█" : " ";
        }
        return text;
    };
    if (!cliff) {
        return part(live, registers, liveBarCells);
    }
    const int cells = std::clamp(liveBarCells * *cliff / std::max(1, registers), 1, liveBarCells - 1);
    return part(live, *cliff, cells) + "┊" + part(live - *cliff, registers - *cliff, liveBarCells - cells);
}

/// Pads each cell to its column, the numbers to the right, and leaves out the columns with only a heading.
std::string alignedListing(const std::vector<Row>& rows, std::span<const std::size_t> numberColumns) {
    std::vector<std::size_t> widths(rows.front().size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (std::size_t row = 1; row < rows.size(); ++row) {
            widths[column] = std::max(widths[column], characterCount(rows[row][column]));
        }
        if (widths[column] > 0) {
            widths[column] = std::max(widths[column], characterCount(rows.front()[column]));
        }
    }
    std::string text;
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (widths[column] > 0) {
                const std::string padding(widths[column] - characterCount(row[column]), ' ');
                text += std::ranges::count(numberColumns, column) > 0 ? padding + row[column] : row[column] + padding;
                text += "  ";
            }
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

class SourceListing {
public:
    SourceListing(const KernelLines& lines, const FiguresByLine& figures, std::optional<int> cliff)
        : m_lines(lines), m_figures(figures), m_cliff(cliff), m_peak(lines.peak()) {}

    /// The lines with code, and those between two that are near.
    [[nodiscard]] std::string of(const std::string& file, bool hasText) const {
        std::vector<Row> rows{{"Line", "Live", barHeading(), "", "Spills", "Local", "Source"}};
        std::optional<int> last;
        for (auto at = m_figures.lower_bound({file}); at != m_figures.end() && at->first.file == file; ++at) {
            const int line = at->first.line;
            if (last && hasText && line - *last > mostFilledInLines + 1) {
                rows.push_back({"⋮", "", "", "", "", "", ""});
            } else {
                for (int between = last.value_or(line) + 1; hasText && between < line; ++between) {
                    rows.push_back(rowOf({file, between}, {}));
                }
            }
            rows.push_back(rowOf(at->first, at->second));
            last = line;
        }
        return alignedListing(rows, std::array<std::size_t, 2>{0, 1});
    }

private:
    /// The cliff's number, which ends over its mark.
    [[nodiscard]] std::string barHeading() const {
        if (!m_cliff) {
            return {};
        }
        const std::string bar = liveBar(0, m_lines.kernel.registers, m_cliff);
        return fmt::format("{:>{}}", *m_cliff, bar.find("┊") + 1);
    }

    [[nodiscard]] Row rowOf(const SourcePlace& place, const LineFigures& line) const {
        const CodeCost& cost = line.withCallees;
        std::string mark = line.hasCallees() ? "+" : "";
        if (m_peak != nullptr && std::ranges::count(m_peak->places, place) > 0) {
            mark = "peak" + mark;
        }
        return {std::to_string(place.line),
                numberCell(cost.liveRegisters),
                m_peak != nullptr ? liveBar(cost.liveRegisters.value_or(0), m_lines.kernel.registers, m_cliff) : "",
                mark,
                accessCell(cost.spillStores, cost.spillLoads),
                accessCell(cost.localStores, cost.localLoads),
                sourceLineAt(m_lines, place)};
    }

    const KernelLines& m_lines;
    const FiguresByLine& m_figures;
    std::optional<int> m_cliff;
    const CodeSite* m_peak;
};

Paragraph linesSummary(const KernelLines& lines, const FiguresByLine& figures, const std::optional<RegisterFit>& fit) {
    Paragraph summary{{describePeak(lines) + '.'}};
    if (const std::string place = describePeakPlace(lines); !place.empty()) {
        summary.lines.front() += ' ' + place;
    }
    if (fit) {
        summary.lines.push_back(fmt::format("With {} it has {} on {}.", inputPhrase(fit->launch, Input::Threads),
                                            percentText(fit->occupancy), fit->device));
        summary.lines.push_back(describeCliff(lines, figures, *fit));
        if (fit->cliff) {
            summary.lines.push_back("Fewer registers can spill, and run slower. " + howToMeasure(lines.kernel.name));
        }
    }
    summary.lines.push_back(describeSpills(lines));
    std::erase(summary.lines, "");
    return summary;
}

List pathToPeak(const KernelLines& lines) {
    List path{"From the kernel to the peak:"};
    if (const CodeSite* peak = lines.peak(); peak != nullptr && peak->places.size() > 1) {
        for (const SourcePlace& place : std::views::reverse(peak->places)) {
            const std::string text = sourceLineAt(lines, place);
            path.items.emplace_back(
                trimmed(fmt::format("{}  {}", shortName(place), shortened(trimmed(text), longestListedNameBytes))));
        }
    }
    return path;
}

/// The user's files; or where there are none, those on the way to the peak.
std::vector<std::string> listedFiles(const KernelLines& lines, const FiguresByLine& figures, bool showsLibraries) {
    std::vector<std::string> files = filesByWeight(figures);
    const bool hasOwn = !files.empty() && !isLibrarySource(files.front());
    const CodeSite* peak = lines.peak();
    if (!showsLibraries && (hasOwn || peak != nullptr)) {
        std::erase_if(files, [&](const std::string& file) {
            return hasOwn ? isLibrarySource(file) : std::ranges::count(peak->places, file, &SourcePlace::file) == 0;
        });
    }
    return files;
}

std::vector<LinesGap> gapsWithSources(const KernelLines& lines, std::span<const std::string> files,
                                      const std::string& command) {
    std::vector<LinesGap> gaps = lines.gaps;
    if (std::ranges::any_of(files, [&lines](const std::string& file) {
            return lines.sources.at(file).state == SourceText::State::Missing;
        })) {
        gaps.push_back({"Name the folder that has the missing source.", command + " --source FOLDER"});
    }
    return gaps;
}

Prose linesProse(const KernelLines& lines, const FiguresByLine& figures, const std::optional<RegisterFit>& fit,
                 const LinesReportOptions& options) {
    const Kernel& kernel = lines.kernel;
    Prose prose{Heading{fmt::format("{} for {}", shortened(kernel.name, 2 * longestListedNameBytes),
                                    kernel.target.value_or(Target()).toString())},
                linesSummary(lines, figures, fit), pathToPeak(lines)};
    const SourceListing listing(lines, figures, fit ? fit->cliffRegisters() : std::nullopt);
    const std::vector<std::string> files = listedFiles(lines, figures, options.showsLibraries);
    Paragraph notes{notesOn(lines)};
    bool hasCallers = false;
    for (const std::string& file : files) {
        const SourceText& source = lines.sources.at(file);
        const std::string warning = sourceWarning(file, source);
        prose.emplace_back(Paragraph{{warning.empty() ? displayName(source.path.lexically_normal()) : warning}});
        prose.emplace_back(Preformatted{listing.of(file, !source.lines.empty())});
    }
    for (const auto& [place, line] : figures) {
        hasCallers |= line.hasCallees();
    }
    if (hasCallers) {
        notes.lines.insert(notes.lines.begin(), "A line with + includes the code that it inlines or calls.");
    }
    if (const auto hidden = std::ssize(lines.sources) - std::ssize(files); hidden > 0) {
        notes.lines.push_back(fmt::format("--all lists {} too.", formatCount(hidden, "library file")));
    }
    if (files.empty() && !lines.sites.empty()) {
        prose.emplace_back(rowsOf(functionTable(lines)));
    }
    prose.emplace_back(notes);
    for (const LinesGap& gap : gapsWithSources(lines, files, options.command)) {
        prose.emplace_back(List{gap.message, {gap.command}});
    }
    return prose;
}

JsonValue placeJson(const SourcePlace& place) {
    return {{"file", place.file}, {"line", place.line}};
}

JsonValue placesJson(std::span<const SourcePlace> places) {
    JsonValue list = JsonValue::array();
    std::ranges::transform(places, std::back_inserter(list), placeJson);
    return list;
}

JsonValue withCodeCost(JsonValue object, const CodeCost& cost) {
    object.update({{"live_registers", orNull(cost.liveRegisters)},
                   {"spill_stores", cost.spillStores},
                   {"spill_loads", cost.spillLoads},
                   {"local_stores", cost.localStores},
                   {"local_loads", cost.localLoads},
                   {"instructions", cost.instructions}});
    return object;
}

JsonValue linesHeadJson(const KernelLines& lines, const std::optional<RegisterFit>& fit) {
    const CodeCost total = lines.total();
    const auto counted = [&lines](int count) { return lines.sites.empty() ? JsonValue() : JsonValue(count); };
    JsonValue head{{"symbol", lines.kernel.symbol},
                   {"name", lines.kernel.name},
                   {"binary", lines.kernel.file},
                   {"target", orNull(lines.kernel.target, &Target::toString)},
                   {"registers", lines.kernel.registers},
                   {"stack_bytes", orNull(lines.kernel.stackBytes)},
                   {"peak_live_registers", orNull(total.liveRegisters)},
                   {"peak", nullptr},
                   {"spill_stores", counted(total.spillStores)},
                   {"spill_loads", counted(total.spillLoads)},
                   {"spill_store_bytes", counted(total.spillStoreBytes)},
                   {"spill_load_bytes", counted(total.spillLoadBytes)},
                   {"spills_are_exact", lines.spillsAreExact},
                   {"device", orNull(fit, &RegisterFit::device)},
                   {"threads", fit ? JsonValue(fit->launch.threads.count()) : JsonValue()},
                   {"occupancy", fit ? JsonValue(fit->occupancy.fraction()) : JsonValue()},
                   {"max_occupancy", fit ? JsonValue(fit->occupancy.highestFraction()) : JsonValue()},
                   {"next_cliff", nullptr},
                   {"notes", notesOn(lines)},
                   {"missing", JsonValue::array()},
                   {"sources", JsonValue::array()},
                   {"functions", JsonValue::array()}};
    if (const CodeSite* peak = lines.peak(); peak != nullptr && !peak->places.empty()) {
        head["peak"] = placeJson(lines.nearPeak.value_or(*usersPlace(*peak)));
        head["peak"]["is_nearest"] = lines.nearPeak.has_value();
        head["peak"]["path"] = placesJson(peak->places);
    }
    if (fit && fit->cliff) {
        head["next_cliff"] = {{"registers", fit->cliff->launch.registers},
                              {"blocks_per_sm", fit->cliff->occupancy.blocksPerSm},
                              {"occupancy", fit->cliff->occupancy.fraction()}};
    }
    for (const LinesGap& gap : lines.gaps) {
        head["missing"].push_back({{"message", gap.message}, {"command", gap.command}});
    }
    for (const auto& [file, source] : lines.sources) {
        head["sources"].push_back({{"file", file},
                                   {"path", source.path.empty() ? JsonValue() : JsonValue(source.path.string())},
                                   {"state", stateKey(source.state)}});
    }
    for (const auto& [name, cost] : costsByFunction(lines)) {
        head["functions"].push_back(withCodeCost({{"name", name}}, cost));
    }
    return head;
}

/// Its members point into each other, so it stays where it was made.
struct ListedLines {
    explicit ListedLines(KernelLines found) : lines(std::move(found)), figures(figuresByLine(lines)) {
        for (const auto& line : figures) {
            if (line.second.own.instructions > 0) {
                innermost.push_back(&line);
            }
            if (line.second.hasCallees()) {
                callers.push_back(&line);
            }
        }
    }

    [[nodiscard]] JsonValue recordOf(const SourcePlace& place, const CodeCost& cost) const {
        JsonValue record = withCodeCost(placeJson(place), cost);
        record["source"] = sourceLineAt(lines, place);
        return record;
    }

    KernelLines lines;
    FiguresByLine figures;
    std::vector<const FiguresByLine::value_type*> innermost;
    std::vector<const FiguresByLine::value_type*> callers;
};

} // namespace

Report linesReport(KernelLines lines, const std::optional<RegisterFit>& fit, const LinesReportOptions& options) {
    const auto listed = std::make_shared<const ListedLines>(std::move(lines));
    const auto recordAt = [listed](std::size_t i) {
        return listed->recordOf(listed->innermost[i]->first, listed->innermost[i]->second.own);
    };
    const auto lineAt = [listed, recordAt](std::size_t i) {
        JsonValue line = recordAt(i);
        line["inlined_at"] = placesJson(std::span(listed->innermost[i]->second.heaviestOwn->places).subspan(1));
        return line;
    };
    const auto callerAt = [listed](std::size_t i) {
        return listed->recordOf(listed->callers[i]->first, listed->callers[i]->second.withCallees);
    };
    return {[=](Medium) { return linesProse(listed->lines, listed->figures, fit, options); },
            [=] { return rowsOf(listed->recordOf({}, {}), listed->innermost.size(), recordAt); },
            [=] {
                return JsonDocument{
                    linesHeadJson(listed->lines, fit),
                    {{"lines", listed->innermost.size(), lineAt}, {"callers", listed->callers.size(), callerAt}}};
            }};
}

} // namespace warpfit
