#include "topology/dataflow_board.h"

// Enough that the kernel never waits for a buffer while its streams keep up.
enum { CHUNK_BUFFERS = 4 };

struct PhasePlan {
  Scenario scenario;
  Plan plan;
};

static Direction direction_of(int path) {
  return path == PATH_PCIE_IN || path == PATH_LMEM_READ ? DIRECTION_GET : DIRECTION_PUT;
}

// A chunk is seldom a whole number of bytes, so the plan counts chunks: it has an element for each.
static bool plan_phase(int64_t chunks, const PhaseWork *work, PhasePlan *planned, GError **error) {
  Scenario *scenario = &planned->scenario;
  scenario->platform.clusters = scenario->platform.cores = 1;
  scenario->schedule = (Schedule){.cores = 1, .tile = {1}, .buffers = CHUNK_BUFFERS};
  Kernel *kernel = &scenario->kernel;
  kernel->loops[kernel->loop_count++] = (Loop){.name = "chunk", .trips = chunks};
  kernel->compute = work->compute_seconds / (double)chunks;
  for (int path = 0; path < STREAM_PATHS; path++)
    if (work->bytes[path] > 0)
      kernel->arrays[kernel->array_count++] = array_over_loops("stream", direction_of(path), 1, 1);
  return plan_init(&planned->plan, scenario, error);
}

// A full-duplex link has a channel for each direction, and a half-duplex link has one for both.
static Hop add_hop(Topology *topology, const char *memory_name, const Memory *on_chip, double rate, Duplex duplex) {
  const Engine engine = {PER_WORKER, {.channels = duplex == DUPLEX_FULL ? 2 : 1}, 0};
  return (Hop){.source = topology_add_memory(topology, (Memory){memory_name, PER_CHIP, INT64_MAX}),
               .destination = on_chip,
               .engine = topology_add_engine(topology, engine),
               .path = {topology_add_plain_link(topology, PER_CHIP, 1 / rate, duplex)},
               .path_length = 1,
               .buffers = CHUNK_BUFFERS};
}

bool dataflow_board_init(DataflowBoard *board, const Design *design, const PhaseWork *work, GError **error) {
  Topology *topology = topology_new(design->phase_count, design->phase_count);
  *board = (DataflowBoard){topology, g_new0(PhasePlan, design->phase_count), design->phase_count};
  const Memory *on_chip = topology_add_memory(topology, (Memory){"on-chip memory", PER_WORKER, INT64_MAX});
  const Hop pcie = add_hop(topology, "host memory", on_chip, design->pcie_rate, DUPLEX_FULL);
  const Hop lmem = add_hop(topology, "on-board DRAM", on_chip, design->lmem_rate, DUPLEX_HALF);
  for (int p = 0; p < design->phase_count; p++) {
    if (!plan_phase(design->chunks, &work[p], &board->plans[p], error)) return false;
    stage_init(&topology->stages[p], &board->plans[p].plan, "kernel", on_chip, pcie.path[0]);
    topology->stages[p].launched_together = design_phases_together(design, p);
    Stream *stream = topology->stages[p].streams;
    for (int path = 0; path < STREAM_PATHS; path++) {
      if (!(work[p].bytes[path] > 0)) continue;
      stream->unit_bytes = work[p].bytes[path] / (double)design->chunks;
      stream_add_hop(stream++, path <= PATH_PCIE_OUT ? pcie : lmem);
    }
  }
  return true;
}

void dataflow_board_clear(DataflowBoard *board) {
  for (int p = 0; p < board->plan_count; p++) plan_clear(&board->plans[p].plan);
  g_free(board->plans);
  g_free(board->topology);
}
