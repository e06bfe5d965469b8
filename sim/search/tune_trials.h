// The schedules that a search has tried, each predicted once and simulated at most once, and the work that this took.
#pragma once

#include "search/tune.h"
#include "search/tune_space.h"

typedef struct {
  Point point;
  int64_t bytes;    // of the fullest scratchpad
  double predicted; // infinite if the schedule cannot run
  double bound;     // NaN until asked for
  double measured;  // NaN until asked for; an estimate if the run is long
  bool in_step;     // the cores meet the same kinds of step together
  // Above 1 if an exact run would take long. The winner must be run exactly, so it has to be this much faster to win.
  double handicap;
} Trial;

// What the search minimises, before and after the trial is measured.
static inline double trial_promise(const Trial *trial) { return trial->predicted * trial->handicap; }
static inline double trial_score(const Trial *trial) { return trial->measured * trial->handicap; }

typedef struct {
  Space space;
  Scenario scenario; // its schedule is that of the last trial
  TuneOptions options;
  bool spread; // every trial runs with the cores' starts spread out
  GRand *random;
  GHashTable *by_point;
  GPtrArray *runnable; // Trial, in the order tried
  GPtrArray *measured; // Trial, by rising score
  double work;         // in the units of result/glance.h
  // The work that a long run gets to recur or settle, which falls each time that one does neither.
  double patience_in_step, patience_out_of_step;
  int64_t simulations;
  int unsimulated;    // the latest trials that were measured by the model alone, in a row
  double worst_gloom; // the largest fraction by which a prediction has exceeded its simulation
  double ceiling;     // if finite, only a makespan below this is of any use
} Trials;

Trials *trials_new(const Scenario *scenario, const TuneOptions *options, bool spread);
void trials_free(Trials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trials, trials_free)

// Whether work may go on that is to end when `trials->work` reaches `limit`.
bool trials_may_work(const Trials *trials, double limit);

// The trials own the result. Its promise is infinite if it cannot run.
Trial *trials_predict(Trials *trials, const Point *point);
double trials_bound(Trials *trials, Trial *trial);
void trials_measure(Trials *trials, Trial *trial);

// The best that was measured, or NULL.
Trial *trials_leader(const Trials *trials);

// Negative if `a` takes fewer cores or, failing that, less scratchpad, or is plainer. Only a trial equals itself.
int trial_compare_leanness(const Trial *a, const Trial *b);

// Ties keep their order.
void trials_sort_by_promise(GPtrArray *some);

// The runnable trials, sorted so. The caller frees the array.
GPtrArray *trials_ranked(const Trials *trials);
