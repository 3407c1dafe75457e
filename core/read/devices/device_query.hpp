#pragma once

#include "warpfit/read/sink.hpp"

// The output of deviceQuery and deviceQueryDrv as people paste it: quoted, prefixed, abridged or cut off.
namespace warpfit {

bool hasDeviceQuery(std::string_view head);
void readDeviceQuery(const InputFile& input, Sink& sink);

} // namespace warpfit
