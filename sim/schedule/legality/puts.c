// Whether the puts leave off-chip memory as the loops would. A put writes its whole box.
#include "schedule/legality/hazard.h"

#include "scenario/dependence.h"
#include "schedule/coverage.h"
#include "schedule/polyhedra.h"

#include <string.h>

// The boxes of one array stand side by side in the kernel.
static int end_of_boxes(const Kernel *kernel, int first) {
  int end = first + 1;
  while (end < kernel->array_count && kernel->arrays[end].direction == DIRECTION_PUT &&
         strcmp(kernel->arrays[end].name, kernel->arrays[first].name) == 0)
    end++;
  return end;
}

// Whether some index is the loop alone, so that an element tells which iteration of it wrote there.
static bool reveals_loop(const Kernel *kernel, const Array *array, int loop) {
  for (const Index *index = array->index; index < array->index + array->dimensions; index++) {
    bool alone = index->low.per_loop[loop] != 0 && memcmp(&index->low, &index->high, sizeof index->low) == 0;
    for (int other = 0; other < kernel->loop_count; other++)
      alone = alone && (other == loop || index->low.per_loop[other] == 0);
    if (alone) return true;
  }
  return false;
}

static int unrevealed_loop(const Plan *plan, const Array *array) {
  for (int level = 0; level < plan->output_levels; level++)
    if (!reveals_loop(&plan->scenario->kernel, array, plan->levels[level].loop)) return plan->levels[level].loop;
  return -1;
}

// Whether each tile fetches all of the box that it puts, and so writes back unchanged what it does not compute.
static bool fetches_its_box(const Plan *plan, int a) {
  const Kernel *given = &plan->given->kernel;
  const Array *written = &given->arrays[plan->arrays[a].source];
  for (int loop = 0; loop < given->loop_count; loop++)
    if (plan->reduces[loop] && (given->loops[loop].bounded || kernel_bounds_others(given, loop))) return false;
  return kernel_is_bounded(given) && written->reference_count == 0 && dependence_reads_all_written(given, written);
}

// Under affine bounds a box may hold elements that the nest never touches. It must not hold any that are only read.
static bool may_cover_inputs(const Kernel *kernel, const Array *array) {
  int loops = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) loops += array_uses_loop(array, loop);
  return kernel->has_sequential_loops && kernel_find_read(kernel, array->name) != NULL &&
         (loops > 1 || coverage_may_leave_gaps(kernel, array));
}

// The lanes store single elements, and a resident array is not put at all.
static bool puts_boxes(const Plan *plan, int a) {
  return plan->scenario->schedule.access == ACCESS_DMA && !plan->arrays[a].resident;
}

// Tiles may share elements if each waits for the one before, and fetches them before it changes them.
static bool takes_turns(const Plan *plan, int a) {
  const Kernel *given = &plan->given->kernel;
  return plan->arrays[a].waits && !kernel_is_bounded(given) &&
         dependence_reads_all_written(given, &given->arrays[plan->arrays[a].source]);
}

static Hazard suspect_box(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  const bool bounded = kernel_is_bounded(kernel), gaps = !bounded && coverage_may_leave_gaps(kernel, array);
  const int loop = bounded || gaps ? unrevealed_loop(plan, array) : coverage_overlapping_loop(plan, a);
  if (loop >= 0 && !takes_turns(plan, a)) return (Hazard){.kind = HAZARD_SHARED_BOX, .array = a, .loop = loop};
  const bool covers =
      puts_boxes(plan, a) && !fetches_its_box(plan, a) && (bounded ? may_cover_inputs(kernel, array) : gaps);
  return (Hazard){.kind = covers ? HAZARD_GAP : HAZARD_NONE, .array = a, .loop = -1};
}

static bool regions_meet(const Kernel *kernel, int a, int other) {
  const Tile nest = tile_of_nest(kernel);
  Box one, another;
  box_of_tile(kernel, &kernel->arrays[a], &nest, &one);
  box_of_tile(kernel, &kernel->arrays[other], &nest, &another);
  for (int d = 0; d < kernel->arrays[a].dimensions; d++)
    if (one.low[d] + one.extent[d] <= another.low[d] || another.low[d] + another.extent[d] <= one.low[d]) return false;
  return true;
}

static Hazard suspect_array(const Plan *plan, int first, int end) {
  for (int a = first; a < end; a++) {
    const Hazard hazard = suspect_box(plan, a);
    if (hazard.kind != HAZARD_NONE) return hazard;
    for (int other = first; other < a && plan->tiles > 1 && !takes_turns(plan, a); other++)
      if (regions_meet(&plan->scenario->kernel, a, other))
        return (Hazard){.kind = HAZARD_SHARED_BOX, .array = a, .loop = -1};
  }
  return (Hazard){.kind = HAZARD_NONE};
}

// From each output tile to the elements that it touches.
static isl_map *touched_by_tiles(isl_ctx *context, const Plan *plan, const Kernel *kernel, const Array *array) {
  return isl_map_apply_domain(integer_sets_access(context, kernel, array),
                              polyhedra_tiling(context, plan, plan->output_levels));
}

// The first loop along which two tiles have an element in common, or -1.
static int loop_of_overlap(const Plan *plan, isl_map *elements) {
  g_autoptr(isl_map) meeting = isl_map_apply_range(isl_map_copy(elements), isl_map_reverse(isl_map_copy(elements)));
  for (int level = 0; level < plan->output_levels; level++)
    if (!integer_sets_is_empty(isl_map_order_lt(isl_map_copy(meeting), isl_dim_in, level, isl_dim_out, level)))
      return plan->levels[level].loop;
  return -1;
}

// What a tile's boxes hold that must keep its value, though the tile has not got that value.
static isl_map *overwritten(isl_ctx *context, const Plan *plan, const Array *array, isl_map *covered,
                            isl_map *written) {
  const Kernel *given = &plan->given->kernel;
  isl_map *others = isl_map_subtract(isl_map_copy(covered), isl_map_copy(written));
  if (!kernel_is_bounded(given)) return others;
  const Array *read = kernel_find_read(given, array->name);
  isl_map *fetched = read != NULL && read->dimensions == array->dimensions
                         ? touched_by_tiles(context, plan, given, read)
                         : isl_map_empty(isl_map_get_space(written));
  others = isl_map_intersect_range(others, isl_map_range(isl_map_copy(fetched)));
  return isl_map_subtract(others, fetched);
}

static Hazard find_in_array(const Plan *plan, int first, int end) {
  const Kernel *kernel = &plan->scenario->kernel, *given = &plan->given->kernel;
  const Array *array = &given->arrays[plan->arrays[first].source];
  g_autoptr(isl_ctx) context = integer_sets_context();
  g_autoptr(isl_map) written = touched_by_tiles(context, plan, given, array);
  Hazard hazard = {.kind = HAZARD_SHARED_ELEMENT,
                   .array = first,
                   .loop = takes_turns(plan, first) ? -1 : loop_of_overlap(plan, written)};
  if (hazard.loop >= 0) return hazard;
  if (!puts_boxes(plan, first)) return (Hazard){.kind = HAZARD_NONE};
  g_autoptr(isl_map) covered = isl_map_empty(isl_map_get_space(written));
  for (int a = first; a < end; a++)
    covered = isl_map_union(covered, polyhedra_boxes(touched_by_tiles(context, plan, kernel, &kernel->arrays[a])));
  hazard.loop = takes_turns(plan, first) ? -1 : loop_of_overlap(plan, covered);
  if (hazard.loop >= 0)
    hazard.kind = HAZARD_SHARED_BOX;
  else
    hazard.kind =
        fetches_its_box(plan, first) || integer_sets_is_empty(overwritten(context, plan, array, covered, written))
            ? HAZARD_NONE
            : HAZARD_GAP;
  return hazard;
}

static Hazard check_all(const Plan *plan, bool exactly) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int first = 0; first < kernel->array_count; first++) {
    if (kernel->arrays[first].direction != DIRECTION_PUT || kernel->arrays[first].is_recomputed) continue;
    const int end = end_of_boxes(kernel, first);
    Hazard hazard = suspect_array(plan, first, end);
    if (hazard.kind != HAZARD_NONE && exactly) hazard = find_in_array(plan, first, end);
    if (hazard.kind != HAZARD_NONE) return hazard;
    first = end - 1;
  }
  return (Hazard){.kind = HAZARD_NONE};
}

Hazard hazard_suspect_put(const Plan *plan) { return check_all(plan, false); }

Hazard hazard_find_put(const Plan *plan) { return check_all(plan, true); }
