// The variables of a cycle keep their identities, and see each other's stores.
// build: -march=sm_80
// run: 3 -> 1 12 1
struct node { struct node *next; int value; };
extern struct node a;
static struct node b = {&a, 2};
struct node a = {&b, 1};
__attribute__((device_kernel)) void k(const int *in, int *out) {
  struct node *n = &a;
  for (int i = 0; i < in[0]; i++) n = n->next;
  b.value = 2;
  n->value += 10;
  out[0] = n == &b;
  out[1] = b.value;
  out[2] = n->next == &a;
}
