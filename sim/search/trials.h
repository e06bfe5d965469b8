// The schedules that a search has tried, each predicted once, and the work that this took. Work is counted in the units
// of result/budgeted_evaluation.h.
#pragma once

#include "result/schedule_bound.h"
#include "search/screening.h"
#include "search/space.h"
#include "search/tune_options.h"

// Figures are values of the objective (tune_objective.h).
typedef struct {
  Point point;
  double planning; // the work to plan it
  int64_t steps;
  int64_t bytes;    // of the fullest scratchpad
  int complexity;   // plainness.h
  double predicted; // infinite if the schedule cannot run
  double bound;
  double measured; // NaN until asked for
  Basis basis;
  double screened; // the limit on the work of that measurement
  double floor;    // 0 until it has been run with other costs; then what it would keep of `measured` (selection.c)
  double predicted_cycles, dynamic_joules;
} Trial;

// What a measured trial is ranked by.
static inline double trial_score(const Trial *trial) { return MAX(trial->measured, trial->floor); }

typedef struct {
  Space space;
  TuneOptions options;
  bool spread; // every trial runs with the cores' starts spread out
  GRand *random;
  GHashTable *by_point;
  GPtrArray *runnable; // Trial, in the order tried
  GPtrArray *measured; // Trial, by rising score
  double work;         // without that of the space's layouts
  int64_t simulations;
  double most_planning; // a schedule that takes more work to plan is left out
  ScheduleBound bound;  // over all schedules
  double least;         // its objective
  double ceiling;       // if finite, only a value below this is of any use
} Trials;

Trials *trials_new(const Scenario *scenario, const TuneOptions *options, bool spread);
void trials_free(Trials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trials, trials_free)

double trials_work(const Trials *trials);

// Whether work may go on that is to end when trials_work reaches `limit`.
bool trials_may_work(const Trials *trials, double limit);

double trials_value(const Trials *trials, double cycles, double dynamic_joules);

// The factor by which the objective exceeds that of a schedule that is so much faster.
double trials_margin(const Trials *trials, double fraction);

// The trials own the result. Its prediction is infinite if it cannot run.
Trial *trials_predict(Trials *trials, const Point *point);

// The same for a schedule that was drawn at random, near `from` unless that is NULL. One that takes much more work to
// plan than usual is as much more often passed over, so that such schedules do not crowd out the others. That gives
// NULL.
Trial *trials_predict_drawn(Trials *trials, const Point *point, const Trial *from);

// Simulates the trial with about so much work, unless it is exact already or has had as much.
void trials_screen(Trials *trials, Trial *trial, double work);

// The same with the usual work.
void trials_measure(Trials *trials, Trial *trial);

// The objective of the trial's schedule in another scenario, or NaN if it cannot be simulated with so much work.
double trials_screen_in(Trials *trials, const Trial *trial, Scenario *scenario, double work);

// Takes the figure from a full run of the trial's schedule.
void trials_record(Trials *trials, Trial *trial, const Result *result);

void trials_set_floor(Trials *trials, Trial *trial, double floor);

// The best that was measured, or NULL.
Trial *trials_leader(const Trials *trials);

// The value that a schedule must be below to be of use.
double trials_to_beat(const Trials *trials);
