#pragma once

#include <array>
#include <cstdint>

// What the injected library sends to the collector. Both come from one build, so the layout has no version.
namespace warpfit::messages {

/// The library that the driver loads into a process.
inline constexpr const char* injectionVariable = "CUDA_INJECTION64_PATH";
/// The name of the collector's socket, in the abstract namespace.
inline constexpr const char* socketVariable = "WARPFIT_RECORD_SOCKET";
/// The name of a second one, which is there only if launches are to be captured.
inline constexpr const char* captureVariable = "WARPFIT_RECORD_CAPTURE";
/// Copies of CUPTI to try in turn if the program brings none, with a colon after each.
inline constexpr const char* cuptiVariable = "WARPFIT_RECORD_CUPTI";
/// As the recorder shows in a process's memory map.
inline constexpr const char* libraryName = "warpfit-recorder";

inline constexpr std::uint32_t nameSlots = 4096;

enum class Kind : std::uint32_t { // NOLINT(performance-enum-size): a Header has no padding
    Started,                      ///< CUPTI's version, as a std::uint32_t.
    Failed,                       ///< A sentence.
    Gpu,                          ///< A Gpu, and its name.
    GreenContext,
    Code, ///< When it was loaded, as a std::uint64_t of nanoseconds, and the cubin.
    Name, ///< A slot, as a std::uint32_t, and the symbol that it stands for from now on.
    Launch,
    Copy,
    Call,            ///< The Interval of a call that can hold the CPU up, and the function's name.
    Dropped,         ///< A count of records, as a std::uint64_t.
    CaughtUp,        ///< A worker has sent all its records so far, and may end at any moment.
    Behind,          ///< It has made another.
    ProfilerRefused, ///< The program asked for CUPTI, which the recorder had. It comes once, after Ended.
    ProfilerWasFirst,
    ProfilerTookOver,
    Ended, ///< All records have been sent.
    // Only while capturing; capture_messages.hpp has their values.
    Module,
    Work,   ///< The Steps and Edges that follow describe the graph of this handle, or one launch for 0.
    Update, ///< The Step that follows replaces its node in the graph of this handle.
    Step,   ///< A Step, its parameters' offsets as std::uint32_t, their bytes, and its symbol.
    Edges,  ///< The nodes that they come from, and then those that they lead to, as std::uint64_t.
    Offer,  ///< The process waits for requests.
    Ran,    ///< An Interval with nothing but the watched work in it. The process waits for requests again.
    Paused, ///< An Interval: first from when copies are the capture's, and then all that the program was held.
};

struct Header {
    Kind kind;
    std::uint32_t payloadBytes;
};

struct Gpu {
    std::uint32_t ordinal;
    std::array<std::uint8_t, 16> uuid;
    std::int32_t major;
    std::int32_t minor;
    std::int32_t multiprocessors;
};

struct GreenContext {
    std::uint32_t id;
    std::int32_t multiprocessors;
};

struct Shape {
    std::uint32_t ordinal;
    std::uint32_t name;
    std::array<std::int32_t, 3> grid;
    std::array<std::int32_t, 3> threads;
    std::array<std::uint32_t, 3> cluster; ///< Zeros for none.
    std::int32_t registers;
    std::int32_t staticSharedBytes;
    std::int32_t dynamicSharedBytes;
    std::int32_t carveoutPercent;    ///< Negative for none.
    std::int32_t cacheConfiguration; ///< A CUfunc_cache.
    std::uint32_t context;
    std::int32_t unused;

    bool operator==(const Shape&) const = default;
};

/// Zeros if it had not ended.
struct Interval {
    std::uint64_t startNs;
    std::uint64_t endNs;
};

struct Launch {
    Interval interval;
    Shape shape;
    std::uint64_t correlation; ///< The kernels of a graph share one.
};

/// Or a fill.
struct Copy {
    Interval interval;
    std::uint64_t ordinal;
    std::uint64_t bytes;
    std::uint32_t direction; ///< A CUpti_ActivityMemcpyKind.
    std::uint16_t isPageable;
    std::uint16_t isFill;
};

} // namespace warpfit::messages
