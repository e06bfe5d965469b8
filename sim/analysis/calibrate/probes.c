#include "analysis/calibrate/probes.h"

enum { ELEMENT = 4, LEAST_BYTES = 64, MOST_BYTES = 16384, BURST = 16 };

typedef struct {
  Table *table;
  int64_t scratchpad;
} Probes;

typedef struct {
  const char *kernel;
  int64_t arrays, cores, tiles_per_core, buffers, bytes;
  int64_t lines; // 0 for a kernel of one loop
  int64_t compute;
} Probe;

static const char *const COLUMNS[] = {"kernel.preset",  "kernel.loops.i",   "kernel.loops.j",
                                      "kernel.compute", "schedule.tile.i",  "schedule.tile.j",
                                      "schedule.cores", "schedule.buffers", "measured_cycles"};

// A two-dimensional tile is half as wide as its array, so that each of its rows is a line.
static void add(const Probes *probes, Probe probe) {
  if (probe.arrays * probe.buffers * probe.bytes > probes->scratchpad) return;
  const bool flat = probe.lines == 0;
  const int64_t elements = probe.bytes / ELEMENT, tiles = probe.cores * probe.tiles_per_core;
  const int64_t width = flat ? 0 : elements / probe.lines;
  const Cell cells[] = {cell_text(probe.kernel),
                        cell_count(flat ? tiles * elements : tiles / 2 * probe.lines),
                        flat ? cell_empty() : cell_count(2 * width),
                        cell_count(probe.compute),
                        cell_count(flat ? elements : probe.lines),
                        flat ? cell_empty() : cell_count(width),
                        cell_count(probe.cores),
                        cell_count(probe.buffers),
                        cell_empty()};
  table_add(probes->table, cells, NULL);
}

// One command shows start-up, a blocking series shows latency, and a burst shows issue, setup and bandwidth.
static void add_transfers(const Probes *probes, const char *kernel, int64_t cores) {
  for (int64_t bytes = LEAST_BYTES; bytes <= MOST_BYTES; bytes *= 4) {
    Probe probe = {kernel, .arrays = 1, .cores = cores, .tiles_per_core = 1, .buffers = 1, .bytes = bytes};
    add(probes, probe);
    probe.tiles_per_core = BURST;
    add(probes, probe);
    probe.buffers = BURST;
    add(probes, probe);
  }
}

static void add_lines(const Probes *probes, const char *kernel) {
  for (int64_t lines = 4; lines <= 64; lines *= 4)
    add(probes, (Probe){kernel, .arrays = 1, .cores = 1, .tiles_per_core = BURST, .buffers = 1,
                        .bytes = lines * LEAST_BYTES, .lines = lines});
}

// Pipelines show a step's overhead, and how the two directions get along.
static void add_pipelines(const Probes *probes, int64_t cores) {
  for (int64_t bytes = 256; bytes <= 4096; bytes *= 16)
    for (int64_t compute = 0; compute <= 16; compute = MAX(2, 8 * compute))
      add(probes, (Probe){"vop", .arrays = 2, .cores = cores, .tiles_per_core = BURST, .buffers = 2, .bytes = bytes,
                          .compute = compute});
}

void probes_write(int64_t cores, int64_t scratchpad, FILE *stream, Format format) {
  g_autoptr(Table) table = table_new(stream, format, COLUMNS, G_N_ELEMENTS(COLUMNS));
  const Probes probes = {table, scratchpad};
  const int64_t counts[] = {0, 1, MAX(1, cores / 4), MAX(1, cores / 2), cores};
  for (size_t c = 1; c < G_N_ELEMENTS(counts); c++) {
    if (counts[c] == counts[c - 1]) continue;
    add_transfers(&probes, "fetch", counts[c]);
    add_transfers(&probes, "fill", counts[c]);
    if (counts[c] == 1 || counts[c] == cores) add_pipelines(&probes, counts[c]);
  }
  add_lines(&probes, "fetch2d");
  add_lines(&probes, "fill2d");
  table_end(table);
}
