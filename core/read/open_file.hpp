#pragma once

#include "warpfit/build/build.hpp"
#include "warpfit/device/host.hpp"
#include "warpfit/documents/scenario_file.hpp"
#include "warpfit/kernel/cuda_error.hpp"
#include "warpfit/kernel/kernel.hpp"
#include "warpfit/occupancy/verification.hpp"
#include "warpfit/profile/recorded_launch.hpp"
#include "warpfit/support/bytes.hpp"
#include "warpfit/support/error.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace warpfit {

/// A file or folder, standard input for "-", or named text such as a paste.
struct FileSource {
    std::filesystem::path path;
    std::optional<Bytes> contents; ///< For what cannot be read from `path`, or not a second time.
};

struct OpenOptions {
    /// Keeps only the code that the driver would pick for this capability, and unpacks no other.
    std::optional<ComputeCapability> device;
    /// Called from any thread with the share that is done.
    std::function<void(double)> onProgress;
    std::stop_token stop;
    /// Turns an .ncu-rep into CSV. Pass importNsightReport() from toolkit/ncu.hpp.
    std::function<std::string(const std::filesystem::path&, std::stop_token)> importNsightReport;
    /// Turns an .nsys-rep into a database. Pass exportSystemsReport() from toolkit/nsys.hpp.
    std::function<Bytes(const std::filesystem::path&, std::stop_token)> exportSystemsReport;
};

/// What a file or folder turned out to hold.
struct OpenedFile {
    FileSource source;           ///< Opens it again.
    std::vector<Device> devices; ///< All of them, those of the hosts included.
    std::vector<Host> hosts;     ///< From snapshots, nvidia-smi and deviceQuery. Some have boards and no devices.
    std::optional<ScenarioSet> scenarios;
    bool holdsCode = false;      ///< Even if none of it gave a kernel; the warnings then say why.
    std::vector<Kernel> kernels; ///< Compiled ones.
    // Each names its file.
    std::vector<std::string> warnings;
    std::vector<std::string> errors; ///< Members that could not be read, where others could.
    std::vector<std::string> gaps;   ///< Those of the warnings that mean that something is missing or in doubt.
    std::map<std::string, PassedOver> passedOver; ///< By file.

    std::optional<VerificationRun> verification;
    std::optional<Profile> profile; ///< Its errors say if it is cut off.
    std::vector<SingleLaunch> singleLaunches;
    std::vector<CudaError> cudaErrors; ///< The warnings explain them too.

    [[nodiscard]] bool holdsLaunches() const { return profile || !singleLaunches.empty(); }
    /// Code beside that which a recording brings. A folder can hold both a build and launches.
    [[nodiscard]] bool holdsBuild() const;
};

/// A text holds nothing but errors of CUDA. The message explains the first.
class CudaErrorText : public InputError {
public:
    CudaErrorText(const std::string& message, std::vector<CudaError> errors)
        : InputError(message), m_errors(std::make_shared<const std::vector<CudaError>>(std::move(errors))) {}

    [[nodiscard]] const std::vector<CudaError>& errors() const { return *m_errors; }

private:
    std::shared_ptr<const std::vector<CudaError>> m_errors; ///< So that a copy cannot throw.
};

/// Opens anything that Warpfit reads, recognised by its content, and never loads or runs it.
/// Throws InputError, which names the file, if none of it can be read; and Cancelled.
OpenedFile openFile(const FileSource& source, const OpenOptions& options = {});

inline OpenedFile openFile(const std::filesystem::path& path, const OpenOptions& options = {}) {
    return openFile(FileSource{path}, options);
}

/// The commands that turn an .ncu-rep and an .nsys-rep into files that open anywhere.
std::string nsightExportCommand(const std::filesystem::path& report);
std::string systemsExportCommand(const std::filesystem::path& report);

} // namespace warpfit
