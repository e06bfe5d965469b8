#include "analysis/layers/onnx/reductions.h"

#include "base/count.h"

typedef enum { REDUCTION_SUM, REDUCTION_EXTREME, REDUCTION_PRODUCT, REDUCTION_POSITION } Reduction;

// For each element: two for the statistics, such as a maximum and a sum, and two to apply them.
enum { NORMALISING_OPERATIONS = 4 };

static unsigned axes_from(int first, int rank) { return (1U << rank) - (1U << MIN(first, rank)); }

static bool reduce(Node *node, unsigned axes, bool keeps_axes, GError **error) {
  const Tensor *input = node->inputs[0];
  Tensor *output = node->outputs[0];
  NodeNest *nest = &node->nest;
  Dims dims = {0};
  Operand *written = node_nest_add_operand(nest, output, true);
  for (int axis = 0; axis < input->dims.rank; axis++) {
    const bool reduced = (axes >> axis & 1U) != 0;
    const int loop = node_nest_add_axis(nest, input->dims.at[axis]);
    if (!reduced) operand_add(written, node_nest_along(nest, loop, dims.rank));
    if (!reduced || keeps_axes) dims.at[dims.rank++] = reduced ? 1 : input->dims.at[axis];
  }
  Operand *read = node_nest_add_operand(nest, input, false);
  for (int loop = 0; loop < nest->loop_count; loop++) operand_add(read, node_nest_along(nest, loop, 0));
  nest->operations = (double)dims_elements(&input->dims);
  nest->accumulates = node->variant == REDUCTION_SUM;
  output->has_values = node->variant == REDUCTION_PRODUCT && input->has_values && dims_elements(&dims) == 1;
  output->values[0] = 1;
  for (int64_t at = 0; output->has_values && at < dims_elements(&input->dims); at++)
    output->values[0] *= input->values[at];
  return tensor_set_shape(output, &dims, node->variant == REDUCTION_POSITION ? TYPE_INT64 : input->type, error);
}

static bool lower_reduction(Node *node, GError **error) {
  const int rank = node->inputs[0]->dims.rank;
  List list = {1, {node_integer(node, "axis", 0)}};
  unsigned axes;
  if ((node->variant != REDUCTION_POSITION && !node_list(node, "axes", 1, &list, error)) ||
      !node_axis_set(&list, rank, &axes, error))
    return false;
  if (axes == 0 && node_integer(node, "noop_with_empty_axes", 0) == 0) axes = axes_from(0, rank);
  return reduce(node, axes, node_integer(node, "keepdims", 1) != 0, error);
}

static bool lower_global_pooling(Node *node, GError **error) {
  return reduce(node, axes_from(2, node->inputs[0]->dims.rank), true, error);
}

// A row is `length` elements that are normalised together. One that fits a core is read once. A longer one is read for
// its statistics, and again to apply them. Returns whether it fits.
static bool row_fits(const Node *node, int64_t length) {
  const int64_t element = node->costs->element > 0 ? node->costs->element : node->outputs[0]->element;
  return count_multiply(length, element * (int64_t)(node->stored->n_input + 1)) <= node->costs->core_bytes;
}

// `groups` is how many rows the axes hold.
static bool normalise(Node *node, unsigned axes, int64_t groups, GError **error) {
  const Tensor *input = node->inputs[0];
  NodeNest *nest = &node->nest;
  if (!tensor_set_shape(node->outputs[0], &input->dims, input->type, error)) return false;
  int64_t length = 1;
  for (int axis = 0; axis < input->dims.rank; axis++) length *= axes >> axis & 1U ? input->dims.at[axis] : 1;
  const bool fits = groups == 1 && row_fits(node, length);
  Operand *written = node_nest_add_operand(nest, node->outputs[0], true);
  for (int axis = 0; axis < input->dims.rank; axis++) {
    const int64_t size = input->dims.at[axis];
    operand_add(written, fits && (axes >> axis & 1U) != 0
                             ? (Subscript){.loop = NO_LOOP, .window = NO_LOOP, .span = size, .size = size, .axis = axis}
                             : node_nest_along(nest, node_nest_add_axis(nest, size), axis));
  }
  for (int pass = 0; pass < (fits ? 1 : 2); pass++) node_nest_add_aligned(nest, input, &input->dims, false);
  nest->operations = NORMALISING_OPERATIONS * (double)dims_elements(&input->dims);
  return true;
}

// Before operator set 13, softmax took all axes from the given one on.
static bool lower_softmax(Node *node, GError **error) {
  enum { OPSET_OF_ONE_AXIS = 13 };
  const bool one_axis = node->variant || node->opset >= OPSET_OF_ONE_AXIS;
  const int rank = node->inputs[0]->dims.rank;
  int axis;
  return node_check_axis(node_integer(node, "axis", one_axis ? -1 : MIN(1, rank - 1)), rank, &axis, error) &&
         normalise(node, one_axis ? 1U << axis : axes_from(axis, rank), 1, error);
}

static bool lower_layer_normalisation(Node *node, GError **error) {
  const int rank = node->inputs[0]->dims.rank;
  int axis;
  if (!node_check_axis(node_integer(node, "axis", -1), rank, &axis, error) ||
      !normalise(node, axes_from(axis, rank), 1, error))
    return false;
  for (int number = 1; number <= 2; number++) {
    const Tensor *factor = node_input(node, number);
    if (factor != NULL && !node_read_broadcast(node, factor, &factor->dims, error)) return false;
  }
  return true;
}

static bool lower_instance_normalisation(Node *node, GError **error) {
  return normalise(node, axes_from(2, node->inputs[0]->dims.rank), 1, error) &&
         node_read_by_channel(node, node->inputs[1], error) && node_read_by_channel(node, node->inputs[2], error);
}

static bool lower_group_normalisation(Node *node, GError **error) {
  return normalise(node, axes_from(1, node->inputs[0]->dims.rank), node_integer(node, "num_groups", 1), error);
}

// Each element is scaled by the squares in a window of channels.
static bool lower_local_response(Node *node, GError **error) {
  const Tensor *input = node->inputs[0];
  const int64_t size = node_integer(node, "size", 0);
  if (input->dims.rank < 2 || size < 1 || size > INT32_MAX)
    return error_set(error, ERROR_INPUT, "it needs channels, and a `size` of at least 1");
  if (!tensor_set_shape(node->outputs[0], &input->dims, input->type, error)) return false;
  NodeNest *nest = &node->nest;
  node_nest_cover(nest, node->outputs[0]);
  Operand *read = node_nest_add_operand(nest, input, false);
  for (int axis = 0; axis < input->dims.rank; axis++) operand_add(read, node_nest_along(nest, axis, 0));
  read->at[1].window = node_nest_add_loop(nest, 'r', size);
  read->at[1].dilation = 1;
  read->at[1].offset = -(size - 1) / 2;
  nest->operations = (double)node_nest_iterations(nest);
  return true;
}

// The range is found in a first pass. The further outputs are its scale and its zero point.
static bool lower_dynamic_quantisation(Node *node, GError **error) {
  if (!normalise(node, axes_from(0, node->inputs[0]->dims.rank), 1, error)) return false;
  for (size_t number = 0; number < node->stored->n_output; number++)
    if (node->outputs[number] != NULL &&
        !tensor_set_shape(node->outputs[number], number == 0 ? &node->inputs[0]->dims : &(Dims){0},
                          number == 1 ? TYPE_FLOAT : TYPE_UINT8, error))
      return false;
  return true;
}

const Operator REDUCTION_OPERATORS[] = {
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSum ReduceSumSquare", lower_reduction, 1,
     REDUCTION_SUM},
    {"ReduceMax ReduceMin", lower_reduction, 1, REDUCTION_EXTREME},
    {"ReduceProd", lower_reduction, 1, REDUCTION_PRODUCT},
    {"ArgMax ArgMin", lower_reduction, 1, REDUCTION_POSITION},
    {"GlobalAveragePool GlobalLpPool", lower_global_pooling, 1, REDUCTION_SUM},
    {"GlobalMaxPool", lower_global_pooling, 1, REDUCTION_EXTREME},
    {"Hardmax LogSoftmax Softmax", lower_softmax, 1, false},
    {"LpNormalization", lower_softmax, 1, true}, // always along one axis
    {"LayerNormalization RMSNormalization", lower_layer_normalisation, 1, 0},
    {"InstanceNormalization", lower_instance_normalisation, 3, 0},
    {"GroupNormalization", lower_group_normalisation, 1, 0},
    {"LRN", lower_local_response, 1, 0},
    {"DynamicQuantizeLinear", lower_dynamic_quantisation, 1, 0},
    {0},
};
