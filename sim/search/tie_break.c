// The last stage of a search: among the schedules that tie for the fastest, it finds the one with the fewest cores and
// the least scratchpad.
#include "search/moves.h"
#include "search/stages.h"

#include <math.h>

enum { MOST_IDLE_MOVES = 1000 };

double search_slowest_tie(const Trials *trials) {
  const double fastest = trial_score(trials_leader(trials));
  return CLAMP(trials->shown, fastest, fastest * TUNE_TIE);
}

// A tie must not make the winner's exact run longer still.
static bool ties(const Trials *trials, const Trial *trial) {
  const Space *space = &trials->space;
  return trial_score(trial) <= search_slowest_tie(trials) &&
         (trial->basis == BASIS_EXACT ||
          space_steps(space, &trial->point) <= space_steps(space, &trials_leader(trials)->point));
}

Trial *search_smallest_tie(const Trials *trials) {
  Trial *smallest = trials_leader(trials);
  for (guint rank = 1; rank < trials->measured->len; rank++) {
    Trial *trial = trials->measured->pdata[rank];
    if (trial_score(trial) > search_slowest_tie(trials)) break;
    if (ties(trials, trial) && trial_compare_resources(trial, smallest) < 0) smallest = trial;
  }
  return smallest;
}

// Whether the trial needs fewer resources than `other`, has a predicted score of at most `most`, and has a lower bound
// that allows a tie.
static bool may_replace(Trials *trials, Trial *trial, const Trial *other, double most) {
  return trial_predicted_score(trial) <= most && isnan(trial->measured) && trial_compare_resources(trial, other) < 0 &&
         trials_bound(trials, trial) * trial->penalty <= search_slowest_tie(trials);
}

// A sequence of schedules that need ever fewer resources, and that the model predicts to tie.
static GPtrArray *predict_descent(Trials *trials, double limit) {
  GPtrArray *descent = g_ptr_array_new();
  const double most = trial_predicted_score(trials_leader(trials)) * TUNE_TIE;
  Trial *at = search_smallest_tie(trials);
  const guint known = trials->runnable->len;
  for (guint idle = 0, tried = 0; idle < MOST_IDLE_MOVES && trials_may_work(trials, limit); tried++) {
    Trial *trial = tried < known ? trials->runnable->pdata[tried] : NULL;
    if (trial == NULL) {
      const Point point = move_nearby(&trials->space, trials->random, &at->point);
      trial = trials_predict(trials, &point);
      idle++;
    }
    if (!may_replace(trials, trial, at, most)) continue;
    g_ptr_array_add(descent, at = trial);
    idle = 0;
  }
  return descent;
}

// Tries the smallest first, since the model is usually right, and then bisects.
static void simulate_descent(Trials *trials, const GPtrArray *descent, double limit) {
  for (guint good = 0, bad = descent->len, next = bad - 1; good < bad && trials_may_work(trials, limit);) {
    Trial *trial = descent->pdata[next];
    trials_measure(trials, trial);
    if (ties(trials, trial))
      good = next + 1;
    else
      bad = next;
    next = (good + bad) / 2;
  }
}

// Simulates the trial if it is smaller than `smallest` and may tie. Returns the smallest after that.
static Trial *try_smaller(Trials *trials, Trial *trial, Trial *smallest) {
  const double most = MAX(search_slowest_tie(trials), trial_predicted_score(smallest) * TUNE_TIE) *
                      (1 + trials->worst_overestimate / 4);
  if (!may_replace(trials, trial, smallest, most)) return smallest;
  trials_measure(trials, trial);
  return trial_score(trial) <= search_slowest_tie(trials) ? search_smallest_tie(trials) : smallest;
}

Trial *search_break_ties(Trials *trials, double work) {
  if (trials_leader(trials) == NULL) return NULL;
  const double first = trials->work;
  g_autoptr(GPtrArray) descent = predict_descent(trials, first + work * 0.3);
  simulate_descent(trials, descent, first + work);
  Trial *smallest = search_smallest_tie(trials);
  for (guint tried = 0; tried < trials->runnable->len && trials_may_work(trials, first + work * 0.8); tried++)
    smallest = try_smaller(trials, trials->runnable->pdata[tried], smallest);
  for (int idle = 0; idle < MOST_IDLE_MOVES && trials_may_work(trials, first + work); idle++) {
    const Point point = move_nearby(&trials->space, trials->random, &smallest->point);
    Trial *smaller = try_smaller(trials, trials_predict(trials, &point), smallest);
    if (smaller != smallest) idle = 0;
    smallest = smaller;
  }
  return smallest;
}
