// Gives each worker its share of the steps.
#include "base/count.h"
#include "schedule/cost.h"
#include "schedule/domain.h"

static int64_t tile_start(const Plan *plan, int64_t tile) {
  return plan->domain != NULL ? domain_tile_start(plan->domain, tile) : tile * plan->steps_per_tile;
}

// The models ask for many shares, so each is built in one piece.
Share plan_share(const Plan *plan, int64_t worker) {
  const Scenario *scenario = plan->scenario;
  const Part *part = plan->parts != NULL ? &plan->parts[worker] : NULL;
  const int64_t first_tile = count_chunk_start(plan->tiles, plan->workers, worker);
  int64_t tiles = count_chunk_start(plan->tiles, plan->workers, worker + 1) - first_tile;
  int64_t first = 0, stride = 1, steps = tiles, team = 1, last_core = worker;
  if (part != NULL) {
    steps = part->steps;
    tiles = part->irregular ? MAX(1, steps / plan->steps_per_tile) : part->tiles;
  } else if (scenario->schedule.sharing == SHARING_EXCHANGE) {
    first = worker;
    stride = plan->workers;
  } else {
    first = tile_start(plan, first_tile);
    steps = tile_start(plan, first_tile + tiles) - first;
  }
  if (scenario->schedule.fetch == FETCH_COLLABORATIVE) {
    team = MIN(scenario->platform.cores, scenario->schedule.cores - worker * scenario->platform.cores);
    last_core = worker * scenario->platform.cores + team - 1;
  }
  const double start_cycles = cost_start(scenario, last_core);
  return (Share){.team = team,
                 .cluster = (plan->first_worker + worker) / plan->workers_per_cluster,
                 .start_cycles = start_cycles,
                 .part = part,
                 .level_count = part != NULL ? part->level_count : plan->level_count,
                 .levels = part != NULL ? part->levels : plan->levels,
                 .first = first,
                 .stride = stride,
                 .tiles = tiles,
                 .steps = steps};
}
