// Operators that move no data: those that make constants, and those that give a tensor another shape.
#pragma once

#include "analysis/layers/onnx/node.h"

extern const Operator VIEW_OPERATORS[];
