// How far a fit's values are from the measurements.
//
// A row's *residual* is log(modelled / measured), so that all rows count by their relative error. The search uses the
// analytic model as a *surrogate* for the simulator. Each row gets an *offset* that makes the two agree at the *base
// point*, which is the best fit simulated so far. Once the unknowns are chosen, *slope corrections* make their
// derivatives agree there too.
#pragma once

#include "analysis/calibrate/fit.h"
#include "analysis/validate/measurements.h"
#include "result/result.h"

// How each row's correction changes with one unknown.
typedef struct {
  int position;
  double origin, range; // it is linear this far on either side of the origin, and constant beyond
  double *slopes;
} SlopeCorrection;

typedef struct {
  Measurements *measurements; // borrowed
  ResultOptions options;
  int workers; // 0: one for each processor
  int rows;
  bool *left_out;      // rows that do not count, while they serve to test a fit
  double *offsets;     // log(simulated / predicted) at the base point
  GHashTable *slots;   // from an interned key to its slot in the config
  int64_t *steps;      // that each row's latest simulation took
  int64_t step_budget; // steps that are left for refining
  int descent_limit;   // the most steps of one descent
  int slope_correction_count;
  SlopeCorrection slope_corrections[MAX_UNKNOWNS];
} Objective;

void objective_init(Objective *objective, Measurements *measurements, const ResultOptions *options, int workers);
void objective_clear(Objective *objective);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Objective, objective_clear)

// Applies these values to every row's scenario, in place of any that were applied before.
bool objective_assume(Objective *objective, const Fit *fit, GError **error);

typedef struct {
  double residual; // without any correction
  int64_t simulated_steps;
} RowOutcome;

// Runs one row with the values last assumed. The error names the row.
bool objective_run_row(const Objective *objective, int row, bool simulate, RowOutcome *outcome, GError **error);

// What is added to the row's analytic residual at these values.
double objective_correction(const Objective *objective, const Fit *fit, int row);

// Fills in one residual for each row; those left out are 0. The error names the first row that cannot run.
bool objective_residuals(Objective *objective, const Fit *fit, double *residuals, GError **error);

// The loss of one residual: its square while it is small, and its size once it is large, so that a few wild
// measurements cannot drag a fit. Gives the derivative too, unless `slope` is NULL.
double residual_loss(double residual, double *slope);

double residuals_loss(const double *residuals, int rows);

// Sets the fit's loss, and returns it.
double objective_score(Objective *objective, Fit *fit);

// The same, and fills in the residuals.
double objective_score_into(Objective *objective, Fit *fit, double *residuals);

// The rise in loss that comes with moving one value by its standard error, given how the rows scatter about this fit.
double objective_noise(Objective *objective, const Fit *fit);
double residuals_noise(const Objective *objective, const Fit *fit, const double *residuals);

// How each residual changes with each unknown: `rows` slopes for the first, then for the next. They are 0 for an
// unknown that is held. The caller frees them.
double *objective_slopes(Objective *objective, const Fit *fit, const double *residuals);

// Fills in an integer's slopes if its effect is nearly in proportion around this value, and else leaves them.
void objective_integer_slopes(Objective *objective, const Fit *fit, int position, const double *residuals,
                              double *slopes);

// The most that a row has changed since it had the residual `before`, as a share of its measurement.
double objective_largest_change(Objective *objective, const Fit *fit, const double *before);

// The value of one unknown at which the row that it affects most changes by `share` of its measurement, against the
// least value that it can have. NaN if there is none.
double objective_reach(Objective *objective, const Fit *fit, int position, double share);
