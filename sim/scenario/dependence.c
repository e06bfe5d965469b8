#include "scenario/dependence.h"

#include "scenario/kernel.h"
#include "scenario/resolve_statement.h"
#include "scenario/routes/aliasing.h"

#include <isl/space.h>
#include <string.h>

static bool has_reference(const Kernel *kernel, const Array *array, const Index *reference) {
  const Index *own;
  for (int r = 0; (own = array_reference(kernel, array, r)) != NULL; r++)
    if (memcmp(own, reference, (size_t)array->dimensions * sizeof *own) == 0) return true;
  return false;
}

// Whether each of the first array's references is one of the second's too.
static bool is_within(const Kernel *kernel, const Array *some, const Array *all) {
  const Index *reference;
  for (int r = 0; (reference = array_reference(kernel, some, r)) != NULL; r++)
    if (some->dimensions != all->dimensions || !has_reference(kernel, all, reference)) return false;
  return true;
}

bool dependence_reads_all_written(const Kernel *kernel, const Array *write) {
  const Array *read = kernel_find_read(kernel, write->name);
  return read != NULL && is_within(kernel, write, read);
}

// Whether iterations that write one element write nothing but the same elements, and so only add terms to them.
static bool writes_in_one_place(const Array *write) {
  static const int64_t NO_LOOP[MAX_LOOPS] = {0};
  for (const Index *index = write->index; index < write->index + write->dimensions; index++)
    if (!index_keeps_length(index) ||
        (index->low.constant != index->high.constant && memcmp(index->low.per_loop, NO_LOOP, sizeof NO_LOOP) != 0))
      return false;
  return write->reference_count == 0;
}

static isl_map *pairs_at_one_element(isl_ctx *context, const Kernel *kernel, const Dependence *dependence) {
  if (dependence->unanalysed) {
    isl_set *iterations = integer_sets_iterations(context, kernel);
    return isl_map_from_domain_and_range(isl_set_copy(iterations), iterations);
  }
  const Array *write = &kernel->arrays[dependence->array], *read = kernel_find_read(kernel, write->name);
  isl_map *earlier = integer_sets_access(context, kernel, dependence->kind == DEPENDENCE_ANTI ? read : write);
  isl_map *later = integer_sets_access(context, kernel, dependence->kind == DEPENDENCE_FLOW ? read : write);
  return isl_map_apply_range(earlier, isl_map_reverse(later));
}

isl_map *dependence_without_terms(isl_map *pairs, const Kernel *kernel) {
  isl_map *terms = isl_map_universe(isl_map_get_space(pairs));
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (kernel_indexes_output(kernel, loop)) terms = isl_map_equate(terms, isl_dim_in, loop, isl_dim_out, loop);
  return isl_map_subtract(pairs, terms);
}

static isl_map *pairs_of_kind(isl_ctx *context, const Kernel *kernel, const Dependence *dependence) {
  isl_map *pairs = pairs_at_one_element(context, kernel, dependence);
  return kernel->has_sequential_loops ? pairs : dependence_without_terms(pairs, kernel);
}

// Takes ownership of `pairs`.
static isl_map *carried_by(isl_map *pairs, int carrier) {
  for (int loop = 0; loop < carrier; loop++) pairs = isl_map_equate(pairs, isl_dim_in, loop, isl_dim_out, loop);
  return isl_map_order_lt(pairs, isl_dim_in, carrier, isl_dim_out, carrier);
}

isl_map *dependence_pairs(isl_ctx *context, const Kernel *kernel, const Dependence *dependence) {
  return carried_by(pairs_of_kind(context, kernel, dependence), dependence->carrier);
}

static void add_dependences(isl_ctx *context, Kernel *kernel, Dependence of_kind) {
  g_autoptr(isl_map) all = pairs_of_kind(context, kernel, &of_kind);
  for (int carrier = 0; carrier < kernel->loop_count; carrier++) {
    g_autoptr(isl_map) pairs = carried_by(isl_map_copy(all), carrier);
    if (isl_map_is_empty(pairs) == isl_bool_true) continue;
    Dependence *added = &kernel->dependences[kernel->dependence_count++];
    *added = of_kind;
    added->carrier = (uint8_t)carrier;
    added->forward = (uint16_t)(1U << carrier);
    for (int loop = carrier + 1; loop < kernel->loop_count; loop++) {
      if (!integer_sets_is_empty(isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, loop, isl_dim_out, loop)))
        added->forward |= (uint16_t)(1U << loop);
      if (!integer_sets_is_empty(isl_map_order_gt(isl_map_copy(pairs), isl_dim_in, loop, isl_dim_out, loop)))
        added->backward |= (uint16_t)(1U << loop);
    }
  }
}

// How the reads of a written array meet its writes.
typedef enum { USE_UNREAD, USE_ACCUMULATED, USE_BY_INDEX, USE_UNANALYSED } Use;

static Use use_of(const Kernel *kernel, const Array *write) {
  const Array *read = write->direction == DIRECTION_PUT ? kernel_find_read(kernel, write->name) : NULL;
  if (read == NULL) return USE_UNREAD;
  const bool same_indices = is_within(kernel, read, write);
  if (read->route == NULL && write->route == NULL)
    return same_indices ? USE_ACCUMULATED : read->dimensions == write->dimensions ? USE_BY_INDEX : USE_UNANALYSED;
  const Aliasing aliasing = aliasing_of(kernel, read, write);
  if (aliasing == ALIASING_NONE) return USE_UNREAD;
  return aliasing == ALIASING_SAME_ELEMENTS && same_indices ? USE_ACCUMULATED : USE_UNANALYSED;
}

void dependence_analyse(Kernel *kernel) {
  Use uses[MAX_ARRAYS];
  bool may_depend = false;
  kernel->dependence_count = 0;
  kernel->has_sequential_loops = statement_needs_order(kernel);
  for (int a = 0; a < kernel->array_count; a++) {
    uses[a] = use_of(kernel, &kernel->arrays[a]);
    kernel->has_sequential_loops |= uses[a] == USE_BY_INDEX || uses[a] == USE_UNANALYSED;
    may_depend |= uses[a] == USE_ACCUMULATED && !writes_in_one_place(&kernel->arrays[a]);
  }
  if (!may_depend && !kernel->has_sequential_loops) return;
  g_autoptr(isl_ctx) context = integer_sets_context();
  for (int a = 0; a < kernel->array_count; a++)
    for (int kind = DEPENDENCE_FLOW; uses[a] != USE_UNREAD && kind < DEPENDENCE_KINDS; kind++)
      add_dependences(
          context, kernel,
          (Dependence){.array = (uint8_t)a, .kind = (uint8_t)kind, .unanalysed = uses[a] == USE_UNANALYSED});
}
