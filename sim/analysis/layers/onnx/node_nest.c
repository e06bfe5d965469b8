#include "analysis/layers/onnx/node_nest.h"

#include "base/count.h"

#include <inttypes.h>
#include <string.h>

// Unless the user says otherwise, a sum has at least this many bytes.
enum { LEAST_ACCUMULATOR = 4 };

static Operand *operand_at(const NodeNest *nest, guint number) {
  return &g_array_index(nest->operands, Operand, number);
}

void node_nest_clear(NodeNest *nest) { g_clear_pointer(&nest->operands, g_array_unref); }

int node_nest_add_loop(NodeNest *nest, char name, int64_t trips) {
  g_assert(nest->loop_count < MOST_NEST_LOOPS);
  nest->names[nest->loop_count] = name;
  nest->trips[nest->loop_count] = trips;
  return nest->loop_count++;
}

int node_nest_add_axis(NodeNest *nest, int64_t trips) {
  static const char NAMES[MAX_RANK + 1] = "abdehmpq";
  g_assert(nest->loop_count < MAX_RANK);
  return node_nest_add_loop(nest, NAMES[nest->loop_count], trips);
}

Subscript node_nest_along(const NodeNest *nest, int loop, int axis) {
  return (Subscript){.loop = loop, .window = NO_LOOP, .stride = 1, .span = 1, .size = nest->trips[loop], .axis = axis};
}

Operand *node_nest_add_operand(NodeNest *nest, const Tensor *tensor, bool written) {
  if (nest->operands == NULL) nest->operands = g_array_new(FALSE, FALSE, sizeof(Operand));
  g_array_append_vals(nest->operands, &(Operand){.tensor = tensor, .written = written}, 1);
  return operand_at(nest, nest->operands->len - 1);
}

void node_nest_cover(NodeNest *nest, const Tensor *output) {
  Operand *operand = node_nest_add_operand(nest, output, true);
  for (int axis = 0; axis < output->dims.rank; axis++)
    operand_add(operand, node_nest_along(nest, node_nest_add_axis(nest, output->dims.at[axis]), axis));
}

void node_nest_add_aligned(NodeNest *nest, const Tensor *tensor, const Dims *dims, bool written) {
  Operand *operand = node_nest_add_operand(nest, tensor, written);
  const Operand *output = operand_at(nest, 0);
  for (const Subscript *subscript = output->at; subscript < output->at + output->rank; subscript++) {
    const int own = subscript->axis - (output->tensor->dims.rank - dims->rank);
    if (own >= 0 && dims->at[own] != 1) operand_add(operand, *subscript);
  }
}

double node_nest_value(const NodeNest *nest, guint operand, int64_t element) {
  int64_t position[MOST_NEST_LOOPS], offset = 0;
  for (int loop = nest->loop_count; loop-- > 0; element /= nest->trips[loop])
    position[loop] = element % nest->trips[loop];
  const Operand *read = operand_at(nest, operand);
  for (const Subscript *subscript = read->at; subscript < read->at + read->rank; subscript++)
    offset = offset * subscript->size + subscript->stride * position[subscript->loop] + subscript->offset;
  return read->tensor->values[offset];
}

int64_t node_nest_iterations(const NodeNest *nest) {
  int64_t iterations = 1;
  for (int loop = 0; loop < nest->loop_count; loop++) iterations = count_multiply(iterations, nest->trips[loop]);
  return iterations;
}

static void remove_subscript(Operand *operand, int place) {
  memmove(&operand->at[place], &operand->at[place + 1], (size_t)(--operand->rank - place) * sizeof(Subscript));
}

static void drop_single_trips(const NodeNest *nest, Operand *operand) {
  for (int place = operand->rank; place-- > 0;) {
    Subscript *subscript = &operand->at[place];
    if (subscript->loop != NO_LOOP && nest->trips[subscript->loop] == 1) subscript->loop = NO_LOOP;
    if (subscript->window != NO_LOOP && nest->trips[subscript->window] == 1) subscript->window = NO_LOOP;
    if (subscript->loop == NO_LOOP && subscript->window == NO_LOOP && subscript->size == 1)
      remove_subscript(operand, place);
  }
}

// The place of the subscript that uses the loop, or -1. No loop is used by two.
static int place_of(const Operand *operand, int loop) {
  int place = operand->rank - 1;
  while (place >= 0 && operand->at[place].loop != loop && operand->at[place].window != loop) place--;
  return place;
}

static bool is_whole(const NodeNest *nest, const Subscript *subscript) {
  return subscript->loop != NO_LOOP && subscript->window == NO_LOOP && subscript->stride == 1 &&
         subscript->offset == 0 && subscript->size == nest->trips[subscript->loop];
}

// Two loops are one if every operand that uses either has them as two whole dimensions in a row.
static void merge_if_alike(NodeNest *nest, int outer, int inner) {
  for (guint number = 0; number < nest->operands->len; number++) {
    const Operand *operand = operand_at(nest, number);
    const int first = place_of(operand, outer), second = place_of(operand, inner);
    if (first < 0 && second < 0) continue;
    if (first < 0 || second != first + 1 || !is_whole(nest, &operand->at[first]) ||
        !is_whole(nest, &operand->at[second]))
      return;
  }
  nest->trips[inner] = count_multiply(nest->trips[inner], nest->trips[outer]);
  nest->trips[outer] = 1;
  for (guint number = 0; number < nest->operands->len; number++) {
    Operand *operand = operand_at(nest, number);
    const int first = place_of(operand, outer);
    if (first < 0) continue;
    remove_subscript(operand, first);
    operand->at[first].size = nest->trips[inner];
  }
}

// Fewer loops are quicker to tune, and leave more ways to cut the nest evenly. Clear the result.
static NodeNest simplified(const NodeNest *original) {
  NodeNest nest = *original;
  nest.operands = g_array_new(FALSE, FALSE, sizeof(Operand));
  // A nest must write something, so the last result stays if none is used.
  const Operand *last = NULL;
  for (guint number = 0; number < original->operands->len; number++)
    if (operand_at(original, number)->written && (last == NULL || last->tensor->uses == 0))
      last = operand_at(original, number);
  for (guint number = 0; number < original->operands->len; number++) {
    Operand operand = *operand_at(original, number);
    drop_single_trips(&nest, &operand);
    // A constant of one element, such as a bound or a scale, is part of the code.
    if (operand.written ? operand.tensor->uses > 0 || operand_at(original, number) == last
                        : !operand.tensor->constant || dims_elements(&operand.tensor->dims) > 1)
      g_array_append_val(nest.operands, operand);
  }
  for (int outer = 0; outer < nest.loop_count; outer++)
    for (int inner = outer + 1; inner < nest.loop_count && nest.trips[outer] > 1; inner++)
      if (nest.trips[inner] > 1) merge_if_alike(&nest, outer, inner);
  return nest;
}

static void write_subscript(GString *yaml, const NodeNest *nest, const Subscript *subscript) {
  g_string_append_printf(yaml, "%" PRId64, subscript->offset);
  if (subscript->span > 1) g_string_append_printf(yaml, "..%" PRId64, subscript->offset + subscript->span - 1);
  if (subscript->loop != NO_LOOP)
    g_string_append_printf(yaml, "%+" PRId64 "*%c", subscript->stride, nest->names[subscript->loop]);
  if (subscript->window != NO_LOOP)
    g_string_append_printf(yaml, "%+" PRId64 "*%c", subscript->dilation, nest->names[subscript->window]);
}

static void write_operand(GString *yaml, const NodeNest *nest, const Operand *operand) {
  bool whole = true;
  g_string_append_printf(yaml, "%s: [%s", operand->written ? "write" : "read", operand->rank == 0 ? "0" : "");
  for (int place = 0; place < operand->rank; place++) {
    const Subscript *subscript = &operand->at[place];
    write_subscript(g_string_append(yaml, place > 0 ? ", " : ""), nest, subscript);
    whole = whole && (is_whole(nest, subscript) || subscript->span == subscript->size);
  }
  for (int place = 0; place < operand->rank && !whole; place++)
    g_string_append_printf(yaml, "%s%" PRId64, place > 0 ? ", " : "], shape: [", operand->at[place].size);
  g_string_append(yaml, "]");
}

void node_nest_lower(const NodeNest *original, const LayerCosts *costs, Layer *layer) {
  NodeNest nest = simplified(original);
  const double iterations = (double)node_nest_iterations(&nest);
  const double cycles =
      (double)nest.macs / iterations * (nest.depthwise ? costs->depthwise_cycles : costs->mac_cycles) +
      nest.operations / iterations * costs->elementwise_cycles;
  GString *yaml = g_string_new(NULL);
  g_string_printf(yaml, "kernel:\n  compute: %.17g\n  loops:\n%s", cycles, iterations == 1 ? "    i: 1\n" : "");
  for (int loop = 0; loop < nest.loop_count; loop++)
    if (nest.trips[loop] > 1) g_string_append_printf(yaml, "    %c: %" PRId64 "\n", nest.names[loop], nest.trips[loop]);
  g_string_append(yaml, "  arrays:\n");
  int counts[2] = {0, 0}; // read and written
  for (guint number = 0; number < nest.operands->len; number++) {
    const Operand *operand = operand_at(&nest, number);
    const int64_t element = costs->element > 0 ? costs->element : operand->tensor->element;
    g_autofree char *array = g_strdup_printf("%c%d", operand->written ? 'Y' : 'X', ++counts[operand->written]);
    const Tensor *storage = tensor_storage(operand->tensor);
    layer_add_tensor(layer, array, storage->name, storage->stays_off_chip);
    g_string_append_printf(yaml, "    %s: {element: %" PRId64 ", ", array, element);
    if (operand->written && counts[true] == 1 && nest.accumulates)
      g_string_append_printf(yaml, "local_element: %" PRId64 ", ",
                             MAX(element, costs->accumulator > 0 ? costs->accumulator : LEAST_ACCUMULATOR));
    write_operand(yaml, &nest, operand);
    g_string_append(yaml, "}\n");
  }
  node_nest_clear(&nest);
  layer->kernel = g_string_free(yaml, FALSE);
}
