// The files that follow are for double.
#undef BY_TYPE
#define BY_TYPE(for_float, for_double) for_double
