#include "analysis/layers/onnx/tensor.h"

#include "base/count.h"

#include <inttypes.h>
#include <string.h>

static const int64_t MOST_SIZE = (int64_t)1 << 40, MOST_ELEMENTS = (int64_t)1 << 50;

int64_t dims_elements(const Dims *dims) {
  int64_t elements = 1;
  for (int axis = 0; axis < dims->rank; axis++) elements = count_multiply(elements, dims->at[axis]);
  return elements;
}

bool dims_equal(const Dims *a, const Dims *b) {
  return a->rank == b->rank && memcmp(a->at, b->at, (size_t)a->rank * sizeof *a->at) == 0;
}

char *dims_text(const Dims *dims) {
  GString *text = g_string_new(dims->rank == 0 ? "scalar" : NULL);
  for (int axis = 0; axis < dims->rank; axis++)
    g_string_append_printf(text, "%s%" PRId64, axis > 0 ? "x" : "", dims->at[axis]);
  return g_string_free(text, FALSE);
}

bool dims_broadcast(Dims *dims, const Dims *other, GError **error) {
  Dims both = {.rank = MAX(dims->rank, other->rank)};
  for (int back = 1; back <= both.rank; back++) {
    const int64_t a = back <= dims->rank ? dims->at[dims->rank - back] : 1;
    const int64_t b = back <= other->rank ? other->at[other->rank - back] : 1;
    both.at[both.rank - back] = a == 1 ? b : a;
    if (a == b || a == 1 || b == 1) continue;
    g_autofree char *first = dims_text(dims), *second = dims_text(other);
    return error_set(error, ERROR_INPUT, "the shapes %s and %s do not broadcast", first, second);
  }
  *dims = both;
  return true;
}

// Types that came after bfloat16 have 8 bits or fewer.
static int64_t bytes_of(int type) {
  static const int64_t BYTES[] = {4, 4, 1, 1, 2, 2, 4, 8, 1, 1, 2, 8, 4, 8, 8, 16, 2};
  return type >= 0 && type < (int)G_N_ELEMENTS(BYTES) ? BYTES[type] : 1;
}

bool tensor_set_shape(Tensor *tensor, const Dims *dims, int type, GError **error) {
  int64_t room = 1; // a size of 0 must not hide the others
  for (int axis = 0; axis < dims->rank; axis++) {
    room = count_multiply(room, MAX(dims->at[axis], 1));
    if (dims->at[axis] >= 0 && dims->at[axis] <= MOST_SIZE && room <= MOST_ELEMENTS) continue;
    g_autofree char *text = dims_text(dims);
    return error_set(error, ERROR_INPUT, "the tensor '%s' would have the shape %s, which is %s", tensor->name, text,
                     dims->at[axis] < 0 ? "negative" : "too large");
  }
  tensor->dims = *dims;
  tensor->shaped = true;
  tensor->type = type;
  tensor->element = bytes_of(type);
  return true;
}

bool tensor_set_sizes(Tensor *tensor, const int64_t *sizes, size_t count, int type, GError **error) {
  if (count > MAX_RANK)
    return error_set(error, ERROR_INPUT, "the tensor '%s' has more than %d dimensions", tensor->name, MAX_RANK);
  Dims dims = {.rank = (int)count};
  for (int axis = 0; axis < dims.rank; axis++) dims.at[axis] = sizes[axis];
  return tensor_set_shape(tensor, &dims, type, error);
}

// Raw data are little-endian.
static double raw_value(const uint8_t *bytes, const Tensor *tensor) {
  uint64_t bits = 0;
  for (int64_t byte = tensor->element; byte-- > 0;) bits = bits << 8 | bytes[byte];
  const union {
    uint32_t bits;
    float value;
  } single = {(uint32_t)bits};
  return tensor->type == TYPE_FLOAT   ? single.value
         : tensor->type == TYPE_INT32 ? (double)(int32_t)bits
                                      : (double)(int64_t)bits;
}

bool tensor_load(Tensor *tensor, const Onnx__Tensor *stored, GError **error) {
  if (!tensor_set_sizes(tensor, stored->dims, stored->n_dims, stored->data_type, error)) return false;
  const size_t count = (size_t)dims_elements(&tensor->dims);
  const int type = tensor->type;
  const size_t listed = type == TYPE_FLOAT   ? stored->n_float_data
                        : type == TYPE_INT64 ? stored->n_int64_data
                                             : stored->n_int32_data;
  tensor->constant = true;
  tensor->has_values = count <= MAX_VALUES && (type == TYPE_FLOAT || tensor_is_integral(tensor)) &&
                       (listed == count || stored->raw_data.len == count * (size_t)tensor->element);
  for (size_t at = 0; at < count && tensor->has_values; at++)
    tensor->values[at] = listed != count      ? raw_value(stored->raw_data.data + at * (size_t)tensor->element, tensor)
                         : type == TYPE_FLOAT ? (double)stored->float_data[at]
                         : type == TYPE_INT64 ? (double)stored->int64_data[at]
                                              : stored->int32_data[at];
  return true;
}

bool tensor_is_integral(const Tensor *tensor) {
  return tensor->type == TYPE_INT32 || tensor->type == TYPE_INT64 || tensor->type == TYPE_BOOL;
}
