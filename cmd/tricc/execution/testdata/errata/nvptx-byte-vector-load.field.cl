// build: -march=sm_80 -O0
// releases: 19
// run: 0x04030201 0x08070605 0x0c0b0a09 0x100f0e0d 0x14131211 -> 0x05040302 0x09080706 0x0d0c0b0a 0x11100f0e
struct __attribute__((packed)) Tagged { char tag; uchar16 bytes; };
struct Tagged fetch(global const struct Tagged *from) { return *from; }
kernel void k(global const struct Tagged *in, global uchar16 *out) { *out = fetch(in).bytes; }
