// A network's layers, from an ONNX file.
#pragma once

#include "analysis/layers/layer.h"
#include "analysis/layers/layer_costs.h"
#include "analysis/layers/onnx/declarations.h"

// An array of Layer that frees their text, and is never empty. A node that only makes constants is no layer. `sizes`
// holds NamedSize. Fails with ERROR_INPUT; a node that is at fault only makes its own layer so.
GArray *graph_read(const char *path, const GArray *sizes, const LayerCosts *costs, GError **error);
