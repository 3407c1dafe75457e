#pragma once

#include "warpfit/profile/profile_recorder.hpp"
#include "warpfit/read/binaries/triton_metadata.hpp"
#include "warpfit/read/input_file.hpp"
#include "warpfit/read/read_request.hpp"

#include <set>

namespace warpfit {

/// What binaries held beside the kernels that they gave.
struct OtherCode {
    bool hasPtx = false;
    bool hasLto = false;
    bool hasUnlinked = false;
    std::set<Target> targets;
    std::int64_t modulesLeftToJit = 0;
};

/// Takes what readers find, and makes an OpenedFile of it. Each thread needs its own.
class Sink {
public:
    explicit Sink(const ReadRequest& request) : m_request(&request) {}

    [[nodiscard]] const ReadRequest& request() const { return *m_request; }
    [[nodiscard]] const OpenOptions& options() const { return m_request->options; }

    /// They get their file and demangled name here. `areChosen` says that they are already the device's code.
    void addKernels(const InputFile& input, std::vector<Kernel> kernels, bool areChosen = false);
    void addOtherCode(const OtherCode& code);
    /// Those of a PTX file, which are missed unless another file has them compiled.
    void addPtxKernels(const InputFile& input, std::vector<std::string> symbols);
    void addTritonLaunch(std::string cubinName, TritonLaunch launch);
    void addDevice(const Device& device);
    void addHost(const InputFile& input, Host host);
    void addCudaErrors(std::vector<CudaError> errors) { m_file.cudaErrors = std::move(errors); }
    void addScenarios(ScenarioSet set);
    void addVerification(VerificationRun run);
    /// The GPUs that have a name become devices too, and launches that were left out an error.
    void addProfile(const InputFile& input, ProfileRecorder recorder, std::string profiler);
    void addSingleLaunches(std::vector<SingleLaunch> launches);

    void warn(const std::string& name, std::string_view message);
    /// A warning that something is missing or in doubt, so that no gate passes.
    void addGap(const std::string& name, std::string_view message);
    /// A gap unless there is code or a profile, beside which it is only some job's output.
    void addDeviceGap(const std::string& name, std::string_view message);
    void fail(const std::string& name, std::string_view message);
    /// The first reason for a file stands.
    void passOver(const std::string& name, std::string reason, std::int64_t count = 1);

    /// Grows with everything that a reader adds.
    [[nodiscard]] std::size_t additions() const { return m_additions; }
    /// The first that was added, or else the architecture that code is wanted for.
    [[nodiscard]] std::optional<Device> likeliestDevice() const;
    [[nodiscard]] bool hasTritonLaunch() const { return !m_tritonLaunches.empty(); }

    void merge(Sink&& other);
    /// Throws InputError if nothing could be read.
    OpenedFile finish(const std::string& rootName) &&;

private:
    void addMessage(std::vector<std::string>& list, std::string message);
    void addDeviceOnce(const Device& device);
    void joinProfiles();
    void applyTritonLaunches();
    void notePtxOnlyKernels();
    [[nodiscard]] std::string whyNoKernels() const;
    /// Throws InputError, with the best reason at hand, if the input gave nothing.
    void requireSomething(const std::string& rootName) const;

    const ReadRequest* m_request;
    OpenedFile m_file;
    std::vector<Kernel> m_unchosen;
    std::vector<Profile> m_profiles;
    std::vector<std::string> m_deviceGaps;
    OtherCode m_other;
    std::vector<std::pair<std::string, std::vector<std::string>>> m_ptxKernels;
    std::map<std::string, TritonLaunch> m_tritonLaunches;
    std::int64_t m_messagesLeftOut = 0;
    std::size_t m_additions = 0;
};

} // namespace warpfit
