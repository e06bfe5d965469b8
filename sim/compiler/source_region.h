// The lines of a C file from `#pragma scop` to `#pragma endscop`.
#pragma once

#include "base/error.h"

typedef struct {
  size_t begin, end; // the first pragma's line starts at one, and the line after the second at the other
} SourceRegion;

// The text must have just one. `path` is for the message.
bool source_region_find(const char *path, const char *text, SourceRegion *region, GError **error);

// It does not depend on the region's spaces and line ends. The caller frees it.
char *source_region_digest(const char *text, SourceRegion region);

// Reads a C file that the command must not write over. The caller frees the text.
char *source_read(const char *path, GError **error);
