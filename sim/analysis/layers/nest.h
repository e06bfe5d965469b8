// A layer as a loop nest.
#pragma once

#include "analysis/layers/topology.h"
#include "scenario/scenario.h"

typedef struct {
  const Scenario *base; // gives the platform, and the cores, buffers, sharing and fetch unless it leaves them open
  int64_t element;      // bytes
  double mac_cycles;
} LayerSetting;

// The scenario leaves the tile and the order out. Fails with ERROR_INPUT if the layer cannot be run.
bool layer_scenario(const Shape *shape, const LayerSetting *setting, Scenario *scenario, GError **error);
