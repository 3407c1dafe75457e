#pragma once

#include "warpfit/gpu/cuda_driver.hpp"
#include "warpfit/gpu/probe_options.hpp"
#include "warpfit/occupancy/launch.hpp"
#include "warpfit/support/error.hpp"

#include <array>
#include <functional>
#include <mutex>

// Calls a driver function by the name that cuda.h maps it to, such as cuMemAlloc_v2, and with that type.
#define WARPFIT_QUOTED(name) #name
#define WARPFIT_CU(context, name) (context).function<decltype(&(name))>(WARPFIT_QUOTED(name))

namespace warpfit {

/// A CUDA context on one GPU. What is allocated or loaded through it goes when it does, and the GPU is released.
/// Everything here throws UnavailableError if the driver fails.
class GpuContext {
public:
    /// Its call throws on an error, and attempt() returns it.
    template <typename Pointer>
    struct Function;
    template <typename... Arguments>
    struct Function<CUresult (*)(Arguments...)> {
        const GpuContext& context;
        const char* name;
        CUresult (*attempt)(Arguments...);

        void operator()(Arguments... arguments) const { context.check(attempt(arguments...), name); }
    };

    GpuContext(const Device& device, const ProbeOptions& options);
    ~GpuContext();
    GpuContext(const GpuContext&) = delete;
    GpuContext& operator=(const GpuContext&) = delete;

    template <typename Pointer>
    [[nodiscard]] Function<Pointer> function(const char* name) const {
        const Pointer pointer = m_driver.library.find(name);
        if (pointer == nullptr) {
            throw UnavailableError(std::string("this driver lacks ") + name + "; update it");
        }
        return {*this, name, pointer};
    }
    void check(CUresult result, std::string_view call) const;
    [[nodiscard]] std::string errorText(CUresult result) const { return m_driver.errorText(result); }
    /// Throws Cancelled after a stop request.
    void checkStop() const;

    /// Any thread may call this.
    CUmodule compile(const std::string& ptx);
    [[nodiscard]] CUfunction entry(CUmodule module, const std::string& name) const;
    CUdeviceptr allocate(std::size_t bytes);
    void* allocatePinned(std::size_t bytes);

    /// The GPU's time for the work that `enqueue` starts.
    double secondsFor(const std::function<void()>& enqueue);
    /// It waits for the second.
    [[nodiscard]] double secondsBetween(CUevent first, CUevent second) const;

private:
    void atEnd(std::function<void()> release);

    CudaDriver m_driver;
    std::stop_token m_stop;
    CUcontext m_context = nullptr;
    std::array<CUevent, 2> m_events{};
    std::mutex m_mutex;
    std::vector<std::function<void()>> m_releases;
};

/// A sentence if other programs are using the GPU. Call it before making a context.
std::optional<std::string> whyBusy(const Device& device, const DriverLocation& location);

} // namespace warpfit
