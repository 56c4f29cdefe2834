// build: -cl-std=CL2.0 -O0
// build: -cl-std=CL2.0 -O2
// build: -cl-std=CL2.0 -O2 -c -o k.o && k.o
// run: 1 -> 6 5 7
global int x = 5, y[] = {6, 7};
struct Entry { char tag; global int *value; };

kernel void k(global int *in, global int *out) {
  global int *table[] = {&x, y, y + 1};
  const struct Entry entries[] = {{1, y}, {2, &x}};
  out[0] = *table[*in], out[1] = *entries[*in].value, out[2] = *table[*in + 1];
}
