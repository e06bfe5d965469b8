// A network as a program, with a stage for each layer that has work.
#pragma once

#include "analysis/layers/layer.h"
#include "scenario/program.h"

enum { NO_LAYER_STAGE = -1 };

// Stages and arrays take the names of the layers and tensors, and all arrays lie off chip. `stages` gets each layer's
// number among the stages, or NO_LAYER_STAGE. `base` is as for layer_scenario. NULL with ERROR_INPUT if the layers make
// no program.
Program *network_program(const GArray *layers, const Scenario *base, int *stages, GError **error);
