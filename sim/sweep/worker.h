// One process of a pool, and the messages that pass between it and its parent.
#pragma once

#include "base/process.h"
#include "sweep/pool_job.h"

// A batch that takes longer than this is cut short, so that slow items are shared out and their results stream.
enum { BATCH_MICROSECONDS = 20000 };

// A zeroed Worker has no process.
typedef struct {
  Process process;
  volatile int64_t *item; // the item being produced, in shared memory, so that the parent knows which one crashed
} Worker;

typedef struct {
  int64_t items; // how many of the requested items were produced, which is at least one
  int64_t microseconds;
  size_t length; // of their outputs
} BatchReport;

bool worker_start(Worker *worker, const PoolJob *job, GError **error);

// If the worker is dead, the next worker_receive fails.
void worker_request(Worker *worker, int64_t first, int64_t count);

// Fills `outputs` with each item's length, as a size_t, and bytes. Returns false if the worker died.
bool worker_receive(Worker *worker, BatchReport *report, GString *outputs);

// Ends the process, if any, and returns its wait status.
int worker_stop(Worker *worker);
