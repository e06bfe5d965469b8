// The schedules that a search has tried, each predicted once and simulated at most once, and the work that this took.
#pragma once

#include "result/result.h"
#include "search/space.h"
#include "search/tune_options.h"

// Where a trial's measured makespan comes from.
typedef enum { BASIS_MODEL, BASIS_EXTRAPOLATED, BASIS_EXACT } Basis;

typedef struct {
  Point point;
  int64_t bytes;    // of the fullest scratchpad
  double predicted; // infinite if the schedule cannot run
  double bound;
  double measured; // NaN until asked for; an estimate if the run is long
  Basis basis;
  bool in_step; // the cores meet the same kinds of step together
  // Above 1 if it has not been simulated, and that would take long. The search then prefers others that are as fast.
  double penalty;
} Trial;

// The search minimises the first of these until a trial is measured, and the second afterwards.
static inline double trial_predicted_score(const Trial *trial) { return trial->predicted * trial->penalty; }
static inline double trial_score(const Trial *trial) { return trial->measured * trial->penalty; }

typedef struct {
  Space space;
  Scenario scenario; // its schedule is that of the last trial
  TuneOptions options;
  bool spread; // every trial runs with the cores' starts spread out
  GRand *random;
  GHashTable *by_point;
  GPtrArray *runnable; // Trial, in the order tried
  GPtrArray *measured; // Trial, by rising score
  double work;         // in the units of result/budgeted_evaluation.h
  // The work that a long run gets to recur or settle. It is reduced each time that a run does neither.
  double budget_in_step, budget_out_of_step;
  int64_t simulations;
  int unsimulated;           // the latest trials that were measured by the model alone, in a row
  double worst_overestimate; // the largest fraction by which a prediction has exceeded its simulation
  double ceiling;            // if finite, only a makespan below this is of any use
  double shown;              // the least makespan that a report shows beside the winner, which no tie may exceed
} Trials;

Trials *trials_new(const Scenario *scenario, const TuneOptions *options, bool spread);
void trials_free(Trials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trials, trials_free)

// Whether work may go on that is to end when `trials->work` reaches `limit`.
bool trials_may_work(const Trials *trials, double limit);

// The trials own the result. Its prediction is infinite if it cannot run.
Trial *trials_predict(Trials *trials, const Point *point);
// The same for a schedule that has this result, even if the search would leave it out.
Trial *trials_add_result(Trials *trials, const Point *point, const Result *result);

double trials_bound(const Trials *trials, const Trial *trial);
void trials_measure(Trials *trials, Trial *trial);

// Simulates a trial that would otherwise be left to the model, with so much work. Returns whether that was enough.
bool trials_simulate(Trials *trials, Trial *trial, double work);

// Takes the makespan from a result of the trial's schedule.
void trials_record(Trials *trials, Trial *trial, const Result *result);

// Removes the trials that only the model has measured from the ranking.
void trials_drop_unsimulated(Trials *trials);

// The best that was measured, or NULL.
Trial *trials_leader(const Trials *trials);

// Negative if `a` takes fewer cores or, failing that, less scratchpad, or is plainer. Only a trial equals itself.
int trial_compare_resources(const Trial *a, const Trial *b);

// Sorts by predicted score. Ties keep their order.
void trials_sort_by_prediction(GPtrArray *some);

// The runnable trials in that order. The caller frees the array.
GPtrArray *trials_ranked(const Trials *trials);
