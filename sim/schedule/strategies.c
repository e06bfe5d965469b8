#include "schedule/strategies.h"

#include "schedule/cost.h"
#include "schedule/partial_sums.h"
#include "schedule/storage.h"

#include <inttypes.h>

static const char *why_no_grid(const Plan *plan) {
  const Schedule *schedule = &plan->scenario->schedule;
  if (kernel_is_bounded(&plan->scenario->kernel)) return "a grid needs loops whose bounds do not depend on other loops";
  if (kernel_is_routed(&plan->scenario->kernel)) return "a grid needs boxes, and not address relations";
  if (schedule->sharing == SHARING_EXCHANGE)
    return "a grid gives each core neighbouring tiles, but `sharing: exchange` gives them out round-robin";
  if (schedule->fetch == FETCH_COLLABORATIVE)
    return "a grid gives tiles to single cores, but `fetch: collaborative` gives them to whole clusters";
  if (plan->splits && plan->scenario->kernel.dependence_count > 0)
    return "cores can split a reduction only if no iteration depends on another, beyond adding to a sum";
  if (plan->splits && plan->spills) return "cores can split a reduction only if they keep its partial sums";
  return NULL;
}

static const char *why_no_spill(const Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  if (kernel_is_bounded(kernel)) return "loops whose bounds do not depend on other loops";
  if (kernel_is_routed(kernel)) return "boxes, and not address relations";

  if (cost_is_staged(&plan->scenario->platform) && !plan->waits)
    return "a platform without host staging, which fetches ahead of the puts";
  if (!partial_sums_can_reload(kernel)) return "a box to get each written array back, and the kernel has too many";
  return NULL;
}

// The first key that the lanes would have to ignore, or NULL.
static char *key_needing_dma(const Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  if (schedule_has_grid(&plan->scenario->schedule)) return g_strdup("schedule.grid");
  if (plan->spills) return g_strdup("schedule.partial_sums");
  if (kernel->producer_count > 0) return g_strdup("schedule.fuse");
  if (kernel->compute_per_step.count > 0) return g_strdup("kernel.compute_per_step");
  if (kernel->scratch_count > 0) return g_strdup_printf("kernel.arrays.%s.scratch", kernel->scratch->name);
  for (const Loop *loop = kernel->loops; loop < kernel->loops + kernel->loop_count; loop++)
    if (loop->multiple > 1) return g_strconcat("kernel.multiple.", loop->name, NULL);
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    const char *key = array_has_shape(array)                         ? "shape"
                      : array_has_blocks(array)                      ? "block"
                      : array->home != HOME_MEMORY                   ? "home"
                      : array_local_element(array) != array->element ? "local_element"
                                                                     : NULL;
    if (key != NULL) return g_strdup_printf("kernel.arrays.%s.%s", array->name, key);
  }
  return NULL;
}

// A put writes whole blocks, so two output tiles must not share one.
static bool check_written_blocks(const Plan *plan, const Array *array, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Tile tile = tile_first(plan->scenario);
  Box box;
  box_of_tile(kernel, array, &tile, &box);
  for (const Level *level = plan->levels; level < plan->levels + plan->output_levels; level++)
    for (int d = 0; d < array->dimensions; d++) {
      const bool whole = box.low[d] % array->block[d] == 0 && box.extent[d] % array->block[d] == 0 &&
                         storage_moves_by_blocks(array, level->loop, plan->scenario->schedule.tile[level->loop]);
      if (array->index[d].low.per_loop[level->loop] != 0 && !whole)
        return error_set(error, ERROR_INFEASIBLE,
                         "schedule.tile.%s: two tiles would write one block of %s, whose blocks are %" PRId64
                         " long in dimension %d; tiles must hold whole blocks",
                         kernel->loops[level->loop].name, array->name, array->block[d], d + 1);
    }
  return true;
}

// Nor may a block hold elements of the array's true shape that the nest does not write.
static bool check_blocks_are_filled(const Kernel *kernel, const Array *array, GError **error) {
  const Tile nest = tile_of_nest(kernel);
  Box written;
  box_of_tile(kernel, array, &nest, &written);
  storage_clip(array, &written);
  Box put = written;
  storage_round_to_blocks(array, &put);
  storage_clip(array, &put);
  return !array_has_shape(array) || box_equal(array, &written, &put) ||
         error_set(
             error, ERROR_INFEASIBLE,
             "kernel.arrays.%s.block: the kernel writes only a part of some block, whose put would overwrite the rest",
             array->name);
}

bool strategies_check_kernel(const Plan *plan, GError **error) {
  const Scenario *scenario = plan->scenario;
  g_autofree char *key = scenario->schedule.access != ACCESS_DMA ? key_needing_dma(plan) : NULL;
  if (key != NULL) return error_set(error, ERROR_INFEASIBLE, "%s: this needs `schedule.access: dma`", key);
  const char *why = schedule_has_grid(&scenario->schedule) ? why_no_grid(plan) : NULL;
  if (why != NULL) return error_set(error, ERROR_INFEASIBLE, "schedule.grid: %s", why);
  if (plan->spills && (why = why_no_spill(plan)) != NULL)
    return error_set(error, ERROR_INFEASIBLE, "schedule.partial_sums: spilling needs %s", why);
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    const Array *array = &scenario->kernel.arrays[a];
    if (array->direction == DIRECTION_PUT && array_has_blocks(array) && !plan->arrays[a].resident &&
        !(check_written_blocks(plan, array, error) && check_blocks_are_filled(&scenario->kernel, array, error)))
      return false;
  }
  return true;
}

bool strategies_check(const Plan *plan, GError **error) {
  const Scenario *scenario = plan->scenario;
  if (scenario->schedule.fetch == FETCH_COLLABORATIVE && scenario->platform.scratchpad.scope != SCOPE_CLUSTER)
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.fetch: collaborative fetching needs a scratchpad that the cluster's cores share "
                     "(platform.scratchpad.scope: cluster)");
  if (scenario->schedule.sharing == SHARING_EXCHANGE && (plan->steps_per_tile > 1 || plan->spills))
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.sharing: exchange needs tiles of one step, but the reduction loop %s is cut",
                     scenario->kernel.loops[plan->levels[plan->output_levels].loop].name);
  return true;
}
