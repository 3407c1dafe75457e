#pragma once

#include "warpfit/report/report.hpp"
#include "warpfit/support/json.hpp"

namespace warpfit {

/// Flat objects, with the keys of `example` as the header, so that CSV and JSON cannot drift apart.
Rows rowsOf(const JsonValue& example, std::size_t count, std::function<JsonValue(std::size_t)> at);

} // namespace warpfit
