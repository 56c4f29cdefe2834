// The functions of libdevice that are one instruction of PTX. They are assembly, since LLVM takes
// NVIDIA's built-ins for plain arithmetic, which it fuses, and whose overflow it leaves undefined.

#define REGISTER_ushort "h"
#define REGISTER_int "r"
#define REGISTER_uint "r"
#define REGISTER_long "l"
#define REGISTER_ulong "l"
#define REGISTER_float "f"
#define REGISTER_double "d"

#define INSTRUCTION(R, text, ...) \
  R result;                       \
  __asm(text : "=" REGISTER_##R(result) : __VA_ARGS__); \
  return result;
#define OF_ONE(R, name, T, op) \
  UNMANGLED R __nv_##name(T x) { INSTRUCTION(R, op " %0, %1;", REGISTER_##T(x)) }
#define OF_TWO(name, T, op) \
  UNMANGLED T __nv_##name(T x, T y) { INSTRUCTION(T, op " %0, %1, %2;", REGISTER_##T(x), REGISTER_##T(y)) }
#define OF_THREE(name, T, op) \
  UNMANGLED T __nv_##name(T x, T y, T z) { INSTRUCTION(T, op " %0, %1, %2, %3;", REGISTER_##T(x), REGISTER_##T(y), REGISTER_##T(z)) }

// `end` is that of the names, and `mode` and `type` are as in PTX.
#define ARITHMETIC(T, t, type, end, mode)                                                           \
  OF_TWO(t##add##end, T, "add" mode type) OF_TWO(t##sub##end, T, "sub" mode type)                   \
  OF_TWO(t##mul##end, T, "mul" mode type) OF_TWO(t##div##end, T, "div" mode type)                   \
  OF_ONE(T, t##rcp##end, T, "rcp" mode type) OF_ONE(T, t##sqrt##end, T, "sqrt" mode type)           \
  OF_ONE(int, T##2int##end, T, "cvt" mode "i.s32" type) OF_ONE(uint, T##2uint##end, T, "cvt" mode "i.u32" type) \
  OF_ONE(long, T##2ll##end, T, "cvt" mode "i.s64" type) OF_ONE(ulong, T##2ull##end, T, "cvt" mode "i.u64" type) \
  OF_ONE(T, ll2##T##end, long, "cvt" mode type ".s64") OF_ONE(T, ull2##T##end, ulong, "cvt" mode type ".u64")
#define ROUNDED(end, mode)                                                                          \
  ARITHMETIC(float, f, ".f32", end, mode) ARITHMETIC(double, d, ".f64", end, mode)                  \
  OF_THREE(fmaf##end, float, "fma" mode ".f32") OF_THREE(fmaf_ieee##end, float, "fma" mode ".f32")  \
  OF_THREE(fma##end, double, "fma" mode ".f64") OF_ONE(float, double2float##end, double, "cvt" mode ".f32.f64") \
  OF_ONE(float, int2float##end, int, "cvt" mode ".f32.s32") OF_ONE(float, uint2float##end, uint, "cvt" mode ".f32.u32")
ROUNDED(_rn, ".rn") ROUNDED(_rz, ".rz") ROUNDED(_ru, ".rp") ROUNDED(_rd, ".rm")

OF_ONE(ushort, float2half_rn, float, "cvt.rn.f16.f32")
OF_ONE(float, half2float, ushort, "cvt.f32.f16")
OF_ONE(float, saturatef, float, "cvt.sat.f32.f32")
OF_ONE(double, rcp64h, double, "rcp.approx.ftz.f64")

UNMANGLED double __nv_int2double_rn(int x) { return x; }
UNMANGLED double __nv_uint2double_rn(uint x) { return x; }
UNMANGLED float __nv_frsqrt_rn(float x) { return __nv_drcp_rn(__nv_dsqrt_rn(x)); }
UNMANGLED long __nv_llrintf(float x) { return __nv_float2ll_rn(x); }
UNMANGLED long __nv_llrint(double x) { return __nv_double2ll_rn(x); }
UNMANGLED long __nv_llroundf(float x) { return __nv_float2ll_rz(round(x)); }
UNMANGLED long __nv_llround(double x) { return __nv_double2ll_rz(round(x)); }
