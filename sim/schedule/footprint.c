#include "schedule/footprint.h"

#include "base/count.h"
#include "schedule/domain.h"
#include "schedule/polyhedra.h"
#include "schedule/storage.h"

#include <inttypes.h>
#include <isl/val.h>

bool footprint_tile(const Plan *plan, const int64_t *at, Tile *tile, GError **error) {
  const Scenario *scenario = plan->scenario;
  *tile = (Tile){0};
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    const int64_t size = scenario->schedule.tile[loop], trips = scenario->kernel.loops[loop].trips;
    if (at[loop] >= count_divide_up(trips, size))
      return error_set(error, ERROR_INPUT, "loop %s has only the tiles 0 to %" PRId64,
                       scenario->kernel.loops[loop].name, count_divide_up(trips, size) - 1);
    tile->first[loop] = at[loop] * size;
    tile->size[loop] = MIN(size, trips - tile->first[loop]);
  }
  return plan->domain == NULL || domain_clip(plan->domain, tile) != NULL ||
         error_set(error, ERROR_INPUT, "the loops' bounds leave no iteration in that tile");
}

// isl counts row by row, which is slow, so a set that fills its box is counted directly. The result is negative if isl
// gave up.
static int64_t count_points(isl_set *set, const Footprint *footprint) {
  if (polyhedra_fills(set, &footprint->box) == isl_bool_true) return footprint->box_elements;
  isl_val *count = isl_set_count_val(set);
  const int64_t points = count == NULL ? -1 : isl_val_get_num_si(count);
  isl_val_free(count);
  return points;
}

static char *describe(isl_set *hull, int dimensions) {
  isl_set *named = isl_set_copy(hull);
  for (int dimension = 0; dimension < dimensions; dimension++) {
    g_autofree char *name = g_strdup_printf("x%d", dimension);
    named = isl_set_set_dim_name(named, isl_dim_set, dimension, name);
  }
  char *printed = isl_set_to_str(named), *text = g_strdup(printed);
  free(printed);
  isl_set_free(named);
  return text;
}

bool footprint_of(const Plan *plan, int a, const Tile *tile, Footprint *footprint, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  *footprint = (Footprint){0};
  box_of_clipped(kernel, a, tile, plan->domain != NULL ? domain_clip(plan->domain, tile) : NULL, &footprint->box);
  footprint->box_elements = box_bytes(array, &footprint->box) / array->element;
  footprint->transfer = storage_transfer(plan, a, &footprint->box, array->element);
  g_autoptr(isl_ctx) context = integer_sets_context();
  g_autoptr(isl_set) elements = isl_set_coalesce(polyhedra_touched(context, kernel, array, tile));
  g_autoptr(isl_set) hull = polyhedra_hull(elements);
  footprint->hull = describe(hull, array->dimensions);
  footprint->elements = count_points(elements, footprint);
  footprint->hull_elements = count_points(hull, footprint);
  if (footprint->elements >= 0 && footprint->hull_elements >= 0) return true;
  return error_set(error, ERROR_INPUT, "schedule.tile: the footprint of %s is too large to count; use a smaller tile",
                   array->name);
}

void footprint_clear(Footprint *footprint) { g_clear_pointer(&footprint->hull, g_free); }
