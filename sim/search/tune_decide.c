// The simulated stage of a search.
#include "search/tune_move.h"
#include "search/tune_rivals.h"
#include "search/tune_search.h"

#include <math.h>

// A schedule is a long shot if its prediction is further behind the leader than this, plus twice the most by which the
// model has yet been too gloomy.
static const double LEAST_LAG = 1.15;

// Once so many of a family have been simulated, the others are taken to beat their predictions by at most this factor
// more than the luckiest did.
enum { FAMILY_SAMPLE = 4 };
static const double FAMILY_LUCK = 1.015;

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
} Decider;

static void *family_key(const Trial *trial) {
  const Point *point = &trial->point;
  guint key = (guint)((point->cores * 8 + MIN(point->buffers, 4)) * 4 + point->sharing) * 2 + point->fetch;
  for (int loop = 0; loop < MAX_LOOPS; loop++) key = key * 67 + g_bit_storage((gulong)point->tile[loop]);
  return GUINT_TO_POINTER(key);
}

static Family *family_of(const Decider *decider, const Trial *trial) {
  Family *family = g_hash_table_lookup(decider->families, family_key(trial));
  if (family != NULL) return family;
  family = g_new(Family, 1);
  *family = (Family){.least_ratio = INFINITY};
  g_hash_table_insert(decider->families, family_key(trial), family);
  return family;
}

// Where the runs are all too long to simulate, this stage learns nothing.
static bool may_simulate(const Trials *trials, double limit) {
  return trials->unsimulated < MOST_UNSIMULATED && trials_may_work(trials, limit);
}

static double to_beat(const Trials *trials) { return MIN(trial_score(trials_leader(trials)), trials->ceiling); }

static bool is_long_shot(const Decider *decider, const Trial *trial) {
  const Trials *trials = decider->trials;
  const Trial *leader = trials_leader(trials);
  if (trial->predicted >= MAX(leader->measured, leader->predicted) * (LEAST_LAG + 2 * trials->worst_gloom)) return true;
  const Family *family = family_of(decider, trial);
  return family->simulated >= FAMILY_SAMPLE && trial->predicted * family->least_ratio > to_beat(trials) * FAMILY_LUCK;
}

// Buffers for which the model has no use seldom change a run, so the schedule without them stands in.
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

// Simulates the trial unless its floor shows that it can at best tie. Returns whether it did.
static bool simulate(const Decider *decider, Trial *trial) {
  Trials *trials = decider->trials;
  trial = without_idle_buffers(trials, trial);
  if (!isnan(trial->measured) || trials_bound(trials, trial) * trial->handicap * TUNE_TIE >= to_beat(trials))
    return false;
  trials_measure(trials, trial);
  Family *family = family_of(decider, trial);
  family->simulated++;
  family->least_ratio = fmin(family->least_ratio, trial->measured / trial->predicted);
  return true;
}

typedef enum { TAKE_PROMISING, TAKE_NEW_FAMILIES, TAKE_LONG_SHOTS } Take;

static void simulate_in_turn(const Decider *decider, Take take, double limit) {
  for (guint rank = 0; rank < decider->ranked->len && may_simulate(decider->trials, limit); rank++) {
    Trial *trial = decider->ranked->pdata[rank];
    if (take == TAKE_NEW_FAMILIES && family_of(decider, trial)->simulated > 0) continue;
    if (take == TAKE_LONG_SHOTS || !is_long_shot(decider, trial)) simulate(decider, trial);
  }
}

// Mostly one of the first few, and now and then one further down.
static const Trial *pick_fast(Trials *trials) {
  const double rank = pow(MIN(trials->measured->len, 32) + 1, g_rand_double(trials->random));
  return trials->measured->pdata[(guint)rank - 1];
}

// Where the model is wrong, it tends to be wrong for the neighbours too, so it judges a neighbour against its parent.
static void simulate_neighbours(const Decider *decider, double limit) {
  Trials *trials = decider->trials;
  for (int idle = 0; idle < MOST_IDLE_MOVES && may_simulate(trials, limit); idle++) {
    const Trial *parent = pick_fast(trials);
    const Point point = move_nearby(&trials->space, trials->random, &parent->point);
    Trial *trial = trials_predict(trials, &point);
    const double slack = 1 - (0.01 + trials->worst_gloom / 3) * log(1 - g_rand_double(trials->random));
    if (trial->predicted <= parent->predicted * slack && !is_long_shot(decider, trial) && simulate(decider, trial))
      idle = 0;
  }
}

static void simulate_rivals(const Decider *decider) {
  Trials *trials = decider->trials;
  for (const Rival *rival = RIVALS; rival->name != NULL; rival++) {
    Point point = trials->space.given;
    if (rival->propose(&trials->space, &point) != NULL) continue;
    space_normalise(&trials->space, &point);
    Trial *trial = trials_predict(trials, &point);
    if (trial->predicted < 1.05 * trials_leader(trials)->measured) simulate(decider, trial);
  }
}

// By the model's record so far, the rest of the stage is cut short or, if the space is small and its runs
// cheap enough to cover, drawn out.
static double further_effort(const Trials *trials) {
  enum { FEW = 10, MANY = 25 };
  static const double TRUE_TO_LIFE = 1.005, ERRATIC = 1.03;
  double least = INFINITY, most = 0;
  for (guint rank = 0; rank < trials->measured->len; rank++) {
    const Trial *trial = trials->measured->pdata[rank];
    least = fmin(least, trial->measured / trial->predicted);
    most = fmax(most, trial->measured / trial->predicted);
  }
  if (trials->simulations >= FEW && most < least * TRUE_TO_LIFE) return 0.5;
  return trials->space.loop_count <= 2 && trials->simulations >= MANY && most > least * ERRATIC ? 1.6 : 1;
}

void search_decide(Trials *trials, double work) {
  const double first = trials->work;
  g_autoptr(GPtrArray) ranked = trials_ranked(trials);
  g_autoptr(GHashTable) families = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  const Decider decider = {trials, ranked, families};
  if (ranked->len == 0) return;
  trials_measure(trials, without_idle_buffers(trials, ranked->pdata[0]));
  if (rivals_apply(&trials->space)) simulate_rivals(&decider);
  if (trials->options.analytic) return;
  simulate_in_turn(&decider, TAKE_PROMISING, first + work * 0.1);
  simulate_in_turn(&decider, TAKE_NEW_FAMILIES, first + work * 0.35);
  work *= further_effort(trials);
  simulate_neighbours(&decider, first + work * 0.6);
  simulate_in_turn(&decider, TAKE_PROMISING, first + work * 0.85);
  simulate_neighbours(&decider, first + work);
  simulate_in_turn(&decider, TAKE_LONG_SHOTS, first + work);
}
