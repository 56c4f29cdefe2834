typedef struct { char tag; long wide; short pair[2]; } record;
typedef struct { record records[2]; int3 position; uchar flag; } outer;
typedef struct __attribute__((packed)) { uchar first; uint unaligned; ushort last; } squeezed;

__attribute__((noinline)) static record make_record(uint a, uint b) {
  return (record){a, upsample(a, b), {b, b >> 16}};
}

__attribute__((noinline)) static ulong spoil_copy(record r, uint n) {
  r.pair[n & 1] = 9;
  return (ulong)r.wide + r.tag + r.pair[0] * 3 + r.pair[1];
}

void test_structs_by_value(uint a, uint b, global ulong *R, local uint *own) {
  record r = make_record(a, b);
  R[0] = spoil_copy(r, a);
  R[1] = r.pair[0], R[2] = r.pair[1];
}

void test_struct_copies(uint a, uint b, global ulong *R, local uint *own) {
  outer o = {0}, copy;
  o.records[a & 1] = make_record(b, a);
  o.position.y = b;
  copy = o;
  o.records[0].wide = 1;
  R[0] = copy.records[b & 1].wide, R[1] = copy.records[0].tag, R[2] = copy.position.y, R[3] = copy.flag + o.records[0].wide;
}

void test_copies_between_spaces(uint a, uint b, global ulong *R, local uint *own) {
  typedef struct { uint words[4]; } block;
  block first = {{a, b, a ^ b, 4}};
  *(local block *)own = first;
  own[a & 3]++;
  *(global block *)R = *(local block *)own;
}

void test_packed_structs(uint a, uint b, global ulong *R, local uint *own) {
  squeezed rows[3] = {{1, a, 2}, {3, b, 4}, {5, a + b, 6}};
  rows[b % 3].unaligned ^= 0x01020304;
  ((global squeezed *)R)[1] = rows[a % 3];
  R[3] = sizeof rows;
}

void test_unions(uint a, uint b, global ulong *R, local uint *own) {
  union { ulong whole; float2 floats; uchar bytes[8]; struct { ushort low, high; } parts; } u = {upsample(a, b)};
  u.bytes[a & 7] = b;
  R[0] = u.whole, R[1] = u.parts.high;
  u.floats.y = a & 255;
  R[2] = u.whole;
}

void test_private_arrays(uint a, uint b, global ulong *R, local uint *own) {
  ushort grid[3][5] = {{1, 2, 3, 4, 5}, {6}}, zeros[40] = {0};
  for (uint n = 0; n < 6; n++) grid[(a >> n) % 3][(b >> n) % 5] += n, zeros[(a + n * b) % 40]++;
  R[0] = grid[b % 3][a % 5], R[1] = grid[0][4], R[2] = zeros[a % 40];
}

void test_pointer_arithmetic(uint a, uint b, global ulong *R, local uint *own) {
  uint words[8] = {a, b, 3, 4, 5, 6, 7, 8};
  uint *p = words + (a & 7), *q = &words[7] - (b & 7);
  R[0] = p - q, R[1] = (p < q) + 2 * (p == q);
  for (; p != words; p--) *p += p[-1];
  R[2] = *q + ((uchar *)words)[b & 31];
  *(global ulong *)((uintptr_t)R + 24) = (uintptr_t)&own[3] - (uintptr_t)own;
}

void test_pointers_in_memory(uint a, uint b, global ulong *R, local uint *own) {
  struct node { struct node *next; global ulong *target; uint value; } nodes[3];
  for (uint n = 0; n < 3; n++) nodes[n] = (struct node){n < 2 ? &nodes[n + 1] : 0, R + (a + n) % 4, b + n};
  for (struct node *n = &nodes[b % 3]; n; n = n->next) *n->target = n->value;
}

// On AMD these pointers are narrower than in SPIR-V, 0 is a good address, and null is not 0.
void test_local_and_private_pointers_in_memory(uint a, uint b, global ulong *R, local uint *own) {
  uint first = a, second = b;
  struct view { local uint *shared; uint count; uint *kept; } views[4] = {0}, copy;
  views[a & 3] = (struct view){own, 5, &first};
  views[b & 3].kept = &second;
  copy = views[(a >> 2) & 3];
  own[0] = a ^ b;
  R[0] = copy.shared ? *copy.shared : 1;
  R[1] = copy.kept ? *copy.kept : 2;
  R[2] = copy.count + (copy.shared == own) + 2 * (views[b & 3].shared == 0);
  R[3] = *(local uint *)((size_t)(own + 1) - sizeof(uint));
}

// A cleared local pointer is null, also in a struct that is returned, and no variable's address is.
struct window { local uint *start; uint length; };
__attribute__((noinline)) struct window window_or_none(local uint *start, uint wanted) {
  struct window none[8] = {0}, some = {start, 4};
  return wanted ? some : none[wanted];
}

void test_null_local_pointers(uint a, uint b, global ulong *R, local uint *own) {
  struct window w = window_or_none(b & 1 ? own : 0, a & 1);
  own[1] = a;
  R[0] = w.start ? w.start[1] : 7;
  R[1] = (w.start == 0) + 2 * (w.start == own) + w.length;
  local uint *volatile kept = own;
  R[2] = kept != 0;
}

// One member of the union has data where the other has padding.
union padded { struct { uchar tag; ulong wide; } sparse; uint words[4]; };
__attribute__((noinline)) uint word_of(union padded u, uint i) { return u.words[i & 3]; }
__attribute__((noinline)) union padded words_from(uint a) { return (union padded){.words = {a, 3 * a, 5 * a, 7 * a}}; }

void test_union_with_padding_as_an_argument(uint a, uint b, global ulong *R, local uint *own) {
  R[0] = word_of((union padded){.words = {a, b, ~a, ~b}}, a);
}

void test_union_with_padding_as_a_result(uint a, uint b, global ulong *R, local uint *own) {
  union padded u = words_from(a);
  R[0] = u.words[b & 3];
}

// Here the padding is the fourth place of a vector of three.
union lanes { uint3 three; uint four[4]; };
struct labelled { ushort label; union lanes lanes[1]; };
__attribute__((noinline)) union lanes reversed(union lanes u) { return (union lanes){.four = {u.four[3], u.four[2], u.four[1], u.four[0]}}; }
__attribute__((noinline)) struct labelled relabelled(struct labelled s) {
  return (struct labelled){s.label + 1, {reversed(s.lanes[0])}};
}

void test_union_with_a_vector_of_three(uint a, uint b, global ulong *R, local uint *own) {
  struct labelled s = relabelled((struct labelled){a, {{.four = {a, b, ~a, ~b}}}});
  R[0] = s.label, R[1] = s.lanes[0].four[0], R[2] = s.lanes[0].four[3], R[3] = s.lanes[0].three.y;
}

struct __attribute__((packed)) tight { uint x; ushort y; };
__attribute__((noinline)) uint sum_of(struct tight t) { return t.x + t.y; }

void test_packed_argument_at_an_odd_address(uint a, uint b, global ulong *R, local uint *own) {
  struct { uchar first; struct tight items[2]; } s = {0, {{a, b}, {b, a}}};
  R[0] = sum_of(s.items[a & 1]);
}

// One pointer is used at several types, which a typed pointer cannot say without casts.
void test_pointers_of_mixed_type(uint a, uint b, global ulong *R, local uint *own) {
  global void *p = a & 1 ? (global void *)((global short *)R + 4) : (global void *)((global float4 *)R + 1);
  if (b & 1) *(global float *)p = a & 1023;
  else *(global uchar2 *)p = (uchar2)(a, b);
}

constant record constant_records[] = {{1, -5000000000L, {2, 3}}, {-4, 6, {7}}, {0}};
constant float3 constant_vectors[2] = {(float3)(1.5f, -2, 3), (float3)(4)};
constant char constant_text[] = "program scope";
constant union { uchar narrow; uint wide; } constant_unions[] = {{.wide = 0x01020304}, {.narrow = 9}};

void test_constants(uint a, uint b, global ulong *R, local uint *own) {
  record r = constant_records[a % 3];
  R[0] = r.wide + r.pair[b & 1];
  R[1] = as_uint(constant_vectors[b & 1].y);
  R[2] = constant_text[a % sizeof constant_text] + 256 * constant_unions[b & 1].narrow;
}

constant char *constant constant_pointers[] = {constant_text + 8, "literal", &constant_records[1].tag};
void test_constant_pointers(uint a, uint b, global ulong *R, local uint *own) { R[0] = *constant_pointers[a % 3]; }

void test_volatile_and_bool(uint a, uint b, global ulong *R, local uint *own) {
  volatile uint kept = a;
  bool flags[4] = {a & 1, b, !a, a < b};
  kept += flags[b & 3];
  *(volatile local uint *)own = kept;
  R[0] = *own, R[1] = flags[a & 3];
}
