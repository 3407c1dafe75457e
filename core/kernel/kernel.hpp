#pragma once

#include "warpfit/kernel/target.hpp"
#include "warpfit/occupancy/launch.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

/// Nsight Compute never reports fewer.
inline constexpr int fewestRegistersInProfiles = 16;

/// A limit that a compiler or Triton refused a kernel for. The kernel's own figure is in its usual field.
struct Refusal {
    enum class Resource : std::uint8_t { StaticShared, DynamicShared, Threads, TensorColumns };

    Resource resource{};
    int limit = 0;

    bool operator==(const Refusal&) const = default;
};

/// What a compiler made of one __global__ function. What its source does not say is absent.
/// How it was launched is a KernelRun.
struct Kernel {
    using Refusal = warpfit::Refusal;

    std::string symbol;
    std::string name; ///< Demangled.
    std::string file; ///< "libx.a(y.o)" for a member.
    std::optional<Target> target;

    int registers = 0;
    int staticSharedBytes = 0; ///< Without the reserved bytes.
    std::optional<int> barriers;
    std::optional<int> stackBytes;
    std::optional<int> spillStoreBytes; ///< Only logs have it.
    int calleeSpillStoreBytes = 0;      ///< Likewise: those of the functions that it calls.
    std::optional<int> launchBoundThreads;
    std::optional<Extent> requiredThreads;
    std::optional<Extent> cluster;
    bool usesTensorMemory = false;
    std::optional<int> tensorColumns; ///< Of tensor memory. A binary shows only whether it is 0.

    // What Triton decides as it compiles, from its metadata or its error message.
    bool isTriton = false;
    std::optional<Extent> tritonThreads;
    std::optional<int> tritonSharedBytes; ///< It launches with these as dynamic shared memory.
    std::optional<int> pipelineStages;    ///< num_stages.
    std::optional<int> registerCap;       ///< maxnreg.

    bool isFromLibrary = false; ///< A profile says so. originOf() also goes by its name and file.
    bool isFromRecording = false;
    std::optional<Refusal> refusal;
    bool hasRegisterCount = true; ///< An error message gives none, and `registers` is then 0.

    /// Its own and its callees'.
    [[nodiscard]] std::optional<int> allSpillBytes() const {
        return spillStoreBytes ? std::optional(*spillStoreBytes + calleeSpillStoreBytes) : std::nullopt;
    }

    /// By its spill bytes where they are known, and else by its stack.
    [[nodiscard]] bool maySpill() const { return allSpillBytes().value_or(stackBytes.value_or(0)) > 0; }

    bool operator==(const Kernel&) const = default;
};

/// The symbol itself if it is no C++ name.
std::string demangled(const std::string& symbol);

/// Throws InputError, which names the kernel, if a figure is outside the range of its launch input.
void validate(const Kernel& kernel);
void validateLaunchOf(std::string_view symbol, const Launch& launch);

} // namespace warpfit
