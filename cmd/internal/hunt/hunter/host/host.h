// Makes plain functions of kernels.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define kernel
#define local global static
#define barrier(flags)
size_t host_item(void);
ulong host_share(ulong);
#define get_global_id(d) host_item()
#define get_local_id(d) host_item()
#define get_group_id(d) 0
#define sub_group_broadcast(x, item) ((__typeof__(x))host_share(x))

#define FUNCTION __attribute__((overloadable))
#define WIDTHS(M, ...) M(2, __VA_ARGS__) M(3, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)
#define INTEGERS(M) M(char, uchar) M(uchar, uchar) M(short, ushort) M(ushort, ushort) M(int, uint) M(uint, uint) M(long, ulong) M(ulong, ulong)
#define FLOATS(M) M(half, short) M(float, int) M(double, long)

// The bits of a NaN are not defined, so as_type traps on one, whichever way it goes.
#define DECLARE_NUMBER(N, T) FUNCTION T##N number(T##N);
#define DECLARE_NUMBERS(T, ...) DECLARE_NUMBER(, T) WIDTHS(DECLARE_NUMBER, T)
INTEGERS(DECLARE_NUMBERS) FLOATS(DECLARE_NUMBERS)
#define opaque number
#define __builtin_astype(x, T) number(__builtin_astype(number(x), T))
