// The device side of accuracy.h. Every value is exact in double, which the host can pass.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

float __nv_sinpif(float);
double __nv_sinpi(double);

#ifdef VULKAN
#define DIVISIONS(T) __attribute__((overloadable)) T __tricc_divide(T, T), __tricc_divide_exactly(T, T);
DIVISIONS(half) DIVISIONS(float) DIVISIONS(double)
__attribute__((overloadable)) float __tricc_sqrt(float);
void enter_device(void), leave_device(void);
#else
#define enter_device()
#define leave_device()
#endif

#define CHECK(id, ARGUMENT, RESULT, arity, call, reference, limit) \
  double id(double x_, double y_, double z_, int n) {              \
    ARGUMENT x = x_, y = y_, z = z_, second;                       \
    half stored;                                                   \
    int k;                                                         \
    enter_device();                                                \
    __typeof__(call) result = (call);                              \
    leave_device();                                                \
    return result;                                                 \
  }
#include "accuracy.h"
