// The usual part of the runtime's interface. With it, most host code passes at once, and does not have to be cut
// out first. Constants have the SDK's values, and what a kernel may take its names and layouts. No code is made
// of a call, so parameters do not matter.
#pragma once

#ifdef __TRICC_HIP__
#define __API(name) hip##name
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) (kernel)<<<grid, block, shared, stream>>>(__VA_ARGS__)
#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipEventDefault 0
#define hipEventBlockingSync 1
#define hipEventDisableTiming 2
#define hipMemAttachGlobal 1
#define hipMemAttachHost 2
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipStreamPerThread ((hipStream_t)2)
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef void *hipDeviceptr_t;
#define __TRICC_ERROR hipError_t
#define __TRICC_PROPERTIES hipDeviceProp_t
#else
#define __API(name) cuda##name
// Helper headers test these to learn whether the runtime's names exist.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDARTAPI
#define CUDART_CB
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxSharedMemoryPerBlock = 8, cudaDevAttrWarpSize = 10, cudaDevAttrClockRate = 13,
  cudaDevAttrMultiProcessorCount = 16, cudaDevAttrIntegrated = 18, cudaDevAttrComputeMode = 20, cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth = 37, cudaDevAttrL2CacheSize = 38, cudaDevAttrMaxThreadsPerMultiProcessor = 39,
  cudaDevAttrComputeCapabilityMajor = 75, cudaDevAttrComputeCapabilityMinor = 76, cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
};
#define __TRICC_ERROR cudaError
#define __TRICC_PROPERTIES cudaDeviceProp
#endif

typedef enum __TRICC_ERROR {
  __API(Success), __API(ErrorInvalidValue), __API(ErrorMemoryAllocation), __API(ErrorInvalidConfiguration) = 9, __API(ErrorNoDevice) = 100,
  __API(ErrorInvalidDevice), __API(ErrorNotReady) = 600, __API(ErrorPeerAccessAlreadyEnabled) = 704, __API(ErrorAssert) = 710,
  __API(ErrorLaunchFailure) = 719, __API(ErrorNotSupported) = 801, __API(ErrorUnknown) = 999,
} __API(Error_t);
enum __API(MemcpyKind) { __API(MemcpyHostToHost), __API(MemcpyHostToDevice), __API(MemcpyDeviceToHost), __API(MemcpyDeviceToDevice), __API(MemcpyDefault) };
enum __API(FuncAttribute) { __API(FuncAttributeMaxDynamicSharedMemorySize) = 8, __API(FuncAttributePreferredSharedMemoryCarveout) };
enum __API(FuncCache) { __API(FuncCachePreferNone), __API(FuncCachePreferShared), __API(FuncCachePreferL1), __API(FuncCachePreferEqual) };

typedef struct __API(Array) *__API(Array_t);
struct __API(Extent) { size_t width, height, depth; };
struct __API(Pos) { size_t x, y, z; };
struct __API(PitchedPtr) { void *ptr; size_t pitch, xsize, ysize; };

// This one's layout differs from release to release, and is none of them.
struct __TRICC_PROPERTIES {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, regsPerBlock, maxThreadsPerMultiProcessor;
  int major, minor, multiProcessorCount, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int computeMode, integrated, canMapHostMemory, managedMemory, concurrentKernels, cooperativeLaunch, unifiedAddressing;
};

const char *__API(GetErrorName)(...), *__API(GetErrorString)(...);

typedef __API(Error_t) __tricc_call(...);
__tricc_call
  __API(GetLastError), __API(PeekAtLastError), __API(GetDevice), __API(SetDevice), __API(GetDeviceCount), __API(GetDeviceProperties),
  __API(DeviceGetAttribute), __API(DeviceSynchronize), __API(DeviceReset), __API(LaunchKernel), __API(LaunchCooperativeKernel), __API(Malloc),
  __API(MallocManaged), __API(MallocPitch), __API(MallocAsync), __API(MallocHost), __API(Free), __API(FreeAsync), __API(FreeHost), __API(HostAlloc),
  __API(HostMalloc), __API(HostFree), __API(HostGetDevicePointer), __API(MemGetInfo), __API(Memcpy), __API(MemcpyAsync), __API(Memcpy2D),
  __API(Memset), __API(MemsetAsync), __API(MemcpyToSymbol), __API(MemcpyToSymbolAsync), __API(MemcpyFromSymbol), __API(GetSymbolAddress),
  __API(StreamCreate), __API(StreamCreateWithFlags), __API(StreamSynchronize), __API(StreamWaitEvent), __API(StreamDestroy), __API(EventCreate),
  __API(EventCreateWithFlags), __API(EventRecord), __API(EventQuery), __API(EventSynchronize), __API(EventElapsedTime), __API(EventDestroy),
  __API(FuncSetAttribute), __API(FuncSetCacheConfig), __API(OccupancyMaxPotentialBlockSize),
  __API(OccupancyMaxActiveBlocksPerMultiprocessor), __API(ProfilerStart), __API(ProfilerStop);

// Clang looks one of these up for each <<<...>>>.
extern "C" {
#define __TRICC_LAUNCH(name) int name(dim3, dim3, size_t __shared = 0, __API(Stream_t) = 0);
__TRICC_LAUNCH(cudaConfigureCall) __TRICC_LAUNCH(__cudaPushCallConfiguration)
__TRICC_LAUNCH(hipConfigureCall) __TRICC_LAUNCH(__hipPushCallConfiguration)
}
#undef __API
