#include "analysis/calibrate/surrogate_correction.h"

#include "sweep/parallel.h"

#include <math.h>
#include <string.h>

static const int64_t STEPS_PER_ROW = 10000, USUAL_ROWS = 140; // together some 5 s of simulation
static const double SLOPE_STEP = 0.05; // wide, since a staggered run's makespan is rough on a small scale

typedef struct {
  Objective *objective;
  const Fit *fits;
  const int *choices;
} Simulations;

static bool simulate_row(int row, void *outcome, void *context, GError **error) {
  const Simulations *job = context;
  if (job->objective->left_out[row]) return true;
  return objective_assume(job->objective, &job->fits[job->choices != NULL ? job->choices[row] : 0], error) &&
         objective_run_row(job->objective, row, true, outcome, error);
}

bool correction_simulate(Objective *objective, const Fit *fits, const int *choices, double *residuals, GError **error) {
  Simulations job = {objective, fits, choices};
  g_autofree RowOutcome *outcomes = g_new(RowOutcome, objective->rows);
  if (!parallel_map((ParallelOptions){.workers = objective->workers, .unit = "simulated rows"}, objective->rows,
                    simulate_row, &job, outcomes, sizeof *outcomes, error))
    return false;
  for (int row = 0; row < objective->rows; row++) {
    residuals[row] = outcomes[row].residual;
    objective->step_budget -= outcomes[row].simulated_steps;
    if (!objective->left_out[row]) objective->steps[row] = outcomes[row].simulated_steps;
  }
  return true;
}

// Adds `weight` times the difference between the simulator's residuals and the surrogate's to `sums`, and sets the
// fit's loss to the simulator's.
static bool add_gaps(Objective *objective, Fit *fit, double weight, double *sums, GError **error) {
  g_autofree double *simulated = g_new(double, objective->rows);
  g_autofree double *predicted = g_new(double, objective->rows);
  if (!objective_residuals(objective, fit, predicted, error) ||
      !correction_simulate(objective, fit, NULL, simulated, error))
    return false;
  for (int row = 0; row < objective->rows; row++) sums[row] += weight * (simulated[row] - predicted[row]);
  fit->loss = residuals_loss(simulated, objective->rows);
  return true;
}

bool correction_set(Objective *objective, Fit *fit, GError **error) {
  return add_gaps(objective, fit, 1, objective->offsets, error);
}

bool correction_move_if_better(Objective *objective, Fit *base, Fit *trial, bool *moved, GError **error) {
  g_autofree double *gaps = g_new0(double, objective->rows);
  if (!add_gaps(objective, trial, 1, gaps, error)) return false;
  *moved = trial->loss < base->loss;
  if (*moved) *base = *trial;
  for (int row = 0; *moved && row < objective->rows; row++) objective->offsets[row] += gaps[row];
  return true;
}

void correction_renew_budget(Objective *objective) {
  objective->step_budget = STEPS_PER_ROW * MAX(objective->rows, USUAL_ROWS);
}

static int64_t steps_of_rows_within(const Objective *objective, int64_t most) {
  int64_t sum = 0;
  for (int row = 0; row < objective->rows; row++) sum += objective->steps[row] <= most ? objective->steps[row] : 0;
  return sum;
}

bool correction_budget_covers(const Objective *objective, int passes) {
  return passes * steps_of_rows_within(objective, INT64_MAX) <= objective->step_budget;
}

// Takes a central difference. Both values are kept away from 0, where a cost's effect may be discontinuous.
static double *measure_slopes(Objective *objective, const Fit *base, int position) {
  const Unknown *unknown = &base->unknowns[position];
  const bool whole = unknown->whole;
  const double real_step = SLOPE_STEP * fmax(fabs(unknown->value), unknown->scale / 4);
  const double step = whole ? ceil(real_step) : real_step;
  g_autofree double *slopes = g_new0(double, objective->rows);
  Fit low = *base, high = *base;
  low.unknowns[position].value = fmax(unknown->value - step, unknown->value < 0 ? -INFINITY : whole ? 1 : step / 2);
  high.unknowns[position].value = low.unknowns[position].value + 2 * step;
  const bool measured = add_gaps(objective, &high, 1 / (2 * step), slopes, NULL) &&
                        add_gaps(objective, &low, -1 / (2 * step), slopes, NULL);
  return measured ? g_steal_pointer(&slopes) : NULL;
}

void correction_remove_slopes(Objective *objective, const Fit *base) {
  for (int row = 0; row < objective->rows; row++) objective->offsets[row] = objective_correction(objective, base, row);
  while (objective->slope_correction_count > 0)
    g_free(objective->slope_corrections[--objective->slope_correction_count].slopes);
}

void correction_add_slopes(Objective *objective, const Fit *base) {
  correction_remove_slopes(objective, base);
  int64_t most = objective->step_budget;
  while (most > 0 && steps_of_rows_within(objective, most) * 2 * base->count > objective->step_budget / 2)
    most = most * 3 / 4;
  for (int row = 0; row < objective->rows; row++) objective->left_out[row] = objective->steps[row] > most;
  for (int u = 0; u < base->count; u++) {
    const Unknown *unknown = &base->unknowns[u];
    double *slopes = unknown_is_smooth(unknown) || unknown->proportional ? measure_slopes(objective, base, u) : NULL;
    if (slopes != NULL)
      objective->slope_corrections[objective->slope_correction_count++] =
          (SlopeCorrection){u, unknown->value, unknown_size(unknown), slopes};
  }
  memset(objective->left_out, 0, (size_t)objective->rows * sizeof *objective->left_out);
}
