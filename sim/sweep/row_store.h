// Rows of cells, written once and then read in any order. All but a few go to a temporary file.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct RowStore RowStore;

RowStore *row_store_new(int columns);
void row_store_free(RowStore *store);

bool row_store_add(RowStore *store, const char *const *cells, int64_t line, GError **error);

int64_t row_store_count(const RowStore *store);

// The cells stay valid until the next call. Forked processes do not disturb each other.
bool row_store_read(RowStore *store, int64_t row, const char **cells, int64_t *line, GError **error);
