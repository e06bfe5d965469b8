// Convolutions and matrix products, and pooling, which slides a window as a convolution does.
#pragma once

#include "analysis/layers/onnx/node.h"

extern const Operator PRODUCT_OPERATORS[];
