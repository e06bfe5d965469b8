// The simulated stage of a search.
#include "search/baselines.h"
#include "search/moves.h"
#include "search/stages.h"

#include <math.h>

// A schedule is unlikely to win if its prediction exceeds the leader's by more than this factor plus twice the model's
// worst overestimate so far.
static const double LEAST_LAG = 1.15;

// Once this many schedules of a family have been simulated, the others are assumed to beat their predictions by at most
// this factor more than the best of those did.
enum { FAMILY_SAMPLE = 4 };
static const double FAMILY_MARGIN = 1.015;

enum { MOST_IDLE_MOVES = 1000, MOST_UNSIMULATED = 8, SHALLOW_BUFFERS = 4 };

// Schedules of much the same shape, for which the model errs alike.
typedef struct {
  int simulated;
  double least_ratio; // of a makespan to its prediction
} Family;

typedef struct {
  Trials *trials;
  GPtrArray *ranked;    // Trial, as the model had them when this stage began
  GHashTable *families; // Family, by family_key
} SimulatedSearch;

static void *family_key(const Trial *trial) {
  const Point *point = &trial->point;
  guint key = (guint)((point->cores * 8 + MIN(point->buffers, 4)) * 4 + point->sharing) * 2 + point->fetch;
  for (int loop = 0; loop < MAX_LOOPS; loop++) key = key * 67 + g_bit_storage((gulong)point->tile[loop]);
  return GUINT_TO_POINTER(key);
}

static Family *family_of(const SimulatedSearch *search, const Trial *trial) {
  Family *family = g_hash_table_lookup(search->families, family_key(trial));
  if (family != NULL) return family;
  family = g_new(Family, 1);
  *family = (Family){.least_ratio = INFINITY};
  g_hash_table_insert(search->families, family_key(trial), family);
  return family;
}

// Where the runs are all too long to simulate, this stage learns nothing.
static bool may_simulate(const Trials *trials, double limit) {
  return trials->unsimulated < MOST_UNSIMULATED && trials_may_work(trials, limit);
}

static double to_beat(const Trials *trials) { return MIN(trial_score(trials_leader(trials)), trials->ceiling); }

static bool is_unlikely(const SimulatedSearch *search, const Trial *trial) {
  const Trials *trials = search->trials;
  const Trial *leader = trials_leader(trials);
  if (trial->predicted >= MAX(leader->measured, leader->predicted) * (LEAST_LAG + 2 * trials->worst_overestimate))
    return true;
  const Family *family = family_of(search, trial);
  return family->simulated >= FAMILY_SAMPLE && trial->predicted * family->least_ratio > to_beat(trials) * FAMILY_MARGIN;
}

// Buffers that do not improve the prediction seldom change a run, so the schedule is simulated without them.
static Trial *without_idle_buffers(Trials *trials, Trial *trial) {
  while (trials->space.free.buffers && trial->point.buffers > SHALLOW_BUFFERS) {
    Point point = trial->point;
    point.buffers = (point.buffers + 1) / 2;
    Trial *shallower = trials_predict(trials, &point);
    if (shallower->predicted > trial->predicted * TUNE_TIE) break;
    trial = shallower;
  }
  return trial;
}

// Simulates the trial unless its lower bound shows that it can at best tie. Returns whether it did.
static bool simulate(const SimulatedSearch *search, Trial *trial) {
  Trials *trials = search->trials;
  trial = without_idle_buffers(trials, trial);
  if (!isnan(trial->measured) || trials_bound(trials, trial) * trial->penalty * TUNE_TIE >= to_beat(trials))
    return false;
  trials_measure(trials, trial);
  Family *family = family_of(search, trial);
  family->simulated++;
  family->least_ratio = fmin(family->least_ratio, trial->measured / trial->predicted);
  return true;
}

typedef enum { TAKE_PROMISING, TAKE_NEW_FAMILIES, TAKE_UNLIKELY } Take;

static void simulate_in_turn(const SimulatedSearch *search, Take take, double limit) {
  for (guint rank = 0; rank < search->ranked->len && may_simulate(search->trials, limit); rank++) {
    Trial *trial = search->ranked->pdata[rank];
    if (take == TAKE_NEW_FAMILIES && family_of(search, trial)->simulated > 0) continue;
    if (take == TAKE_UNLIKELY || !is_unlikely(search, trial)) simulate(search, trial);
  }
}

// Mostly one of the first few, and now and then one further down.
static const Trial *pick_fast(Trials *trials) {
  const double rank = pow(MIN(trials->measured->len, 32) + 1, g_rand_double(trials->random));
  return trials->measured->pdata[(guint)rank - 1];
}

// Where the model is wrong, it tends to be wrong for the neighbours too, so it judges a neighbour against its parent.
static void simulate_neighbours(const SimulatedSearch *search, double limit) {
  Trials *trials = search->trials;
  for (int idle = 0; idle < MOST_IDLE_MOVES && may_simulate(trials, limit); idle++) {
    const Trial *parent = pick_fast(trials);
    const Point point = move_nearby(&trials->space, trials->random, &parent->point);
    Trial *trial = trials_predict(trials, &point);
    const double slack = 1 - (0.01 + trials->worst_overestimate / 3) * log(1 - g_rand_double(trials->random));
    if (trial->predicted <= parent->predicted * slack && !is_unlikely(search, trial) && simulate(search, trial))
      idle = 0;
  }
}

static void simulate_baselines(const SimulatedSearch *search) {
  Trials *trials = search->trials;
  for (const Baseline *baseline = BASELINES; baseline->name != NULL; baseline++) {
    Point point = trials->space.given;
    if (baseline->propose(&trials->space, &point) != NULL) continue;
    space_normalise(&trials->space, &point);
    Trial *trial = trials_predict(trials, &point);
    if (trial->predicted < 1.05 * trials_leader(trials)->measured) simulate(search, trial);
  }
}

// A factor on the work of the rest of the stage. It is below 1 if the model has been accurate so far, and above 1 if it
// has not and the space is small enough to cover.
static double further_effort(const Trials *trials) {
  enum { FEW = 10, MANY = 25 };
  static const double ACCURATE = 1.005, ERRATIC = 1.03;
  double least = INFINITY, most = 0;
  for (guint rank = 0; rank < trials->measured->len; rank++) {
    const Trial *trial = trials->measured->pdata[rank];
    least = fmin(least, trial->measured / trial->predicted);
    most = fmax(most, trial->measured / trial->predicted);
  }
  if (trials->simulations >= FEW && most < least * ACCURATE) return 0.5;
  return trials->space.loop_count <= 2 && trials->simulations >= MANY && most > least * ERRATIC ? 1.6 : 1;
}

void search_simulated(Trials *trials, double work) {
  const double first = trials->work;
  g_autoptr(GPtrArray) ranked = trials_ranked(trials);
  g_autoptr(GHashTable) families = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  const SimulatedSearch search = {trials, ranked, families};
  if (ranked->len == 0) return;
  trials_measure(trials, without_idle_buffers(trials, ranked->pdata[0]));
  if (baselines_apply(&trials->space)) simulate_baselines(&search);
  if (trials->options.analytic) return;
  simulate_in_turn(&search, TAKE_PROMISING, first + work * 0.1);
  simulate_in_turn(&search, TAKE_NEW_FAMILIES, first + work * 0.35);
  work *= further_effort(trials);
  simulate_neighbours(&search, first + work * 0.6);
  simulate_in_turn(&search, TAKE_PROMISING, first + work * 0.85);
  simulate_neighbours(&search, first + work);
  simulate_in_turn(&search, TAKE_UNLIKELY, first + work);
}
