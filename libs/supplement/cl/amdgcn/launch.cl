// The shape of a launch under HSA. Each dim is 0, 1 or 2.
// The layouts are those of LLVM's AMDGPUUsage; libclc reads Mesa's instead.

#if TRICC_CODE_OBJECT_VERSION < 4 || TRICC_CODE_OBJECT_VERSION > 6
#error "TRICC_CODE_OBJECT_VERSION must be 4, 5 or 6"
#endif

// Code that was compiled for no version in particular asks this.
constant int __oclc_ABI_version = 100 * TRICC_CODE_OBJECT_VERSION;

#define PICK(dim, name)                         \
  ((dim) == 0   ? __builtin_amdgcn_##name##_x() \
   : (dim) == 1 ? __builtin_amdgcn_##name##_y() \
                : __builtin_amdgcn_##name##_z())

HELPER uint local_id(uint dim) { return PICK(dim, workitem_id); }
HELPER uint group_id(uint dim) { return PICK(dim, workgroup_id); }

#define HIDDEN ((constant struct hidden_arguments *)__builtin_amdgcn_implicitarg_ptr())

#if TRICC_CODE_OBJECT_VERSION == 4

struct hidden_arguments {
  ulong global_offset[3];
  union {
    global void *printf_buffer, *hostcall_buffer;
  };
};

struct dispatch_packet {
  ushort header;
  ushort setup; // The low two bits count the dimensions.
  ushort group_size[3];
  ushort reserved;
  uint grid_size[3]; // In work-items.
};

#define PACKET ((constant struct dispatch_packet *)__builtin_amdgcn_dispatch_ptr())

HELPER uint work_dim(void) { return PACKET->setup & 3; }
HELPER uint enqueued_local_size(uint dim) { return PACKET->group_size[dim]; }
HELPER size_t global_size(uint dim) { return PACKET->grid_size[dim]; }

HELPER uint group_count(uint dim) {
  return (PACKET->grid_size[dim] - 1) / enqueued_local_size(dim) + 1;
}

HELPER uint local_size(uint dim) {
  uint full = enqueued_local_size(dim);
  uint left = PACKET->grid_size[dim] - group_id(dim) * full;
  return left < full ? left : full;
}

#else

struct hidden_arguments {
  uint full_groups[3];
  ushort group_size[3];
  ushort remainder[3]; // The size of the last group if it is not full, else 0.
  ulong reserved[2];
  ulong global_offset[3];
  ushort dimensions;
  global void *printf_buffer, *hostcall_buffer;
};

HELPER uint work_dim(void) { return HIDDEN->dimensions; }
HELPER uint enqueued_local_size(uint dim) { return HIDDEN->group_size[dim]; }

HELPER size_t global_size(uint dim) {
  return (size_t)HIDDEN->full_groups[dim] * HIDDEN->group_size[dim] + HIDDEN->remainder[dim];
}

HELPER uint group_count(uint dim) {
  return HIDDEN->full_groups[dim] + (HIDDEN->remainder[dim] != 0);
}

// LLVM knows this comparison, and folds it in a kernel whose groups are uniform.
HELPER uint local_size(uint dim) {
  ushort full = HIDDEN->group_size[dim], last = HIDDEN->remainder[dim];
  return group_id(dim) < HIDDEN->full_groups[dim] ? full : last;
}

#endif

HELPER size_t global_offset(uint dim) { return HIDDEN->global_offset[dim]; }
