// Assembly that may jump passes through the passes that rewrite a union beside it.
// build: -march=sm_80
// build: -march=sm_80 -O0
// run: 7 0x01020304 -> 7 2 0x01020304
typedef struct { char a; int b; } Padded;
typedef union { Padded s; int word; } Either;
__attribute__((noinline)) int word_of(Either e) { return e.word; }
kernel void k(global int *in, global int *out) {
  __asm__ goto("" :::: done);
  out[0] = in[0];
done:
  out[1] = 2;
  Either e;
  e.word = in[1];
  out[2] = word_of(e);
}
