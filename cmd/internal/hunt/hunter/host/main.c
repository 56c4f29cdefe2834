// Runs each program on the groups of rows that come on standard input. For each row it writes a byte that
// says whether the program is defined for it, and the results. What is undefined traps.
// With the argument "flush", a row is also undefined if it meets a denormal float or double.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <xmmintrin.h>

typedef void Kernel(const void *in, void *out);
extern Kernel *const kernels[];

static sigjmp_buf undefined;
static size_t item;

static void leave(int signal) { siglongjmp(undefined, signal); }

size_t host_item(void) { return item; }

// host_share keeps what the first item gives at each call, and hands it to the others.
static unsigned long shared[256], calls;
unsigned long host_share(unsigned long value) {
  if (item == 0)
    shared[calls] = value;
  return shared[calls++];
}

int main(int argc, char **argv) {
  // Only while results are flushed does an exact one that is denormal count as an underflow.
  const unsigned flushed = strcmp(argv[1], "flush") ? 0 : _MM_EXCEPT_DENORM | _MM_EXCEPT_UNDERFLOW;
  const unsigned mode = _MM_MASK_MASK | (flushed ? _MM_FLUSH_ZERO_ON : 0);
  struct sigaction action = {.sa_handler = leave, .sa_flags = SA_NODEFER};
  sigaction(SIGILL, &action, 0), sigaction(SIGTRAP, &action, 0), sigaction(SIGFPE, &action, 0);
  static _Alignas(ROW_BYTES) char in[GROUP_SIZE * ROW_BYTES], out[GROUP_SIZE * ROW_BYTES * 8];
  static struct { unsigned kernel, groups, bytes; } job;
  while (fread(&job, sizeof job, 1, stdin))
    for (; job.groups > 0 && fread(in, sizeof in, 1, stdin); job.groups--) {
      memset(out, UNWRITTEN, sizeof out);
      for (item = 0; item < GROUP_SIZE; item++) {
        calls = 0;
        _mm_setcsr(mode);
        if (sigsetjmp(undefined, 0))
          putchar(0);
        else
          kernels[job.kernel](in, out), putchar(!(_mm_getcsr() & flushed));
        fwrite(out + item * job.bytes, job.bytes, 1, stdout);
      }
    }
}
