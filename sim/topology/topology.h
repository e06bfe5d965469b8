// A machine and its work as data: memories, the links and engines that move data between them, and the stages that
// run on it. The actors know nothing else about the hardware.
#pragma once

#include "schedule/plan.h"

enum { MAX_MEMORIES = 8, MAX_LINKS = 8, MAX_ENGINES = 12, MAX_PATH = 2, MAX_HOPS = 2 };

// How many copies of a part there are: one for each stream of each worker, for each worker, and so on.
typedef enum { PER_STREAM, PER_WORKER, PER_CLUSTER, PER_CHIP } Multiplicity;

typedef struct {
  const char *name;
  Multiplicity multiplicity;
  int64_t capacity;
} Memory;

// Transfers that are on one copy of a link at the same time share its bandwidth.
typedef struct {
  Multiplicity multiplicity;
  Bus rates;
} Link;

// What carries out commands: a DMA engine, a thread on the host, or a core that copies.
typedef struct {
  Multiplicity multiplicity;
  Dma dma;          // its channels, its queue, and the costs of a command
  double variation; // each transfer's time is multiplied by a factor drawn evenly from 1 ± this
} Engine;

// One transfer's way from a memory to another.
typedef struct {
  const Memory *source, *destination; // these only describe it; the path decides the time
  const Engine *engine;
  const Link *path[MAX_PATH];
  int path_length;
  int64_t buffers; // of the ring at the end that is nearer to the worker
} Hop;

// An array's way between its home and a worker's memory. Hop 0 touches the worker, and each further hop is further out.
typedef struct {
  Direction direction;
  double unit_bytes; // what each byte in the plan's counts stands for; 1, unless the plan counts chunks
  int hop_count;
  Hop hops[MAX_HOPS];
  // Workers that differ only along these loops of the grid share each get. The first of them makes it, and the same
  // channel then passes it on over the network.
  unsigned multicast_loops;
} Stream;

// A kernel, its tiling, and the workers that run it.
typedef struct Stage {
  const Plan *plan;
  const char *worker_name; // such as "core" or "controller"
  const Memory *memory;    // that holds the workers' buffers
  const Link *bus;         // the link whose busy time is reported
  int stream_count;        // one for each array of the plan
  Stream streams[MAX_ARRAYS];
  int stream_counts[DIRECTIONS], streams_of[DIRECTIONS][MAX_ARRAYS];
  // The host launches so many stages at once, from this one on. Their transfers wait as the precedence says, if any.
  int launched_together;
  const Precedence *precedence;
  // The worker itself copies what a box shares with the box before, which may be its neighbour's.
  Hop halo;
  bool halo_from_neighbour;
  // If there are any, a step does not compute: it launches the inner stage that has the shape of its tile.
  const struct Stage *inner;
  int inner_count;
  unsigned shape; // of an inner stage, as in StepRun
} Stage;

typedef struct {
  int memory_count, link_count, engine_count;
  Memory memories[MAX_MEMORIES];
  Link links[MAX_LINKS];
  Engine engines[MAX_ENGINES];
  int stage_count;
  int sequence_length; // the host launches the first so many stages; the others are inner stages
  Stage stages[];
} Topology;

// A topology with room for so many stages, and no part yet. Free it with g_free. It borrows the plans of its stages.
Topology *topology_new(int stage_count, int sequence_length);

const Memory *topology_add_memory(Topology *topology, Memory memory);
const Engine *topology_add_engine(Topology *topology, Engine engine);
const Link *topology_add_link(Topology *topology, Multiplicity multiplicity, const Bus *rates);

// A link whose bandwidth does not depend on how many transfers share it.
const Link *topology_add_plain_link(Topology *topology, Multiplicity multiplicity, double per_byte, Duplex duplex);

// Starts a stage that has no halo and no inner stage, and whose streams have no hop yet.
void stage_init(Stage *stage, const Plan *plan, const char *worker_name, const Memory *memory, const Link *bus);

// Extends the stream outwards. The hop is given as a get would take it, and is reversed for a put.
void stream_add_hop(Stream *stream, Hop inwards);

const Stage *stage_inner(const Stage *stage, unsigned shape);
