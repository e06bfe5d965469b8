#include "analysis/layers/onnx/products.h"

#include "base/count.h"

#include <inttypes.h>
#include <string.h>

// An integer operator writes its 32-bit sums. A linear one has a scale and a zero point after each operand.
typedef enum { QUANTISATION_NONE, QUANTISATION_INTEGER, QUANTISATION_LINEAR } Quantisation;
enum { LINEAR_SECOND_OPERAND = 3, LINEAR_ZERO_POINT = 7, LINEAR_BIAS = 8 };

enum { MOST_SPATIAL = 3, FIRST_SPATIAL = 2, MOST_WINDOW = 1 << 20 };

// Along each spatial axis.
typedef struct {
  int count;
  int64_t taps[MOST_SPATIAL], strides[MOST_SPATIAL], dilations[MOST_SPATIAL], padding_before[MOST_SPATIAL];
} Window;

static const Tensor *second_operand(const Node *node) {
  return node->inputs[node->variant == QUANTISATION_LINEAR ? LINEAR_SECOND_OPERAND : 1];
}

static int result_type(const Node *node) {
  if (node->variant == QUANTISATION_INTEGER) return TYPE_INT32;
  return node->inputs[node->variant == QUANTISATION_LINEAR ? LINEAR_ZERO_POINT : 0]->type;
}

// Keeps what `values` holds if the node does not have the attribute.
static bool read_sizes(const Node *node, const char *name, int count, int64_t least, int64_t *values, GError **error) {
  List list;
  if (!node_list(node, name, -1, &list, error)) return false;
  if (list.count >= 0 && list.count != count)
    return error_set(error, ERROR_INPUT, "its `%s` has %d values, and needs %d", name, list.count, count);
  for (int at = 0; at < count; at++) {
    if (list.count >= 0) values[at] = list.at[at];
    if (values[at] < least || values[at] > MOST_WINDOW)
      return error_set(error, ERROR_INPUT, "its `%s` must be from %" PRId64 " to %d", name, least, MOST_WINDOW);
  }
  return true;
}

// Sets the spatial sizes in `output`. `weights` gives the window's size, or is NULL.
static bool read_window(const Node *node, const Dims *weights, Window *window, Dims *output, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  const int count = input->rank - FIRST_SPATIAL;
  if (count < 1 || count > MOST_SPATIAL)
    return error_set(error, ERROR_INPUT, "its input has %d dimensions, and needs 3 to 5", input->rank);
  if (weights != NULL && weights->rank != input->rank)
    return error_set(error, ERROR_INPUT, "its weights have %d dimensions, and its input %d", weights->rank,
                     input->rank);
  *window = (Window){.count = count, .strides = {1, 1, 1}, .dilations = {1, 1, 1}};
  int64_t pads[2 * MOST_SPATIAL] = {0};
  if (weights != NULL) memcpy(window->taps, weights->at + FIRST_SPATIAL, (size_t)count * sizeof *window->taps);
  if (!read_sizes(node, "kernel_shape", count, 1, window->taps, error) ||
      !read_sizes(node, "strides", count, 1, window->strides, error) ||
      !read_sizes(node, "dilations", count, 1, window->dilations, error) ||
      !read_sizes(node, "pads", 2 * count, 0, pads, error))
    return false;
  const Onnx__Attribute *automatic = node_attribute(node, "auto_pad");
  const char *rule = automatic != NULL && automatic->s != NULL ? automatic->s : "";
  *output = *input;
  for (int d = 0; d < count; d++) {
    const int64_t size = input->at[FIRST_SPATIAL + d], stride = window->strides[d];
    const int64_t reach = (window->taps[d] - 1) * window->dilations[d] + 1;
    if (weights != NULL && window->taps[d] != weights->at[FIRST_SPATIAL + d])
      return error_set(error, ERROR_INPUT, "its `kernel_shape` is not that of its weights");
    int64_t before = pads[d], padding = before + pads[count + d];
    if (g_str_has_prefix(rule, "SAME")) {
      padding = MAX(0, (count_divide_up(size, stride) - 1) * stride + reach - size);
      before = (padding + (strcmp(rule, "SAME_LOWER") == 0)) / 2;
    }
    const int64_t slack = size + padding - reach;
    if (slack < 0) return error_set(error, ERROR_INPUT, "its window is larger than its padded input");
    int64_t places = slack / stride + 1;
    // A window that would begin beyond the input is not counted.
    if (node_integer(node, "ceil_mode", 0) != 0 && slack % stride != 0 && places * stride < size + before) places++;
    output->at[FIRST_SPATIAL + d] = places;
    window->padding_before[d] = before;
  }
  return true;
}

// Adds the loops over the output's places and over the window, which follow each other, and returns the first.
static int add_window_loops(Node *node, const Window *window) {
  const int first = node->nest.loop_count, unused = MOST_SPATIAL - window->count;
  for (int d = 0; d < window->count; d++)
    node_nest_add_loop(&node->nest, "zij"[unused + d], node -> outputs[0] -> dims.at[FIRST_SPATIAL + d]);
  for (int d = 0; d < window->count; d++) node_nest_add_loop(&node->nest, "trs"[unused + d], window -> taps[d]);
  return first;
}

// Adds a tensor whose leading dimensions are these loops, up to NO_LOOP, and whose others are `count` loops in a row.
static Operand *add_operand(NodeNest *nest, const Tensor *tensor, const int *leading, int first, int count) {
  Operand *operand = node_nest_add_operand(nest, tensor, nest->operands == NULL);
  for (const int *loop = leading; *loop != NO_LOOP; loop++)
    operand_add(operand, node_nest_along(nest, *loop, loop > leading));
  for (int d = 0; d < count; d++) operand_add(operand, node_nest_along(nest, first + d, FIRST_SPATIAL + d));
  return operand;
}

static void read_through_window(Node *node, const Window *window, const int *leading, int first) {
  Operand *operand = add_operand(&node->nest, node->inputs[0], leading, first, 0);
  for (int d = 0; d < window->count; d++)
    operand_add(operand, (Subscript){.loop = first + d,
                                     .window = first + window->count + d,
                                     .stride = window->strides[d],
                                     .dilation = window->dilations[d],
                                     .offset = -window->padding_before[d],
                                     .span = 1,
                                     .size = node->inputs[0]->dims.at[FIRST_SPATIAL + d]});
}

static void count_macs(Node *node, const Tensor *bias) {
  node->nest.macs = node_nest_iterations(&node->nest);
  node->nest.accumulates = true;
  if (bias != NULL) node->nest.operations = (double)dims_elements(&node->outputs[0]->dims);
}

static bool lower_convolution(Node *node, GError **error) {
  const Tensor *weights = second_operand(node);
  Window window;
  Dims dims;
  if (!read_window(node, &weights->dims, &window, &dims, error)) return false;
  const int64_t groups = node_integer(node, "group", 1), channels = dims.at[1], filters = weights->dims.at[0];
  if (groups < 1 || filters % groups != 0 || count_multiply(weights->dims.at[1], groups) != channels)
    return error_set(error, ERROR_INPUT,
                     "%" PRId64 " filters of %" PRId64 " channels do not fit an input of %" PRId64
                     " channels in %" PRId64 " groups",
                     filters, weights->dims.at[1], channels, groups);
  dims.at[1] = filters;
  if (!tensor_set_shape(node->outputs[0], &dims, result_type(node), error)) return false;
  NodeNest *nest = &node->nest;
  const int n = node_nest_add_loop(nest, 'n', dims.at[0]), g = node_nest_add_loop(nest, 'g', groups);
  const int f = node_nest_add_loop(nest, 'f', filters / groups), c = node_nest_add_loop(nest, 'c', channels / groups);
  const int first = add_window_loops(node, &window);
  add_operand(nest, node->outputs[0], (const int[]){n, g, f, NO_LOOP}, first, window.count);
  read_through_window(node, &window, (const int[]){n, g, c, NO_LOOP}, first);
  add_operand(nest, weights, (const int[]){g, f, c, NO_LOOP}, first + window.count, window.count);
  nest->depthwise = groups > 1 && groups == channels;
  const Tensor *bias = node->variant == QUANTISATION_INTEGER
                           ? NULL
                           : node_input(node, node->variant == QUANTISATION_LINEAR ? LINEAR_BIAS : 2);
  count_macs(node, bias);
  return bias == NULL || node_read_by_channel(node, bias, error);
}

// The variant says whether it sums.
static bool lower_pooling(Node *node, GError **error) {
  Window window;
  Dims dims;
  if (!read_window(node, NULL, &window, &dims, error) ||
      !tensor_set_shape(node->outputs[0], &dims, node->inputs[0]->type, error))
    return false;
  NodeNest *nest = &node->nest;
  const int n = node_nest_add_loop(nest, 'n', dims.at[0]), c = node_nest_add_loop(nest, 'c', dims.at[1]);
  const int first = add_window_loops(node, &window);
  add_operand(nest, node->outputs[0], (const int[]){n, c, NO_LOOP}, first, window.count);
  read_through_window(node, &window, (const int[]){n, c, NO_LOOP}, first);
  nest->operations = (double)node_nest_iterations(nest);
  nest->accumulates = node->variant;
  if (node->stored->n_output < 2 || node->outputs[1] == NULL) return true;
  node_nest_add_aligned(nest, node->outputs[1], &dims, true);
  return tensor_set_shape(node->outputs[1], &dims, TYPE_INT64, error);
}

// An operand of a product: a batch of matrices, or one vector.
typedef struct {
  const Tensor *tensor;
  Dims batch;
  int64_t inner, outer; // the sizes along the sum, and across it
  bool inner_first;
} Factor;

static Factor factor_of(const Tensor *tensor, bool inner_first) {
  const Dims *dims = &tensor->dims;
  Factor factor = {tensor, *dims, dims->at[0], 1, inner_first};
  factor.batch.rank = MAX(dims->rank - 2, 0);
  if (dims->rank < 2) return factor;
  factor.inner = dims->at[dims->rank - 1 - inner_first];
  factor.outer = dims->at[dims->rank - 2 + inner_first];
  return factor;
}

// The loops of the batch come first in the nest.
static void read_factor(NodeNest *nest, const Factor *factor, int batch_rank, int outer, int inner) {
  Operand *operand = node_nest_add_operand(nest, factor->tensor, false);
  for (int axis = 0; axis < factor->batch.rank; axis++)
    if (factor->batch.at[axis] != 1)
      operand_add(operand, node_nest_along(nest, batch_rank - factor->batch.rank + axis, 0));
  operand_add(operand, node_nest_along(nest, factor->inner_first ? inner : outer, 0));
  operand_add(operand, node_nest_along(nest, factor->inner_first ? outer : inner, 0));
}

static bool lower_product(Node *node, GError **error) {
  const Factor a = factor_of(node->inputs[0], node_integer(node, "transA", 0) != 0);
  const Factor b = factor_of(second_operand(node), node_integer(node, "transB", 0) == 0);
  if (a.tensor->dims.rank == 0 || b.tensor->dims.rank == 0 || a.inner != b.inner) {
    g_autofree char *first = dims_text(&a.tensor->dims), *second = dims_text(&b.tensor->dims);
    return error_set(error, ERROR_INPUT, "the shapes %s and %s cannot be multiplied", first, second);
  }
  Dims dims = a.batch;
  if (!dims_broadcast(&dims, &b.batch, error)) return false;
  NodeNest *nest = &node->nest;
  const int batch_rank = dims.rank;
  Operand *output = node_nest_add_operand(nest, node->outputs[0], true);
  for (int axis = 0; axis < batch_rank; axis++)
    operand_add(output, node_nest_along(nest, node_nest_add_axis(nest, dims.at[axis]), axis));
  const int i = node_nest_add_loop(nest, 'i', a.outer), j = node_nest_add_loop(nest, 'j', b.outer);
  const int k = node_nest_add_loop(nest, 'k', a.inner);
  for (int loop = i; loop <= j; loop++) {
    if ((loop == i ? a : b).tensor->dims.rank == 1) continue;
    operand_add(output, node_nest_along(nest, loop, dims.rank));
    dims.at[dims.rank++] = nest->trips[loop];
  }
  if (!tensor_set_shape(node->outputs[0], &dims, result_type(node), error)) return false;
  read_factor(nest, &a, batch_rank, i, k);
  read_factor(nest, &b, batch_rank, j, k);
  const Tensor *bias = node->variant == QUANTISATION_NONE ? node_input(node, 2) : NULL;
  count_macs(node, bias);
  return bias == NULL || node_read_broadcast(node, bias, &bias->dims, error);
}

const Operator PRODUCT_OPERATORS[] = {
    {"Conv", lower_convolution, 2, QUANTISATION_NONE},
    {"ConvInteger", lower_convolution, 2, QUANTISATION_INTEGER},
    {"QLinearConv", lower_convolution, LINEAR_ZERO_POINT + 1, QUANTISATION_LINEAR},
    {"Gemm MatMul", lower_product, 2, QUANTISATION_NONE},
    {"MatMulInteger", lower_product, 2, QUANTISATION_INTEGER},
    {"QLinearMatMul", lower_product, LINEAR_ZERO_POINT + 1, QUANTISATION_LINEAR},
    {"MaxPool", lower_pooling, 1, false},
    {"AveragePool LpPool", lower_pooling, 1, true},
    {0},
};
