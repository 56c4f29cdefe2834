#include <ease.h>

// Each light has a pace of its own.
float ease_step(uint item) { return (1 + item % 7) / 32.f; }

// Moves each light one tick along its fade, which it goes through twice.
kernel void fade(global const ease_move *fades, global float *clocks, global ease_state *lights) {
  size_t i = get_global_id(0);
  float rest;
  int rounds = ease_rounds(ease_tick(clocks), &rest);
  lights[i] = ease_at(fades[i], rounds < 2 ? rest : 1);
}
