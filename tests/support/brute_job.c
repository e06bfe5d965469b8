#include "support/brute_job.h"

#include "schedule/plan.h"

#include <string.h>

static const Array *find_array(const Kernel *kernel, const char *name, Direction direction) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == direction && strcmp(array->name, name) == 0) return array;
  return NULL;
}

// Which references share a box is taken from the plan, and is tested by hand elsewhere.
static void separate_boxes(const Scenario *given, Scenario *scenario) {
  g_auto(Plan) plan;
  plan_lay_out(&plan, given);
  *scenario = *plan.scenario;
  while (scenario->kernel.arrays[scenario->kernel.array_count - 1].is_reload) scenario->kernel.array_count--;
}

// The boxes of one array lie in one array.
static void join_boxes(BruteJob *job) {
  const Kernel *kernel = &job->scenario.kernel;
  for (int a = 0; a < kernel->array_count; a++)
    for (int other = 0; other < kernel->array_count; other++)
      if (strcmp(kernel->arrays[a].name, kernel->arrays[other].name) == 0 &&
          kernel->arrays[a].direction == kernel->arrays[other].direction)
        brute_join(&kernel->arrays[a], &job->all.whole[a], &job->all.whole[other]);
}

static bool spills(const BruteJob *job) {
  const int *order = job->scenario.schedule.order;
  for (int outer = 0; outer < job->scenario.kernel.loop_count; outer++)
    for (int inner = outer + 1; inner < job->scenario.kernel.loop_count; inner++)
      if (job->all.reduces[order[outer]] && job->all.places[order[outer]] > 1 && !job->all.reduces[order[inner]] &&
          job->all.places[order[inner]] > 1)
        return job->scenario.schedule.partial_sums == PARTIAL_SUMS_SPILL;
  return false;
}

static void add_reloads(BruteJob *job) {
  Kernel *kernel = &job->scenario.kernel;
  for (int a = 0, given = kernel->array_count; a < given; a++) {
    const Array *array = &kernel->arrays[a], *read = find_array(kernel, array->name, DIRECTION_GET);
    if ((read != NULL && !read->is_reload) || array->home == HOME_SCRATCHPAD) continue;
    const int twin = kernel->array_count++;
    kernel->arrays[twin] = *array;
    kernel->arrays[twin].direction = DIRECTION_GET;
    kernel->arrays[twin].is_reload = true;
    job->scenario.schedule.array_buffers[twin] = job->scenario.schedule.array_buffers[a];
    job->all.whole[twin] = job->all.whole[a];
    for (BruteStep *step = (BruteStep *)job->all.steps->data; step <= brute_step(&job->all, job->all.steps->len - 1);
         step++)
      step->boxes[twin] = step->boxes[a];
  }
}

// Deals things like cards to learn each hand's size, and then hands them out in order. Returns the hand that gets one.
static int64_t hand_of(int64_t thing, int64_t things, int64_t hands, int64_t *first) {
  *first = 0;
  for (int64_t hand = 0;; hand++) {
    int64_t size = 0;
    for (int64_t card = hand; card < things; card += hands) size++;
    if (thing < *first + size) return hand;
    *first += size;
  }
}

static BruteShare *share_on_grid(BruteJob *job, const BruteStep *step) {
  BruteShare place = {0};
  int64_t core = 0;
  for (int loop = 0; loop < job->scenario.kernel.loop_count; loop++) {
    place.position[loop] = hand_of(step->place[loop], job->all.places[loop], job->grid[loop], &place.first_place[loop]);
    core = core * job->grid[loop] + place.position[loop];
    if (job->all.reduces[loop]) place.rank = place.rank * job->grid[loop] + place.position[loop];
  }
  place.visits = job->shares[core].visits;
  job->shares[core] = place;
  return &job->shares[core];
}

static int compare_in_order(const void *first, const void *second, void *context) {
  const Scenario *scenario = context;
  const BruteStep *a = ((const BruteVisit *)first)->step, *b = ((const BruteVisit *)second)->step;
  for (const int *loop = scenario->schedule.order; loop < scenario->schedule.order + scenario->kernel.loop_count;
       loop++)
    if (a->place[*loop] != b->place[*loop]) return a->place[*loop] < b->place[*loop] ? -1 : 1;
  return 0;
}

static void find_stays(BruteShare *share) {
  BruteVisit *const first = (BruteVisit *)share->visits->data, *const end = first + share->visits->len;
  for (BruteVisit *visit = first; visit < end; visit++) {
    visit->arrives = visit == first || visit[-1].step->tile != visit->step->tile;
    visit->leaves = visit + 1 == end || visit[1].step->tile != visit->step->tile;
    visit->stay = (share->stays += visit->arrives) - 1;
  }
  for (BruteVisit *visit = first; visit < end; visit++) {
    visit->opens = visit->closes = true;
    for (const BruteVisit *other = first; other < end; other++) {
      visit->opens &= other->step->tile != visit->step->tile || other->stay >= visit->stay;
      visit->closes &= other->step->tile != visit->step->tile || other->stay <= visit->stay;
    }
  }
}

static void deal(BruteJob *job) {
  const Schedule *schedule = &job->scenario.schedule;
  const bool on_grid = schedule->grid[0] > 0;
  job->cores = on_grid ? 1 : MIN(schedule->cores, job->all.tiles);
  for (int loop = 0; loop < job->scenario.kernel.loop_count; loop++)
    job->cores *= job->grid[loop] = on_grid ? MIN(schedule->grid[loop], job->all.places[loop]) : 1;
  job->shares = g_new0(BruteShare, job->cores);
  for (int64_t core = 0; core < job->cores; core++)
    job->shares[core].visits = g_array_new(FALSE, TRUE, sizeof(BruteVisit));
  for (int64_t s = 0, unused; s < job->all.steps->len; s++) {
    const BruteVisit visit = {.step = brute_step(&job->all, s)};
    BruteShare *share = on_grid ? share_on_grid(job, visit.step)
                                : &job->shares[hand_of(visit.step->tile, job->all.tiles, job->cores, &unused)];
    g_array_append_val(share->visits, visit);
  }
  for (BruteShare *share = job->shares; share < job->shares + job->cores; share++) {
    if (job->spills) g_array_sort_with_data(share->visits, compare_in_order, &job->scenario);
    find_stays(share);
  }
}

// A core that returns to a tile after r stays of s steps runs the gets of sums at most (r - 1) × s steps ahead. Puts
// may lag by the stays that this leaves.
static void limit_depths(BruteJob *job, const BruteShare *share) {
  const Kernel *kernel = &job->scenario.kernel;
  int64_t soonest = INT64_MAX, shortest = INT64_MAX, ahead = 0;
  for (int64_t v = 0, arrival = 0; v < share->visits->len; v++) {
    const BruteVisit *visit = brute_visit(share, v);
    if (visit->arrives) arrival = v;
    if (visit->leaves) shortest = MIN(shortest, v - arrival + 1);
    for (const BruteVisit *earlier = brute_visit(share, 0); earlier->stay < visit->stay; earlier++)
      if (earlier->step->tile == visit->step->tile) soonest = MIN(soonest, visit->stay - earlier->stay);
  }
  if (soonest == INT64_MAX) return;
  for (int a = 0; a < kernel->array_count; a++) {
    if (!job->holds_sums[a]) continue;
    job->depth[a] = MIN(job->depth[a], (soonest - 1) * shortest + 1);
    ahead = MAX(ahead, (job->depth[a] - 1) / shortest + 1);
  }
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT) job->depth[a] = MIN(job->depth[a], MAX(1, soonest - ahead));
}

static void count_buffers(BruteJob *job) {
  const Kernel *kernel = &job->scenario.kernel;
  const Schedule *schedule = &job->scenario.schedule;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    job->depth[a] = schedule->array_buffers[a] > 0 ? schedule->array_buffers[a] : schedule->buffers;
    job->holds_sums[a] = array->direction == DIRECTION_GET && array->home != HOME_SCRATCHPAD &&
                         find_array(kernel, array->name, DIRECTION_PUT) != NULL;
  }
  for (int64_t core = 0; core < job->cores; core++) limit_depths(job, &job->shares[core]);
  for (int a = 0; a < kernel->array_count; a++) {
    bool constant = true;
    for (int64_t s = 0; s < job->all.steps->len; s++)
      constant &= !memcmp(&brute_step(&job->all, s)->boxes[a], &brute_step(&job->all, 0)->boxes[a], sizeof(BruteBox));
    job->buffers[a] = constant || kernel->arrays[a].home == HOME_SCRATCHPAD ? 1 : job->depth[a];
  }
}

BruteJob *brute_job_new(const Scenario *given) {
  BruteJob *job = g_new0(BruteJob, 1);
  separate_boxes(given, &job->scenario);
  brute_steps(&job->scenario, &job->all);
  join_boxes(job);
  job->spills = spills(job);
  if (job->spills) add_reloads(job);
  deal(job);
  count_buffers(job);
  return job;
}

void brute_job_free(BruteJob *job) {
  for (int64_t core = 0; core < job->cores; core++) g_array_unref(job->shares[core].visits);
  g_free(job->shares);
  g_array_unref(job->all.steps);
  g_free(job);
}
