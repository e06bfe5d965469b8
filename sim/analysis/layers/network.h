// Tunes and simulates every layer of a network.
#pragma once

#include "analysis/layers/nest.h"
#include "result/result.h"

enum { LAYER_CHOICE_SIZE = 256 };

// The texts are arrays, since this is copied from a worker process.
typedef struct {
  GError *error; // set if the layer could not be run, and then the rest is zero
  int64_t cores, buffers;
  char tile[LAYER_CHOICE_SIZE], order[LAYER_CHOICE_SIZE], sharing[LAYER_CHOICE_SIZE], fetch[LAYER_CHOICE_SIZE];
  Result result;
} LayerRun;

typedef struct {
  const GArray *layers; // Layer
  LayerSetting setting;
  ResultOptions options;
  int workers; // 0: one for each processor
  // Called once for each layer, in order. Layers of equal shape share one run.
  void (*report)(const Layer *layer, const LayerRun *run, void *context);
  void *context;
} NetworkJob;

// A layer that cannot be run is reported like the others, and is no failure of the job.
bool network_run(const NetworkJob *job, GError **error);
