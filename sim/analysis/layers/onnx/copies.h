// Operators that only rearrange data.
#pragma once

#include "analysis/layers/onnx/node.h"

extern const Operator COPY_OPERATORS[];
