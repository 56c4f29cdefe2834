// The first is for the system and ordered; tricc's own is for the device.
// build: -march=sm_80
// run: 5 12 -> 5 12 7
// shows: atom[.\w]*\.sys[.\w]*\.add
// shows: (membar|fence\.sc)\.sys
// shows: atom(\.relaxed\.gpu)?(\.global)?\.exch
#include <tricc/kernel.h>
__attribute__((device_kernel)) void k(int *in, int *out) {
  out[0] = __sync_fetch_and_add(in, 2);
  out[1] = atomic_xchg(in + 1, 3);
  out[2] = in[0];
}
