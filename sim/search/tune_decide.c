// The simulated stage of a search.
#include "search/tune_move.h"
#include "search/tune_rivals.h"
#include "search/tune_search.h"

#include <math.h>

// A schedule is not worth simulating if its floor is within this factor of the leader.
static const double LEAST_GAIN = TUNE_TIE;

// Nor if its prediction is further behind than this, plus twice the most by which the model has yet been too gloomy.
static const double LEAST_LAG = 1.15;

enum { MOST_IDLE_MOVES = 1000, MOST_UNSIMULATED = 8 };

// Where the runs are all too long to simulate, this stage learns nothing.
static bool may_simulate(const Trials *trials, double limit) {
  return trials->unsimulated < MOST_UNSIMULATED && trials_may_work(trials, limit);
}

static bool is_hopeless(const Trials *trials, const Trial *trial) {
  const Trial *leader = trials_leader(trials);
  return trial->predicted >= MAX(leader->measured, leader->predicted) * (LEAST_LAG + 2 * trials->worst_gloom);
}

// Returns whether it simulated.
static bool simulate_if_promising(Trials *trials, Trial *trial) {
  const double to_beat = MIN(trial_score(trials_leader(trials)), trials->ceiling);
  if (!isnan(trial->measured) || is_hopeless(trials, trial) ||
      trials_bound(trials, trial) * trial->handicap * LEAST_GAIN >= to_beat)
    return false;
  trials_measure(trials, trial);
  return true;
}

// Schedules with the same key are of much the same shape, and the model errs alike for them.
static guint family_of(const Trial *trial) {
  const Point *point = &trial->point;
  guint key = (guint)((point->cores * 8 + MIN(point->buffers, 4)) * 4 + point->sharing) * 2 + point->fetch;
  for (int loop = 0; loop < MAX_LOOPS; loop++) key = key * 67 + g_bit_storage((gulong)point->tile[loop]);
  return key;
}

typedef enum { TAKE_ALL, TAKE_ONE_OF_EACH_FAMILY } Take;

static void simulate_in_turn(Trials *trials, const GPtrArray *ranked, Take take, double limit) {
  g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
  for (guint rank = 0; rank < ranked->len && may_simulate(trials, limit); rank++) {
    Trial *trial = ranked->pdata[rank];
    if (is_hopeless(trials, trial)) return;
    if (take == TAKE_ONE_OF_EACH_FAMILY && !g_hash_table_add(families, GUINT_TO_POINTER(family_of(trial)))) continue;
    simulate_if_promising(trials, trial);
  }
}

// Mostly one of the first few, and now and then one further down.
static const Trial *pick_fast(Trials *trials) {
  const double rank = pow(MIN(trials->measured->len, 32) + 1, g_rand_double(trials->random));
  return trials->measured->pdata[(guint)rank - 1];
}

// Where the model is wrong, it tends to be wrong for the neighbours too, so it judges a neighbour against its parent.
static void simulate_neighbours(Trials *trials, double limit) {
  for (int idle = 0; idle < MOST_IDLE_MOVES && may_simulate(trials, limit); idle++) {
    const Trial *parent = pick_fast(trials);
    const Point point = move_nearby(&trials->space, trials->random, &parent->point);
    Trial *trial = trials_predict(trials, &point);
    const double slack = 1 - (0.01 + trials->worst_gloom / 3) * log(1 - g_rand_double(trials->random));
    if (trial->predicted <= parent->predicted * slack && simulate_if_promising(trials, trial)) idle = 0;
  }
}

static void simulate_rivals(Trials *trials) {
  for (const Rival *rival = RIVALS; rival->name != NULL; rival++) {
    Point point = trials->space.given;
    if (rival->propose(&trials->space, &point) != NULL) continue;
    space_normalise(&trials->space, &point);
    Trial *trial = trials_predict(trials, &point);
    if (trial->predicted < 1.05 * trials_leader(trials)->measured) simulate_if_promising(trials, trial);
  }
}

void search_decide(Trials *trials, double work) {
  const double first = trials->work;
  g_autoptr(GPtrArray) ranked = trials_ranked(trials);
  if (ranked->len == 0) return;
  trials_measure(trials, ranked->pdata[0]);
  if (rivals_apply(&trials->space)) simulate_rivals(trials);
  if (trials->options.analytic) return;
  simulate_in_turn(trials, ranked, TAKE_ALL, first + work * 0.1);
  simulate_in_turn(trials, ranked, TAKE_ONE_OF_EACH_FAMILY, first + work * 0.35);
  simulate_neighbours(trials, first + work * 0.6);
  simulate_in_turn(trials, ranked, TAKE_ALL, first + work * 0.85);
  simulate_neighbours(trials, first + work);
}
