// What nvcc has built in and clang has not, for the prelude and the SDK alike. The release is that of the headers, CUDA_VERSION.
#pragma once

#ifndef __NVCC__
#define __NVCC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define CUDA_DOUBLE_MATH_FUNCTIONS 1

#ifdef __CUDACC_EXTENDED_LAMBDA__
// Libraries ask these to work around nvcc's lambdas. Clang's are all ordinary ones.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#endif

// What nvcc takes without a word, and clang would refuse.
#pragma clang diagnostic ignored "-Wregister"
#pragma clang diagnostic ignored "-Wreserved-user-defined-literal"
#pragma clang diagnostic ignored "-Wcuda-compat"
#if __has_warning("-Wmissing-template-arg-list-after-template-kw")
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
#endif
#if __has_warning("-Wenum-constexpr-conversion")
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif

// Clang ignores the attributes that an SDK has for these. The pass cuda-attributes reads the first two.
#undef __cluster_dims__
#undef __managed__
#undef __inline_hint__
#undef __nv_pure__
#ifdef __NVPTX__
#define __cluster_dims__(...) __attribute__((annotate("tricc.cluster", ##__VA_ARGS__)))
#define __managed__ __attribute__((device, section("tricc.managed")))
#endif
#define __inline_hint__
#define __nv_pure__ __attribute__((pure))

// The built-in atomics of CUDA 12.8. Each holds for the whole system, and so for any scope that it names.
enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };
#define __nv_atomic_load(p, to, order, ...) __atomic_load(p, to, order)
#define __nv_atomic_load_n(p, order, ...) __atomic_load_n(p, order)
#define __nv_atomic_store(p, from, order, ...) __atomic_store(p, from, order)
#define __nv_atomic_store_n(p, x, order, ...) __atomic_store_n(p, x, order)
#define __nv_atomic_exchange(p, from, to, order, ...) __atomic_exchange(p, from, to, order)
#define __nv_atomic_exchange_n(p, x, order, ...) __atomic_exchange_n(p, x, order)
#define __nv_atomic_compare_exchange(p, expected, from, weak, order, failed, ...) __atomic_compare_exchange(p, expected, from, false, order, failed)
#define __nv_atomic_compare_exchange_n(p, expected, x, weak, order, failed, ...) __atomic_compare_exchange_n(p, expected, x, false, order, failed)
#define __nv_atomic_fetch_add(p, x, order, ...) __atomic_fetch_add(p, x, order)
#define __nv_atomic_fetch_sub(p, x, order, ...) __atomic_fetch_sub(p, x, order)
#define __nv_atomic_fetch_and(p, x, order, ...) __atomic_fetch_and(p, x, order)
#define __nv_atomic_fetch_or(p, x, order, ...) __atomic_fetch_or(p, x, order)
#define __nv_atomic_fetch_xor(p, x, order, ...) __atomic_fetch_xor(p, x, order)
#define __nv_atomic_fetch_min(p, x, order, ...) __atomic_fetch_min(p, x, order)
#define __nv_atomic_fetch_max(p, x, order, ...) __atomic_fetch_max(p, x, order)
#define __nv_atomic_add(...) ((void)__nv_atomic_fetch_add(__VA_ARGS__))
#define __nv_atomic_sub(...) ((void)__nv_atomic_fetch_sub(__VA_ARGS__))
#define __nv_atomic_and(...) ((void)__nv_atomic_fetch_and(__VA_ARGS__))
#define __nv_atomic_or(...) ((void)__nv_atomic_fetch_or(__VA_ARGS__))
#define __nv_atomic_xor(...) ((void)__nv_atomic_fetch_xor(__VA_ARGS__))
#define __nv_atomic_min(...) ((void)__nv_atomic_fetch_min(__VA_ARGS__))
#define __nv_atomic_max(...) ((void)__nv_atomic_fetch_max(__VA_ARGS__))
#define __nv_atomic_thread_fence(...) __threadfence_system()
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
