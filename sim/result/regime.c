#include "result/regime.h"

// The first gets and the last puts meet less than the others, so the model's T stands if it is this close.
static const double SLACK = 1.1;

// The buffers of the array that has the fewest, and of the one that has the most.
static void count_buffers(const Scenario *scenario, const Result *result, int64_t *fewest, int64_t *most) {
  *fewest = *most = scenario->schedule.access == ACCESS_DMA ? result->arrays[0].depth : result->lanes.depth;
  for (int a = 1; a < result->array_count && scenario->schedule.access == ACCESS_DMA; a++) {
    *fewest = MIN(*fewest, result->arrays[a].depth);
    *most = MAX(*most, result->arrays[a].depth);
  }
}

Balance regime_observed(const Scenario *scenario, const Result *result) {
  const double *spent = result->simulation.activity_cycles;
  const double transfer = result->contended.transfer_cycles, compute = result->contended.compute_cycles;
  // In an exchange, the time for halos includes waiting for the neighbour's gets.
  const double computed =
      spent[ACTIVITY_COMPUTE] + (scenario->schedule.sharing == SHARING_BUFFER ? spent[ACTIVITY_SHARING] : 0);
  if (computed == 0 || compute == 0) return result->contended;
  const double running = result->simulation.makespan_cycles - spent[ACTIVITY_STARTUP] - spent[ACTIVITY_TILE_WAIT],
               steps = computed / compute;
  const double waited = spent[ACTIVITY_GET_WAIT] + spent[ACTIVITY_PUT_WAIT];
  int64_t fewest, most;
  count_buffers(scenario, result, &fewest, &most);

  // With one buffer, no transfer overlaps the computation.
  const bool blocks = most == 1 && !scenario->schedule.uses_middle;
  const double longest = (blocks ? running - computed : running) / steps;
  const bool hidden = longest <= compute || running - computed <= REGIME_NOTABLE_WAIT * running;
  if (transfer > compute && transfer > longest && hidden) return (Balance){MIN(longest, compute), compute};
  if (transfer > longest * SLACK) return (Balance){longest, compute};

  // Even in the compute regime, a core waits for its first gets and its last puts, and with one buffer for all.
  const double exposed_steps = fewest == 1 ? steps : (double)result->steps / (double)result->tiles;
  if (transfer <= compute && waited - 2 * transfer * exposed_steps > computed)
    return (Balance){waited / steps, compute};
  return result->contended;
}
