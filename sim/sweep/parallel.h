// Runs numbered jobs that may fail in a pool of workers, with a progress bar. The outcome does not depend on the number
// of workers.
#pragma once

#include "base/error.h"

typedef struct {
  int workers;      // 0: one for each processor
  const char *unit; // of the progress bar, such as "patterns"; NULL for no bar
  bool prints;      // the caller prints as replies arrive, so the bar is erased before each
} ParallelOptions;

// Runs in a worker, and appends its result to `reply`. Whatever else it changes is lost, or is seen only by that
// worker's later items.
typedef bool ItemJob(int item, GByteArray *reply, void *context, GError **error);

// Valid during the call that receives it.
typedef struct {
  int item;
  const char *bytes; // not aligned: memcpy a struct out of it
  size_t length;
  const GError *error; // set if the job failed or crashed, and then there are no bytes
} ItemReply;

// Runs in the caller, once for each item, in order. If it fails, no more items are run.
typedef bool ReplyHandler(const ItemReply *reply, void *context, GError **error);

bool parallel_run(ParallelOptions options, int count, ItemJob *job, ReplyHandler *handle, void *context,
                  GError **error);

// As ItemJob, for a result of a fixed size. The output starts as zeros.
typedef bool ItemFunction(int item, void *output, void *context, GError **error);

// Fills `outputs`, which has room for `count` items of `size` bytes. Fails with the error of the first item that does.
bool parallel_map(ParallelOptions options, int count, ItemFunction *function, void *context, void *outputs, size_t size,
                  GError **error);
