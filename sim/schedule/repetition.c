#include "schedule/repetition.h"

#include "base/count.h"
#include "schedule/domain.h"

#include <string.h>

enum { PHASE_AMONG_FULL_TILES = -1, PHASE_IN_LAST_TILE = -2 };

// Where two levels move one index, their moves can cancel and leave the box in place.
static bool is_skewed(const Plan *plan, const Array *array) {
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    int movers = 0;
    for (int level = 0; level < plan->level_count; level++)
      movers += array->index[dimension].low.per_loop[plan->levels[level].loop] != 0;
    if (movers > 1) return true;
  }
  return false;
}

// Whether the step that starts the level afresh fetches other arrays than one that merely advances it.
static bool wrap_differs(const Plan *plan, int level) {
  if (level == 0) return false;
  const Kernel *kernel = &plan->scenario->kernel;
  if (plan->scenario->schedule.sharing != SHARING_REPLICATE) return true;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_GET) continue;
    bool moves_within = false;
    for (int inner = level; inner < plan->level_count; inner++)
      moves_within = moves_within || array_uses_loop(array, plan->levels[inner].loop);
    if (is_skewed(plan, array) || (!moves_within && array_uses_loop(array, plan->levels[level - 1].loop))) return true;
  }
  return false;
}

bool repetition_notices(const Plan *plan, int level) {
  return plan_last_tile_differs(plan, level) || wrap_differs(plan, level);
}

static int64_t cycle_of(const Plan *plan, int level) { return plan->levels[level].span * plan->levels[level].count; }

// Positions from this one to the level's next change: the start of a last tile that differs, or the end of the cycle.
static int64_t distance_to_change(const Plan *plan, int level, int64_t position) {
  const int64_t cycle = cycle_of(plan, level), phase = position % cycle, last = cycle - plan->levels[level].span;
  return (phase < last && plan_last_tile_differs(plan, level) ? last : cycle) - phase;
}

Routine repetition_routine(const Plan *plan, const Share *share) {
  Routine routine = {.steps = share->steps, .team = share->team};
  memcpy(&routine.start, &share->start_cycles, sizeof routine.start);
  for (int level = 0; level < plan->level_count; level++) {
    if (!repetition_notices(plan, level)) continue;
    const int64_t cycle = cycle_of(plan, level), phase = share->first % cycle;
    const bool in_last = plan_last_tile_differs(plan, level) && phase >= cycle - plan->levels[level].span;
    if (share->steps > distance_to_change(plan, level, share->first))
      routine.phase[level] = phase;
    else
      routine.phase[level] = in_last ? PHASE_IN_LAST_TILE : PHASE_AMONG_FULL_TILES;
  }
  return routine;
}

int64_t repetition_end(const Plan *plan, const Share *share, int64_t from, int64_t period) {
  if (from < 1) return 0; // the first step finds the scratchpad empty
  // A step depends on the tile before it too.
  const int64_t before = share->first + from * share->stride - 1;
  int64_t cell = before, end = share->first + (share->steps - 1) * share->stride + 1;
  if (plan->domain != NULL) {
    const Site site = domain_site(plan->domain, before);
    cell = site.cell;
    end = MIN(end, site.run_end - 1);
  }
  for (int level = 0; level < plan->level_count; level++)
    if (period * share->stride % cycle_of(plan, level) != 0 && repetition_notices(plan, level))
      end = MIN(end, before + distance_to_change(plan, level, cell));
  return count_divide_up(end - share->first, share->stride);
}
