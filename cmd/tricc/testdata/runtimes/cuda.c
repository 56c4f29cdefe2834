// Stands in for the CUDA driver, with a GPU whose compute capability is $CAPABILITY, as in 86.

#include <cuda.h>

#include "simulate.h"

static CUcontext current;

static CUresult unless(bool holds, CUresult error) { return !current ? CUDA_ERROR_INVALID_CONTEXT : holds ? CUDA_SUCCESS : error; }

CUresult cuInit(unsigned flags) { return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { return *context = malloc(1), CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult error, const char **name) { return *name = "refused by the stand-in", CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  int capability = atoi(getenv("CAPABILITY"));
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = capability / 10, CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = capability % 10, CUDA_SUCCESS;
  default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) { return *module = malloc(1), unless(load(image), CUDA_ERROR_INVALID_IMAGE); }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) { return *function = (CUfunction)strdup(name), CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr *address, size_t size) { return *address = (CUdeviceptr)allocate(size), unless(*address, CUDA_ERROR_OUT_OF_MEMORY); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { return unless(copy((void *)to, from, size, (void *)to), CUDA_ERROR_INVALID_VALUE); }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return unless(copy(to, (void *)from, size, (void *)from), CUDA_ERROR_INVALID_VALUE); }

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned x, unsigned y, unsigned z,
                        unsigned shared, CUstream stream, void **arguments, void **extra) {
  return unless(!extra && launch((char *)function, (unsigned[]){gx, gy, gz}, (unsigned[]){x, y, z}, arguments), CUDA_ERROR_LAUNCH_FAILED);
}
