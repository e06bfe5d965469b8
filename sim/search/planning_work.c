// The figures are fitted to times measured on the problems of tests/benchmarks/tuning_problems.py. They only divide the
// work among the stages, so an error of a factor of two does little harm.
#include "search/planning_work.h"

#include "base/count.h"
#include "models/step_graph.h"

static const double LEVEL_WORK = 2, KIND_WORK = 1, CLASS_WORK = 4, PART_WORK = 0.2, MULTICAST_WORK = 12,
                    DEALT_WORKER_WORK = 0.5, BOUNDARY_WORK = 2.5, STEP_WORK = 0.3, ACCESS_WORK = 0.03,
                    MOST_REPLAY_WORK = 4000, POLYHEDRAL_WORK = 1000, SAMPLED_STEP_WORK = 2;

// Under affine bounds: the rows of tiles along the boundary, and the distinct ways in which it cuts a tile.
static double boundary_pieces(const Space *space, const Point *point) {
  const Kernel *kernel = &space->scenario.kernel;
  double rows = 1, most_tiles = 0, sides = 0;
  int64_t divisor = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    if (!kernel->loops[loop].bounded && !kernel_bounds_others(kernel, loop)) continue;
    const double count = (double)space_count(space, point, TIER_SCRATCHPAD, loop);
    if (kernel_bounds_others(kernel, loop)) rows *= count;
    most_tiles += count;
    sides += (double)point->tile[TIER_SCRATCHPAD][loop];
    divisor = count_common_divisor(divisor, point->tile[TIER_SCRATCHPAD][loop]);
  }
  return divisor > 0 ? rows + MIN(most_tiles, sides / (double)divisor) + point->cores : 0;
}

// Where boxes change shape every step is visited, and where they are gathered or scattered every row of every step.
static double visited_steps(const Space *space, const Point *point) {
  const Kernel *kernel = &space->scenario.kernel;
  double visits = space->uniform ? 0 : (double)space_steps(space, point);
  for (int loop = 0; loop < kernel->loop_count - 1 && kernel_is_routed(kernel); loop++)
    visits *= (double)point->tile[TIER_SCRATCHPAD][loop];
  return visits;
}

// The lanes' accesses are replayed, or a sample of them.
static double work_of_replay(const Kernel *kernel) {
  double work = ACCESS_WORK * kernel->array_count;
  for (int loop = 0; loop < kernel->loop_count; loop++) work *= (double)kernel->loops[loop].trips;
  return MIN(work, MOST_REPLAY_WORK);
}

double planning_work(Space *space, const Point *point) {
  double levels = 1, kinds = 1, classes = 1, plans = 1;
  for (int loop = 0; loop < space->scenario.kernel.loop_count; loop++) {
    const int64_t count = space_count(space, point, TIER_SCRATCHPAD, loop);
    levels += count > 1;
    kinds *= count > 1 && space_extent(space, point, TIER_SCRATCHPAD, loop) % point->tile[TIER_SCRATCHPAD][loop] != 0
                 ? 2
                 : 1;
    classes *= count % point->grid[loop] != 0 ? 2 : 1;
    plans *= space_extent(space, point, TIER_MIDDLE, loop) % point->tile[TIER_MIDDLE][loop] != 0 ? 2 : 1;
  }
  double work = (LEVEL_WORK * levels + KIND_WORK * kinds) * (plans + point->option[OPTION_MIDDLE]);
  if (point->option[OPTION_GRID])
    work += CLASS_WORK * classes + PART_WORK * point->cores + MULTICAST_WORK * point->option[OPTION_MULTICAST];
  else if (point->option[OPTION_PARTIAL_SUMS] || point->option[OPTION_SHARING] == SHARING_EXCHANGE)
    work += DEALT_WORKER_WORK * point->cores;
  work += BOUNDARY_WORK * boundary_pieces(space, point) + STEP_WORK * visited_steps(space, point);
  if (point->option[OPTION_ACCESS] != ACCESS_DMA) work += work_of_replay(&space->scenario.kernel);
  if (space->scenario.kernel.dependence_count > 0 && space_waits(space, point))
    work += SAMPLED_STEP_WORK * (double)step_graph_size(space_workers(space, point), space_steps(space, point));
  return work + (space_suspect(space, point).kind != HAZARD_NONE ? POLYHEDRAL_WORK : 0);
}
