/* Runs the embedded kernels on the first OpenCL device that takes one of their images, and checks their results.
   With --reload, it runs them from the binary that the runtime has made of that image. */

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.cl.h"

enum { COUNT = 4096, GROUP_SIZE = 256, MOST = 16 };

static const struct tricc_program *embedded;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void check(cl_int status, const char *what) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with OpenCL's error %d\n", what, (int)status);
    exit(EXIT_FAILURE);
  }
}

/* Returns NULL if nothing embedded loads on the device. */
static const struct tricc_program *select_program(cl_device_id device) {
  char name[256] = "", languages[1024] = "";
  cl_uint bits = 0, major, minor;
  clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL);
  clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof languages, languages, NULL);
  for (int version = 6; version >= 0; version--) {
    snprintf(name, sizeof name, "SPIR-V_1.%d", version);
    if (strstr(languages, name)) {
      snprintf(name, sizeof name, "spirv%uv1.%d", bits, version);
      return kernels_select_for("opencl", name);
    }
  }
  /* NVIDIA's runtime and AMD's take no SPIR-V. The latter names a device by its target ID. */
  if (clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL) == CL_SUCCESS &&
      clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor, NULL) == CL_SUCCESS)
    snprintf(name, sizeof name, "sm_%u%u", major, minor);
  else
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  return kernels_select_for("opencl", name);
}

static cl_device_id find_device(void) {
  cl_platform_id platforms[MOST];
  cl_uint platform_count = 0;
  clGetPlatformIDs(MOST, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
    cl_device_id devices[MOST];
    cl_uint device_count = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &device_count);
    for (cl_uint d = 0; d < device_count && d < MOST; d++)
      if ((embedded = select_program(devices[d])))
        return devices[d];
  }
  fputs("No OpenCL device here takes what is embedded; `make examples` in tricc's clone installs one that does.\n", stderr);
  exit(EXIT_FAILURE);
}

static void build(cl_device_id device) { check(clBuildProgram(program, 1, &device, embedded->build_options, NULL, NULL), "clBuildProgram"); }

static void load_binary(cl_device_id device, const unsigned char *binary, size_t size) {
  cl_int status;
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  check(status, "clCreateProgramWithBinary");
  build(device);
}

static void load(cl_device_id device) {
  const struct tricc_image *image = embedded->image;
  cl_int status;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "clCreateCommandQueueWithProperties");
  if (strcmp(image->format, "SPIR-V") == 0) {
    program = clCreateProgramWithIL(context, image->data, image->size, &status);
    check(status, "clCreateProgramWithIL");
    build(device);
  } else {
    load_binary(device, image->data, image->size);
  }
  printf("loaded the %s for %s\n", image->format, image->triple);
}

/* A host may store this binary, to spare the runtime's compiler while the image and the driver stay the same. */
static void reload(cl_device_id device) {
  size_t size;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL), "clGetProgramInfo");
  unsigned char *binary = malloc(size);
  check(binary ? clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) : CL_OUT_OF_HOST_MEMORY, "clGetProgramInfo");
  clReleaseProgram(program);
  load_binary(device, binary, size);
  free(binary);
  puts("loaded the runtime's own binary of it");
}

/* An array is copied to the device before the launch, and back after it. */
struct argument {
  enum { VALUE, ARRAY } kind;
  void *data;
  size_t size;
};

/* A runtime need not notice a pointer that is passed for a value of its size. */
static void check_arguments(const struct tricc_kernel *kernel, const struct argument *arguments, cl_uint count) {
  int agree = kernel->argument_count == count;
  for (cl_uint i = 0; agree && i < count; i++) {
    const struct tricc_argument *wanted = &kernel->arguments[i];
    agree = arguments[i].kind == ARRAY ? strcmp(wanted->address_space, "global") == 0
                                       : strcmp(wanted->kind, "value") == 0 && wanted->size == arguments[i].size;
  }
  if (!agree) {
    fprintf(stderr, "%s takes other arguments than this host passes\n", kernel->name);
    exit(EXIT_FAILURE);
  }
}

static void launch(const char *name, size_t work_items, const struct argument *arguments, cl_uint count) {
  const size_t group_size = GROUP_SIZE;
  cl_mem buffers[MOST];
  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "clCreateKernel");
  check_arguments(tricc_find_kernel(embedded, name), arguments, count);
  for (cl_uint i = 0; i < count; i++) {
    const struct argument *a = &arguments[i];
    if (a->kind == ARRAY) {
      buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, a->size, a->data, &status);
      check(status, "clCreateBuffer");
      status = clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]);
    } else {
      status = clSetKernelArg(kernel, i, a->size, a->data);
    }
    check(status, "clSetKernelArg");
  }
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_items, &group_size, 0, NULL, NULL), name);
  for (cl_uint i = 0; i < count; i++) {
    const struct argument *a = &arguments[i];
    if (a->kind == ARRAY) {
      check(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, a->size, a->data, 0, NULL, NULL), "clEnqueueReadBuffer");
      clReleaseMemObject(buffers[i]);
    }
  }
  clReleaseKernel(kernel);
}

static void expect(const char *name, size_t index, double got, double want, double tolerance) {
  if (!(fabs(got - want) <= tolerance)) {
    fprintf(stderr, "%s: result %zu is %.9g, and should be %.9g\n", name, index, got, want);
    exit(EXIT_FAILURE);
  }
}

static void saxpy(void) {
  static float x[COUNT], y[COUNT];
  float a = 2.5f;
  cl_uint n = COUNT;
  for (size_t i = 0; i < COUNT; i++) {
    x[i] = (float)i;
    y[i] = 7;
  }
  const struct argument arguments[] = {{VALUE, &a, sizeof a}, {ARRAY, x, sizeof x}, {ARRAY, y, sizeof y}, {VALUE, &n, sizeof n}};
  launch("saxpy", COUNT, arguments, 4);
  for (size_t i = 0; i < COUNT; i++)
    expect("saxpy", i, y[i], 2.5 * (double)i + 7, 0);
  printf("saxpy: all %d results are right, and the last is %.1f\n", COUNT, y[COUNT - 1]);
}

static void reduce(void) {
  static float values[COUNT], sums[2];
  cl_uint n = COUNT;
  for (size_t i = 0; i < COUNT; i++)
    values[i] = (float)(i + 1);
  const struct argument arguments[] = {{ARRAY, values, sizeof values}, {ARRAY, sums, sizeof sums}, {VALUE, &n, sizeof n}};
  launch("reduce", 2 * GROUP_SIZE, arguments, 3);
  expect("reduce", 0, sums[0] + sums[1], COUNT * (COUNT + 1) / 2, 0);
  printf("reduce: the numbers from 1 to %d add up to %.0f\n", COUNT, sums[0] + sums[1]);
}

static void tonemap(void) {
  static float in[COUNT][4], out[COUNT][4];
  float stops = 1;
  cl_uint n = COUNT;
  for (size_t i = 0; i < COUNT; i++)
    for (size_t c = 0; c < 4; c++)
      in[i][c] = (float)(i * (c + 1)) / COUNT;
  const struct argument arguments[] = {{ARRAY, in, sizeof in}, {ARRAY, out, sizeof out}, {VALUE, &stops, sizeof stops}, {VALUE, &n, sizeof n}};
  launch("tonemap", COUNT, arguments, 4);
  for (size_t i = 0; i < COUNT; i++) {
    double luminance = 2 * (0.2126 * in[i][0] + 0.7152 * in[i][1] + 0.0722 * in[i][2]);
    for (size_t c = 0; c < 3; c++) {
      double x = fmin(2 * in[i][c] / (1 + luminance), 1);
      expect("tonemap", i, out[i][c], x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055, 1e-5);
    }
    expect("tonemap", i, out[i][3], in[i][3], 0);
  }
  printf("tonemap: all %d pixels are right\n", COUNT);
}

int main(int argc, char **argv) {
  for (int i = 0; i < kernels_image_count; i++)
    printf("embedded for %s: %zu kernels as %s\n", kernels_images[i].target, kernels_images[i].kernel_count, kernels_images[i].format);
  cl_device_id device = find_device();
  load(device);
  if (argc > 1 && strcmp(argv[1], "--reload") == 0)
    reload(device);
  saxpy();
  reduce();
  tonemap();
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return EXIT_SUCCESS;
}
