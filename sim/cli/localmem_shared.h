// What the localmem commands have in common.
#pragma once

#include "analysis/localmem/database.h"

#define LOCALMEM_PLATFORM_OPTION(variable)                                                                             \
  {                                                                                                                    \
    "platform", 0, 0, G_OPTION_ARG_FILENAME, &(variable), "Take this platform's rows, where the file holds several",   \
        "NAME"                                                                                                         \
  }

// A list or range of sizes, as rising int64_t without repeats.
GArray *localmem_parse_sizes(const char *text, GError **error);

// Which patterns always gain, always lose, and vary.
void localmem_write_summary(const Database *database, FILE *stream, Format format);
