// A C file with its marked region replaced by the emitted code.
#pragma once

#include "base/error.h"
#include "scenario/program.h"

// The code comes first, where none of the file's macros can reach it. The caller frees the text.
char *replacement_make(const Program *program, const char *path, GError **error);
