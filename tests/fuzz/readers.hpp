#pragma once

#include <span>
#include <string_view>

namespace warpfit::test {

/// One parser, followed by what the programs do with its result. It may throw InputError, and nothing else.
struct Reader {
    std::string_view name;
    std::string_view seeds; ///< Files under tests/data, separated by spaces.
    void (*read)(std::string_view bytes);
};

std::span<const Reader> readers();

} // namespace warpfit::test
