#pragma once

#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/workload/open_files.hpp"

namespace warpfit {

/// What is known of some machines.
struct HostList {
    std::vector<Health> hosts; ///< The sick first, then the odd, and then those that were not checked in full.
    std::vector<CudaError> errors;
    std::vector<std::string> unread; ///< Files that may hold further hosts.
    bool hasLoneError = false;       ///< An error came with no host, and may be of another.

    /// With the hosts' own GPU where no other is given, and the health of the one host that holds it.
    [[nodiscard]] std::vector<ErrorExplanation> explainErrors(const std::optional<Device>& device = {}) const;
};

/// Whether `later` is another pasted output of the host that `known` was pasted from. Two of one kind are of two hosts,
/// unless they have a UUID in common.
bool isOutputOf(const Host& known, const Host& later);

/// Outputs of one host become one.
std::vector<Host> joinHosts(std::vector<Host> hosts);

HostList judgeHosts(std::span<const Host> hosts);

/// Throws InputError if the files hold neither a host nor an error of CUDA.
HostList hostsIn(OpenedFiles opened);

/// From a child process. Throws UnavailableError if it has no GPU, or no driver that works.
Host inspectThisComputer(const DriverLocation& location = {});

struct HostGate {
    bool isPassed = true;
    std::vector<std::string> unchecked; ///< It passes only if there are none.
};

/// `codes` are of problemCodes(), or "any".
HostGate gateHosts(const HostList& list, std::span<const std::string> codes);

} // namespace warpfit
