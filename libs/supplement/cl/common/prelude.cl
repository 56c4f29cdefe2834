// What every file may use.
//
// Once a unit declares a name, clang no longer offers that name's built-in overloads.
// So a file declares each overload that it takes from another library, with IMPORT.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define BUILTIN __attribute__((overloadable, always_inline))
#define LARGE_BUILTIN __attribute__((overloadable))
#define IMPORT __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline, unused))
// For the functions that a compiler or another library calls by their plain name.
#define UNMANGLED __attribute__((always_inline))

// Takes the parentheses off a list that was one argument of a macro.
#define LIST(...) __VA_ARGS__

// M(N, ...) for each vector width N. EACH_WIDTH adds the scalar, whose N is empty.
#define EACH_VECTOR(M, ...) \
  M(2, __VA_ARGS__) M(3, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)
#define EACH_WIDTH(M, ...) M(, __VA_ARGS__) EACH_VECTOR(M, __VA_ARGS__)

// M(N, stride, ...) for the aligned loads and stores, which give a vector of three the room of four.
#define EACH_STRIDE(M, ...)                                         \
  M(2, 2, __VA_ARGS__) M(3, 4, __VA_ARGS__) M(4, 4, __VA_ARGS__)    \
  M(8, 8, __VA_ARGS__) M(16, 16, __VA_ARGS__)

// M(T, ...) for each scalar type T.
#define EACH_INTEGER(M, ...)                                                             \
  M(char, __VA_ARGS__) M(uchar, __VA_ARGS__) M(short, __VA_ARGS__) M(ushort, __VA_ARGS__) \
  M(int, __VA_ARGS__) M(uint, __VA_ARGS__) M(long, __VA_ARGS__) M(ulong, __VA_ARGS__)
#define EACH_TYPE(M, ...) \
  EACH_INTEGER(M, __VA_ARGS__) M(half, __VA_ARGS__) M(float, __VA_ARGS__) M(double, __VA_ARGS__)

// M(SPACE, ...) for each address space that can be written to.
// On NVPTX, private and generic pointers have one mangled name.
#ifdef __NVPTX__
#define EACH_UNNUMBERED_SPACE(M, ...) M(generic, __VA_ARGS__)
#else
#define EACH_UNNUMBERED_SPACE(M, ...) M(generic, __VA_ARGS__) M(private, __VA_ARGS__)
#endif
#define EACH_WRITABLE_SPACE(M, ...) \
  M(global, __VA_ARGS__) M(local, __VA_ARGS__) EACH_UNNUMBERED_SPACE(M, __VA_ARGS__)

// VECTORIZEn(R, f, T...) builds the vector overloads of an n-argument scalar function,
// each from two narrower ones.
#define EACH_SPLIT(M, ...)                                                        \
  M(2, lo, hi, __VA_ARGS__) M(3, s01, s2, __VA_ARGS__) M(4, lo, hi, __VA_ARGS__) \
  M(8, lo, hi, __VA_ARGS__) M(16, lo, hi, __VA_ARGS__)
#define SPLIT1(N, L, H, R, f, T) \
  BUILTIN R##N f(T##N x) { return (R##N)(f(x.L), f(x.H)); }
#define SPLIT2(N, L, H, R, f, T, U) \
  BUILTIN R##N f(T##N x, U##N y) { return (R##N)(f(x.L, y.L), f(x.H, y.H)); }
#define SPLIT3(N, L, H, R, f, T) \
  BUILTIN R##N f(T##N x, T##N y, T##N z) { return (R##N)(f(x.L, y.L, z.L), f(x.H, y.H, z.H)); }
#define VECTORIZE1(R, f, T) EACH_SPLIT(SPLIT1, R, f, T)
#define VECTORIZE2(R, f, T, U) EACH_SPLIT(SPLIT2, R, f, T, U)
#define VECTORIZE3(R, f, T) EACH_SPLIT(SPLIT3, R, f, T)
#define VECTORIZE_FLOAT(f) VECTORIZE1(float, f, float)
#define VECTORIZE_DOUBLE(f) VECTORIZE1(double, f, double)
#define VECTORIZE_BOTH(f) VECTORIZE_FLOAT(f) VECTORIZE_DOUBLE(f)

// From the scalar f(ARGUMENTS, private S *), its overloads for each width and named address space.
#define EACH_OF_ONE(before, after) before x after
#define EACH_OF_TWO(before, after) before x after, before y after
#define SPLIT_SECOND(N, L, H, T, f, EACH, S)                        \
  BUILTIN T##N f(EACH(T##N, ), private S##N *out) {                 \
    __typeof__(out->L) low;                                         \
    __typeof__(out->H) high;                                        \
    T##N first = (T##N)(f(EACH(, .L), &low), f(EACH(, .H), &high)); \
    *out = (S##N)(low, high);                                       \
    return first;                                                   \
  }
#define MOVE_SECOND(N, T, f, EACH, S, SPACE)      \
  BUILTIN T##N f(EACH(T##N, ), SPACE S##N *out) { \
    S##N second;                                  \
    T##N first = f(EACH(, ), &second);            \
    *out = second;                                \
    return first;                                 \
  }
#define VECTORIZE_SECOND(...)           \
  EACH_SPLIT(SPLIT_SECOND, __VA_ARGS__) \
  EACH_WIDTH(MOVE_SECOND, __VA_ARGS__, global) EACH_WIDTH(MOVE_SECOND, __VA_ARGS__, local)

// The vector overloads of a library's function, from its scalar one.
#define LANE_BY_LANE1(T, f) IMPORT T f(T); VECTORIZE1(T, f, T)
#define LANE_BY_LANE2(T, f) IMPORT T f(T, T); VECTORIZE2(T, f, T, T)
#define LANE_BY_LANE_SECOND(T, f, S) IMPORT T f(T, private S *); VECTORIZE_SECOND(T, f, EACH_OF_ONE, S)

// Declares the functions that return a second result through a pointer.
#define IMPORT_TWO_RESULTS(N, T)                                                       \
  IMPORT T##N modf(T##N, private T##N *), sincos(T##N, private T##N *),                \
      frexp(T##N, private int##N *), lgamma_r(T##N, private int##N *),                 \
      remquo(T##N, T##N, private int##N *);

// Unlike fma, this needs nothing from libclc.
HELPER float fused(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
HELPER double fused(double x, double y, double z) { return __builtin_fma(x, y, z); }

HELPER float within(float x, float bound) { return __builtin_fminf(__builtin_fmaxf(x, -bound), bound); }

// log(2) less its nearest double.
#define LN2_TAIL 0x1.abc9e3b39803fp-56

// The header names this scope only on targets where clang knows of it.
#define SCOPE_ALL_DEVICES ((memory_scope)__OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES)
