#pragma once

#include "warpfit/workload/open_files.hpp"

// DEVICE on the command line: a live ordinal, an architecture, a catalog name, or a file that holds devices.
namespace warpfit {

/// The ordinal, if `name` means a live GPU: "0", or "cuda:0" as in PyTorch.
std::optional<int> liveOrdinal(std::string_view name);

/// Whether a file or folder of this name exists and is meant: only an architecture, a GPU's whole name and a fixed
/// alias come before it.
bool namesExistingFile(std::string_view name);

/// Devices, and what the readers of their files had to say.
struct FoundDevices {
    std::vector<Device> devices;
    std::vector<Host> hosts;
    std::vector<std::string> warnings;
    std::vector<std::string> errors;
    std::vector<std::string> gaps; ///< Those of the warnings that mean that a device may be missing.
};

/// Throws InputError and UnavailableError unless each of the files holds a device.
FoundDevices devicesIn(OpenedFiles opened);

/// For a name such as "0", "sm_90", "rtx 4090" or "node7.json#1" there is one; a file without an ordinal gives all of
/// its own. Only a live ordinal asks the driver. Throws InputError and UnavailableError.
FoundDevices namedDevices(std::string_view name);

/// The first of those. A file's errors and warnings go to `notes`.
Device namedDevice(std::string_view name, std::vector<std::string>& notes);

/// A name for the device. For one from a file it is its architecture's, since the file may be gone.
std::string commandLineName(const Device& device);

} // namespace warpfit
