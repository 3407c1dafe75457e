#include "warpfit/device/property.hpp"

#include <array>

namespace warpfit {
namespace {

using Group = PropertyGroup;

// Where an API has several names for a row, its current one comes first. The cudaDeviceProp fields include
// those that CUDA 13 dropped, since programs built with older Toolkits still use them.
// clang-format off
constexpr auto table = std::to_array<Property>({
    {"name", 0, Group::Identity, Unit::Text, "Name",
     "The name that the driver gives the GPU.",
     "cudaDeviceProp::name solvcon::name"},
    {"architecture", 0, Group::Identity, Unit::Text, "Architecture",
     "The family that the compute capability belongs to."},
    {"compute_capability", 0, Group::Identity, Unit::Text, "Compute capability",
     "The version of the SM's design, which decides what code runs on it."},
    {"compute_capability_major", 75, Group::Identity, Unit::Identifier, "Capability, major",
     "The number before the dot in the compute capability.",
     "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR cudaDevAttrComputeCapabilityMajor cudaDeviceProp::major "
     "solvcon::major stokhos::compute_capability_major cudasharp::ComputeCapabilityMajor"},
    {"compute_capability_minor", 76, Group::Identity, Unit::Identifier, "Capability, minor",
     "The number after the dot in the compute capability.",
     "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR cudaDevAttrComputeCapabilityMinor cudaDeviceProp::minor "
     "solvcon::minor stokhos::compute_capability_minor cudasharp::ComputeCapabilityMinor"},
    {"uuid", 0, Group::Identity, Unit::Text, "UUID",
     "Identifies this very GPU or MIG slice, whatever its ordinal.",
     "cudaDeviceProp::uuid"},
    {"pci_address", 0, Group::Identity, Unit::Text, "PCI address",
     "Where the GPU sits on the bus, as domain:bus:device.function."},
    {"driver_cuda_version", 0, Group::Identity, Unit::CudaVersion, "Driver's CUDA version",
     "The newest CUDA release that the installed driver supports."},
    {"figures_source", 0, Group::Identity, Unit::Text, "Source of the figures",
     "Where this entry's values were taken from."},

    {"multiprocessors", 16, Group::Compute, Unit::Count, "Multiprocessors (SMs)",
     "How many SMs run blocks side by side.",
     "CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT cudaDevAttrMultiProcessorCount "
     "cudaDeviceProp::multiProcessorCount solvcon::multiProcessorCount cudasharp::MultiProcessorCount"},
    {"fp32_lanes_per_sm", 0, Group::Compute, Unit::Count, "FP32 lanes per SM",
     "Single-precision multiply-adds that one SM starts each clock."},
    {"fp32_lanes", 0, Group::Compute, Unit::Count, "FP32 lanes (CUDA cores)",
     "SMs times the FP32 lanes of each."},
    {"clock_khz", 13, Group::Compute, Unit::Kilohertz, "Clock",
     "The SM clock that the driver quotes; the real one varies with load and heat.",
     "CU_DEVICE_ATTRIBUTE_CLOCK_RATE cudaDevAttrClockRate cudaDeviceProp::clockRate solvcon::clockRate "
     "CUdevprop::clockRate cudasharp::ClockRate"},
    {"peak_fp32_flops", 0, Group::Compute, Unit::Flops, "Peak FP32 rate",
     "Lanes times clock times two, since a multiply-add counts as two operations."},
    {"fp32_to_fp64_ratio", 87, Group::Compute, Unit::Ratio, "FP32 to FP64 rate",
     "How many times faster single precision runs than double.",
     "CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO "
     "cudaDevAttrSingleToDoublePrecisionPerfRatio cudaDeviceProp::singleToDoublePrecisionPerfRatio"},
    {"warp_size", 10, Group::Compute, Unit::Count, "Warp size",
     "Threads that are scheduled as one.",
     "CU_DEVICE_ATTRIBUTE_WARP_SIZE cudaDevAttrWarpSize cudaDeviceProp::warpSize solvcon::warpSize "
     "CUdevprop::SIMDWidth stokhos::warp_size cudasharp::WarpSize"},
    {"sm_groups", 0, Group::Compute, Unit::Text, "SM groups",
     "The SMs in each group that a cluster must fit into; boards of one model can differ."},

    {"max_threads_per_sm", 39, Group::Multiprocessor, Unit::Count, "Resident threads per SM",
     "The most threads that one SM holds at a time.",
     "CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR cudaDevAttrMaxThreadsPerMultiProcessor "
     "cudaDeviceProp::maxThreadsPerMultiProcessor stokhos::max_threads_per_sm "
     "cudasharp::MaxThreadsPerMultiProcessor"},
    {"max_warps_per_sm", 0, Group::Multiprocessor, Unit::Count, "Resident warps per SM",
     "The most warps that one SM holds at a time: 100 % occupancy.",
     "stokhos::max_warps_per_sm"},
    {"max_blocks_per_sm", 106, Group::Multiprocessor, Unit::Count, "Resident blocks per SM",
     "The most blocks that one SM holds at a time, however small they are.",
     "CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR cudaDevAttrMaxBlocksPerMultiprocessor "
     "cudaDeviceProp::maxBlocksPerMultiProcessor stokhos::max_blocks_per_sm"},
    {"registers_per_sm", 82, Group::Multiprocessor, Unit::Count, "Registers per SM",
     "The 32-bit registers that all of an SM's resident threads share.",
     "CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR cudaDevAttrMaxRegistersPerMultiprocessor "
     "cudaDeviceProp::regsPerMultiprocessor stokhos::max_regs_per_sm"},
    {"register_allocation_unit", 0, Group::Multiprocessor, Unit::Count, "Register allocation unit",
     "Registers are handed out in multiples of this.",
     "stokhos::reg_bank_size"},
    {"warp_allocation_granularity", 0, Group::Multiprocessor, Unit::Count, "Partitions per SM",
     "Each warp takes all its registers from one of these equal parts.",
     "stokhos::warp_granularity"},
    {"barriers_per_sm", 0, Group::Multiprocessor, Unit::Count, "Barriers per SM",
     "The pool that resident blocks draw their named barriers from."},

    {"max_threads_per_block", 1, Group::LaunchLimits, Unit::Count, "Threads per block",
     "The most threads in a block, over all three dimensions.",
     "CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK cudaDevAttrMaxThreadsPerBlock "
     "cudaDeviceProp::maxThreadsPerBlock solvcon::maxThreadsPerBlock CUdevprop::maxThreadsPerBlock "
     "stokhos::max_threads_per_block cudasharp::MaxThreadsPerBlock"},
    {"max_block_dim_x", 2, Group::LaunchLimits, Unit::Count, "Block size, x",
     "The largest blockDim.x.",
     "CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X cudaDevAttrMaxBlockDimX cudaDeviceProp::maxThreadsDim[0] "
     "solvcon::maxThreadsDim[0] CUdevprop::maxThreadsDim[0] cudasharp::MaxBlockDimX"},
    {"max_block_dim_y", 3, Group::LaunchLimits, Unit::Count, "Block size, y",
     "The largest blockDim.y.",
     "CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y cudaDevAttrMaxBlockDimY cudaDeviceProp::maxThreadsDim[1] "
     "solvcon::maxThreadsDim[1] CUdevprop::maxThreadsDim[1] cudasharp::MaxBlockDimY"},
    {"max_block_dim_z", 4, Group::LaunchLimits, Unit::Count, "Block size, z",
     "The largest blockDim.z.",
     "CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z cudaDevAttrMaxBlockDimZ cudaDeviceProp::maxThreadsDim[2] "
     "solvcon::maxThreadsDim[2] CUdevprop::maxThreadsDim[2] cudasharp::MaxBlockDimZ"},
    {"max_grid_dim_x", 5, Group::LaunchLimits, Unit::Count, "Grid size, x",
     "The largest gridDim.x.",
     "CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X cudaDevAttrMaxGridDimX cudaDeviceProp::maxGridSize[0] "
     "solvcon::maxGridSize[0] CUdevprop::maxGridSize[0] cudasharp::MaxGridDimX"},
    {"max_grid_dim_y", 6, Group::LaunchLimits, Unit::Count, "Grid size, y",
     "The largest gridDim.y.",
     "CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y cudaDevAttrMaxGridDimY cudaDeviceProp::maxGridSize[1] "
     "solvcon::maxGridSize[1] CUdevprop::maxGridSize[1] cudasharp::MaxGridDimY"},
    {"max_grid_dim_z", 7, Group::LaunchLimits, Unit::Count, "Grid size, z",
     "The largest gridDim.z.",
     "CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z cudaDevAttrMaxGridDimZ cudaDeviceProp::maxGridSize[2] "
     "solvcon::maxGridSize[2] CUdevprop::maxGridSize[2] cudasharp::MaxGridDimZ"},
    {"max_registers_per_block", 12, Group::LaunchLimits, Unit::Count, "Registers per block",
     "The most 32-bit registers that one block can be given.",
     "CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK CU_DEVICE_ATTRIBUTE_REGISTERS_PER_BLOCK "
     "cudaDevAttrMaxRegistersPerBlock cudaDeviceProp::regsPerBlock solvcon::regsPerBlock "
     "solvcon::regsPerPerBlock CUdevprop::regsPerBlock stokhos::max_regs_per_block "
     "cudasharp::MaxRegistersPerBlock"},
    {"max_registers_per_thread", 0, Group::LaunchLimits, Unit::Count, "Registers per thread",
     "The most 32-bit registers that one thread can address."},
    {"max_cluster_size_portable", 0, Group::LaunchLimits, Unit::Count, "Cluster size, portable",
     "The most blocks in a cluster without an opt-in."},
    {"max_cluster_size_nonportable", 0, Group::LaunchLimits, Unit::Count, "Cluster size, opted in",
     "The most blocks in a cluster once a kernel allows non-portable sizes."},

    {"shared_per_sm_bytes", 81, Group::SharedMemory, Unit::Bytes, "Shared memory per SM",
     "What all of an SM's resident blocks share, at the largest carve-out.",
     "CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR cudaDevAttrMaxSharedMemoryPerMultiprocessor "
     "cudaDeviceProp::sharedMemPerMultiprocessor stokhos::shared_memory_capacity"},
    {"shared_per_block_bytes", 8, Group::SharedMemory, Unit::Bytes, "Shared memory per block",
     "The most that a block gets without an opt-in.",
     "CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK CU_DEVICE_ATTRIBUTE_SHARED_MEMORY_PER_BLOCK "
     "cudaDevAttrMaxSharedMemoryPerBlock cudaDeviceProp::sharedMemPerBlock solvcon::sharedMemPerBlock "
     "CUdevprop::sharedMemPerBlock stokhos::max_shmem_per_block cudasharp::MaxSharedMemoryPerBlock"},
    {"shared_per_block_optin_bytes", 97, Group::SharedMemory, Unit::Bytes, "Shared memory per block, opted in",
     "The most that a block gets after raising its dynamic limit, not counting the reserved bytes.",
     "CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN cudaDevAttrMaxSharedMemoryPerBlockOptin "
     "cudaDeviceProp::sharedMemPerBlockOptin"},
    {"shared_reserved_per_block_bytes", 111, Group::SharedMemory, Unit::Bytes, "Reserved per block",
     "Shared memory that the system adds to every block for its own use.",
     "CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK cudaDevAttrReservedSharedMemoryPerBlock "
     "cudaDeviceProp::reservedSharedMemPerBlock"},
    {"shared_allocation_unit_bytes", 0, Group::SharedMemory, Unit::Bytes, "Shared allocation unit",
     "A block's shared memory is rounded up to a multiple of this.",
     "stokhos::shared_memory_granularity"},
    {"carveout_sizes_kib", 0, Group::SharedMemory, Unit::Text, "Carve-out sizes (KiB)",
     "The sizes that shared memory can take out of the SM's L1 cache."},

    {"global_memory_bytes", 0, Group::Memory, Unit::Bytes, "Global memory",
     "The device memory that CUDA can see, which is less than the board carries.",
     "cudaDeviceProp::totalGlobalMem solvcon::totalGlobalMem"},
    {"peak_bandwidth_bytes_per_second", 0, Group::Memory, Unit::BytesPerSecond, "Peak bandwidth",
     "The memory's data rate times the width of its bus."},
    {"memory_clock_khz", 36, Group::Memory, Unit::Kilohertz, "Memory clock",
     "The highest clock of the device memory.",
     "CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE cudaDevAttrMemoryClockRate cudaDeviceProp::memoryClockRate "
     "cudasharp::MemoryClockRate"},
    {"memory_bus_width_bits", 37, Group::Memory, Unit::Bits, "Memory bus width",
     "Bits that cross to or from device memory in one transfer.",
     "CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH cudaDevAttrGlobalMemoryBusWidth "
     "cudaDeviceProp::memoryBusWidth cudasharp::GlobalMemoryBusWidth"},
    {"ecc_enabled", 32, Group::Memory, Unit::Flag, "ECC",
     "Whether memory errors are being corrected.",
     "CU_DEVICE_ATTRIBUTE_ECC_ENABLED cudaDevAttrEccEnabled cudaDeviceProp::ECCEnabled solvcon::ECCEnabled"},
    {"l2_cache_bytes", 38, Group::Memory, Unit::Bytes, "L2 cache",
     "The cache that all SMs share.",
     "CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE cudaDevAttrL2CacheSize cudaDeviceProp::l2CacheSize "
     "cudasharp::L2CacheSize"},
    {"max_persisting_l2_bytes", 108, Group::Memory, Unit::Bytes, "Persisting L2",
     "How much of L2 can be set aside for data marked as persisting.",
     "CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE cudaDevAttrMaxPersistingL2CacheSize "
     "cudaDeviceProp::persistingL2CacheMaxSize"},
    {"max_access_policy_window_bytes", 109, Group::Memory, Unit::Bytes, "Access policy window",
     "The longest address range that one L2 access policy can cover.",
     "CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE cudaDevAttrMaxAccessPolicyWindowSize "
     "cudaDeviceProp::accessPolicyMaxWindowSize"},
    {"global_l1_cache", 79, Group::Memory, Unit::Flag, "L1 caches global memory",
     "Whether global loads can be kept in L1.",
     "CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED cudaDevAttrGlobalL1CacheSupported "
     "cudaDeviceProp::globalL1CacheSupported"},
    {"local_l1_cache", 80, Group::Memory, Unit::Flag, "L1 caches local memory",
     "Whether stack and spilled registers can be kept in L1.",
     "CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED cudaDevAttrLocalL1CacheSupported "
     "cudaDeviceProp::localL1CacheSupported"},
    {"constant_memory_bytes", 9, Group::Memory, Unit::Bytes, "Constant memory",
     "Room for a module's __constant__ variables.",
     "CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY cudaDevAttrTotalConstantMemory "
     "cudaDeviceProp::totalConstMem solvcon::totalConstMem CUdevprop::totalConstantMemory "
     "cudasharp::TotalConstantMemory"},
    {"max_pitch_bytes", 11, Group::Memory, Unit::Bytes, "Copy pitch",
     "The longest row stride in a 2D or 3D copy.",
     "CU_DEVICE_ATTRIBUTE_MAX_PITCH cudaDevAttrMaxPitch cudaDeviceProp::memPitch solvcon::memPitch "
     "CUdevprop::memPitch"},
    {"memory_sync_domains", 126, Group::Memory, Unit::Count, "Memory sync domains",
     "Domains that keep one kernel's fences from waiting on another's writes.",
     "CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT cudaDevAttrMemSyncDomainCount"},
    {"generic_compression", 107, Group::Memory, Unit::Flag, "Compressible memory",
     "Whether allocations can ask for transparent compression.",
     "CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED"},
    {"decompress_algorithms", 136, Group::Memory, Unit::BitMask, "Hardware decompression",
     "The formats that the decompression engine unpacks.",
     "CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK",
     "0=None|1=Deflate|2=Snappy|4=LZ4"},
    {"max_decompress_bytes", 137, Group::Memory, Unit::Bytes, "Longest decompression",
     "The most that the engine unpacks in one operation.",
     "CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_MAXIMUM_LENGTH"},

    {"concurrent_kernels", 31, Group::Execution, Unit::Flag, "Concurrent kernels",
     "Whether kernels of one context can run at the same time.",
     "CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS cudaDevAttrConcurrentKernels "
     "cudaDeviceProp::concurrentKernels solvcon::concurrentKernels cudasharp::ConcurrentKernels"},
    {"async_engines", 40, Group::Execution, Unit::Count, "Copy engines",
     "Engines that copy while kernels run.",
     "CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT cudaDevAttrAsyncEngineCount cudaDeviceProp::asyncEngineCount "
     "cudasharp::AsyncEngineCount"},
    {"gpu_overlap", 15, Group::Execution, Unit::Flag, "Copies overlap kernels",
     "The older way of saying that there is at least one copy engine.",
     "CU_DEVICE_ATTRIBUTE_GPU_OVERLAP cudaDevAttrGpuOverlap cudaDeviceProp::deviceOverlap "
     "solvcon::deviceOverlap"},
    {"stream_priorities", 78, Group::Execution, Unit::Flag, "Stream priorities",
     "Whether one stream's blocks can be scheduled ahead of another's.",
     "CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED cudaDevAttrStreamPrioritiesSupported "
     "cudaDeviceProp::streamPrioritiesSupported cudasharp::StreamPrioritiesSupported"},
    {"compute_preemption", 90, Group::Execution, Unit::Flag, "Compute preemption",
     "Whether a kernel can be interrupted in the middle of a block.",
     "CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED cudaDevAttrComputePreemptionSupported "
     "cudaDeviceProp::computePreemptionSupported cudasharp::ComputePreemptionSupported"},
    {"cooperative_launch", 95, Group::Execution, Unit::Flag, "Cooperative launch",
     "Whether a whole grid can synchronise.",
     "CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH cudaDevAttrCooperativeLaunch "
     "cudaDeviceProp::cooperativeLaunch"},
    {"cooperative_multi_device_launch", 96, Group::Execution, Unit::Flag, "Cooperative launch across GPUs",
     "Whether the deprecated launch of one grid on several GPUs works.",
     "CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH cudaDevAttrReserved96 "
     "cudaDeviceProp::cooperativeMultiDeviceLaunch"},
    {"cluster_launch", 120, Group::Execution, Unit::Flag, "Cluster launch",
     "Whether blocks can be launched in clusters.",
     "CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH cudaDevAttrClusterLaunch cudaDeviceProp::clusterLaunch"},
    {"tensor_map_access", 127, Group::Execution, Unit::Flag, "Tensor maps",
     "Whether bulk tensor copies (TMA) are available.",
     "CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED cudaDevAttrReserved127"},
    {"unified_function_pointers", 129, Group::Execution, Unit::Flag, "Unified function pointers",
     "Whether a device function's address is valid in every context.",
     "CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS cudaDevAttrReserved129 "
     "cudaDeviceProp::unifiedFunctionPointers"},
    {"has_shuffle", 0, Group::Execution, Unit::Flag, "Warp shuffle",
     "Whether threads of a warp can read each other's registers.",
     "stokhos::has_shuffle"},
    {"has_ldg", 0, Group::Execution, Unit::Flag, "Read-only loads (__ldg)",
     "Whether global loads can go through the read-only cache.",
     "stokhos::has_ldg"},
    {"stream_mem_ops_64_bit", 122, Group::Execution, Unit::Flag, "64-bit stream memory operations",
     "Whether a stream can wait on and write 64-bit values.",
     "CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS cudaDevAttrReserved122"},
    {"stream_wait_value_nor", 123, Group::Execution, Unit::Flag, "Stream wait with NOR",
     "Whether a stream can wait on a value with the NOR condition.",
     "CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR cudaDevAttrReserved123"},
    {"stream_mem_ops_v1", 92, Group::Execution, Unit::Flag, "Stream memory operations, v1",
     "Whether the deprecated first version of stream waits and writes works.",
     "CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1 cudaDevAttrReserved92"},
    {"stream_mem_ops_64_bit_v1", 93, Group::Execution, Unit::Flag, "64-bit stream memory operations, v1",
     "Whether that first version handles 64-bit values.",
     "CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V1 cudaDevAttrReserved93"},
    {"stream_wait_value_nor_v1", 94, Group::Execution, Unit::Flag, "Stream wait with NOR, v1",
     "Whether that first version has the NOR condition.",
     "CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V1 cudaDevAttrReserved94"},

    {"unified_addressing", 41, Group::HostMemory, Unit::Flag, "Unified addressing",
     "Whether host and device pointers live in one address space.",
     "CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING cudaDevAttrUnifiedAddressing "
     "cudaDeviceProp::unifiedAddressing cudasharp::UnifiedAddressing"},
    {"can_map_host_memory", 19, Group::HostMemory, Unit::Flag, "Maps host memory",
     "Whether kernels can read and write pinned host memory in place.",
     "CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY cudaDevAttrCanMapHostMemory cudaDeviceProp::canMapHostMemory "
     "solvcon::canMapHostMemory cudasharp::CanMapHostMemory"},
    {"host_register", 99, Group::HostMemory, Unit::Flag, "Registers host memory",
     "Whether existing host memory can be pinned.",
     "CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED cudaDevAttrHostRegisterSupported "
     "cudaDeviceProp::hostRegisterSupported cudasharp::HostRegisterSupported"},
    {"read_only_host_register", 113, Group::HostMemory, Unit::Flag, "Registers read-only host memory",
     "Whether host memory can be pinned for reading alone.",
     "CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED cudaDevAttrHostRegisterReadOnlySupported "
     "cudaDeviceProp::hostRegisterReadOnlySupported"},
    {"host_pointer_for_registered_memory", 91, Group::HostMemory, Unit::Flag, "Same pointer for registered memory",
     "Whether kernels reach registered memory at its host address.",
     "CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM "
     "cudaDevAttrCanUseHostPointerForRegisteredMem cudaDeviceProp::canUseHostPointerForRegisteredMem"},
    {"managed_memory", 83, Group::HostMemory, Unit::Flag, "Managed memory",
     "Whether memory that migrates between host and device can be allocated.",
     "CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY cudaDevAttrManagedMemory cudaDeviceProp::managedMemory "
     "cudasharp::ManagedMemory"},
    {"concurrent_managed_access", 89, Group::HostMemory, Unit::Flag, "Concurrent managed access",
     "Whether the CPU may touch managed memory while a kernel runs.",
     "CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS cudaDevAttrConcurrentManagedAccess "
     "cudaDeviceProp::concurrentManagedAccess cudasharp::ConcurrentManagedAccess"},
    {"direct_managed_access_from_host", 101, Group::HostMemory, Unit::Flag, "Host reads managed memory in place",
     "Whether the CPU reaches managed pages on the GPU without moving them.",
     "CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST cudaDevAttrDirectManagedMemAccessFromHost "
     "cudaDeviceProp::directManagedMemAccessFromHost cudasharp::DirectManagedMemoryAccessFromHost"},
    {"pageable_memory_access", 88, Group::HostMemory, Unit::Flag, "Pageable memory access",
     "Whether kernels can use ordinary malloc memory.",
     "CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS cudaDevAttrPageableMemoryAccess "
     "cudaDeviceProp::pageableMemoryAccess"},
    {"pageable_access_uses_host_page_tables", 100, Group::HostMemory, Unit::Flag, "Uses host page tables",
     "Whether that access goes through the CPU's own address translation.",
     "CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES "
     "cudaDevAttrPageableMemoryAccessUsesHostPageTables "
     "cudaDeviceProp::pageableMemoryAccessUsesHostPageTables"},
    {"host_native_atomics", 86, Group::HostMemory, Unit::Flag, "Native host atomics",
     "Whether the link to the host carries every atomic operation.",
     "CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED cudaDevAttrHostNativeAtomicSupported "
     "cudaDeviceProp::hostNativeAtomicSupported"},
    {"partial_host_native_atomics", 147, Group::HostMemory, Unit::Flag, "Only some native host atomics",
     "Whether the link to the host carries just a subset of them.",
     "CU_DEVICE_ATTRIBUTE_ONLY_PARTIAL_HOST_NATIVE_ATOMIC_SUPPORTED "
     "cudaDevAttrOnlyPartialHostNativeAtomicSupported"},

    {"virtual_memory_management", 102, Group::Allocation, Unit::Flag, "Virtual memory management",
     "Whether addresses can be reserved and mapped apart from their memory.",
     "CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED "
     "CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED"},
    {"host_virtual_memory_management", 145, Group::Allocation, Unit::Flag, "Virtual memory management, host",
     "Whether those calls can place memory on the host.",
     "CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED cudaDevAttrReserved145"},
    {"host_numa_virtual_memory_management", 141, Group::Allocation, Unit::Flag, "Virtual memory management, host NUMA",
     "Whether those calls can place memory on a chosen NUMA node.",
     "CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED cudaDevAttrReserved141"},
    {"memory_pools", 115, Group::Allocation, Unit::Flag, "Memory pools",
     "Whether allocation can be ordered in a stream.",
     "CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED cudaDevAttrMemoryPoolsSupported "
     "cudaDeviceProp::memoryPoolsSupported"},
    {"host_memory_pools", 144, Group::Allocation, Unit::Flag, "Memory pools, host",
     "Whether a pool can hold host memory.",
     "CU_DEVICE_ATTRIBUTE_HOST_MEMORY_POOLS_SUPPORTED cudaDevAttrHostMemoryPoolsSupported"},
    {"host_numa_memory_pools", 142, Group::Allocation, Unit::Flag, "Memory pools, host NUMA",
     "Whether a pool can hold memory of a chosen NUMA node.",
     "CU_DEVICE_ATTRIBUTE_HOST_NUMA_MEMORY_POOLS_SUPPORTED cudaDevAttrHostNumaMemoryPoolsSupported"},
    {"sparse_arrays", 112, Group::Allocation, Unit::Flag, "Sparse arrays",
     "Whether a CUDA array can be backed by memory only in part.",
     "CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED cudaDevAttrSparseCudaArraySupported "
     "cudaDeviceProp::sparseCudaArraySupported"},
    {"deferred_mapping_arrays", 121, Group::Allocation, Unit::Flag, "Deferred array mapping",
     "Whether a CUDA array can be given its memory after it is created.",
     "CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED "
     "cudaDevAttrDeferredMappingCudaArraySupported cudaDeviceProp::deferredMappingCudaArraySupported"},

    {"posix_fd_handles", 103, Group::Interop, Unit::Flag, "Exports file descriptors",
     "Whether memory can be shared as a POSIX file descriptor.",
     "CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED"},
    {"win32_handles", 104, Group::Interop, Unit::Flag, "Exports NT handles",
     "Whether memory can be shared as a Windows NT handle.",
     "CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED"},
    {"win32_kmt_handles", 105, Group::Interop, Unit::Flag, "Exports KMT handles",
     "Whether memory can be shared as a Windows KMT handle.",
     "CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED"},
    {"fabric_handles", 128, Group::Interop, Unit::Flag, "Exports fabric handles",
     "Whether memory can be shared across an NVLink fabric.",
     "CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED cudaDevAttrReserved128"},
    {"memory_pool_handle_types", 119, Group::Interop, Unit::BitMask, "Pool handle types",
     "The kinds of handle that share a memory pool between processes.",
     "CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES cudaDevAttrMemoryPoolSupportedHandleTypes "
     "cudaDeviceProp::memoryPoolSupportedHandleTypes",
     "0=None|1=File descriptor|2=NT handle|4=KMT handle|8=Fabric"},
    {"ipc_events", 125, Group::Interop, Unit::Flag, "Events between processes",
     "Whether an event can be opened by another process.",
     "CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED cudaDevAttrIpcEventSupport cudaDeviceProp::ipcEventSupported"},
    {"host_numa_multinode_ipc", 143, Group::Interop, Unit::Flag, "Host NUMA memory between nodes",
     "Whether host NUMA allocations can be shared with other machines.",
     "CU_DEVICE_ATTRIBUTE_HOST_NUMA_MULTINODE_IPC_SUPPORTED cudaDevAttrHostNumaMultinodeIpcSupported "
     "cudaDeviceProp::hostNumaMultinodeIpcSupported"},
    {"multicast", 132, Group::Interop, Unit::Flag, "Multicast",
     "Whether an NVLink switch can broadcast and reduce for this GPU.",
     "CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED cudaDevAttrReserved132"},
    {"dma_buf", 124, Group::Interop, Unit::Flag, "dma-buf",
     "Whether device memory can be shared as a Linux dma-buf.",
     "CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED cudaDevAttrReserved124"},
    {"host_alloc_dma_buf", 146, Group::Interop, Unit::Flag, "dma-buf, pinned host memory",
     "Whether pinned host memory can be shared as a Linux dma-buf.",
     "CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED"},
    {"gpudirect_rdma", 116, Group::Interop, Unit::Flag, "GPUDirect RDMA",
     "Whether other PCI devices can read and write GPU memory directly.",
     "CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED cudaDevAttrGPUDirectRDMASupported "
     "cudaDeviceProp::gpuDirectRDMASupported"},
    {"gpudirect_rdma_with_vmm", 110, Group::Interop, Unit::Flag, "GPUDirect RDMA, mapped memory",
     "Whether that also works for memory from the virtual memory calls.",
     "CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED"},
    {"gpudirect_rdma_flush_options", 117, Group::Interop, Unit::BitMask, "GPUDirect RDMA flushes",
     "The ways in which incoming RDMA writes can be made visible.",
     "CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS cudaDevAttrGPUDirectRDMAFlushWritesOptions "
     "cudaDeviceProp::gpuDirectRDMAFlushWritesOptions",
     "0=None|1=Host call|2=Stream operation"},
    {"gpudirect_rdma_write_ordering", 118, Group::Interop, Unit::Choice, "GPUDirect RDMA ordering",
     "Who sees incoming RDMA writes in order without a flush.",
     "CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING cudaDevAttrGPUDirectRDMAWritesOrdering "
     "cudaDeviceProp::gpuDirectRDMAWritesOrdering",
     "0=Nobody|100=This GPU|200=All GPUs"},
    {"flush_remote_writes", 98, Group::Interop, Unit::Flag, "Streams flush remote writes",
     "Whether a stream operation can flush writes from other devices.",
     "CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES cudaDevAttrCanFlushRemoteWrites"},
    {"timeline_semaphores", 114, Group::Interop, Unit::Flag, "Timeline semaphores",
     "Whether a graphics API's timeline semaphores can be imported.",
     "CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED "
     "cudaDevAttrTimelineSemaphoreInteropSupported cudaDeviceProp::timelineSemaphoreInteropSupported"},
    {"d3d12_cig", 135, Group::Interop, Unit::Flag, "CUDA in Direct3D 12",
     "Whether CUDA work can share a Direct3D 12 graphics context.",
     "CU_DEVICE_ATTRIBUTE_D3D12_CIG_SUPPORTED cudaDevAttrD3D12CigSupported"},
    {"vulkan_cig", 138, Group::Interop, Unit::Flag, "CUDA in Vulkan",
     "Whether CUDA work can share a Vulkan graphics context.",
     "CU_DEVICE_ATTRIBUTE_VULKAN_CIG_SUPPORTED cudaDevAttrVulkanCigSupported"},

    {"compute_mode", 20, Group::System, Unit::Choice, "Compute mode",
     "How many processes may use the GPU at once.",
     "CU_DEVICE_ATTRIBUTE_COMPUTE_MODE cudaDevAttrComputeMode cudaDeviceProp::computeMode "
     "solvcon::computeMode",
     "0=Default (shared)|1=Exclusive thread|2=Prohibited|3=Exclusive process"},
    {"kernel_timeout", 17, Group::System, Unit::Flag, "Kernel watchdog",
     "Whether long kernels are killed, as on a GPU that drives a display.",
     "CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT cudaDevAttrKernelExecTimeout "
     "cudaDeviceProp::kernelExecTimeoutEnabled solvcon::kernelExecTimeoutEnabled "
     "cudasharp::KernelExecTimeout"},
    {"mps_enabled", 133, Group::System, Unit::Flag, "Multi-Process Service",
     "Whether contexts on this GPU go through an MPS server.",
     "CU_DEVICE_ATTRIBUTE_MPS_ENABLED cudaDevAttrMpsEnabled cudaDeviceProp::mpsEnabled"},
    {"tcc_driver", 35, Group::System, Unit::Flag, "TCC driver",
     "Whether Windows runs the GPU with its compute-only driver model.",
     "CU_DEVICE_ATTRIBUTE_TCC_DRIVER cudaDevAttrTccDriver cudaDeviceProp::tccDriver solvcon::tccDriver"},
    {"integrated", 18, Group::System, Unit::Flag, "Integrated",
     "Whether the GPU uses the host's memory as its own.",
     "CU_DEVICE_ATTRIBUTE_INTEGRATED cudaDevAttrIntegrated cudaDeviceProp::integrated solvcon::integrated "
     "cudasharp::Integrated"},
    {"multi_gpu_board", 84, Group::System, Unit::Flag, "Multi-GPU board",
     "Whether the board carries more than one GPU.",
     "CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD cudaDevAttrIsMultiGpuBoard cudaDeviceProp::isMultiGpuBoard"},
    {"multi_gpu_board_group", 85, Group::System, Unit::Identifier, "Board group",
     "A number that GPUs on the same board have in common.",
     "CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID cudaDevAttrMultiGpuBoardGroupID "
     "cudaDeviceProp::multiGpuBoardGroupID"},
    {"pci_domain", 50, Group::System, Unit::Identifier, "PCI domain",
     "The first part of the PCI address.",
     "CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID cudaDevAttrPciDomainId cudaDeviceProp::pciDomainID"},
    {"pci_bus", 33, Group::System, Unit::Identifier, "PCI bus",
     "The second part of the PCI address.",
     "CU_DEVICE_ATTRIBUTE_PCI_BUS_ID cudaDevAttrPciBusId cudaDeviceProp::pciBusID solvcon::pciBusID"},
    {"pci_device", 34, Group::System, Unit::Identifier, "PCI slot",
     "The third part of the PCI address, not the product's id.",
     "CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID cudaDevAttrPciDeviceId cudaDeviceProp::pciDeviceID "
     "solvcon::pciDeviceID"},
    {"pci_product_id", 139, Group::System, Unit::Hexadecimal, "PCI device and vendor id",
     "The product in the upper 16 bits, and the vendor in the lower.",
     "CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID cudaDevAttrGpuPciDeviceId cudaDeviceProp::gpuPciDeviceID"},
    {"pci_subsystem_id", 140, Group::System, Unit::Hexadecimal, "PCI subsystem id",
     "The board in the upper 16 bits, and its maker in the lower.",
     "CU_DEVICE_ATTRIBUTE_GPU_PCI_SUBSYSTEM_ID cudaDevAttrGpuPciSubsystemId "
     "cudaDeviceProp::gpuPciSubsystemID"},
    {"numa_config", 130, Group::System, Unit::Choice, "NUMA role",
     "Whether the GPU's memory is a NUMA node of the system.",
     "CU_DEVICE_ATTRIBUTE_NUMA_CONFIG cudaDevAttrNumaConfig cudaDeviceProp::deviceNumaConfig",
     "0=Not a node|1=NUMA node"},
    {"numa_id", 131, Group::System, Unit::Choice, "NUMA node",
     "The node that the GPU's own memory forms.",
     "CU_DEVICE_ATTRIBUTE_NUMA_ID cudaDevAttrNumaId cudaDeviceProp::deviceNumaId",
     "-1=None"},
    {"host_numa_id", 134, Group::System, Unit::Choice, "Nearest host NUMA node",
     "The host memory node with the shortest path to the GPU.",
     "CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID cudaDevAttrHostNumaId cudaDeviceProp::hostNumaId",
     "-1=None"},
    {"luid", 0, Group::System, Unit::Text, "LUID",
     "Identifies the adapter to Windows graphics APIs; Linux drivers have none.",
     "cudaDeviceProp::luid"},
    {"luid_node_mask", 0, Group::System, Unit::Hexadecimal, "LUID node mask",
     "Which node of that Windows adapter the GPU is.",
     "cudaDeviceProp::luidDeviceNodeMask"},

    {"driver_version", 0, Group::Management, Unit::Text, "Driver version",
     "The release of the NVIDIA driver."},
    {"vbios_version", 0, Group::Management, Unit::Text, "VBIOS version",
     "The release of the board's firmware."},
    {"serial_number", 0, Group::Management, Unit::Text, "Serial number",
     "The number printed on the board."},
    {"nvml_index", 0, Group::Management, Unit::Identifier, "Index in nvidia-smi",
     "NVML's number for the GPU, which need not be its CUDA ordinal."},
    {"cuda_visibility", 0, Group::Management, Unit::Choice, "Use from CUDA",
     "Why CUDA does not list this GPU.", "",
     "0=Listed|1=Hidden by CUDA_VISIBLE_DEVICES|2=Only through its MIG slices|3=Not listed"},
    {"nvml_memory_bytes", 0, Group::Management, Unit::Bytes, "Memory with the reserve",
     "The memory that nvidia-smi shows, which includes the driver's share."},
    {"max_sm_clock_khz", 0, Group::Management, Unit::Kilohertz, "Highest SM clock",
     "The most that the SM clock boosts to."},
    {"power_limit_milliwatts", 0, Group::Management, Unit::Milliwatts, "Power limit",
     "The draw above which the GPU lowers its clocks."},
    {"default_power_limit_milliwatts", 0, Group::Management, Unit::Milliwatts, "Default power limit",
     "The limit that the board starts with."},
    {"pcie_generation", 0, Group::Management, Unit::Identifier, "PCIe generation",
     "The speed of the link when it was read; it drops while the GPU is idle."},
    {"pcie_max_generation", 0, Group::Management, Unit::Identifier, "PCIe generation, highest",
     "The most that this GPU and slot allow."},
    {"pcie_width", 0, Group::Management, Unit::Count, "PCIe lanes",
     "The width of the link when it was read."},
    {"pcie_max_width", 0, Group::Management, Unit::Count, "PCIe lanes, most",
     "The widest link that this GPU and slot allow."},
    {"nvlinks", 0, Group::Management, Unit::Count, "NVLinks",
     "The NVLink connections that the GPU has."},
    {"nvlinks_active", 0, Group::Management, Unit::Count, "NVLinks active",
     "Those that are up."},
    {"ecc_after_reboot", 0, Group::Management, Unit::Flag, "ECC after a reboot",
     "Whether error correction will be on after the next reboot."},
    {"persistence_mode", 0, Group::Management, Unit::Flag, "Persistence mode",
     "Whether the driver stays loaded while no program uses the GPU."},
    {"mig_mode", 0, Group::Management, Unit::Flag, "MIG mode",
     "Whether the GPU is split into isolated slices."},
    {"mig_slice", 0, Group::Management, Unit::Flag, "MIG slice",
     "Whether this device is one slice of a GPU."},
    {"mig_gpu_instance", 0, Group::Management, Unit::Identifier, "MIG GPU instance",
     "The slice's share of memory and SMs, as nvidia-smi numbers it."},
    {"mig_compute_instance", 0, Group::Management, Unit::Identifier, "MIG compute instance",
     "The slice's number within its GPU instance."},

    {"measured_copy_bytes_per_second", 0, Group::Measured, Unit::BytesPerSecond, "Copy, by a kernel",
     "The best rate of Warpfit's copy kernels within device memory, counting reads and writes."},
    {"measured_memcpy_bytes_per_second", 0, Group::Measured, Unit::BytesPerSecond, "Copy, by cudaMemcpy",
     "The rate of the driver's own copy within device memory, counting reads and writes."},
    {"measured_pinned_upload_bytes_per_second", 0, Group::Measured, Unit::BytesPerSecond, "To the GPU, pinned",
     "The transfer rate from page-locked host memory."},
    {"measured_pinned_download_bytes_per_second", 0, Group::Measured, Unit::BytesPerSecond, "From the GPU, pinned",
     "The transfer rate into page-locked host memory."},
    {"measured_pageable_upload_bytes_per_second", 0, Group::Measured, Unit::BytesPerSecond, "To the GPU, pageable",
     "The transfer rate from ordinary host memory."},
    {"measured_pageable_download_bytes_per_second", 0, Group::Measured, Unit::BytesPerSecond, "From the GPU, pageable",
     "The transfer rate into ordinary host memory."},
    {"measured_fp32_flops", 0, Group::Measured, Unit::Flops, "FP32",
     "The rate of single-precision multiply-adds, counted as two operations each."},
    {"measured_fp64_flops", 0, Group::Measured, Unit::Flops, "FP64",
     "The rate of double-precision multiply-adds, counted as two operations each."},
    {"measured_fp32_clock_khz", 0, Group::Measured, Unit::Kilohertz, "Clock under FP32 load",
     "The SM clock while the FP32 rate was measured."},
    {"measured_fp64_clock_khz", 0, Group::Measured, Unit::Kilohertz, "Clock under FP64 load",
     "The SM clock while the FP64 rate was measured."},
    {"measured_bandwidth_at_4_bytes", 0, Group::Measured, Unit::Text, "Copy with 4 B in flight",
     "Resident warps per SM, each with its copy bandwidth in MB/s."},
    {"measured_bandwidth_at_16_bytes", 0, Group::Measured, Unit::Text, "Copy with 16 B in flight",
     "Resident warps per SM, each with its copy bandwidth in MB/s."},
    {"measured_bandwidth_at_64_bytes", 0, Group::Measured, Unit::Text, "Copy with 64 B in flight",
     "Resident warps per SM, each with its copy bandwidth in MB/s."},

    {"texture_alignment_bytes", 14, Group::Textures, Unit::Bytes, "Texture alignment",
     "A texture's base address needs no offset if it is a multiple of this.",
     "CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT cudaDevAttrTextureAlignment cudaDeviceProp::textureAlignment "
     "solvcon::textureAlignment CUdevprop::textureAlign"},
    {"texture_pitch_alignment_bytes", 51, Group::Textures, Unit::Bytes, "Texture pitch alignment",
     "The rows of a texture in pitched memory are a multiple of this apart.",
     "CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT cudaDevAttrTexturePitchAlignment "
     "cudaDeviceProp::texturePitchAlignment"},
    {"max_texture_1d_width", 21, Group::Textures, Unit::Count, "1D texture, width",
     "The largest width of a 1D texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH cudaDevAttrMaxTexture1DWidth "
     "cudaDeviceProp::maxTexture1D solvcon::maxTexture1D"},
    {"max_texture_1d_linear_width", 69, Group::Textures, Unit::Count, "1D texture in linear memory, width",
     "The largest width of a 1D texture in linear memory, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH cudaDevAttrMaxTexture1DLinearWidth "
     "cudaDeviceProp::maxTexture1DLinear"},
    {"max_texture_1d_mipmapped_width", 77, Group::Textures, Unit::Count, "1D mipmapped texture, width",
     "The largest width of a 1D mipmapped texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH cudaDevAttrMaxTexture1DMipmappedWidth "
     "cudaDeviceProp::maxTexture1DMipmap"},
    {"max_texture_1d_layered_width", 42, Group::Textures, Unit::Count, "1D layered texture, width",
     "The largest width of a 1D layered texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH cudaDevAttrMaxTexture1DLayeredWidth "
     "cudaDeviceProp::maxTexture1DLayered[0]"},
    {"max_texture_1d_layered_layers", 43, Group::Textures, Unit::Count, "1D layered texture, layers",
     "The most layers in a 1D layered texture.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS cudaDevAttrMaxTexture1DLayeredLayers "
     "cudaDeviceProp::maxTexture1DLayered[1]"},
    {"max_texture_2d_width", 22, Group::Textures, Unit::Count, "2D texture, width",
     "The largest width of a 2D texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH cudaDevAttrMaxTexture2DWidth "
     "cudaDeviceProp::maxTexture2D[0] solvcon::maxTexture2D[0]"},
    {"max_texture_2d_height", 23, Group::Textures, Unit::Count, "2D texture, height",
     "The largest height of a 2D texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT cudaDevAttrMaxTexture2DHeight "
     "cudaDeviceProp::maxTexture2D[1] solvcon::maxTexture2D[1]"},
    {"max_texture_2d_linear_width", 70, Group::Textures, Unit::Count, "2D texture in pitched memory, width",
     "The largest width of a 2D texture in pitched memory, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH cudaDevAttrMaxTexture2DLinearWidth "
     "cudaDeviceProp::maxTexture2DLinear[0]"},
    {"max_texture_2d_linear_height", 71, Group::Textures, Unit::Count, "2D texture in pitched memory, height",
     "The largest height of a 2D texture in pitched memory, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT cudaDevAttrMaxTexture2DLinearHeight "
     "cudaDeviceProp::maxTexture2DLinear[1]"},
    {"max_texture_2d_linear_pitch_bytes", 72, Group::Textures, Unit::Bytes, "2D texture in pitched memory, pitch",
     "The longest row stride of a 2D texture in pitched memory.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH cudaDevAttrMaxTexture2DLinearPitch "
     "cudaDeviceProp::maxTexture2DLinear[2]"},
    {"max_texture_2d_mipmapped_width", 73, Group::Textures, Unit::Count, "2D mipmapped texture, width",
     "The largest width of a 2D mipmapped texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH cudaDevAttrMaxTexture2DMipmappedWidth "
     "cudaDeviceProp::maxTexture2DMipmap[0]"},
    {"max_texture_2d_mipmapped_height", 74, Group::Textures, Unit::Count, "2D mipmapped texture, height",
     "The largest height of a 2D mipmapped texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT cudaDevAttrMaxTexture2DMipmappedHeight "
     "cudaDeviceProp::maxTexture2DMipmap[1]"},
    {"max_texture_2d_layered_width", 27, Group::Textures, Unit::Count, "2D layered texture, width",
     "The largest width of a 2D layered texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH "
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_ARRAY_WIDTH cudaDevAttrMaxTexture2DLayeredWidth "
     "cudaDeviceProp::maxTexture2DLayered[0] solvcon::maxTexture2DArray[0]"},
    {"max_texture_2d_layered_height", 28, Group::Textures, Unit::Count, "2D layered texture, height",
     "The largest height of a 2D layered texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT "
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_ARRAY_HEIGHT cudaDevAttrMaxTexture2DLayeredHeight "
     "cudaDeviceProp::maxTexture2DLayered[1] solvcon::maxTexture2DArray[1]"},
    {"max_texture_2d_layered_layers", 29, Group::Textures, Unit::Count, "2D layered texture, layers",
     "The most layers in a 2D layered texture.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS "
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_ARRAY_NUMSLICES cudaDevAttrMaxTexture2DLayeredLayers "
     "cudaDeviceProp::maxTexture2DLayered[2] solvcon::maxTexture2DArray[2]"},
    {"texture_2d_gather", 44, Group::Textures, Unit::Flag, "Texture gather",
     "A deprecated flag for fetching the four texels around a point.",
     "CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER"},
    {"max_texture_2d_gather_width", 45, Group::Textures, Unit::Count, "2D gather texture, width",
     "The largest width of a 2D gather texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH cudaDevAttrMaxTexture2DGatherWidth "
     "cudaDeviceProp::maxTexture2DGather[0]"},
    {"max_texture_2d_gather_height", 46, Group::Textures, Unit::Count, "2D gather texture, height",
     "The largest height of a 2D gather texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT cudaDevAttrMaxTexture2DGatherHeight "
     "cudaDeviceProp::maxTexture2DGather[1]"},
    {"max_texture_3d_width", 24, Group::Textures, Unit::Count, "3D texture, width",
     "The largest width of a 3D texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH cudaDevAttrMaxTexture3DWidth "
     "cudaDeviceProp::maxTexture3D[0] solvcon::maxTexture3D[0]"},
    {"max_texture_3d_height", 25, Group::Textures, Unit::Count, "3D texture, height",
     "The largest height of a 3D texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT cudaDevAttrMaxTexture3DHeight "
     "cudaDeviceProp::maxTexture3D[1] solvcon::maxTexture3D[1]"},
    {"max_texture_3d_depth", 26, Group::Textures, Unit::Count, "3D texture, depth",
     "The largest depth of a 3D texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH cudaDevAttrMaxTexture3DDepth "
     "cudaDeviceProp::maxTexture3D[2] solvcon::maxTexture3D[2]"},
    {"max_texture_3d_alternate_width", 47, Group::Textures, Unit::Count, "3D texture of the alternate shape, width",
     "The largest width of a 3D texture of the alternate shape, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE cudaDevAttrMaxTexture3DWidthAlt "
     "cudaDeviceProp::maxTexture3DAlt[0]"},
    {"max_texture_3d_alternate_height", 48, Group::Textures, Unit::Count, "3D texture of the alternate shape, height",
     "The largest height of a 3D texture of the alternate shape, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE cudaDevAttrMaxTexture3DHeightAlt "
     "cudaDeviceProp::maxTexture3DAlt[1]"},
    {"max_texture_3d_alternate_depth", 49, Group::Textures, Unit::Count, "3D texture of the alternate shape, depth",
     "The largest depth of a 3D texture of the alternate shape, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE cudaDevAttrMaxTexture3DDepthAlt "
     "cudaDeviceProp::maxTexture3DAlt[2]"},
    {"max_texture_cubemap_width", 52, Group::Textures, Unit::Count, "Cubemap texture, width",
     "The largest width of a cubemap texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH cudaDevAttrMaxTextureCubemapWidth "
     "cudaDeviceProp::maxTextureCubemap"},
    {"max_texture_cubemap_layered_width", 53, Group::Textures, Unit::Count, "Layered cubemap texture, width",
     "The largest width of a layered cubemap texture, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH cudaDevAttrMaxTextureCubemapLayeredWidth "
     "cudaDeviceProp::maxTextureCubemapLayered[0]"},
    {"max_texture_cubemap_layered_layers", 54, Group::Textures, Unit::Count, "Layered cubemap texture, layers",
     "The most layers in a layered cubemap texture.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS cudaDevAttrMaxTextureCubemapLayeredLayers "
     "cudaDeviceProp::maxTextureCubemapLayered[1]"},

    {"surface_alignment_bytes", 30, Group::Surfaces, Unit::Bytes, "Surface alignment",
     "A surface's base address must be a multiple of this.",
     "CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT cudaDevAttrSurfaceAlignment cudaDeviceProp::surfaceAlignment "
     "solvcon::surfaceAlignment"},
    {"max_surface_1d_width", 55, Group::Surfaces, Unit::Count, "1D surface, width",
     "The largest width of a 1D surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH cudaDevAttrMaxSurface1DWidth "
     "cudaDeviceProp::maxSurface1D"},
    {"max_surface_1d_layered_width", 61, Group::Surfaces, Unit::Count, "1D layered surface, width",
     "The largest width of a 1D layered surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH cudaDevAttrMaxSurface1DLayeredWidth "
     "cudaDeviceProp::maxSurface1DLayered[0]"},
    {"max_surface_1d_layered_layers", 62, Group::Surfaces, Unit::Count, "1D layered surface, layers",
     "The most layers in a 1D layered surface.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS cudaDevAttrMaxSurface1DLayeredLayers "
     "cudaDeviceProp::maxSurface1DLayered[1]"},
    {"max_surface_2d_width", 56, Group::Surfaces, Unit::Count, "2D surface, width",
     "The largest width of a 2D surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH cudaDevAttrMaxSurface2DWidth "
     "cudaDeviceProp::maxSurface2D[0]"},
    {"max_surface_2d_height", 57, Group::Surfaces, Unit::Count, "2D surface, height",
     "The largest height of a 2D surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT cudaDevAttrMaxSurface2DHeight "
     "cudaDeviceProp::maxSurface2D[1]"},
    {"max_surface_2d_layered_width", 63, Group::Surfaces, Unit::Count, "2D layered surface, width",
     "The largest width of a 2D layered surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH cudaDevAttrMaxSurface2DLayeredWidth "
     "cudaDeviceProp::maxSurface2DLayered[0]"},
    {"max_surface_2d_layered_height", 64, Group::Surfaces, Unit::Count, "2D layered surface, height",
     "The largest height of a 2D layered surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT cudaDevAttrMaxSurface2DLayeredHeight "
     "cudaDeviceProp::maxSurface2DLayered[1]"},
    {"max_surface_2d_layered_layers", 65, Group::Surfaces, Unit::Count, "2D layered surface, layers",
     "The most layers in a 2D layered surface.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS cudaDevAttrMaxSurface2DLayeredLayers "
     "cudaDeviceProp::maxSurface2DLayered[2]"},
    {"max_surface_3d_width", 58, Group::Surfaces, Unit::Count, "3D surface, width",
     "The largest width of a 3D surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH cudaDevAttrMaxSurface3DWidth "
     "cudaDeviceProp::maxSurface3D[0]"},
    {"max_surface_3d_height", 59, Group::Surfaces, Unit::Count, "3D surface, height",
     "The largest height of a 3D surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT cudaDevAttrMaxSurface3DHeight "
     "cudaDeviceProp::maxSurface3D[1]"},
    {"max_surface_3d_depth", 60, Group::Surfaces, Unit::Count, "3D surface, depth",
     "The largest depth of a 3D surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH cudaDevAttrMaxSurface3DDepth "
     "cudaDeviceProp::maxSurface3D[2]"},
    {"max_surface_cubemap_width", 66, Group::Surfaces, Unit::Count, "Cubemap surface, width",
     "The largest width of a cubemap surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH cudaDevAttrMaxSurfaceCubemapWidth "
     "cudaDeviceProp::maxSurfaceCubemap"},
    {"max_surface_cubemap_layered_width", 67, Group::Surfaces, Unit::Count, "Layered cubemap surface, width",
     "The largest width of a layered cubemap surface, in elements.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH cudaDevAttrMaxSurfaceCubemapLayeredWidth "
     "cudaDeviceProp::maxSurfaceCubemapLayered[0]"},
    {"max_surface_cubemap_layered_layers", 68, Group::Surfaces, Unit::Count, "Layered cubemap surface, layers",
     "The most layers in a layered cubemap surface.",
     "CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS cudaDevAttrMaxSurfaceCubemapLayeredLayers "
     "cudaDeviceProp::maxSurfaceCubemapLayered[1]"},
});
// clang-format on

} // namespace

std::span<const Property> properties() {
    return table;
}

} // namespace warpfit
