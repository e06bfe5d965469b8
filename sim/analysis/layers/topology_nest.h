// The layers of a topology file as loop nests.
#pragma once

#include "analysis/layers/layer.h"
#include "analysis/layers/layer_costs.h"

// Gives the layer its kernel and its multiply-accumulates, or else its fault. The costs must have an element.
void topology_lower(Layer *layer, const LayerCosts *costs);
