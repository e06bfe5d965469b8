#include "support/model_error.h"

#include "base/statistics.h"
#include "schedule/cost.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPETITIONS = 20 };

static const char *const SMALL_CHIPS[] = {"cell", "p2012", NULL};
static const char *const LARGE_CHIPS[] = {"wormhole", "blackhole", NULL};

static Family accelerator_family(int index) {
  enum { MULTICAST = ACCELERATOR_MULTICAST, SPLIT = ACCELERATOR_SPLIT, SPILL = ACCELERATOR_SPILL };
  static const Family LATER[FAMILIES - CLASSIC_FAMILIES - ACCELERATOR_FEATURES] = {
      {"grid, 33 to 128 cores", {.least_cores = 33, .most_cores = 128}, ACCELERATOR_GRID},
      {"multicast, 33 to 128 cores", {.least_cores = 33, .most_cores = 128}, MULTICAST},
      {"split reduction, 33 to 128 cores", {.least_cores = 33, .most_cores = 128}, SPLIT},
      {"spilt sums, 33 to 128 cores", {.least_cores = 33, .most_cores = 128}, SPILL},
      {"home: middle, 33 to 128 cores", {.least_cores = 33, .most_cores = 128}, ACCELERATOR_HOME_MIDDLE},
      {"multicast on `wormhole` and `blackhole`", {.presets = LARGE_CHIPS, .least_cores = 33}, MULTICAST},
      {"split reduction on those", {.presets = LARGE_CHIPS, .least_cores = 33}, SPLIT},
      {"spilt sums on those", {.presets = LARGE_CHIPS, .least_cores = 33}, SPILL, .misses_target = true},
      {"2 to 7 together", {0}, .accelerator_mix = true},
      {"2 to 7 together, 33 to 128 cores", {.least_cores = 33, .most_cores = 128}, .accelerator_mix = true},
      {"2 to 7 together, `wormhole` and `blackhole`",
       {.presets = LARGE_CHIPS, .least_cores = 33},
       .accelerator_mix = true},
      {"multicast and 3 or 4 further features", {.mixed = true}, MULTICAST, .misses_target = true},
      {"2 to 7 together, and 3 or 4 further features", {.mixed = true}, .accelerator_mix = true, .misses_target = true},
      {"the same, 33 to 128 cores",
       {.least_cores = 33, .most_cores = 128, .mixed = true},
       .accelerator_mix = true,
       .misses_target = true},
      {"the same, `wormhole` and `blackhole`",
       {.presets = LARGE_CHIPS, .least_cores = 33, .mixed = true},
       .accelerator_mix = true},
      {"matrix products", .workload = WORKLOAD_PRODUCT, .misses_target = true},
      {"convolutions", .workload = WORKLOAD_CONVOLUTION, .misses_target = true},
      {"attention", .workload = WORKLOAD_ATTENTION, .misses_target = true},
  };
  if (index >= ACCELERATOR_FEATURES) return LATER[index - ACCELERATOR_FEATURES];
  return (Family){random_accelerator_name(index), .accelerator = 1U << index};
}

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
  static const Family WIDE[CLASSIC_FAMILIES - SMALL_FAMILIES] = {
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
  if (index >= CLASSIC_FAMILIES) return accelerator_family(index - CLASSIC_FAMILIES);
  if (index >= SMALL_FAMILIES) return WIDE[index - SMALL_FAMILIES];
  if (index < BASIC_FAMILIES) return BASIC[index];
  return (Family){random_feature_name(index - BASIC_FAMILIES), {.features = 1U << (index - BASIC_FAMILIES)}};
}

// A process that has simulated for long has to fork for every run, so each family gets a fresh one.
bool model_error_each_family(int first, bool (*job)(const Family *family, void *context), void *context) {
  bool succeeded = true;
  for (int index = first; index < FAMILIES; index++) {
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

void model_error_draw(const Family *family, uint32_t seed, Scenario *scenario) {
  const unsigned features = family->accelerator_mix ? random_accelerator_mix(seed) : family->accelerator;
  if (family->workload != WORKLOAD_NONE)
    chip_workload(seed, family->workload, scenario);
  else if (features != 0)
    random_accelerator(seed, features, &family->options, scenario);
  else
    random_scenario(seed, &family->options, scenario);
}

Result model_error_simulate(const Family *family, uint32_t seed) {
  Scenario scenario;
  model_error_draw(family, seed, &scenario);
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

ModelErrors model_error_measure(const Family *family, uint32_t first_seed, int count) {
  g_autofree double *predicted = g_new(double, count), *saidi = g_new(double, count), *bound = g_new(double, count);
  ModelErrors errors = {0};
  for (int n = 0; n < count; n++) {
    const Result result = model_error_simulate(family, first_seed + n);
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
