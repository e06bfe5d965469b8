// Reads an assignment to an element of an array as one of the Scop's statements.
#pragma once

#include "compiler/import/reader.h"

bool assignment_read(const Reader *reader, const json_t *node, GError **error);
