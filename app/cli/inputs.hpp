#pragma once

#include "app/cli/commands.hpp"
#include "warpfit/workload/kernel_list.hpp"

// The devices and files that the arguments name. What their readers have to say is printed.
namespace warpfit::app {

Device deviceNamed(const std::string& name);

/// Absent without --device.
std::optional<Device> deviceOption(const Arguments& arguments);

/// --device, or else the one for FILE.
Device deviceToCompileFor(const Arguments& arguments, const std::stop_token& stop = {});

/// With progress on a terminal, and with Nsight's tools.
OpenedFiles readFiles(const std::vector<std::string>& paths, std::optional<ComputeCapability> device = {});

/// Throws unless it can be read.
OpenedFile readOneFile(const std::string& path);

/// With the code for every target.
WorkloadPointer readWorkload(const std::vector<std::string>& paths);

KernelListPointer readKernelList(const std::vector<std::string>& paths, const std::optional<Device>& device,
                                 const LaunchChoice& choice);

/// BadInput or Unavailable if something could not be read.
ExitStatus statusOf(const Workload& workload);

} // namespace warpfit::app
