// Stands in for the CUDA driver, with a GPU for each compute capability in $CAPABILITY, as in "86 90". 87 is integrated.

#include <cuda.h>

#include "simulate.h"

static bool is_ready;
static _Thread_local CUcontext current;
static int most_shared = 48 << 10;

static CUresult unless(bool holds, CUresult error) { return !current ? CUDA_ERROR_INVALID_CONTEXT : holds ? CUDA_SUCCESS : error; }
static CUresult valid(bool holds) { return unless(holds, CUDA_ERROR_INVALID_VALUE); }

CUresult cuGetErrorName(CUresult error, const char **name) { return *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "another", CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult error, const char **text) { return *text = "refused by the stand-in", CUDA_SUCCESS; }

CUresult cuInit(unsigned flags) {
  is_ready = !flags && !fails_in("init");
  return !is_ready ? CUDA_ERROR_SYSTEM_DRIVER_MISMATCH : count_of("CAPABILITY") ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

// A device is not its ordinal.
enum { FIRST_DEVICE = 100 };

CUresult cuDriverGetVersion(int *version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { return *count = count_of("CAPABILITY"), is_ready ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = FIRST_DEVICE + ordinal, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) { return snprintf(name, size, "Stand-in %d", device - FIRST_DEVICE), CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { return *context = (CUcontext)word_of("CAPABILITY", device - FIRST_DEVICE), CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuCtxSynchronize(void) { return unless(!fails_in("kernel"), CUDA_ERROR_ILLEGAL_ADDRESS); }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  int capability = atoi(word_of("CAPABILITY", device - FIRST_DEVICE));
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = capability / 10, CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = capability % 10, CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return *value = 1024, CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_INTEGRATED: return *value = capability == 87, CUDA_SUCCESS;
  default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) { return *module = malloc(1), unless(load(image), CUDA_ERROR_INVALID_IMAGE); }
CUresult cuModuleUnload(CUmodule module) { return valid(objects == 0); }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) { return *function = (CUfunction)strdup(name), CUDA_SUCCESS; }

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
  char *log = NULL;
  size_t size = 0;
  for (unsigned i = 0; i < count; i++)
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
      log = values[i];
    else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      size = (size_t)values[i];
  CUresult result = cuModuleLoadData(module, image);
  if (result != CUDA_SUCCESS && current)
    snprintf(log, size, "the log of sm_%s", (char *)current);
  return result;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return *value = 512, valid(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return most_shared = value, valid(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= 99 << 10);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned x, unsigned y, unsigned z,
                        unsigned shared, CUstream stream, void **arguments, void **extra) {
  if (shared > most_shared)
    return CUDA_ERROR_INVALID_VALUE;
  return unless(!extra && launch((char *)function, (unsigned[]){gx, gy, gz}, (unsigned[]){x, y, z}, shared, arguments), CUDA_ERROR_LAUNCH_FAILED);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) { return *address = (CUdeviceptr)allocate(size), valid(size > 0); }
CUresult cuMemFree(CUdeviceptr address) { return valid(release((void *)address)); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { return valid(copy((void *)to, from, size, (void *)to)); }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return valid(copy(to, (void *)from, size, (void *)from)); }

CUresult cuEventCreate(CUevent *event, unsigned flags) { return *event = allocate(sizeof now), valid(!(flags & CU_EVENT_DISABLE_TIMING)); }
CUresult cuEventDestroy(CUevent event) { return valid(release(event)); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return valid(copy(event, &now, sizeof now, event)); }
CUresult cuEventElapsedTime(float *time, CUevent start, CUevent end) { return *time = *(float *)end - *(float *)start, CUDA_SUCCESS; }

// An array keeps its pixels, and no kernel reads them.
struct CUarray_st {
  size_t row, rows, slices;
  char pixels[];
};

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *d) {
  bool is_byte = d->Format == CU_AD_FORMAT_UNSIGNED_INT8 || d->Format == CU_AD_FORMAT_SIGNED_INT8;
  bool is_short = d->Format == CU_AD_FORMAT_UNSIGNED_INT16 || d->Format == CU_AD_FORMAT_SIGNED_INT16 || d->Format == CU_AD_FORMAT_HALF;
  struct CUarray_st shape = {d->Width * d->NumChannels * (is_byte ? 1 : is_short ? 2 : 4), d->Height ? d->Height : 1, d->Depth ? d->Depth : 1};
  *array = allocate(sizeof shape + shape.row * shape.rows * shape.slices);
  **array = shape;
  return valid((d->Flags & CUDA_ARRAY3D_SURFACE_LDST) && (d->Flags & CUDA_ARRAY3D_LAYERED ? d->Depth : d->Height || !d->Depth));
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *job) {
  bool is_in = job->srcMemoryType == CU_MEMORYTYPE_HOST && job->dstMemoryType == CU_MEMORYTYPE_ARRAY;
  bool is_out = job->srcMemoryType == CU_MEMORYTYPE_ARRAY && job->dstMemoryType == CU_MEMORYTYPE_HOST;
  CUarray a = is_in ? job->dstArray : job->srcArray;
  size_t pitch = is_in ? job->srcPitch : job->dstPitch, height = is_in ? job->srcHeight : job->dstHeight;
  if (is_in == is_out || job->WidthInBytes != a->row || job->Height != a->rows || job->Depth != a->slices || pitch != a->row || height != a->rows)
    return CUDA_ERROR_INVALID_VALUE;
  return valid(copy(is_in ? a->pixels : job->dstHost, is_in ? job->srcHost : a->pixels, a->row * a->rows * a->slices, a));
}

static CUresult view(unsigned long long *object, const CUDA_RESOURCE_DESC *resource) {
  return *object = (size_t)allocate(1), valid(resource->resType == CU_RESOURCE_TYPE_ARRAY && buffer_at(resource->res.array.hArray));
}

CUresult cuArrayDestroy(CUarray array) { return valid(release(array)); }
CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *how, const CUDA_RESOURCE_VIEW_DESC *part) { return view(texture, resource); }
CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) { return view(surface, resource); }
CUresult cuTexObjectDestroy(CUtexObject texture) { return valid(release((void *)texture)); }
CUresult cuSurfObjectDestroy(CUsurfObject surface) { return valid(release((void *)surface)); }
