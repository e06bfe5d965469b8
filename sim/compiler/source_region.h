// The lines of a C file from `#pragma scop` to `#pragma endscop`.
#pragma once

#include "base/error.h"

typedef struct {
  size_t begin, end; // the first pragma's line starts at one, and the line after the second at the other
} SourceRegion;

// The text must have just one. `path` is for the message.
bool source_region_find(const char *path, const char *text, SourceRegion *region, GError **error);

// Refuses a macro that is defined or undefined within the region.
bool source_region_check_macros(const char *path, const char *text, SourceRegion region, GError **error);

// Of the region and the macros before it, without spaces and line ends. The caller frees it.
char *source_region_digest(const char *text, SourceRegion region);

// Reads a C file that the command must not write over. The caller frees the text.
char *source_read(const char *path, GError **error);
