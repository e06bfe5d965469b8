// A tournament: climbs begin at the best start of each family, and each round goes on with the better half of them, for
// twice as long. It is held first among plain schedules, and then among all.
#include "search/model_search.h"

#include "search/baselines.h"
#include "search/moves.h"
#include "search/starts.h"

#include <math.h>

// There are at most so many climbs, and few enough that each has so many steps in the first round.
enum { ROUNDS = 4, MOST_CLIMBS = 32, LEAST_STEPS = 40 };

// The plain tournament's share of the work, and the starts' share of a tournament.
static const double PLAIN_SHARE = 0.25, STARTS_SHARE = 0.1;

// Drawing ends after so many schedules in a row that were known already.
enum { PATIENCE = 200 };

// A climb accepts a step that is worse by about this fraction, which falls from the first to the last within a round.
static const double FIRST_TOLERANCE = 0.03, LAST_TOLERANCE = 0.0003;

// Where the model sees no difference, this leads a climb to plain schedules.
static double rating(const Trials *trials, const Trial *trial) {
  return trial->predicted * trials_margin(trials, trial->complexity * TUNE_TIE / 10);
}

static int compare_ratings(gconstpointer first, gconstpointer second, gpointer trials) {
  const double a = rating(trials, *(Trial *const *)first), b = rating(trials, *(Trial *const *)second);
  return (a > b) - (a < b);
}

static void predict_if_it_fits(Trials *trials, Point point) {
  space_normalise(&trials->space, &point);
  if (space_fits(&trials->space, &point, TIER_SCRATCHPAD)) trials_predict(trials, &point);
}

static void predict_baselines(Trials *trials) {
  Space *space = &trials->space;
  for (const Baseline *baseline = BASELINES; baseline->name != NULL && baselines_apply(space); baseline++) {
    Point point = space->given;
    if (baseline->propose(space, &point) == NULL) predict_if_it_fits(trials, point);
  }
}

static void predict_starts(Trials *trials, bool plain, double limit) {
  Space *space = &trials->space;
  for (int known = 0; known < PATIENCE && trials_may_work(trials, limit); known++) {
    const guint before = g_hash_table_size(trials->by_point);
    Point point;
    const bool passed_over =
        start_draw(space, trials->random, plain, &point) && trials_predict_drawn(trials, &point, NULL) == NULL;
    if (passed_over || g_hash_table_size(trials->by_point) > before) known = 0;
  }
  // If anything runs, one of these does.
  for (int number = 0; number < space_corner_count(space) && trials->runnable->len == 0; number++)
    predict_if_it_fits(trials, space_corner(space, number));
}

static guint options_of(const Space *space G_GNUC_UNUSED, const Point *point) {
  guint options = 0;
  for (int option = 0; option < OPTIONS; option++) options = options * MOST_OPTION_VALUES + point->option[option];
  return options;
}

// Schedules of one family work in the same way, cut and spread the same loops, and have the same one outermost. Moves
// seldom lead from one to another.
static guint family_of(const Space *space, const Point *point) {
  guint family = options_of(space, point) * 2 + (point->buffers[TIER_SCRATCHPAD] > 1);
  for (const int *a = space->buffered.at; a < space->buffered.at + space->buffered.count; a++)
    family = family * 2 + (point->array_buffers[*a] == 1);
  const uint8_t *outermost = point->order;
  while (outermost < point->order + space->scenario.kernel.loop_count - 1 &&
         space_count(space, point, TIER_SCRATCHPAD, *outermost) == 1)
    outermost++;
  family = family * MAX_LOOPS + *outermost;
  for (int loop = 0; loop < space->scenario.kernel.loop_count; loop++)
    family = family * 5 + (point->grid[loop] > 1) +
             (space_count(space, point, TIER_SCRATCHPAD, loop) > point->grid[loop]) * 2;
  return family;
}

// Moves the best of each kind from `ranked` to `climbs`, until that has `count`.
static void take_best_of_each(const Space *space, guint (*kind_of)(const Space *, const Point *), GPtrArray *ranked,
                              GPtrArray *climbs, guint count) {
  g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
  for (guint at = 0; at < ranked->len && climbs->len < count; at++) {
    const Trial *trial = ranked->pdata[at];
    if (trial != NULL && g_hash_table_add(kinds, GUINT_TO_POINTER(kind_of(space, &trial->point))))
      g_ptr_array_add(climbs, g_steal_pointer(&ranked->pdata[at]));
  }
}

// Up to half are the best of each way of working. Then come the best of each family, the second best, and so on.
static GPtrArray *pick_climbs(Trials *trials, guint count) {
  g_autoptr(GPtrArray) ranked = g_ptr_array_copy(trials->runnable, NULL, NULL);
  g_ptr_array_sort_with_data(ranked, compare_ratings, trials);
  GPtrArray *climbs = g_ptr_array_new();
  take_best_of_each(&trials->space, options_of, ranked, climbs, MAX(2, count / 2));
  while (climbs->len < MIN(count, ranked->len)) take_best_of_each(&trials->space, family_of, ranked, climbs, count);
  return climbs;
}

// Simulated annealing. Returns the best that it met.
static Trial *climb(Trials *trials, Trial *start, bool plain, double tolerance, double limit) {
  const double first = trials_work(trials);
  Trial *at = start, *best = start;
  for (int known = 0; known < PATIENCE && trials_may_work(trials, limit); known++) {
    const guint before = g_hash_table_size(trials->by_point);
    Point point;
    if (!move_draw(&trials->space, trials->random, plain, &at->point, &point)) continue;
    Trial *next = trials_predict_drawn(trials, &point, at);
    if (next == NULL) continue;
    if (g_hash_table_size(trials->by_point) > before) known = 0;
    const double now = tolerance * pow(LAST_TOLERANCE / tolerance, (trials_work(trials) - first) / (limit - first));
    if (rating(trials, next) <= rating(trials, at) * (1 - now * log(1 - g_rand_double(trials->random)))) at = next;
    if (rating(trials, at) < rating(trials, best)) best = at;
  }
  return best;
}

// Returns the winner's prediction, which is infinite if nothing runs.
static double hold_tournament(Trials *trials, bool plain, double limit, double work_of_a_try) {
  predict_starts(trials, plain, trials_work(trials) + (limit - trials_work(trials)) * STARTS_SHARE);
  const double affordable = (limit - trials_work(trials)) / work_of_a_try / ROUNDS / LEAST_STEPS;
  g_autoptr(GPtrArray) climbs =
      pick_climbs(trials, (guint)CLAMP(affordable, 2, MOST_CLIMBS * sqrt(trials->options.effort)));
  for (int round = 0; round < ROUNDS && climbs->len > 0; round++) {
    const double end = trials_work(trials) + (limit - trials_work(trials)) / (ROUNDS - round);
    for (guint number = 0; number < climbs->len; number++)
      climbs->pdata[number] = climb(trials, climbs->pdata[number], plain, FIRST_TOLERANCE / (1 << round),
                                    trials_work(trials) + (end - trials_work(trials)) / (climbs->len - number));
    g_ptr_array_sort_with_data(climbs, compare_ratings, trials);
    g_ptr_array_set_size(climbs, (gint)(climbs->len + 1) / 2);
  }
  return climbs->len > 0 ? ((const Trial *)climbs->pdata[0])->predicted : INFINITY;
}

void search_by_model(Trials *trials, Allowance allowance) {
  const double first = trials_work(trials);
  predict_if_it_fits(trials, space_square(&trials->space, trials->space.given, TIER_SCRATCHPAD));
  // The first starts show how much work a try takes.
  predict_starts(trials, false, first + allowance.least / 10);
  const double each = (trials_work(trials) - first) / MAX(g_hash_table_size(trials->by_point), 1);
  const double work = CLAMP(allowance.tries * each, allowance.least, allowance.most);
  const double plainest = hold_tournament(trials, true, first + work * PLAIN_SHARE, each);
  if (plainest <= trials->least * trials_margin(trials, TUNE_TIE / 2)) return;
  predict_baselines(trials);
  if (trials->options.start != NULL) predict_if_it_fits(trials, *trials->options.start);
  hold_tournament(trials, false,
                  trials_work(trials) + (1 - PLAIN_SHARE) * fmin(work, allowance_at(allowance, trials, plainest).most),
                  each);
}
