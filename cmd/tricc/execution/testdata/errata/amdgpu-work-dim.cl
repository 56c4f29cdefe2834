// releases: 22 23
// build: -mcpu=gfx942 --device-libs=libclc
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// items: 1 1
// run: -> 2
__attribute__((reqd_work_group_size(1, 1, 1))) kernel void k(global int *in, global int *out) { *out = get_work_dim(); }
