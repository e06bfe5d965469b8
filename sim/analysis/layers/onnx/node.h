// A node of the graph, as its operator sees it.
#pragma once

#include "analysis/layers/onnx/node_nest.h"

typedef struct {
  const Onnx__Node *stored;
  int64_t opset;
  int variant; // its Operator's
  const LayerCosts *costs;
  Tensor **inputs;  // one for each of the stored node's; shaped, or NULL where an optional one is left out
  Tensor **outputs; // likewise, and at least one
  NodeNest nest;
  bool pointwise; // an element of the output needs only the inputs' elements at its own place, so the node can be fused
} Node;

// `lower` gives the outputs their shapes and, unless no data move, fills in the nest. It fails with ERROR_INPUT.
typedef struct {
  const char *names; // with spaces between; NULL ends a table
  bool (*lower)(Node *node, GError **error);
  int inputs; // the first so many are required
  int variant;
} Operator;

typedef struct {
  int count; // -1 if the node has no such list
  int64_t at[MAX_VALUES];
} List;

// NULL if it is left out.
const Tensor *node_input(const Node *node, int number);

const Onnx__Attribute *node_attribute(const Node *node, const char *name);

int64_t node_integer(const Node *node, const char *name, int64_t otherwise);

// Integers that are an attribute or, in later operator sets, the input with that number. `input` may be -1.
bool node_list(const Node *node, const char *name, int input, List *list, GError **error);

// An axis may count from the end.
bool node_check_axis(int64_t given, int rank, int *axis, GError **error);

// The list's axes as bits. Fails on one that is repeated.
bool node_axis_set(const List *list, int rank, unsigned *axes, GError **error);

// Adds an input that is broadcast to the output, such as a bias. `dims` is its shape, with axes of size 1 added or not.
bool node_read_broadcast(Node *node, const Tensor *tensor, const Dims *dims, GError **error);

// The same for a vector along the output's second axis.
bool node_read_by_channel(Node *node, const Tensor *tensor, GError **error);

// Gives the output the values that the nest copies from the first input, if those are known.
void node_copy_values(Node *node);
