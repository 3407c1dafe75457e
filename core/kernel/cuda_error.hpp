#pragma once

#include "warpfit/device/health.hpp"
#include "warpfit/kernel/cuda_release.hpp"
#include "warpfit/occupancy/launch.hpp"

// Errors of CUDA that hold no figures, and what they mean.
namespace warpfit {

/// One that a text has, with the versions that the text gives.
struct CudaError {
    std::size_t kind = 0; ///< Its place in knownCudaErrors().
    std::optional<CudaVersion> toolkit;
    std::optional<Driver> driver;
};

/// What an error is checked against.
struct ErrorSetting {
    std::optional<Device> device;
    std::optional<Launch> launch;
    const Health* health = nullptr; ///< Of the device's host.
};

struct KnownCudaError {
    int code;              ///< Of cudaError_t; 0 for one of nvidia-smi.
    std::string_view text; ///< As the runtime words it.
    /// Other spellings, between bars. Case and blanks do not count.
    std::string_view spellings;
    std::string_view causes; ///< The likeliest first, between bars.
    std::string_view nextStep;
    std::string_view problemCode; ///< A problem of the host that bears it out.
    std::vector<std::string> (*check)(const CudaError&, const ErrorSetting&) = nullptr;
};

std::span<const KnownCudaError> knownCudaErrors();

/// The kinds that a text has, in the order in which it has them, however it is wrapped.
std::vector<std::size_t> cudaErrorKindsIn(std::string_view text);

struct ErrorExplanation {
    std::optional<int> code;
    std::string title;
    std::vector<std::string> checks; ///< What the text, the GPU and its host show.
    std::vector<std::string> causes;
    std::string nextStep;

    [[nodiscard]] std::string oneLine() const;
};

ErrorExplanation explainError(const CudaError& error, const ErrorSetting& setting = {});

} // namespace warpfit
