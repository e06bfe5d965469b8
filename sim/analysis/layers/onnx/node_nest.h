// The loop nest of a node, and of the element-wise nodes that are fused into it.
#pragma once

#include "analysis/layers/layer.h"
#include "analysis/layers/layer_costs.h"
#include "analysis/layers/onnx/tensor.h"

enum { MOST_NEST_LOOPS = 2 * MAX_RANK, NO_LOOP = -1 };

// One dimension's index: stride × loop + dilation × window + offset, and the `span` - 1 elements after that.
typedef struct {
  int loop, window;
  int64_t stride, dilation, offset, span;
  int64_t size; // of the dimension; what lies outside is padding
  int axis;     // of a written tensor: the one that this dimension is, or is a factor of
} Subscript;

typedef struct {
  const Tensor *tensor;
  bool written;
  int rank;
  Subscript at[MAX_RANK + 1];
} Operand;

typedef struct {
  int loop_count;
  char names[MOST_NEST_LOOPS];
  int64_t trips[MOST_NEST_LOOPS];
  GArray *operands;  // Operand, of which the first is written; NULL for a node that moves no data
  int64_t macs;      // multiply-accumulates
  double operations; // on single elements, beside those
  bool depthwise;
  bool accumulates; // the output is a sum, which may be wider than its elements
  bool flat;        // the subscripts do not follow the output's axes, so nothing can be fused into it
} NodeNest;

void node_nest_clear(NodeNest *nest);

// Returns the loop's number.
int node_nest_add_loop(NodeNest *nest, char name, int64_t trips);

// The same with a name that no operator gives its own loops.
int node_nest_add_axis(NodeNest *nest, int64_t trips);

// The whole of a dimension, one element in each iteration.
Subscript node_nest_along(const NodeNest *nest, int loop, int axis);

// The result has no subscripts yet, and is valid until the next operand is added.
Operand *node_nest_add_operand(NodeNest *nest, const Tensor *tensor, bool written);

static inline void operand_add(Operand *operand, Subscript subscript) { operand->at[operand->rank++] = subscript; }

// Begins a nest that has a loop for each axis of the output, with the same number.
void node_nest_cover(NodeNest *nest, const Tensor *output);

// Adds a tensor that is indexed as the output is. `dims` are its own, and must broadcast to the output's.
void node_nest_add_aligned(NodeNest *nest, const Tensor *tensor, const Dims *dims, bool written);

// In a nest that covers its output, the operand's value for that element of the output. The tensor must have values.
double node_nest_value(const NodeNest *nest, guint operand, int64_t element);

int64_t node_nest_iterations(const NodeNest *nest);

// Gives the layer its kernel and its tensors. A result that nothing outside the nest uses is not written.
void node_nest_lower(const NodeNest *original, const LayerCosts *costs, Layer *layer);
