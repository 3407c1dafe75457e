#include "warpfit/report/renderers.hpp"

#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <mutex>
#include <ostream>

namespace warpfit {
namespace {

// One very long cell should not push every other row's columns apart.
constexpr std::size_t widestAlignedCell = 64;

void widen(std::vector<std::size_t>& widths, const Row& row) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], std::min(characterCount(row[i]), widestAlignedCell));
    }
}

void writeTextBlock(std::ostream& out, const Rows& rows) {
    std::vector<std::size_t> widths;
    widen(widths, rows.header);
    std::mutex widthsMutex;
    forEachRangeInParallel(rows.count, [&](std::size_t first, std::size_t end) {
        std::vector<Row> some(end - first);
        std::ranges::generate(some, [&] { return rows.at(first++); });
        const std::scoped_lock lock(widthsMutex);
        std::ranges::for_each(some, [&widths](const Row& row) { widen(widths, row); });
    });
    const auto lineOf = [&widths](const Row& row) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += singleLine(row[i]);
            line.append(2 + widths[i] - std::min(widths[i], characterCount(row[i])), ' ');
        }
        line.erase(line.find_last_not_of(' ') + 1);
        return line.empty() ? line : line + '\n';
    };
    out << lineOf(rows.header);
    writeInOrder(out, rows.count, [&](std::size_t i) { return lineOf(rows.at(i)); });
}

void writeTextBlock(std::ostream& out, const Heading& heading) {
    out << singleLine(heading.text) << '\n';
}

void writeTextBlock(std::ostream& out, const Paragraph& paragraph) {
    out << singleLine(paragraph.lead);
    for (const std::string& line : paragraph.lines) {
        out << singleLine(line) << '\n';
    }
}

void writeTextBlock(std::ostream& out, const List& list) {
    out << singleLine(list.title) << '\n';
    for (const std::string& item : list.items) {
        out << "  " << singleLine(item) << '\n';
    }
}

void writeTextBlock(std::ostream& out, const Preformatted& block) {
    out << block.text;
}

} // namespace

void writeText(std::ostream& out, const Report& report) {
    forEachBlock(out, report.prose(Medium::Terminal), [&out](const auto& block) { writeTextBlock(out, block); });
}

} // namespace warpfit
