// The gain of a whole kernel, composed from those of its patterns by the authors' rules.
#pragma once

#include "analysis/localmem/database.h"
#include "scenario/scenario.h"

// How a kernel reads one array.
typedef struct {
  Pattern pattern;
  double reads; // by each work-item
} Use;

typedef struct {
  int count;
  Use uses[MAX_ARRAYS];
  int64_t size;
  double work_items;
} Workload;

typedef struct {
  const char *rule;
  double direct, local; // the composed bandwidths, in GB/s
  double ratio;
  double direct_seconds; // that the benchmarks' bandwidth implies for the kernel's accesses
} Prediction;

// Adds a string to `notes` for whatever was interpolated or goes beyond the authors' rules.
bool predict_gain(const Database *database, const Workload *workload, Prediction *prediction, GPtrArray *notes,
                  GError **error);
