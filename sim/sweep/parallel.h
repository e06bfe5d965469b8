// Fills an array in the workers of a pool, so that the outcome does not depend on their number.
#pragma once

#include "base/error.h"

// Runs in a worker, where whatever else it changes is lost or seen by that worker's later items only.
typedef bool ItemFunction(int item, void *output, void *context, GError **error);

typedef struct {
  int workers;      // 0: one for each processor
  const char *unit; // of a progress bar, such as "patterns"; NULL for none
} Workforce;

// `outputs` has room for `count` items of `size` bytes. Fails with the error of the first item that does.
bool parallel_map(Workforce workforce, int count, ItemFunction *function, void *context, void *outputs, size_t size,
                  GError **error);
