// Each kernel runs as two groups of 128, with in[i] = i and one = 1. A comment that starts with a kernel's name is
// on the line of its fault, or of a call that leads there. Any other kernel must run to its end.
#include "helpers.h"

#define ARGUMENTS global int *out, global const int *in, local int *scratch, int one
#define G ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void after(ARGUMENTS) {
  out[G + one] = 1; // after: work-item 255: access out of bounds: it writes 4 bytes at offset 1024 of argument 0, which has 1024
}

kernel void before(ARGUMENTS) {
  out[G] = in[G - one]; // before: work-item 0: access out of bounds: it reads 4 bytes at offset -4 of argument 1, which has 1024
}

kernel void far_after(ARGUMENTS) {
  out[(uint)(G - one)] = 1; // far_after: work-item 0: .* at offset 17179869180 of argument 0
}

kernel void far_before(ARGUMENTS) {
  out[G] = in[G - (one << 30)]; // far_before: work-item 0: .* at offset -4294967296 of argument 1
}

kernel void nowhere(ARGUMENTS) {
  *(global int *)(size_t)(8 * one) = 1; // nowhere: work-item 0: .* at address 0x8, which is in no buffer
}

kernel void in_header(ARGUMENTS) {
  int i = G + one;
  out[G] = element(in, i); // in_header: calls
}

kernel void in_call(ARGUMENTS) {
  set(out, G + one); // in_call: calls
  out[0] = 2;
}

kernel void atomic_after(ARGUMENTS) {
  atomic_add(out + G + one, G); // atomic_after: work-item 255: .* writes 4 bytes at offset 1024 of argument 0
}

kernel void atomic_misaligned(ARGUMENTS) {
  atomic_add((global int *)((global char *)out + G + one), G); // atomic_misaligned: work-item 0: misaligned access: it writes 4 bytes at offset 1 of argument 0
}

constant int primes[4] = {2, 3, 5, 7};

kernel void constant_after(ARGUMENTS) {
  out[G] = primes[in[G]]; // constant_after: work-item 4: .* reads 4 bytes at offset 16 of constant variable primes, which has 16
}

kernel void local_after(ARGUMENTS) {
  local int tile[128];
  tile[L + one] = 1; // local_after: work-item 127: .* at offset 512 of (local variable tile|the block of local variables), which has 512
  SYNC;
  out[G] = tile[in[1]];
}

kernel void local_far_before(ARGUMENTS) {
  local int tile[128];
  tile[L - 10000 * one] = 1; // local_far_before: work-item 0: .* at offset -40000 of (local variable tile|the block of local variables)
  SYNC;
  out[G] = tile[in[1]];
}

kernel void local_argument(ARGUMENTS) {
  scratch[L - one] = 1; // local_argument: work-item 0: .* at offset -4 of argument 2, which has 512
}

kernel void private_after(ARGUMENTS) {
  int own[100];
  for (int i = 0; i < 100; i++) own[i] = in[i];
  out[G] = own[G + 1000 * one]; // private_after: work-item 0: access out of bounds: it reads 4 bytes .* private memory
}

kernel void unset_copied(ARGUMENTS) {
  if (L < 128 - one) scratch[L] = G;
  SYNC;
  out[G] = scratch[L ^ 1]; // unset_copied: work-item 126: read of uninitialised local memory: it reads 4 bytes at offset 508 of argument 2
}

kernel void unset_first(ARGUMENTS) {
  if (L < 128 - one) scratch[L] = G;
  SYNC;
  out[G ^ 1] = scratch[127 - L]; // unset_first: work-item 0: read of uninitialised .* offset 508 of
}

kernel void unset_between(ARGUMENTS) {
  scratch[L & ~one] = 1;
  SYNC;
  out[G] = scratch[L | one]; // unset_between: work-item 0: read of uninitialised .* offset 4 of
}

kernel void unset_in_later_group(ARGUMENTS) {
  local float tile[128];
  if (G != 130) tile[L] = G;
  SYNC;
  out[G] = fmax(tile[L ^ one], 1); // unset_in_later_group: work-item 131: read of uninitialised .* offset 8 of
}

kernel void unset_counter(ARGUMENTS) {
  atomic_add(scratch + L / 2, in[G]); // unset_counter: work-item 0: read of uninitialised .* offset 0 of argument 2
  SYNC;
  out[G] = scratch[L / 2];
}

kernel void unset_index(ARGUMENTS) {
  int i = scratch[L]; // unset_index: work-item 0: read of uninitialised
  out[i] = 1;
}

kernel void unset_after_harmless(ARGUMENTS) {
  int harmless = ((volatile local int *)scratch)[L];
  if (G == 200)
    out[G] = scratch[5]; // unset_after_harmless: work-item 200: read of uninitialised .* offset 20 of
}

kernel void missing_barrier(ARGUMENTS) {
  scratch[L] = G;
  out[G] = scratch[127 * one - L]; // missing_barrier: work-item 0: read of uninitialised .* offset 508 of
}

kernel void some_return(ARGUMENTS) {
  if (L >= 100 * one) return;
  SYNC; // some_return: work-item 0: a barrier that not all work-items reach: work-item 100 (has returned|does not reach it)
  out[G] = 1;
}

kernel void whole_waves_return(ARGUMENTS) {
  if (G < 64 * one) return;
  SYNC; // whole_waves_return: work-item 64: .* work-item 0 has returned
  out[G] = 1;
}

kernel void two_barriers(ARGUMENTS) {
  if (L < 64 * one) {
    out[G] = 1;
    SYNC; // two_barriers: work-item 0: .* work-item 64 waits at another, at .*faults.cl:\d+
    scratch[L] = 1;
  } else {
    scratch[L] = 2;
    SYNC;
    out[G] = 2;
  }
}

kernel void uneven_loop(ARGUMENTS) {
  for (int i = L; i < 200 * one; i += 128)
    SYNC; // uneven_loop: work-item 0: .* work-item 72 (has returned|does not reach it)
}

kernel void traps(ARGUMENTS) {
  if (G == 0) printf("so far %d\n", one);
  if (G == 200)
    __builtin_trap(); // traps: work-item 200: trap
}

kernel void hangs(ARGUMENTS) {
  if (G == 0) printf("so far %d\n", one);
  if (G == 3)
    while (((volatile global int *)out)[0] == 0) {} // hangs: work-item 3: stopped: it was still running
}

// The rest read what holds nothing, and are right.

kernel void reads_and_drops(ARGUMENTS) {
  if (L < 100 * one) scratch[L] = G;
  SYNC;
  int next = ((volatile local int *)scratch)[L];
  out[G] = L < 100 * one ? next : 0;
}

kernel void three_lanes(ARGUMENTS) {
  local float3 points[128];
  for (int i = 0; i < 3 * one; i++) ((local float *)&points[L])[i] = G;
  SYNC;
  if (G < 64) ((global float3 *)out)[G] = points[L ^ one];
}

typedef struct { char tag; float4 position; short count; } Particle;

kernel void copies_padding(ARGUMENTS) {
  local Particle particles[128];
  particles[L].tag = 1, particles[L].position = G, particles[L].count = 3;
  SYNC;
  if (G < 16) ((global Particle *)out)[G] = particles[L ^ one];
}

typedef struct { int key; long value; short mark; } Entry;

kernel void changes_padded(ARGUMENTS) {
  local Entry entries[128];
  if (L < 8 * one) entries[L].key = G, entries[L].value = L, entries[L].mark = 3;
  SYNC;
  if (G >= 8) return;
  Entry entry = entries[L ^ one];
  entry.key++, entry.mark = one;
  ((global Entry *)out)[G] = entry;
}

kernel void all_return(ARGUMENTS) {
  if (G >= 128 * one) return;
  SYNC;
  out[G] = 1;
}
