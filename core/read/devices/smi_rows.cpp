#include "warpfit/read/devices/smi_rows.hpp"

#include "warpfit/device/printed_gpu.hpp"
#include "warpfit/support/csv_reader.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit::smi {
namespace {

char delimiterOfRow(std::string_view line) {
    const auto at = line.find_first_of(";\t|");
    return at != std::string_view::npos ? line[at] : ',';
}

std::vector<std::string> cellsOfRow(std::string_view line, char delimiter) {
    CsvSplitter row(delimiter);
    row.split(line);
    std::vector<std::string> cells(row.size());
    for (std::size_t column = 0; column < cells.size(); ++column) {
        foldBlanks(row[column], cells[column]);
    }
    return cells;
}

std::vector<const Device*> catalogGpusNamed(const std::string& name) {
    Device printed;
    printed.set("name", name);
    return name.empty() ? std::vector<const Device*>() : catalogMatches(printed);
}

bool isNameOfGpu(const std::string& name) {
    return hasGpuBrand(name) || !catalogGpusNamed(name).empty();
}

/// Used and free memory look the same, but are less than CUDA can see.
bool isWholeMemory(std::string_view cell, const std::vector<const Device*>& matches) {
    Facts facts;
    putFact(facts, "nvml_memory_bytes", cell);
    const auto bytes = toInteger(textIn(facts, "nvml_memory_bytes").value_or(""));
    return bytes && std::ranges::any_of(matches, [total = *bytes](const Device* match) {
               const auto visible = match->number("global_memory_bytes");
               return visible && total >= *visible && total <= *visible + (*visible / 8);
           });
}

/// Empty if the cell could be several things. Without units, a power limit looks like a driver of Windows, and
/// a laptop's draw like a capability, but for its second decimal.
std::string_view keyByLook(std::string_view cell, bool hasUnits, const std::vector<const Device*>& matches) {
    const auto parts = split(cell, ".");
    const bool isDotted = parts.size() > 1 && cell.find_first_not_of("0123456789.") == std::string_view::npos;
    if (cell.starts_with("GPU-")) {
        return "uuid";
    }
    if (isPciAddress(cell)) {
        return "pci_address";
    }
    if (isDotted && parts.size() == 2 && parts[0].size() <= 2 && parts[1].size() == 1) {
        return "compute_capability";
    }
    if (isDotted && parts[0].size() == 3 && (parts.size() == 3 || (parts.size() == 2 && hasUnits))) {
        return "driver_version";
    }
    return isWholeMemory(cell, matches) ? "nvml_memory_bytes" : "";
}

void noteRowWithoutGpu(const Line& line, Listings& listings) {
    listings.addGap(fmt::format("line {} is left out, as it names no GPU", line.number));
}

} // namespace

bool RowReader::readHeader(std::string_view text, Listings& listings) {
    constexpr std::string_view option = "--query-gpu";
    std::string lower = lowerCase(text);
    if (const auto at = lower.find(option); at != std::string::npos) {
        const auto words = split(std::string_view(lower).substr(at + option.size()), "= \"'");
        lower = std::string(words.empty() ? "" : words.front());
    } else if (!contains(lower, "name") && !contains(lower, "compute_cap") && !contains(lower, "memory.total") &&
               !containsAny(lower, {"_version", "pcie.link.", "_reasons.", "ecc.errors.", "power.limit"})) {
        return false;
    }
    const char delimiter = delimiterOfRow(lower);
    const auto columns = cellsOfRow(lower, delimiter);
    std::vector<std::string_view> keys;
    keys.reserve(columns.size());
    for (const std::string_view column : columns) {
        keys.push_back(keyOfColumn(trimmed(column.substr(0, column.find('[')))));
    }
    // Many tables have a name; nvidia-smi's other columns are known, or have a dot.
    const auto isUnknown = [](std::string_view key) { return key.empty(); };
    const auto known = std::ssize(keys) - std::ranges::count_if(keys, isUnknown);
    const bool hasDotted =
        std::ranges::any_of(columns, [](std::string_view each) { return contains(each, ".") || each == "timestamp"; });
    if (known == 0 || (known == 1 && keys.size() > 1 && !hasDotted)) {
        return false;
    }
    m_keys = std::move(keys);
    m_delimiter = delimiter;
    m_form = std::ranges::count(columns, "timestamp") > 0 ? Listings::Form::TimedRows : Listings::Form::Rows;
    m_strayLines = 0;
    listings.start(m_form);
    return true;
}

bool RowReader::readRow(const Line& line, Listings& listings) {
    auto cells = cellsOfRow(line.text, m_delimiter);
    // A timestamp in the first column came off as a log's.
    if (cells.size() < m_keys.size()) {
        cells = cellsOfRow(line.whole, m_delimiter);
    }
    if (cells.size() < m_keys.size() ||
        std::ranges::any_of(std::span(cells).subspan(m_keys.size()), std::not_fn(&std::string::empty))) {
        if (std::ranges::any_of(cells, hasGpuBrand)) {
            listings.addGap(fmt::format("line {} is left out, as it has {} under {}", line.number,
                                        formatCount(std::ssize(cells), "cell"),
                                        formatCount(std::ssize(m_keys), "column")));
        }
        return false;
    }
    ListedGpu gpu;
    const Facts& facts = gpu.facts;
    std::vector<std::string> unreadable;
    for (std::size_t column = 0; column < m_keys.size(); ++column) {
        if (!m_keys[column].empty() && !putFact(gpu, m_keys[column], cells[column])) {
            unreadable.push_back(
                fmt::format("{} is no {}, which is left unknown", inQuotes(cells[column]), m_keys[column]));
        }
    }
    const bool isTelling = (facts.contains("nvml_index") && gpu.readings.hasReadings()) ||
                           facts.contains("compute_capability_major") || facts.contains("driver_version") ||
                           facts.contains("nvml_memory_bytes") || facts.contains("pci_address") ||
                           textIn(facts, "uuid").value_or("").starts_with("GPU-");
    if (!(isTelling && unreadable.empty()) && !isNameOfGpu(textIn(facts, "name").value_or(""))) {
        if (m_keys.size() > 1) {
            noteRowWithoutGpu(line, listings);
        }
        return false;
    }
    for (std::string& message : unreadable) {
        listings.warn(std::move(message));
    }
    if (m_form == Listings::Form::TimedRows && !facts.contains("nvml_index") && !facts.contains("pci_address") &&
        !facts.contains("uuid")) {
        listings.warn("it has no index column, so rows of one name count as one GPU");
    }
    listings.add(m_form, std::move(gpu));
    return true;
}

bool RowReader::take(const Line& line, Listings& listings) {
    if (line.text.find_first_not_of(" ,;\t\"") == std::string_view::npos || readHeader(line.text, listings)) {
        return true;
    }
    if (m_keys.empty()) {
        return false;
    }
    const bool isRow = readRow(line, listings);
    m_strayLines = isRow ? 0 : m_strayLines + 1;
    if (m_strayLines > mostStrayLines) {
        m_keys.clear();
    }
    return isRow;
}

bool RowReader::takeUnheaded(const Line& line, Listings& listings) {
    const auto cells = cellsOfRow(line.text, delimiterOfRow(line.text));
    const auto name = std::ranges::find_if(cells, isNameOfGpu);
    if (name == cells.end()) {
        if (std::ranges::any_of(cells, [](std::string_view cell) { return !keyByLook(cell, false, {}).empty(); })) {
            noteRowWithoutGpu(line, listings);
        }
        return false;
    }
    const auto matches = catalogGpusNamed(*name);
    const bool hasUnits = std::ranges::any_of(cells, [](std::string_view cell) {
        return cell.ends_with(" MiB") || cell.ends_with(" W") || cell.ends_with(" %") || cell.ends_with(" MHz");
    });
    Facts facts;
    putFact(facts, "name", *name);
    bool leavesCellsOut = false;
    for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
        const bool isIndex = cell == cells.begin() && cell->size() <= 2 && toInteger(*cell).has_value();
        const std::string_view key = isIndex ? "nvml_index" : keyByLook(*cell, hasUnits, matches);
        if (cell != name && !cell->empty() && !putFact(facts, key, *cell)) {
            leavesCellsOut = true;
        }
    }
    // A sentence can start with NVIDIA too.
    if (matches.empty() && !facts.contains("compute_capability_major") && !facts.contains("driver_version") &&
        !facts.contains("uuid") && !hasUnits) {
        return false;
    }
    if (leavesCellsOut) {
        listings.warn("it has no header, so cells that could be several things are left out; query without noheader");
    }
    listings.add(Listings::Form::Rows, {std::move(facts)});
    return true;
}

} // namespace warpfit::smi
