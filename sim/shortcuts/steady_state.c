#include "shortcuts/steady_state.h"

#include "base/count.h"
#include "schedule/repetition.h"
#include "shortcuts/extrapolation.h"
#include "shortcuts/fast_forward.h"

// A stretch of the grid after which the steps repeat.
typedef struct {
  int64_t steps; // of a core
  int64_t positions;
  FastForward search;
  bool wants_look;
} Cycle;

typedef struct {
  Launch *launch;
  bool can_recur, extrapolates, ends_batch;
  int64_t started_cores; // when the leader last began a step
  int cycle_count;
  Cycle cycles[MAX_LOOPS + 1]; // longest first
  Extrapolation extrapolation;
  int64_t *steps;
} Detector;

static void add_cycle(Detector *detector, int64_t positions) {
  const Share *share = &detector->launch->cores->share;
  const int64_t steps = positions / count_common_divisor(positions, share->stride);
  if (steps > share->steps / 3 ||
      (detector->cycle_count > 0 && detector->cycles[detector->cycle_count - 1].steps == steps))
    return;
  detector->cycles[detector->cycle_count++] = (Cycle){.steps = steps, .positions = positions};
}

void *steady_state_start(Launch *launch) {
  const Plan *plan = launch->plan;
  const bool can_recur = !cost_varies(&plan->scenario->platform);
  const bool extrapolates = launch->machine->options->tolerance > 0 && extrapolation_applies(launch);
  if (!plan->uniform || !(can_recur || extrapolates)) return NULL;
  Detector *detector = arena_new(&launch->arena, Detector, 1);
  detector->launch = launch;
  detector->can_recur = can_recur;
  detector->extrapolates = extrapolates;
  detector->steps = arena_new(&launch->arena, int64_t, launch->core_count);
  const Share *share = &launch->cores->share;
  for (int level = 0; level < share->level_count; level++)
    if (repetition_notices(plan, share, level))
      add_cycle(detector, share->levels[level].span * share->levels[level].count);
  add_cycle(detector, 1);
  return detector;
}

bool steady_state_wants_look(void *data, const Core *leader) {
  Detector *detector = data;
  const Launch *launch = detector->launch;
  if (leader->index == 0 || leader->share.steps - leader->index <= launch->plan->depth) return false;
  const int64_t position = leader->share.first + leader->index * leader->share.stride;
  // Each core that starts changes the pattern, and so does each longer cycle. The search then begins afresh.
  bool restart = detector->started_cores != launch->started_cores, wanted = false;
  detector->started_cores = launch->started_cores;
  for (Cycle *cycle = detector->cycles; cycle < detector->cycles + detector->cycle_count; cycle++) {
    if (restart) fast_forward_restart(&cycle->search);
    if (position % cycle->positions >= cycle->positions / cycle->steps) continue;
    restart = restart || cycle->steps > 8 * launch->plan->depth;
    if (detector->can_recur &&
        fast_forward_wants_look(&cycle->search, count_multiply(cycle->steps, launch->core_count)))
      wanted = cycle->wants_look = true;
  }
  if (detector->extrapolates && launch->started_cores == launch->core_count &&
      extrapolation_ends_batch(&detector->extrapolation, leader))
    wanted = detector->ends_batch = true;
  return wanted;
}

static int64_t longest_cycle_within(const Detector *detector, int64_t steps) {
  for (const Cycle *cycle = detector->cycles; cycle < detector->cycles + detector->cycle_count; cycle++)
    if (cycle->steps <= steps) return cycle->steps;
  return 1;
}

void steady_state_look(void *data) {
  Detector *detector = data;
  Launch *launch = detector->launch;
  Cycle *const end = detector->cycles + detector->cycle_count;
  for (Cycle *cycle = detector->cycles; cycle < end; cycle++) {
    if (cycle->wants_look) fast_forward_look(&cycle->search, launch, detector->steps);
    cycle->wants_look = false;
  }
  if (!detector->ends_batch || launch->leader == NULL) return;
  detector->ends_batch = false;
  const GridCycles cycles = {longest_cycle_within(detector, extrapolation_sample_steps(&detector->extrapolation)),
                             longest_cycle_within(detector, launch->leader->index - launch->leader->skipped_steps)};
  if (!extrapolation_look(&detector->extrapolation, launch, cycles, detector->steps)) return;
  for (Cycle *each = detector->cycles; each < end; each++) fast_forward_restart(&each->search);
}
