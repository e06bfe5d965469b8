#include "topology/chip.h"

#include "schedule/cost.h"
#include "schedule/middle.h"
#include "schedule/precedence.h"

// The hardware between one kind of worker and the memory that holds its arrays.
typedef struct {
  int hop_count;
  Hop hops[MAX_HOPS]; // as a get takes them
  Hop halos[SHARING_BUFFER + 1];
  Hop from_middle; // for arrays whose home is the middle memory, while the others come straight from the bus
  const Engine *senders[HOME_MIDDLE + 1];
} Tier;

// A host thread or a core: an engine with one channel, whose commands cost `setup` and then `per_byte`.
static const Engine *add_copier(Topology *topology, Multiplicity multiplicity, double setup, double per_byte) {
  const DmaCosts costs = {.setup = setup, .per_byte = per_byte};
  return topology_add_engine(topology, (Engine){multiplicity, {.costs = {costs, costs}, .channels = 1}, 0});
}

static Hop add_dma(Topology *topology, const Platform *platform) {
  const Multiplicity engines = platform->dma.shared_channels > 0 ? PER_CLUSTER : PER_WORKER;
  Hop hop = {.engine = topology_add_engine(topology, (Engine){engines, platform->dma, platform->variation.transfer})};
  hop.path[hop.path_length++] = topology_add_link(topology, PER_CHIP, &platform->bus);
  if (platform->cluster.link_per_byte > 0)
    hop.path[hop.path_length++] =
        topology_add_plain_link(topology, PER_CLUSTER, platform->cluster.link_per_byte, DUPLEX_FULL);
  return hop;
}

// Puts pinned memory between the tier's outermost hop and that hop's source.
static void add_staging(Topology *topology, const Staging *staging, Tier *tier) {
  Hop *outermost = &tier->hops[tier->hop_count - 1];
  const Memory *pinned = topology_add_memory(topology, (Memory){"pinned memory", PER_STREAM, INT64_MAX});
  tier->hops[tier->hop_count++] = (Hop){.source = outermost->source,
                                        .destination = pinned,
                                        .engine = add_copier(topology, PER_STREAM, staging->setup, staging->per_byte),
                                        .buffers = staging->slots};
  outermost->source = pinned;
}

static Hop add_halo(Topology *topology, const Scenario *scenario, const Memory *local) {
  const Platform *platform = &scenario->platform;
  Hop hop = {.source = local, .destination = local};
  if (scenario->schedule.sharing == SHARING_BUFFER)
    hop.engine = add_copier(topology, PER_WORKER, 0, platform->core.copy_per_byte);
  if (scenario->schedule.sharing == SHARING_EXCHANGE) {
    hop.engine = add_copier(topology, PER_WORKER, platform->network.synchronisation, 0);
    hop.path[hop.path_length++] =
        topology_add_plain_link(topology, PER_WORKER, platform->network.per_byte, DUPLEX_FULL);
  }
  return hop;
}

// A channel of its own for each stream that is multicast, with the costs of that engine.
static const Engine *add_senders(Topology *topology, const Engine *like) {
  g_assert(like != NULL);
  Engine engine = *like;
  engine.multiplicity = PER_STREAM;
  engine.dma.shared_channels = engine.dma.queue = 0;
  return topology_add_engine(topology, engine);
}

static Hop add_middle_hop(Topology *topology, const Platform *platform, const Memory *local) {
  g_autofree Platform *on_link = g_memdup2(platform, sizeof *platform);
  middle_use_link(on_link);
  on_link->dma.shared_channels = on_link->dma.queue = 0;
  on_link->cluster.link_per_byte = 0;
  Hop hop = add_dma(topology, on_link);
  hop.source = topology_add_memory(topology, (Memory){"middle memory", PER_CHIP, platform->middle.size});
  hop.destination = local;
  return hop;
}

static Tier add_tier(Topology *topology, const Plan *plan, const Memory *home, const char *memory_name) {
  const Platform *platform = &plan->scenario->platform;
  const Multiplicity memories = platform->scratchpad.scope == SCOPE_CLUSTER ? PER_CLUSTER : PER_WORKER;
  const Memory *local = topology_add_memory(topology, (Memory){memory_name, memories, platform->scratchpad.size});
  Tier tier = {.hop_count = 1, .hops = {add_dma(topology, platform)}};
  tier.hops[0].source = home;
  tier.hops[0].destination = local;
  if (cost_is_staged(platform)) add_staging(topology, &platform->host.staging, &tier);
  return tier;
}

// Adds the parts that the plan uses, unless an earlier stage has.
static void complete_tier(Topology *topology, const Plan *plan, Tier *tier) {
  const Scenario *scenario = plan->scenario;
  const Memory *local = tier->hops[0].destination;
  Hop *halo = &tier->halos[scenario->schedule.sharing];
  if (halo->source == NULL) *halo = add_halo(topology, scenario, local);
  if (plan->middle_bytes > 0 && tier->from_middle.engine == NULL)
    tier->from_middle = add_middle_hop(topology, &scenario->platform, local);
  if (plan->multicasts && tier->senders[HOME_MEMORY] == NULL)
    tier->senders[HOME_MEMORY] = add_senders(topology, tier->hops[0].engine);
  if (plan->multicasts && plan->middle_bytes > 0 && tier->senders[HOME_MIDDLE] == NULL)
    tier->senders[HOME_MIDDLE] = add_senders(topology, tier->from_middle.engine);
}

static void place_stage(Topology *topology, Stage *stage, const Plan *plan, Tier *tier) {
  const Schedule *schedule = &plan->scenario->schedule;
  complete_tier(topology, plan, tier);
  stage_init(stage, plan, schedule->fetch == FETCH_COLLABORATIVE ? "team" : "core", tier->hops[0].destination,
             tier->hops[0].path[0]);
  for (int s = 0; s < stage->stream_count; s++) {
    Stream *stream = &stage->streams[s];
    const Home home = plan->scenario->kernel.arrays[s].home;
    stream_add_hop(stream, home == HOME_MIDDLE ? tier->from_middle : tier->hops[0]);
    for (int h = 1; home == HOME_MEMORY && h < tier->hop_count; h++) stream_add_hop(stream, tier->hops[h]);
    stream->hops[0].buffers = plan->arrays[s].buffers;
    stream->multicast_loops = plan->arrays[s].multicast_loops;
    if (stream->multicast_loops != 0) stream->hops[0].engine = tier->senders[home];
  }
  stage->halo = tier->halos[schedule->sharing];
  stage->halo_from_neighbour = schedule->sharing == SHARING_EXCHANGE;
}

static const Memory *add_off_chip(Topology *topology) {
  return topology_add_memory(topology, (Memory){"off-chip memory", PER_CHIP, INT64_MAX});
}

Topology *chip_topology(const Plan *plan, const InnerPlan *inner, int inner_count) {
  Topology *topology = topology_new(1 + inner_count, 1);
  Tier on_bus = add_tier(topology, plan, add_off_chip(topology), inner_count > 0 ? "middle memory" : "scratchpad");
  Stage *outer = topology->stages;
  place_stage(topology, outer, plan, &on_bus);
  if (inner_count == 0) return topology;

  Tier cores = add_tier(topology, inner->plan, outer->memory, "scratchpad");
  for (int n = 0; n < inner_count; n++) {
    place_stage(topology, &topology->stages[1 + n], inner[n].plan, &cores);
    topology->stages[1 + n].shape = inner[n].shape;
  }
  outer->worker_name = "controller";
  outer->inner = &topology->stages[1];
  outer->inner_count = inner_count;
  return topology;
}

Topology *chip_topology_of_pipeline(const Precedence *precedence) {
  const int count = precedence_stages(precedence);
  Topology *topology = topology_new(count, count);
  Tier tier = add_tier(topology, precedence_plan(precedence, 0), add_off_chip(topology), "scratchpad");
  for (int stage = 0; stage < count; stage++)
    place_stage(topology, &topology->stages[stage], precedence_plan(precedence, stage), &tier);
  topology->stages->launched_together = count;
  topology->stages->precedence = precedence;
  return topology;
}
