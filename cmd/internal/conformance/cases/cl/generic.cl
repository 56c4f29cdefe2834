global uint global_cells[256];
global ulong global_initialised[3] = {11, 22, 0x300000000};

__attribute__((noinline)) static uint exchange(uint *cell, uint value) {
  uint old = *cell;
  *cell = value;
  return old;
}

static uint *choose(uint n, global uint *g, local uint *l, private uint *p) {
  return n % 3 == 0 ? (uint *)g : n % 3 == 1 ? (uint *)l : (uint *)p;
}

void test_pointers_to_each_space(uint a, uint b, global ulong *R, local uint *own) {
  uint mine = 1;
  global uint *shared = (global uint *)R;
  *own = 2, *shared = 3;
  R[1] = exchange(choose(a, shared, own, &mine), b);
  R[2] = *own, R[3] = mine;
}

void test_to_global_local_and_private(uint a, uint b, global ulong *R, local uint *own) {
  uint mine = 0, *p = choose(a, (global uint *)R, own, &mine);
  if (a % 3 == 0) *to_global(p) = b;
  if (a % 3 == 1) *to_local(p) = b;
  if (a % 3 == 2) *to_private(p) = b;
  R[1] = *p;
}

void test_casts_back(uint a, uint b, global ulong *R, local uint *own) {
  uint *l = own + (a & 3), *g = (global uint *)R + (b & 3);
  *(local uint *)l = a;
  *(global uint *)g = b;
  R[2] = own[a & 3], R[3] = l - (uint *)own;
}

void test_get_fence(uint a, uint b, global ulong *R, local uint *own) {
  R[0] = get_fence((uint *)own) & CLK_LOCAL_MEM_FENCE;
  R[1] = get_fence((ulong *)R) & CLK_GLOBAL_MEM_FENCE;
}

void test_null_pointers(uint a, uint b, global ulong *R, local uint *own) {
  local uint *l = a & 1 ? own : NULL;
  global ulong *g = b & 1 ? R : NULL;
  R[0] = l == NULL, R[1] = (ulong *)g == NULL;
}

void test_program_scope_variables(uint a, uint b, global ulong *R, local uint *own) {
  static global uint in_function[256];
  size_t i = get_global_id(0);
  R[0] = exchange(&global_cells[i], a) + exchange(&in_function[i], b);
  R[1] = global_cells[i] ^ in_function[i];
  R[2] = global_initialised[a % 3];
}

global ulong *global global_pointer = &global_initialised[1];
void test_program_scope_pointers(uint a, uint b, global ulong *R, local uint *own) { R[0] = global_pointer[(int)(b % 3) - 1]; }
