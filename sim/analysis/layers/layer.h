// One layer of a network.
#pragma once

#include "analysis/layers/headings.h"
#include "analysis/layers/shape.h"

// What became of a name that suggests a depthwise layer, where no column settles it.
typedef enum { HINT_NONE, HINT_FOLLOWED, HINT_NOT_FOLLOWED } DepthwiseHint;

// What one of a kernel's arrays holds. Layers whose arrays hold the same tensor pass it on.
typedef struct {
  char array[8];
  char *name;
  bool stays_off_chip; // it is an output of the network, or something reads it that is no array of a layer
} LayerTensor;

typedef struct {
  char *name;
  // Its work is one of these three.
  char *kernel; // the section of a scenario
  char *fault;  // why it cannot be run
  char *remark; // why it has no work of its own
  int64_t macs;
  GArray *tensors; // of LayerTensor, or NULL
  // From an ONNX file: the operator, and the shape of its first output if that is known.
  char *operation, *output;
  // From a topology file.
  int64_t row; // its line
  Shape shape;
  char *not_modelled; // its further cells that are not honoured, as "Sparsity 2:4; ...", or NULL
  DepthwiseHint hint;
} Layer;

// An empty array of Layer that frees their text.
GArray *layers_new(void);

// From a row of a topology file. Its work is left to `topology_lower`.
// Sets ignored[c] for each column c of the header whose cell is not modelled. The error names the row and the column.
bool layer_read(Layer *layer, const CsvReader *csv, const Headings *headings, const CsvRow *row, bool *ignored,
                GError **error);

void layer_add_tensor(Layer *layer, const char *array, const char *name, bool stays_off_chip);

// NULL if the array is the layer's own.
const LayerTensor *layer_find_tensor(const Layer *layer, const char *array);
