#include <ease.h>

int ease_rounds(float time, private float *rest) {
  float rounds;
  *rest = fract(time, &rounds);
  return (int)rounds;
}

float ease_tick(global float *clocks) {
  uint item = get_global_id(0);
  return clocks[item] += ease_step(item);
}
