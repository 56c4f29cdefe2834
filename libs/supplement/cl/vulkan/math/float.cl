// The files that follow are for float.
#define BY_TYPE(for_float, for_double) for_float
