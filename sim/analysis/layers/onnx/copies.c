#include "analysis/layers/onnx/copies.h"

#include "base/count.h"

#include <inttypes.h>
#include <math.h>

static bool set_output(Node *node, size_t number, const Dims *dims, GError **error) {
  Tensor *output = node->outputs[number];
  if (output == NULL) return true;
  if (!tensor_set_shape(output, dims, node->inputs[0]->type, error)) return false;
  output->element = node->inputs[0]->element;
  return true;
}

// Pieces that are cut along the axis are contiguous if nothing lies outside it.
static bool is_outermost(const Dims *dims, int axis) {
  return axis == 0 || (dims->at[axis - 1] == 1 && is_outermost(dims, axis - 1));
}

// Stands for a copy that no affine index describes. Each element that is read is written `repeats` times.
static void copy_as_stream(Node *node, int64_t elements, int64_t repeats) {
  NodeNest *nest = &node->nest;
  const int i = node_nest_add_loop(nest, 'i', elements), j = node_nest_add_loop(nest, 'j', repeats);
  Operand *written = node_nest_add_operand(nest, node->outputs[0], true);
  operand_add(written, node_nest_along(nest, i, 0));
  operand_add(written, node_nest_along(nest, j, 0));
  operand_add(node_nest_add_operand(nest, node->inputs[0], false), node_nest_along(nest, i, 0));
  nest->flat = true;
}

static bool stream_to(Node *node, const Dims *dims, GError **error) {
  if (!set_output(node, 0, dims, error)) return false;
  const int64_t read = dims_elements(&node->inputs[0]->dims), written = dims_elements(dims);
  const int64_t repeats = read > 0 && written > 0 && written % read == 0 ? written / read : 1;
  copy_as_stream(node, written / repeats, repeats);
  return true;
}

// The output's element at p is the input's at steps × p + offsets, or padding.
static bool copy_affine(Node *node, const Dims *dims, const int64_t *offsets, const int64_t *steps, GError **error) {
  if (!set_output(node, 0, dims, error)) return false;
  node_nest_cover(&node->nest, node->outputs[0]);
  Operand *read = node_nest_add_operand(&node->nest, node->inputs[0], false);
  for (int axis = 0; axis < dims->rank; axis++)
    operand_add(read, (Subscript){.loop = axis,
                                  .window = NO_LOOP,
                                  .stride = steps != NULL ? steps[axis] : 1,
                                  .offset = offsets[axis],
                                  .span = 1,
                                  .size = node->inputs[0]->dims.at[axis]});
  return true;
}

static bool lower_transpose(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  List order;
  unsigned axes;
  if (!node_list(node, "perm", -1, &order, error)) return false;
  if (order.count < 0)
    for (order.count = 0; order.count < input->rank; order.count++)
      order.at[order.count] = input->rank - 1 - order.count;
  if (!node_axis_set(&order, input->rank, &axes, error)) return false;
  if (order.count != input->rank) return error_set(error, ERROR_INPUT, "its `perm` does not name every axis");
  Dims dims = *input;
  int loops[MAX_RANK] = {0}, last = -1;
  bool moves = false;
  for (int axis = 0; axis < dims.rank; axis++) {
    const int from = (int)((order.at[axis] + dims.rank) % dims.rank);
    dims.at[axis] = input->at[from];
    loops[from] = axis;
    if (dims.at[axis] == 1) continue;
    moves |= from < last;
    last = from;
  }
  if (!set_output(node, 0, &dims, error)) return false;
  node_nest_cover(&node->nest, node->outputs[0]);
  Operand *read = node_nest_add_operand(&node->nest, node->inputs[0], false);
  for (int axis = 0; axis < dims.rank; axis++) operand_add(read, node_nest_along(&node->nest, loops[axis], 0));
  node_copy_values(node);
  if (!moves) node_nest_clear(&node->nest);
  return true;
}

// The axes that the lists of Slice and Pad are about, which by default are the first so many.
static bool read_axes(const Node *node, int count, List *list, GError **error) {
  const int rank = node->inputs[0]->dims.rank;
  unsigned axes;
  if (!node_list(node, "axes", 3, list, error)) return false;
  if (list->count < 0)
    for (list->count = 0; list->count < count; list->count++) list->at[list->count] = list->count;
  if (!node_axis_set(list, rank, &axes, error)) return false;
  for (int at = 0; at < list->count; at++) list->at[at] += list->at[at] < 0 ? rank : 0;
  return list->count == count || error_set(error, ERROR_INPUT, "it names %d axes for %d values", list->count, count);
}

static bool lower_slice(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  List starts, ends, axes, steps;
  if (!node_list(node, "starts", 1, &starts, error) || !node_list(node, "ends", 2, &ends, error) ||
      !node_list(node, "steps", 4, &steps, error))
    return false;
  if (starts.count < 0) return error_set(error, ERROR_INPUT, "it needs `starts` and `ends`");
  if (!read_axes(node, starts.count, &axes, error)) return false;
  if (ends.count != starts.count || (steps.count >= 0 && steps.count != starts.count))
    return error_set(error, ERROR_INPUT, "its lists differ in length");
  Dims dims = *input;
  int64_t offsets[MAX_RANK] = {0}, strides[MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
  for (int at = 0; at < axes.count; at++) {
    const int64_t axis = axes.at[at], size = input->at[axis], step = steps.count >= 0 ? steps.at[at] : 1;
    if (step == 0) return error_set(error, ERROR_INPUT, "it has a step of 0");
    const int64_t start = starts.at[at] + (starts.at[at] < 0 ? size : 0),
                  end = ends.at[at] + (ends.at[at] < 0 ? size : 0);
    offsets[axis] = MIN(MAX(start, 0), size - (step < 0));
    const int64_t length = step > 0 ? MIN(end, size) - offsets[axis] : offsets[axis] - MAX(end, -1);
    dims.at[axis] = count_divide_up(MAX(length, 0), ABS(step));
    strides[axis] = dims.at[axis] > 1 ? step : 1;
  }
  if (!copy_affine(node, &dims, offsets, strides, error)) return false;
  node_copy_values(node);
  bool contiguous = true;
  for (int axis = 0; axis < dims.rank; axis++)
    contiguous &= strides[axis] == 1 && (dims.at[axis] == input->at[axis] || is_outermost(&dims, axis));
  if (contiguous) node_nest_clear(&node->nest);
  return true;
}

static bool lower_pad(Node *node, GError **error) {
  List pads, axes;
  if (!node_list(node, "pads", 1, &pads, error)) return false;
  if (pads.count < 0 || pads.count % 2 != 0) return error_set(error, ERROR_INPUT, "it needs `pads` for both ends");
  if (!read_axes(node, pads.count / 2, &axes, error)) return false;
  Dims dims = node->inputs[0]->dims;
  int64_t offsets[MAX_RANK] = {0};
  for (int at = 0; at < axes.count; at++) {
    offsets[axes.at[at]] = -pads.at[at];
    dims.at[axes.at[at]] += pads.at[at] + pads.at[axes.count + at];
  }
  return copy_affine(node, &dims, offsets, NULL, error);
}

static bool lower_expand(Node *node, GError **error) {
  const Tensor *input = node->inputs[0];
  Tensor asked = {.name = node->outputs[0]->name};
  List shape;
  if (!node_list(node, "shape", 1, &shape, error) ||
      !tensor_set_sizes(&asked, shape.at, (size_t)shape.count, input->type, error) ||
      !dims_broadcast(&asked.dims, &input->dims, error) || !set_output(node, 0, &asked.dims, error))
    return false;
  node_nest_cover(&node->nest, node->outputs[0]);
  node_nest_add_aligned(&node->nest, input, &input->dims, false);
  node_copy_values(node);
  if (dims_elements(&asked.dims) == dims_elements(&input->dims)) node_nest_clear(&node->nest);
  return true;
}

// Along the outermost axis, each producer writes its part in place.
static bool lower_concatenation(Node *node, GError **error) {
  Dims dims = node->inputs[0]->dims;
  Tensor *output = node->outputs[0];
  int axis;
  if (!node_check_axis(node_integer(node, "axis", 1), dims.rank, &axis, error)) return false;
  const bool in_place = is_outermost(&dims, axis);
  int64_t length = 0, values = 0;
  bool has_values = in_place;
  for (size_t number = 0; number < node->stored->n_input; number++) {
    const Tensor *part = node->inputs[number];
    if (part != NULL) dims.at[axis] = part->dims.at[axis];
    if (part == NULL || !dims_equal(&dims, &part->dims))
      return error_set(error, ERROR_INPUT, "its inputs differ along another axis than %d", axis);
    length = count_add(length, dims.at[axis]);
    has_values = has_values && part->has_values && values + dims_elements(&dims) <= MAX_VALUES;
    for (int64_t at = 0; has_values && at < dims_elements(&dims); at++) output->values[values++] = part->values[at];
  }
  dims.at[axis] = length;
  if (!set_output(node, 0, &dims, error)) return false;
  output->has_values = has_values;
  if (!in_place) copy_as_stream(node, dims_elements(&dims), 1);
  return true;
}

static bool lower_split(Node *node, GError **error) {
  const Dims *input = &node->inputs[0]->dims;
  const int64_t parts = (int64_t)node->stored->n_output;
  List sizes;
  int axis;
  if (!node_check_axis(node_integer(node, "axis", 0), input->rank, &axis, error) ||
      !node_list(node, "split", 1, &sizes, error))
    return false;
  if (sizes.count >= 0 && sizes.count != parts)
    return error_set(error, ERROR_INPUT, "it has %d sizes for %" PRId64 " outputs", sizes.count, parts);
  Dims dims = *input;
  int64_t left = input->at[axis];
  for (int64_t part = 0; part < parts; part++) {
    dims.at[axis] = sizes.count >= 0 ? sizes.at[part] : MIN(left, count_divide_up(input->at[axis], parts));
    if (!set_output(node, (size_t)part, &dims, error)) return false;
    left -= dims.at[axis];
  }
  if (left != 0) return error_set(error, ERROR_INPUT, "its parts do not add up to its input");
  if (!is_outermost(input, axis)) copy_as_stream(node, dims_elements(input), 1);
  return true;
}

static bool lower_gather(Node *node, GError **error) {
  const Tensor *data = node->inputs[0], *indices = node->inputs[1];
  Tensor *output = node->outputs[0];
  int axis;
  if (!node_check_axis(node_integer(node, "axis", 0), data->dims.rank, &axis, error)) return false;
  if (data->dims.rank - 1 + indices->dims.rank > MAX_RANK)
    return error_set(error, ERROR_INPUT, "its output has more than %d dimensions", MAX_RANK);
  Dims dims = {0};
  for (int from = 0; from < data->dims.rank; from++)
    for (int at = 0; at < (from == axis ? indices->dims.rank : 1); at++)
      dims.at[dims.rank++] = from == axis ? indices->dims.at[at] : data->dims.at[from];
  if (!set_output(node, 0, &dims, error)) return false;
  output->has_values = data->has_values && indices->has_values && data->dims.rank == 1;
  for (int64_t at = 0; output->has_values && at < dims_elements(&dims); at++) {
    const double size = (double)data->dims.at[0], index = indices->values[at] + (indices->values[at] < 0 ? size : 0);
    output->has_values = index >= 0 && index < size;
    if (output->has_values) output->values[at] = data->values[(int)index];
  }
  // One index that is known in advance picks a contiguous part.
  if (!indices->constant || dims_elements(&indices->dims) != 1 || !is_outermost(&data->dims, axis))
    copy_as_stream(node, dims_elements(&dims), 1);
  return true;
}

static bool lower_tile(Node *node, GError **error) {
  Dims dims = node->inputs[0]->dims;
  List repeats;
  if (!node_list(node, "repeats", 1, &repeats, error)) return false;
  if (repeats.count != dims.rank) return error_set(error, ERROR_INPUT, "it needs `repeats` for every axis");
  for (int axis = 0; axis < dims.rank; axis++) dims.at[axis] = count_multiply(dims.at[axis], repeats.at[axis]);
  return stream_to(node, &dims, error);
}

// The scales were an attribute, then the second input, and then the third.
static bool lower_resize(Node *node, GError **error) {
  Dims dims = node->inputs[0]->dims;
  const Onnx__Attribute *listed = node_attribute(node, "scales");
  const Tensor *scales = node_input(node, node->stored->n_input == 2 ? 1 : 2);
  List sizes;
  if (!node_list(node, "sizes", 3, &sizes, error)) return false;
  const bool has_list = listed != NULL && listed->n_floats == (size_t)dims.rank;
  const bool has_tensor = scales != NULL && scales->has_values && dims_elements(&scales->dims) == dims.rank;
  if (node_attribute(node, "axes") != NULL || (sizes.count != dims.rank && !has_list && !has_tensor))
    return error_set(error, ERROR_INPUT, "it needs constant scales or sizes, for every axis in order");
  for (int axis = 0; axis < dims.rank; axis++) {
    // ONNX multiplies in single precision, in which 10 × 0.7 is 7.
    const double scale = has_list ? (double)listed->floats[axis] : has_tensor ? scales->values[axis] : 0;
    const float size = (float)dims.at[axis] * (float)scale;
    dims.at[axis] = sizes.count == dims.rank ? sizes.at[axis] : (int64_t)fmin(fmax((double)size, -1), 0x1p62);
  }
  if (!stream_to(node, &dims, error)) return false;
  node->nest.operations = (double)dims_elements(&dims);
  return true;
}

// The variant says whether the channels become space, or the reverse.
static bool lower_blocks(Node *node, GError **error) {
  Dims dims = node->inputs[0]->dims;
  const int64_t side = node_integer(node, "blocksize", 0);
  if (dims.rank != 4 || side < 1 || side > 1024)
    return error_set(error, ERROR_INPUT, "it needs 4 dimensions, and a `blocksize` from 1 to 1,024");
  for (int axis = 1; axis < 4; axis++) {
    const int64_t factor = axis == 1 ? side * side : side;
    const bool shrinks = (axis == 1) == node->variant;
    if (shrinks && dims.at[axis] % factor != 0)
      return error_set(error, ERROR_INPUT, "its `blocksize` does not divide its input");
    dims.at[axis] = shrinks ? dims.at[axis] / factor : dims.at[axis] * factor;
  }
  return stream_to(node, &dims, error);
}

const Operator COPY_OPERATORS[] = {
    {"Transpose", lower_transpose, 1, 0},
    {"Slice", lower_slice, 1, 0},
    {"Pad", lower_pad, 1, 0},
    {"Expand", lower_expand, 2, 0},
    {"Concat", lower_concatenation, 1, 0},
    {"Split", lower_split, 1, 0},
    {"Gather", lower_gather, 2, 0},
    {"Tile", lower_tile, 2, 0},
    {"Resize Upsample", lower_resize, 1, 0},
    {"DepthToSpace", lower_blocks, 1, true},
    {"SpaceToDepth", lower_blocks, 1, false},
    {0},
};
