// Reads the header of a `for` loop.
#pragma once

#include "compiler/import/reader.h"

// The loop lies within the reader's loops.
bool loop_header_read(const Reader *reader, const json_t *node, ScopLoop *loop, GError **error);

// The identity of the variable that the loop's first clause sets, or "".
const char *loop_header_counter(const json_t *node);
