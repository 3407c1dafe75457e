#include "warpfit/read/devices/smi_topology.hpp"

#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit::smi {
namespace {

constexpr std::string_view matrixDigits = "0123456789";
constexpr std::size_t longestMatrixRowBytes = 8 * kibibyte;
constexpr std::int64_t mostLinksInCell = 36;

std::size_t digitsAtStart(std::string_view text) {
    return std::min(text.find_first_not_of(matrixDigits), text.size());
}

/// Takes one cell off the start of `text`. It is a link with nothing in it for the X.
std::optional<GpuLink> takeCell(std::string_view& text) {
    std::string_view rest = trimmed(text);
    GpuLink link;
    std::size_t length = rest.starts_with('X') ? 1 : 0;
    if (rest.starts_with("NV")) {
        std::size_t digits = std::min<std::size_t>(digitsAtStart(rest.substr(2)), 2);
        // In "NV10-19" the CPUs follow a single link.
        if (digits == 2 && (rest.substr(4).starts_with('-') || toInteger(rest.substr(2, 2)) > mostLinksInCell)) {
            digits = 1;
        }
        link.nvLinks = static_cast<int>(toInteger(rest.substr(2, digits)).value_or(0));
        length = link.nvLinks > 0 ? 2 + digits : 0;
    }
    for (const std::string_view key : {"PIX", "PXB", "PHB", "NODE", "SYS", "SOC"}) {
        if (rest.starts_with(key)) {
            // Drivers before 384 say SOC for SYS.
            link.route = routeWithKey(key).value_or(PcieRoute::System);
            length = key.size();
        }
    }
    if (length == 0) {
        return std::nullopt;
    }
    text = rest.substr(length);
    return link;
}

/// "GPU3", "NIC0", or a network card's own name, such as "mlx5_2".
std::size_t labelLength(std::string_view text) {
    if (text.starts_with("GPU") || text.starts_with("NIC")) {
        const std::size_t digits = digitsAtStart(text.substr(3));
        return digits > 0 && digits < 4 ? 3 + digits : 0;
    }
    const std::size_t length = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789"), text.size());
    return digitsAtStart(text) == 0 && text.substr(0, length).find_first_of(matrixDigits) != std::string_view::npos
               ? length
               : 0;
}

/// Whether nothing but cells, CPUs and NUMA nodes is in it, or pieces of those.
bool holdsOnlyCells(std::string_view text) {
    return text.find_first_not_of("XNVPIBHODESYC0123456789-,/A ") == std::string_view::npos;
}

/// Without the bars of a Markdown table, and what is left of the header's underlining.
std::string plainMatrixLine(std::string_view line) {
    std::string text = replaced(line, "|", " ");
    if (const auto underline = text.find("[4m"); underline != std::string::npos) {
        text.erase(0, underline + 3);
    }
    return std::string(trimmed(text));
}

bool isMatrixHeader(std::string_view text) {
    const std::string_view rest = trimmed(text.substr(labelLength(text)));
    return text.starts_with("GPU0") && (labelLength(rest) > 0 || rest.starts_with("CPU Aff"));
}

/// What follows the cells: "0-47,96-143 0 N/A". Any of the three can be empty.
void readAffinities(std::string_view rest, Board& board) {
    const auto words = split(rest);
    const auto isCpus = [](std::string_view word) {
        return word.find_first_not_of("0123456789-,") == std::string_view::npos;
    };
    if (words.empty() || !isCpus(words[0]) || (words.size() == 1 && toInteger(words[0]))) {
        return;
    }
    board.facts[Fact::CpuAffinity] = std::string(words[0]);
    // A GPU can be near several, as in "0-1".
    if (const auto node = words.size() > 1 ? toInteger(words[1]) : std::nullopt; node >= 0) {
        board.facts[Fact::NumaNode] = node;
    }
}

/// The labels of the columns, in their order.
std::vector<std::string> columnsOfHeader(std::string_view header) {
    std::vector<std::string> columns;
    while (const std::size_t length = labelLength(header = trimmed(header))) {
        columns.emplace_back(header.substr(0, length));
        header.remove_prefix(length);
    }
    return columns;
}

std::optional<int> gpuOfLabel(std::string_view label) {
    const auto number = label.starts_with("GPU") ? toInteger(label.substr(3)) : std::nullopt;
    return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

struct MatrixRow {
    std::string label;
    std::vector<GpuLink> cells;
    Board board;
};

Wiring wiringOfMatrix(const std::vector<std::string>& columns, const std::vector<MatrixRow>& rows) {
    Wiring wiring;
    std::map<std::string, std::size_t> nicPlaces;
    for (const std::string& column : columns) {
        if (!column.empty() && !gpuOfLabel(column) && nicPlaces.emplace(column, wiring.nics.size()).second) {
            wiring.nics.push_back({column});
        }
    }
    // A later row wins, since the last cell of an earlier one may have run into its CPUs.
    for (const MatrixRow& row : rows) {
        for (std::size_t place = 0; place < std::min(row.cells.size(), columns.size()); ++place) {
            const GpuLink& cell = row.cells[place];
            const auto own = gpuOfLabel(row.label);
            const auto other = gpuOfLabel(columns[place]);
            const auto nic = nicPlaces.find(own ? columns[place] : row.label);
            if (own && other && own != other && cell != GpuLink()) {
                wiring.links[std::minmax(*own, *other)] = cell;
            } else if ((own || other) && nic != nicPlaces.end() && cell.route) {
                wiring.nics[nic->second].routes[own.value_or(other.value_or(0))] = *cell.route;
            }
        }
    }
    return wiring;
}

/// "NIC0: mlx5_0", in the legend. False for any other line.
bool takeNicName(std::string_view text, Listings& listings) {
    const std::size_t length = labelLength(text);
    if (!text.starts_with("NIC") || !text.substr(length).starts_with(": ") ||
        listings.find(Listings::Form::Topology) == nullptr) {
        return false;
    }
    const auto nic = std::ranges::find(listings.wiring().nics, text.substr(0, length), &Nic::name);
    if (nic != listings.wiring().nics.end()) {
        nic->name = singleLine(shortened(text.substr(length + 2), 32));
    }
    return true;
}

} // namespace

bool TopologyReader::wants(std::string_view line) const {
    return !m_rows.empty() || !m_header.empty() || line.starts_with("NIC") || contains(line.substr(0, 16), "GPU");
}

bool TopologyReader::take(std::string_view line, std::string_view unfolded, Listings& listings) {
    const bool followsBrokenWord = m_mayEndInMidWord && unfolded.find_first_of(" \t") != 0;
    const std::string text = plainMatrixLine(line.substr(0, longestMatrixRowBytes));
    const bool isOpen = !m_rows.empty() || !m_header.empty();
    // A line that is shorter than the terminal was wide has lost the blanks at its end. Tabs hide its width.
    m_widestLine = std::max(isOpen ? m_widestLine : 0, unfolded.size());
    m_mayEndInMidWord = !unfolded.ends_with(' ') && !unfolded.ends_with('\t') &&
                        (unfolded.size() == m_widestLine || contains(unfolded, "\t"));
    const std::size_t length = labelLength(text);
    std::string_view rest = std::string_view(text).substr(length);
    if (length > 0 && (isOpen || text.starts_with("GPU")) && holdsOnlyCells(rest) && takeCell(rest)) {
        if (std::ranges::count(m_rows, text.substr(0, length), &Row::label) > 0) {
            finish(listings);
        }
        input_limits::check(m_rows.size() + 1, input_limits::boards, "rows of a topology");
        m_rows.push_back({text.substr(0, length), text.substr(length)});
        return true;
    }
    if (isMatrixHeader(text)) {
        finish(listings);
        m_header = text;
        return true;
    }
    if (isOpen && text.find_first_not_of("-: ") == std::string::npos) {
        return true;
    }
    // A terminal wraps in mid-word.
    std::string& open = m_rows.empty() ? m_header : m_rows.back().rest;
    const bool continuesHeader =
        m_rows.empty() && (length > 0 || holdsOnlyCells(text) || containsAny(text, {"GPU", "NIC", "ffin", "NUMA"}));
    if (isOpen && open.size() < longestMatrixRowBytes && (continuesHeader || holdsOnlyCells(text))) {
        if (followsBrokenWord && !m_rows.empty()) {
            m_rows.back().lastJoint = open.size();
        }
        open += (followsBrokenWord ? "" : " ") + text;
        return true;
    }
    finish(listings);
    return takeNicName(text, listings);
}

void TopologyReader::finish(Listings& listings) {
    const std::string header = replaced(m_header, " ", "");
    const std::size_t affinities =
        1U + (contains(header, "NUMAAff") ? 1U : 0U) + (contains(header, "NUMAID") ? 1U : 0U);
    std::vector<std::string> columns = columnsOfHeader(std::exchange(m_header, {}));
    std::vector<MatrixRow> rows;
    for (const auto& [label, text, lastJoint] : std::exchange(m_rows, {})) {
        MatrixRow& row = rows.emplace_back(MatrixRow{label});
        std::string_view rest = text;
        while (const auto cell = takeCell(rest)) {
            row.cells.push_back(*cell);
        }
        std::string afterCells(rest);
        // A column too few means that the line was wrapped at a blank after all.
        if (const std::size_t start = text.size() - rest.size(); lastJoint > start && split(rest).size() < affinities) {
            afterCells = text.substr(start, lastJoint - start) + ' ' + text.substr(lastJoint);
        }
        readAffinities(afterCells, row.board);
        // Its X gives its column, where the header is lost or its names have run together.
        if (const auto own = std::ranges::find(row.cells, GpuLink()); own != row.cells.end()) {
            const auto place = static_cast<std::size_t>(own - row.cells.begin());
            columns.resize(std::max(columns.size(), place + 1));
            columns[place] = label;
        }
    }
    if (rows.empty()) {
        return;
    }
    input_limits::check(columns.size(), input_limits::boards, "columns of a topology");
    listings.start(Listings::Form::Topology);
    std::set<int> listed;
    for (const std::string& column : columns) {
        if (const auto index = gpuOfLabel(column); index && listed.insert(*index).second) {
            const auto row = std::ranges::find(rows, column, &MatrixRow::label);
            listings.add(Listings::Form::Topology,
                         {{{"nvml_index", *index}}, row != rows.end() ? row->board : Board()});
        }
    }
    listings.wiring() = wiringOfMatrix(columns, rows);
}

} // namespace warpfit::smi
