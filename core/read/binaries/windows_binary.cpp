#include "warpfit/read/binaries/fatbin.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

// The offsets are those of Microsoft's "PE Format" and of winnt.h.
namespace warpfit {
namespace {

constexpr std::size_t coffHeaderBytes = 20;
constexpr std::size_t bigObjectHeaderBytes = 56;
constexpr std::size_t coffSectionBytes = 40;
constexpr std::size_t coffNameBytes = 8;
constexpr std::string_view anonymousObjectMagic("\0\0\xFF\xFF", 4);
constexpr std::string_view bigObjectClass = "\xC7\xA1\xBA\xD1\xEE\xBA\xA9\x4B\xAF\x20\xFA\xF6\x6A\xA4\xDC\xB8";
constexpr std::size_t libraryMagicBytes = 8;
constexpr std::size_t libraryHeaderBytes = 60;

bool isCoffMachine(std::uint64_t machine) {
    constexpr std::array<std::uint64_t, 4> machines{0x8664, 0xAA64, 0xA641, 0x14C}; // x64, ARM64, ARM64EC, x86
    return std::ranges::count(machines, machine) > 0;
}

std::string_view upToNul(std::string_view text) {
    return text.substr(0, text.find('\0'));
}

struct CoffLayout {
    std::uint64_t sectionsAt = 0;
    std::uint64_t sectionCount = 0;
    std::uint64_t stringsAt = 0;
    bool isImage = false; ///< A program or DLL.
};

CoffLayout coffLayoutAt(const Bytes& bytes, std::uint64_t at) {
    constexpr std::uint64_t symbolBytes = 18;
    const std::string header = bytes.peek(at, coffHeaderBytes);
    return {at + coffHeaderBytes + integerAt(header, 16, 2), integerAt(header, 2, 2),
            integerAt(header, 8, 4) + (symbolBytes * integerAt(header, 12, 4)), at > 0};
}

/// Absent for what has no sections: a DOS program, an import stub, or an object of link-time code generation.
std::optional<CoffLayout> coffLayoutOf(const Bytes& bytes) {
    const std::string head = bytes.peek(0, 64);
    if (head.starts_with("MZ")) {
        const std::uint64_t at = integerAt(head, 60, 4);
        if (at >= bytes.size()) {
            throw InputError("it is truncated or corrupt: its PE header lies past its end");
        }
        return bytes.peek(at, 4) == std::string_view("PE\0\0", 4) ? std::optional(coffLayoutAt(bytes, at + 4))
                                                                  : std::nullopt;
    }
    if (!head.starts_with(anonymousObjectMagic)) {
        return coffLayoutAt(bytes, 0);
    }
    if (bytes.peek(12, bigObjectClass.size()) != bigObjectClass) {
        return std::nullopt;
    }
    constexpr std::uint64_t symbolBytes = 20;
    return CoffLayout{bigObjectHeaderBytes, integerAt(head, 44, 4),
                      integerAt(head, 48, 4) + (symbolBytes * integerAt(head, 52, 4))};
}

/// The linker cuts names to 8 characters, so only those count.
std::vector<Bytes> coffSectionsNamed(const Bytes& bytes, const CoffLayout& layout, std::string_view wanted) {
    input_limits::check(layout.sectionCount, input_limits::elfSections, "sections");
    std::string buffer;
    const Bytes tableBytes = bytes.slice(layout.sectionsAt, layout.sectionCount * coffSectionBytes);
    std::vector<Bytes> sections;
    std::uint64_t totalBytes = 0;
    for (std::string_view table = tableBytes.view(buffer); !table.empty(); table.remove_prefix(coffSectionBytes)) {
        std::string name(upToNul(table.substr(0, coffNameBytes)));
        if (const auto offset = name.starts_with('/') ? toInteger(name.substr(1)) : std::nullopt) {
            name = bytes.peek(layout.stringsAt + *offset, coffNameBytes);
        }
        if (name == wanted.substr(0, coffNameBytes)) {
            // An image pads the stored size, and has the true one beside it.
            const std::uint64_t stored = integerAt(table, 16, 4);
            sections.push_back(bytes.slice(integerAt(table, 20, 4),
                                           layout.isImage ? std::min(stored, integerAt(table, 8, 4)) : stored));
            totalBytes += sections.back().size();
        }
    }
    if (totalBytes > bytes.size()) {
        throw InputError("it is corrupt: its sections overlap");
    }
    return sections;
}

std::string_view libraryMemberName(std::string_view header) {
    return trimmed(header.substr(0, 16));
}

std::uint64_t libraryMemberBytes(std::string_view header) {
    const auto size = header.size() == libraryHeaderBytes && header.ends_with("`\n")
                          ? toInteger(trimmed(header.substr(48, 10)))
                          : std::nullopt;
    if (!size || *size < 0) {
        throw InputError("it is truncated or corrupt: a member's header is damaged");
    }
    return *size;
}

std::uint64_t afterLibraryMember(std::uint64_t at, std::string_view header) {
    return at + libraryHeaderBytes + roundUp<std::uint64_t>(libraryMemberBytes(header), 2);
}

} // namespace

bool isWindowsBinary(std::string_view head) {
    if (head.starts_with("MZ")) {
        return contains(head, std::string_view("\0", 1));
    }
    if (head.size() < coffHeaderBytes) {
        return false;
    }
    // An object has no magic number, but a machine, sections and no optional header.
    return head.starts_with(anonymousObjectMagic)
               ? isCoffMachine(integerAt(head, 6, 2))
               : isCoffMachine(integerAt(head, 0, 2)) && integerAt(head, 2, 2) > 0 && integerAt(head, 16, 2) == 0;
}

void readWindowsBinary(const InputFile& input, Sink& sink) {
    const auto layout = coffLayoutOf(input.bytes);
    if (!layout) {
        const std::string head = input.bytes.peek(0, coffHeaderBytes);
        if (head.starts_with(anonymousObjectMagic) && integerAt(head, 4, 2) > 0) {
            sink.addGap(input.name, "it was compiled with /GL, which hides any GPU code; open the linked program");
        }
        return;
    }
    for (const FatbinSection& kind : fatbinSections) {
        const std::vector<Bytes> sections = coffSectionsNamed(input.bytes, *layout, kind.name);
        for (const Bytes& section : sections) {
            readFatbins(input, section, kind.isLoadedAsItIs, sink);
        }
        if (!sections.empty()) {
            return;
        }
    }
}

bool isWindowsLibrary(const Bytes& archive) {
    // It opens with two symbol tables, where others have one.
    const std::string first = archive.peek(libraryMagicBytes, libraryHeaderBytes);
    return archive.peek(0, 1) == "!" && libraryMemberName(first) == "/" &&
           libraryMemberName(archive.peek(afterLibraryMember(libraryMagicBytes, first), libraryHeaderBytes)) == "/";
}

void readWindowsLibrary(const InputFile& input, Sink& sink) {
    constexpr std::size_t longestNameBytes = 1024;
    Bytes longNames;
    std::uint64_t count = 0;
    for (std::uint64_t at = libraryMagicBytes; at < input.bytes.size();) {
        input_limits::check(++count, input_limits::members, "members");
        input.onProgress(static_cast<double>(at) / static_cast<double>(input.bytes.size()));
        const std::string header = input.bytes.peek(at, libraryHeaderBytes);
        const Bytes contents = input.bytes.slice(at + libraryHeaderBytes, libraryMemberBytes(header));
        at = afterLibraryMember(at, header);
        std::string name(libraryMemberName(header));
        if (name == "//") {
            longNames = contents;
        } else if (const auto offset = name.starts_with('/') ? toInteger(name.substr(1)) : std::nullopt) {
            name = upToNul(longNames.peek(*offset, longestNameBytes));
        } else if (name.ends_with('/')) {
            name.pop_back();
        }
        // Tables have no name, or one that starts with a slash.
        if (name.empty() || name.starts_with("//") || name.starts_with("/<") ||
            !isWindowsBinary(contents.peek(0, coffHeaderBytes))) {
            continue;
        }
        const InputFile member{.name = fmt::format("{}({})", input.name, singleLine(name)),
                               .bytes = contents,
                               .isChosen = false,
                               .nesting = input.nesting + 1,
                               .onProgress = [&input](double) { input.onProgress(0); }};
        try {
            readWindowsBinary(member, sink);
        } catch (const InputError& error) {
            sink.fail(member.name, error.what());
        }
    }
}

} // namespace warpfit
