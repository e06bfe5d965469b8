// The residuals as linear functions of the unknowns, around a fit. Minimising their loss takes no pass over the rows.
#pragma once

#include "analysis/calibrate/objective.h"

typedef struct {
  int rows, count;
  int positions[MAX_UNKNOWNS];  // of the unknowns that may move, which are its *variables*
  double lengths[MAX_UNKNOWNS]; // of their columns of slopes
  bool floored[MAX_UNKNOWNS];   // it may not pass below 0 in this step
  const double *residuals, *slopes;
  double *work; // room for a number for each row
} LinearModel;

// How far each variable may move, in its key's unit. Those of an integer are whole.
typedef struct {
  double lower[MAX_UNKNOWNS], upper[MAX_UNKNOWNS];
} MoveLimits;

// Takes the unknowns that have slopes as the variables. The arrays are borrowed.
void linear_init(LinearModel *linear, Objective *objective, const Fit *fit, const double *residuals,
                 const double *slopes, double *work);

// A trust region within the keys' ranges. A radius of 1 lets a value double, or more if it is small for its scale.
void linear_limit(const LinearModel *linear, const Fit *fit, double radius, MoveLimits *limits);

// The residuals after these moves, valid until the next call on the model.
const double *linear_residuals(const LinearModel *linear, const double *moves);

// The least loss if integers too could take any value, and each variable's move there.
double linear_relax(const LinearModel *linear, const MoveLimits *limits, double *moves);

// The same with whole moves of the integers, to within `tolerance`.
double linear_solve(const LinearModel *linear, const Fit *fit, const MoveLimits *limits, double tolerance,
                    double *moves);
