// Tunes and simulates every layer of a network.
#pragma once

#include "analysis/layers/nest.h"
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
} LayerChoice;
enum { LAYER_CHOICES = LAYER_MIDDLE_BUFFERS + 1, LAYER_CHOICE_SIZE = 512 };

// The texts are arrays, since this is copied from a worker process.
typedef struct {
  GError *error; // set if the layer could not be run, and then the rest is zero
  int64_t cores, buffers;
  char choices[LAYER_CHOICES][LAYER_CHOICE_SIZE]; // empty for a mechanism that is not used
  Result result;
} LayerRun;

typedef struct {
  const GArray *layers; // Layer
  LayerSetting setting;
  ResultOptions options;
  TuneObjective objective;
  int workers; // 0: one for each processor
  // Called once for each layer, in order. Layers of equal shape share one run.
  void (*report)(const Layer *layer, const LayerRun *run, void *context);
  void *context;
} NetworkJob;

// A layer that cannot be run is reported like the others, and is no failure of the job.
bool network_run(const NetworkJob *job, GError **error);
