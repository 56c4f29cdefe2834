// Device code counts on cuBLAS's headers for these types.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#if __has_include(<cuComplex.h>)
#include <cuComplex.h>
#endif
