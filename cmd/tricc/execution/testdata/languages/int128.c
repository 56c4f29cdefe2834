#include <tricc/kernel.h>

#ifdef __SPIRV__
#define __int128 _BitInt(128)
#endif
typedef unsigned __int128 U;
typedef __int128 S;
struct __attribute__((aligned(16))) result { U integers[6]; double doubles[2]; float floats[2]; };

__attribute__((device_kernel)) void k(const U *in, struct result *out) {
  size_t i = get_global_id(0);
  U x = in[2 * i], y = in[2 * i + 1];
  out[i] = (struct result){
      {x / y, x % y, (S)x / (S)y, (S)x % (S)y, (U)((double)x * 0.75), (S)((float)(S)x * 0.75f)},
      {x, (S)x},
      {x, (S)x},
  };
}
