#pragma once

#include "warpfit/support/error.hpp"

#include <string_view>

// These take a part off the front of a message, and throw InputError if that is too short.
namespace warpfit {

inline std::string_view takeBytes(std::string_view& payload, std::size_t count) {
    if (payload.size() < count) {
        throw InputError("a message is cut short");
    }
    const std::string_view taken = payload.substr(0, count);
    payload.remove_prefix(count);
    return taken;
}

template <typename Fixed>
Fixed takeFixed(std::string_view& payload) {
    Fixed fixed;
    takeBytes(payload, sizeof fixed).copy(reinterpret_cast<char*>(&fixed), sizeof fixed);
    return fixed;
}

} // namespace warpfit
