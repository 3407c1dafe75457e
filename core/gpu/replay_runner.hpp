#pragma once

#include "warpfit/documents/replay_messages.hpp"
#include "warpfit/gpu/replay_memory.hpp"

namespace warpfit {

/// Runs, checks and times one step of a capture. Each call answers the WorkerRequest of its name. Calls throw
/// UnavailableError if the driver fails, as it does for good once a kernel has faulted.
class ReplayRunner {
public:
    ReplayRunner(GpuContext& context, const Device& device, CapturedWork work, const std::filesystem::path& folder,
                 std::size_t step);

    WorkerReply runAsRun();
    /// A program often launches a kernel again on the same input, so its output is right before it starts, and a
    /// variant that wrote only half of it would pass. So this finds the words that it overwrites, and spoils them in
    /// the memory that each run starts with.
    WorkerReply probe(std::size_t pointer, bool spoilsAll);
    WorkerReply check(const std::filesystem::path& cubin, const LaunchSizes& sizes);
    WorkerReply time(std::size_t repeats);

private:
    using Image = ReplayMemory::Image;

    struct Module {
        CUmodule handle = nullptr;
        std::vector<std::pair<DeviceSpan, CUdeviceptr>> variables; ///< Each one's place in the memory, and its own.
    };

    struct Code {
        const Module* module = nullptr;
        CUfunction function = nullptr;
        LaunchSizes sizes;
        std::vector<ReplayMemory::Difference> written;
    };

    /// The memory behind a pointer, up to the next one.
    struct Operand {
        DeviceSpan span;
        int parameter = -1;
    };

    Module load(const std::filesystem::path& cubin, const std::string& capturedName);
    Code codeOf(const Module& module, const std::string& symbol, const LaunchSizes& sizes);
    void findOperands();
    void copyVariables(const Module& module, bool isToModule);
    CUresult launch(const CapturedStep& step, const Code& code);
    /// From the live memory as it is, and to its end. Returns its time.
    std::int64_t run(const CapturedStep& step, const Code& code);
    void runSteps(std::size_t end);
    bool isAsExpected() { return m_memory.differences(Image::Live, Image::Expected).empty(); }
    /// Of the live memory from the expected; empty if there is none.
    std::string describeDifference();
    [[nodiscard]] bool hasSameParameters(CUfunction function) const;

    GpuContext& m_context;
    CapturedWork m_work;
    std::size_t m_stepPlace;
    const CapturedStep& m_step;
    ReplayMemory m_memory;
    std::map<std::string, Module> m_modules; ///< By their cubins' names.
    Module m_variantModule;
    Code m_asRun;
    Code m_variant;
    std::vector<Operand> m_operands;
    std::vector<CUevent> m_events;
};

} // namespace warpfit
