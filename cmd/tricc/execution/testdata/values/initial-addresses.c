// build: -O0
// build: -O2
// build: -O2 -c -DHOLDERS -o holders.o $source && -O2 -DKERNEL $source holders.o
// build: -O2 -o k.spv && -march=sm_80 k.spv
// items: 4
// run: 1 -> 5 7 5 7 6 7 5
// run: 1 -> 5 7 5 7 6 7 7
#include <tricc/kernel.h>

struct Node { char tag; int *value; const struct Node *next; };
extern int x, y[2], *list[], *const fixed[], *const one;
extern const struct Node last, first;

#ifndef KERNEL
int *list[40] = {0, &x};
int *const fixed[] = {0, &y[1]};
int *const one = &x;
const struct Node last = {1, &y[1]}, first = {2, y, &last};
#endif

#ifndef HOLDERS
int x = 5, y[] = {6, 7};

__attribute__((device_kernel)) void k(const int *in, int *out) {
  if (get_global_id(0) != 2) return;
  int *own[] = {y, &x, y + 1};
  const struct Node *volatile node = &first;
  out[0] = *own[*in], out[1] = *fixed[*in], out[2] = *one, out[3] = *node->next->value, out[4] = *node->value, out[5] = *own[*in + 1];
  // The next launch must see this, and not the initial value again.
  out[6] = *list[*in];
  list[*in] = &y[1];
}
#endif
