#include "analysis/redistribution/simulate.h"

#include "schedule/capacity.h"
#include "search/tune.h"

#include <math.h>

// Tiles are at least so large that a plan has no more steps than this, unless such a tile does not fit.
enum { USUAL_STEPS = 1 << 16 };

static void choose_tile(Scenario *scenario) {
  const int64_t senders = scenario->kernel.loops[REDISTRIBUTION_SENDER_LOOP].trips;
  const int64_t pairs = scenario->kernel.loops[REDISTRIBUTION_PAIR_LOOP].trips;
  int64_t *tile = &scenario->schedule.tile[REDISTRIBUTION_PAIR_LOOP], best = 1;
  double least = INFINITY, cycles;
  const int64_t fitting = scenario->platform.scratchpad.size / scenario->kernel.arrays[0].element + 1;
  for (int64_t size = INT64_C(1) << g_bit_storage(MIN(pairs, fitting) - 1); size >= 1; size /= 2) {
    if (isfinite(least) && senders * pairs / size > USUAL_STEPS) break;
    *tile = MIN(size, pairs);
    if (capacity_needed(scenario) > scenario->platform.scratchpad.size) continue;
    if (!result_predict(scenario, &cycles, NULL)) return; // evaluating it will tell why
    if (cycles >= least) continue;
    least = cycles;
    best = *tile;
  }
  *tile = best;
}

bool redistribution_simulate(const Scenario *given, Encoding encoding, const ResultOptions *options, Result *result,
                             int64_t *tile, GError **error) {
  g_autofree Scenario *scenario = g_memdup2(given, sizeof *given);
  Schedule *schedule = &scenario->schedule;
  schedule->encoding = encoding;
  if (schedule->omitted.cores)
    schedule->cores = MIN(schedule->cores, scenario->kernel.loops[REDISTRIBUTION_SENDER_LOOP].trips);
  if (schedule->omitted.tile[REDISTRIBUTION_SENDER_LOOP]) schedule->tile[REDISTRIBUTION_SENDER_LOOP] = 1;
  if (schedule->omitted.tile[REDISTRIBUTION_PAIR_LOOP]) choose_tile(scenario);
  if (!tune_automatic(scenario, options->analytic, error)) return false;
  *tile = schedule->tile[REDISTRIBUTION_PAIR_LOOP];
  return result_evaluate(scenario, options, result, error);
}
