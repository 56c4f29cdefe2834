// The dispatch packet has the number of dimensions too, and the optimiser leaves that one alone.

#ifdef ERRATUM_AMDGPU_WORK_DIM
BUILTIN uint get_work_dim(void) { return ((constant ushort *)__builtin_amdgcn_dispatch_ptr())[1] & 3; }
#endif
