#include "analysis/calibrate/linear_model.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

enum { MAX_EVALUATIONS = 300, MAX_BRANCHES = 200 };
static const double DAMPING = 1e-7; // keeps values still where the rows are indifferent to them
static const double NUDGE = 1e-6, LEAST_JUMP = 1e-3;
static const double WHOLE_ENOUGH = 1e-6;

static const double *linear_column(const LinearModel *linear, int variable) {
  return linear->slopes + (size_t)linear->positions[variable] * linear->rows;
}

static double dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

const double *linear_residuals(const LinearModel *linear, const double *moves) {
  double *work = memcpy(linear->work, linear->residuals, (size_t)linear->rows * sizeof *work);
  for (int v = 0; v < linear->count; v++) {
    const double *column = linear_column(linear, v), move = moves[v];
    for (int row = 0; row < linear->rows; row++) work[row] += column[row] * move;
  }
  return work;
}

// NLopt sees each move times the length of its column, so that all are of one size.
static double linear_loss(unsigned count, const double *moves, double *gradient, void *context) {
  const LinearModel *linear = context;
  double unscaled[MAX_UNKNOWNS], *work = linear->work;
  for (int v = 0; v < linear->count; v++) unscaled[v] = moves[v] / linear->lengths[v];
  linear_residuals(linear, unscaled);
  double loss = DAMPING * dot(moves, moves, (int)count) / 2;
  for (int row = 0; row < linear->rows; row++) loss += residual_loss(work[row], &work[row]);
  for (int v = 0; gradient != NULL && v < (int)count; v++)
    gradient[v] = dot(linear_column(linear, v), work, linear->rows) / linear->lengths[v] + DAMPING * moves[v];
  return loss;
}

// A cost's effect can be discontinuous at 0, as when any launch cost at all ends lockstep. No slope describes that.
static bool jumps_from_zero(Objective *objective, const Fit *fit, int position, const LinearModel *linear) {
  if (fit->unknowns[position].value != 0 || !unknown_is_smooth(&fit->unknowns[position])) return false;
  Fit nudged = *fit;
  nudged.unknowns[position].value = NUDGE * fit->unknowns[position].scale;
  if (!objective_residuals(objective, &nudged, linear->work, NULL)) return true;
  for (int row = 0; row < linear->rows; row++)
    if (fabs(linear->work[row] - linear->residuals[row]) > LEAST_JUMP) return true;
  return false;
}

// A param that acts as a cost may be negative only where other costs outweigh it. It stops at 0 on its way down, and
// goes on only if the rows can run there, since a failed step would hold the other unknowns back too.
static bool is_floored(Objective *objective, const Fit *fit, int position) {
  const Unknown *unknown = &fit->unknowns[position];
  if (unknown->whole || !unknown->proportional || unknown->value < 0) return false;
  if (unknown->value > 0) return true;
  Fit nudged = *fit;
  nudged.unknowns[position].value = -NUDGE * unknown->scale;
  return isinf(objective_score(objective, &nudged));
}

void linear_init(LinearModel *linear, Objective *objective, const Fit *fit, const double *residuals,
                 const double *slopes, double *work) {
  *linear = (LinearModel){.rows = objective->rows, .residuals = residuals, .slopes = slopes};
  linear->work = work;
  for (int u = 0; u < fit->count; u++) {
    const double *column = linear->slopes + (size_t)u * linear->rows;
    const double length = sqrt(dot(column, column, linear->rows));
    if (length * unknown_size(&fit->unknowns[u]) < 1e-9 || jumps_from_zero(objective, fit, u, linear)) continue;
    linear->positions[linear->count] = u;
    linear->floored[linear->count] = is_floored(objective, fit, u);
    linear->lengths[linear->count++] = length;
  }
}

void linear_limit(const LinearModel *linear, const Fit *fit, double radius, MoveLimits *limits) {
  for (int v = 0; v < linear->count; v++) {
    const Unknown *unknown = &fit->unknowns[linear->positions[v]];
    const double reach = radius * (fabs(unknown->value) + unknown->scale / 4);
    // A cost that cannot be 0 shrinks by steps, since its rows' residuals are far from linear down there.
    const double least = fmax(unknown->value - reach, unknown_allowed(unknown, 0) > 0 ? unknown->value / 5 : -INFINITY);
    limits->lower[v] = fmin(0, unknown_allowed(unknown, linear->floored[v] ? fmax(least, 0) : least) - unknown->value);
    limits->upper[v] = fmax(0, unknown_allowed(unknown, unknown->value + reach) - unknown->value);
  }
}

double linear_relax(const LinearModel *linear, const MoveLimits *limits, double *moves) {
  double lower[MAX_UNKNOWNS], upper[MAX_UNKNOWNS], loss = residuals_loss(linear->residuals, linear->rows);
  if (linear->count == 0) return loss;
  for (int v = 0; v < linear->count; v++) {
    lower[v] = limits->lower[v] * linear->lengths[v];
    upper[v] = limits->upper[v] * linear->lengths[v];
    moves[v] = CLAMP(0, lower[v], upper[v]);
  }
  nlopt_opt optimiser = nlopt_create(NLOPT_LD_SLSQP, (unsigned)linear->count);
  nlopt_set_min_objective(optimiser, linear_loss, (void *)linear);
  nlopt_set_lower_bounds(optimiser, lower);
  nlopt_set_upper_bounds(optimiser, upper);
  nlopt_set_ftol_rel(optimiser, 1e-8);
  nlopt_set_maxeval(optimiser, MAX_EVALUATIONS);
  nlopt_optimize(optimiser, moves, &loss); // whatever stops it, the caller tests the step
  nlopt_destroy(optimiser);
  for (int v = 0; v < linear->count; v++) moves[v] /= linear->lengths[v];
  return loss;
}

typedef struct {
  const LinearModel *linear;
  const Fit *fit;
  double tolerance, best_loss, *best_moves;
  int branches;
} Branching;

// The integer with a fractional move whose single step changes the rows most, or -1. Finer ones can make up for its
// rounding, and not the other way round.
static int coarsest_fraction(const Branching *search, const double *moves) {
  const LinearModel *linear = search->linear;
  int coarsest = -1;
  for (int v = 0; v < linear->count; v++)
    if (search->fit->unknowns[linear->positions[v]].whole && fabs(moves[v] - round(moves[v])) > WHOLE_ENOUGH &&
        (coarsest < 0 || linear->lengths[v] > linear->lengths[coarsest]))
      coarsest = v;
  return coarsest;
}

// Branch and bound. The nearest whole move is tried alone first, so that each descent of the tree ends in a solution.
static void branch(Branching *search, MoveLimits limits) {
  if (search->branches++ >= MAX_BRANCHES) return;
  double moves[MAX_UNKNOWNS];
  const double loss = linear_relax(search->linear, &limits, moves);
  const int v = coarsest_fraction(search, moves);
  if (v < 0 && loss < search->best_loss) {
    search->best_loss = loss;
    memcpy(search->best_moves, moves, (size_t)search->linear->count * sizeof *moves);
  }
  if (v < 0) return;
  const double nearest = round(moves[v]);
  const double ranges[][2] = {{nearest, nearest}, {limits.lower[v], nearest - 1}, {nearest + 1, limits.upper[v]}};
  for (size_t r = 0; r < G_N_ELEMENTS(ranges) && loss < search->best_loss - search->tolerance; r++) {
    limits.lower[v] = ranges[r][0];
    limits.upper[v] = ranges[r][1];
    if (limits.lower[v] <= limits.upper[v]) branch(search, limits);
  }
}

double linear_solve(const LinearModel *linear, const Fit *fit, const MoveLimits *limits, double tolerance,
                    double *moves) {
  Branching search = {linear, fit, tolerance, residuals_loss(linear->residuals, linear->rows), moves, 0};
  memset(moves, 0, (size_t)linear->count * sizeof *moves);
  branch(&search, *limits);
  return search.best_loss;
}
