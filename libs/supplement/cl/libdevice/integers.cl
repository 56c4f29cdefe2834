// The functions of libdevice on integers and on bits.

#define ONE(R, name, T, value) UNMANGLED R __nv_##name(T x) { return value; }
#define TWO(name, T, value) UNMANGLED T __nv_##name(T x, T y) { return value; }

ONE(int, abs, int, abs(x)) ONE(long, llabs, long, abs(x))
ONE(int, clz, int, clz(x)) ONE(int, clzll, long, clz(x))
ONE(int, popc, int, popcount(x)) ONE(int, popcll, long, popcount(x))
ONE(int, ffs, int, __builtin_ffs(x)) ONE(int, ffsll, long, __builtin_ffsl(x))
ONE(uint, brev, uint, __builtin_bitreverse32(x)) ONE(ulong, brevll, ulong, __builtin_bitreverse64(x))

TWO(min, int, min(x, y)) TWO(umin, uint, min(x, y)) TWO(llmin, long, min(x, y)) TWO(ullmin, ulong, min(x, y))
TWO(max, int, max(x, y)) TWO(umax, uint, max(x, y)) TWO(llmax, long, max(x, y)) TWO(ullmax, ulong, max(x, y))
TWO(mulhi, int, mul_hi(x, y)) TWO(umulhi, uint, mul_hi(x, y)) TWO(mul64hi, long, mul_hi(x, y)) TWO(umul64hi, ulong, mul_hi(x, y))
TWO(hadd, int, hadd(x, y)) TWO(uhadd, uint, hadd(x, y)) TWO(rhadd, int, rhadd(x, y)) TWO(urhadd, uint, rhadd(x, y))

// Unlike OpenCL's, these say what becomes of the upper bits.
TWO(mul24, uint, (uint)((int)(x << 8) >> 8) * ((int)(y << 8) >> 8))
TWO(umul24, uint, (x & 0xffffff) * (y & 0xffffff))

UNMANGLED uint __nv_sad(int x, int y, uint sum) { return sum + (x > y ? (uint)x - y : (uint)y - x); }
UNMANGLED uint __nv_usad(uint x, uint y, uint sum) { return sum + (x > y ? x - y : y - x); }
// The fourth bit of a selector would have the instruction spread a sign.
UNMANGLED int __nv_byte_perm(int x, int y, int selectors) { return __nvvm_prmt(x, y, selectors & 0x7777); }

ONE(int, float_as_int, float, as_int(x)) ONE(float, int_as_float, int, as_float(x))
ONE(uint, float_as_uint, float, as_uint(x)) ONE(float, uint_as_float, uint, as_float(x))
ONE(long, double_as_longlong, double, as_long(x)) ONE(double, longlong_as_double, long, as_double(x))
ONE(int, double2loint, double, as_long(x)) ONE(int, double2hiint, double, as_long(x) >> 32)
UNMANGLED double __nv_hiloint2double(uint high, uint low) { return as_double((ulong)high << 32 | low); }
