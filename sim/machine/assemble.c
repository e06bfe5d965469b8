#include "machine/assemble.h"

#include "base/count.h"
#include "machine/failure.h"
#include "machine/gate.h"
#include "schedule/grid.h"
#include "schedule/precedence.h"

// The copies that have been made for the chip, and for the cluster, the worker and the stream in hand.
typedef struct {
  Launch *launch;
  const Topology *topology;
  Requester *requesters; // of the core in hand. Their order in memory settles ties.
  struct Copies {
    LinkState *links[MAX_LINKS];
    EngineState *engines[MAX_ENGINES];
  } of[PER_CHIP + 1];
} Assembly;

static LinkState *copy_of_link(Assembly *assembly, const Link *link) {
  const ptrdiff_t number = link - assembly->topology->links;
  LinkState **copy = &assembly->of[link->multiplicity].links[number];
  if (*copy != NULL) return *copy;
  *copy = arena_new(&assembly->launch->arena, LinkState, 1);
  **copy = (LinkState){.link = link,
                       .work_per_byte = assembly->launch->timebase.work_per_byte[number],
                       .coupled = link_couples_directions(&link->rates)};
  return *copy;
}

static EngineState *copy_of_engine(Assembly *assembly, const Engine *engine) {
  EngineState **copy = &assembly->of[engine->multiplicity].engines[engine - assembly->topology->engines];
  if (*copy != NULL) return *copy;
  Launch *launch = assembly->launch;
  const Dma *dma = &engine->dma;
  EngineState *state = *copy = arena_new(&launch->arena, EngineState, 1);
  const Queue queue = {.engine = state, .channels.ready = MAX(dma->shared_channels, 1)};
  *state = (EngineState){.launch = launch,
                         .queues = {queue, queue},
                         .one_queue = dma->shared_channels > 0 || dma->channels == 1,
                         .arbitrated = engine->multiplicity > PER_WORKER || dma->queue > 0 ||
                                       (engine->multiplicity == PER_WORKER && launch->stage->precedence != NULL),
                         .limited = dma->queue > 0,
                         .room.ready = dma->queue,
                         .alarm = {.message = {.kind = MESSAGE_ARBITRATE, .subject = state},
                                   .inbox = &launch->dma_inbox,
                                   .time = TICKS_NEVER},
                         .next = launch->engines};
  return launch->engines = state;
}

static Path path_of(Assembly *assembly, const Core *core, const Hop *hop, Direction direction) {
  Path path = {.direction = direction, .length = hop->path_length};
  for (int l = 0; l < hop->path_length; l++) {
    const Link *link = hop->path[l];
    const int first_bit = DIRECTIONS * (int)(link - assembly->topology->links);
    path.links[l] = copy_of_link(assembly, link);
    path.weights[l] = link->multiplicity == PER_CHIP      ? core->workers.weight
                      : link->multiplicity == PER_CLUSTER ? core->workers.cluster_weight
                                                          : 1;
    path.loads |= 1U << (first_bit + direction);
    path.feels |= path.links[l]->coupled ? 3U << first_bit : 1U << (first_bit + direction);
  }
  return path;
}

static void join_by_ring(Launch *launch, Port *filler, Port *emptier, int64_t buffers) {
  Ring *ring = filler->destination = emptier->source = arena_new(&launch->arena, Ring, 1);
  *ring = (Ring){.empty.ready = buffers, .filler = filler->queue, .emptier = emptier->queue};
}

// Streams whose gets are equally far ahead look at the same step.
static StepCursor *cursor_for(Core *core, int s) {
  const Stage *stage = core->stage;
  if (stage->streams[s].direction == DIRECTION_PUT || core->streams[s].depth == 1) return core->cursor;
  for (int other = 0; other < s; other++)
    if (stage->streams[other].direction == DIRECTION_GET && core->streams[other].depth == core->streams[s].depth)
      return core->streams[other].ports[0].cursor;
  return arena_new(&core->launch->arena, StepCursor, 1);
}

// A core has a requester for each of its two engines. Where transfers wait, each stream has one besides. The puts come
// first, since a core issues them just before the next step's gets.
static int requesters_of(const Launch *launch, const Stage *stage) {
  return launch->stage->precedence != NULL ? 2 * stage->stream_count + 2 : 1;
}

static void add_gates(const Assembly *assembly, Core *core, int s) {
  Launch *launch = assembly->launch;
  const Precedence *precedence = launch->stage->precedence;
  CoreStream *own = &core->streams[s];
  const bool gets = core->stage->streams[s].direction == DIRECTION_GET;
  if (precedence == NULL || own->receives) return;
  if (core->plan->scenario->kernel.arrays[s].home == HOME_MIDDLE) own->ports->requester = core->requester + 1;
  if (precedence_is_awaited(precedence, core_stage_number(core), s))
    own->ports[gets ? 0 : own->hop_count - 1].completions = gate_completions_new(launch);
  if (!precedence_waits(precedence, core_stage_number(core), s)) return;
  own->ports->requester = assembly->requesters + s + (gets ? core->stage->stream_count + 2 : 0);
  // An inner hop that did not wait too would block its channel.
  for (int h = 0; h < (gets ? own->hop_count : 1); h++) own->ports[h].gate = gate_new(&own->ports[h]);
}

static void connect_stream(Assembly *assembly, Core *core, int s) {
  Launch *launch = assembly->launch;
  const Stream *stream = &core->stage->streams[s];
  CoreStream *own = &core->streams[s];
  assembly->of[PER_STREAM] = (struct Copies){0};
  own->depth = core->plan->arrays[s].depth;
  own->receives = core->share.part != NULL && (core->share.part->receives >> s & 1U) != 0;
  own->hop_count = own->receives ? 1 : stream->hop_count;
  for (int h = 0; h < own->hop_count; h++) {
    const Hop *hop = &stream->hops[h];
    EngineState *engine = copy_of_engine(assembly, hop->engine);
    Port *port = &own->ports[h];
    *port = (Port){.core = core,
                   .stream = s,
                   .hop = h,
                   .variation = hop->engine->variation,
                   .queue = &engine->queues[engine->one_queue ? 0 : stream->direction],
                   .requester = core->requester,
                   .path = path_of(assembly, core, hop, stream->direction),
                   .cursor = h == 0 ? cursor_for(core, s) : arena_new(&launch->arena, StepCursor, 1)};
    core->queue_is_limited = core->queue_is_limited || engine->limited;
    if (h == 0) continue;
    const bool inwards = stream->direction == DIRECTION_GET;
    join_by_ring(launch, inwards ? port : port - 1, inwards ? port - 1 : port, hop->buffers);
  }
  add_gates(assembly, core, s);
}

// The worker must be one that runs, of the same stage as `beside`.
static Core *find_core(const Core *beside, int64_t worker) {
  Core *core = core_launched_stage(beside)->cores;
  for (int64_t count = core_launched_stage(beside)->classes->len; count > 1; count -= count / 2)
    if (core[count / 2].workers.worker <= worker) core += count / 2;
  return core;
}

static Multicast *start_multicast(Core *sender, int s) {
  Launch *launch = sender->launch;
  Port *get = sender->streams[s].ports;
  Multicast *multicast = arena_new(&launch->arena, Multicast, 1);
  int64_t cores = 1;
  for (int loop = 0; loop < sender->plan->scenario->kernel.loop_count; loop++)
    if ((sender->stage->streams[s].multicast_loops >> loop & 1U) != 0) cores *= sender->plan->grid[loop];
  multicast->receivers = arena_new(&launch->arena, Core *, cores);
  multicast->port = (Port){.core = sender, .stream = s, .queue = get->queue, .gate = get->gate, .multicast = multicast};
  join_by_ring(launch, get, &multicast->port, 1);
  return multicast;
}

static void join_multicasts(Core *core) {
  for (int s = 0; s < core->stage->stream_count; s++) {
    const unsigned loops = core->stage->streams[s].multicast_loops;
    if (loops == 0) continue;
    Core *sender = find_core(core, grid_first_along(core->plan, core->workers.worker, loops));
    Multicast *multicast = sender == core ? start_multicast(core, s) : sender->streams[s].multicast;
    core->streams[s].multicast = multicast;
    if (sender != core) multicast->receivers[multicast->receiver_count++] = core;
  }
}

// A core can be as many tiles ahead of its adder as it has buffers for their sums.
static void join_summands(Core *core) {
  Launch *launch = core->launch;
  const Plan *plan = core->plan;
  core->summands = arena_new(&launch->arena, Core *, core->share.part->takes + 1);
  for (int nth = 0; nth < core->share.part->takes; nth++) {
    core->summands[nth] = find_core(core, grid_summand(plan, core->workers.worker, nth));
    core->summands[nth]->adder = core;
  }
  core->sums.empty.ready = MAX_BUFFERS;
  for (const ArrayPlan *array = plan->arrays; array < plan->arrays + core->stage->stream_count; array++)
    if (array->direction == DIRECTION_PUT) core->sums.empty.ready = MIN(core->sums.empty.ready, array->buffers);
}

static void add_core(Assembly *assembly, Core *core, const Stage *stage, WorkerClass workers) {
  Launch *launch = assembly->launch;
  launch_check_size(launch, 0);
  const Share share = plan_share(stage->plan, workers.worker);
  if (launch->cluster_count == 0 || launch->clusters[launch->cluster_count - 1].number != share.cluster) {
    launch->clusters[launch->cluster_count++] = (Cluster){launch, share.cluster, core, 0};
    assembly->of[PER_CLUSTER] = (struct Copies){0};
  }
  launch->clusters[launch->cluster_count - 1].core_count++;
  Inbox *inbox = &launch->cluster_actors[(launch->cluster_count - 1) % MAX_CLUSTER_ACTORS].inbox;
  *core = (Core){.launch = launch,
                 .stage = stage,
                 .plan = stage->plan,
                 .streams = arena_new(&launch->arena, CoreStream, stage->stream_count),
                 .share = share,
                 .command = -1,
                 .requester = assembly->requesters + (requesters_of(launch, stage) - 1) / 2,
                 .cursor = arena_new(&launch->arena, StepCursor, 1),
                 .reminder = {.done = {.kind = MESSAGE_RESUME, .subject = core}, .inbox = inbox},
                 .workers = workers};
  assembly->of[PER_WORKER] = (struct Copies){0};
  for (int s = 0; s < stage->stream_count; s++) connect_stream(assembly, core, s);
  assembly->requesters += requesters_of(launch, stage);
  if (!stage->halo_from_neighbour) return;
  // Cores that exchange halos are never folded, so each is at its own number.
  Core *cores = core_launched_stage(core)->cores;
  core->lender = &cores[(workers.worker + stage->plan->workers - 1) % stage->plan->workers];
  core->taker = &cores[(workers.worker + 1) % stage->plan->workers];
}

static double least_setup(const Stage *stage) {
  double least = INFINITY;
  for (const Stream *stream = stage->streams; stream < stage->streams + stage->stream_count; stream++)
    for (const Hop *hop = stream->hops; hop < stream->hops + stream->hop_count; hop++) {
      if (hop->path_length == 0) continue;
      const double setup = cost_of_setup(&hop->engine->dma.costs[stream->direction], &(Transfer){.lines = 1});
      least = fmin(least, setup * (1 - hop->engine->variation));
    }
  return least;
}

// No command moves data sooner than its setup after a channel has taken it.
static Ticks find_lookahead(const Launch *launch) {
  double least = INFINITY;
  for (int s = 0; s < launch->stage->launched_together; s++) least = fmin(least, least_setup(&launch->stage[s]));
  return isinf(least) ? 0 : timebase_ticks(&launch->timebase, least) - 1;
}

// A core that one arbiter resumes may give work to another arbiter.
static bool chains_alarms(const Launch *launch) {
  bool coupled = launch->stage->precedence != NULL, limited = false;
  for (int s = 0; s < launch->stage->launched_together; s++) {
    coupled |= stage_couples_cores(&launch->stage[s]);
    limited |= launch->stages[s].cores->queue_is_limited;
  }
  return coupled && limited;
}

static void add_cores(Assembly *assembly) {
  Launch *launch = assembly->launch;
  const int stages = launch->stage->launched_together;
  int64_t requesters = 0, clusters = 0;
  for (int s = 0; s < stages; s++) {
    const Plan *plan = launch->stage[s].plan;
    const int64_t cores = launch->stages[s].classes->len;
    launch->core_count += cores;
    requesters += cores * requesters_of(launch, &launch->stage[s]);
    clusters += MIN(cores, plan->workers / plan->workers_per_cluster + 2);
  }
  Core *core = launch->cores = arena_new(&launch->arena, Core, launch->core_count);
  launch->clusters = arena_new(&launch->arena, Cluster, clusters);
  assembly->requesters = arena_new(&launch->arena, Requester, requesters);
  for (int s = 0; s < stages; s++) {
    const GArray *classes = launch->stages[s].classes;
    launch->stages[s].cores = core;
    for (guint c = 0; c < classes->len; c++)
      add_core(assembly, core++, &launch->stage[s], g_array_index(classes, WorkerClass, c));
  }
}

void assemble(Launch *launch) {
  Assembly assembly = {.launch = launch, .topology = launch->machine->topology};
  add_cores(&assembly);
  for (Core *core = launch->cores; core < launch->cores + launch->core_count; core++) {
    if (core->plan->multicasts) join_multicasts(core);
    if (core->plan->splits) join_summands(core);
  }
  launch->reported_link = copy_of_link(&assembly, launch->stage->bus);
  launch->bus = (BusActor){.group = &launch->group,
                           .ticks_per_cycle = launch->timebase.ticks_per_cycle,
                           .lookahead = find_lookahead(launch),
                           .alarms_in_turn = launch->group.every_event || chains_alarms(launch),
                           .pause = TICKS_NEVER,
                           .due = TICKS_NEVER,
                           .alarmed = -1};
}
