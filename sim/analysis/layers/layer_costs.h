// What a network's file does not say about its layers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t element;     // the bytes of every input, weight and output; 0 leaves an ONNX tensor its own
  int64_t accumulator; // the bytes of a sum in the scratchpad; 0 is the default of the file's format
  double mac_cycles, depthwise_cycles, elementwise_cycles;
  int64_t core_bytes; // a core's share of the scratchpad
  bool unfused;       // every element-wise operation is a layer of its own
} LayerCosts;
