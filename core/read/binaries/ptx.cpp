#include "warpfit/read/binaries/ptx.hpp"

#include "warpfit/read/binaries/loose_code.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view wordAt(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_first_of(" \t\r\n(,;{"));
}

bool isInComment(std::string_view text, std::size_t at) {
    constexpr std::size_t longestLookBackBytes = 200;
    text = text.substr(0, at).substr(at - std::min(at, longestLookBackBytes));
    return contains(text.substr(text.find_last_of("\r\n") + 1), "//");
}

} // namespace

bool hasPtx(std::string_view head) {
    return contains(head, ".version ") && contains(head, ".target");
}

void readPtx(const InputFile& input, Sink& sink) {
    sink.passOver(input.name, "it is PTX, which has no register counts");
    // In a folder, other text with these directives is source code or a log.
    if (!input.isChosen && !contains(input.name, ".ptx") && !sink.request().visitor.onPtx) {
        return;
    }
    const Stream limitedText = limited(input.text(), input_limits::ptxBytes, "bytes of PTX");
    // Measured first, so that refusing it takes no memory.
    std::size_t size = 0;
    for (std::string_view piece = limitedText(); !piece.empty(); piece = limitedText()) {
        size += piece.size();
    }
    const std::string text = readAll(input.text(), size);
    if (!ptxTarget(text)) {
        return;
    }
    handOverLoosePtx(input, text, sink.request());
    std::vector<std::string> symbols;
    std::ranges::transform(ptxEntries(text), std::back_inserter(symbols), &PtxEntry::symbol);
    sink.addPtxKernels(input, std::move(symbols));
}

std::optional<Target> ptxTarget(std::string_view ptx) {
    constexpr std::string_view directive = ".target";
    const auto at = ptx.find(directive);
    const auto word = at == std::string_view::npos ? "" : wordAt(ptx.substr(at + directive.size()));
    return word.starts_with("sm_") ? Target::parse(word) : std::nullopt;
}

std::vector<PtxEntry> ptxEntries(std::string_view ptx) {
    constexpr std::string_view directive = ".entry ";
    std::vector<PtxEntry> entries;
    for (auto at = ptx.find(directive); at != std::string_view::npos; at = ptx.find(directive, at + 1)) {
        if (isInComment(ptx, at)) {
            continue;
        }
        const auto end = ptx.find_first_of("{;", at);
        if (end == std::string_view::npos) {
            break;
        }
        const std::string_view header = ptx.substr(at, end - at);
        at = end;
        if (ptx[end] == ';') {
            continue;
        }
        PtxEntry& entry = entries.emplace_back(PtxEntry{std::string(wordAt(header.substr(directive.size())))});
        for (const std::string_view bound : {".maxnreg", ".maxntid", ".minnctapersm"}) {
            if (const auto start = header.find(bound); start != std::string_view::npos) {
                const auto stop = header.find_first_not_of("0123456789, \t", start + bound.size());
                entry.bounds.push_back(trimmed(header.substr(start, stop - start)));
            }
        }
    }
    return entries;
}

void addDirectives(std::string& ptx, const std::string& symbol, std::string_view directives) {
    const std::string start = ".entry " + symbol;
    for (auto at = ptx.find(start); at != std::string::npos; at = ptx.find(start, at + 1)) {
        const auto end = ptx.find_first_of("{;", at);
        if (end != std::string::npos && ptx[end] == '{' && contains("( \t\r\n", ptx.substr(at + start.size(), 1))) {
            ptx.insert(end, std::string("\n").append(directives).append("\n"));
            return;
        }
    }
    throw InputError("the PTX has no body for " + inQuotes(symbol));
}

} // namespace warpfit
