#pragma once

#include "app/recorder/channel.hpp"
#include "app/recorder/cupti.hpp"

// Offers launches to the collector, and holds the program still while that captures one.
namespace warpfit::recorder {

/// It does nothing unless the collector has asked for captures.
void startCapturing(const cupti::Library& tools, void* subscriber, Channel& records);
void stopCapturing();

/// For the driver's calls that startCapturing() has asked CUPTI for.
void onCallWhileCapturing(std::uint32_t id, const cupti::DriverCall& call);
/// On the thread that loads it.
void noteLoadedCode(std::uint64_t loadedNs);

} // namespace warpfit::recorder
