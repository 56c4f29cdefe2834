// Unoptimised, ROCm's scans still hold the instructions of every other processor.
// build: -mcpu=gfx1100 -O0 -cl-std=CL2.0 --rocm-path=$tools/rocm
// releases: 22
// items: 4
// run: 1 20 300 4000 -> 1 21 321 4321
kernel void k(global int *in, global int *out) { out[get_local_id(0)] = sub_group_scan_inclusive_add(in[get_local_id(0)]); }
