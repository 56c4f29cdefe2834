// Preloaded, makes PoCL answer as a vendor's runtime: no SPIR-V, the name $DEVICE_NAME, and with $CAPABILITY NVIDIA's queries.
// $PLATFORM is the platform's name. It writes a program's binary to the file "loaded", and gives PoCL the same kernels from "substitute.spv" in its place.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static cl_int answer(const char *text, size_t size, void *value, size_t *written) {
  if (written)
    *written = strlen(text) + 1;
  return snprintf(value, size, "%s", text), CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t size, void *value, size_t *written) {
  if (query == CL_PLATFORM_NAME && getenv("PLATFORM"))
    return answer(getenv("PLATFORM"), size, value, written);
  return REAL(clGetPlatformInfo)(platform, query, size, value, written);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void *value, size_t *written) {
  const char *capability = getenv("CAPABILITY");
  if (query == CL_DEVICE_IL_VERSION || query == CL_DEVICE_NAME)
    return answer(query == CL_DEVICE_NAME ? getenv("DEVICE_NAME") : "", size, value, written);
  if (capability && query == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
    return *(cl_uint *)value = atoi(capability) / 10, CL_SUCCESS;
  if (capability && query == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
    return *(cl_uint *)value = atoi(capability) % 10, CL_SUCCESS;
  return REAL(clGetDeviceInfo)(device, query, size, value, written);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *statuses, cl_int *status) {
  static unsigned char module[1 << 20];
  FILE *loaded = fopen("loaded", "wb"), *substitute = fopen("substitute.spv", "rb");
  fwrite(binaries[0], 1, sizes[0], loaded);
  size_t size = fread(module, 1, sizeof module, substitute);
  fclose(loaded), fclose(substitute);
  return REAL(clCreateProgramWithIL)(context, module, size, status);
}
