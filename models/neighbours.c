#include "models/neighbours.h"

// One step to lend a halo and one to take it.
static const double MOST_STEPS_AHEAD = 2;

static bool exchanges(const Plan *plan) {
  return plan->scenario->schedule.sharing == SHARING_EXCHANGE && plan->shared_bytes > 0;
}

void neighbours_delay_starts(const Plan *plan, double period, Cohorts *cohorts) {
  if (!exchanges(plan) || plan->tiles == plan->workers) return;
  const double soonest = cohorts_last_start(cohorts) - MOST_STEPS_AHEAD * period;
  for (Cohort *cohort = cohorts->at; cohort < cohorts->at + cohorts->count; cohort++) {
    cohort->first_start = larger(cohort->first_start, soonest);
    cohort->last_start = larger(cohort->last_start, soonest);
  }
}

// In several dimensions, the first worker's steps stand for everyone's.
bool neighbours_take_early(const Plan *plan, int64_t worker) {
  return exchanges(plan) && worker == 0 && (plan->workers == 1 || plan->level_count == 1);
}

// The halo passes from worker to worker, one take after another, as far as a row of tiles goes. That skews the
// workers. A row that is longer than the ring holds up the next row. Shorter rows move round the ring, so that the
// worker at the end of one row is within another in the next round, and holds up the rest of that.
double neighbours_relay_delay(const Plan *plan, const Cohorts *cohorts, const Cohort *critical, const WorkerRun *run) {
  if (!plan->relays || plan->workers == 1) return 0;
  Step second;
  plan_step_at(plan, 1, 1, &second);
  const int64_t tiles = plan->levels[plan->level_count - 1].count; // of a row
  const double take = second.sharing_cycles, row = (double)tiles;
  const double stagger = critical->last_start - cohorts_first_start(cohorts);
  const double skew = (smaller((double)critical->last_worker, row - 1) - 1) * take - stagger;
  const double rows_in_turn = 1 + ((double)plan->steps / row - 1) * larger(0, 1 - (double)plan->workers / row);
  const double chain_end = run->first_begin - stagger + (rows_in_turn * (row - 1) - 1) * take + run->last.compute;
  const double held_up = plan->workers > tiles ? (double)((tiles - plan->workers % tiles) % tiles) : 0;
  // A path through the takes goes on by one tile in each, and so misses a part of a round.
  const double workers = (double)plan->workers, period = (run->last_end - run->first_begin) / critical->steps;
  const double takes = ((double)plan->steps - workers) * held_up / (workers + held_up);
  // It leaves each row by the last tile, which may be short. With several buffers, the takes also fill the time in
  // which the core would wait for its transfers.
  Step last;
  plan_step_at(plan, MIN(tiles, plan->steps) - 1, 1, &last);
  const double shorter =
      (1 - (double)last.iterations / (double)MAX(second.iterations, 1)) * run->computing / critical->steps;
  const double idle = plan->depth > 1 ? run->last_end - run->first_begin - run->computing : 0;
  const double chained = takes * (take - period / workers - larger(0, shorter) / larger(1, held_up));
  return larger(0, larger(skew, chain_end - run->last_end)) + larger(0, chained - larger(0, idle));
}
