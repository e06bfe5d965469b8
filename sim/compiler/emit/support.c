#include "compiler/emit/support.h"

#include "scenario/dependence.h"
#include "scenario/integer_sets.h"
#include "scenario/kernel.h"
#include "schedule/locate.h"

#include <string.h>

static bool refuse(const char *key, const char *feature, GError **error) {
  return error_set(error, ERROR_INPUT, "%s: `emit` cannot write %s yet", key, feature);
}

static bool refuse_array(const Array *array, const char *key, const char *feature, GError **error) {
  g_autofree char *dotted = g_strdup_printf("kernel.arrays.%s.%s", array->name, key);
  return refuse(dotted, feature, error);
}

static bool check_keys(const Scenario *scenario, GError **error) {
  const Schedule *schedule = &scenario->schedule;
  const Kernel *kernel = &scenario->kernel;
  if (schedule->fuse == FUSE_INTO_NEXT) return refuse("schedule.fuse", "fused stages", error);
  if (schedule->access != ACCESS_DMA) return refuse("schedule.access", "code without DMA", error);
  if (schedule->uses_middle) return refuse("schedule.middle.tile", "tiles in a middle memory", error);
  if (schedule->sharing != SHARING_REPLICATE)
    return refuse("schedule.sharing", "halos that are copied or exchanged", error);
  if (schedule->fetch != FETCH_LIBERAL) return refuse("schedule.fetch", "cores that fetch together", error);
  if (kernel->redistribution != NULL) return refuse("kernel.redistribution", "a redistribution", error);
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    const Array *read = kernel_find_read(kernel, array->name);
    if (array->route != NULL)
      return refuse_array(array, array->direction == DIRECTION_GET ? "gather" : "scatter", "gathers and scatters",
                          error);
    if (array->home != HOME_MEMORY) return refuse_array(array, "home", "arrays that lie on chip", error);
    if (array_has_blocks(array)) return refuse_array(array, "block", "arrays that are stored in blocks", error);
    if (array_local_element(array) != array->element)
      return refuse_array(array, "local_element", "elements that change their size", error);
    if (read != NULL && read->dimensions != array->dimensions)
      return refuse_array(array, "write", "an array that is read in other dimensions", error);
  }
  return true;
}

bool support_check_program(const Program *program, GError **error) {
  if (program->stage_count > 1 && program->mode != MODE_SEQUENCE)
    return refuse("program.mode", program->mode == MODE_FUSED ? "fused stages" : "pipelined stages", error);
  for (int s = 0; s < program->stage_count; s++)
    if (!check_keys(program->stages[s].scenario, error)) return program_name_stage(program, s, error);
  return true;
}

// Padding would stand in for what the C code really reads.
static bool check_inside(const EmittedStage *stage, const Array *array, GError **error) {
  const Box memory = stage_memory(stage, array);
  Box allowed = memory;
  for (int d = 0; d < array->dimensions; d++) {
    const __int128 moved = (__int128)stage_shift(stage, array, d) * (stage->repeats - 1);
    allowed.low[d] += (int64_t)CLAMP(-moved, 0, memory.extent[d]);
    allowed.extent[d] -= (int64_t)MIN(ABS(moved), memory.extent[d]);
  }
  g_autoptr(isl_ctx) context = integer_sets_context();
  g_autoptr(isl_set) touched = isl_map_range(integer_sets_access(context, stage->kernel, array));
  g_autoptr(isl_set) inside = integer_sets_box(context, array->dimensions, allowed.low, allowed.extent);
  return isl_set_is_subset(touched, inside) == isl_bool_true ||
         error_set(error, ERROR_INPUT, "kernel.arrays.%s.shape: the statement touches elements outside the array",
                   array->name);
}

static bool overlap(const Array *array, const Box *one, const Box *other, Box *both) {
  for (int d = 0; d < array->dimensions; d++) {
    both->low[d] = MAX(one->low[d], other->low[d]);
    both->extent[d] = MAX(MIN(one->low[d] + one->extent[d], other->low[d] + other->extent[d]) - both->low[d], 0);
  }
  return box_bytes(array, both) > 0;
}

// The code keeps one box for all that an output tile has computed so far, which must then hold nothing else.
static bool steps_fill_boxes(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  bool may_differ = false;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    may_differ |= plan->reduces[loop] && (kernel->loops[loop].bounded || kernel_bounds_others(kernel, loop));
  const Share whole = plan_whole(plan, 1);
  Box so_far = {0}, box, both;
  for (int64_t position = 0; may_differ && position < plan->steps; position++) {
    Location at;
    locate(plan, &whole, position, &at);
    box_of_clipped(kernel, a, &at.work.tile, at.work.clip, &box);
    if (at.begins_tile) so_far = box;
    overlap(array, &so_far, &box, &both);
    const int64_t united = box_bytes(array, &so_far) + box_bytes(array, &box) - box_bytes(array, &both);
    box_join(array, &so_far, &box);
    if (box_bytes(array, &so_far) > united) return false;
  }
  return true;
}

static bool check_put(const EmittedStage *stage, int a, GError **error) {
  const Kernel *kernel = stage->kernel, *given = &stage->plan->given->kernel;
  const Array *array = &kernel->arrays[a];
  const bool is_read = kernel_find_read(kernel, array->name) != NULL;
  const Tile nest = tile_of_nest(kernel);
  Box own, other, both;
  box_of_tile(kernel, array, &nest, &own);
  for (const Array *earlier = kernel->arrays; earlier < array; earlier++) {
    if (earlier->direction != DIRECTION_PUT || strcmp(earlier->name, array->name) != 0) continue;
    box_of_tile(kernel, earlier, &nest, &other);
    if (is_read || overlap(array, &own, &other, &both))
      return refuse_array(array, "write", "several puts of an array that is read too, or whose boxes overlap", error);
  }
  if (!kernel_is_bounded(kernel)) return true;
  if (stage->tokens != NULL && !dependence_reads_all_written(given, &given->arrays[stage->plan->arrays[a].source]))
    return error_set(error, ERROR_INPUT,
                     "kernel.arrays.%s.read: a tile on the boundary puts its whole box, so it must read what it writes",
                     array->name);
  return !is_read || steps_fill_boxes(stage->plan, a) ||
         refuse_array(array, "write", "an output tile whose steps leave corners of its box out", error);
}

bool support_check_stage(const EmittedStage *stage, GError **error) {
  const Plan *plan = stage->plan;
  if (plan->waits)
    return error_set(
        error, ERROR_INPUT,
        "schedule: `emit` cannot write tiles that wait for each other yet; leave the cores and the buffers to `tune`");
  if (plan->multicasts) return refuse("schedule.multicast", "multicast", error);
  if (plan->splits) return refuse("schedule.grid", "a reduction that is split among cores", error);
  if (plan->spills) return refuse("schedule.partial_sums", "partial sums that spill", error);
  for (int a = 0; a < stage->kernel->array_count; a++)
    if ((stage->tokens != NULL && !check_inside(stage, &stage->kernel->arrays[a], error)) ||
        (stage->kernel->arrays[a].direction == DIRECTION_PUT && !check_put(stage, a, error)))
      return false;
  return true;
}
