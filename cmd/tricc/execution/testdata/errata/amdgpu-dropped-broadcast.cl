// build: -mcpu=gfx942 -cl-std=CL3.0
// releases: 22 23
// items: 2
// run: 0x1234 -> 0x1234 0x1234
kernel void k(global const short *restrict in, global int *restrict out) {
  int x;
  if (get_local_id(0) == 0) x = *(volatile global const short *)in;
  out[get_local_id(0)] = sub_group_broadcast(x, 0);
}
