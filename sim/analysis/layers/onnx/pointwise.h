// Operators that work element by element.
#pragma once

#include "analysis/layers/onnx/node.h"

extern const Operator POINTWISE_OPERATORS[];
