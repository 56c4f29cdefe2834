// What the stand-ins for CUDA and HIP share. They hand a launch to `tricc run`, which executes it on a simulator.
// $SIGNATURE has the kernel's argument types, as in "f32 f32[] u32"; a real runtime reads them from the module.
// Without it a launch only prints its shape. $TROUBLE names a way to go wrong, as in "crash in init".

#include <elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST = 16 };

// These tell whether to fail in a step, unless they crash or hang in it.
static bool is_trouble(const char *what, const char *step) {
  char text[64];
  snprintf(text, sizeof text, "%s in %s", what, step);
  return getenv("TROUBLE") && strcmp(getenv("TROUBLE"), text) == 0;
}

static bool fails_in(const char *step) {
  if (is_trouble("crash", step))
    fputs("the stand-in gives up\n", stderr), abort();
  while (is_trouble("hang", step))
    pause();
  return is_trouble("error", step);
}

// A variable has a word for each GPU.
static const char *word_of(const char *variable, int index) {
  char *word = strtok(strdup(getenv(variable) ? getenv(variable) : ""), " ");
  while (word && index-- > 0)
    word = strtok(NULL, " ");
  return word;
}

static int count_of(const char *variable) {
  int count = 0;
  while (word_of(variable, count))
    count++;
  return count;
}

// The device's clock, in milliseconds. The first launch takes 1.5, and each later one 1 more.
static float now;
static int launches;

static struct buffer {
  void *bytes;
  size_t size;
} buffers[MOST];
static int buffer_count, objects; // The second counts all that is yet to be released.

static void *allocate(size_t size) {
  objects++;
  buffers[buffer_count] = (struct buffer){memset(malloc(size), 0xa5, size), size};
  return buffers[buffer_count++].bytes;
}

static struct buffer *buffer_at(const void *address) {
  for (int i = 0; i < buffer_count; i++)
    if (buffers[i].bytes == address)
      return &buffers[i];
  return NULL;
}

static bool release(const void *address) {
  struct buffer *b = buffer_at(address);
  return b && (*b = buffers[--buffer_count], objects--, true);
}

static bool copy(void *to, const void *from, size_t size, const void *on_device) {
  const struct buffer *b = buffer_at(on_device);
  return b && size <= b->size && memcpy(to, from, size);
}

static bool save(const char *name, const void *bytes, size_t size) {
  FILE *file = fopen(name, "wb");
  return file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0;
}

// Neither runtime is told an image's size: PTX ends with a NUL, and ELF with its table of sections.
static bool load(const void *image) {
  const Elf64_Ehdr *header = image;
  if (fails_in("load"))
    return false;
  bool is_elf = memcmp(image, ELFMAG, SELFMAG) == 0;
  return save("loaded", image, is_elf ? header->e_shoff + header->e_shnum * header->e_shentsize : strlen(image));
}

static bool launch(const char *kernel, const unsigned groups[3], const unsigned size[3], unsigned shared, void **arguments) {
  now += 1.5f + launches++;
  if (!getenv("SIGNATURE")) {
    printf("%s: %u,%u,%u groups of %u,%u,%u with %u bytes\n", kernel, groups[0], groups[1], groups[2], size[0], size[1], size[2], shared);
    return true;
  }
  char command[2048], name[32], *end = command;
  struct buffer *passed[MOST] = {0};
  end += sprintf(end, "tricc run loaded --device simulator --quiet >/dev/null --kernel %s --shared %u --global %u,%u,%u --local %u,%u,%u", kernel, shared,
                 groups[0] * size[0], groups[1] * size[1], groups[2] * size[2], size[0], size[1], size[2]);
  int count = 0;
  for (char *type = strtok(strdup(getenv("SIGNATURE")), " "); type; type = strtok(NULL, " "), count++) {
    sprintf(name, "argument%d", count);
    if (strcmp(type, "f32") == 0)
      end += sprintf(end, " --arg f32=%.9g", *(float *)arguments[count]);
    else if (strcmp(type, "u32") == 0)
      end += sprintf(end, " --arg u32=%u", *(unsigned *)arguments[count]);
    else if ((passed[count] = buffer_at(*(void **)arguments[count])) && save(name, passed[count]->bytes, passed[count]->size))
      end += sprintf(end, " --arg '%s=@%s' --save %d=%s.after", type, name, count, name);
    else
      return false;
  }
  if (system(command) != 0)
    return false;
  for (int i = 0; i < count; i++) {
    char after[32];
    sprintf(after, "argument%d.after", i);
    FILE *file = passed[i] ? fopen(after, "rb") : NULL;
    if (passed[i] && (!file || fread(passed[i]->bytes, 1, passed[i]->size, file) != passed[i]->size || fclose(file)))
      return false;
  }
  return true;
}
