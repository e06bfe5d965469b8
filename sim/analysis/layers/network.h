// Tunes and simulates a network.
#pragma once

#include "analysis/layers/layer.h"
#include "analysis/layers/layer_run.h"
#include "scenario/program.h"

typedef struct {
  const GArray *layers;  // Layer
  const GArray *unfused; // the same, each with its own work; NULL if nothing is to be compared with them
  const Scenario *base;  // as for layer_scenario
  LayerSettings settings;
  double effort; // a factor on the usual amount of search
  bool on_chip;  // intermediates stay on chip where they fit, if the network gains by it
} NetworkJob;

// Its arrays have an entry for each layer.
typedef struct {
  const LayerRun **runs;  // NULL for a layer without work. Layers with equal scenarios share one.
  const LayerRun **alone; // each by itself, through off-chip memory, if the job has `unfused` layers
  int *stages;            // in the program
  Program *program;       // untuned, with the homes that were chosen; NULL unless some are on chip
  GHashTable *known;      // holds the runs
} Network;

// A layer that cannot be run has a run with an error, and is no failure. Clear the network in any case.
bool network_run(const NetworkJob *job, Network *network, GError **error);
void network_clear(Network *network);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Network, network_clear)

// Whether the layer's output stays on chip.
bool network_keeps_on_chip(const Network *network, guint layer);

// The tuned program as a scenario file, which the caller frees. Every layer must have run.
char *network_to_yaml(const NetworkJob *job, const Network *network, GError **error);
