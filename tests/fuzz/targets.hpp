#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace warpfit::test {

/// One parser, followed by what the programs do with its result. It may throw InputError, and nothing else.
struct FuzzTarget {
    std::string_view name;
    std::string_view seeds; ///< Files under tests/data, separated by spaces.
    std::function<void(std::string_view bytes)> read;
};

/// One for each row of the registry, and for what is read without it.
std::span<const FuzzTarget> fuzzTargets();

} // namespace warpfit::test
