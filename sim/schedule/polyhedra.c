#include "schedule/polyhedra.h"

#include <inttypes.h>
#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/val.h>

enum { MOST_OPERATIONS = 40000000 };

isl_ctx *polyhedra_context(void) {
  isl_ctx *context = isl_ctx_alloc();
  isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(context, MOST_OPERATIONS);
  return context;
}

static void append_tuple(GString *text, char letter, int count) {
  g_string_append_c(text, '[');
  for (int n = 0; n < count; n++) g_string_append_printf(text, "%s%c%d", n > 0 ? "," : "", letter, n);
  g_string_append_c(text, ']');
}

static void append_affine(GString *text, const Affine *affine, int loops) {
  g_string_append_printf(text, "%" PRId64, affine->constant);
  for (int loop = 0; loop < loops; loop++)
    g_string_append_printf(text, " %+" PRId64 "*i%d", affine->per_loop[loop], loop);
}

static void append_within(GString *text, char letter, int number, const Index *range, int loops) {
  append_affine(g_string_append(text, " and "), &range->low, loops);
  g_string_append_printf(text, " <= %c%d <= ", letter, number);
  append_affine(text, &range->high, loops);
}

static void append_between(GString *text, char letter, int number, int64_t first, int64_t size) {
  append_within(text, letter, number, &(Index){{.constant = first}, {.constant = first + size - 1}}, 0);
}

isl_map *polyhedra_access(isl_ctx *context, const Kernel *kernel, const Array *array, const Tile *tile) {
  const int loops = kernel->loop_count;
  g_autoptr(GString) text = g_string_new("{ ");
  append_tuple(text, 'i', loops);
  append_tuple(g_string_append(text, " -> "), 'x', array->dimensions);
  g_string_append(text, " : true");
  for (int loop = 0; loop < loops; loop++) {
    append_between(text, 'i', loop, tile->first[loop], tile->size[loop]);
    if (kernel->loops[loop].bounded) append_within(text, 'i', loop, &kernel->loops[loop].bounds, loops);
  }
  const Index *indices;
  for (int reference = 0; (indices = array_reference(kernel, array, reference)) != NULL; reference++) {
    g_string_append(text, reference == 0 ? " and ((true" : ") or (true");
    for (int dimension = 0; dimension < array->dimensions; dimension++)
      append_within(text, 'x', dimension, &indices[dimension], loops);
  }
  return isl_map_read_from_str(context, g_string_append(text, ")) }")->str);
}

isl_map *polyhedra_tiling(isl_ctx *context, const Plan *plan) {
  g_autoptr(GString) text = g_string_new("{ ");
  append_tuple(text, 'i', plan->scenario->kernel.loop_count);
  g_string_append(text, " -> [");
  for (int level = 0; level < plan->output_levels; level++) {
    const int loop = plan->levels[level].loop;
    g_string_append_printf(text, "%sfloor(i%d / %" PRId64 ")", level > 0 ? "," : "", loop,
                           plan->scenario->schedule.tile[loop]);
  }
  return isl_map_read_from_str(context, g_string_append(text, "] }")->str);
}

isl_bool polyhedra_fills(isl_set *elements, const Box *box) {
  if (elements == NULL) return isl_bool_error;
  const int dimensions = isl_set_dim(elements, isl_dim_set);
  g_autoptr(GString) text = g_string_new("{ ");
  append_tuple(text, 'x', dimensions);
  g_string_append(text, " : true");
  for (int dimension = 0; dimension < dimensions; dimension++)
    append_between(text, 'x', dimension, box->low[dimension], box->extent[dimension]);
  g_autoptr(isl_set) whole = isl_set_read_from_str(isl_set_get_ctx(elements), g_string_append(text, " }")->str);
  return isl_set_is_subset(whole, elements);
}

// Adds to `points` one of the elements where `side` is least, if it is negative there. Takes `side`.
static isl_set *add_point_beyond(isl_set *points, isl_set *elements, isl_aff *side) {
  isl_val *least = isl_set_min_val(elements, side);
  if (isl_val_is_neg(least) == isl_bool_true) {
    isl_basic_set *plane = isl_aff_zero_basic_set(isl_aff_add_constant_val(side, isl_val_neg(least)));
    isl_set *farthest = isl_set_intersect(isl_set_copy(elements), isl_set_from_basic_set(plane));
    return isl_set_union(points, isl_set_from_point(isl_set_sample_point(farthest)));
  }
  isl_aff_free(side);
  if (least == NULL) return isl_set_free(points);
  isl_val_free(least);
  return points;
}

// isl's own hull of a strided set is that of its rational relaxation. So this grows a hull from one element, pushing
// each face out to the farthest element beyond it, until there is none.
isl_set *polyhedra_hull(isl_set *elements) {
  isl_set *points = isl_set_from_point(isl_set_sample_point(isl_set_copy(elements)));
  for (;;) {
    isl_basic_set *hull = isl_set_polyhedral_hull(points);
    isl_constraint_list *faces = isl_basic_set_get_constraint_list(hull);
    g_autoptr(isl_set) before = isl_set_from_basic_set(hull);
    points = isl_set_copy(before);
    for (int number = 0; number < isl_constraint_list_size(faces); number++) {
      isl_constraint *face = isl_constraint_list_get_at(faces, number);
      points = add_point_beyond(points, elements, isl_constraint_get_aff(face));
      if (isl_constraint_is_equality(face) == isl_bool_true)
        points = add_point_beyond(points, elements, isl_aff_neg(isl_constraint_get_aff(face)));
      isl_constraint_free(face);
    }
    isl_constraint_list_free(faces);
    if (isl_set_is_subset(points, before) != isl_bool_false) return points;
  }
}
