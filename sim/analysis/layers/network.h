// Tunes and simulates every layer of a network.
#pragma once

#include "analysis/layers/layer.h"
#include "analysis/layers/layer_scenario.h"
#include "search/tune_objective.h"

typedef enum {
  LAYER_SUMMARY, // all of the others in one
  LAYER_TILE,
  LAYER_ORDER,
  LAYER_SHARING,
  LAYER_FETCH,
  LAYER_GRID,
  LAYER_MULTICAST,
  LAYER_PARTIAL_SUMS,
  LAYER_ARRAY_BUFFERS,
  LAYER_MIDDLE_TILE,
  LAYER_MIDDLE_BUFFERS,
  LAYER_LIMIT, // no choice, but what limits the run
} LayerChoice;
enum { LAYER_CHOICES = LAYER_LIMIT + 1, LAYER_CHOICE_SIZE = 512 };

// The texts are arrays, since this is copied from a worker process.
typedef struct {
  GError *error; // set if the layer could not be run, and then the rest is zero
  int64_t cores, buffers;
  char choices[LAYER_CHOICES][LAYER_CHOICE_SIZE]; // empty for a mechanism that is not used
  Result result;
} LayerRun;

typedef struct {
  const GArray *layers; // Layer
  const Scenario *base; // as for layer_scenario
  ResultOptions options;
  TuneObjective objective;
  int workers; // 0: one for each processor
  // Called once for each layer, in order. Layers with equal kernels share one run, and one without work has none.
  void (*report)(const Layer *layer, const LayerRun *run, void *context);
  void *context;
} NetworkJob;

// A layer that cannot be run is reported like the others, and is no failure of the job.
bool network_run(const NetworkJob *job, GError **error);
