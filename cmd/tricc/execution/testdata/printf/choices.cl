typedef struct { int code; constant char *format; } Entry;
constant Entry entries[] = {{1, "first %d\n"}, {2, "second %x\n"}};
constant char rows[2][12] = {"row %d\n", "row %5d\n"};

void note(constant char *format, int v) { printf(format, v); }
void relay(constant char *format, int v) { note(format + 2, v + 1); }
void label(constant char *format, constant char *what) { printf(format, what, "!"); }
constant char *counted(int n) {
  switch (n) {
  case 0: return "none %d\n";
  case 1: return "one %d\n";
  }
  return "many %d\n";
}

kernel void choices(global const int *in) {
  note("a=%d\n", in[2]);
  note("b=%#x\n", in[2]);
  relay("--c=%d\n", in[2]);
  for (int i = 0; i < 2; i++) {
    int n = in[i];
    constant char *own[] = {"left %d\n", "right %d\n"}, *format = "unset %d\n";
    if (n)
      format = "set %d\n";
    printf(n ? "on %v2hld %s\n" : "off %v2hlx %s\n", (int2)(n, in[2]), "end");
    label("%s%s\n", n ? "yes" : "no");
    printf(format, n);
    printf(own[n], n);
    printf(entries[n].format, in[2]);
    printf(rows[n], in[2]);
    printf(counted(n + i), n);
  }
}
