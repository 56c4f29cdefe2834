// The work-item functions. A dimension out of range has size 1 and id 0.

HELPER size_t id_in_range(uint dim) {
  return (size_t)group_id(dim) * enqueued_local_size(dim) + local_id(dim);
}

HELPER uint local_linear_id(void) {
  return (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
}

HELPER uint local_linear_size(void) { return local_size(0) * local_size(1) * local_size(2); }

#ifndef ERRATUM_AMDGPU_WORK_DIM
BUILTIN uint get_work_dim(void) { return work_dim(); }
#endif
BUILTIN size_t get_global_size(uint dim) { return dim < 3 ? global_size(dim) : 1; }
BUILTIN size_t get_global_offset(uint dim) { return dim < 3 ? global_offset(dim) : 0; }
BUILTIN size_t get_global_id(uint dim) { return dim < 3 ? id_in_range(dim) + global_offset(dim) : 0; }
BUILTIN size_t get_local_size(uint dim) { return dim < 3 ? local_size(dim) : 1; }
BUILTIN size_t get_enqueued_local_size(uint dim) { return dim < 3 ? enqueued_local_size(dim) : 1; }
BUILTIN size_t get_local_id(uint dim) { return dim < 3 ? local_id(dim) : 0; }
BUILTIN size_t get_num_groups(uint dim) { return dim < 3 ? group_count(dim) : 1; }
BUILTIN size_t get_group_id(uint dim) { return dim < 3 ? group_id(dim) : 0; }
BUILTIN size_t get_local_linear_id(void) { return local_linear_id(); }

BUILTIN size_t get_global_linear_id(void) {
  return (id_in_range(2) * global_size(1) + id_in_range(1)) * global_size(0) + id_in_range(0);
}
