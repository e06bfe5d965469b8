#include "models/demand.h"

#include "base/count.h"
#include "models/grid_classes.h"
#include "schedule/middle.h"

#include <math.h>
#include <string.h>

inline void load_add(Load *load, const Cost *cost, double times) {
  load->commands += times * (double)cost->commands;
  load->issue += times * cost->issue;
  load->setup += times * cost->setup;
  load->channel += times * cost->channel;
  load->bytes += times * cost->bytes;
  load->bus_bytes += times * cost->bus_bytes;
  load->bus_least += times * cost->bus_least;
  if (cost->commands > 0)
    load->longest_setup = larger(load->longest_setup, smaller(1, times) * cost->setup / (double)cost->commands);
  load->latency = larger(load->latency, smaller(1, times) * cost->latency);
}

static void add_load(Load *sum, const Load *load, double times) {
  sum->commands += times * load->commands;
  sum->issue += times * load->issue;
  sum->setup += times * load->setup;
  sum->channel += times * load->channel;
  sum->bytes += times * load->bytes;
  sum->bus_bytes += times * load->bus_bytes;
  sum->bus_least += times * load->bus_least;
  sum->brief.channel += times * load->brief.channel;
  sum->brief.bus_bytes += times * load->brief.bus_bytes;
  sum->brief.bus_least += times * load->brief.bus_least;
  sum->latency += times * load->latency;
  sum->longest_setup += times * load->longest_setup;
  sum->staging += times * load->staging;
  sum->staged_share = larger(sum->staged_share, load->staged_share);
}

Load load_scaled(const Load *load, double times, double size) {
  return (Load){.commands = load->commands * times,
                .issue = load->issue * times,
                .setup = load->setup * times,
                .channel = load->channel * times * size,
                .bytes = load->bytes * times * size,
                .bus_bytes = load->bus_bytes * times * size,
                .bus_least = load->bus_least * times,
                .brief = {load->brief.channel * times * size, load->brief.bus_bytes * times * size,
                          load->brief.bus_least * times},
                .latency = load->latency};
}

// The rule is that of middle_use_link, which would need a copy of the platform.
Cost demand_cost_in_middle(const Platform *platform, Direction direction, Transfer transfer) {
  Cost cost = cost_of_transfer(platform, direction, transfer);
  cost.setup += (double)cost.commands * (middle_setup(platform, direction) - platform->dma.costs[direction].setup);
  cost.bus_bytes = cost.bytes;
  cost.bus_least = 0;
  cost.latency = cost.commands > 0 ? platform->middle.latency : 0;
  return cost;
}

static void clear_demand(const Channels *channels, double compute, double sharing, Demand *demand) {
  demand->compute = compute;
  demand->sharing = sharing;
  static const Load NONE; // copying it is quicker than zeroing
  for (int d = 0; d < DIRECTIONS; d++) demand->awaited[d] = demand->moved[d] = NONE;
  for (int c = 0; !channels->plain && c < channels->count; c++) {
    demand->moved[c] = (Load){0};
    demand->terms[c] = (ChannelTerms){0};
  }
}

void demand_copy(const Channels *channels, const Demand *from, Demand *to) {
  memcpy(to, from, offsetof(Demand, moved) + (size_t)channels->count * sizeof(Load));
  if (!channels->plain) memcpy(to->terms, from->terms, (size_t)channels->count * sizeof *to->terms);
}

// The host's threads count towards the worker's own channel, whichever channel moves their data.
static void add_staging(const Plan *plan, Transfer transfer, const Cost *cost, double times, bool on_own, Load *own) {
  const double staged = (own->bytes - (on_own ? times * cost->bytes : 0)) * own->staged_share;
  const double staging = times * cost_of_staging(&plan->scenario->platform, transfer);
  if (staging > 0 && own->bytes > 0)
    own->staged_share = smaller(1, (staging > own->staging ? times * cost->bytes : staged) / own->bytes);
  own->staging = larger(own->staging, staging);
}

static void add_if_brief(const Plan *plan, Direction direction, const Cost *cost, double times, Load *load) {
  const LinkUse contended = cost_on_bus(&plan->scenario->platform, direction, cost, (double)plan->workers);
  if (transfer_data_cycles(cost->channel, &contended, 1) == contended.bytes * contended.per_byte) return;
  load->brief.channel += times * cost->channel;
  load->brief.bus_bytes += times * cost->bus_bytes;
  load->brief.bus_least += times * cost->bus_least;
}

static inline void add_array(const Channels *channels, int a, Transfer transfer, const Cost *cost, double times,
                             Demand *demand) {
  const Plan *plan = channels->plan;
  const Direction direction = plan->arrays[a].direction;
  const int c = channels->of_array[a];
  Load *own = &demand->moved[direction];
  load_add(&demand->moved[c], cost, times);
  if (plan->scenario->platform.dma.costs[direction].per_command > 0 || cost->bus_least > 0)
    add_if_brief(plan, direction, cost, times, &demand->moved[c]);
  if (channels->staged && channels_link(channels, c) == HOME_MEMORY)
    add_staging(plan, transfer, cost, times, c < DIRECTIONS, own);
  if (c < DIRECTIONS && plan->arrays[a].depth == channels->depth[direction]) demand->awaited[direction] = *own;
}

// To be called after add_array.
static void add_terms(const Channels *channels, const Step *step, int a, Demand *demand) {
  const int c = channels->of_array[a];
  const Channel *channel = &channels->at[c];
  ChannelTerms *terms = &demand->terms[c];
  terms->issued_before = 0;
  for (int other = 0; other < channels->count; other++)
    if (other != c && channels->at[other].direction == channel->direction && !demand->terms[other].received)
      terms->issued_before += demand->moved[other].issue;
  terms->steps_ahead = (double)(channel->depth - channels->depth[channel->direction]);
  double share = channels->movers[a] / channel->copies;
  for (unsigned loops = step->last_loops & channels->coupled_loops & ~channel->multicast_loops; loops != 0;
       loops &= loops - 1) {
    const int loop = __builtin_ctz(loops);
    if (channel->direction == DIRECTION_GET || !channels->plan->reduces[loop])
      share *= (double)grid_longest_positions(channels->plan, loop) / (double)channels->plan->grid[loop];
  }
  terms->share += (share - terms->share) * (double)step->moved[a].bytes / demand->moved[c].bytes;
  terms->received = (step->received >> a & 1U) != 0;
  terms->sends = channel->multicast_loops != 0;
  if (terms->sends) terms->multicast = cost_of_multicast(&channels->plan->scenario->platform, step->moved[a]);
}

void demand_of_step(const Channels *channels, const Step *step, Demand *demand) {
  clear_demand(channels, step->compute_cycles + step->sharing_cycles + step->summing_cycles, step->sharing_cycles,
               demand);
  for (int a = 0; a < channels->plan->scenario->kernel.array_count; a++) {
    if (step->moved[a].bytes == 0) continue;
    const Cost cost = demand_cost(channels->plan, a, step->moved[a]);
    add_array(channels, a, step->moved[a], &cost, 1, demand);
    if (!channels->plain) add_terms(channels, step, a, demand);
  }
}

void demand_await_all(const Channels *channels, Direction direction, Demand *demand) {
  demand->awaited[direction] = demand->moved[direction];
  for (int c = DIRECTIONS; c < channels->count; c++)
    if (channels->at[c].direction == direction) demand->terms[c].steps_ahead = 0;
}

void demand_of_first_step(const Channels *channels, const Step *step, int64_t steps, Demand *demand) {
  const Plan *plan = channels->plan;
  const Scenario *scenario = plan->scenario;
  demand_of_step(channels, step, demand);
  demand_await_all(channels, DIRECTION_GET, demand);
  bool blocking = false;
  for (int a = 0; a < scenario->kernel.array_count; a++)
    blocking |= channels->of_array[a] == DIRECTION_GET && !plan->arrays[a].resident && plan->arrays[a].depth == 1;
  // An array with one buffer is asked for only after the others' prefetches.
  for (int a = 0; blocking && a < scenario->kernel.array_count; a++) {
    const int64_t prefetches = MIN(plan->arrays[a].buffers - 1, steps) - 1;
    if (channels->of_array[a] != DIRECTION_GET || prefetches <= 0) continue;
    const Cost cost = cost_of_transfer(&scenario->platform, DIRECTION_GET, step->moved[a]);
    load_add(&demand->awaited[DIRECTION_GET], &cost,
             (double)prefetches * smaller(1, (double)plan->arrays[a].commands / (double)plan->steps));
  }
}

// The cost of an array's mean command, which is seldom a whole number of bytes.
static Cost mean_command(const Plan *plan, int a) {
  const ArrayPlan *array = &plan->arrays[a];
  const Transfer command = {.bytes = count_divide_up(array->moved_bytes, array->commands),
                            .lines = (array->lines + array->commands / 2) / array->commands,
                            .decode_cycles = array->decode_cycles / (double)array->commands};
  Cost cost = cost_of_transfer(&plan->scenario->platform, plan->scenario->kernel.arrays[a].direction, command);
  const double exact = (double)array->moved_bytes / (double)array->commands / (double)command.bytes;
  cost.channel *= exact;
  cost.bus_bytes *= exact;
  cost.bytes *= exact;
  return cost;
}

// The mean cost of sharing a halo, scaled from the second step, which is the first that shares one.
static double mean_sharing(const Plan *plan, const Step *first) {
  Step second;
  plan_step_at(plan, 1, 1, &second);
  if (second.shared_bytes == 0) return first->sharing_cycles;
  return second.sharing_cycles * (double)plan->shared_bytes / (double)second.shared_bytes / (double)plan->steps;
}

static void mean_from_totals(const Channels *channels, const Step *first, Demand *demand) {
  const Plan *plan = channels->plan;
  const double steps = (double)plan->steps, overhead = plan->scenario->platform.core.overhead;
  const double filled = plan->charged_iterations / steps / (double)MAX(first->charged_iterations, 1);
  const double compute = overhead + (first->compute_cycles - overhead - first->fixed_cycles) * filled;
  const double sharing = plan->shared_bytes > 0 ? mean_sharing(plan, first) : 0;
  clear_demand(channels, compute + plan->fixed_cycles / steps + sharing, sharing, demand);
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    if (plan->arrays[a].commands == 0) continue;
    const Cost cost = mean_command(plan, a);
    add_array(channels, a, (Transfer){.bytes = (int64_t)ceil(cost.bytes), .lines = 1}, &cost,
              (double)plan->arrays[a].commands / steps, demand);
  }
}

typedef struct {
  const Channels *channels;
  double steps;
  Demand *mean;
} Averaging;

static void add_to_mean(const Step *step, int64_t count, void *context) {
  const Averaging *averaging = context;
  const Channels *channels = averaging->channels;
  const double times = (double)count / averaging->steps;
  Demand one, *mean = averaging->mean;
  demand_of_step(channels, step, &one);
  mean->compute += times * one.compute;
  mean->sharing += times * one.sharing;
  for (int d = 0; d < DIRECTIONS; d++) add_load(&mean->awaited[d], &one.awaited[d], times);
  for (int c = 0; c < channels->count; c++) {
    add_load(&mean->moved[c], &one.moved[c], times);
    if (channels->plain || one.moved[c].commands == 0) continue;
    mean->terms[c].issued_before += times * one.terms[c].issued_before;
    mean->terms[c].multicast += times * one.terms[c].multicast;
    mean->terms[c].share +=
        (one.terms[c].share - mean->terms[c].share) * times * one.moved[c].bytes / mean->moved[c].bytes;
    mean->terms[c].sends = one.terms[c].sends;
    mean->terms[c].steps_ahead = one.terms[c].steps_ahead;
  }
}

// The plan's totals do not tell one core's steps, nor how many multicasts there are, so those steps are counted.
void demand_mean(const Channels *channels, const Step *first, Demand *demand) {
  const Plan *plan = channels->plan;
  const bool on_grid = schedule_has_grid(&plan->scenario->schedule);
  if (channels->plain && !on_grid) {
    mean_from_totals(channels, first, demand);
    return;
  }
  const Share share = plan_share(plan, 0);
  Averaging averaging = {channels, (double)(on_grid ? share.steps : plan->steps), demand};
  clear_demand(channels, 0, 0, demand);
  if (on_grid)
    plan_tally(plan, &share, 0, share.steps, add_to_mean, &averaging);
  else
    plan_tally_all(plan, share.team, add_to_mean, &averaging);
}
