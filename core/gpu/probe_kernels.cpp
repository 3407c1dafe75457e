#include "warpfit/gpu/probe_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using namespace fmt::literals;

// The oldest target with a global timer; a driver compiles it for any later GPU.
constexpr std::string_view preamble = ".version 6.0\n.target sm_30\n.address_size 64\n";

// If every warp has a pause this long, another program preempted them. One alone may just be starved by the others.
constexpr int longestPauseNs = 100'000;
// Ends the wait even if the timer stands still.
constexpr int mostPolls = 2'000'000;

constexpr std::string_view counterText = R"(
.visible .entry count(.param .u64 memory, .param .u32 hold, .param .u32 zero) .maxnreg {registers}
{{
    .reg .pred %p, %unbroken;
    .reg .u32 %a, %b, %v<{values}>;
    .reg .u64 %base, %at, %now, %end, %before;
    {sharedDeclaration}
    ld.param.u64 %base, [memory];
    cvta.to.global.u64 %base, %base;
    ld.param.u32 %a, [zero];
    setp.eq.u32 %p, %a, 0;
    @%p bra ARRIVE;
{unusedCode}    ret;
ARRIVE:
    ld.volatile.global.u64 %end, [%base];
    setp.ne.u64 %p, %end, 0;
    @%p bra COUNT;
    ld.param.u32 %a, [hold];
    cvt.u64.u32 %end, %a;
    mov.u64 %now, %globaltimer;
    add.u64 %now, %now, %end;
    atom.global.cas.b64 %end, [%base], 0, %now;
    setp.eq.u64 %p, %end, 0;
    selp.u64 %end, %now, %end, %p;
COUNT:
    mov.u64 %now, %globaltimer;
    mov.u32 %a, %tid.x;
    mov.u32 %b, %tid.y;
    or.b32 %a, %a, %b;
    mov.u32 %b, %tid.z;
    or.b32 %a, %a, %b;
    setp.ne.u32 %p, %a, 0;
    @%p bra STAY;
    mov.u32 %a, %smid;
    min.u32 %a, %a, {lastSm};
    mov.u32 %b, %ctaid.x;
    mad.wide.u32 %at, %b, 4, %base;
    st.global.u32 [%at+{smIdsAt}], %a;
    mad.wide.u32 %at, %a, 4, %base;
    setp.lt.u64 %p, %now, %end;
    @%p red.global.add.u32 [%at+{countsAt}], 1;
STAY:
    ld.param.u32 %a, [hold];
    shr.u32 %a, %a, 1;
    cvt.u64.u32 %before, %a;
    add.u64 %before, %before, %now;
    setp.lt.u64 %unbroken, %before, %end;
    mov.u32 %a, 0;
POLL:
    setp.ge.u64 %p, %now, %end;
    @%p bra LEAVE;
    add.u64 %before, %now, {longestPause};
    mov.u64 %now, %globaltimer;
    setp.le.and.u64 %unbroken, %now, %before, %unbroken;
    add.u32 %a, %a, 1;
    setp.lt.u32 %p, %a, {mostPolls};
    @%p bra POLL;
LEAVE:
    @%unbroken st.global.u32 [%base+8], 1;
    ret;
}}
)";

constexpr std::string_view copyText = R"(
.visible .entry copy{inFlight}(.param .u64 from, .param .u64 to, .param .u64 bytes) .maxnreg 32
{{
    .reg .pred %p;
    .reg .u32 %a, %b, %c, %v<16>;
    .reg .u64 %from, %to, %end, %step, %offset;
    mov.u32 %a, %ctaid.x;
    mov.u32 %b, %ntid.x;
    mov.u32 %c, %tid.x;
    mad.lo.u32 %a, %a, %b, %c;
    and.b32 %c, %a, 31;
    sub.u32 %a, %a, %c;
    mul.wide.u32 %offset, %a, {inFlight};
    mad.wide.u32 %offset, %c, {width}, %offset;
    mov.u32 %a, %nctaid.x;
    mul.lo.u32 %a, %a, %b;
    mul.wide.u32 %step, %a, {inFlight};
    ld.param.u64 %from, [from];
    ld.param.u64 %to, [to];
    ld.param.u64 %end, [bytes];
    cvta.to.global.u64 %from, %from;
    cvta.to.global.u64 %to, %to;
    add.u64 %end, %end, %from;
    add.u64 %from, %from, %offset;
    add.u64 %to, %to, %offset;
NEXT:
    .pragma "nounroll";
{loads}{stores}    add.u64 %from, %from, %step;
    add.u64 %to, %to, %step;
    setp.lt.u64 %p, %from, %end;
    @%p bra NEXT;
    ret;
}}
)";

constexpr std::string_view arithmeticText = R"(
.visible .entry fma{bits}(.param .u64 memory, .param .u32 rounds) .maxnreg 32
{{
    .reg .pred %p;
    .reg .u32 %a;
    .reg .u64 %base, %cycles, %time, %now;
    .reg .f{bits} %y, %x<8>;
    mov.u32 %a, %tid.x;
    cvt.rn.f{bits}.u32 %y, %a;
{starts}    ld.param.u32 %a, [rounds];
    mov.u64 %time, %globaltimer;
    mov.u64 %cycles, %clock64;
NEXT:
    .pragma "nounroll";
{steps}    sub.u32 %a, %a, 1;
    setp.ne.u32 %p, %a, 0;
    @%p bra NEXT;
    mov.u64 %now, %clock64;
    sub.u64 %cycles, %now, %cycles;
    mov.u64 %now, %globaltimer;
    sub.u64 %time, %now, %time;
{sums}    ld.param.u64 %base, [memory];
    cvta.to.global.u64 %base, %base;
    setp.lt.f{bits} %p, %y, 0.0;
    @%p st.global.f{bits} [%base+16], %y;
    mov.u32 %a, %tid.x;
    setp.eq.u32 %p, %a, 0;
    // Summed over all blocks, since each group of SMs has its own clock.
    @%p red.global.add.u64 [%base], %cycles;
    @%p red.global.add.u64 [%base+8], %time;
    ret;
}}
)";

template <typename Line>
std::string repeated(int count, const Line& line) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        text += fmt::format("    {};\n", line(i));
    }
    return text;
}

std::string copyPtx(int inFlight) {
    constexpr int vectorBytes = 16;
    const int width = std::min(inFlight, vectorBytes);
    const auto values = [width](int i) {
        return width == vectorBytes
                   ? fmt::format("{{%v{}, %v{}, %v{}, %v{}}}", 4 * i, (4 * i) + 1, (4 * i) + 2, (4 * i) + 3)
                   : "%v0";
    };
    const char* type = width == vectorBytes ? "v4.u32" : "u32";
    const int warpBytes = 32 * width;
    return fmt::format(
        fmt::runtime(copyText), "inFlight"_a = inFlight, "width"_a = width,
        "loads"_a =
            repeated(inFlight / width,
                     [&](int i) { return fmt::format("ld.global.{} {}, [%from+{}]", type, values(i), i * warpBytes); }),
        "stores"_a = repeated(inFlight / width, [&](int i) {
            return fmt::format("st.global.{} [%to+{}], {}", type, i * warpBytes, values(i));
        }));
}

std::string arithmeticPtx(int bits) {
    constexpr int chains = 8;
    return fmt::format(
        fmt::runtime(arithmeticText), "bits"_a = bits,
        "starts"_a = repeated(chains, [bits](int i) { return fmt::format("add.f{} %x{}, %y, {}.0", bits, i, i + 1); }),
        "steps"_a =
            repeated(multiplyAddsPerRound,
                     [bits](int i) { return fmt::format("fma.rn.f{0} %x{1}, %x{1}, 0.5, %y", bits, i % chains); }),
        "sums"_a = repeated(chains, [bits](int i) { return fmt::format("add.f{} %y, %y, %x{}", bits, i); }));
}

} // namespace

std::string counterPtx(const CounterKernel& kernel, int liveValues) {
    std::string unused =
        repeated(liveValues, [](int i) { return fmt::format("ld.volatile.global.u32 %v{}, [%base+{}]", i, 4 * i); });
    unused +=
        repeated(liveValues, [](int i) { return fmt::format("st.volatile.global.u32 [%base+{}], %v{}", 4 * i, i); });
    if (kernel.staticSharedBytes > 0) {
        unused += "    mov.u32 %b, tile;\n    add.u32 %b, %b, %a;\n    st.volatile.shared.u8 [%b], %a;\n";
    }
    if (kernel.barriers > 0) {
        unused += fmt::format("    bar.sync {};\n    st.volatile.global.u32 [%base], %a;\n", kernel.barriers - 1);
    }
    return std::string(preamble) +
           fmt::format(
               fmt::runtime(counterText), "registers"_a = std::max(kernel.registers, 1), "values"_a = liveValues + 1,
               "sharedDeclaration"_a =
                   kernel.staticSharedBytes > 0 ? fmt::format(".shared .b8 tile[{}];", kernel.staticSharedBytes) : "",
               "unusedCode"_a = unused, "lastSm"_a = mostSmIds - 1, "countsAt"_a = sizeof(CounterHeader),
               "smIdsAt"_a = sizeof(CounterHeader) + (sizeof(std::uint32_t) * mostSmIds),
               "longestPause"_a = longestPauseNs, "mostPolls"_a = mostPolls);
}

std::string ratePtx() {
    return std::string(preamble) + copyPtx(4) + copyPtx(16) + copyPtx(64) + arithmeticPtx(32) + arithmeticPtx(64);
}

} // namespace warpfit
