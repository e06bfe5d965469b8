#include "analysis/layers/onnx/node.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// A slice "to the end" gives INT64_MAX. Cut down to this, such a number is still beyond any size, and safe to add to.
static const double LARGEST = 0x1p52;

const Tensor *node_input(const Node *node, int number) {
  return number >= 0 && (size_t)number < node->stored->n_input ? node->inputs[number] : NULL;
}

const Onnx__Attribute *node_attribute(const Node *node, const char *name) {
  for (size_t number = 0; number < node->stored->n_attribute; number++)
    if (strcmp(node->stored->attribute[number]->name, name) == 0) return node->stored->attribute[number];
  return NULL;
}

static int64_t limited(double value) { return (int64_t)fmax(-LARGEST, fmin(value, LARGEST)); }

int64_t node_integer(const Node *node, const char *name, int64_t otherwise) {
  const Onnx__Attribute *attribute = node_attribute(node, name);
  return attribute != NULL ? limited((double)attribute->i) : otherwise;
}

bool node_list(const Node *node, const char *name, int input, List *list, GError **error) {
  const Onnx__Attribute *attribute = node_attribute(node, name);
  const Tensor *tensor = node_input(node, input);
  *list = (List){.count = -1};
  if (tensor != NULL) {
    if (!tensor->has_values)
      return error_set(error, ERROR_INPUT, "its `%s` is the tensor '%s', whose values %s", name, tensor->name,
                       tensor->constant ? "are not in the file, or cannot be worked out"
                                        : "are known only at run time");
    list->count = (int)dims_elements(&tensor->dims);
    for (int at = 0; at < list->count; at++) list->at[at] = limited(tensor->values[at]);
  } else if (attribute != NULL) {
    if (attribute->n_ints > MAX_VALUES)
      return error_set(error, ERROR_INPUT, "its `%s` has more than %d values", name, MAX_VALUES);
    list->count = (int)attribute->n_ints;
    for (int at = 0; at < list->count; at++) list->at[at] = limited((double)attribute->ints[at]);
  }
  return true;
}

bool node_check_axis(int64_t given, int rank, int *axis, GError **error) {
  if (given < -rank || given >= rank)
    return error_set(error, ERROR_INPUT, "there is no axis %" PRId64 " among %d dimensions", given, rank);
  *axis = (int)(given < 0 ? given + rank : given);
  return true;
}

bool node_axis_set(const List *list, int rank, unsigned *axes, GError **error) {
  *axes = 0;
  for (int at = 0, axis; at < list->count; at++) {
    if (!node_check_axis(list->at[at], rank, &axis, error)) return false;
    if (*axes >> axis & 1U) return error_set(error, ERROR_INPUT, "the axis %d is named twice", axis);
    *axes |= 1U << axis;
  }
  return true;
}

bool node_read_broadcast(Node *node, const Tensor *tensor, const Dims *dims, GError **error) {
  Dims both = node->outputs[0]->dims;
  if (!dims_broadcast(&both, dims, error)) return false;
  if (!dims_equal(&both, &node->outputs[0]->dims))
    return error_set(error, ERROR_INPUT, "its input '%s' is larger than its output", tensor->name);
  node_nest_add_aligned(&node->nest, tensor, dims, false);
  return true;
}

bool node_read_by_channel(Node *node, const Tensor *tensor, GError **error) {
  Dims dims = {.rank = MAX(node->outputs[0]->dims.rank - 1, 1)};
  for (int axis = 0; axis < dims.rank; axis++) dims.at[axis] = axis == 0 ? dims_elements(&tensor->dims) : 1;
  return node_read_broadcast(node, tensor, &dims, error);
}

void node_copy_values(Node *node) {
  Tensor *output = node->outputs[0];
  const int64_t count = dims_elements(&output->dims);
  output->has_values = node->inputs[0]->has_values && count <= MAX_VALUES;
  for (int64_t at = 0; at < count && output->has_values; at++) output->values[at] = node_nest_value(&node->nest, 1, at);
}
