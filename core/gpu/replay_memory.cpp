#include "warpfit/gpu/replay_memory.hpp"

#include "warpfit/support/bytes.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <utility>

namespace warpfit {
namespace {

constexpr std::uint64_t wordBytes = 4;
constexpr std::uint64_t pageBytes = 2 * mebibyte;
// The driver takes the wish for an address only on such a boundary.
constexpr std::uint64_t reservationUnitBytes = 32 * mebibyte;

struct Tally {
    std::uint64_t words;
    std::uint64_t invertedFirst;
    std::uint64_t last;
};

constexpr const char* comparingPtx = R"(.version 6.0
.target sm_50
.address_size 64

.visible .entry warpfit_compare(.param .u64 one, .param .u64 other, .param .u64 tally, .param .u64 words)
{
    .reg .pred %p, %hasOther;
    .reg .u32 %a, %b, %c;
    .reg .u64 %one, %other, %words, %place, %stride, %at, %count, %first, %last;
    ld.param.u64 %one, [one];
    ld.param.u64 %other, [other];
    ld.param.u64 %words, [words];
    setp.ne.u64 %hasOther, %other, 0;
    mov.u32 %a, %ctaid.x;
    mov.u32 %b, %ntid.x;
    mov.u32 %c, %tid.x;
    mad.lo.u32 %c, %a, %b, %c;
    cvt.u64.u32 %place, %c;
    mov.u32 %a, %nctaid.x;
    mul.wide.u32 %stride, %a, %b;
    mov.u64 %count, 0;
    mov.u64 %first, 0xFFFFFFFFFFFFFFFF;
    mov.u64 %last, 0;
    mov.u32 %b, 0;
next:
    setp.ge.u64 %p, %place, %words;
    @%p bra done;
    mad.lo.u64 %at, %place, 4, %one;
    ld.global.u32 %a, [%at];
    mad.lo.u64 %at, %place, 4, %other;
    @%hasOther ld.global.u32 %b, [%at];
    setp.ne.u32 %p, %a, %b;
    @%p add.u64 %count, %count, 1;
    @%p min.u64 %first, %first, %place;
    @%p mov.u64 %last, %place;
    add.u64 %place, %place, %stride;
    bra next;
done:
    setp.ne.u64 %p, %count, 0;
    ld.param.u64 %at, [tally];
    not.b64 %first, %first;
    @%p red.global.add.u64 [%at], %count;
    @%p red.global.max.u64 [%at+8], %first;
    @%p red.global.max.u64 [%at+16], %last;
    ret;
}

.visible .entry warpfit_spoil(.param .u64 live, .param .u64 evidence, .param .u64 start, .param .u64 expected,
                              .param .u64 words)
{
    .reg .pred %p;
    .reg .u32 %a, %b, %c;
    .reg .u64 %live, %evidence, %start, %expected, %words, %place, %stride, %at;
    ld.param.u64 %live, [live];
    ld.param.u64 %evidence, [evidence];
    ld.param.u64 %start, [start];
    ld.param.u64 %expected, [expected];
    ld.param.u64 %words, [words];
    mov.u32 %a, %ctaid.x;
    mov.u32 %b, %ntid.x;
    mov.u32 %c, %tid.x;
    mad.lo.u32 %c, %a, %b, %c;
    cvt.u64.u32 %place, %c;
    mov.u32 %a, %nctaid.x;
    mul.wide.u32 %stride, %a, %b;
next:
    setp.ge.u64 %p, %place, %words;
    @%p ret;
    mad.lo.u64 %at, %place, 4, %start;
    ld.global.u32 %a, [%at];
    mad.lo.u64 %at, %place, 4, %expected;
    ld.global.u32 %b, [%at];
    mad.lo.u64 %at, %place, 4, %evidence;
    ld.global.u32 %c, [%at];
    setp.eq.u32 %p, %a, %b;
    setp.eq.and.u32 %p, %c, %b, %p;
    @%p not.b32 %a, %a;
    mad.lo.u64 %at, %place, 4, %live;
    st.global.u32 [%at], %a;
    add.u64 %place, %place, %stride;
    bra next;
}
)";

/// The memory's regions in whole units, joined where they touch.
std::vector<DeviceSpan> coveringSpans(const CapturedMemory& memory, std::uint64_t unitBytes) {
    std::vector<DeviceSpan> spans;
    for (const CapturedRegion& region : memory.regions) {
        const CUdeviceptr from = region.address / unitBytes * unitBytes;
        if (!region.variable.empty()) {
            continue;
        }
        if (spans.empty() || from > spans.back().end()) {
            spans.push_back({from});
        }
        spans.back().bytes = roundUp(region.address + region.bytes, unitBytes) - spans.back().address;
    }
    return spans;
}

} // namespace

ReplayMemory::ReplayMemory(GpuContext& context, const CapturedWork& work, const std::filesystem::path& folder,
                           std::int64_t cacheBytes)
    : m_context(context) {
    const CapturedMemory& memory = work.memory;
    mapPages(memory);
    const auto firstVariable =
        std::ranges::find_if(memory.regions, [](const CapturedRegion& region) { return !region.variable.empty(); });
    m_firstVariableOffset = firstVariable != memory.regions.end() ? firstVariable->offset : memory.imageBytes;
    const std::uint64_t variableBytes = memory.imageBytes - m_firstVariableOffset + regionAlignmentBytes;
    m_variables = context.allocate(variableBytes);
    m_areas.push_back({{m_variables, variableBytes}});
    std::uint64_t allBytes = 0;
    for (Area& area : m_areas) {
        area.offset = std::exchange(allBytes, allBytes + area.live.bytes);
        WARPFIT_CU(context, cuMemsetD32)(area.live.address, 0, area.live.bytes / wordBytes);
    }
    m_start = context.allocate(allBytes);
    m_expected = context.allocate(allBytes);
    m_results = context.allocate(m_areas.size() * sizeof(Tally));
    m_cacheFiller.bytes = std::max(4 * cacheBytes, 32 * mebibyte);
    m_cacheFiller.address = context.allocate(m_cacheFiller.bytes);
    WARPFIT_CU(context, cuMemsetD32)(m_cacheFiller.address, 0, m_cacheFiller.bytes / wordBytes);
    upload(folder / imageBeforeName, memory, std::array{ImageRange(0, memory.imageBytes)});
    copyAll(Image::Start, Image::Live);
    upload(folder / imageAfterName, memory, work.changes);
    copyAll(Image::Expected, Image::Live);
    CUmodule module = context.compile(comparingPtx);
    m_compare = context.entry(module, "warpfit_compare");
    m_spoil = context.entry(module, "warpfit_spoil");
}

void ReplayMemory::mapPages(const CapturedMemory& memory) {
    for (const DeviceSpan& wanted : coveringSpans(memory, reservationUnitBytes)) {
        CUdeviceptr reserved = 0;
        WARPFIT_CU(m_context, cuMemAddressReserve)(&reserved, wanted.bytes, 0, wanted.address, 0);
        if (reserved != wanted.address) {
            throw AddressTakenError();
        }
    }
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    WARPFIT_CU(m_context, cuCtxGetDevice)(&properties.location.id);
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    for (const DeviceSpan& pages : coveringSpans(memory, pageBytes)) {
        CUmemGenericAllocationHandle handle = 0;
        WARPFIT_CU(m_context, cuMemCreate)(&handle, pages.bytes, &properties, 0);
        WARPFIT_CU(m_context, cuMemMap)(pages.address, pages.bytes, 0, handle, 0);
        WARPFIT_CU(m_context, cuMemSetAccess)(pages.address, pages.bytes, &access, 1);
        m_areas.push_back({pages});
    }
}

void ReplayMemory::upload(const std::filesystem::path& file, const CapturedMemory& memory,
                          std::span<const ImageRange> ranges) {
    constexpr std::uint64_t pieceBytes = 4 * mebibyte;
    const Bytes image = Bytes::open(file, 0);
    if (image.size() != memory.imageBytes) {
        throw InputError(displayName(file) + " is cut short; capture it again");
    }
    std::string buffer;
    for (const auto& [offset, bytes] : ranges) {
        for (const CapturedRegion& region : memory.regions) {
            const std::uint64_t end = std::min(offset + bytes, region.offset + region.bytes);
            for (std::uint64_t at = std::max(offset, region.offset); at < end; at += pieceBytes) {
                const std::string_view piece = image.slice(at, std::min(pieceBytes, end - at)).view(buffer);
                WARPFIT_CU(m_context, cuMemcpyHtoD)(addressOf(region) + at - region.offset, piece.data(), piece.size());
            }
        }
    }
}

CUdeviceptr ReplayMemory::addressOf(const CapturedRegion& region) const {
    return region.variable.empty() ? region.address : m_variables + region.offset - m_firstVariableOffset;
}

const ReplayMemory::Area* ReplayMemory::areaAround(CUdeviceptr address) const {
    const auto found = std::ranges::find_if(
        m_areas, [address](const Area& area) { return address - area.live.address < area.live.bytes; });
    return found != m_areas.end() ? &*found : nullptr;
}

DeviceSpan ReplayMemory::mappedPartOf(DeviceSpan span) const {
    const Area* area = areaAround(span.address);
    const CUdeviceptr from = roundUp<CUdeviceptr>(span.address, wordBytes);
    const CUdeviceptr to = area != nullptr ? std::min(span.end(), area->live.end()) / wordBytes * wordBytes : 0;
    return {from, to > from ? to - from : 0};
}

CUdeviceptr ReplayMemory::addressIn(Image image, CUdeviceptr live) const {
    const Area* area = areaAround(live);
    if (image == Image::Live || area == nullptr) {
        return live;
    }
    return (image == Image::Start ? m_start : m_expected) + area->offset + live - area->live.address;
}

void ReplayMemory::copy(Image to, Image from, DeviceSpan span) {
    if (span.bytes > 0) {
        WARPFIT_CU(m_context, cuMemcpyDtoDAsync)
        (addressIn(to, span.address), addressIn(from, span.address), span.bytes, nullptr);
    }
}

void ReplayMemory::copyAll(Image to, Image from) {
    for (const Area& area : m_areas) {
        copy(to, from, area.live);
    }
}

void ReplayMemory::restoreAllBut(DeviceSpan span) {
    for (const Area& area : m_areas) {
        const DeviceSpan kept = &area == areaAround(span.address) ? span : DeviceSpan{area.live.end()};
        copy(Image::Live, Image::Start, {area.live.address, kept.address - area.live.address});
        copy(Image::Live, Image::Start, {kept.end(), area.live.end() - kept.end()});
    }
}

std::string ReplayMemory::read(Image image, DeviceSpan span) const {
    std::string bytes(span.bytes, '\0');
    WARPFIT_CU(m_context, cuMemcpyDtoH)(bytes.data(), addressIn(image, span.address), bytes.size());
    return bytes;
}

void ReplayMemory::launchOver(CUfunction kernel, std::vector<std::uint64_t> arguments, std::uint64_t bytes) const {
    constexpr unsigned threads = 256;
    constexpr std::uint64_t mostBlocks = 1024;
    arguments.push_back(bytes / wordBytes);
    std::vector<void*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(), [](std::uint64_t& argument) { return &argument; });
    const auto blocks = static_cast<unsigned>(std::min(mostBlocks, (arguments.back() / threads) + 1));
    WARPFIT_CU(m_context, cuLaunchKernel)(kernel, blocks, 1, 1, threads, 1, 1, 0, nullptr, pointers.data(), nullptr);
}

std::vector<ReplayMemory::Difference> ReplayMemory::compare(std::span<const DeviceSpan> spans, Image one,
                                                            std::optional<Image> other) {
    std::vector<Tally> tallies(spans.size());
    WARPFIT_CU(m_context, cuMemsetD32)(m_results, 0, tallies.size() * sizeof(Tally) / wordBytes);
    for (std::size_t place = 0; place < spans.size(); ++place) {
        const CUdeviceptr live = spans[place].address;
        launchOver(m_compare,
                   {addressIn(one, live), other ? addressIn(*other, live) : 0, m_results + (place * sizeof(Tally))},
                   spans[place].bytes);
    }
    WARPFIT_CU(m_context, cuMemcpyDtoH)(tallies.data(), m_results, tallies.size() * sizeof(Tally));
    std::vector<Difference> found;
    for (std::size_t place = 0; place < spans.size(); ++place) {
        if (const auto [words, invertedFirst, last] = tallies[place]; words > 0) {
            found.push_back(
                {{spans[place].address + (~invertedFirst * wordBytes), (last + 1 - ~invertedFirst) * wordBytes},
                 words});
        }
    }
    return found;
}

std::vector<ReplayMemory::Difference> ReplayMemory::differences(Image one, Image other) {
    std::vector<DeviceSpan> spans(m_areas.size());
    std::ranges::transform(m_areas, spans.begin(), &Area::live);
    return compare(spans, one, other);
}

DeviceSpan ReplayMemory::nonZeroPartOf(DeviceSpan span) {
    const std::vector<Difference> found = compare(std::array{span}, Image::Live, std::nullopt);
    return found.empty() ? DeviceSpan{span.address} : found.front().span;
}

void ReplayMemory::emptyCache() const {
    launchOver(m_compare, {m_cacheFiller.address, 0, m_results}, m_cacheFiller.bytes);
}

void ReplayMemory::spoil(DeviceSpan span, Image evidence) {
    const CUdeviceptr live = span.address;
    launchOver(m_spoil,
               {live, addressIn(evidence, live), addressIn(Image::Start, live), addressIn(Image::Expected, live)},
               span.bytes);
}

} // namespace warpfit
