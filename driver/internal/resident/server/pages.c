// A child starts with none of its libraries' pages mapped, and faulting them in takes a fifth of a small job. It does
// inherit anonymous memory. So the server replaces each stretch of code or constants that jobs keep using by a copy in one huge page.

enum {
  PAGE = 4096, STRETCH = 2 << 20, MAX_STRETCHES = 512,
  // One job in so many counts what it has mapped. A copy is made once the faults have cost about as much as it will.
  SAMPLED = 4, WORTH_COPYING = 600,
};

// The list is shared with the children. A count that two of them lose does no harm.
static struct stretch { char *start; int protection, pages_used; bool is_copied; } *stretches;
static int stretch_count;

static int list_stretches(struct dl_phdr_info *library, size_t size, void *unused) {
  for (const struct program_header *s = library->segments; s < library->segments + library->count; s++) {
    if (s->type != PT_LOAD || s->flags & PF_W) continue;
    size_t start = library->base + s->address, end = start + s->size;
    for (start += -start % STRETCH; start + STRETCH <= end && stretch_count < MAX_STRETCHES; start += STRETCH)
      stretches[stretch_count++] = (struct stretch){(char *)start, PROT_READ | (s->flags & PF_X ? PROT_EXEC : 0)};
  }
  return 0;
}

static void find_stretches(void) {
  stretches = mmap(0, MAX_STRETCHES * sizeof *stretches, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (stretches != MAP_FAILED && getpagesize() == PAGE) dl_iterate_phdr(list_stretches, 0);
}

// A child calls this as it ends.
static void count_used_pages(void) {
  int map = open("/proc/self/pagemap", O_RDONLY);
  for (struct stretch *s = stretches; s < stretches + stretch_count; s++) {
    long entries[STRETCH / PAGE];
    if (s->is_copied || pread(map, entries, sizeof entries, (size_t)s->start / PAGE * sizeof *entries) != sizeof entries) continue;
    int present = 0;
    for (size_t i = 0; i < COUNT(entries); i++) present += entries[i] < 0; // the top bit
    s->pages_used += present;
  }
  close(map);
}

// It makes at most one copy, so that a job which comes meanwhile waits little, and reports whether it did.
static bool copy_used_stretch(void) {
  struct stretch *s = stretches;
  while (s < stretches + stretch_count && (s->is_copied || s->pages_used < WORTH_COPYING)) s++;
  if (s == stretches + stretch_count) return false;
  s->is_copied = true;
  char *room = mmap(0, 2 * STRETCH, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *copy = room + -(size_t)room % STRETCH;
  if (room == MAP_FAILED) return false;
  madvise(copy, STRETCH, MADV_HUGEPAGE);
  memcpy(copy, s->start, STRETCH);
  // A move that fails may already have unmapped its target.
  if (!mprotect(copy, STRETCH, s->protection) && mremap(copy, STRETCH, STRETCH, MREMAP_MAYMOVE | MREMAP_FIXED, s->start) == MAP_FAILED) _exit(0);
  munmap(room, 2 * STRETCH);
  return true;
}

// A job's fresh memory would also cost a fault for each page. This leaves the top of the heap just short of a run of huge ones.
static void prepare_heap(void) {
  enum { RESERVED = 64 << 20, LARGEST_IN_HEAP = 32 << 20, HEADERS = 64 };
  struct rlimit space, data;
  if (getrlimit(RLIMIT_AS, &space) || getrlimit(RLIMIT_DATA, &data) || (space.soft & data.soft) != RLIM_INFINITY) return;
  mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP), mallopt(M_TOP_PAD, RESERVED), mallopt(M_TRIM_THRESHOLD, 2 * RESERVED);
  char *filler = malloc(2 * STRETCH), *start = filler + PAGE;
  start += -(size_t)start % STRETCH;
  // Another allocator than glibc's has ways of its own.
  if (filler && realloc(filler, start - filler - HEADERS) == filler && start < (char *)sbrk(0)) madvise(start, (char *)sbrk(0) - start, MADV_HUGEPAGE);
}
