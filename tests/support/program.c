#include "support/program.h"

#include "base/csv_reader.h"

#include <check.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void ran_clear(Ran *ran) {
  g_clear_pointer(&ran->out, g_free);
  g_clear_pointer(&ran->err, g_free);
}

static Ran run_line(const char *folder, const char *line) {
  g_autofree char *build = g_path_get_dirname(DMATILE_PROGRAM);
  g_autofree char *path = g_strconcat(build, ":", g_getenv("PATH"), NULL);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
  const char *words[] = {"bash", "-c", line, NULL};
  Ran ran = {0};
  int status = 0;
  ck_assert(g_spawn_sync(folder, (char **)words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &ran.out, &ran.err,
                         &status, NULL));
  ran.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return ran;
}

Ran program_run(const char *folder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return run_line(folder, line);
}

char *program_output(const char *folder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_auto(Ran) ran = run_line(folder, line);
  ck_assert_msg(ran.status == 0, "`%.500s` exited with %d: %.2000s", line, ran.status, ran.err);
  return g_steal_pointer(&ran.out);
}

void assert_prints(const char *folder, const char *command, const char *expected) {
  g_autofree char *output = program_output(folder, "set -eo pipefail; %s", command);
  ck_assert_str_eq(output, expected);
}

void program_assert_fails(const Ran *ran, int status, const char *message, const char *file, int line) {
  ck_assert_msg(ran->status == status && strstr(ran->err, message) != NULL,
                "%s:%d: expected status %d and \"%s\", but got %d and: %.2000s", file, line, status, message,
                ran->status, ran->err);
}

static CsvReader *open_text(const char *csv) {
  const int descriptor = memfd_create("csv", 0);
  ck_assert_int_eq(write(descriptor, csv, strlen(csv)), strlen(csv));
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
  CsvReader *reader = csv_reader_open(path, 0, NULL);
  close(descriptor);
  ck_assert_msg(reader != NULL, "not CSV: %.2000s", csv);
  return reader;
}

int csv_text_rows(const char *csv) {
  g_autoptr(CsvReader) reader = open_text(csv);
  g_autoptr(GError) error = NULL;
  int count = 0;
  for (CsvRow row; csv_reader_next(reader, &row, &error);) count++;
  ck_assert_msg(error == NULL, "%s", error->message);
  return count;
}

char *csv_text_cell(const char *csv, int row, const char *column) {
  g_autoptr(CsvReader) reader = open_text(csv);
  const int index = csv_reader_find(reader, column);
  ck_assert_msg(index >= 0, "no column %s in: %.2000s", column, csv);
  CsvRow cells;
  do ck_assert_msg(csv_reader_next(reader, &cells, NULL), "too few rows in: %.2000s", csv);
  while (row-- > 0);
  return g_strdup(cells.cells[index]);
}

void assert_csv_cell(const char *csv, int row, const char *column, const char *expected) {
  g_autofree char *cell = csv_text_cell(csv, row, column);
  ck_assert_msg(strcmp(cell, expected) == 0, "%s in row %d is '%s', not '%s'", column, row, cell, expected);
}

double csv_text_number(const char *csv, int row, const char *column) {
  g_autofree char *cell = csv_text_cell(csv, row, column);
  char *end;
  const double number = g_ascii_strtod(cell, &end);
  ck_assert_msg(end != cell && *end == '\0', "%s in row %d is '%s', not a number", column, row, cell);
  return number;
}
