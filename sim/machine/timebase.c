#include "machine/timebase.h"

#include "topology/hop_cost.h"

// Powers of two: the ticks in a mean step, at least and at most, and in a whole run where those limits allow.
enum { COARSEST_STEP = 28, FINEST_STEP = 40, USUAL_RUN = 44, LONGEST_WAIT = 48 };
// A stage that is launched many times gets longer ticks, so that all its launches together take about 2^ALL_LAUNCHES.
// Its longest wait keeps at least 2^COARSEST_WAIT.
enum { ALL_LAUNCHES = 54, COARSEST_WAIT = 36 };

typedef struct {
  const Link *links;
  double slowest_per_byte[MAX_LINKS]; // of the flows that start on each link
  const Stage *stage;
  double other_workers;  // of the stages that run beside it
  double inner;          // roughly the longest that a launch of an inner stage takes
  double total, longest; // cycles of the stage's steps, with nothing overlapped and every transfer at its slowest
} Lengths;

static double slowest_on_link(const BusCosts *link, double most_flows, double largest_bytes) {
  double slowest = link->per_command * most_flows / largest_bytes;
  for (int point = 0; point <= link->per_byte.count; point++) {
    const double flows =
        point < link->per_byte.count ? fmin(most_flows, (double)link->per_byte.points[point].at) : most_flows;
    slowest = fmax(slowest, fmax(link_per_byte(link, flows, false), link_per_byte(link, flows, true)));
  }
  return slowest;
}

static void find_slowest(Lengths *lengths, const Stage *stage) {
  for (int s = 0; s < stage->stream_count; s++) {
    const Stream *stream = &stage->streams[s];
    const double largest = (double)MAX(stage->plan->arrays[s].buffer_bytes, 1) * stream->unit_bytes;
    for (const Hop *hop = stream->hops; hop < stream->hops + stream->hop_count; hop++) {
      if (hop->path_length == 0) continue;
      const Dma *dma = &hop->engine->dma;
      const int64_t channels = MAX(dma->shared_channels, hop->path[0]->rates.duplex == DUPLEX_HALF ? 2 : 1);
      double *slowest = &lengths->slowest_per_byte[hop->path[0] - lengths->links];
      const DmaCosts *costs = &dma->costs[stream->direction];
      *slowest = fmax(*slowest, fmax(costs->per_byte, costs->per_command / largest));
      for (int l = 0; l < hop->path_length; l++) {
        const double most_flows =
            ((double)link_sharers(hop->path[l], stage->plan) + lengths->other_workers) * (double)channels;
        *slowest = fmax(*slowest, slowest_on_link(&hop->path[l]->rates.costs[stream->direction], most_flows, largest));
      }
    }
  }
}

static double command_cycles(const Lengths *lengths, const Stream *stream, const Hop *hop, const Transfer *command) {
  const HopCost cost = hop_cost(hop, stream->direction, command, stream->unit_bytes);
  if (hop->path_length == 0) return hop_cost_alone(hop, &cost);
  const LinkUse slowest = {cost.uses[0].bytes, lengths->slowest_per_byte[hop->path[0] - lengths->links],
                           cost.uses[0].least, (double)lengths->stage->plan->workers + lengths->other_workers};
  return cost.issue + cost.setup + transfer_data_cycles(cost.channel, &slowest, 1);
}

static void measure_step(const Step *step, int64_t count, void *context) {
  Lengths *lengths = context;
  const Stage *stage = lengths->stage;
  double cycles = (stage->inner_count > 0 ? lengths->inner : step->compute_cycles) +
                  stage_halo_cycles(stage, step->shared_bytes) + step->summing_cycles;
  for (int s = 0; s < stage->stream_count; s++) {
    const Stream *stream = &stage->streams[s];
    if (stream->multicast_loops != 0) cycles += cost_of_multicast(&stage->plan->scenario->platform, step->moved[s]);
    for (const Hop *hop = stream->hops; hop < stream->hops + stream->hop_count && step->moved[s].bytes > 0; hop++) {
      const Pieces pieces = hop_split(hop, stream->direction, step->moved[s]);
      const double latency = hop->engine->dma.costs[stream->direction].latency;
      cycles += (double)pieces.full_count * command_cycles(lengths, stream, hop, &pieces.full) +
                latency / (double)stage->plan->arrays[s].depth;
      if (pieces.rest_count > 0)
        cycles += (double)pieces.rest_count * command_cycles(lengths, stream, hop, &pieces.rest);
      lengths->longest = fmax(lengths->longest, latency);
    }
  }
  lengths->total += cycles * (double)count;
  lengths->longest = fmax(lengths->longest, cycles);
}

static void measure_stage(Lengths *lengths, const Stage *stage) {
  const Plan *plan = stage->plan;
  const Share first = plan_share(plan, 0), last = plan_share(plan, plan->workers - 1);
  lengths->stage = stage;
  find_slowest(lengths, stage);
  lengths->longest = fmax(lengths->longest, fmax(first.start_cycles, last.start_cycles));
  plan_tally_all(plan, first.team, measure_step, lengths);
}

Timebase timebase_choose(const Topology *topology, const Stage *stage, int64_t launches) {
  Lengths lengths = {.links = topology->links};
  for (const Stage *inner = stage->inner; inner < stage->inner + stage->inner_count; inner++) {
    Lengths within = {.links = topology->links};
    measure_stage(&within, inner);
    lengths.inner = fmax(lengths.inner, within.longest + within.total / (double)inner->plan->workers);
    lengths.longest = fmax(lengths.longest, within.total);
  }
  double workers = 0, steps = 0;
  for (const Stage *each = stage; each < stage + stage->launched_together; each++)
    workers += (double)each->plan->workers;
  for (const Stage *each = stage; each < stage + stage->launched_together; each++) {
    lengths.other_workers = workers - (double)each->plan->workers;
    steps += (double)each->plan->steps;
    measure_stage(&lengths, each);
  }
  if (lengths.longest == 0) return (Timebase){.ticks_per_cycle = 1, .timeless = true};
  // Tiles that wait for each other may all run in turn.
  const int steps_bits = ilogb(stage->precedence != NULL ? steps : (double)plan_share(stage->plan, 0).steps);
  const int launch_bits = ALL_LAUNCHES - ilogb((double)launches);
  const int step_bits = CLAMP(MIN(USUAL_RUN, launch_bits) - steps_bits, COARSEST_STEP, FINEST_STEP);
  const int wait_bits = CLAMP(launch_bits, COARSEST_WAIT, LONGEST_WAIT);
  const double wanted = fmin(ldexp(steps / lengths.total, step_bits), ldexp(1 / lengths.longest, wait_bits));
  // A multiple of a power of ten, so that costs written in decimal are whole numbers of ticks.
  Timebase timebase = {.ticks_per_cycle = pow(10, floor(log10(wanted)))};
  while (timebase.ticks_per_cycle < wanted) timebase.ticks_per_cycle *= 2;
  for (int l = 0; l < topology->link_count; l++)
    timebase.work_per_byte[l] = timebase.ticks_per_cycle * lengths.slowest_per_byte[l];
  return timebase;
}
