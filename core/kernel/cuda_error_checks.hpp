#pragma once

#include "warpfit/kernel/cuda_error.hpp"

// What can be said of an error from the figures at hand. Each gives nothing where it has none.
namespace warpfit::error_checks {

using Sentences = std::vector<std::string>;

Sentences ptxVersions(const CudaError& error, const ErrorSetting& setting);
Sentences runtimeVersions(const CudaError& error, const ErrorSetting& setting);
Sentences fabric(const CudaError& error, const ErrorSetting& setting);
Sentences target(const CudaError& error, const ErrorSetting& setting);
Sentences launchSizes(const CudaError& error, const ErrorSetting& setting);
Sentences registers(const CudaError& error, const ErrorSetting& setting);
Sentences sharedMemory(const CudaError& error, const ErrorSetting& setting);
Sentences cooperativeGrid(const CudaError& error, const ErrorSetting& setting);
Sentences clusters(const CudaError& error, const ErrorSetting& setting);
Sentences watchdog(const CudaError& error, const ErrorSetting& setting);
Sentences computeMode(const CudaError& error, const ErrorSetting& setting);
Sentences gpuCount(const CudaError& error, const ErrorSetting& setting);
Sentences memory(const CudaError& error, const ErrorSetting& setting);

} // namespace warpfit::error_checks
