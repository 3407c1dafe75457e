#pragma once

#include "warpfit/report/report.hpp"

#include <ostream>
#include <utility>

namespace warpfit {

void writeText(std::ostream& out, const Report& report);
void writeMarkdown(std::ostream& out, const Report& report);

/// Visits the blocks that have something to say, with an empty line between them.
template <typename Visit>
void forEachBlock(std::ostream& out, const Prose& prose, const Visit& visit) {
    std::string_view separator;
    for (const auto& block : prose) {
        const auto* list = std::get_if<List>(&block);
        const auto* paragraph = std::get_if<Paragraph>(&block);
        if ((list == nullptr || !list->items.empty()) && (paragraph == nullptr || !paragraph->lines.empty())) {
            out << std::exchange(separator, "\n");
            std::visit(visit, block);
        }
    }
}

} // namespace warpfit
