struct padded { char c; long l; short s; };                       // 24 bytes
struct tiny { char a; uchar b[2]; };                              // 3 bytes
struct __attribute__((packed)) packed { char c; int i; short s; }; // 7 bytes
struct nested { int3 v; struct padded rows[2]; ushort last; };    // 80 bytes
union either { long whole; uchar bytes[8]; };

__attribute__((noinline)) ulong sum_of_rows(struct nested n) { return (ulong)n.rows[0].l + n.rows[1].l; }
