#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The part of CUPTI that the recorder uses. Records have only grown at their ends since CUDA 12.0, so one layout
// serves all versions; cupti_layout_test holds it against each version's header.
namespace warpfit::cupti {

using Result = int;
inline constexpr Result success = 0;
inline constexpr Result multipleSubscribers = 39;

inline constexpr std::uint32_t forcedFlush = 1;
inline constexpr int perThreadBuffersAttribute = 9;

inline constexpr int copyKind = 1;
inline constexpr int fillKind = 2;
inline constexpr int deviceKind = 8;
inline constexpr int contextKind = 9;
inline constexpr int kernelKind = 10;
inline constexpr int peerCopyKind = 22;

/// From this version on, a context's record says whether it is green.
inline constexpr std::uint32_t greenContextsVersion = 22;

inline constexpr int driverDomain = 1;
/// The driver's calls that wait for the GPU: the forms of cuCtxSynchronize, cuEventSynchronize, cuStreamSynchronize,
/// cuMemcpyDtoH and cuMemcpy.
inline constexpr std::array<std::uint32_t, 9> waitingCalls{17, 800, 121, 126, 440, 278, 398, 305, 408};
/// Others that can hold the CPU up: the forms of cuMemcpyHtoD and of the asynchronous copies to and from the host, and
/// then those that allocate, map and free.
inline constexpr std::array<std::uint32_t, 20> holdingCalls{276, 397, 277, 421, 279, 422, 306, 418, 38,  39,
                                                            243, 244, 245, 294, 371, 549, 550, 551, 552, 553};
/// The forms of cuLaunchKernel, and then those of cuLaunchCooperativeKernel and cuLaunchKernelEx.
inline constexpr std::array<std::uint32_t, 2> launchCalls{307, 442};
inline constexpr std::array<std::uint32_t, 2> cooperativeLaunchCalls{477, 478};
inline constexpr std::array<std::uint32_t, 2> configuredLaunchCalls{652, 653};
inline constexpr std::array<std::uint32_t, 2> graphLaunchCalls{514, 515};
/// The forms of cuGraphInstantiate, which all start with the place for the result and the graph.
inline constexpr std::array<std::uint32_t, 5> instantiateCalls{513, 578, 643, 656, 657};
inline constexpr std::array<std::uint32_t, 2> graphUpdateCalls{561, 696};
/// Those of cuGraphExecKernelNodeSetParams.
inline constexpr std::array<std::uint32_t, 2> nodeUpdateCalls{538, 692};
/// Those of cuStreamBeginCapture and cuStreamEndCapture.
inline constexpr std::array<std::uint32_t, 6> beginGraphCalls{495, 496, 539, 540, 720, 721};
inline constexpr std::array<std::uint32_t, 2> endGraphCalls{497, 498};
/// cuModuleLoad, cuModuleLoadData and cuModuleLoadDataEx, which all start with the place for the result.
inline constexpr std::array<std::uint32_t, 3> moduleLoadCalls{18, 19, 20};
inline constexpr int callReturns = 1;
inline constexpr int resourceDomain = 3;
inline constexpr std::uint32_t contextCreated = 1;
inline constexpr std::uint32_t moduleLoaded = 6;
inline constexpr int stateDomain = 6;
inline constexpr std::uint32_t fatalError = 1;

struct Record {
    int kind;
};

struct KernelRecord {
    int kind;
    std::uint8_t cacheConfigurations; ///< The requested one is in the low four bits.
    std::uint8_t bankSize;
    std::uint16_t registers;
    std::array<int, 2> globalCache;
    std::uint64_t startNs;
    std::uint64_t endNs;
    std::uint64_t completedNs;
    std::uint32_t device;
    std::uint32_t context;
    std::uint32_t stream;
    std::array<std::int32_t, 3> grid;
    std::array<std::int32_t, 3> threads;
    std::int32_t staticSharedBytes;
    std::int32_t dynamicSharedBytes;
    std::array<std::uint32_t, 2> localMemory;
    std::uint32_t correlation;
    std::int64_t gridId;
    const char* name;
    std::array<std::byte, 25> latencyAndLaunchType;
    std::uint8_t hasCarveout;
    std::uint8_t carveoutPercent;
    std::array<std::byte, 37> graphAndChannel;
    std::array<std::uint32_t, 3> cluster;
};

inline constexpr std::uint8_t pageableMemory = 1;

/// A fill's record has its value in place of the four bytes after the kind.
struct CopyRecord {
    int kind;
    std::uint8_t direction;
    std::uint8_t sourceMemory;
    std::uint8_t targetMemory;
    std::uint8_t flags;
    std::uint64_t bytes;
    std::uint64_t startNs;
    std::uint64_t endNs;
    std::uint32_t device;
};

struct ContextRecord {
    int kind;
    std::uint32_t id;
    std::array<std::byte, 12> deviceAndParent;
    std::uint8_t isGreen;
    std::uint16_t multiprocessors;
};

struct DriverCall {
    int site;
    const char* name;
    const void* parameters;
    const int* result;
};

struct Module {
    std::uint32_t id;
    std::size_t cubinBytes;
    const char* cubin;
};

struct Resource {
    void* context;
    void* stream;
    const Module* module;
};

struct Notification {
    Result result;
    const char* message;
};

using Callback = void (*)(void* user, int domain, std::uint32_t id, const void* data);
using BufferRequest = void (*)(std::uint8_t** buffer, std::size_t* bytes, std::size_t* mostRecords);
using BufferReturn = void (*)(void* context, std::uint32_t stream, std::uint8_t* buffer, std::size_t bytes,
                              std::size_t usedBytes);

/// Each member is named after its function, without the prefix.
struct Library {
    Result (*getVersion)(std::uint32_t*);
    Result (*getResultString)(Result, const char**);
    Result (*getLastError)();
    Result (*getTimestamp)(std::uint64_t*);
    Result (*subscribe)(void**, Callback, void*);
    Result (*enableCallback)(std::uint32_t, void*, int, std::uint32_t);
    Result (*activityRegisterCallbacks)(BufferRequest, BufferReturn);
    Result (*activityEnable)(int);
    Result (*activityEnableAndDump)(int);
    Result (*activityDisable)(int);
    Result (*activityGetAttribute)(int, std::size_t*, void*);
    Result (*activityGetNextRecord)(std::uint8_t*, std::size_t, Record**);
    Result (*activityGetNumDroppedRecords)(void*, std::uint32_t, std::size_t*);
    Result (*activityFlushAll)(std::uint32_t);
};

/// Prefers the program's own copy: a second one under the same name would stand in for it. False if there is none.
bool load(Library& library);

} // namespace warpfit::cupti
