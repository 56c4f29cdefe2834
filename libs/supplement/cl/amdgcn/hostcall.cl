// The printf of HIP, under the names that clang calls. The kernel passes packets to a thread of the
// host through two stacks in shared memory, and waits for each answer. The layouts are those of
// devhostcall.hpp and devhcmessages.hpp in ROCclr, and of amd_hsa_signal.h.

struct packet {
  atomic_ulong below; // On a stack.
  ulong lanes;
  uint service;
  atomic_uint pending; // The host clears it once it has answered.
};

struct signal {
  long kind;
  atomic_long value;
  global atomic_ulong *mailbox; // For a host that sleeps, else NULL.
  uint event;
};

// A packet's handle is its index, under a count of its uses that tells an old top of a stack from
// a new one. No handle is 0.
struct hostcall_buffer {
  global struct packet *packets;
  global ulong (*words)[64][8]; // By packet and lane.
  global struct signal *doorbell;
  atomic_ulong idle, submitted;
  ulong index_mask;
};

#define SHARED(op, ...) __opencl_atomic_##op(__VA_ARGS__, SCOPE_ALL_DEVICES)

HELPER global struct packet *packet_of(global struct hostcall_buffer *buffer, ulong handle) {
  return &buffer->packets[handle & buffer->index_mask];
}

// There is a packet for every wave that the GPU can hold, so the stack is never empty.
HELPER ulong take_idle_packet(global struct hostcall_buffer *buffer) {
  ulong top = SHARED(load, &buffer->idle, __ATOMIC_ACQUIRE);
  while (!SHARED(compare_exchange_strong, &buffer->idle, &top, SHARED(load, &packet_of(buffer, top)->below, __ATOMIC_RELAXED),
                 __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
    ;
  return top;
}

HELPER void stack_packet(global struct hostcall_buffer *buffer, global atomic_ulong *stack, ulong handle) {
  ulong top = SHARED(load, stack, __ATOMIC_RELAXED);
  do
    SHARED(store, &packet_of(buffer, handle)->below, top, __ATOMIC_RELAXED);
  while (!SHARED(compare_exchange_strong, stack, &top, handle, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
}

// The bits of an event that its interrupt carries.
#if defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__)
#define EVENT_MASK 0xff
#elif defined(__GFX10__)
#define EVENT_MASK 0x7fffff
#else
#define EVENT_MASK 0xffffff
#endif

HELPER void ring(global struct signal *doorbell) {
  const int interrupt = 1;
  SHARED(fetch_add, &doorbell->value, 1, __ATOMIC_RELEASE);
  if (doorbell->mailbox) {
    SHARED(store, doorbell->mailbox, doorbell->event, __ATOMIC_RELEASE);
    __builtin_amdgcn_s_sendmsg(interrupt, __builtin_amdgcn_readfirstlane(doorbell->event & EVENT_MASK));
  }
}

HELPER uint from_first_lane(uint x) { return __builtin_amdgcn_readfirstlane(x); }

// The lanes that call together share a packet, which the first of them handles. Inlined, its
// conditions could be merged with the caller's, and part the lanes.
static SLOW_PATH ulong call_host(global struct hostcall_buffer *buffer, ulong8 request) {
  const uint printf_service = 2;
  uint lane = lane_id();
  ulong lanes = __tricc_ballot(true);
  bool is_first = lane == from_first_lane(lane);

  uint2 taken = as_uint2(is_first ? take_idle_packet(buffer) : 0);
  ulong handle = as_ulong((uint2)(from_first_lane(taken.x), from_first_lane(taken.y)));
  global struct packet *packet = packet_of(buffer, handle);
  global ulong *words = buffer->words[handle & buffer->index_mask][lane];
  for (int i = 0; i < 8; i++)
    words[i] = request[i];
  fence(memory_order_release, SCOPE_ALL_DEVICES);
  __builtin_amdgcn_wave_barrier();

  if (is_first) {
    packet->lanes = lanes, packet->service = printf_service;
    SHARED(store, &packet->pending, 1, __ATOMIC_RELAXED);
    stack_packet(buffer, &buffer->submitted, handle);
    ring(buffer->doorbell);
  }
  __builtin_amdgcn_wave_barrier();
  while (from_first_lane(SHARED(load, &packet->pending, __ATOMIC_ACQUIRE)) & 1)
    __builtin_amdgcn_s_sleep(1);
  ulong answer = words[0];
  fence(memory_order_release, SCOPE_ALL_DEVICES);
  __builtin_amdgcn_wave_barrier();

  if (is_first) {
    ulong use = buffer->index_mask + 1;
    stack_packet(buffer, &buffer->idle, handle + use ?: use);
  }
  return answer;
}

// The first word of a request describes its part of a message. The host answers with the one for
// the next part, in which it has put the message's number.
enum { MESSAGE_BEGINS = 1, MESSAGE_ENDS = 2, MESSAGE_COUNT_UNIT = 32 };

ulong __ockl_printf_append_args(ulong message, uint count, ulong a, ulong b, ulong c, ulong d, ulong e, ulong f, ulong g, uint is_last) {
  message = (message & ~(7ul * MESSAGE_COUNT_UNIT)) | count * MESSAGE_COUNT_UNIT | (is_last ? MESSAGE_ENDS : 0);
  return call_host(HIDDEN->hostcall_buffer, (ulong8)(message, a, b, c, d, e, f, g));
}

ulong __ockl_printf_begin(ulong unused) {
  const ulong standard_output = 0;
  return __ockl_printf_append_args(MESSAGE_BEGINS, 1, standard_output, 0, 0, 0, 0, 0, 0, false);
}

// The length counts the NUL, and is 0 for a null pointer.
ulong __ockl_printf_append_string_n(ulong message, const char *s, ulong length, uint is_last) {
  return append_padded(message, s, length, length ? (length + 7) / 8 : 1, is_last);
}
