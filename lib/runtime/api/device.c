// The one device: its properties, limits and lifetime.
#include "runtime/occupancy.h"
#include "runtime/queue.h"
#include "runtime/stream.h"

#include <cuda.h>

// Their header is in a package of its own.
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

static unsigned device_flags = cudaDeviceMapHost;
static enum cudaFuncCache cache_preference;

cudaError_t cudaDriverGetVersion(int *version) {
  REQUIRE(version);
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  return cudaDriverGetVersion(version);
}

cudaError_t cudaGetDeviceCount(int *count) {
  REQUIRE(count);
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
  REQUIRE(device);
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  ENTER_QUERY();
  REQUIRE_DEVICE(device);
  return cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *properties) {
  REQUIRE(properties);
  return cudaGetDevice(device);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  ENTER();
  REQUIRE(!(flags & ~(unsigned)cudaDeviceMask));
  device_flags = flags | cudaDeviceMapHost;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  ENTER();
  REQUIRE(flags);
  *flags = device_flags;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned new_flags, unsigned flags) {
  TRY(cudaSetDevice(device));
  return flags & cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(new_flags) : cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
  ENTER();
  TRY(capture_check_unsafe_call(true));
  return queue_wait_for_all();
}

cudaError_t cudaDeviceReset(void) {
  ENTER_QUERY();
  queue_wait_for_all();
  blocks_release_all();
  modules_reset();
  context.sticky_error = last_error = cudaSuccess;
  return cudaSuccess;
}

// What is zero is not implemented: textures, surfaces, IPC, and access to pageable memory.
static struct cudaDeviceProp describe_device(void) {
  const RuntimeSettings *settings = &context.settings;
  const TargetLimits *limits = &settings->limits;
  struct cudaDeviceProp properties = {
      .uuid = {"gpusem model"},
      .totalGlobalMem = MODEL_MAX_DEVICE_BYTES,
      .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
      .regsPerBlock = (int)limits->registers_per_cta,
      .warpSize = 32,
      .memPitch = INT32_MAX,
      .maxThreadsPerBlock = (int)limits->threads_per_cta,
      .maxThreadsDim = {(int)limits->threads_per_cta, (int)limits->threads_per_cta, 64},
      .maxGridSize = {INT32_MAX, UINT16_MAX, UINT16_MAX},
      .totalConstMem = 64 << 10,
      .major = (int)settings->capability / 10,
      .minor = (int)settings->capability % 10,
      .textureAlignment = 512,
      .texturePitchAlignment = 32,
      .multiProcessorCount = (int)settings->sm_count,
      .canMapHostMemory = true,
      .concurrentKernels = true,
      .asyncEngineCount = 3,
      .unifiedAddressing = true,
      .memoryBusWidth = 5120,
      .l2CacheSize = 50 << 20,
      .persistingL2CacheMaxSize = 30 << 20,
      .maxThreadsPerMultiProcessor = (int)settings->threads_per_sm,
      .streamPrioritiesSupported = true,
      .globalL1CacheSupported = true,
      .localL1CacheSupported = true,
      .sharedMemPerMultiprocessor = settings->shared_bytes_per_sm,
      .regsPerMultiprocessor = (int)limits->registers_per_cta,
      .managedMemory = true,
      .concurrentManagedAccess = true,
      .computePreemptionSupported = true,
      .cooperativeLaunch = true,
      .sharedMemPerBlockOptin = limits->shared_bytes_per_cta,
      .maxBlocksPerMultiProcessor = (int)settings->ctas_per_sm,
      .accessPolicyMaxWindowSize = 128 << 20,
      .reservedSharedMemPerBlock = get_reserved_shared_bytes(),
      .hostRegisterSupported = true,
      .memoryPoolsSupported = true,
      .clusterLaunch = limits->ctas_per_cluster > 1,
      .deviceNumaId = -1,
  };
  g_snprintf(properties.name, sizeof properties.name, "gpusem model (sm_%u)", settings->capability);
  return properties;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
  ENTER_QUERY();
  REQUIRE(properties);
  REQUIRE_DEVICE(device);
  *properties = describe_device();
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
  ENTER_QUERY();
  REQUIRE(value && attribute > 0 && attribute < cudaDevAttrMax);
  REQUIRE_DEVICE(device);
  struct cudaDeviceProp properties = describe_device();
  const int values[cudaDevAttrMax] = {
      [cudaDevAttrMaxThreadsPerBlock] = properties.maxThreadsPerBlock,
      [cudaDevAttrMaxBlockDimX] = properties.maxThreadsDim[0],
      [cudaDevAttrMaxBlockDimY] = properties.maxThreadsDim[1],
      [cudaDevAttrMaxBlockDimZ] = properties.maxThreadsDim[2],
      [cudaDevAttrMaxGridDimX] = properties.maxGridSize[0],
      [cudaDevAttrMaxGridDimY] = properties.maxGridSize[1],
      [cudaDevAttrMaxGridDimZ] = properties.maxGridSize[2],
      [cudaDevAttrMaxSharedMemoryPerBlock] = (int)properties.sharedMemPerBlock,
      [cudaDevAttrTotalConstantMemory] = (int)properties.totalConstMem,
      [cudaDevAttrWarpSize] = properties.warpSize,
      [cudaDevAttrMaxPitch] = (int)properties.memPitch,
      [cudaDevAttrMaxRegistersPerBlock] = properties.regsPerBlock,
      [cudaDevAttrClockRate] = 1'000'000, // in kHz
      [cudaDevAttrMemoryClockRate] = 1'000'000,
      [cudaDevAttrTextureAlignment] = (int)properties.textureAlignment,
      [cudaDevAttrTexturePitchAlignment] = (int)properties.texturePitchAlignment,
      [cudaDevAttrGpuOverlap] = true,
      [cudaDevAttrMultiProcessorCount] = properties.multiProcessorCount,
      [cudaDevAttrCanMapHostMemory] = properties.canMapHostMemory,
      [cudaDevAttrConcurrentKernels] = properties.concurrentKernels,
      [cudaDevAttrGlobalMemoryBusWidth] = properties.memoryBusWidth,
      [cudaDevAttrL2CacheSize] = properties.l2CacheSize,
      [cudaDevAttrMaxPersistingL2CacheSize] = properties.persistingL2CacheMaxSize,
      [cudaDevAttrMaxThreadsPerMultiProcessor] = properties.maxThreadsPerMultiProcessor,
      [cudaDevAttrAsyncEngineCount] = properties.asyncEngineCount,
      [cudaDevAttrUnifiedAddressing] = properties.unifiedAddressing,
      [cudaDevAttrComputeCapabilityMajor] = properties.major,
      [cudaDevAttrComputeCapabilityMinor] = properties.minor,
      [cudaDevAttrStreamPrioritiesSupported] = properties.streamPrioritiesSupported,
      [cudaDevAttrGlobalL1CacheSupported] = properties.globalL1CacheSupported,
      [cudaDevAttrLocalL1CacheSupported] = properties.localL1CacheSupported,
      [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = (int)properties.sharedMemPerMultiprocessor,
      [cudaDevAttrMaxRegistersPerMultiprocessor] = properties.regsPerMultiprocessor,
      [cudaDevAttrManagedMemory] = properties.managedMemory,
      [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2,
      [cudaDevAttrConcurrentManagedAccess] = properties.concurrentManagedAccess,
      [cudaDevAttrComputePreemptionSupported] = properties.computePreemptionSupported,
      [cudaDevAttrCooperativeLaunch] = properties.cooperativeLaunch,
      [cudaDevAttrMaxSharedMemoryPerBlockOptin] = (int)properties.sharedMemPerBlockOptin,
      [cudaDevAttrHostRegisterSupported] = properties.hostRegisterSupported,
      [cudaDevAttrMaxBlocksPerMultiprocessor] = properties.maxBlocksPerMultiProcessor,
      [cudaDevAttrMaxAccessPolicyWindowSize] = properties.accessPolicyMaxWindowSize,
      [cudaDevAttrReservedSharedMemoryPerBlock] = (int)properties.reservedSharedMemPerBlock,
      [cudaDevAttrMemoryPoolsSupported] = properties.memoryPoolsSupported,
      [cudaDevAttrClusterLaunch] = properties.clusterLaunch,
      [cudaDevAttrMemSyncDomainCount] = 1,
      [cudaDevAttrNumaId] = properties.deviceNumaId,
      [CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED] = properties.clusterLaunch,
  };
  *value = values[attribute];
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer) {
  REQUIRE(can_access);
  REQUIRE_DEVICE(device | peer);
  *can_access = false;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
  REQUIRE(text && size > 0);
  REQUIRE_DEVICE(device);
  g_strlcpy(text, "0000:00:00.0", (size_t)size);
  return cudaSuccess;
}

// The model's stack and printf buffer have fixed sizes, so all but the heap's are only read back.
static size_t limit_values[] = {
    [cudaLimitStackSize] = 1024,
    [cudaLimitPrintfFifoSize] = 8 << 20,
    [cudaLimitMallocHeapSize] = MODEL_DEFAULT_HEAP_BYTES,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
    [cudaLimitPersistingL2CacheSize] = 0,
};

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
  ENTER();
  REQUIRE((unsigned)limit < G_N_ELEMENTS(limit_values));
  REQUIRE_OR(limit != cudaLimitDevRuntimeSyncDepth, cudaErrorUnsupportedLimit);
  g_autoptr(GError) error = nullptr;
  if (limit == cudaLimitMallocHeapSize &&
      !model_device_set_heap_size(context.device, value, &error))
    exit_incomplete("cudaDeviceSetLimit of %zu bytes: %s", value, error->message);
  limit_values[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
  ENTER();
  REQUIRE(value && (unsigned)limit < G_N_ELEMENTS(limit_values));
  REQUIRE_OR(limit != cudaLimitDevRuntimeSyncDepth, cudaErrorUnsupportedLimit);
  *value = limit_values[limit];
  return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference) {
  ENTER();
  REQUIRE((unsigned)preference <= cudaFuncCachePreferEqual);
  cache_preference = preference;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference) {
  ENTER();
  REQUIRE(preference);
  *preference = cache_preference;
  return cudaSuccess;
}

// The model has no cache to reset and no profiler to control.
cudaError_t cudaCtxResetPersistingL2Cache(void) {
  ENTER();
  return cudaSuccess;
}

cudaError_t cudaProfilerStart(void) {
  ENTER();
  return cudaSuccess;
}

cudaError_t cudaProfilerStop(void) {
  ENTER();
  return cudaSuccess;
}
