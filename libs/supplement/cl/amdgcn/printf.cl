// The allocator behind printf. Each call becomes records of a format number
// and the arguments, and the ROCm OpenCL runtime prints the records after the kernel.

struct printf_buffer {
  uint used;     // Bytes of records so far.
  uint capacity; // Bytes that the runtime allows, counted here as including this header.
  char records[];
};

// Returns NULL when the buffer is full. `used` must never pass the last whole record,
// since the runtime reads up to it; hence no plain atomic addition.
global char *__printf_alloc(uint size) {
  global struct printf_buffer *buffer = HIDDEN->printf_buffer;
  uint start = relaxed_load(&buffer->used, memory_scope_device);
  while (sizeof *buffer + start + size <= buffer->capacity) {
    uint seen = relaxed_compare_exchange(&buffer->used, start, start + size, memory_scope_device);
    if (seen == start)
      return buffer->records + start;
    start = seen;
  }
  return NULL;
}
