#include "models/worker_classes.h"

#include "base/count.h"
#include "base/mix.h"
#include "models/arithmetic.h"
#include "models/grid_classes.h"
#include "models/share_totals.h"
#include "schedule/repetition.h"

#include <stdlib.h>

// With more workers than this, they are cut into so many ranges and one of each range is sampled.
enum { MOST_COMPARED_WORKERS = 256 };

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

static void measure_work(const Plan *plan, const double *tiles, const Share *share, WorkClass *work_class) {
  double mean = 1 / (double)plan->steps;
  for (int level = 0; level < plan->level_count; level++) mean *= tiles[level];
  const Work first = work_at(plan, tiles, share->first);
  const Work last = work_at(plan, tiles, share->first + (share->steps - 1) * share->stride);
  work_class->first_work = first.own / mean;
  work_class->last_work = last.own / mean;
  // Tiles dealt round-robin give every worker a fair sample of the nest.
  const double sampled = share->steps > 1 ? work_class->first_work + work_class->steps - 2 : 0;
  work_class->work = (share->stride > 1 ? sampled : (last.before - first.before) / mean) + work_class->last_work;
}

// Affine bounds leave the tiles no common shape, so their iterations are counted.
static void count_work(const Plan *plan, const Share *share, WorkClass *work_class) {
  const double mean = (double)plan->iterations / (double)plan->steps;
  work_class->first_work = (double)share_step_iterations(plan, share, 0) / mean;
  work_class->last_work = (double)share_step_iterations(plan, share, share->steps - 1) / mean;
  work_class->work = work_class->steps * share_mean_iterations(plan, share) / mean;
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
// its team, or by its place in the queue of a shared engine.
static int64_t next_different(const Plan *plan, int64_t worker) {
  const Scenario *scenario = plan->scenario;
  const int64_t with_more = plan->tiles % plan->workers;
  int64_t end = worker < with_more ? with_more : plan->workers;
  const bool ends_nest =
      end == (scenario->schedule.sharing == SHARING_EXCHANGE && with_more > 0 ? with_more : plan->workers);
  const bool last_differs = (ends_nest && plan->output_levels > 0 && plan->levels[0].tail > 0) ||
                            (end == plan->workers && scenario->schedule.fetch == FETCH_COLLABORATIVE);
  if (last_differs && worker < end - 1) end--;
  if (scenario->platform.dma.shared_channels == 0) return end;
  const int64_t last_cluster = (end - 1) / plan->workers_per_cluster * plan->workers_per_cluster;
  return last_cluster > worker ? last_cluster : end;
}

// The class of the workers first .. last, which are all given the work of the last.
static WorkClass class_of(const Plan *plan, const double *tiles, int64_t first, int64_t last) {
  Share share = plan_share(plan, last);
  // Where sums spill, a worker has the same steps as where they do not, but in another order.
  if (share.part != NULL) share.first = share.part->first_tile * (plan->steps / plan->tiles);
  WorkClass work_class = {.first_worker = first,
                          .last_worker = last,
                          .first_position = share.first,
                          .workers = (double)(last - first + 1),
                          .first_start = first < last ? plan_share(plan, first).start_cycles : share.start_cycles,
                          .last_start = share.start_cycles,
                          .steps = (double)share.steps,
                          .compute_factor = compute_factor(plan, &share)};
  if (plan->uneven && share.part == NULL)
    count_work(plan, &share, &work_class);
  else
    measure_work(plan, tiles, &share, &work_class);
  return work_class;
}

// The key for sorting by work. It counts the steps too, since a step has fixed costs.
static double load_of(const WorkClass *work_class) {
  return work_class->steps + work_class->work * work_class->compute_factor;
}

// Loads that differ only by rounding are equal, and then the worker that starts later comes later.
static int compare_loads(const void *left, const void *right) {
  const WorkClass *a = *(const WorkClass *const *)left, *b = *(const WorkClass *const *)right;
  const double ours = load_of(a), theirs = load_of(b);
  if (larger(ours, theirs) > smaller(ours, theirs) * (1 + 1e3 * ROUNDING)) return ours < theirs ? -1 : 1;
  return count_compare(a->last_worker, b->last_worker);
}

// Adjacent workers can have very different work, so they are grouped by work and not by number. The heaviest worker of
// a class represents it, so the heaviest of all is never lost.
static void group_by_work(const Plan *plan, const double *tiles, WorkClasses *classes) {
  WorkClass each[MOST_COMPARED_WORKERS];
  const WorkClass *sorted[MOST_COMPARED_WORKERS];
  const int count = (int)MIN(plan->workers, MOST_COMPARED_WORKERS);
  for (int n = 0; n < count; n++) {
    // A fixed offset in each range could alias with the rows of tiles, so the offset is hashed.
    const int64_t first = plan->workers * n / count, end = plan->workers * (n + 1) / count;
    const int64_t worker = n == count - 1 ? end - 1 : first + (int64_t)(mix((uint64_t)n) % (uint64_t)(end - first));
    each[n] = class_of(plan, tiles, worker, worker);
    each[n].workers = (double)(end - first);
    sorted[n] = &each[n];
  }
  qsort(sorted, (size_t)count, sizeof *sorted, compare_loads);
  // A class ends at either limit. Each can end at most SINGLE_WORKERS / 2 classes, so they all fit.
  const double most_workers = 2 * (double)plan->workers / SINGLE_WORKERS;
  const double widest = 2 * (load_of(sorted[count - 1]) - load_of(sorted[0])) / SINGLE_WORKERS + 1e-6;
  for (int first = 0, end; first < count; first = end) {
    WorkClass *work_class = &classes->at[classes->count++];
    const WorkClass *earliest = sorted[first];
    double workers = 0;
    for (end = first; end < count && workers < most_workers && load_of(sorted[end]) <= load_of(sorted[first]) + widest;
         end++) {
      workers += sorted[end]->workers;
      if (sorted[end]->first_worker < earliest->first_worker) earliest = sorted[end];
    }
    *work_class = *sorted[end - 1];
    work_class->workers = workers;
    work_class->first_worker = earliest->first_worker;
    work_class->first_start = earliest->first_start;
  }
}

void worker_classes_find(const Plan *plan, WorkClasses *classes) {
  if (schedule_has_grid(&plan->scenario->schedule)) {
    grid_classes_find(plan, classes);
    return;
  }
  double tiles[MAX_LOOPS];
  for (int level = 0; level < plan->level_count; level++) tiles[level] = tiles_of_level(plan, level);
  classes->irregular = 0;
  const Share whole = plan_whole(plan, 1);
  for (int level = 0; level < plan->output_levels && plan->workers > 1; level++)
    classes->irregular |= (unsigned)repetition_notices(plan, &whole, level) << level;
  const bool rows_differ = plan->uneven || (classes->irregular != 0 && plan->output_levels > 1);
  classes->count = 0;
  if (rows_differ && plan->workers > SINGLE_WORKERS) {
    group_by_work(plan, tiles, classes);
    return;
  }
  for (int64_t worker = 0, end; worker < plan->workers; worker = end) {
    end = rows_differ ? worker + 1 : next_different(plan, worker);
    classes->at[classes->count++] = class_of(plan, tiles, worker, end - 1);
  }
}

const WorkClass *worker_classes_earliest(const WorkClasses *classes) {
  const WorkClass *earliest = classes->at;
  for (const WorkClass *work_class = earliest; work_class < classes->at + classes->count; work_class++)
    if (work_class->first_worker < earliest->first_worker) earliest = work_class;
  return earliest;
}

double worker_classes_first_start(const WorkClasses *classes) {
  double first = classes->at[0].first_start;
  for (int c = 1; c < classes->count; c++) first = smaller(first, classes->at[c].first_start);
  return first;
}

double worker_classes_last_start(const WorkClasses *classes) {
  double last = classes->at[0].last_start;
  for (int c = 1; c < classes->count; c++) last = larger(last, classes->at[c].last_start);
  return last;
}
