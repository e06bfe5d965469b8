#include "models/halo_exchange.h"

// A worker can be ahead of its neighbour by one step for lending a halo and one for taking it.
static const double MOST_STEPS_AHEAD = 2;

static bool exchanges(const Plan *plan) {
  return plan->scenario->schedule.sharing == SHARING_EXCHANGE && plan->shared_bytes > 0;
}

void halo_exchange_delay_starts(const Plan *plan, double period, WorkClasses *classes) {
  if (!exchanges(plan) || plan->tiles == plan->workers) return;
  const double soonest = worker_classes_last_start(classes) - MOST_STEPS_AHEAD * period;
  for (WorkClass *work_class = classes->at; work_class < classes->at + classes->count; work_class++) {
    work_class->first_start = larger(work_class->first_start, soonest);
    work_class->last_start = larger(work_class->last_start, soonest);
  }
}

// In several dimensions the model gives every worker the first one's steps, so the case is left out.
bool halo_exchange_take_early(const Plan *plan, int64_t worker) {
  return exchanges(plan) && worker == 0 && (plan->workers == 1 || plan->level_count == 1);
}

// Along a row of tiles, each worker can take its halo only after the one before it has, which skews the workers. If a
// row is longer than the ring, the next row waits for it. Shorter rows rotate round the ring, so the worker that ends
// one row is inside another in the next round, and delays the rest of that row.
double halo_exchange_relay_delay(const Plan *plan, const WorkClasses *classes, const WorkClass *ours,
                                 const WorkerPath *path) {
  if (!plan->relays || plan->workers == 1) return 0;
  Step second;
  plan_step_at(plan, 1, 1, &second);
  const int64_t tiles = plan->levels[plan->level_count - 1].count; // of a row
  const double take = second.sharing_cycles, row = (double)tiles;
  const double stagger = ours->last_start - worker_classes_first_start(classes);
  const double skew = (smaller((double)ours->last_worker, row - 1) - 1) * take - stagger;
  const double rows_in_turn = 1 + ((double)plan->steps / row - 1) * larger(0, 1 - (double)plan->workers / row);
  const double chain_end = path->first_begin - stagger + (rows_in_turn * (row - 1) - 1) * take + path->last.compute;
  const double held_up = plan->workers > tiles ? (double)((tiles - plan->workers % tiles) % tiles) : 0;
  // The critical path advances by one tile with each take, so each take saves it a part of a round.
  const double workers = (double)plan->workers, period = (path->last_end - path->first_begin) / ours->steps;
  const double takes = ((double)plan->steps - workers) * held_up / (workers + held_up);
  // That path leaves each row at its last tile, which may be short. With several buffers, the takes also overlap the
  // time in which the core would wait for its transfers.
  Step last;
  plan_step_at(plan, MIN(tiles, plan->steps) - 1, 1, &last);
  const double shorter =
      (1 - (double)last.iterations / (double)MAX(second.iterations, 1)) * path->computing / ours->steps;
  const double idle = plan->depth > 1 ? path->last_end - path->first_begin - path->computing : 0;
  const double chained = takes * (take - period / workers - larger(0, shorter) / larger(1, held_up));
  return larger(0, larger(skew, chain_end - path->last_end)) + larger(0, chained - larger(0, idle));
}
