// Launches that a replay can get wrong. -DEDIT=1 makes `edited` round otherwise, 2 fault, and 3 run for 15 s.
#include <cstdio>
#include <thread>

constexpr int blocks = 1 << 15;

__device__ float table[1 << 16];

// These three are right only with 256 threads, and their output is there already when they start.
__global__ void settled(float* out, const float* in) {
    const int i = blockIdx.x * 256 + threadIdx.x % 256;
    out[i] = in[i] * 2 + 1;
}

__global__ void zeros(int* out, int* calls) {
    out[blockIdx.x * 256 + threadIdx.x % 256] = 0;
    if (blockIdx.x + threadIdx.x == 0) {
        ++*calls;
    }
}

__global__ void intoVariable(const float* in) {
    const int i = blockIdx.x * 256 + threadIdx.x % 256;
    table[i % (1 << 16)] = sqrtf(in[i % (1 << 16)]);
}

__global__ void edited(float* out, const float* in) {
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= blocks * 256) {
        return;
    }
#if EDIT == 1
    out[i] = __sinf(in[i]);
#elif EDIT == 2
    out[i << 20] = 0;
#elif EDIT == 3
    for (const long long start = clock64(); i == 0 && clock64() - start < 30'000'000'000;) {
    }
#else
    out[i] = sinf(in[i]);
#endif
}

#define ADDING_KERNEL(name)                                                                                            \
    __global__ void name(float* out, const float* in) {                                                                \
        const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                           \
        out[i] += in[i] + i * 1e-6F;                                                                                   \
    }

ADDING_KERNEL(managed)
ADDING_KERNEL(pinned)
ADDING_KERNEL(pooled)
ADDING_KERNEL(once)
ADDING_KERNEL(inGraph)
ADDING_KERNEL(onThread)

constexpr size_t bytes = blocks * 256 * sizeof(float);

float* newZeros() {
    float* memory = nullptr;
    cudaMalloc(&memory, bytes);
    cudaMemset(memory, 0, bytes);
    return memory;
}

/// Each launch gets other parameters than the graph was made with.
void launchGraph(float* one, float* other) {
    float* out = newZeros();
    void* arguments[] = {&out, &one};
    const cudaKernelNodeParams kernel{reinterpret_cast<void*>(inGraph), blocks, 256, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t instance;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
    cudaGraphInstantiate(&instance, graph);
    for (int round = 0; round < 10; ++round) {
        out = other;
        cudaGraphExecKernelNodeSetParams(instance, node, &kernel);
        cudaGraphLaunch(instance, nullptr);
    }
}

int main() {
    float* in = newZeros();
    float* outs[] = {newZeros(), newZeros(), newZeros(), newZeros(), newZeros(), newZeros()};
    float* shared = nullptr;
    float* host = nullptr;
    float* pool = nullptr;
    cudaMallocManaged(&shared, bytes);
    cudaMallocHost(&host, bytes);
    cudaMallocAsync(&pool, bytes, nullptr);
    once<<<blocks, 256>>>(in, outs[0]);
    cudaDeviceSynchronize();
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    std::thread other([in, stream, own = outs[5]] {
        for (int round = 0; round < 50; ++round) {
            onThread<<<blocks, 256, 0, stream>>>(own, in);
        }
        cudaStreamSynchronize(stream);
    });
    for (int round = 0; round < 10; ++round) {
        settled<<<blocks, 256>>>(outs[0], in);
        zeros<<<blocks, 256>>>(reinterpret_cast<int*>(outs[1]), reinterpret_cast<int*>(outs[2]));
        intoVariable<<<256, 256>>>(in);
        edited<<<blocks, 256>>>(outs[3], in);
        managed<<<blocks, 256>>>(shared, in);
        pinned<<<blocks, 256>>>(outs[4], host);
        pooled<<<blocks, 256>>>(pool, in);
    }
    other.join();
    launchGraph(in, outs[3]);
    float value = 0;
    cudaMemcpy(&value, outs[3] + 12345, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("%s %a\n", cudaGetErrorString(cudaDeviceSynchronize()), value);
}
