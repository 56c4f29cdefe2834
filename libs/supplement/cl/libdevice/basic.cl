// The libdevice functions that libclc calls.

UNMANGLED int __nv_isinff(float x) { return __builtin_isinf(x); }
UNMANGLED int __nv_isinfd(double x) { return __builtin_isinf(x); }
UNMANGLED float __nv_sqrtf(float x) { return __nvvm_sqrt_rn_f(x); }
UNMANGLED double __nv_sqrt(double x) { return __nvvm_sqrt_rn_d(x); }

UNMANGLED float __nv_rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
UNMANGLED double __nv_rsqrt(double x) { return 1 / __nv_sqrt(x); }

UNMANGLED float __nv_sinpif(float x) { return sine_of_half_turns(x); }
UNMANGLED double __nv_sinpi(double x) { return sine_of_half_turns(x); }

UNMANGLED float __nv_logf(float x) { return natural_log(x); }
UNMANGLED double __nv_log(double x) { return natural_log(x); }
