// Builds a plan from a scenario: cuts the loops, deals the tiles, sizes the buffers and counts the traffic.
#include "schedule/plan.h"

#include "base/count.h"
#include "schedule/access/check.h"
#include "schedule/access/packing.h"
#include "schedule/box.h"
#include "schedule/domain.h"
#include "schedule/known_transfers.h"
#include "schedule/levels.h"
#include "schedule/loaded_latency.h"
#include "schedule/partial_sums.h"
#include "schedule/parts.h"
#include "schedule/precedence.h"
#include "schedule/references.h"
#include "schedule/resident.h"
#include "schedule/routed.h"
#include "schedule/step.h"
#include "schedule/storage.h"
#include "schedule/strategies.h"
#include "schedule/traffic.h"
#include "schedule/waiting.h"

static void deal_tiles(Plan *plan) {
  const Scenario *scenario = plan->scenario;
  const bool collaborative = scenario->schedule.fetch == FETCH_COLLABORATIVE;
  const int64_t cores = scenario->schedule.cores;
  plan->workers = MIN(collaborative ? count_divide_up(cores, scenario->platform.cores) : cores, plan->tiles);
  plan->workers_per_cluster = collaborative ? 1 : scenario->platform.cores;
  plan->first_worker = scenario->schedule.first_core / (collaborative ? scenario->platform.cores : 1);
  if (!schedule_has_grid(&scenario->schedule)) return;
  plan->workers = 1;
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    plan->workers *= plan->grid[level->loop] = MIN(scenario->schedule.grid[level->loop], level->count);
    plan->splits |= plan->grid[level->loop] > 1 && plan->reduces[level->loop];
  }
}

static void set_extent(const Array *array, const Box *whole, ArrayPlan *sized) {
  sized->bytes = array->element;
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    sized->extent[dimension] =
        array_has_shape(array) ? array->shape[dimension] : MAX(whole->extent[dimension], array->extent[dimension]);
    sized->bytes = count_multiply(sized->bytes, sized->extent[dimension]);
  }
}

// The box around all of an array's boxes, under affine bounds.
static Box whole_in_domain(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  Box whole = *domain_box(plan->domain, a);
  for (int other = 0; other < kernel->array_count; other++)
    if (plan->arrays[other].source == plan->arrays[a].source)
      box_join(&kernel->arrays[a], &whole, domain_box(plan->domain, other));
  return whole;
}

static void separate_boxes(Plan *plan) {
  int source[MAX_ARRAYS];
  const Scenario *separated = references_separate(plan->given, plan->workers, source);
  if (separated != NULL) plan->scenario = separated;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) plan->arrays[a].source = separated ? source[a] : a;
  if (plan->spills) partial_sums_add_reloads(plan);
}

static void size_arrays(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Schedule *schedule = &plan->scenario->schedule;
  const Tile nest = tile_of_nest(kernel), first = tile_first(plan->scenario);
  plan->uniform = levels_have_few_kinds(plan);
  for (int p = 0; p < kernel->producer_count; p++)
    for (int level = 0; level < plan->level_count; level++)
      plan->uniform &= array_keeps_shape(&kernel->producers[p].iterations, plan->levels[level].loop);
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    ArrayPlan *sized = &plan->arrays[a];
    *sized = (ArrayPlan){.source = sized->source,
                         .direction = array->direction,
                         .resident = array->home == HOME_SCRATCHPAD,
                         .constant = true};
    for (int level = 0; level < plan->level_count && !sized->resident; level++) {
      const int loop = plan->levels[level].loop;
      sized->constant = sized->constant && !array_uses_loop(array, loop);
      plan->uniform =
          plan->uniform && array_keeps_shape(array, loop) && storage_moves_by_blocks(array, loop, schedule->tile[loop]);
    }
    sized->depth = schedule_buffers_of(schedule, a);
    if (plan->domain == NULL) {
      Box box, whole;
      box_of_tile(kernel, array, &first, &box);
      box_of_tile(&plan->given->kernel, &plan->given->kernel.arrays[sized->source], &nest, &whole);
      set_extent(array, &whole, sized);
      sized->buffer_bytes = schedule->access == ACCESS_DMA ? storage_buffer_bytes(plan, a, &box)
                                                           : packing_buffer_bytes(plan, array, &first);
    } else {
      const Box whole = whole_in_domain(plan, a);
      sized->constant = domain_box_is_constant(plan->domain, a);
      set_extent(array, &whole, sized);
    }
    // Each tile puts from a buffer of its own, even where their boxes are the same.
    if (array->direction == DIRECTION_PUT) sized->constant = plan->tiles == 1;
    sized->constant |= sized->resident;
  }
  waiting_decide(plan);
}

static void count_buffers(Plan *plan) {
  const Access access = plan->scenario->schedule.access;
  plan->depth = 1;
  for (ArrayPlan *array = plan->arrays; array < plan->arrays + plan->scenario->kernel.array_count; array++) {
    plan->depth = MAX(plan->depth, array->depth);
    array->buffers = array->constant ? 1 : array->depth;
    // Without DMA, all that a tile needs is one buffer for each box that it stages.
    if (access != ACCESS_DMA) array->buffers = access == ACCESS_STAGED && array->direction == DIRECTION_GET;
  }
}

static void sum_buffers(Plan *plan) {
  plan->worker_bytes = 0;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    plan->worker_bytes =
        count_add(plan->worker_bytes, count_multiply(plan->arrays[a].buffers, plan->arrays[a].buffer_bytes));
  for (int a = 0; a < plan->scenario->kernel.scratch_count; a++)
    plan->worker_bytes = count_add(plan->worker_bytes, plan->scratch_bytes[a]);
  const bool pooled = plan->scenario->platform.scratchpad.scope == SCOPE_CLUSTER;
  plan->scratchpad_bytes =
      count_multiply(plan->worker_bytes, pooled ? MIN(plan->workers, plan->workers_per_cluster) : 1);
}

void plan_set_room(Plan *plan, int a, int64_t bytes) {
  plan->arrays[a].buffer_bytes = bytes;
  sum_buffers(plan);
}

static void deal_parts(Plan *plan) {
  if (plan->parts != NULL || !(plan->spills || schedule_has_grid(&plan->scenario->schedule))) return;
  parts_deal(plan);
  partial_sums_limit_depths(plan);
}

void plan_lay_out(Plan *plan, const Scenario *scenario) {
  plan->scenario = plan->given = scenario;
  plan->domain = NULL;
  plan->parts = NULL;
  plan->known_transfers = NULL;
  plan->precedence = NULL;
  plan->uneven = plan->repeats_in_chunks = plan->relays = plan->splits = plan->multicasts = false;
  plan->compute_by_shape = NULL;
  plan->kept_count = 0;
  plan->moved_bytes[DIRECTION_GET] = plan->moved_bytes[DIRECTION_PUT] = plan->shared_bytes = 0;
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) plan->grid[loop] = 1;
  levels_cut(plan);
  deal_tiles(plan);
  separate_boxes(plan);
  size_arrays(plan);
  // A search lays out many more plans than it completes, so parts wait unless the buffers depend on them.
  if (plan->spills || kernel_has_home(&scenario->kernel, HOME_SCRATCHPAD)) deal_parts(plan);
  count_buffers(plan);
  resident_size(plan);
  sum_buffers(plan);
}

static bool check_sizes(const Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  if (plan->iterations == COUNT_OVERFLOW)
    return error_set(error, ERROR_INPUT, "kernel.loops: the nest has too many iterations for a 64-bit count");
  int64_t rounded = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const Loop *cut = &kernel->loops[loop];
    rounded =
        count_multiply(rounded, count_round_up(MIN(plan->scenario->schedule.tile[loop], cut->trips), cut->multiple));
  }
  if (rounded == COUNT_OVERFLOW)
    return error_set(error, ERROR_INPUT,
                     "kernel.multiple: rounded up, a step has too many iterations for a 64-bit count");
  for (int a = 0; a < kernel->array_count; a++)
    if (plan->arrays[a].bytes == COUNT_OVERFLOW)
      return error_set(error, ERROR_INPUT, "kernel.arrays.%s: the array has too many bytes for a 64-bit count",
                       kernel->arrays[a].name);
  return true;
}

static bool apply_bounds(Plan *plan, GError **error) {
  if (!kernel_is_bounded(&plan->scenario->kernel)) return true;
  if (!domain_attach(plan, error)) return false;
  plan->uneven = true;
  deal_tiles(plan);
  size_arrays(plan);
  count_buffers(plan);
  resident_size(plan);
  return true;
}

bool plan_init(Plan *plan, const Scenario *scenario, GError **error) {
  plan_lay_out(plan, scenario);
  if (!check_sizes(plan, error) || !strategies_check_kernel(plan, error) || !apply_bounds(plan, error) ||
      !strategies_check(plan, error) || !routed_prepare(plan, error))
    return false;
  if (!access_check_work_group(plan, error)) return false;
  deal_parts(plan);
  plan->known_transfers = known_transfers_new(plan);
  step_keep_common(plan);
  if (!traffic_count(plan, error)) return false;
  sum_buffers(plan); // counting finds the largest boxes where the first tile's are not
  loaded_latency_apply(plan);
  if (plan->waits) plan->precedence = precedence_new(&(const Plan *){plan}, 1);
  return true;
}

void plan_clear(Plan *plan) {
  g_clear_pointer(&plan->domain, domain_free);
  g_clear_pointer(&plan->parts, g_free);
  g_clear_pointer(&plan->known_transfers, g_free);
  g_clear_pointer(&plan->precedence, precedence_free);
  if (plan->scenario != plan->given) g_free((Scenario *)plan->scenario);
  plan->scenario = plan->given;
}
