#include "analysis/layers/onnx/views.h"

#include "base/count.h"

#include <math.h>
#include <string.h>

// The output is the first input's data.
static bool view_as(Node *node, const int64_t *sizes, int count, GError **error) {
  const Tensor *input = node->inputs[0];
  Tensor *output = node->outputs[0];
  if (!tensor_set_sizes(output, sizes, (size_t)count, input->type, error)) return false;
  if (dims_elements(&output->dims) != dims_elements(&input->dims)) {
    g_autofree char *from = dims_text(&input->dims), *to = dims_text(&output->dims);
    output->shaped = false;
    return error_set(error, ERROR_INPUT, "the shape %s cannot become %s", from, to);
  }
  output->element = input->element;
  output->has_values = input->has_values;
  memcpy(output->values, input->values, sizeof output->values);
  return true;
}

static bool lower_identity(Node *node, GError **error) {
  return view_as(node, node->inputs[0]->dims.at, node->inputs[0]->dims.rank, error);
}

// Whatever uses the result reads the narrow elements, and widens them itself.
static bool lower_dequantisation(Node *node, GError **error) {
  if (!lower_identity(node, error)) return false;
  node->outputs[0]->type = node->inputs[1]->type;
  node->outputs[0]->has_values = false;
  return true;
}

// A size of 0 is the input's, and one of -1 is whatever is left.
static bool lower_reshape(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  List shape;
  if (!node_list(node, "shape", 1, &shape, error)) return false;
  if (shape.count < 0) return error_set(error, ERROR_INPUT, "it has no `shape`");
  int64_t *open = NULL, given = 1;
  for (int axis = 0; axis < shape.count; axis++) {
    int64_t *size = &shape.at[axis];
    if (*size == 0 && axis < input->rank && node_integer(node, "allowzero", 0) == 0) *size = input->at[axis];
    if (*size == -1) open = size;
    if (*size >= 0) given = count_multiply(given, *size);
  }
  if (open != NULL && given > 0) *open = dims_elements(input) / given;
  return view_as(node, shape.at, shape.count, error);
}

static bool lower_flatten(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  const int64_t given = node_integer(node, "axis", 1);
  int split = input->rank;
  if (given != split && !node_check_axis(given, input->rank, &split, error)) return false;
  int64_t sizes[2] = {1, 1};
  for (int axis = 0; axis < input->rank; axis++) sizes[axis >= split] *= input->at[axis];
  return view_as(node, sizes, 2, error);
}

static bool lower_squeeze(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  List list;
  unsigned axes;
  if (!node_list(node, "axes", 1, &list, error) || !node_axis_set(&list, input->rank, &axes, error)) return false;
  Dims dims = {0};
  for (int axis = 0; axis < input->rank; axis++)
    if (axes != 0 ? (axes >> axis & 1U) == 0 : input->at[axis] != 1) dims.at[dims.rank++] = input->at[axis];
  return view_as(node, dims.at, dims.rank, error);
}

static bool lower_unsqueeze(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  List list;
  unsigned axes;
  if (!node_list(node, "axes", 1, &list, error)) return false;
  Dims dims = {.rank = input->rank + MAX(list.count, 0)};
  if (dims.rank > MAX_RANK) return error_set(error, ERROR_INPUT, "its output has more than %d dimensions", MAX_RANK);
  if (!node_axis_set(&list, dims.rank, &axes, error)) return false;
  for (int axis = 0, next = 0; axis < dims.rank; axis++) dims.at[axis] = axes >> axis & 1U ? 1 : input->at[next++];
  return view_as(node, dims.at, dims.rank, error);
}

// A scalar or a vector. The caller fills in its values if it `has_values`.
static bool make_constant(Node *node, int rank, int64_t count, int type, GError **error) {
  Tensor *output = node->outputs[0];
  if (!tensor_set_shape(output, &(Dims){rank, {count}}, type, error)) return false;
  output->constant = true;
  output->has_values = count <= MAX_VALUES;
  return true;
}

static bool lower_constant(Node *node, GError **error) {
  if (node->stored->n_attribute != 1) return error_set(error, ERROR_INPUT, "it needs one value");
  const Onnx__Attribute *value = node->stored->attribute[0];
  Tensor *output = node->outputs[0];
  if (value->t != NULL) return tensor_load(output, value->t, error);
  const bool integral = g_str_has_prefix(value->name, "value_int"), list = g_str_has_suffix(value->name, "s");
  if (!integral && !g_str_has_prefix(value->name, "value_float"))
    return error_set(error, ERROR_INPUT, "its `%s` is not supported", value->name);
  const int64_t count = list ? (int64_t)(integral ? value->n_ints : value->n_floats) : 1;
  if (!make_constant(node, list, count, integral ? TYPE_INT64 : TYPE_FLOAT, error)) return false;
  for (int64_t at = 0; at < count && output->has_values; at++)
    output->values[at] =
        integral ? (double)(list ? value->ints[at] : value->i) : (double)(list ? value->floats[at] : value->f);
  return true;
}

static bool lower_filled(Node *node, GError **error) {
  const Onnx__Attribute *value = node_attribute(node, "value");
  Tensor *output = node->outputs[0], filling = {.name = "value", .type = TYPE_FLOAT, .has_values = true};
  List shape;
  if ((value != NULL && value->t != NULL && !tensor_load(&filling, value->t, error)) ||
      !node_list(node, "shape", 0, &shape, error) ||
      !tensor_set_sizes(output, shape.at, (size_t)shape.count, filling.type, error))
    return false;
  output->has_values = filling.has_values && dims_elements(&output->dims) <= MAX_VALUES;
  for (int at = 0; at < MAX_VALUES; at++) output->values[at] = filling.values[0];
  return true;
}

static bool lower_shape(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  int64_t ends[2] = {node_integer(node, "start", 0), node_integer(node, "end", input->rank)};
  for (int end = 0; end < 2; end++) ends[end] = CLAMP(ends[end] + (ends[end] < 0 ? input->rank : 0), 0, input->rank);
  for (int64_t axis = ends[0]; axis < ends[1]; axis++)
    node->outputs[0]->values[axis - ends[0]] = (double)input->at[axis];
  return make_constant(node, 1, MAX(ends[1] - ends[0], 0), TYPE_INT64, error);
}

static bool lower_size(Node *node, GError **error) {
  node->outputs[0]->values[0] = (double)dims_elements(&node->inputs[0]->dims);
  return make_constant(node, 0, 1, TYPE_INT64, error);
}

static bool lower_range(Node *node, GError **error) {
  Tensor *const *inputs = node->inputs;
  if (!inputs[0]->has_values || !inputs[1]->has_values || !inputs[2]->has_values)
    return error_set(error, ERROR_INPUT, "its ends and its step are not all known");
  const double start = inputs[0]->values[0], step = inputs[2]->values[0];
  for (int at = 0; at < MAX_VALUES; at++) node->outputs[0]->values[at] = start + at * step;
  return make_constant(node, 1, (int64_t)fmin(fmax(ceil((inputs[1]->values[0] - start) / step), 0), 0x1p62),
                       inputs[0]->type, error);
}

const Operator VIEW_OPERATORS[] = {
    {"Dropout Identity", lower_identity, 1, 0},
    {"DequantizeLinear", lower_dequantisation, 2, 0},
    {"Reshape", lower_reshape, 1, 0},
    {"Flatten", lower_flatten, 1, 0},
    {"Squeeze", lower_squeeze, 1, 0},
    {"Unsqueeze", lower_unsqueeze, 1, 0},
    {"Constant", lower_constant, 0, 0},
    {"ConstantOfShape", lower_filled, 1, 0},
    {"Shape", lower_shape, 1, 0},
    {"Size", lower_size, 1, 0},
    {"Range", lower_range, 3, 0},
    {0},
};
