#pragma once

#include "app/recorder/channel.hpp"
#include "app/recorder/driver.hpp"

namespace warpfit::recorder {

/// A launch, whichever call made it.
struct KernelLaunch {
    driver::Handle function; ///< Or a CUkernel.
    driver::LaunchConfig config;
    void** parameters;
    void** extra;
    bool isCooperative;
};

// These tell the collector what would run.
void describeLaunch(const driver::Library& cuda, const KernelLaunch& launch, Channel& records);
void describeGraph(const driver::Library& cuda, driver::Handle instance, driver::Handle graph, Channel& records);
void describeNodeUpdate(const driver::Library& cuda, driver::Handle instance, driver::Handle node,
                        const driver::KernelNode& kernel, Channel& records);

} // namespace warpfit::recorder
