// Easing curves, for animating on the device.

#ifndef EASE_H
#define EASE_H

enum { EASE_LINEAR, EASE_SMOOTH, EASE_SINE, EASE_EXPONENTIAL, EASE_BOUNCE, EASE_CURVES };

// A move from one value to another, which takes the times from 0 to 1.
typedef struct {
  uchar curve;
  float from, to;
} ease_move;

// Where a move is at some time, and how much of it is done.
typedef struct {
  float value;
  short percent;
  uchar finished;
} ease_state;

ease_state ease_at(ease_move move, float time);

// Splits a time into whole rounds, which it returns, and the rest of one.
int ease_rounds(float time, private float *rest);

// Advances this work-item's clock, and returns its time.
float ease_tick(global float *clocks);

// The application defines this: by how much a tick advances the clock of a work-item.
float ease_step(uint item);

#endif
