// Reads bounds, subscripts and the sizes in types as affine functions. A variable that is no counter and no constant
// becomes a size.
#pragma once

#include "compiler/import/reader.h"

// `what` names the expression in a message, as in "the subscript of A".
bool affine_read(const Reader *reader, const json_t *node, const char *what, Linear *linear, GError **error);

// The first size in the node's type, which is an array's.
bool affine_read_size(const Reader *reader, const json_t *node, Linear *linear, GError **error);
