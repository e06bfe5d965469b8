// Gives each worker its share of the steps.
#include "base/count.h"
#include "schedule/cost.h"
#include "schedule/domain.h"

static int64_t tile_start(const Plan *plan, int64_t tile) {
  return plan->domain != NULL ? domain_tile_start(plan->domain, tile) : tile * plan->steps_per_tile;
}

Share plan_share(const Plan *plan, int64_t worker) {
  const Scenario *scenario = plan->scenario;
  const int64_t fewest = plan->tiles / plan->workers, with_more = plan->tiles % plan->workers;
  Share share = plan_whole(plan, 1);
  share.cluster = worker / plan->workers_per_cluster;
  share.tiles = fewest + (worker < with_more);
  if (plan->parts != NULL) {
    share.part = &plan->parts[worker];
    share.level_count = share.part->level_count;
    share.levels = share.part->levels;
    share.steps = share.part->steps;
    share.tiles = share.part->irregular ? MAX(1, share.steps / plan->steps_per_tile) : share.part->tiles;
  } else if (scenario->schedule.sharing == SHARING_EXCHANGE) {
    share.first = worker;
    share.stride = plan->workers;
    share.steps = share.tiles;
  } else {
    const int64_t first_tile = count_chunk_start(plan->tiles, plan->workers, worker);
    share.first = tile_start(plan, first_tile);
    share.steps = tile_start(plan, first_tile + share.tiles) - share.first;
  }
  int64_t first_core = worker;
  if (scenario->schedule.fetch == FETCH_COLLABORATIVE) {
    first_core *= scenario->platform.cores;
    share.team = MIN(scenario->platform.cores, scenario->schedule.cores - first_core);
  }
  share.start_cycles = cost_start(scenario, first_core + share.team - 1);
  return share;
}
