// The layers of a topology file as loop nests.
#pragma once

#include "analysis/layers/layer.h"
#include "analysis/layers/layer_costs.h"

// Gives the layer its kernel and its multiply-accumulates, or else its fault. The costs must have an element.
void topology_lower(Layer *layer, const LayerCosts *costs);

// Takes a layer's input to be the output of the one before, where their sizes agree but for padding. That padding is
// then not fetched.
void topology_link(GArray *layers);
