#include <ease.h>

// Each arc of a bounce: when it ends, when it turns, and how far it is then from the start.
static constant float arcs[][3] = {
    {4 / 11.f, 0, 0}, {8 / 11.f, 6 / 11.f, 0.75f}, {10 / 11.f, 9 / 11.f, 0.9375f}, {1, 21 / 22.f, 0.984375f}};

static float bounce(float t) {
  int arc = 0;
  while (t > arcs[arc][0])
    arc++;
  return 7.5625f * pown(t - arcs[arc][1], 2) + arcs[arc][2];
}

static float progress(uchar curve, float t) {
  switch (curve) {
  case EASE_SMOOTH:
    return smoothstep(0.f, 1.f, t);
  case EASE_SINE:
    return (1 - cos(M_PI_F * t)) / 2;
  case EASE_EXPONENTIAL:
    return (exp2(10 * t) - 1) / 1023;
  case EASE_BOUNCE:
    return bounce(t);
  }
  return t;
}

ease_state ease_at(ease_move move, float time) {
  float t = clamp(time, 0.f, 1.f);
  return (ease_state){mix(move.from, move.to, progress(move.curve, t)), convert_short_rte(100 * t), time >= 1};
}
