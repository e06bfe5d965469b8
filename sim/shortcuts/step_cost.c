#include "shortcuts/step_cost.h"

#include "topology/hop_cost.h"

typedef struct {
  const Core *core;
  double cycles;
} Sum;

// The time for which each of a worker's queues is busy in a step.
typedef struct {
  double core, queues[MAX_HOPS][MAX_ARRAYS];
} Load;

static void add_commands(const Core *core, const Port *port, const Transfer *command, int64_t count, Load *load) {
  if (count == 0) return;
  const Stream *stream = &core->stage->streams[port->stream];
  const Hop *hop = &stream->hops[port->hop];
  const HopCost cost = hop_cost(hop, stream->direction, command, stream->unit_bytes);
  int first = 0;
  while (core->streams[first].ports[port->hop].queue != port->queue) first++;
  load->core += (double)count * cost.issue;
  load->queues[port->hop][first] += (double)count * hop_cost_contended(hop, stream->direction, &cost, core->plan);
}

static void add_steps(const Step *step, int64_t count, void *context) {
  Sum *sum = context;
  const Core *core = sum->core;
  const Stage *stage = core->stage;
  Load load = {.core = step->compute_cycles + stage_halo_cycles(stage, step->shared_bytes) + step->summing_cycles};
  double latency = 0;
  for (int s = 0; s < stage->stream_count; s++)
    for (int h = 0; h < core->streams[s].hop_count && step->moved[s].bytes > 0; h++) {
      const Hop *hop = &stage->streams[s].hops[h];
      const Pieces pieces = hop_split(hop, stage->streams[s].direction, step->moved[s]);
      add_commands(core, &core->streams[s].ports[h], &pieces.full, pieces.full_count, &load);
      add_commands(core, &core->streams[s].ports[h], &pieces.rest, pieces.rest_count, &load);
      if (h == 0 && core->streams[s].multicast != NULL)
        load.queues[h][s] += cost_of_multicast(&stage->plan->scenario->platform, step->moved[s]);
      latency = fmax(latency, hop->engine->dma.costs[stage->streams[s].direction].latency);
    }
  double slowest = load.core, round_trip = load.core + latency;
  for (int h = 0; h < MAX_HOPS; h++)
    for (int s = 0; s < stage->stream_count; s++) {
      slowest = fmax(slowest, load.queues[h][s]);
      round_trip += h == 0 ? load.queues[h][s] : 0;
    }
  sum->cycles += fmax(slowest, round_trip / (double)stage->plan->depth) * (double)count;
}

// Tiles dealt round-robin give every core a fair sample of the stretch that they span.
double step_cost_of(const Core *core, int64_t first, int64_t end) {
  const Plan *plan = core->plan;
  const Share *share = &core->share;
  Sum sum = {core, 0};
  if (first < end)
    plan_tally(plan, share, share->first + first * share->stride, MIN(share->first + end * share->stride, plan->steps),
               add_steps, &sum);
  return sum.cycles / (double)share->stride;
}

int64_t step_cost_steps_for(const Core *core, int64_t limit, double cycles) {
  int64_t within = 0;
  for (int64_t most = limit; within < most;) {
    const int64_t middle = most - (most - within) / 2;
    const double more = step_cost_of(core, core->index + within, core->index + middle);
    if (more > cycles) {
      most = middle - 1;
    } else {
      cycles -= more;
      within = middle;
    }
  }
  return within + (within < limit && step_cost_of(core, core->index + within, core->index + within + 1) < 2 * cycles);
}
