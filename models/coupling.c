#include "models/coupling.h"

#include "models/grid_classes.h"
#include "schedule/grid.h"

static bool is_ragged(const Plan *plan, int loop) {
  return plan->scenario->kernel.loops[loop].trips % plan->scenario->schedule.tile[loop] != 0;
}

// The time by which a core with less work along the loop may start late without delaying the leader. A sender can be
// as far ahead as it has buffers, and a root waits for the sums of its first tile.
static double slack_of(const Channels *channels, int64_t leader, int64_t worker, int loop, double period) {
  const Plan *plan = channels->plan;
  const Part *part = &plan->parts[leader];
  const double spared = (1 - (double)plan->parts[worker].trips[loop] / (double)part->trips[loop]) * (double)part->steps;
  if (plan->reduces[loop]) return period * spared / (double)part->tiles;
  return period * smaller(spared, (double)channels->depth[DIRECTION_GET] - 1);
}

// Along each loop it is the last core with all the leader's work, or else the last of all, less its slack.
static GroupStart start_of_group(const Channels *channels, int64_t leader, double period) {
  const Plan *plan = channels->plan;
  int64_t worker = leader;
  double slack = 0;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++) {
    if ((channels->coupled_loops >> loop & 1U) == 0) continue;
    const int64_t stride = grid_stride(plan, loop), last = worker + (plan->grid[loop] - 1) * stride;
    worker += (MIN(grid_longest_positions(plan, loop), plan->grid[loop] - is_ragged(plan, loop)) - 1) * stride;
    const double spared = slack_of(channels, leader, last, loop, period);
    if (cost_start(plan->scenario, last) - spared <= cost_start(plan->scenario, worker)) continue;
    worker = last;
    slack += spared;
  }
  return (GroupStart){worker, cost_start(plan->scenario, worker) - slack, 0};
}

GroupStart coupling_start(const Channels *channels, const WorkClass *work_class, double period) {
  if (!plan_uses_network(channels->plan))
    return (GroupStart){work_class->last_worker, work_class->last_start, work_class->queued};
  const GroupStart start = start_of_group(channels, work_class->last_worker, period);
  return (GroupStart){start.worker, start.cycles + work_class->queued, work_class->queued};
}

double coupling_last_receiver(const Channels *channels, int channel, int64_t worker) {
  const Plan *plan = channels->plan;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if ((channels->at[channel].multicast_loops >> loop & 1U) != 0)
      worker += (plan->grid[loop] - 1 - grid_position(plan, worker, loop)) * grid_stride(plan, loop);
  return cost_start(plan->scenario, worker);
}

static double first_multicast(const Channels *channels, int64_t leader, double period) {
  const GroupStart start = start_of_group(channels, leader, period);
  const double slack = cost_start(channels->plan->scenario, start.worker) - start.cycles;
  double cycles = start.cycles;
  for (int c = DIRECTIONS; c < channels->count; c++)
    cycles = larger(cycles, larger(coupling_last_receiver(channels, c, start.worker) - slack,
                                   coupling_last_receiver(channels, c, leader)));
  return cycles;
}

void coupling_delay_starts(const Channels *channels, double period, WorkClasses *classes) {
  const Plan *plan = channels->plan;
  if (!plan_uses_network(plan) || cost_start(plan->scenario, 1) == cost_start(plan->scenario, 0)) return;
  const int64_t group = plan->workers - 1 - grid_first_along(plan, plan->workers - 1, channels->coupled_loops);
  for (WorkClass *work_class = classes->at; work_class < classes->at + classes->count; work_class++) {
    const double first = first_multicast(channels, work_class->first_worker, period);
    const double last = work_class->first_worker == work_class->last_worker
                            ? first
                            : first_multicast(channels, work_class->last_worker, period);
    work_class->first_held = first - work_class->first_start;
    work_class->last_held = last - cost_start(plan->scenario, work_class->last_worker + group);
    work_class->first_start = first;
    work_class->last_start = last;
  }
}

bool coupling_aligns_starts(const MeanWorker *mean, const SteadyState *together, const Demand *first) {
  const Channels *channels = mean->pipeline.channels;
  const Plan *plan = channels->plan;
  if (!plan->multicasts || channels->coupled_loops != 0) return false;
  const double stagger = cost_start(plan->scenario, plan->workers - 1) - cost_start(plan->scenario, 0);
  double data[MOST_CHANNELS] = {0}, multicast = 0, others = 0; // from the last core's start until each has arrived
  pipeline_data(&mean->pipeline, first, together->rates, data);
  for (int c = 0; c < channels->count; c++) {
    const Load *load = &first->moved[c];
    if (channels->at[c].direction != DIRECTION_GET || load->commands == 0) continue;
    if (channels->at[c].multicast_loops != 0) {
      const double unfetched = larger(0, load->setup + data[c] + load->latency - stagger);
      multicast = larger(multicast, unfetched + first->terms[c].multicast);
    } else {
      const double each = load->setup + larger(data[c] / channels->at[c].copies, data[c] - stagger);
      others = larger(others, each * mean->pipeline.depth[DIRECTION_GET] + load->latency);
    }
  }
  return multicast >= others;
}

void coupling_time_first_step(const Channels *channels, const GroupStart *start, Demand *first) {
  const Plan *plan = channels->plan;
  const double started = cost_start(plan->scenario, start->worker);
  const int64_t leader = grid_first_along(plan, start->worker, channels->coupled_loops);
  for (int c = DIRECTIONS; c < channels->count; c++) {
    const unsigned loops = channels->at[c].multicast_loops;
    first->terms[c].issued_before -= channels->at[c].direction == DIRECTION_GET ? start->queued : 0;
    if (loops == 0) continue;
    first->terms[c].issued_before -= started - cost_start(plan->scenario, grid_first_along(plan, start->worker, loops));
    first->terms[c].room = larger(coupling_last_receiver(channels, c, start->worker) - started - start->queued,
                                  coupling_last_receiver(channels, c, leader) - start->cycles);
  }
}
