// The kernels of test_solver. The stand-in GPU reads their registers from the cubin, and plays what they do by name.
// It plays an edit by the variable that -DEDIT=name adds: is_quick, rounds, faults or never_ends.
#ifdef EDIT
__device__ int EDIT;
#define USE_EDIT +EDIT
#else
#define USE_EDIT
#endif

__constant__ float gain;

__global__ void relax(float* out, const float* in, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float values[56];
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 56; ++k) {
        sum += values[k] = in[(i + k * 32) % count];
    }
#pragma unroll
    for (int k = 0; k < 56; ++k) {
        out[(i + k * 32) % count] = values[k] * sum * gain USE_EDIT;
    }
}

#define PLAIN_KERNEL(name)                                                                                             \
    __global__ void name(float* out, const float* in, int count) {                                                     \
        out[threadIdx.x % count] = in[threadIdx.x % count];                                                            \
    }

PLAIN_KERNEL(block_sum)
PLAIN_KERNEL(scatter)
PLAIN_KERNEL(gather)
PLAIN_KERNEL(steady)
PLAIN_KERNEL(brief)
PLAIN_KERNEL(idle)
PLAIN_KERNEL(ncclDevKernel_AllReduce)
