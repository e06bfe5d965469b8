// From the marked region of a C file to a scenario.
#pragma once

#include "base/error.h"

// `flags` are the compiler's, and `assignments` are "KEY=VALUE" to write into the scenario. Both end with NULL. `note`
// gets what the user has yet to do. The caller frees the text.
char *import_c(const char *path, const char *const *flags, const char *const *assignments,
               void (*note)(const char *format, ...), GError **error);
