// Runs a sweep: checks its points, evaluates them in workers, and streams their rows in order.
#pragma once

#include "settings/config.h"
#include "sweep/evaluator.h"
#include "sweep/row_writer.h"

typedef struct {
  const char *points_path;    // or NULL
  const char *const *varies;  // each KEY=VALUES, up to a NULL
  const char *const *command; // for the record
  OutputRequest output;
  Shard shard;
  int workers; // 0: one for each processor
} SweepRequest;

// The config holds the file and --set. A malformed point fails with ERROR_INPUT before anything is written. A point
// that ends in an error gets its row, and the sweep fails with ERROR_FAILURE once its output is complete.
bool sweep_run(Config *config, const Evaluator *evaluator, const SweepRequest *request, GError **error);
