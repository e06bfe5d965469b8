#include "support/model_error.h"

#include "base/statistics.h"
#include "schedule/cost.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPETITIONS = 20 };

Family model_error_family(int index) {
  static const Family BASIC[BASIC_FAMILIES] = {
      {"up to 40 steps a core", {0}},
      {"up to 5 steps", {.most_steps = 5}},
      {"up to 400 steps", {.most_steps = 400}},
      {"independent costs", {.costs = COSTS_INDEPENDENT, .most_steps = 100}},
      {"transfer-bound", {.costs = COSTS_TRANSFER}},
      {"cores start together", {.starts = STARTS_TOGETHER}},
      {"staggered starts", {.starts = STARTS_STAGGERED}},
      {"one core", {.most_cores = 1}},
      {"bursts on up to 110 cores", {.burst = true, .most_cores = 110}},
      {"triangular nests", {.triangular = true}},
  };
  static const char *const SMALL_CHIPS[] = {"cell", "p2012", NULL}, *const LARGE_CHIPS[] = {"wormhole", "blackhole",
                                                                                            NULL};
  static const Family WIDE[FAMILIES - SMALL_FAMILIES] = {
      {"33 to 128 cores", {.least_cores = 33, .most_cores = 128}},
      {"33 to 128 cores, ragged and staggered",
       {.least_cores = 33, .most_cores = 128, .ragged = true, .starts = STARTS_STAGGERED}},
      {"33 to 128 cores, triangular nests", {.least_cores = 33, .most_cores = 128, .triangular = true}},
      {"33 to 128 cores, 3 or 4 features", {.least_cores = 33, .most_cores = 128, .mixed = true}},
      {"`wormhole` and `blackhole`", {.presets = LARGE_CHIPS, .least_cores = 33}},
      {"the same, 3 or 4 features", {.presets = LARGE_CHIPS, .least_cores = 33, .mixed = true}},
      {"`cell` and `p2012`", {.presets = SMALL_CHIPS}},
      {"up to 24 cores, 3 or 4 features", {.mixed = true}},
      {"129 to 256 cores", {.least_cores = 129, .most_cores = 256}},
      {"129 to 256 cores, 3 or 4 features", {.least_cores = 129, .most_cores = 256, .mixed = true}},
      {"33 to 128 cores, short ragged rows",
       {.least_cores = 33,
        .most_cores = 128,
        .most_steps = 12,
        .ragged = true,
        .short_rows = true,
        .starts = STARTS_STAGGERED}},
      {"the same, independent costs",
       {.least_cores = 33,
        .most_cores = 128,
        .most_steps = 12,
        .ragged = true,
        .short_rows = true,
        .starts = STARTS_STAGGERED,
        .costs = COSTS_INDEPENDENT}},
  };
  if (index >= SMALL_FAMILIES) return WIDE[index - SMALL_FAMILIES];
  if (index < BASIC_FAMILIES) return BASIC[index];
  return (Family){random_feature_name(index - BASIC_FAMILIES), {.features = 1U << (index - BASIC_FAMILIES)}};
}

// A process that has simulated for long has to fork for every run, so each family gets a fresh one.
bool model_error_each_family(bool (*job)(const Family *family, void *context), void *context) {
  bool succeeded = true;
  for (int index = 0; index < FAMILIES; index++) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
      const Family family = model_error_family(index);
      exit(job(&family, context) ? 0 : 1);
    }
    int status = 1;
    succeeded &= child > 0 && waitpid(child, &status, 0) > 0 && status == 0;
  }
  return succeeded;
}

Result model_error_simulate(const RandomOptions *options, uint32_t seed) {
  Scenario scenario;
  random_scenario(seed, options, &scenario);
  if (cost_varies(&scenario.platform)) scenario.platform.variation.repetitions = REPETITIONS;
  Result result;
  g_autoptr(GError) error = NULL;
  if (!result_evaluate(&scenario, &(ResultOptions){0}, &result, &error)) g_error("seed %u: %s", seed, error->message);
  return result;
}

static Errors summarise(const double *errors, int count) {
  return (Errors){statistics_percentile(errors, count, 50), statistics_percentile(errors, count, 90),
                  statistics_percentile(errors, count, 99), statistics_percentile(errors, count, 100)};
}

ModelErrors model_error_measure(const RandomOptions *options, uint32_t first_seed, int count) {
  g_autofree double *predicted = g_new(double, count), *saidi = g_new(double, count), *bound = g_new(double, count);
  ModelErrors errors = {0};
  for (int n = 0; n < count; n++) {
    const Result result = model_error_simulate(options, first_seed + n);
    const double simulated = result.simulation.makespan_cycles;
    predicted[n] = 100 * fabs(result.predicted_cycles / simulated - 1);
    saidi[n] = 100 * fabs(result.paper_cycles / simulated - 1);
    bound[n] = 100 * (1 - result.bound_cycles / simulated);
    errors.exact_percent += predicted[n] < 1e-4 ? 100.0 / count : 0;
    errors.bounds_broken += bound[n] < -1e-7 || result.bound_cycles > result.predicted_cycles;
  }
  errors.predicted = summarise(predicted, count);
  errors.saidi = summarise(saidi, count);
  errors.bound = summarise(bound, count);
  return errors;
}
