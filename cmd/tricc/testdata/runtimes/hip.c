// Stands in for HIP, with a GPU whose gcnArchName is $TARGET_ID.

#include <hip/hip_runtime_api.h>

#include "simulate.h"

static hipError_t unless(bool holds, hipError_t error) { return holds ? hipSuccess : error; }

const char *hipGetErrorName(hipError_t error) { return "refused by the stand-in"; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  *properties = (hipDeviceProp_t){.name = "AMD Instinct"};
  return strcpy(properties->gcnArchName, getenv("TARGET_ID")), hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) { return *module = malloc(1), unless(load(image), hipErrorInvalidImage); }
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) { return *function = (hipFunction_t)strdup(name), hipSuccess; }
hipError_t hipMalloc(void **address, size_t size) { return *address = allocate(size), hipSuccess; }
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void *from, size_t size) { return unless(copy(to, from, size, to), hipErrorInvalidValue); }
hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size) { return unless(copy(to, from, size, from), hipErrorInvalidValue); }

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned x, unsigned y, unsigned z,
                                 unsigned shared, hipStream_t stream, void **arguments, void **extra) {
  return unless(!extra && launch((char *)function, (unsigned[]){gx, gy, gz}, (unsigned[]){x, y, z}, arguments), hipErrorLaunchFailure);
}
