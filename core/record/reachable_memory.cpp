#include "warpfit/record/reachable_memory.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

namespace warpfit {
namespace {

constexpr std::uint64_t lowestPointer = std::uint64_t{1} << 32U;
constexpr std::uint64_t highestPointer = std::uint64_t{1} << 48U;
// Tables of pointers are small, but PyTorch packs them into allocations of 2 MiB or more.
constexpr std::uint64_t mostWhollySearchedBytes = mebibyte;
constexpr std::uint64_t searchedBytesAfterPointer = 16 * kibibyte;
constexpr std::uint64_t mostSearchedBytes = 16 * mebibyte;
constexpr std::size_t mostKeptPointers = 20'000;
constexpr std::uint64_t leastWindowBytes = 32 * mebibyte;

/// Ranges of addresses, of which those that overlap are one. One copy cannot span two allocations that only touch.
class AddressRanges {
public:
    void add(std::uint64_t from, std::uint64_t to) {
        for (auto each = m_startsByEnd.upper_bound(from); each != m_startsByEnd.end() && each->second < to;
             each = m_startsByEnd.erase(each)) {
            from = std::min(from, each->second);
            to = std::max(to, each->first);
        }
        m_startsByEnd[to] = from;
    }

    /// 0 if none has the address.
    [[nodiscard]] std::uint64_t endAround(std::uint64_t address) const {
        const auto found = m_startsByEnd.upper_bound(address);
        return found != m_startsByEnd.end() && found->second <= address ? found->first : 0;
    }

    [[nodiscard]] std::uint64_t bytes() const {
        std::uint64_t sum = 0;
        for (const auto& [end, start] : m_startsByEnd) {
            sum += end - start;
        }
        return sum;
    }

    [[nodiscard]] const std::map<std::uint64_t, std::uint64_t>& startsByEnd() const { return m_startsByEnd; }

private:
    std::map<std::uint64_t, std::uint64_t> m_startsByEnd;
};

class MemorySearch {
public:
    MemorySearch(const CaptureLink& link, const MemoryLimits& limits) : m_link(link), m_limits(limits) {}

    void addStep(const CapturedStep& step, int place) {
        if (step.symbol.empty()) {
            // A copy may come from the host, and is replayed from the GPU.
            for (const std::uint64_t address : {step.to, step.isFill ? 0 : step.from}) {
                addAllocation(address, m_link.locate({&address, 1}).front());
            }
            return;
        }
        const std::vector<messages::Mapping> mappings = m_link.locate(step.parameterWords);
        for (std::size_t word = 0; word < mappings.size(); ++word) {
            const auto after = std::ranges::upper_bound(step.parameterOffsets, word * sizeof(std::uint64_t));
            const auto parameter = static_cast<int>(after - step.parameterOffsets.begin()) - 1;
            // In a structure, it may be a leftover in padding.
            const std::size_t end = after != step.parameterOffsets.end() ? *after : step.parameterBytes;
            const bool isWholeParameter = parameter >= 0 && end - *std::prev(after) == sizeof(std::uint64_t);
            if (mappings[word].isHost != 0 && isWholeParameter && !m_limits.goesOnWithoutHostMemory) {
                throw InputError("it points to pinned host memory, which is not captured");
            }
            addPointer({.address = step.parameterWords[word], .step = place, .parameter = parameter}, mappings[word]);
        }
    }

    void addVariables(const LoadedModule& module) {
        for (std::string& name : cubinVariables(module.cubin)) {
            if (const messages::Mapping found = m_link.findVariable(module.handle, name); found.bytes > 0) {
                m_variables.push_back({found.address, found.bytes, 0, module.cubinName, std::move(name)});
                search(found.address, std::min(found.bytes, mostWhollySearchedBytes));
            }
        }
    }

    CapturedMemory finish() && {
        // Searching finds more to search.
        for (; !m_searches.empty(); m_searches.pop_front()) {
            const Search next = m_searches.front();
            const bool hasPointers = search(next.from, next.bytes);
            m_memory.pointers[next.pointer].leadsToPointers = hasPointers;
        }
        const std::uint64_t wholeBytes = m_whole.bytes();
        const std::uint64_t limitBytes = m_limits.allBytes;
        m_memory.isCut = wholeBytes > limitBytes;
        AddressRanges taken = m_whole;
        for (std::uint64_t bytes = std::max(m_limits.windowBytes, leastWindowBytes);
             taken.bytes() > limitBytes && bytes >= leastWindowBytes; bytes /= 2) {
            taken = windowsOf(bytes);
        }
        for (const auto& [end, start] : taken.startsByEnd()) {
            m_memory.regions.push_back({start, end - start});
        }
        std::ranges::move(m_variables, std::back_inserter(m_memory.regions));
        for (CapturedRegion& region : m_memory.regions) {
            region.offset = m_memory.imageBytes;
            m_memory.imageBytes += roundUp(region.bytes, regionAlignmentBytes);
        }
        if (m_memory.imageBytes > limitBytes) {
            throw InputError(
                fmt::format("it is too large: it can reach {} of memory, and one capture may take {}, "
                            "an eighth of the room on the disk",
                            formatBytes(static_cast<std::int64_t>(std::max(wholeBytes, m_memory.imageBytes))),
                            formatBytes(static_cast<std::int64_t>(limitBytes))));
        }
        return std::move(m_memory);
    }

private:
    struct Search {
        std::size_t pointer;
        std::uint64_t from;
        std::uint64_t bytes;
    };

    struct Reach {
        std::uint64_t start;
        std::uint64_t address;
        std::uint64_t end;
    };

    [[nodiscard]] AddressRanges windowsOf(std::uint64_t bytes) const {
        AddressRanges windows;
        for (const auto& [start, address, end] : m_reaches) {
            const std::uint64_t aligned = std::max(start, address / regionAlignmentBytes * regionAlignmentBytes);
            const std::uint64_t from = end - start <= bytes ? start : aligned;
            windows.add(from, std::min(end, from + bytes));
        }
        return windows;
    }

    /// PyTorch's expandable segments map many pieces into one reservation, and a tensor spans several. Returns the end.
    std::uint64_t addAllocation(std::uint64_t address, const messages::Mapping& mapping) {
        if (mapping.bytes == 0) {
            return 0;
        }
        const std::uint64_t reservedEnd = mapping.reservedAddress + mapping.reservedBytes;
        std::uint64_t end = mapping.address + mapping.bytes;
        while (end < reservedEnd) {
            const std::uint64_t known = m_whole.endAround(end);
            const std::uint64_t next =
                known > 0 ? std::min(known, reservedEnd) : end + m_link.locate({&end, 1})[0].bytes;
            if (next == end) {
                break;
            }
            end = next;
        }
        m_whole.add(mapping.address, end);
        m_reaches.push_back({mapping.address, address, end});
        return end;
    }

    void addPointer(CapturedPointer pointer, const messages::Mapping& mapping) {
        m_memory.pointsToHost |= mapping.isHost != 0;
        if (mapping.bytes == 0 || mapping.isHost != 0) {
            return;
        }
        m_memory.isManaged |= mapping.isManaged != 0;
        pointer.end = addAllocation(pointer.address, mapping);
        if (m_memory.pointers.size() == mostKeptPointers) {
            return;
        }
        const bool isSmall = mapping.bytes <= mostWhollySearchedBytes;
        const std::uint64_t from = isSmall ? mapping.address : roundUp<std::uint64_t>(pointer.address, 8);
        if (from < pointer.end) {
            m_searches.push_back({m_memory.pointers.size(), from,
                                  isSmall ? mapping.bytes : std::min(searchedBytesAfterPointer, pointer.end - from)});
        }
        m_memory.pointers.push_back(pointer);
    }

    /// Returns whether there are pointers.
    bool search(std::uint64_t from, std::uint64_t bytes) {
        const auto [place, isNew] = m_hasPointersByStart.try_emplace(from, false);
        if (!isNew || bytes < sizeof(std::uint64_t) || m_searchedBytes > mostSearchedBytes) {
            return place->second;
        }
        m_searchedBytes += bytes;
        std::vector<std::uint64_t> words(bytes / sizeof(std::uint64_t));
        m_link.read(from, {reinterpret_cast<char*>(words.data()), words.size() * sizeof(std::uint64_t)});
        std::erase_if(words, [](std::uint64_t word) { return word < lowestPointer || word >= highestPointer; });
        std::ranges::sort(words);
        words.erase(std::unique(words.begin(), words.end()), words.end());
        const std::vector<messages::Mapping> mappings = m_link.locate(words);
        for (std::size_t word = 0; word < words.size(); ++word) {
            place->second |= mappings[word].bytes > 0;
            if (mappings[word].bytes > 0 && m_foundInMemory.insert(words[word]).second) {
                addPointer({words[word]}, mappings[word]);
            }
        }
        return place->second;
    }

    const CaptureLink& m_link;
    MemoryLimits m_limits;
    CapturedMemory m_memory;
    AddressRanges m_whole;
    std::vector<Reach> m_reaches;
    std::vector<CapturedRegion> m_variables;
    std::deque<Search> m_searches;
    std::map<std::uint64_t, bool> m_hasPointersByStart;
    std::set<std::uint64_t> m_foundInMemory;
    std::uint64_t m_searchedBytes = 0;
};

} // namespace

CapturedMemory findReachableMemory(const CaptureLink& link, std::span<const CapturedStep> steps,
                                   std::span<const LoadedModule> modules, const MemoryLimits& limits) {
    MemorySearch search(link, limits);
    for (int place = 0; const CapturedStep& step : steps) {
        search.addStep(step, place++);
    }
    for (const LoadedModule& module : modules) {
        search.addVariables(module);
    }
    return std::move(search).finish();
}

} // namespace warpfit
