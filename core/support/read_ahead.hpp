#pragma once

#include "warpfit/support/stream.hpp"

namespace warpfit {

/// The same bytes, fetched on another thread while the last are in use. What `source` throws comes after all that it
/// gave. It must not be called from anywhere else.
Stream readAhead(Stream source);

} // namespace warpfit
