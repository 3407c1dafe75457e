#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The part of the driver's interface that capturing uses. It is spelled out, since it needs a newer cuda.h than
// Warpfit does; cupti_layout_test holds it against NVIDIA's.
namespace warpfit::driver {

using Result = int;
using Handle = void*;
using Address = std::uint64_t;
using Sizes = std::array<std::uint32_t, 3>;

inline constexpr Result success = 0;
inline constexpr Result notReady = 600;

inline constexpr int registersAttribute = 4;
inline constexpr int carveoutAttribute = 9;

inline constexpr int cooperativeOption = 2;
inline constexpr int clusterOption = 4;
inline constexpr int clusterPolicyOption = 5;
inline constexpr int carveoutOption = 14;

inline constexpr int memoryTypeAttribute = 2;
inline constexpr int isManagedAttribute = 8;
inline constexpr int reservedAddressAttribute = 11;
inline constexpr int reservedBytesAttribute = 12;
inline constexpr int hostMemory = 1;
inline constexpr int arrayMemory = 3;

inline constexpr int kernelNode = 0;
inline constexpr int copyNode = 1;
inline constexpr int fillNode = 2;
/// Host functions, empty ones, and those that wait for an event or record one. If leaving them out matters, the output
/// shows it.
inline constexpr std::array orderingNodes{3, 5, 6, 7};

inline constexpr unsigned nonBlockingStream = 1;
inline constexpr unsigned eventWithoutTime = 2;
inline constexpr std::uintptr_t threadStream = 2;
inline constexpr std::uintptr_t parameterBufferKey = 1;
inline constexpr std::uintptr_t parameterSizeKey = 2;

using OptionValue = std::array<std::uint32_t, 16>;

struct LaunchOption {
    int id;
    alignas(8) OptionValue value;
};

struct LaunchConfig {
    Sizes grid;
    Sizes threads;
    std::uint32_t sharedBytes;
    Handle stream;
    const LaunchOption* options;
    std::uint32_t optionCount;
};

/// The arguments of cuLaunchKernel. Those of cuLaunchCooperativeKernel end before `extra`.
struct LaunchCall {
    Handle function;
    Sizes grid;
    Sizes threads;
    std::uint32_t sharedBytes;
    Handle stream;
    void** parameters;
    void** extra;
};

struct ConfiguredLaunchCall {
    const LaunchConfig* config;
    Handle function;
    void** parameters;
    void** extra;
};

struct KernelNode {
    Handle function;
    Sizes grid;
    Sizes threads;
    std::uint32_t sharedBytes;
    void** parameters;
    void** extra;
    Handle kernel;
    Handle context;
};

struct CopyEnd {
    std::size_t xBytes;
    std::array<std::size_t, 3> yZAndLevel;
    int memoryType;
    Address host;
    Address device;
    std::array<std::size_t, 4> arrayAndPitch;
};

struct CopyNode {
    CopyEnd from;
    CopyEnd to;
    std::size_t widthBytes;
    std::size_t height;
    std::size_t depth;
};

struct FillNode {
    Address to;
    std::size_t pitch;
    std::uint32_t value;
    std::uint32_t elementBytes;
    std::size_t width;
    std::size_t height;
};

/// Each member is named after its function, without the prefix.
struct Library {
    Result (*ctxGetCurrent)(Handle*);
    Result (*ctxGetId)(Handle, std::uint64_t*);
    Result (*ctxGetDevice)(int*);
    Result (*ctxRecordEvent)(Handle, Handle); ///< Null before driver 555.
    Result (*eventCreate)(Handle*, unsigned);
    Result (*eventRecord)(Handle, Handle);
    Result (*eventQuery)(Handle);
    Result (*eventDestroy)(Handle);
    Result (*streamCreate)(Handle*, unsigned);
    Result (*streamSynchronize)(Handle);
    Result (*streamDestroy)(Handle);
    Result (*funcGetAttribute)(int*, int, Handle);
    Result (*funcGetModule)(Handle*, Handle);
    Result (*funcGetName)(const char**, Handle);
    Result (*funcGetParamInfo)(Handle, std::size_t, std::size_t*, std::size_t*);
    Result (*kernelGetFunction)(Handle*, Handle);
    Result (*moduleGetGlobal)(Address*, std::size_t*, Handle, const char*);
    Result (*pointerGetAttributes)(unsigned, const int*, void**, Address);
    Result (*memGetAddressRange)(Address*, std::size_t*, Address);
    Result (*memGetInfo)(std::size_t*, std::size_t*);
    Result (*memAlloc)(Address*, std::size_t);
    Result (*memFree)(Address);
    Result (*memcpyAsync)(Address, Address, std::size_t, Handle);
    Result (*graphGetNodes)(Handle, Handle*, std::size_t*);
    Result (*graphGetEdges)(Handle, Handle*, Handle*, void*, std::size_t*);
    Result (*graphNodeGetType)(Handle, int*);
    Result (*graphKernelNodeGetParams)(Handle, KernelNode*);
    Result (*graphKernelNodeGetAttribute)(Handle, int, OptionValue*);
    Result (*graphMemcpyNodeGetParams)(Handle, CopyNode*);
    Result (*graphMemsetNodeGetParams)(Handle, FillNode*);
};

/// From the driver that the process has loaded. False if that is older than 550.
bool load(Library& library);

} // namespace warpfit::driver
