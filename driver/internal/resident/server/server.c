// A fork server, preloaded into a stock tool. It takes over once the tool's libraries are loaded and initialised, and
// runs main in a child for each job. ../resident.go describes the protocol.

typedef int main_function(int, char **, char **);
static main_function *tool_main;

enum { MAX_JOBS = 1024 };

// Entry i of clients is that of jobs[i]. One that has hung up is watched no longer, and is kept as its complement.
static struct { struct pollfd listener, ended, clients[MAX_JOBS]; } watched;
static int jobs[MAX_JOBS], job_count;

static void report_ended_jobs(void) {
  char signals[1024];
  read(watched.ended.fd, signals, sizeof signals);
  int status, pid;
  struct rusage used;
  while ((pid = wait4(-1, &status, WNOHANG, &used)) > 0)
    for (int i = 0; i < job_count; i++) {
      if (jobs[i] != pid) continue;
      int client = watched.clients[i].fd < 0 ? ~watched.clients[i].fd : watched.clients[i].fd;
      long reply[] = {status, (used.user.seconds + used.system.seconds) * 1000000 + used.user.microseconds + used.system.microseconds};
      send(client, reply, sizeof reply, MSG_NOSIGNAL);
      close(client);
      job_count--;
      jobs[i] = jobs[job_count], watched.clients[i] = watched.clients[job_count];
    }
}

static void kill_abandoned_jobs(void) {
  for (int i = 0; i < job_count; i++)
    if (watched.clients[i].revents) {
      kill(-jobs[i], SIGKILL);
      watched.clients[i].fd = ~watched.clients[i].fd;
    }
}

// This runs after the exit handlers of the job itself, such as those that flush LLVM's streams. The rest would
// only take apart the thousands of options that were built before main, at a fault for each page.
static void leave(int status, void *is_sampled) {
  if (is_sampled) count_used_pages();
  fflush(0);
  _exit(status);
}

// Each job would call these functions, which do their work only once.
static void initialise(char *names) {
  for (char *name; (name = strsep(&names, " "));) {
    void (*function)(void) = dlsym(RTLD_DEFAULT, name);
    if (function) function();
  }
}

// It returns only in a child, with the tool's own status.
static int serve(int argc, char **argv, char **envp) {
  static struct standing own;
  sigset_t usual, ended = {0};
  int server = getpid();
  find_standing(server, &own);
  // Make and CI wait for the pipes that the starter has passed on. Listening again tells clients who serves them.
  if (!own.length || chdir("/") || syscall(SYS_close_range, LISTENER + 1, ~0u, 0) || listen(LISTENER, SOMAXCONN)) _exit(1);
  sigaddset(&ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &ended, &usual);
  watched.listener.fd = LISTENER;
  watched.ended = (struct pollfd){signalfd(-1, &ended, 0), POLLIN};
  if (watched.ended.fd < 0) _exit(1);
  find_stretches();
  bool is_llvm = dlsym(RTLD_DEFAULT, "_ZN4llvm4outsEv"); // any other tool may need all of its exit handlers
  initialise(getenv("INITIALISERS"));
  if (is_llvm) prepare_heap();

  for (size_t started = 0;;) {
    watched.listener.events = job_count < MAX_JOBS ? POLLIN : 0;
    while (!poll(&watched.listener, 2 + job_count, 0) && copy_used_stretch()) {}
    if (poll(&watched.listener, 2 + job_count, job_count ? -1 : IDLE_MILLISECONDS) <= 0) _exit(0);
    kill_abandoned_jobs();
    if (watched.ended.revents) report_ended_jobs();
    if (!watched.listener.revents) continue;

    int client = accept(LISTENER, 0, 0);
    if (client < 0) _exit(1);
    int pid = fork();
    started++;
    if (pid < 0) {
      close(client);
    } else if (pid > 0) {
      setpgid(pid, pid);
      watched.clients[job_count] = (struct pollfd){client, POLLRDHUP};
      jobs[job_count++] = pid;
    } else {
      struct command c = become_job(client, server, &own);
      sigprocmask(SIG_SETMASK, &usual, 0);
      if (is_llvm) on_exit(leave, started % SAMPLED ? 0 : &own);
      return tool_main(c.argc, c.argv, c.envp);
    }
  }
}

typedef int start_function(main_function *, int, char **, void *, void *, void *, void *);

__attribute__((visibility("default"))) int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini, void *unload, void *stack) {
  gnu_get_libc_version(); // so that no other C library loads this
  tool_main = main;
  return ((start_function *)dlsym(RTLD_NEXT, "__libc_start_main"))(serve, argc, argv, init, fini, unload, stack);
}
