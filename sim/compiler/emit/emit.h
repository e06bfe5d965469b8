// Writes a program's schedule as C99.
#pragma once

#include "base/error.h"
#include "scenario/program.h"

// The code, which defines dmatile_run, and is for just one source file if `is_static`. The caller frees it. NULL if the
// program cannot run, or has a feature that cannot be written.
char *emit_program(const Program *program, bool is_static, GError **error);

// A statement that calls dmatile_run with the variables that have the program's own names. Its lines after the first
// start with `indent`. The caller frees it.
char *emit_call(const Program *program, const char *indent, GError **error);
