#include "warpfit/read/profiles/refusal.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

namespace warpfit {

bool hasNvprof(std::string_view head) {
    // The last two are in a table that was pasted without the lines above it.
    constexpr auto marks = std::to_array<std::string_view>(
        {"== nvprof is profiling process", "== profiling result:", " ssmem*", "gpu activities: "});
    return std::ranges::any_of(marks, [head](std::string_view mark) { return contains(head, mark); });
}

void readNvprof(const InputFile& input, Sink& sink) {
    refuseText(input, sink, std::string(nvprofRefusal));
}

} // namespace warpfit
