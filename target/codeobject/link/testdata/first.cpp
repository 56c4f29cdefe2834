#include "shared.h"

static int same_name[40];
int initialised = 5, zeroed[300];
EXPORTED int exported = 7;
EXPORTED WEAK int overridden = 1;
int *pointers[] = {&initialised, &same_name[3], &exported, &second_table[2]};
extern int *const fixed_pointers[] = {&zeroed[9], &overridden};
__attribute__((section("registry"), used)) static int entry = 11;
extern int __start_registry[], __stop_registry[];

__attribute__((noinline)) static int helper(int x) { return same_name[x & 31]++; }
EXPORTED WEAK int replaced(int x) { return x; }

KERNEL void first(int *p) {
  p[0] = helper(p[1]) + replaced(p[2]) + twice(p[3]) + *pointers[p[4]] + *fixed_pointers[p[5]] + exported;
  p[1] = "one string"[p[6]] + "another"[p[7]] + counter<int> + (__stop_registry - __start_registry);
}
