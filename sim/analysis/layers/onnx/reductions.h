// Operators that combine the elements along some axes: reductions, normalisations and softmax.
#pragma once

#include "analysis/layers/onnx/node.h"

extern const Operator REDUCTION_OPERATORS[];
