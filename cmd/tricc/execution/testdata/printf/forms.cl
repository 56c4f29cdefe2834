#define TEXT constant char *
constant char *constant formats[] = {"%d?\n", "%d!\n"};

kernel void forms(global const int *i, global const double *x) {
#include "forms.h"
}

kernel void each(global int *status) {
  int id = get_global_id(0);
  if (id % 3)
    status[id] = printf("%s: %d\n", id % 2 ? "odd" : "even", id);
  else
    status[id] = printf(formats[1], id);
}
