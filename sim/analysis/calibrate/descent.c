// Gauss-Newton with a trust region: the residuals are taken as linear in the unknowns, and NLopt minimises their loss
// within the bounds. That needs far fewer passes over the rows than handing it the models themselves would.
#include "analysis/calibrate/descent.h"

#include "analysis/calibrate/anchor.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

enum { MAX_STEPS = 40, MAX_ANCHORS = 8, MAX_LINEAR_EVALUATIONS = 300 };
static const double LEAST_RADIUS = 1e-3, LARGEST_RADIUS = 4;
static const double DAMPING = 1e-7; // keeps values still where the rows are indifferent to them
static const double NUDGE = 1e-6, LEAST_JUMP = 1e-3;
static const double FINE_PRECISION = 0.01;

// The variables are the unknowns' moves, each times the length of its column of slopes.
typedef struct {
  int rows, count;
  int positions[MAX_UNKNOWNS];
  double lengths[MAX_UNKNOWNS];
  const double *residuals, *slopes;
  double *work;
} Linear;

static const double *linear_column(const Linear *linear, int variable) {
  return linear->slopes + (size_t)linear->positions[variable] * linear->rows;
}

static double dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static double linear_loss(unsigned count, const double *moves, double *gradient, void *context) {
  const Linear *linear = context;
  double *work = memcpy(linear->work, linear->residuals, (size_t)linear->rows * sizeof *work);
  for (int v = 0; v < (int)count; v++) {
    const double *column = linear_column(linear, v), move = moves[v] / linear->lengths[v];
    for (int row = 0; row < linear->rows; row++) work[row] += column[row] * move;
  }
  double loss = DAMPING * dot(moves, moves, (int)count) / 2;
  for (int row = 0; row < linear->rows; row++) loss += residual_loss(work[row], &work[row]);
  for (int v = 0; gradient != NULL && v < (int)count; v++)
    gradient[v] = dot(linear_column(linear, v), work, linear->rows) / linear->lengths[v] + DAMPING * moves[v];
  return loss;
}

// Leaving 0 can be a jump, as when the least launch cost ends lockstep. No slope describes that.
static bool jumps_from_zero(Objective *objective, const Fit *fit, int position, const Linear *linear) {
  if (fit->unknowns[position].value != 0) return false;
  Fit nudged = *fit;
  nudged.unknowns[position].value = NUDGE * fit->unknowns[position].scale;
  if (!objective_residuals(objective, &nudged, linear->work, NULL)) return true;
  for (int row = 0; row < linear->rows; row++)
    if (fabs(linear->work[row] - linear->residuals[row]) > LEAST_JUMP) return true;
  return false;
}

static void choose_variables(Objective *objective, const Fit *fit, Linear *linear) {
  for (int u = 0; u < fit->count; u++) {
    const double *column = linear->slopes + (size_t)u * linear->rows;
    const double length = sqrt(dot(column, column, linear->rows));
    if (length * fit->unknowns[u].scale < 1e-9 || jumps_from_zero(objective, fit, u, linear)) continue;
    linear->positions[linear->count] = u;
    linear->lengths[linear->count++] = length;
  }
}

// Moves the fit to the best of the linear model within the radius, and returns the loss that it promises there.
static double take_linear_step(Linear *linear, Fit *fit, double radius) {
  double lower[MAX_UNKNOWNS], upper[MAX_UNKNOWNS], moves[MAX_UNKNOWNS] = {0}, loss = fit->loss;
  if (linear->count == 0) return loss;
  for (int v = 0; v < linear->count; v++) {
    const Unknown *unknown = &fit->unknowns[linear->positions[v]];
    const double reach = radius * (unknown->value + unknown->scale / 4);
    // A cost that cannot be 0 shrinks by steps, since its rows' residuals are far from linear down there.
    const double least = fmax(unknown->value - reach, unknown_allowed(unknown, 0) > 0 ? unknown->value / 5 : 0);
    lower[v] = fmin(0, unknown_allowed(unknown, least) - unknown->value) * linear->lengths[v];
    upper[v] = fmax(0, unknown_allowed(unknown, unknown->value + reach) - unknown->value) * linear->lengths[v];
  }
  nlopt_opt optimiser = nlopt_create(NLOPT_LD_SLSQP, (unsigned)linear->count);
  nlopt_set_min_objective(optimiser, linear_loss, linear);
  nlopt_set_lower_bounds(optimiser, lower);
  nlopt_set_upper_bounds(optimiser, upper);
  nlopt_set_ftol_rel(optimiser, 1e-8);
  nlopt_set_maxeval(optimiser, MAX_LINEAR_EVALUATIONS);
  nlopt_optimize(optimiser, moves, &loss); // whatever stops it, the caller tests the step
  nlopt_destroy(optimiser);
  for (int v = 0; v < linear->count; v++) {
    Unknown *unknown = &fit->unknowns[linear->positions[v]];
    unknown->value = unknown_allowed(unknown, unknown->value + moves[v] / linear->lengths[v]);
  }
  return loss;
}

// Shrinks the radius until a step gains. Returns false once no step can gain `least_gain`.
static bool take_step(Objective *objective, Fit *fit, double *residuals, double *radius, double least_gain) {
  const int rows = objective->rows;
  g_autofree double *slopes = objective_slopes(objective, fit, residuals);
  g_autofree double *work = g_new(double, rows);
  Linear linear = {.rows = rows, .residuals = residuals, .slopes = slopes, .work = work};
  choose_variables(objective, fit, &linear);
  while (*radius >= LEAST_RADIUS) {
    Fit trial = *fit;
    const double promised = fit->loss - take_linear_step(&linear, &trial, *radius);
    if (!(promised > least_gain)) return false;
    trial.loss = objective_residuals(objective, &trial, work, NULL) ? residuals_loss(work, rows) : INFINITY;
    const double gain = fit->loss - trial.loss;
    *radius = gain > promised / 2 ? fmin(2 * *radius, LARGEST_RADIUS) : gain > promised / 5 ? *radius : *radius / 3;
    if (gain <= 0) continue;
    *fit = trial;
    memcpy(residuals, work, (size_t)rows * sizeof *work);
    return gain > least_gain || promised > 10 * least_gain;
  }
  return false;
}

void descent_run(Objective *objective, Fit *fit, double precision) {
  g_autofree double *residuals = g_new(double, objective->rows);
  const bool runs = objective_residuals(objective, fit, residuals, NULL);
  fit->loss = runs ? residuals_loss(residuals, objective->rows) : INFINITY;
  double radius = 1;
  for (int step = 0; step < MAX_STEPS && isfinite(fit->loss); step++)
    if (!take_step(objective, fit, residuals, &radius, precision * residuals_noise(objective, fit, residuals))) return;
}

static void move_halfway(Fit *fit, const Fit *target) {
  for (int u = 0; u < fit->count; u++)
    if (unknown_is_smooth(&fit->unknowns[u]))
      fit->unknowns[u].value = (fit->unknowns[u].value + target->unknowns[u].value) / 2;
}

bool descent_run_anchored(Objective *objective, Fit *fit, GError **error) {
  Fit trial = *fit;
  for (int anchors = 0, failures = 0; anchors < MAX_ANCHORS && failures < 2; anchors++) {
    if (anchors > 0 && !anchor_affords(objective, 1)) break;
    if (failures > 0) {
      move_halfway(&trial, fit);
    } else {
      descent_run(objective, &trial, FINE_PRECISION);
      if (fit->loss - trial.loss < 10 * FINE_PRECISION * objective_noise(objective, &trial)) break;
    }
    bool moved = false;
    if (!anchor_move_if_better(objective, fit, &trial, &moved, error)) return false;
    failures = moved ? 0 : failures + 1;
  }
  return true;
}
