// The work that a pool of workers is given (pool.h).
#pragma once

#include "base/error.h"

#include <stdint.h>

// Valid during the call that receives it.
typedef struct {
  int64_t item;
  const char *bytes; // not aligned: memcpy a struct out of it
  size_t length;
  const char *crash; // if set, the item's worker died, this says how, and there are no bytes
} PoolOutput;

typedef struct {
  int64_t first, end; // the items first .. end-1
  int workers;        // 0: one for each processor that this process may use
  // Runs in a worker, and appends to `bytes`, which may hold other items' already.
  void (*produce)(int64_t item, GString *bytes, void *context);
  // Runs in the caller, once for each item, in order. Failing stops the job.
  bool (*consume)(const PoolOutput *output, void *context, GError **error);
  // Optional. Runs in the caller after each batch and each signal, and several times a second, with the number of
  // items produced so far. Failing stops the job.
  bool (*tick)(int64_t produced, void *context, GError **error);
  void *context;
} PoolJob;
