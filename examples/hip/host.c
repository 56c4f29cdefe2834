/* Runs the embedded saxpy through HIP, and checks its results. See the Makefile. */

#include <hip/hip_runtime_api.h>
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

static void check(hipError_t error, const char *call) { require(error == hipSuccess, call, hipGetErrorName(error)); }
#define CHECK(call) check(call, #call)

int main(void) {
  /* The name has the device's features too, as in "gfx90a:sramecc+:xnack-". */
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, 0));
  const struct tricc_program *program = saxpy_select_for("hip", device.gcnArchName);
  require(program != NULL, device.gcnArchName, "nothing embedded loads on it; add it to TRICC_TARGETS");

  hipModule_t module;
  hipFunction_t function;
  CHECK(hipModuleLoadData(&module, program->image->data));
  CHECK(hipModuleGetFunction(&function, module, "saxpy"));

  float a = 2.5f, x[COUNT], y[COUNT];
  uint32_t n = COUNT;
  for (int i = 0; i < COUNT; i++)
    x[i] = (float)i, y[i] = (float)(7 - i);
  void *device_x, *device_y;
  CHECK(hipMalloc(&device_x, sizeof x));
  CHECK(hipMalloc(&device_y, sizeof y));
  CHECK(hipMemcpyHtoD(device_x, x, sizeof x));
  CHECK(hipMemcpyHtoD(device_y, y, sizeof y));

  /* HIP reads as many arguments and bytes as the kernel has, whatever lies behind these pointers. */
  void *arguments[] = {&a, &device_x, &device_y, &n};
  const size_t sizes[] = {sizeof a, sizeof device_x, sizeof device_y, sizeof n};
  const struct tricc_kernel *kernel = tricc_find_kernel(program, "saxpy");
  require(kernel->argument_count == sizeof sizes / sizeof *sizes, "saxpy", "it takes another number of arguments");
  for (size_t i = 0; i < kernel->argument_count; i++)
    require(kernel->arguments[i].size == sizes[i], "saxpy", "an argument has another size");
  require(GROUP_SIZE <= kernel->max_work_group_size, "saxpy", "it is built for smaller work-groups");

  CHECK(hipModuleLaunchKernel(function, (COUNT + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1, GROUP_SIZE, 1, 1, 0, NULL, arguments, NULL));
  CHECK(hipMemcpyDtoH(y, device_y, sizeof y));
  for (int i = 0; i < COUNT; i++)
    require(y[i] == 1.5 * i + 7, "saxpy", "a result is wrong");
  printf("%s ran the code for %s: all %d results are right, and the last is %.1f\n", device.gcnArchName, program->image->target, COUNT, y[COUNT - 1]);
}
