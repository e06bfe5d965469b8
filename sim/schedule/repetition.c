#include "schedule/repetition.h"

#include "base/count.h"
#include "schedule/domain.h"

#include <string.h>

// Whether the step that starts the level afresh fetches other arrays than one that merely advances it.
static bool wrap_differs(const Plan *plan, const Share *share, int level) {
  if (level == 0) return false;
  const Kernel *kernel = &plan->scenario->kernel;
  if (plan->scenario->schedule.sharing != SHARING_REPLICATE) return true;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_GET) continue;
    bool moves_within = false;
    for (int inner = level; inner < share->level_count; inner++)
      moves_within = moves_within || array_uses_loop(array, share->levels[inner].loop);
    if (box_is_skewed(share, array) || (!moves_within && array_uses_loop(array, share->levels[level - 1].loop)))
      return true;
  }
  return false;
}

bool repetition_notices(const Plan *plan, const Share *share, int level) {
  return share->levels[level].head + share->levels[level].tail > 0 || wrap_differs(plan, share, level);
}

static int64_t cycle_of(const Level *level) { return level->span * level->count; }

// Positions from this one to the level's next change: the start of a tile that differs, or the end of the cycle.
static int64_t distance_to_change(const Level *level, int64_t position) {
  const int64_t phase = position % cycle_of(level);
  return level_run_end(level, phase / level->span) * level->span - phase;
}

Routine repetition_routine(const Plan *plan, const Share *share) {
  Routine routine = {.steps = share->steps, .team = share->team};
  memcpy(&routine.start, &share->start_cycles, sizeof routine.start);
  if (share->part != NULL) routine.phase[0] = share->part->like;
  for (int level = 0; share->part == NULL && level < share->level_count; level++) {
    if (!repetition_notices(plan, share, level)) continue;
    const Level *cut = &share->levels[level];
    const int64_t phase = share->first % cycle_of(cut);
    // A share that meets no change is the same wherever it starts among like tiles.
    routine.phase[level] =
        share->steps > distance_to_change(cut, share->first) ? phase : -1 - level_kind(cut, phase / cut->span);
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
  for (int level = 0; level < share->level_count; level++)
    if (period * share->stride % cycle_of(&share->levels[level]) != 0 && repetition_notices(plan, share, level))
      end = MIN(end, before + distance_to_change(&share->levels[level], cell));
  return count_divide_up(end - share->first, share->stride);
}
