// What a child of the server does to become the process that its client would have started.

// Adds the fields of a process's status that say what it may do, and where its namespaces and root lead. It returns
// the length, or 0 if any is hidden. The names come from ../standing.go.
static size_t describe(int pid, char *text, size_t room) {
  static const char *const fields[] = {PRIVILEGES}, *const links[] = {PLACES};
  char path[64], status[8192];
  snprintf(path, sizeof path, "/proc/%d/status", pid);
  int file = open(path, O_RDONLY);
  long size = read(file, status, sizeof status - 1);
  close(file);
  if (size <= 0 || room < 2 * sizeof status) return 0;
  status[size] = 0;

  size_t length = 0;
  for (size_t i = 0; i < COUNT(fields); i++) {
    const char *line = strstr(status, fields[i]);
    if (!line) return 0;
    length += snprintf(text + length, room - length, "%.*s", (int)strcspn(line + 1, "\n") + 1, line);
  }
  for (size_t i = 0; i < COUNT(links); i++) {
    snprintf(path, sizeof path, "/proc/%d/%s", pid, links[i]);
    if ((size = readlink(path, text + length, room - length)) <= 0) return 0;
    length += size;
  }
  // The label of SELinux or AppArmor, if the system has one.
  snprintf(path, sizeof path, "/proc/%d/attr/current", pid);
  file = open(path, O_RDONLY);
  size = read(file, text + length, room - length);
  close(file);
  return size > 0 ? length + size : length;
}

struct standing { size_t length; char text[16384]; };

static void find_standing(int pid, struct standing *s) { s->length = describe(pid, s->text, sizeof s->text); }

// Anyone may connect, and a confined process must gain nothing by it. It returns the client's id, or 0.
static int admit(int client, const struct standing *own) {
  struct ucred peer;
  struct standing other;
  int size = sizeof peer;
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) || peer.uid != geteuid()) return 0;
  find_standing(peer.pid, &other);
  return other.length == own->length && !memcmp(other.text, own->text, own->length) ? peer.pid : 0;
}

struct command { int argc; char **argv, **envp; };

static char *next_word(char **at) {
  char *word = *at;
  *at += strlen(word) + 1;
  return word;
}

// Reads a count and so many words.
static char **next_list(char **at, int *count) {
  *count = atoi(next_word(at));
  char **list = malloc((*count + 1) * sizeof *list);
  for (int i = 0; i < *count; i++) list[i] = next_word(at);
  list[*count] = 0;
  return list;
}

// Gives each file its number, and closes all others. The connection moves out of their way, and stays open.
static bool renumber(int *files, char **numbers, int count, int *client) {
  int clear = atoi(numbers[count - 1]) + 1;
  if ((*client = fcntl(*client, F_DUPFD, clear)) < 0) return false;
  for (int i = 0; i < count; i++)
    if ((files[i] = fcntl(files[i], F_DUPFD, *client + 1)) < 0) return false;
  syscall(SYS_close_range, 0, *client - 1, 0);
  for (int i = 0; i < count; i++)
    if (dup2(files[i], atoi(numbers[i])) < 0) return false;
  return !syscall(SYS_close_range, *client + 1, ~0u, 0);
}

// Reads the request, and takes on its folder and files.
static bool receive(int *client, struct command *c) {
  static char text[MAX_REQUEST + 1];
  struct { struct cmsghdr header; int folder, files[MAX_FILES]; } passed = {0};
  struct iovec part = {text, MAX_REQUEST};
  struct msghdr message = {.parts = &part, .part_count = 1, .control = &passed, .control_length = sizeof passed};
  if (send(*client, "", 1, MSG_NOSIGNAL) != 1 || recvmsg(*client, &message, 0) <= 0 || message.flags) return false;

  int file_count, variable_count;
  char *at = text, **numbers = next_list(&at, &file_count);
  c->argv = next_list(&at, &c->argc);
  c->envp = next_list(&at, &variable_count);
  return passed.header.length == sizeof passed.header + (1 + file_count) * sizeof(int) && !fchdir(passed.folder) &&
         renumber(passed.files, numbers, file_count, client);
}

// It returns only if all is as it would be in a process of the client's.
static struct command become_job(int client, int server, const struct standing *own) {
  struct command c;
  cpu_set_t cores;
  int peer = admit(client, own), moved = client;
  if (!peer || prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != server || setpgid(0, 0) || sched_getaffinity(peer, sizeof cores, &cores) ||
      sched_setaffinity(0, sizeof cores, &cores) || !receive(&moved, &c)) {
    // The client then gets no status, and starts an ordinary process.
    shutdown(moved < 0 ? client : moved, SHUT_RDWR);
    _exit(1);
  }
  close(moved);
  environ = c.envp;
  return c;
}
