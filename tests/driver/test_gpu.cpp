// With test_driver.cpp, a libcuda.so.1 that runs the kernels of solver.cu, in this process's memory and with made-up
// times:
//   relax      is faster with more warps and with blocks of 128 threads, and slow if it spills
//   block_sum  is right only with 256 threads, and faster with more, as it then leaves half of its output alone
//   scatter    differs from run to run
//   gather     reads through a pointer that is in memory
//   idle       writes nothing
#include "tests/driver/test_gpu.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/support/text.hpp"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <span>

using namespace warpfit;

struct CUevent_st {
    std::uint64_t ns = 0;
};

struct CUfunc_st {
    Kernel kernel;
    CUmod_st* module = nullptr;
    int carveoutPercent = -1;
};

struct CUmod_st {
    std::map<std::string, CUfunc_st> functions;
    std::vector<std::string> variables;
    float gain = 0;

    [[nodiscard]] bool has(const char* edit) const { return std::ranges::count(variables, edit) > 0; }
};

namespace {

struct Piece {
    std::size_t bytes;
    CUdeviceptr reservedAddress;
    std::size_t reservedBytes;
    CUmemorytype type;
};

struct Parameters {
    CUdeviceptr out;
    CUdeviceptr in;
    int count;
};

// Anything as large is only there to empty L2, of which there is none.
constexpr std::uint64_t cacheFillerWords = 1U << 24U;

// Never destroyed, since the recorder calls at exit.
auto& pieces = *new std::map<CUdeviceptr, Piece>;
auto& modules = *new std::deque<CUmod_st>;
auto& events = *new std::deque<CUevent_st>;
std::uint64_t nowNs = 0;
std::uint64_t launchCount = 0;
CUresult lastingError = CUDA_SUCCESS;

template <typename Value = void>
Value* pointerTo(CUdeviceptr address) {
    return reinterpret_cast<Value*>(address); // NOLINT(performance-no-int-to-ptr)
}

CUdeviceptr mapNear(CUdeviceptr wish, std::size_t bytes) {
    return reinterpret_cast<CUdeviceptr>(
        mmap(pointerTo(wish), bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

const std::pair<const CUdeviceptr, Piece>* pieceAround(CUdeviceptr address) {
    const auto later = pieces.upper_bound(address);
    const auto* piece = later != pieces.begin() ? &*std::prev(later) : nullptr;
    return piece != nullptr && address - piece->first < piece->second.bytes ? piece : nullptr;
}

/// Empty, and the context is lost, unless both ends are mapped.
std::span<float> floatsAt(CUdeviceptr address, int count) {
    if (pieceAround(address) == nullptr || pieceAround(address + (count * sizeof(float)) - 1) == nullptr) {
        lastingError = CUDA_ERROR_ILLEGAL_ADDRESS;
        return {};
    }
    return {pointerTo<float>(address), static_cast<std::size_t>(count)};
}

Occupancy occupancyOf(const CUfunc_st& function, int threads) {
    static const GpuLimits limits = limitsOf(catalogDevice("H200")).value_or(GpuLimits());
    return evaluate(limits, {.threads = threads, .registers = function.kernel.registers});
}

double microsecondsOf(const CUfunc_st& function, std::string_view name, int threads) {
    if (name == "relax") {
        const double waiting = 4800.0 / occupancyOf(function, threads).warpsPerSm();
        return (function.module->has("is_quick") ? 0.5 : 1) *
               (200 + waiting + (threads == 128 ? 0 : 40) + (function.kernel.maySpill() ? 400 : 0));
    }
    if (name == "block_sum") {
        return threads > 256 ? 100 : 200;
    }
    return name == "brief" ? 2 : 150;
}

void runKernel(const CUfunc_st& function, const CUlaunchConfig& config, Parameters given) {
    const std::string whole = demangled(function.kernel.symbol);
    const std::string name = whole.substr(0, whole.find('('));
    const auto threads = static_cast<int>(config.blockDimX);
    const CUmod_st& module = *function.module;
    while (module.has("never_ends")) {
        pause();
    }
    if (name == "gather" && !floatsAt(given.in, 2).empty()) {
        given.in = *pointerTo<CUdeviceptr>(given.in);
    }
    const std::span<float> out = floatsAt(module.has("faults") ? 0 : given.out, given.count);
    const std::span<float> in = floatsAt(given.in, given.count);
    std::size_t written =
        std::min<std::size_t>(std::min(in.size(), out.size()), std::size_t{config.gridDimX} * threads);
    if (name == "idle" || (name == "block_sum" && threads != 256)) {
        written = name == "idle" ? 0 : written / 2;
    }
    const float gain = name == "relax" ? module.gain : 2;
    const float rounding = module.has("rounds") ? 1.000001F : 1;
    for (std::size_t i = 0; i < written; ++i) {
        out[i] = gain * in[i] * rounding;
    }
    if (name == "scatter" && written > 0) {
        out[0] += static_cast<float>(++launchCount) / 1024;
    }
    nowNs += static_cast<std::uint64_t>(1000 * microsecondsOf(function, name, threads));
}

void runComparison(void** arguments) {
    const auto argument = [arguments](int place) { return *static_cast<std::uint64_t*>(arguments[place]); };
    const auto* one = pointerTo<std::uint32_t>(argument(0));
    const auto* other = pointerTo<std::uint32_t>(argument(1));
    auto* tally = pointerTo<std::uint64_t>(argument(2));
    constexpr std::uint64_t stride = 1024;
    for (std::uint64_t from = 0, words = argument(3); from < words && words < cacheFillerWords; from += stride) {
        const std::uint64_t to = std::min(from + stride, words);
        const bool isSame = other != nullptr && std::equal(one + from, one + to, other + from);
        for (std::uint64_t place = isSame ? to : from; place < to; ++place) {
            if (one[place] != (other != nullptr ? other[place] : 0)) {
                ++tally[0];
                tally[1] = std::max(tally[1], ~place);
                tally[2] = place;
            }
        }
    }
}

void runSpoiling(void** arguments) {
    const auto words = [arguments](int place) { return *static_cast<std::uint32_t**>(arguments[place]); };
    for (std::uint64_t place = 0; place < *static_cast<std::uint64_t*>(arguments[4]); ++place) {
        const std::uint32_t start = words(2)[place];
        words(0)[place] = start == words(3)[place] && start == words(1)[place] ? ~start : start;
    }
}

CUresult copyBytes(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
    std::memmove(pointerTo(to), pointerTo(from), bytes);
    return lastingError;
}

template <typename Value>
CUresult give(Value* place, std::type_identity_t<Value> value) {
    *place = value;
    return lastingError;
}

} // namespace

std::uint64_t testGpuNowNs() {
    return nowNs;
}

CUdeviceptr testGpuAllocate(std::size_t pieceBytes, int count, CUmemorytype type) {
    // Far from where libraries are loaded, in any process.
    static CUdeviceptr next = CUdeviceptr{3} << 44U;
    const std::size_t bytes = pieceBytes * count;
    const CUdeviceptr address = mapNear(next, bytes);
    next += ((bytes >> 21U) + 2) << 21U;
    for (int piece = 0; piece < count; ++piece) {
        pieces[address + (piece * pieceBytes)] = {pieceBytes, address, bytes, type};
    }
    return address;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
// clang-format off
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) { return give(context, nullptr); }
CUresult cuDevicePrimaryCtxRelease(CUdevice /*device*/) { return CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext /*context*/) { return CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext* /*context*/) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext /*context*/) { return CUDA_SUCCESS; }
CUresult cuCtxGetCurrent(CUcontext* context) { return give(context, nullptr); }
CUresult cuCtxGetId(CUcontext /*context*/, unsigned long long* id) { return give(id, 1); }
CUresult cuCtxGetDevice(CUdevice* device) { return give(device, 0); }
CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) { return give(stream, CU_STREAM_LEGACY); } // NOLINT
CUresult cuStreamSynchronize(CUstream /*stream*/) { return lastingError; }
CUresult cuStreamDestroy(CUstream /*stream*/) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent* event, unsigned /*flags*/) { return give(event, &events.emplace_back()); }
CUresult cuEventRecord(CUevent event, CUstream /*stream*/) { return give(&event->ns, nowNs); }
CUresult cuEventQuery(CUevent /*event*/) { return lastingError; }
CUresult cuEventSynchronize(CUevent /*event*/) { return lastingError; }
CUresult cuEventDestroy(CUevent /*event*/) { return CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) { return give(address, testGpuAllocate(bytes, 1, CU_MEMORYTYPE_DEVICE)); }
CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes) { return give(freeBytes, *totalBytes = size_t{1} << 32U); }
CUresult cuMemAddressReserve(CUdeviceptr* address, size_t bytes, size_t /*alignment*/, CUdeviceptr wish, unsigned long long /*flags*/) { return give(address, mapNear(wish, bytes)); }
CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t /*bytes*/, const CUmemAllocationProp* /*properties*/, unsigned long long /*flags*/) { return give(handle, 1); }
CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t /*offset*/, CUmemGenericAllocationHandle /*handle*/, unsigned long long /*flags*/) { return give(&pieces[address], {bytes, address, bytes, CU_MEMORYTYPE_DEVICE}); }
CUresult cuMemSetAccess(CUdeviceptr /*address*/, size_t /*bytes*/, const CUmemAccessDesc* /*access*/, size_t /*count*/) { return CUDA_SUCCESS; }
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream /*stream*/) { return copyBytes(to, from, bytes); }
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream /*stream*/) { return copyBytes(to, from, bytes); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) { return copyBytes(to, reinterpret_cast<CUdeviceptr>(from), bytes); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) { return copyBytes(reinterpret_cast<CUdeviceptr>(to), from, bytes); }
CUresult cuModuleUnload(CUmodule /*module*/) { return CUDA_SUCCESS; }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) { return give(function, &module->functions[name]); }
CUresult cuKernelGetFunction(CUfunction* /*function*/, CUkernel /*kernel*/) { return CUDA_ERROR_INVALID_HANDLE; }
CUresult cuFuncGetModule(CUmodule* module, CUfunction function) { return give(module, function->module); }
CUresult cuFuncGetName(const char** name, CUfunction function) { return give(name, function->kernel.symbol.c_str()); }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads, size_t /*sharedBytes*/) { return give(blocks, occupancyOf(*function, threads).blocksPerSm); }
CUresult cuGraphNodeGetType(CUgraphNode /*node*/, CUgraphNodeType* type) { return give(type, CU_GRAPH_NODE_TYPE_KERNEL); }
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* kernel) { return give(kernel, node->kernel); }
CUresult cuGraphKernelNodeGetAttribute(CUgraphNode /*node*/, CUkernelNodeAttrID /*id*/, CUkernelNodeAttrValue* /*value*/) { return CUDA_SUCCESS; }
CUresult cuGraphMemcpyNodeGetParams(CUgraphNode /*node*/, CUDA_MEMCPY3D* /*copy*/) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuGraphMemsetNodeGetParams(CUgraphNode /*node*/, CUDA_MEMSET_NODE_PARAMS* /*fill*/) { return CUDA_ERROR_INVALID_VALUE; }
// clang-format on

extern "C" CUresult elapsedTime(float* milliseconds, CUevent first, CUevent second) __asm__("cuEventElapsedTime");
CUresult elapsedTime(float* milliseconds, CUevent first, CUevent second) {
    return give(milliseconds, static_cast<float>(second->ns - first->ns) / 1e6F);
}

CUresult cuMemFree(CUdeviceptr address) {
    munmap(pointerTo(address), pieces.extract(address).mapped().bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemsetD32(CUdeviceptr address, unsigned value, size_t count) {
    std::memset(pointerTo(address), static_cast<int>(value), count < cacheFillerWords ? count * sizeof value : 0);
    return lastingError;
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr address) {
    const auto* piece = pieceAround(address);
    if (piece == nullptr) {
        return CUDA_ERROR_NOT_FOUND;
    }
    *start = piece->first;
    return give(bytes, piece->second.bytes);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
    const auto* piece = pieceAround(address);
    for (unsigned place = 0; piece != nullptr && place < count; ++place) {
        if (attributes[place] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) {
            *static_cast<unsigned*>(values[place]) = piece->second.type;
        } else if (attributes[place] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) {
            *static_cast<CUdeviceptr*>(values[place]) = piece->second.reservedAddress;
        } else if (attributes[place] == CU_POINTER_ATTRIBUTE_RANGE_SIZE) {
            *static_cast<size_t*>(values[place]) = piece->second.reservedBytes;
        }
    }
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
    CUmod_st& module = modules.emplace_back();
    if (const auto* header = static_cast<const Elf64_Ehdr*>(image); std::memcmp(image, ELFMAG, SELFMAG) == 0) {
        const std::string_view cubin(static_cast<const char*>(image),
                                     std::max(header->e_shoff + (header->e_shnum * sizeof(Elf64_Shdr)),
                                              header->e_phoff + (header->e_phnum * sizeof(Elf64_Phdr))));
        module.variables = cubinVariables(cubin);
        for (const Kernel& kernel : readCubin(cubin).kernels) {
            module.functions[kernel.symbol] = {kernel, &module};
        }
    } else {
        for (const char* name : {"warpfit_compare", "warpfit_spoil"}) {
            module.functions[name] = {{name}, &module};
        }
    }
    return give(handle, &module);
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
    if (std::string_view(name) != "gain") {
        return CUDA_ERROR_NOT_FOUND;
    }
    *address = reinterpret_cast<CUdeviceptr>(&module->gain);
    return give(bytes, sizeof module->gain);
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return give(value,
                attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? function->kernel.registers : function->carveoutPercent);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT ? give(&function->carveoutPercent, value)
                                                                           : CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction /*function*/, size_t place, size_t* offset, size_t* bytes) {
    if (place > 2) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *offset = place * sizeof(CUdeviceptr);
    return give(bytes, place == 2 ? sizeof(int) : sizeof(CUdeviceptr));
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned /*gridY*/, unsigned /*gridZ*/, unsigned threadsX,
                        unsigned /*threadsY*/, unsigned /*threadsZ*/, unsigned /*sharedBytes*/, CUstream /*stream*/,
                        void** arguments, void** /*extra*/) {
    if (function->kernel.symbol == "warpfit_compare") {
        runComparison(arguments);
    } else if (function->kernel.symbol == "warpfit_spoil") {
        runSpoiling(arguments);
    } else {
        runKernel(*function, {gridX, 1, 1, threadsX, 1, 1},
                  {*static_cast<CUdeviceptr*>(arguments[0]), *static_cast<CUdeviceptr*>(arguments[1]),
                   *static_cast<int*>(arguments[2])});
    }
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** /*arguments*/, void** extra) {
    if (occupancyOf(*function, static_cast<int>(config->blockDimX)).blocksPerSm == 0) {
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    }
    Parameters given{};
    std::memcpy(&given, extra[1], *static_cast<std::size_t*>(extra[3]));
    runKernel(*function, *config, given);
    return CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
    for (std::size_t place = 0; nodes != nullptr && place < graph->nodes.size(); ++place) {
        nodes[place] = &graph->nodes[graph->nodes.size() - 1 - place];
    }
    return give(count, graph->nodes.size());
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* /*data*/, size_t* count) {
    for (std::size_t place = 0; from != nullptr && place + 1 < graph->nodes.size(); ++place) {
        from[place] = &graph->nodes[place];
        to[place] = &graph->nodes[place + 1];
    }
    return give(count, graph->nodes.size() - 1);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
