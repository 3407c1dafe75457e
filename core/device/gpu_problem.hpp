#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpfit {

enum class GpuProblemCause : std::uint8_t {
    BuiltWithoutToolkit,
    NoLibrary,
    StubLibrary,
    NoDevice,
    HiddenDevices,
    VersionMismatch,
    DriverTooOld,
    NoPermission,
    SystemNotReady,
    DriverError,
    NoAnswer,
};

/// Why there is no live GPU, or why one is missing.
struct GpuProblem {
    GpuProblemCause cause{};
    std::string message;
    std::string remedy;

    [[nodiscard]] std::string text() const { return message + ' ' + remedy; }

    bool operator==(const GpuProblem&) const = default;
};

/// The wording for a cause. `detail` is what the system said, and follows the message in brackets.
GpuProblem gpuProblem(GpuProblemCause cause, std::string_view detail = {});

/// The cause behind a CUresult or cudaError_t from initialisation.
GpuProblemCause causeOfError(int code);

} // namespace warpfit
