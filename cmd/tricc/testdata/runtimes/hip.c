// Stands in for HIP, with a GPU for each gcnArchName in $TARGET_ID. gfx1036 is integrated.

#include <hip/hip_runtime_api.h>

#include "simulate.h"

static hipError_t unless(bool holds, hipError_t error) { return holds ? hipSuccess : error; }
static hipError_t valid(bool holds) { return unless(holds, hipErrorInvalidValue); }

const char *hipGetErrorName(hipError_t error) { return error == hipErrorIllegalAddress ? "hipErrorIllegalAddress" : "another"; }
const char *hipGetErrorString(hipError_t error) { return "refused by the stand-in"; }

hipError_t hipInit(unsigned flags) { return flags || fails_in("init") ? hipErrorNotInitialized : unless(count_of("TARGET_ID"), hipErrorNoDevice); }
hipError_t hipRuntimeGetVersion(int *version) { return *version = HIP_VERSION, hipSuccess; }
hipError_t hipGetDeviceCount(int *count) { return *count = count_of("TARGET_ID"), hipSuccess; }
hipError_t hipSetDevice(int device) { return unless(word_of("TARGET_ID", device), hipErrorInvalidDevice); }
hipError_t hipDeviceSynchronize(void) { return unless(!fails_in("kernel"), hipErrorIllegalAddress); }

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  const char *id = word_of("TARGET_ID", device);
  *properties = (hipDeviceProp_t){.name = "AMD Instinct", .maxThreadsPerBlock = 1024, .integrated = strcmp(id, "gfx1036") == 0};
  return strcpy(properties->gcnArchName, id), hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) { return *module = malloc(1), unless(load(image), hipErrorInvalidImage); }
hipError_t hipModuleUnload(hipModule_t module) { return valid(objects == 0); }
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) { return *function = (hipFunction_t)strdup(name), hipSuccess; }

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
  return *value = 512, valid(attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned x, unsigned y, unsigned z,
                                 unsigned shared, hipStream_t stream, void **arguments, void **extra) {
  return unless(!extra && launch((char *)function, (unsigned[]){gx, gy, gz}, (unsigned[]){x, y, z}, shared, arguments), hipErrorLaunchFailure);
}

hipError_t hipMalloc(void **address, size_t size) { return *address = size ? allocate(size) : NULL, hipSuccess; }
hipError_t hipFree(void *address) { return valid(!address || release(address)); }
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void *from, size_t size) { return valid(copy(to, from, size, to)); }
hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size) { return valid(copy(to, from, size, from)); }

hipError_t hipEventCreate(hipEvent_t *event) { return *event = allocate(sizeof now), hipSuccess; }
hipError_t hipEventDestroy(hipEvent_t event) { return valid(release(event)); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { return valid(copy(event, &now, sizeof now, event)); }
hipError_t hipEventElapsedTime(float *time, hipEvent_t start, hipEvent_t end) { return *time = *(float *)end - *(float *)start, hipSuccess; }
