// Each work-item has WORDS words of each buffer. What the kernels compute does not depend on the size of a pointer.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define WORDS 32
#define GROUP 64
#define KERNEL(name) kernel void name(global uint *in, global uint *more, global uint *out, constant uint *fixed, local uint *scratch)
#define START \
  uint id = get_global_id(0), me = get_local_id(0), n = 0; \
  in += id * WORDS, more += id * WORDS, out += id * WORDS; \
  uint x = in[0], y = in[1], z = in[2]
#define PUT(value) (out[n++] = (value))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

static uint digest(const void *p, uint bytes) {
  uint sum = 0;
  for (const uchar *at = p, *end = at + bytes; at < end; at++) sum = sum * 31 + *at;
  return sum;
}

typedef struct __attribute__((packed)) { char c; uint u; ushort s; ulong l; float f; uchar4 v; double d; } Packed;
typedef union { uint u[8]; ushort s[16]; uchar b[32]; ulong l[4]; float4 f[2]; double d[4]; ushort3 t[4]; uchar16 w[2]; } Any;

static uint pun(Any *any, uint x, uint y) {
  any->b[x % 32] = y;
  any->s[y % 16] += x;
  any->l[x >> 30] ^= (ulong)x << 20 | y;
  any->f[y & 1] = any->f[x & 1].wzyx;
  any->d[x & 3] = any->d[y >> 30];
  any->t[y & 3].y = any->t[x & 3].z;
  any->w[x >> 31] += any->w[y >> 31].sfedcba9876543210;
  return any->u[x & 7] + any->b[y % 32] + (any->l[y & 3] >> 29);
}

static uint unaligned(Packed *p, uint x) {
  p->u += x, p->s ^= p->c, p->l += (ulong)p->u << 13, p->v = p->v.yzwx;
  p->f = as_float(as_uint(p->f) & 0x3fffffff), p->d = as_double(as_ulong(p->d) >> 2);
  return p->u + p->s + (p->l >> 17);
}

KERNEL(punning) {
  START;
  local Any shared[GROUP];
  Any own;
  for (int i = 0; i < 8; i++) own.u[i] = shared[me].u[i] = in[8 + i];
  PUT(pun(&own, x, y)), PUT(pun(shared + me, y, z)), PUT(pun((global Any *)more, z, x));
  PUT(unaligned((Packed *)(own.b + x % 2), y)), PUT(unaligned((local Packed *)(shared[me].b + y % 2), z));
  PUT(unaligned((global Packed *)((global char *)(more + 8) + z % 8), x));
  PUT(digest(&own, 32)), PUT(digest(shared + me, 32));
  local ushort2 marks[GROUP]; // where there is room, each short has a word
  marks[me] = (ushort2)(x, y);
  SYNC;
  PUT(((local ushort *)marks)[z % (2 * GROUP)]);
  vstore3(vload3(x % 5, (global ushort *)in), y % 3, (global ushort *)(more + 20));
  vstore8(vload8(0, in + y % 7), 0, out + 20 + x % 3);
  vstore4(vload4(0, own.b + x % 20), 0, (global uchar *)(more + 28) + y % 9);
}

// Neighbours write the bytes of one word.
KERNEL(neighbours) {
  START;
  local uchar bytes[GROUP * 3];
  local ushort shorts[GROUP];
  local uint words[GROUP];
  local uchar *sized = (local uchar *)scratch;
  for (int i = 0; i < 3; i++) bytes[i * GROUP + me] = x >> 8 * i;
  shorts[me] = y, sized[me] = z;
  ((local ushort *)words)[me] = x, ((local uchar *)words)[2 * GROUP + me] = y, ((local uchar *)words)[3 * GROUP + me] = z;
  SYNC;
  PUT(bytes[x % (GROUP * 3)]), PUT(shorts[y % GROUP]), PUT(words[z % GROUP]), PUT(scratch[x % (GROUP / 4)]), PUT(sized[y % GROUP]);
  ((global uchar *)(more - id * WORDS))[id] = x;
  uchar few[7] = {1, 2, 3}, many[600] = {0};
  few[x % 7] = y, many[x % 600] = y, many[(x + 1) % 600] = z;
  PUT(few[z % 7]), PUT(many[(x + z % 3) % 600]);
}

constant uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constant ushort squares[] = {0, 1, 4, 9, 16, 25, 36};
constant char *constant names[] = {"zero", "one", "two and more", 0};
typedef struct { char tag; constant uint *data; float4 v; long l; } Row;
constant Row rows[] = {{1, primes + 2, {1, 2, 3, 4}, -5}, {2, &primes[5], {5, 6, 7, 8}, 1L << 40}};

// These are too many to choose among.
static constant char *word(uint n) {
  switch (n % 11) {
  case 0: return "a"; case 1: return "bc"; case 2: return "def"; case 3: return "gh"; case 4: return "ijklm";
  case 5: return "n"; case 6: return "opq"; case 7: return "rs"; default: return n & 64 ? "tuv" : "w";
  }
}

static uint space(const void *p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }

KERNEL(choices) {
  START;
  local uint left[GROUP], right[GROUP];
  uint odd[4] = {x, y, z, 1}, even[4] = {z, y, x, 2};
  left[me] = x, right[me] = y, scratch[me] = z;
  SYNC;
  global uint *from = in + 4, *to = more;
  for (uint i = 0; i < x % 5; i++) {
    to[i] += from[i + 1];
    global uint *other = from;
    from = to, to = other + 1;
  }
  PUT((x & 1 ? left : y & 1 ? right : scratch)[z % GROUP]);
  (x & 2 ? odd : even)[y % 4] = 9;
  PUT(odd[z % 4] + even[x % 4]);
  PUT((x & 4 ? primes : fixed)[y % 8] + squares[z % 7]);
  SYNC;
  uint *any = x % 4 == 0 ? (uint *)odd + 1 : x % 4 == 1 ? (uint *)(left + me) : x % 4 == 2 ? (uint *)(more + 9) : 0;
  PUT(space(any)), PUT(any == 0), PUT(any == odd + y % 2), PUT(any == (uint *)left + me);
  if (any) *any += 5, ((uchar *)any)[y % 4] = z;
  if (any && to_local(any)) ++*to_local(any);
  PUT(odd[1]), PUT(left[me]);
  constant char *name = names[x % 4];
  uint sum = 0;
  while (name && *name) sum = sum * 7 + *name++;
  for (name = word(y); *name; name++) sum = sum * 7 + *name;
  PUT(sum), PUT(rows[y & 1].data[z % 3] + rows[x & 1].tag + (uint)rows[y & 1].v.z + (rows[z & 1].l >> 20));
}

__attribute__((noinline)) static uint through(uintptr_t address, uint i) { return ((uint *)address)[i]++; }

KERNEL(addresses) {
  START;
  uint own[12];
  uint count = 0;
  for (uint *p = own + 12; p > own + x % 4;) *--p = in[count++];
  for (global uint *p = in + y % 8; p >= in; p--) count += *p;
  for (uint *p = own; p != own + x % 4; p++) *p = 0;
  PUT(count), PUT(own + x % 12 - (own + y % 12)), PUT((global char *)(in + y % 9) - (global char *)in), PUT(in + x % 4 < in + y % 4);
  PUT((uintptr_t)((global char *)in + x % 16) & 3), PUT((uintptr_t)((char *)own + y % 16) % 4);
  PUT(*(global uint *)(((uintptr_t)in + x % 40 + 3) & ~(uintptr_t)3));
  PUT(*(global uint *)__builtin_align_down((global char *)in + y % 64, 8));
  scratch[me] = y;
  PUT(*(local uint *)((uintptr_t)scratch + 4 * me));
  PUT(through((uintptr_t)(uint *)own, x % 12)), PUT(through((uintptr_t)(uint *)more, y % 8)), PUT(through((uintptr_t)(uint *)scratch, me));
  PUT(digest(own, sizeof own) + scratch[me]);
}

typedef struct Node { struct Node *next; uint value; } Node;

KERNEL(stored) {
  START;
  local Node shared[GROUP];
  local uint *local where[GROUP];
  Node own[2], *nodes[] = {own, own + 1, shared + me, (global Node *)(more + 16), (global Node *)(more + 24)}, *head = 0;
  for (uint i = 0; i < 5; i++) {
    Node *node = nodes[(x + i) % 5];
    node->next = head, node->value = in[i], head = node;
  }
  for (Node *node = head; node; node = node->next) PUT(node->value + space(node));
  for (uint i = 16; i < 32; i++) more[i] = 0;
  // These lie outside their buffers until they are used.
  global uint *planes[] = {in - 5000, more - 5000, in + 3 - 5000};
  planes[x % 3][5000 + y % 8] ^= z;
  PUT(planes[y % 3] == planes[z % 3]);
  scratch[me] = x, where[me] = y & 1 ? scratch + me : &shared[me].value;
  SYNC;
  PUT(*where[z % GROUP]), PUT(through((uintptr_t)(uint *)in, 5));
}

typedef struct { float f; int i; short s[3]; char c; } Small;
typedef struct { uint first; uchar bytes[4]; } Pair;
typedef struct { Small parts[21]; } Large;

KERNEL(copies) {
  START;
  local uchar shared[GROUP * 40];
  local uchar *mine = shared + me * 40;
  uchar own[70];
  __builtin_memset(own, x, sizeof own);
  __builtin_memcpy(own + y % 9, (global char *)in + z % 7, x % 60);
  __builtin_memmove(own + x % 8, own + y % 8, z % 60);
  __builtin_memmove(own + 1, own, 19);
  __builtin_memset(mine, y, 40);
  __builtin_memcpy(mine + x % 5, own + 3, y % 35);
  __builtin_memmove(more + x % 4, more + y % 4, z % 50);
  __builtin_memmove(more + 16, more + 17, x % 8 * 4);
  __builtin_memset((global char *)(more + 26) + x % 4, z, y % 20);
  PUT(digest(own, sizeof own)), PUT(digest(mine, 40));
  Large a = {0}, b;
  a.parts[x % 21] = *(global Small *)(in + 4);
  b = a, b.parts[y % 21].s[z % 3] = x;
  __builtin_memcpy(out + 8, &b.parts[x % 21], 15), __builtin_memcpy(out + 16, &b.parts[y % 21], 15);
  Pair pair = ((global Pair *)in)[4];
  for (uint i = 0; i < x % 8; i++)
    if (in[i] & 1) pair = ((global Pair *)in)[i];
  pair.bytes[1] = z, ((global Pair *)out)[1] = pair, out[4] = pair.first + pair.bytes[2];
  __builtin_memcpy(out + 24, (constant char *)primes + x % 8, y % 24);
}

// This is long enough to stay a call, and has a variant for each kind of argument.
#define EIGHT(x) x x x x x x x x
__attribute__((noinline)) static uint bulky(uint *to, const uchar *from, uint count) {
  uint sum = 0;
  EIGHT(EIGHT(EIGHT(sum += 0; sum += 0; sum += 0;)))
  for (const uchar *end = from + count; from < end; from++) sum = sum * 33 + *from;
  if (to) to[sum % 2] += sum, to[-1] ^= count;
  return sum;
}

KERNEL(calls) {
  START;
  uint own[4] = {x, y, z, id}, other[3] = {z, y, x};
  scratch[me] = y;
  PUT(bulky(own + 1, (global uchar *)in + y % 5, x % 9)), PUT(bulky(own + 2, (global uchar *)in + 1, 7));
  PUT(bulky(more + 3, (uchar *)own, 16)), PUT(bulky(other + 1, (local uchar *)(scratch + me), 4));
  PUT(bulky(0, (uchar *)other + 3, 9)), PUT(bulky(x & 1 ? own + 1 : 0, (global uchar *)more, 20));
  PUT(bulky(y & 1 ? (uint *)(more + 9) : other + 1, z & 1 ? (uchar *)own : (uchar *)in, 11));
  uint *kept[2] = {own + 2, more + 20};
  PUT(bulky(kept[z >> 31], (uchar *)other, 12)), PUT(digest(own, 16)), PUT(digest(other, 12));
}

KERNEL(atomics) {
  START;
  local uint counts[4];
  local union { ulong l[2]; uint u[4]; uchar b[16]; } wide;
  local float sum;
  if (me < 4) counts[me] = 0, wide.u[me] = 0, scratch[me] = 0, sum = 0;
  SYNC;
  atomic_add(x & 1 ? counts + y % 4 : scratch + y % 4, z);
  atom_add(wide.l, (ulong)x << 7), atomic_xor(wide.u + 2, y);
  if (me < 4) wide.b[12 + me] = z;
  atomic_fetch_add_explicit((local atomic_float *)&sum, (float)(x % 64), memory_order_relaxed, memory_scope_work_group);
  SYNC;
  PUT(counts[me % 4]), PUT(scratch[me % 4]), PUT(wide.u[me % 4]), PUT(sum);
  SYNC;
  scratch[me] = y;
  atomic_uint *any = x & 1 ? (atomic_uint *)(scratch + me) : (atomic_uint *)more;
  PUT(atomic_fetch_max(any, z)), PUT(atomic_exchange(any, x));
  uint expected = x + y % 2;
  PUT(atomic_compare_exchange_strong(any, &expected, 7)), PUT(expected), PUT(atomic_load(any));
  atom_add((global ulong *)(in - id * WORDS + 30), (ulong)y << 9);
  PUT(__sync_fetch_and_sub((global uchar *)(more + 2) + x % 4, y));
  PUT(__sync_fetch_and_add((local ushort *)(scratch + me) + y % 2, z));
  PUT(__sync_val_compare_and_swap((global ushort *)(more + 3) + 1, (more[3] >> 16) + z % 2, x));
  *(volatile global uint *)(more + 1) += *(volatile local uint *)(scratch + me);
}
