// A program for `replay` to run, on the stand-in GPU. It prints the sum of its output. Its arguments are steps:
//   run NAME COUNT      launches a kernel of solver.cu, in blocks of 256 threads
//   graph COUNT         launches a graph in which relax reads what steady has written
//   floats COUNT        new memory for later launches, in four pieces of one reservation
//   from-host           their input is pinned host memory
//   say TEXT, wait-for FILE, exit STATUS
#include "app/recorder/cupti.hpp"
#include "app/recorder/driver.hpp"
#include "app/recorder/symbols.hpp"
#include "tests/driver/test_gpu.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <span>
#include <sstream>
#include <thread>

using namespace warpfit;

extern "C" {
void testCuptiCreateContext();
void testCuptiLoad(const char* cubin, std::size_t bytes);
bool testCuptiLaunch(cupti::KernelRecord record, std::uint64_t durationNs, std::uint64_t pauseNs);
void testCuptiCall(std::uint32_t id, int site, const void* parameters);
}

namespace {

constexpr unsigned blockThreads = 256;

char** nextWord;
CUmodule module;
int floatCount;
CUdeviceptr input;
CUdeviceptr between;
CUdeviceptr output;
CUdeviceptr table;

const char* takeWord() {
    return *nextWord++;
}

std::span<float> floatsAt(CUdeviceptr address) {
    return {reinterpret_cast<float*>(address), static_cast<std::size_t>(floatCount)}; // NOLINT(*-no-int-to-ptr)
}

void callDriver(std::uint32_t id, const void* parameters, const std::function<void()>& work) {
    testCuptiCall(id, 0, parameters);
    work();
    testCuptiCall(id, cupti::callReturns, parameters);
}

CUdeviceptr newFloats(CUmemorytype type) {
    const CUdeviceptr address = testGpuAllocate(floatCount, sizeof(float), type);
    std::iota(floatsAt(address).begin(), floatsAt(address).end(), 1.0F);
    return address;
}

void allocate(int count) {
    floatCount = count;
    for (CUdeviceptr* each : {&input, &between, &output}) {
        *each = newFloats(CU_MEMORYTYPE_DEVICE);
    }
    cuMemAlloc(&table, sizeof input);
    cuMemcpyHtoD(table, &input, sizeof input);
}

void start() {
    cuInit(0);
    const char* path = std::getenv("CUDA_INJECTION64_PATH");
    void* library = path != nullptr ? dlopen(path, RTLD_NOW) : nullptr;
    if (int (*initialize)() = nullptr;
        library != nullptr && recorder::resolve(library, "InitializeInjection", initialize)) {
        initialize();
    }
    testCuptiCreateContext();
    std::ostringstream cubin;
    cubin << std::ifstream(SOLVER_CUBIN).rdbuf();
    const CUmodule* result = &module;
    callDriver(cupti::moduleLoadCalls[1], static_cast<const void*>(&result), [&] {
        cuModuleLoadData(&module, cubin.view().data());
        testCuptiLoad(cubin.view().data(), cubin.view().size());
    });
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    const float gain = 3;
    cuModuleGetGlobal(&address, &bytes, module, "gain");
    cuMemcpyHtoD(address, &gain, bytes);
    allocate(1 << 18);
}

CUDA_KERNEL_NODE_PARAMS kernelNamed(const std::string& name, std::array<void*, 3>& arguments) {
    CUDA_KERNEL_NODE_PARAMS kernel{nullptr, floatCount / blockThreads, 1, 1, blockThreads, 1, 1, 0, arguments.data()};
    cuModuleGetFunction(&kernel.func, module, ("_Z" + std::to_string(name.size()) + name + "PfPKfi").c_str());
    return kernel;
}

void execute(const CUDA_KERNEL_NODE_PARAMS& kernel) {
    cupti::KernelRecord record{
        .kind = cupti::kernelKind, .grid = {static_cast<int>(kernel.gridDimX), 1, 1}, .threads = {blockThreads, 1, 1}};
    int registers = 0;
    cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, kernel.func);
    record.registers = static_cast<std::uint16_t>(std::max(registers, 16));
    cuFuncGetName(&record.name, kernel.func);
    const std::uint64_t startNs = testGpuNowNs();
    cuLaunchKernel(kernel.func, kernel.gridDimX, 1, 1, blockThreads, 1, 1, 0, nullptr, kernel.kernelParams, nullptr);
    testCuptiLaunch(record, testGpuNowNs() - startNs, 1000);
}

void runKernel() {
    const std::string name = takeWord();
    std::array<void*, 3> arguments{&output, name == "gather" ? &table : &input, &floatCount};
    const CUDA_KERNEL_NODE_PARAMS kernel = kernelNamed(name, arguments);
    const driver::LaunchCall call{kernel.func, {kernel.gridDimX, 1, 1}, {blockThreads, 1, 1}, 0,
                                  nullptr,     arguments.data()};
    for (int count = std::stoi(takeWord()); count > 0; --count) {
        callDriver(cupti::launchCalls[0], &call, [&] { execute(kernel); });
    }
}

void runGraph() {
    std::array<void*, 3> first{&between, &input, &floatCount};
    std::array<void*, 3> second{&output, &between, &floatCount};
    CUgraph_st graph{{{kernelNamed("steady", first)}, {kernelNamed("relax", second)}}};
    void* instance = &graph;
    const std::array<void*, 2> instantiation{static_cast<void*>(&instance), &graph};
    callDriver(cupti::instantiateCalls[2], static_cast<const void*>(instantiation.data()), [] {});
    const std::array<void*, 2> launch{instance, nullptr};
    for (int count = std::stoi(takeWord()); count > 0; --count) {
        std::ranges::fill(floatsAt(between), 0.0F);
        callDriver(cupti::graphLaunchCalls[0], static_cast<const void*>(launch.data()), [&] {
            for (const CUgraphNode_st& node : graph.nodes) {
                execute(node.kernel);
            }
        });
    }
}

void waitForFile() {
    for (const char* path = takeWord(); !std::filesystem::exists(path);) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

} // namespace

int main(int /*count*/, char** arguments) {
    const std::map<std::string, void (*)()> steps{{"run", runKernel},
                                                  {"graph", runGraph},
                                                  {"floats", [] { allocate(std::stoi(takeWord())); }},
                                                  {"from-host", [] { input = newFloats(CU_MEMORYTYPE_HOST); }},
                                                  {"say", [] { std::cout << takeWord() << '\n'
                                                                         << std::flush; }},
                                                  {"wait-for", waitForFile},
                                                  {"exit", [] { std::exit(std::stoi(takeWord())); }}};
    start();
    for (nextWord = arguments + 1; *nextWord != nullptr;) {
        steps.at(takeWord())();
    }
    std::cout << "sum " << std::accumulate(floatsAt(output).begin(), floatsAt(output).end(), 0.0) << '\n';
}
