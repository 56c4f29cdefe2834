// The files of this folder have the mathematics of CUDA and HIP that OpenCL lacks, by the names of the vendor's library.

#ifdef __NVPTX__
#define VENDORS_double(nvidia, amd) __nv_##nvidia
#define VENDORS_float(nvidia, amd) __nv_##nvidia##f
#else
#define VENDORS_double(nvidia, amd) __ocml_##amd##_f64
#define VENDORS_float(nvidia, amd) __ocml_##amd##_f32
#endif
#define SPECIAL(T, nvidia, amd) T VENDORS_##T(nvidia, amd)

// A division whose last digits matter. Vulkan's unit has its own.
#ifndef QUOTIENT
#define QUOTIENT(x, y) ((x) / (y))
#endif
