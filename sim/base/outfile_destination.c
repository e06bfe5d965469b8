#include "base/outfile_destination.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_LINKS = 40 };

// Unlike realpath, this also follows a link to a file that does not exist yet.
static char *follow_links(const char *path) {
  char *current = g_strdup(path);
  for (int hops = 0; hops < MAX_LINKS; hops++) {
    g_autofree char *target = g_file_read_link(current, NULL);
    if (target == NULL) break;
    g_autofree char *folder = g_path_get_dirname(current);
    g_free(current);
    current = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
  }
  return current;
}

// /dev/stdout may lead to a regular file, which the shell has opened and perhaps appends to.
static FILE *standard_stream_to(const struct stat *file) {
  FILE *const streams[] = {stdout, stderr};
  for (size_t s = 0; s < G_N_ELEMENTS(streams); s++) {
    struct stat open;
    if (fstat(fileno(streams[s]), &open) == 0 && open.st_dev == file->st_dev && open.st_ino == file->st_ino)
      return streams[s];
  }
  return NULL;
}

bool outfile_means_stdout(const char *path) { return path == NULL || strcmp(path, "-") == 0; }

char *outfile_destination(const char *path) {
  if (outfile_means_stdout(path) || *path == '\0') return NULL;
  struct stat existing;
  const bool replaceable =
      stat(path, &existing) == 0 ? S_ISREG(existing.st_mode) && standard_stream_to(&existing) == NULL : errno == ENOENT;
  return replaceable ? follow_links(path) : NULL;
}

FILE *outfile_standard_stream(const char *path) {
  if (outfile_means_stdout(path)) return stdout;
  struct stat existing;
  return stat(path, &existing) == 0 ? standard_stream_to(&existing) : NULL;
}

bool outfile_names_stdout(const char *path) { return path != NULL && outfile_standard_stream(path) == stdout; }
