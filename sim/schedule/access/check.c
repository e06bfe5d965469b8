#include "schedule/access/check.h"

#include "base/count.h"
#include "schedule/access/address.h"
#include "schedule/access/packing.h"
#include "schedule/access/replay.h"
#include "schedule/cost.h"

#include <inttypes.h>
#include <string.h>

// A replay cannot break off within one iteration or one copy.
enum { MAX_ITERATION_BYTES = 1 << 22, MAX_STAGED_BYTES = 1 << 26 };

// Leaves room for padded rows, and for the array's number beside the number of a cache line.
static const int64_t MAX_ARRAY_BYTES = INT64_C(1) << 56;

static bool check_strategies(const Schedule *schedule, GError **error) {
  const char *key = NULL;
  if (schedule->sharing != SHARING_REPLICATE) key = "schedule.sharing";
  if (schedule->fetch != FETCH_LIBERAL) key = "schedule.fetch";
  if (schedule->uses_middle) key = "schedule.middle.tile";
  return key == NULL || error_set(error, ERROR_INFEASIBLE, "%s: this strategy needs `schedule.access: dma`", key);
}

static bool check_power_of_two(const char *key, int64_t bytes, GError **error) {
  if ((bytes & (bytes - 1)) == 0) return true;
  return error_set(error, ERROR_INPUT, "platform.memory.%s: %" PRId64 " is not a power of two", key, bytes);
}

static bool check_cache(const char *key, int64_t bytes, int64_t line, GError **error) {
  if (bytes == 0 || (line > 0 && bytes >= line)) return true;
  return error_set(error, ERROR_INPUT,
                   "platform.cache.%s: a cache must hold at least one line; set the size of a line with "
                   "platform.memory.transaction",
                   key);
}

static bool check_memory(const Platform *platform, GError **error) {
  const LaneMemory *memory = &platform->memory;
  if (memory->least_transaction > memory->transaction)
    return error_set(error, ERROR_INPUT,
                     "platform.memory.least_transaction: must not exceed platform.memory.transaction");
  return check_power_of_two("transaction", memory->transaction, error) &&
         check_power_of_two("least_transaction", memory->least_transaction, error) &&
         check_cache("size", platform->cache.size, memory->transaction, error) &&
         check_cache("shared_size", platform->cache.shared_size, memory->transaction, error);
}

static bool check_reference(const Array *array, const Layout *layout, const Index *index, GError **error) {
  for (int dimension = 0; dimension < array->dimensions; dimension++)
    if (!index_keeps_length(&index[dimension]))
      return error_set(error, ERROR_INFEASIBLE,
                       "kernel.arrays.%s: a range whose length changes needs `schedule.access: dma`", array->name);
  if (count_multiply(layout_elements(layout, index), array->element) <= MAX_ITERATION_BYTES) return true;
  return error_set(error, ERROR_INFEASIBLE,
                   "kernel.arrays.%s: without DMA an iteration may touch at most %d bytes of an array; write a long "
                   "range as a loop",
                   array->name, MAX_ITERATION_BYTES);
}

static bool check_array(const Plan *plan, const Array *array, GError **error) {
  if (array->route != NULL)
    return error_set(error, ERROR_INFEASIBLE, "schedule.access: an address relation needs `dma`");
  if (array->mixed && plan->scenario->schedule.access == ACCESS_STAGED)
    return error_set(error, ERROR_INFEASIBLE,
                     "kernel.arrays.%s: the references of a staged array may differ only in their constants",
                     array->name);
  const Layout layout = layout_of_array(plan, array);
  if (layout.bytes > MAX_ARRAY_BYTES)
    return error_set(error, ERROR_INFEASIBLE, "kernel.arrays.%s: the lanes address at most 2^56 bytes", array->name);
  const Index *index;
  for (int r = 0; (index = array_reference(&plan->scenario->kernel, array, r)) != NULL; r++)
    if (!check_reference(array, &layout, index, error)) return false;
  return true;
}

static bool check_packing(const Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (!packing_is_wanted(plan, array)) continue;
    Tile first;
    plan_tile(plan, 0, &first);
    if (layout_of_cells(kernel, array, &first).bytes > MOST_PACKED_CELLS)
      return error_set(error, ERROR_INFEASIBLE,
                       "schedule.allocation: `min` packs boxes of at most %d elements, and a tile's box of %s has more",
                       MOST_PACKED_CELLS, array->name);
  }
  return true;
}

static bool check_items(const Plan *plan, GError **error) {
  const int64_t most = plan->scenario->platform.lanes.max_items;
  if (most == 0) return true;
  const int64_t items = replay_tile_items(plan);
  if (items <= most) return true;
  return error_set(error, ERROR_INFEASIBLE,
                   "schedule.tile: a tile has %" PRId64 " work-items, but a work-group may have at most %" PRId64
                   " (platform.lanes.max_items)",
                   items, most);
}

bool access_check_work_group(const Plan *plan, GError **error) {
  return plan->scenario->schedule.access == ACCESS_DMA || (check_items(plan, error) && check_packing(plan, error));
}

static bool check_staging(const Plan *plan, GError **error) {
  const Platform *platform = &plan->scenario->platform;
  if (plan->worker_bytes > MAX_STAGED_BYTES)
    return error_set(error, ERROR_INFEASIBLE, "schedule.tile: a tile may stage at most %d bytes", MAX_STAGED_BYTES);
  return cost_need(platform->lanes.copy, "platform.lanes.copy", "`access: staged` copies each box", error) &&
         cost_need(platform->lanes.barrier, "platform.lanes.barrier", "`access: staged` meets at a barrier", error) &&
         cost_need(platform->scratchpad.per_pass, "platform.scratchpad.per_pass", "every staged read pays it", error);
}

static bool check_costs(const Platform *platform, GError **error) {
  const char *const purpose = "every access of the lanes pays it";
  return cost_need(platform->lanes.launch, "platform.lanes.launch", "every lane group pays it", error) &&
         cost_need(platform->lanes.issue, "platform.lanes.issue", purpose, error) &&
         cost_need(platform->lanes.per_transaction, "platform.lanes.per_transaction", purpose, error) &&
         cost_need(platform->memory.latency, "platform.memory.latency", purpose, error);
}

// Of the DMA engine's costs, only its speed counts, and those that stand in for memory's latency.
static bool check_common_costs(const Plan *plan, GError **error) {
  g_autofree Scenario *scenario = g_memdup2(plan->scenario, sizeof *scenario);
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++) {
    DmaCosts *costs = &scenario->platform.dma.costs[direction];
    costs->per_line = costs->per_command = 0;
    if (direction == DIRECTION_PUT || scenario->platform.memory.latency > 0)
      *costs = (DmaCosts){.per_byte = costs->per_byte};
  }
  scenario->platform.dma.latency_per_byte.count = 0;
  Plan relieved = *plan;
  relieved.scenario = scenario;
  return cost_check_known(&relieved, error);
}

bool access_check(const Plan *plan, GError **error) {
  const Scenario *scenario = plan->scenario;
  if (!check_strategies(&scenario->schedule, error) || !check_memory(&scenario->platform, error)) return false;
  if (plan->domain != NULL)
    return error_set(error, ERROR_INFEASIBLE, "schedule.access: loop bounds that depend on other loops need `dma`");
  if (plan->level_count > MAX_DIMENSIONS)
    return error_set(error, ERROR_INFEASIBLE, "schedule.tile: without DMA at most %d loops may be cut", MAX_DIMENSIONS);
  for (int a = 0; a < scenario->kernel.array_count; a++)
    if (!check_array(plan, &scenario->kernel.arrays[a], error)) return false;
  return (scenario->schedule.access != ACCESS_STAGED || check_staging(plan, error)) &&
         check_costs(&scenario->platform, error) && check_common_costs(plan, error);
}
