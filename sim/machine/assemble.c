#include "machine/assemble.h"

#include "base/count.h"
#include "machine/failure.h"
#include "schedule/grid.h"

// The copies that have been made for the chip, and for the cluster, the worker and the stream in hand.
typedef struct {
  Launch *launch;
  const Topology *topology;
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
                         .arbitrated = engine->multiplicity > PER_WORKER || dma->queue > 0,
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
  const Stage *stage = core->launch->stage;
  if (stage->streams[s].direction == DIRECTION_PUT || core->streams[s].depth == 1) return core->cursor;
  for (int other = 0; other < s; other++)
    if (stage->streams[other].direction == DIRECTION_GET && core->streams[other].depth == core->streams[s].depth)
      return core->streams[other].ports[0].cursor;
  return arena_new(&core->launch->arena, StepCursor, 1);
}

static void connect_stream(Assembly *assembly, Core *core, int s) {
  Launch *launch = assembly->launch;
  const Stream *stream = &launch->stage->streams[s];
  CoreStream *own = &core->streams[s];
  assembly->of[PER_STREAM] = (struct Copies){0};
  own->depth = launch->plan->arrays[s].depth;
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
                   .path = path_of(assembly, core, hop, stream->direction),
                   .cursor = h == 0 ? cursor_for(core, s) : arena_new(&launch->arena, StepCursor, 1)};
    core->queue_is_limited = core->queue_is_limited || engine->limited;
    if (h == 0) continue;
    const bool inwards = stream->direction == DIRECTION_GET;
    join_by_ring(launch, inwards ? port : port - 1, inwards ? port - 1 : port, hop->buffers);
  }
}

// The worker must be one that runs.
static Core *find_core(const Launch *launch, int64_t worker) {
  Core *core = launch->cores;
  for (int64_t count = launch->core_count; count > 1; count -= count / 2)
    if (core[count / 2].workers.worker <= worker) core += count / 2;
  return core;
}

static Multicast *start_multicast(Core *sender, int s) {
  Launch *launch = sender->launch;
  Port *get = sender->streams[s].ports;
  Multicast *multicast = arena_new(&launch->arena, Multicast, 1);
  int64_t cores = 1;
  for (int loop = 0; loop < launch->plan->scenario->kernel.loop_count; loop++)
    if ((launch->stage->streams[s].multicast_loops >> loop & 1U) != 0) cores *= launch->plan->grid[loop];
  multicast->receivers = arena_new(&launch->arena, Core *, cores);
  multicast->port = (Port){.core = sender, .stream = s, .queue = get->queue, .multicast = multicast};
  join_by_ring(launch, get, &multicast->port, 1);
  return multicast;
}

static void join_multicasts(Core *core) {
  const Launch *launch = core->launch;
  for (int s = 0; s < launch->stage->stream_count; s++) {
    const unsigned loops = launch->stage->streams[s].multicast_loops;
    if (loops == 0) continue;
    Core *sender = find_core(launch, grid_first_along(launch->plan, core->workers.worker, loops));
    Multicast *multicast = sender == core ? start_multicast(core, s) : sender->streams[s].multicast;
    core->streams[s].multicast = multicast;
    if (sender != core) multicast->receivers[multicast->receiver_count++] = core;
  }
}

// A core can be as many tiles ahead of its adder as it has buffers for their sums.
static void join_summands(Core *core) {
  Launch *launch = core->launch;
  const Plan *plan = launch->plan;
  core->summands = arena_new(&launch->arena, Core *, core->share.part->takes + 1);
  for (int nth = 0; nth < core->share.part->takes; nth++) {
    core->summands[nth] = find_core(launch, grid_summand(plan, core->workers.worker, nth));
    core->summands[nth]->adder = core;
  }
  core->sums.empty.ready = MAX_BUFFERS;
  for (const ArrayPlan *array = plan->arrays; array < plan->arrays + launch->stage->stream_count; array++)
    if (array->direction == DIRECTION_PUT) core->sums.empty.ready = MIN(core->sums.empty.ready, array->buffers);
}

static void add_core(Assembly *assembly, Core *core, WorkerClass workers) {
  Launch *launch = assembly->launch;
  launch_check_size(launch, 0);
  const Share share = plan_share(launch->plan, workers.worker);
  if (launch->cluster_count == 0 || launch->clusters[launch->cluster_count - 1].number != share.cluster) {
    launch->clusters[launch->cluster_count++] = (Cluster){launch, share.cluster, core, 0};
    assembly->of[PER_CLUSTER] = (struct Copies){0};
  }
  launch->clusters[launch->cluster_count - 1].core_count++;
  Inbox *inbox = &launch->cluster_actors[(launch->cluster_count - 1) % MAX_CLUSTER_ACTORS].inbox;
  *core = (Core){.launch = launch,
                 .streams = arena_new(&launch->arena, CoreStream, launch->stage->stream_count),
                 .share = share,
                 .command = -1,
                 .cursor = arena_new(&launch->arena, StepCursor, 1),
                 .reminder = {.done = {.kind = MESSAGE_RESUME, .subject = core}, .inbox = inbox},
                 .workers = workers};
  assembly->of[PER_WORKER] = (struct Copies){0};
  for (int s = 0; s < launch->stage->stream_count; s++) connect_stream(assembly, core, s);
  if (!launch->stage->halo_from_neighbour) return;
  // Cores that exchange halos are never folded, so each is at its own number.
  core->lender = &launch->cores[(workers.worker + launch->core_count - 1) % launch->core_count];
  core->taker = &launch->cores[(workers.worker + 1) % launch->core_count];
}

// No command moves data sooner than its setup after a channel has taken it.
static Ticks find_lookahead(const Launch *launch) {
  double least = INFINITY;
  for (const Stream *stream = launch->stage->streams; stream < launch->stage->streams + launch->stage->stream_count;
       stream++)
    for (const Hop *hop = stream->hops; hop < stream->hops + stream->hop_count; hop++) {
      if (hop->path_length == 0) continue;
      const double setup = cost_of_setup(&hop->engine->dma.costs[stream->direction], &(Transfer){.lines = 1});
      least = fmin(least, setup * (1 - hop->engine->variation));
    }
  return isinf(least) ? 0 : timebase_ticks(&launch->timebase, least) - 1;
}

void assemble(Launch *launch) {
  const Stage *stage = launch->stage;
  const int64_t cores = launch->core_count = launch->classes->len;
  const int64_t clusters = count_divide_up(launch->plan->workers, launch->plan->workers_per_cluster);
  Assembly assembly = {.launch = launch, .topology = launch->machine->topology};
  for (int s = 0; s < stage->stream_count; s++) {
    const Direction direction = stage->streams[s].direction;
    launch->streams_of[direction][launch->stream_counts[direction]++] = s;
  }
  launch->cores = arena_new(&launch->arena, Core, cores);
  launch->clusters = arena_new(&launch->arena, Cluster, MIN(cores, clusters));
  for (int64_t c = 0; c < cores; c++)
    add_core(&assembly, &launch->cores[c], g_array_index(launch->classes, WorkerClass, c));
  for (Core *core = launch->cores; core < launch->cores + cores; core++) {
    if (launch->plan->multicasts) join_multicasts(core);
    if (launch->plan->splits) join_summands(core);
  }
  launch->reported_link = copy_of_link(&assembly, stage->bus);
  launch->bus = (BusActor){.group = &launch->group,
                           .ticks_per_cycle = launch->timebase.ticks_per_cycle,
                           .lookahead = find_lookahead(launch),
                           // A core that one arbiter resumes may resume a neighbour that has another.
                           .alarms_in_turn = launch->group.every_event ||
                                             (stage_couples_cores(stage) && launch->cores->queue_is_limited),
                           .pause = TICKS_NEVER,
                           .due = TICKS_NEVER,
                           .alarmed = -1};
}
