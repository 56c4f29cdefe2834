/* Runs the embedded saxpy through the CUDA driver, and checks its results. See the Makefile. */

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

#include "saxpy.cl.h"

enum { COUNT = 1000, GROUP_SIZE = 128 };

static void require(int holds, const char *what, const char *problem) {
  if (!holds) {
    fprintf(stderr, "%s: %s\n", what, problem);
    exit(EXIT_FAILURE);
  }
}

static void check(CUresult result, const char *call) {
  const char *name = NULL;
  if (result != CUDA_SUCCESS)
    cuGetErrorName(result, &name);
  require(result == CUDA_SUCCESS, call, name ? name : "unknown error");
}
#define CHECK(call) check(call, #call)

int main(void) {
  CUdevice device;
  CUcontext context;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, 0));
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));

  int major, minor;
  char name[32];
  CHECK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  CHECK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  snprintf(name, sizeof name, "sm_%d%d", major, minor);
  const struct tricc_program *program = saxpy_select_for("cuda", name);
  require(program != NULL, name, "nothing embedded loads on it; add it to TRICC_TARGETS");

  CUmodule module;
  CUfunction function;
  CHECK(cuModuleLoadData(&module, program->image->data));
  CHECK(cuModuleGetFunction(&function, module, "saxpy"));

  float a = 2.5f, x[COUNT], y[COUNT];
  uint32_t n = COUNT;
  for (int i = 0; i < COUNT; i++)
    x[i] = (float)i, y[i] = (float)(7 - i);
  CUdeviceptr device_x, device_y;
  CHECK(cuMemAlloc(&device_x, sizeof x));
  CHECK(cuMemAlloc(&device_y, sizeof y));
  CHECK(cuMemcpyHtoD(device_x, x, sizeof x));
  CHECK(cuMemcpyHtoD(device_y, y, sizeof y));

  /* The driver reads as many arguments and bytes as the kernel has, whatever lies behind these pointers. */
  void *arguments[] = {&a, &device_x, &device_y, &n};
  const size_t sizes[] = {sizeof a, sizeof device_x, sizeof device_y, sizeof n};
  const struct tricc_kernel *kernel = tricc_find_kernel(program, "saxpy");
  require(kernel->argument_count == sizeof sizes / sizeof *sizes, "saxpy", "it takes another number of arguments");
  for (size_t i = 0; i < kernel->argument_count; i++)
    require(kernel->arguments[i].size == sizes[i], "saxpy", "an argument has another size");

  CHECK(cuLaunchKernel(function, (COUNT + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1, GROUP_SIZE, 1, 1, 0, NULL, arguments, NULL));
  CHECK(cuMemcpyDtoH(y, device_y, sizeof y));
  for (int i = 0; i < COUNT; i++)
    require(y[i] == 1.5 * i + 7, "saxpy", "a result is wrong");
  printf("%s ran the %s for %s: all %d results are right, and the last is %.1f\n", name, program->image->format, program->image->target, COUNT, y[COUNT - 1]);
}
