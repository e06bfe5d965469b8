// The authors' benchmarks as scenarios: each work-item reads its pattern of X, and writes one element of Y.
#pragma once

#include "analysis/localmem/database.h"
#include "result/result.h"

enum { BENCHMARK_KEYS = 13, BENCHMARK_MOST_STEPS = 8000 };

// The keys that turn a platform into a benchmark.
extern const char *const BENCHMARK_KEY_NAMES[BENCHMARK_KEYS];

// Their values, in that order. The caller frees them.
GStrv benchmark_values(const Pattern *pattern, int64_t size, Access access);

// What a bandwidth counts: the bytes that the work-items read and write, however they get them.
double benchmark_bytes(const Pattern *pattern, int64_t size);

typedef struct {
  const char *const *sets; // "KEY=VALUE", up to a NULL: they describe the platform
  const GArray *sizes;     // of int64_t, rising
  ResultOptions options;
  int workers; // 0: one for each processor
} BenchmarkRun;

// Runs every pattern at every size, both ways. Local memory is staged where the lanes can copy, and otherwise filled
// by DMA. Unless every event is asked for, a run that has no steady state within BENCHMARK_MOST_STEPS is left to the
// analytic model, and counted in *unsettled.
Database *benchmark_run(const BenchmarkRun *run, int *unsettled, GError **error);
