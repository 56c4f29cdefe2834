#include "shared.h"

static int same_name[3] = {1, 2, 3};
int second_table[4] = {4, 5, 6, 7};
EXPORTED int overridden = 2;
alignas(8192) int aligned[2] = {8, 9};
__attribute__((section("registry"), used)) static int entry = 12;

__attribute__((noinline)) static int helper(int x) { return same_name[x & 1]--; }
EXPORTED int replaced(int x) { return -x; }

KERNEL void second(int *p) { p[0] = helper(p[1]) + twice(p[2]) + "another"[p[3]] + counter<int>++ + aligned[p[4]]; }
