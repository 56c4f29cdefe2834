// A machine may have no headers for its own C library. This declares what the server uses, as glibc has it on x86-64 and AArch64.

typedef unsigned long size_t;
typedef _Bool bool;
enum { false, true };
#define COUNT(array) (sizeof(array) / sizeof *(array))

struct pollfd { int fd; short events, revents; };
struct iovec { void *base; size_t length; };
struct msghdr { void *name; int name_length; struct iovec *parts; size_t part_count; void *control; size_t control_length; int flags; };
struct cmsghdr { size_t length; int level, type; };
struct ucred { int pid, uid, gid; };
struct rlimit { size_t soft, hard; };
struct timeval { long seconds, microseconds; };
struct rusage { struct timeval user, system; long counts[14]; };
struct program_header { unsigned type, flags; size_t offset, address, physical_address, file_size, size, alignment; };
struct dl_phdr_info { size_t base; const char *name; const struct program_header *segments; unsigned short count; };
typedef struct { unsigned long bits[16]; } sigset_t, cpu_set_t;

enum {
  F_DUPFD = 0, MSG_NOSIGNAL = 0x4000, O_RDONLY = 0, POLLIN = 1, POLLRDHUP = 0x2000, PR_SET_PDEATHSIG = 1, SHUT_RDWR = 2, SIGKILL = 9,
  SIGCHLD = 17, SIG_BLOCK = 0, SIG_SETMASK = 2, SOL_SOCKET = 1, SOMAXCONN = 4096, SO_PEERCRED = 17, SYS_close_range = 436, WNOHANG = 1,
  MADV_HUGEPAGE = 14, MAP_SHARED = 1, MAP_PRIVATE = 2, MAP_ANONYMOUS = 0x20, MREMAP_MAYMOVE = 1, MREMAP_FIXED = 2,
  PROT_READ = 1, PROT_WRITE = 2, PROT_EXEC = 4, PT_LOAD = 1, PF_X = 1, PF_W = 2,
  M_TRIM_THRESHOLD = -1, M_TOP_PAD = -2, M_MMAP_THRESHOLD = -3, RLIMIT_DATA = 2, RLIMIT_AS = 9,
};
#define RLIM_INFINITY (~0ul)
#define MAP_FAILED ((void *)-1)
#define RTLD_DEFAULT ((void *)0)
#define RTLD_NEXT ((void *)-1)

extern char **environ;
_Noreturn void _exit(int);
void *dlsym(void *, const char *), *malloc(size_t), *memcpy(void *, const void *, size_t), *mmap(void *, size_t, int, int, int, long),
    *mremap(void *, size_t, size_t, int, ...), *realloc(void *, size_t), *sbrk(long);
const char *gnu_get_libc_version(void);
char *getenv(const char *), *strsep(char **, const char *), *strstr(const char *, const char *);
size_t strlen(const char *), strcspn(const char *, const char *);
long pread(int, void *, size_t, long), read(int, void *, size_t), readlink(const char *, char *, size_t), recvmsg(int, struct msghdr *, int),
    send(int, const void *, size_t, int), syscall(long, ...);
int accept(int, void *, void *), atoi(const char *), chdir(const char *), close(int), dup2(int, int), fchdir(int), fcntl(int, int, ...), fork(void),
    geteuid(void), getpid(void), getppid(void), getsockopt(int, int, int, void *, int *), kill(int, int), listen(int, int),
    memcmp(const void *, const void *, size_t), open(const char *, int, ...), poll(struct pollfd *, size_t, int), prctl(int, ...),
    sched_getaffinity(int, size_t, cpu_set_t *), sched_setaffinity(int, size_t, cpu_set_t *), setpgid(int, int), shutdown(int, int),
    sigaddset(sigset_t *, int), signalfd(int, const sigset_t *, int), sigprocmask(int, const sigset_t *, sigset_t *),
    snprintf(char *, size_t, const char *, ...), wait4(int, int *, int, struct rusage *);
int dl_iterate_phdr(int (*)(struct dl_phdr_info *, size_t, void *), void *), fflush(void *), getpagesize(void), madvise(void *, size_t, int),
    getrlimit(int, struct rlimit *), mallopt(int, int), mprotect(void *, size_t, int), munmap(void *, size_t), on_exit(void (*)(int, void *), void *);
