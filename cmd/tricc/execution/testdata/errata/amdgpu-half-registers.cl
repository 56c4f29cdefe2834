// build: -mcpu=gfx1100
// releases: 22 23
// run: 0x9b9bff00 0x361f3a9a -> 0x0b010002 0x021fa381
kernel void k(global const char8 *in, global char8 *out) {
  char8 x = in[get_global_id(0)] & (char8)(0, 0, 1, 14, 1, 3, -2, 0);
  *out = x | (x + (char8)(2, 0, -1, 1, -127, -95, -9, 2));
}
