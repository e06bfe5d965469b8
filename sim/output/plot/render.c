// gnuplot gets no arguments and no file names: the script is its standard input.
#include "output/plot/plot.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static GBytes *read_all(int descriptor) {
  GByteArray *bytes = g_byte_array_new();
  guint8 chunk[1 << 14];
  for (ssize_t length; (length = read(descriptor, chunk, sizeof chunk)) > 0;)
    g_byte_array_append(bytes, chunk, (guint)length);
  return g_byte_array_free_to_bytes(bytes);
}

static void report_failure(int messages, GError **error) {
  char text[512] = "";
  const off_t start = MAX(0, lseek(messages, 0, SEEK_END) - (off_t)sizeof text + 1);
  const bool spoke = pread(messages, text, sizeof text - 1, start) > 0;
  const char *last_line = strrchr(g_strchomp(text), '\n');
  error_format(error, ERROR_FAILURE, "gnuplot failed%s%s", spoke ? ": " : "",
               g_strchug(last_line != NULL ? (char *)last_line : text));
}

static GBytes *run_gnuplot(int script, int messages, GError **error) {
  // Without the user's start-up file, which could change the figure.
  static const char *const WORDS[] = {"gnuplot", "--default-settings", NULL};
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
  g_autoptr(GError) fault = NULL;
  GPid child = 0;
  int output = -1, status = 0;
  if (!g_spawn_async_with_pipes_and_fds(NULL, WORDS, (const char *const *)environment,
                                        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, script, -1,
                                        messages, NULL, NULL, 0, &child, NULL, &output, NULL, &fault)) {
    error_format(error, ERROR_FAILURE, "plots need gnuplot (on Debian or Ubuntu: apt install gnuplot-nox). %s",
                 fault->message);
    return NULL;
  }
  g_autoptr(GBytes) picture = read_all(output);
  close(output);
  if (waitpid(child, &status, 0) == child && status == 0 && g_bytes_get_size(picture) > 0)
    return g_steal_pointer(&picture);
  report_failure(messages, error);
  return NULL;
}

GBytes *plot_render(const char *script, GError **error) {
  const int input = memfd_create("script", MFD_CLOEXEC), messages = memfd_create("messages", MFD_CLOEXEC);
  const size_t length = strlen(script);
  GBytes *picture = NULL;
  errno = EFBIG; // what a short write means
  if (input >= 0 && messages >= 0 && pwrite(input, script, length, 0) == (ssize_t)length)
    picture = run_gnuplot(input, messages, error);
  else
    error_format(error, ERROR_FAILURE, "cannot write gnuplot's script: %s", g_strerror(errno));
  if (input >= 0) close(input);
  if (messages >= 0) close(messages);
  return picture;
}
