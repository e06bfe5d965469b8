// Runs the dmatile program as a user would.
#pragma once

#include <glib.h>

typedef struct {
  int status; // 128 + the signal if one ended it
  char *out, *err;
} Ran;

void ran_clear(Ran *ran);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ran, ran_clear)

// Runs a bash command line in `folder` (NULL: the project's root), with `dmatile` on the PATH:
//   g_auto(Ran) ran = program_run(folder, "dmatile run %s --format csv >/dev/full", name);
Ran program_run(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same, but asserts that it succeeds, and returns its standard output.
char *program_output(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Asserts that every part of the command succeeds, and what it prints.
void assert_prints(const char *folder, const char *command, const char *expected);

// Asserts the exit status, and that standard error holds `message`.
#define assert_fails(ran, status, message) program_assert_fails(&(ran), status, message, __FILE__, __LINE__)
void program_assert_fails(const Ran *ran, int status, const char *message, const char *file, int line);

// Reading CSV output: rows count from 0 below the header, and a missing row or column fails the test.
int csv_text_rows(const char *csv);
char *csv_text_cell(const char *csv, int row, const char *column);
double csv_text_number(const char *csv, int row, const char *column);
void assert_csv_cell(const char *csv, int row, const char *column, const char *expected);
