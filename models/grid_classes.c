#include "models/grid_classes.h"

#include "base/count.h"
#include "schedule/cost.h"
#include "schedule/grid.h"

static bool fetched_again(const Plan *plan, int a) {
  for (const Level *level = plan->parts->levels; level < plan->parts->levels + plan->parts->level_count; level++)
    if (array_uses_loop(&plan->scenario->kernel.arrays[a], level->loop)) return true;
  return false;
}

unsigned grid_coupled_loops(const Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  unsigned loops = 0;
  for (int loop = 0; plan->splits && loop < kernel->loop_count; loop++)
    if (plan->reduces[loop] && plan->grid[loop] > 1) loops |= 1U << loop;
  for (int a = 0; plan->multicasts && a < kernel->array_count; a++)
    if (plan->arrays[a].multicast_loops != 0 && fetched_again(plan, a)) loops |= plan->arrays[a].multicast_loops;
  return loops;
}

double grid_group_size(const Plan *plan, unsigned coupled_loops) {
  double cores = 1;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if ((coupled_loops >> loop & 1U) != 0) cores *= (double)plan->grid[loop];
  return cores;
}

int64_t grid_longest_positions(const Plan *plan, int loop) {
  const int64_t tiles = count_divide_up(plan->scenario->kernel.loops[loop].trips, plan->scenario->schedule.tile[loop]);
  return (tiles - 1) % plan->grid[loop] + 1;
}

// Cuts each class along the level's loop: into the positions with a tile more, the others, and a last one whose last
// tile differs. Where there is no room for that, or the loop couples the cores, the first position stands for all.
static void cut_along(const Plan *plan, const Level *level, bool coupled, WorkClasses *classes) {
  const int64_t positions = plan->grid[level->loop], stride = grid_stride(plan, level->loop);
  const int64_t longest = grid_longest_positions(plan, level->loop), usual = positions - (level->tail > 0);
  const int64_t ends[] = {MIN(longest, usual), usual, positions};
  const int count = classes->count, pieces = 1 + (longest < usual) + (usual < positions);
  for (WorkClass *cut = classes->at; cut < classes->at + count; cut++) {
    if (coupled || count * pieces > MOST_WORK_CLASSES) {
      cut->workers *= (double)positions;
      continue;
    }
    const WorkClass whole = *cut;
    for (int64_t piece = 0, first = 0; piece < (int64_t)G_N_ELEMENTS(ends); first = ends[piece++]) {
      if (ends[piece] == first) continue;
      classes->at[first == 0 ? cut - classes->at : classes->count++] =
          (WorkClass){.first_worker = whole.first_worker + first * stride,
                      .last_worker = whole.last_worker + (ends[piece] - 1) * stride,
                      .workers = whole.workers * (double)(ends[piece] - first)};
    }
  }
}

static void measure_part(const Plan *plan, WorkClass *work_class) {
  const Part *part = &plan->parts[work_class->last_worker], *first = plan->parts;
  work_class->steps = (double)part->steps;
  work_class->work = (double)first->steps;
  work_class->first_work = work_class->last_work = work_class->work;
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    const int64_t trips = part->trips[level->loop], tile = plan->scenario->schedule.tile[level->loop];
    const double unit = (double)first->trips[level->loop];
    work_class->work *= (double)trips / unit;
    work_class->first_work *= (double)MIN(tile, trips) / unit;
    work_class->last_work *= (double)((trips - 1) % tile + 1) / unit;
  }
  work_class->first_start = cost_start(plan->scenario, work_class->first_worker);
  work_class->last_start = cost_start(plan->scenario, work_class->last_worker);
  work_class->compute_factor = 1;
}

void grid_classes_find(const Plan *plan, WorkClasses *classes) {
  const unsigned coupled = grid_coupled_loops(plan);
  classes->count = 1;
  classes->irregular = 0;
  classes->at[0] = (WorkClass){.workers = 1};
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    if (plan->grid[level->loop] > 1) cut_along(plan, level, (coupled >> level->loop & 1U) != 0, classes);
  for (int c = 0; c < classes->count; c++) measure_part(plan, &classes->at[c]);
}
