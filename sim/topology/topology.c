#include "topology/topology.h"

Topology *topology_new(int stage_count, int sequence_length) {
  Topology *topology = g_malloc(sizeof *topology + (size_t)stage_count * sizeof(Stage));
  topology->memory_count = topology->link_count = topology->engine_count = 0;
  topology->stage_count = stage_count;
  topology->sequence_length = sequence_length;
  return topology;
}

const Memory *topology_add_memory(Topology *topology, Memory memory) {
  g_assert(topology->memory_count < MAX_MEMORIES);
  topology->memories[topology->memory_count] = memory;
  return &topology->memories[topology->memory_count++];
}

const Engine *topology_add_engine(Topology *topology, Engine engine) {
  g_assert(topology->engine_count < MAX_ENGINES);
  topology->engines[topology->engine_count] = engine;
  return &topology->engines[topology->engine_count++];
}

const Link *topology_add_link(Topology *topology, Multiplicity multiplicity, const Bus *rates) {
  g_assert(topology->link_count < MAX_LINKS);
  Link *link = &topology->links[topology->link_count++];
  link->multiplicity = multiplicity;
  link->rates = *rates;
  return link;
}

const Link *topology_add_plain_link(Topology *topology, Multiplicity multiplicity, double per_byte, Duplex duplex) {
  Bus rates = {.duplex = duplex};
  for (int direction = 0; direction < DIRECTIONS; direction++)
    rates.costs[direction].per_byte = (Curve){1, {{1, per_byte}}};
  return topology_add_link(topology, multiplicity, &rates);
}

void stage_init(Stage *stage, const Plan *plan, const char *worker_name, const Memory *memory, const Link *bus) {
  const Kernel *kernel = &plan->scenario->kernel;
  *stage = (Stage){.plan = plan,
                   .worker_name = worker_name,
                   .memory = memory,
                   .bus = bus,
                   .stream_count = kernel->array_count,
                   .launched_together = 1,
                   .precedence = plan->precedence};
  for (int a = 0; a < kernel->array_count; a++) {
    const Direction direction = kernel->arrays[a].direction;
    stage->streams[a] = (Stream){.direction = direction, .unit_bytes = 1};
    stage->streams_of[direction][stage->stream_counts[direction]++] = a;
  }
}

void stream_add_hop(Stream *stream, Hop inwards) {
  g_assert(stream->hop_count < MAX_HOPS);
  Hop *hop = &stream->hops[stream->hop_count++];
  *hop = inwards;
  if (stream->direction == DIRECTION_GET) return;
  hop->source = inwards.destination;
  hop->destination = inwards.source;
}

const Stage *stage_inner(const Stage *stage, unsigned shape) {
  const Stage *inner = stage->inner;
  while (inner->shape != shape) inner++;
  return inner;
}
