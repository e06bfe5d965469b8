// Tunes and simulates every layer of a network.
#pragma once

#include "analysis/layers/nest.h"
#include "result/result.h"

enum { LAYER_MESSAGE_SIZE = 512, LAYER_CHOICE_SIZE = 256 };

// Plain data, since it comes from a worker process.
typedef struct {
  bool failed;
  char message[LAYER_MESSAGE_SIZE]; // why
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
