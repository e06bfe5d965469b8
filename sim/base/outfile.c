#include "base/outfile.h"

#include "base/file_use.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct Outfile {
  char *name;           // for messages
  char *destination;    // past any links
  char *temporary;      // in the same folder, or NULL when writing directly
  bool temporary_named; // while it has no name, a killed process leaves no file behind
  FILE *stream;
};

static bool fail(const char *name, GError **error) {
  return error_set(error, ERROR_FAILURE, "cannot write %s: %s", name, g_strerror(errno));
}

static FILE *open_temporary(Outfile *file) {
  struct stat existing;
  const bool exists = stat(file->destination, &existing) == 0;
  if (exists && access(file->destination, W_OK) != 0) return NULL;
  g_autofree char *folder = g_path_get_dirname(file->destination);
  g_autofree char *unique = g_uuid_string_random();
  file->temporary = g_strconcat(folder, "/.dmatile-", unique, NULL);
  int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno == EOPNOTSUPP) { // NFS has no nameless files
    descriptor = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    file->temporary_named = descriptor >= 0;
  }
  if (descriptor < 0) return NULL;
  if (exists) fchmod(descriptor, existing.st_mode & 0777);
  return fdopen(descriptor, "w");
}

static FILE *open_directly(const char *path) {
  FILE *standard = outfile_standard_stream(path);
  return standard != NULL ? standard : fopen(path, "we");
}

Outfile *outfile_open(const char *path, GError **error) {
  if (!outfile_means_stdout(path) && !file_use_check_write(path, error)) return NULL;
  g_autoptr(Outfile) file = g_new0(Outfile, 1);
  file->name = g_strdup(outfile_means_stdout(path) ? "standard output" : path);
  file->destination = outfile_destination(path);
  file->stream = file->destination != NULL ? open_temporary(file) : open_directly(path);
  if (file->stream != NULL) return g_steal_pointer(&file);
  fail(file->name, error);
  return NULL;
}

FILE *outfile_stream(Outfile *file) { return file->stream; }

static bool close_stream(Outfile *file) {
  FILE *stream = g_steal_pointer(&file->stream);
  return stream == NULL || stream == stdout || stream == stderr || fclose(stream) == 0;
}

// A link cannot replace a file, so a nameless file first gets a temporary name and is then renamed.
static bool move_into_place(Outfile *file) {
  g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", fileno(file->stream));
  if (!file->temporary_named && linkat(AT_FDCWD, nameless, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
    return false;
  file->temporary_named = true;
  if (!close_stream(file) || g_rename(file->temporary, file->destination) != 0) return false;
  file->temporary_named = false;
  return true;
}

bool outfile_commit(Outfile *file, GError **error) {
  if (!outfile_flush(file->stream, file->name, error)) return false;
  return (file->temporary != NULL ? move_into_place(file) : close_stream(file)) || fail(file->name, error);
}

void outfile_free(Outfile *file) {
  if (file == NULL) return;
  close_stream(file);
  if (file->temporary_named) g_unlink(file->temporary);
  g_free(file->temporary);
  g_free(file->destination);
  g_free(file->name);
  g_free(file);
}

bool outfile_write(const char *path, const char *bytes, size_t length, GError **error) {
  g_autoptr(Outfile) file = outfile_open(path, error);
  if (file == NULL) return false;
  if (fwrite(bytes, 1, length, file->stream) != length) return fail(file->name, error);
  return outfile_commit(file, error);
}

bool outfile_flush(FILE *stream, const char *name, GError **error) {
  if (fflush(stream) != 0) return fail(name, error);
  if (!ferror(stream)) return true;
  // An earlier write failed, and errno may have changed since. So it is reported only if a write could set it.
  if (errno != ENOSPC && errno != EDQUOT && errno != EFBIG && errno != EPIPE && errno != EBADF) errno = EIO;
  return fail(name, error);
}
