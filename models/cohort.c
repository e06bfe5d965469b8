#include "models/cohort.h"

#include "base/count.h"
#include "models/share.h"
#include "schedule/repetition.h"

typedef struct {
  double before, own; // the iterations of the steps before a position and of the step there, in whole tiles
} Work;

static double tiles_of_level(const Plan *plan, int level) {
  const int loop = plan->levels[level].loop;
  return (double)plan->scenario->kernel.loops[loop].trips / (double)plan->scenario->schedule.tile[loop];
}

// `tiles` holds tiles_of_level.
static Work work_at(const Plan *plan, const double *tiles, int64_t position) {
  Work work = {0, 1};
  for (int level = 0; level < plan->level_count; level++) {
    const Level *cut = &plan->levels[level];
    const int64_t digit = cut->span == 1 ? position : position / cut->span;
    position -= digit * cut->span;
    work.before = work.before * tiles[level] + work.own * (double)digit;
    if (digit == cut->count - 1) work.own *= tiles[level] - (double)digit;
  }
  return work;
}

static void measure_work(const Plan *plan, const double *tiles, const Share *share, Cohort *cohort) {
  double mean = 1 / (double)plan->steps;
  for (int level = 0; level < plan->level_count; level++) mean *= tiles[level];
  const Work first = work_at(plan, tiles, share->first);
  const Work last = work_at(plan, tiles, share->first + (share->steps - 1) * share->stride);
  cohort->first_work = first.own / mean;
  cohort->last_work = last.own / mean;
  // Tiles dealt round-robin give every worker a fair sample of the nest.
  const double sampled = share->steps > 1 ? cohort->first_work + cohort->steps - 2 : 0;
  cohort->work = (share->stride > 1 ? sampled : (last.before - first.before) / mean) + cohort->last_work;
}

// Affine bounds leave the tiles no common shape, so their iterations are counted.
static void count_work(const Plan *plan, const Share *share, Cohort *cohort) {
  const double mean = (double)plan->iterations / (double)plan->steps;
  Step step;
  plan_step(plan, share, 0, &step);
  cohort->first_work = (double)step.iterations / mean;
  plan_step(plan, share, share->steps - 1, &step);
  cohort->last_work = (double)step.iterations / mean;
  cohort->work = cohort->steps * share_mean_iterations(plan, share) / mean;
}

static double compute_factor(const Plan *plan, const Share *share) {
  if (plan->scenario->schedule.fetch != FETCH_COLLABORATIVE) return 1;
  const Share first = plan_share(plan, 0);
  if (share->team == first.team) return 1;
  Step usual, slower;
  plan_step(plan, &first, 0, &usual);
  plan_step_at(plan, 0, share->team, &slower);
  return usual.compute_cycles > 0 ? slower.compute_cycles / usual.compute_cycles : 1;
}

// The first worker after this one whose work may differ from this one's: by a tile, by the ragged end of the nest, by
// its team, by its place in a row of tiles, or by its place in the queue of a shared engine.
static int64_t next_different(const Plan *plan, int64_t worker, bool rows_differ) {
  const Scenario *scenario = plan->scenario;
  const int64_t with_more = plan->tiles % plan->workers;
  int64_t end = worker < with_more ? with_more : plan->workers;
  const bool ends_nest =
      end == (scenario->schedule.sharing == SHARING_EXCHANGE && with_more > 0 ? with_more : plan->workers);
  const bool last_differs = (ends_nest && plan->output_levels > 0 && plan->levels[0].ragged) ||
                            (end == plan->workers && scenario->schedule.fetch == FETCH_COLLABORATIVE);
  if (last_differs && worker < end - 1) end--;
  if (rows_differ) return MIN(end, worker + count_divide_up(plan->workers, SAMPLED_COHORTS));
  if (scenario->platform.dma.shared_channels == 0) return end;
  const int64_t last_cluster = (end - 1) / plan->workers_per_cluster * plan->workers_per_cluster;
  return last_cluster > worker ? last_cluster : end;
}

void cohorts_find(const Plan *plan, Cohorts *cohorts) {
  double tiles[MAX_LOOPS];
  for (int level = 0; level < plan->level_count; level++) tiles[level] = tiles_of_level(plan, level);
  cohorts->irregular = 0;
  for (int level = 0; level < plan->output_levels && plan->workers > 1; level++)
    cohorts->irregular |= (unsigned)repetition_notices(plan, level) << level;
  const bool rows_differ = plan->uneven || (cohorts->irregular != 0 && plan->output_levels > 1);
  cohorts->count = 0;
  for (int64_t worker = 0, end; worker < plan->workers; worker = end) {
    end = next_different(plan, worker, rows_differ);
    const Share share = plan_share(plan, end - 1);
    Cohort *cohort = &cohorts->at[cohorts->count++];
    cohort->last_worker = end - 1;
    cohort->first_position = share.first;
    cohort->workers = (double)(end - worker);
    cohort->first_start = end - worker > 1 ? plan_share(plan, worker).start_cycles : share.start_cycles;
    cohort->last_start = share.start_cycles;
    cohort->steps = (double)share.steps;
    cohort->compute_factor = compute_factor(plan, &share);
    if (plan->uneven)
      count_work(plan, &share, cohort);
    else
      measure_work(plan, tiles, &share, cohort);
  }
}
