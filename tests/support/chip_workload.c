#include "support/chip_workload.h"

#include "result/plans.h"
#include "scenario/keys.h"
#include "support/random_draw.h"

#define one_of(random, ...) choose(random, (const int[]){__VA_ARGS__}, G_N_ELEMENTS(((const int[]){__VA_ARGS__})))

static int choose(GRand *random, const int *options, int count) { return options[between(random, 0, count - 1)]; }

typedef struct {
  int rows, columns; // of the grid
  double mac;        // cycles for a multiplication and an addition
} Cores;

static void write_product(GRand *random, Cores cores, GString *yaml) {
  int tile[3], trips[3];
  for (int loop = 0; loop < 3; loop++) {
    tile[loop] = one_of(random, 32, 64, 128, 128, 256);
    trips[loop] = one_of(random, 512, 1024, 1504, 2048, 2560, 3072, 4096);
  }
  const bool splits = chance(random, 0.2);
  g_string_append_printf(yaml,
                         "kernel:\n  loops: {i: %d, j: %d, k: %d}\n  compute: %g\n  multiple: {i: 32, j: 32, k: 32}\n"
                         "  arrays:\n    A: {element: 2, block: [32, 32], read: [i, k]}\n"
                         "    B: {element: 2, block: [32, 32], read: [k, j]}\n"
                         "    C: {element: 2, local_element: 4, block: [32, 32], write: [i, j]}\n"
                         "schedule:\n  tile: {i: %d, j: %d, k: %d}\n  grid: {%s: %d, j: %d}\n",
                         splits ? tile[0] : trips[0], trips[1], trips[2], cores.mac, tile[0], tile[1], tile[2],
                         splits ? "k" : "i", cores.rows, cores.columns);
}

static void write_convolution(GRand *random, Cores cores, GString *yaml) {
  const int size = one_of(random, 28, 56, 56, 112), inputs = one_of(random, 64, 128, 256);
  const int outputs = one_of(random, 64, 128, 256, 512), y = one_of(random, 2, 4, 7, 8);
  const int x = one_of(random, 4, 7, 8, 14, 16), o = one_of(random, 32, 64), c = one_of(random, 32, 64, 64);
  const char *across = chance(random, 0.5) ? "o" : "x";
  g_string_append_printf(yaml,
                         "kernel:\n  loops: {y: %d, x: %d, o: %d, c: %d}\n  compute: %g\n  multiple: {o: 32, c: 32}\n"
                         "  arrays:\n    X: {element: 2, shape: [%d, %d, %d], read: [y-1..y+1, x-1..x+1, c]}\n"
                         "    W: {element: 2, block: [1, 32, 32], read: [0..8, c, o]}\n"
                         "    Y: {element: 2, local_element: 4, write: [y, x, o]}\n"
                         "schedule:\n  tile: {y: %d, x: %d, o: %d, c: %d}\n  grid: {y: %d, %s: %d}\n",
                         size, size, outputs, inputs, 9 * cores.mac, size, size, inputs, y, x, o, c, cores.rows, across,
                         cores.columns);
}

static void write_attention(GRand *random, Cores cores, GString *yaml) {
  const int heads = one_of(random, 8, 12, 16, 32), length = one_of(random, 512, 1024, 1504, 2048);
  const int width = one_of(random, 64, 128), q = one_of(random, 32, 64, 128, 256), s = one_of(random, 64, 128, 256);
  g_string_append_printf(yaml,
                         "kernel:\n  params: {w: %d}\n  loops: {h: %d, q: %d, s: %d}\n  multiple: {q: 32, s: 32}\n"
                         "  compute_per_step: 300 + 2*q + q*s*%f\n"
                         "  arrays:\n    Q: {element: 2, block: [1, 32, 32], read: [h, q, 0..w-1]}\n"
                         "    K: {element: 2, block: [1, 32, 32], read: [h, s, 0..w-1]}\n"
                         "    V: {element: 2, block: [1, 32, 32], read: [h, s, 0..w-1]}\n"
                         "    S: {element: 4, scratch: [q, s]}\n"
                         "    O: {element: 2, local_element: 4, block: [1, 32, 32], write: [h, q, 0..w-1]}\n"
                         "schedule:\n  tile: {h: 1, q: %d, s: %d}\n  grid: {h: %d, q: %d}\n",
                         width, heads, length, length, 2 * width * cores.mac + 0.03, q, s, cores.rows, cores.columns);
}

static void draw(GRand *random, Workload workload, Scenario *scenario) {
  const bool blackhole = chance(random, 0.5);
  Cores cores;
  cores.rows = blackhole ? one_of(random, 4, 8, 10, 10, 12) : one_of(random, 4, 7, 8, 8, 8);
  cores.columns = blackhole ? one_of(random, 6, 8, 10, 10) : one_of(random, 4, 6, 8, 8, 8);
  cores.mac = 1.0 / one_of(random, 512, 1024, 2048, 4096);
  g_autoptr(GString) yaml = g_string_new(NULL);
  g_string_printf(yaml, "platform: {preset: %s}\n", blackhole ? "blackhole" : "wormhole");
  if (workload == WORKLOAD_PRODUCT) write_product(random, cores, yaml);
  if (workload == WORKLOAD_CONVOLUTION) write_convolution(random, cores, yaml);
  if (workload == WORKLOAD_ATTENTION) write_attention(random, cores, yaml);
  g_string_append_printf(yaml, "  buffers: %d\n", one_of(random, 1, 2, 2, 2, 2, 3, 4));
  g_string_append_printf(yaml, "  multicast: %s\n", chance(random, 0.8) ? "true" : "false");
  g_autoptr(GError) error = NULL;
  if (!scenario_load_text(scenario, yaml->str, NULL, &error)) g_error("%s", error->message);
}

static bool runs(const Scenario *scenario) {
  g_auto(Plans) plans;
  return plans_init(&plans, scenario, NULL);
}

void chip_workload(uint32_t seed, Workload workload, Scenario *scenario) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  do draw(random, workload, scenario);
  while (!runs(scenario));
}
