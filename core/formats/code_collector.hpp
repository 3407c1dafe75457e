#pragma once

#include "warpfit/formats/fatbin.hpp"
#include "warpfit/formats/host_binary.hpp"
#include "warpfit/formats/open_file.hpp"
#include "warpfit/formats/triton_metadata.hpp"

#include <map>
#include <set>

namespace warpfit {

/// Gathers the GPU code of one file or folder, unpacks it on all cores, and says what gave no kernels.
class CodeCollector {
public:
    /// `onError` takes a file's name and a message. `onProgress` takes the share of the queued code that is done,
    /// from any thread, and may throw to stop.
    CodeCollector(const OpenOptions& options, std::function<void(const std::string&, const std::string&)> onError,
                  std::function<void(double)> onProgress);

    void addCubin(const std::string& file, const Bytes& image);
    void addFatbins(const std::string& file, const FatbinSection& section);
    void addPtx(std::string_view text);
    /// From a log or a profile.
    void addKernels(const std::string& file, std::vector<Kernel> kernels);
    void addTritonLaunch(const std::string& cubinFile, const TritonLaunch& launch);

    /// Fills in the kernels, and warnings that follow `name`.
    void finish(const std::string& name, OpenedFile& result);

private:
    struct Job {
        std::string file;
        FatbinEntry entry;
        bool fromFatbin = false;
        bool isLoadedAsItIs = false;
    };

    void queue(const std::string& file, std::vector<FatbinEntry> entries, bool isLoadedAsItIs);
    void holdUntilUnpacked(const Bytes& bytes);
    void unpackQueued();
    [[nodiscard]] std::vector<std::string> gaps(bool foundKernels) const;

    std::optional<ComputeCapability> m_device;
    std::function<void(std::string_view)> m_onPtx;
    std::function<void(const std::string&, const std::string&)> m_onError;
    std::function<void(double)> m_onProgress;

    std::vector<Job> m_jobs;
    std::size_t m_heldFiles = 0;
    std::uint64_t m_heldBytes = 0;

    std::vector<Kernel> m_fromFatbins; ///< Already chosen for the device.
    std::vector<Kernel> m_loose;
    std::map<std::string, TritonLaunch> m_tritonLaunches;

    bool m_sawCode = false;
    bool m_sawLto = false;
    bool m_sawPtx = false;
    bool m_sawUnlinked = false;
    std::set<Target> m_targets;
    std::int64_t m_fatbinsLeftToJit = 0;
};

} // namespace warpfit
