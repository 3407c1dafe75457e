#pragma once

#include <array>
#include <cstdint>

// How a launch is captured. A process describes work and offers it among its records, and then answers the collector's
// requests on a second socket. None of them can write to the program's memory.
namespace warpfit::messages {

/// Which of the cubins a module was made from.
struct Module {
    std::uint64_t handle;
    std::uint64_t loadedNs;
};

enum class StepKind : std::uint32_t { // NOLINT(performance-enum-size): a Step has no padding
    Kernel,
    Copy,
    Fill,
    Nothing,    ///< It only orders others, or copies results to the host.
    Other,      ///< A node that cannot be replayed.
    Unreadable, ///< The driver does not tell the kernel's parameters.
};

/// A launch, or a node of a graph.
struct Step {
    std::uint64_t node;
    StepKind kind;
    std::int32_t registers;
    std::uint64_t module;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> threads;
    std::array<std::uint32_t, 3> cluster;
    std::uint32_t dynamicSharedBytes;
    std::int32_t carveoutPercent; ///< Negative for none.
    std::uint32_t clusterPolicy;
    std::uint32_t isCooperative;
    std::uint32_t parameterCount;
    std::uint32_t parameterBytes;
    // Of a copy or a fill.
    std::uint32_t elementBytes;
    std::uint64_t to;
    std::uint64_t from; ///< Or the value to fill with.
    std::uint64_t elements;
};

struct Offer {
    std::uint64_t work;
    std::uint64_t launchNumber; ///< From 1.
    std::uint64_t ordinal;
};

struct Request {
    enum class Kind : std::uint64_t { // NOLINT(performance-enum-size): a Request has no padding
        Done,                         ///< Offer this work again after `count` more launches.
        Watch,                        ///< Launch it, and say when it has run.
        Wait,                         ///< For the GPU. Answers 1 once it is idle, or 0.
        Locate,                       ///< `count` addresses follow. Answers a Mapping for each.
        Variable,    ///< Its name follows, of `count` bytes, in the module `address`. Answers a Mapping.
        Stash,       ///< Takes `count` bytes of the GPU until Done. Answers their address, or 0.
        CopyToStash, ///< `count` bytes from `address`, to `offset` there. Answers 1, or 0.
        Read,        ///< Up to mostReadBytes from `address`. Answers 1 and the bytes, or 0.
    };

    Kind kind;
    std::uint64_t count;
    std::uint64_t address;
    std::uint64_t offset;
};

inline constexpr std::uint64_t mostReadBytes = std::uint64_t{4} << 20U;
inline constexpr std::uint64_t neverAgain = std::uint64_t{1} << 62U;
/// The longest that a capture waits for the GPU.
inline constexpr int gpuPatienceSeconds = 10;

/// Zeros for an address that CUDA does not know.
struct Mapping {
    std::uint64_t address;
    std::uint64_t bytes;
    /// The addresses that were reserved with it. Other pieces of one tensor can be mapped there.
    std::uint64_t reservedAddress;
    std::uint64_t reservedBytes;
    std::uint32_t isHost;
    std::uint32_t isManaged;
};

} // namespace warpfit::messages
