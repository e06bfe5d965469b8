// Builds a plan from a scenario: cuts the loops, deals the tiles, sizes the buffers and counts the traffic.
#include "schedule/plan.h"

#include "base/count.h"
#include "schedule/access/check.h"
#include "schedule/box.h"
#include "schedule/clip.h"
#include "schedule/domain.h"
#include "schedule/loaded_latency.h"
#include "schedule/references.h"
#include "schedule/routed.h"
#include "schedule/step.h"
#include "schedule/traffic.h"

static void find_reductions(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int loop = 0; loop < kernel->loop_count; loop++) plan->reduces[loop] = kernel_reduces(kernel, loop);
}

static void add_level(Plan *plan, int loop) {
  const int64_t trips = plan->scenario->kernel.loops[loop].trips, size = plan->scenario->schedule.tile[loop];
  if (size >= trips) return;
  plan->levels[plan->level_count++] =
      (Level){.loop = loop, .count = count_divide_up(trips, size), .ragged = trips % size != 0};
}

static void cut_loops(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  const int *order = plan->scenario->schedule.order;
  plan->level_count = 0;
  for (int place = 0; place < kernel->loop_count; place++)
    if (!plan->reduces[order[place]]) add_level(plan, order[place]);
  plan->output_levels = plan->level_count;
  plan->iterations = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    if (plan->reduces[loop]) add_level(plan, loop);
    plan->iterations = count_multiply(plan->iterations, kernel->loops[loop].trips);
  }
  plan->steps = plan->tiles = plan->steps_per_tile = 1;
  for (int level = plan->level_count - 1; level >= 0; level--) {
    plan->levels[level].span = plan->steps;
    plan->steps = count_multiply(plan->steps, plan->levels[level].count);
    int64_t *factor = level < plan->output_levels ? &plan->tiles : &plan->steps_per_tile;
    *factor = count_multiply(*factor, plan->levels[level].count);
  }
}

static void deal_tiles(Plan *plan) {
  const Scenario *scenario = plan->scenario;
  const bool collaborative = scenario->schedule.fetch == FETCH_COLLABORATIVE;
  const int64_t cores = scenario->schedule.cores;
  plan->workers = MIN(collaborative ? count_divide_up(cores, scenario->platform.cores) : cores, plan->tiles);
  plan->workers_per_cluster = collaborative ? 1 : scenario->platform.cores;
}

static void set_extent(const Array *array, const Box *whole, ArrayPlan *sized) {
  for (int dimension = 0; dimension < array->dimensions; dimension++)
    sized->extent[dimension] = whole->extent[dimension];
  sized->bytes = box_bytes(array, whole);
}

// The box around all of an array's boxes, under affine bounds.
static Box whole_in_domain(const Plan *plan, int a, bool *constant) {
  const Kernel *kernel = &plan->scenario->kernel;
  Box whole = *domain_box(plan->domain, a, constant);
  bool unused;
  for (int other = 0; other < kernel->array_count; other++)
    if (plan->arrays[other].source == plan->arrays[a].source)
      box_join(&kernel->arrays[a], &whole, domain_box(plan->domain, other, &unused));
  return whole;
}

static void separate_boxes(Plan *plan) {
  int source[MAX_ARRAYS];
  const Scenario *separated = references_separate(plan->given, plan->workers, source);
  if (separated != NULL) plan->scenario = separated;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) plan->arrays[a].source = separated ? source[a] : a;
}

static void size_arrays(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Schedule *schedule = &plan->scenario->schedule;
  Tile nest, first;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    nest.first[loop] = first.first[loop] = 0;
    nest.size[loop] = kernel->loops[loop].trips;
    first.size[loop] = MIN(schedule->tile[loop], nest.size[loop]);
  }
  plan->uniform = true;
  plan->depth = 1;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    ArrayPlan *sized = &plan->arrays[a];
    *sized = (ArrayPlan){.source = sized->source, .constant = true};
    for (int level = 0; level < plan->level_count; level++) {
      sized->constant = sized->constant && !array_uses_loop(array, plan->levels[level].loop);
      plan->uniform = plan->uniform && array_keeps_shape(array, plan->levels[level].loop);
    }
    sized->depth = schedule->array_buffers[a] > 0 ? schedule->array_buffers[a] : schedule->buffers;
    plan->depth = MAX(plan->depth, sized->depth);
    if (plan->domain == NULL) {
      Box box, whole;
      box_of_tile(kernel, array, &first, &box);
      box_of_tile(&plan->given->kernel, &plan->given->kernel.arrays[sized->source], &nest, &whole);
      set_extent(array, &whole, sized);
      sized->buffer_bytes =
          schedule->access == ACCESS_DMA
              ? box_transfer(array, sized->extent, &box, plan->scenario->platform.dma.costs[array->direction].alignment)
                    .bytes
              : box_padded_bytes(array, &box, schedule->row_alignment);
    } else {
      const Box whole = whole_in_domain(plan, a, &sized->constant);
      set_extent(array, &whole, sized);
      if (array->direction == DIRECTION_PUT) sized->constant = plan->tiles == 1;
    }
    sized->buffers = sized->constant ? 1 : sized->depth;
    // Without DMA, all that a tile needs is one buffer for each box that it stages.
    if (schedule->access != ACCESS_DMA)
      sized->buffers = schedule->access == ACCESS_STAGED && array->direction == DIRECTION_GET;
  }
}

static void sum_buffers(Plan *plan) {
  plan->worker_bytes = 0;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    plan->worker_bytes =
        count_add(plan->worker_bytes, count_multiply(plan->arrays[a].buffers, plan->arrays[a].buffer_bytes));
  const bool pooled = plan->scenario->platform.scratchpad.scope == SCOPE_CLUSTER;
  plan->scratchpad_bytes =
      count_multiply(plan->worker_bytes, pooled ? MIN(plan->workers, plan->workers_per_cluster) : 1);
}

void plan_lay_out(Plan *plan, const Scenario *scenario) {
  plan->scenario = plan->given = scenario;
  plan->domain = NULL;
  plan->uneven = false;
  plan->compute_by_shape = NULL;
  plan->relays = false;
  plan->kept_count = 0;
  plan->moved_bytes[DIRECTION_GET] = plan->moved_bytes[DIRECTION_PUT] = plan->shared_bytes = 0;
  find_reductions(plan);
  cut_loops(plan);
  deal_tiles(plan);
  separate_boxes(plan);
  size_arrays(plan);
  sum_buffers(plan);
}

static bool check_sizes(const Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  if (plan->iterations == COUNT_OVERFLOW)
    return error_set(error, ERROR_INPUT, "kernel.loops: the nest has too many iterations for a 64-bit count");
  for (int a = 0; a < kernel->array_count; a++)
    if (plan->arrays[a].bytes == COUNT_OVERFLOW)
      return error_set(error, ERROR_INPUT, "kernel.arrays.%s: the array has too many bytes for a 64-bit count",
                       kernel->arrays[a].name);
  return true;
}

static bool check_strategies(const Plan *plan, GError **error) {
  const Scenario *scenario = plan->scenario;
  if (scenario->schedule.fetch == FETCH_COLLABORATIVE && scenario->platform.scratchpad.scope != SCOPE_CLUSTER)
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.fetch: collaborative fetching needs a scratchpad that the cluster's cores share "
                     "(platform.scratchpad.scope: cluster)");
  if (scenario->schedule.sharing == SHARING_EXCHANGE && plan->steps_per_tile > 1)
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.sharing: exchange needs tiles of one step, but the reduction loop %s is cut",
                     scenario->kernel.loops[plan->levels[plan->output_levels].loop].name);
  return true;
}

static bool apply_bounds(Plan *plan, GError **error) {
  if (!kernel_is_bounded(&plan->scenario->kernel)) return true;
  if (!domain_attach(plan, error)) return false;
  plan->uneven = true;
  deal_tiles(plan);
  size_arrays(plan);
  return true;
}

bool plan_init(Plan *plan, const Scenario *scenario, GError **error) {
  plan_lay_out(plan, scenario);
  if (!check_sizes(plan, error) || !apply_bounds(plan, error) || !check_strategies(plan, error) ||
      !routed_prepare(plan, error))
    return false;
  if (!access_check_work_group(plan, error)) return false;
  step_keep_common(plan);
  if (!traffic_count(plan, error)) return false;
  sum_buffers(plan); // counting finds the largest boxes where the first tile's are not
  loaded_latency_apply(plan);
  return true;
}

void plan_clear(Plan *plan) {
  g_clear_pointer(&plan->domain, domain_free);
  if (plan->scenario != plan->given) g_free((Scenario *)plan->scenario);
  plan->scenario = plan->given;
}
