#pragma once

#include "warpfit/support/bytes.hpp"

#include <functional>
#include <string>
#include <string_view>

namespace warpfit {

/// Gives the next piece of some bytes, which is valid until the next call; an empty one at the end.
/// It may throw InputError.
using Stream = std::function<std::string_view()>;

/// `bytes` must outlive the stream.
Stream streamOf(std::string_view bytes);

/// `onProgress` takes the share that has been read, and may throw to stop.
Stream streamOf(Bytes bytes, std::function<void(double share)> onProgress = {});

/// Throws InputError once more than `limitBytes` have passed. `things` names them: "bytes of text".
Stream limited(Stream stream, std::int64_t limitBytes, std::string_view things);

/// UTF-8 text from bytes that are UTF-8 unless a byte-order mark says otherwise. Invalid bytes become U+FFFD.
Stream decoded(Stream bytes);

std::string readAll(const Stream& stream, std::size_t expectedBytes = 0);

inline std::string decodeText(std::string_view bytes) {
    return readAll(decoded(streamOf(bytes)));
}

} // namespace warpfit
