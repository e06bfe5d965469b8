// A user's CSV of address pairs: the columns `source` and `destination`, and optionally `sender` and `receiver`.
#pragma once

#include "base/error.h"
#include "relation/relation.h"

typedef struct {
  int32_t sender, receiver;
  RelationPair pair;
  int64_t line;
} PairRow;

// PairRow in order of sender, receiver, source and destination. Refuses, naming the line, an address of `elements` or
// more, a processor of `processors` or more, and a second write to one address.
GArray *pair_file_read(const char *path, int64_t elements, int64_t processors, GError **error);

int pair_row_compare_message(const PairRow *a, const PairRow *b);
