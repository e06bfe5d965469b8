// Prints the CPU time of what a search does for each schedule. An argument picks the rows whose names hold it.
#include "result/plans.h"
#include "scenario/keys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BATCHES = 5, BATCH_CLOCKS = CLOCKS_PER_SEC / 50 };

#define CAUSAL                                                                                                         \
  "platform: {preset: wormhole}\nkernel: {loops: {h: 32, i: 8192, j: i+1, d: 128}, compute: 0.002, arrays: {"          \
  "Q: {element: 2, read: [h,i,d]}, K: {element: 2, read: [h,j,d]}, S: {element: 2, write: [h,i,j]}}}\n"
#define PRODUCT(platform, loops, arrays)                                                                               \
  "platform: " platform "\nkernel: {compute: 1, loops: {" loops "}, arrays: {" arrays "}}\n"
#define CELL "{preset: cell, dma: {per_line: 50}}"
#define P2012 "{preset: p2012, dma: {per_line: 50}}"
#define ABC "A: {element: 4, read: [i,k]}, B: {element: 4, read: [k,j]}, C: {element: 4, write: [i,j]}"
#define UPDATE "A: {element: 4, read: [[i,k],[j,k]]}, C: {element: 4, read: [i,j], write: [i,j]}"
#define CUBES "schedule: {tile: {i: 32, j: 32, k: 32}}"
#define CONVOLUTION                                                                                                    \
  PRODUCT("{preset: blackhole}", "n: 8, i: 56, j: 56, f: 250, r: 3, s: 3, c: 250",                                     \
          "X: {element: 2, read: [n,i+r-1,j+s-1,c], shape: [8,56,56,250]}, W: {element: 2, read: [f,r,s,c]}, "         \
          "Y: {element: 2, write: [n,i,j,f]}")
#define STENCIL                                                                                                        \
  PRODUCT(CELL, "i: 500, j: 500, k: 500",                                                                              \
          "X: {element: 4, read: [[i,j,k],[i-1,j,k],[i+1,j,k],[i,j-1,k],[i,j+1,k],[i,j,k-1],[i,j,k+1]]}, "             \
          "Y: {element: 4, write: [i,j,k]}")
#define EXAMPLE(name) "scenarios/examples/" name ".yaml"

typedef struct {
  const char *name, *file_or_text, *sets[8];
} Case;

static const Case CASES[] = {
    {"plain product", PRODUCT(CELL, "i: 2000, j: 2000, k: 2000", ABC) CUBES, {NULL}},
    {"bounds: causal attention, 1024 x 128", CAUSAL "schedule: {tile: {h: 1, i: 1024, j: 128}}", {NULL}},
    {"bounds: causal attention, 64 x 64", CAUSAL "schedule: {tile: {h: 1, i: 64, j: 64}}", {NULL}},
    {"bounds: causal attention, 100 x 64", CAUSAL "schedule: {tile: {h: 1, i: 100, j: 64}}", {NULL}},
    {"bounds: triangular matrix times vector", EXAMPLE("triangular"), {NULL}},
    {"bounds: syrk", PRODUCT(CELL, "i: 2048, j: 0..i, k: 2048", UPDATE) CUBES, {NULL}},
    {"bounds: trmm", PRODUCT(P2012, "i: 2048, j: 2048, k: 0..i", ABC) CUBES, {"platform.scratchpad.size=1MiB", NULL}},
    {"grid: product", EXAMPLE("multicast-product"), {NULL}},
    {"grid: ragged product", EXAMPLE("multicast-product"), {"kernel.params.n=5024"}},
    {"grid: split reduction",
     PRODUCT("{preset: blackhole}", "i: 100, j: 9000, k: 9000", ABC),
     {"schedule.grid.j=12", "schedule.grid.k=10", "schedule.multicast=true", "schedule.tile.j=128",
      "schedule.tile.k=128"}},
    {"grid: attention", EXAMPLE("attention"), {NULL}},
    {"grid: padded convolution",
     CONVOLUTION "schedule: {grid: {n: 4, i: 7, f: 4}, multicast: true, tile: {n: 1, i: 4, j: 16, f: 32, c: 64}}",
     {NULL}},
    {"middle: convolution", EXAMPLE("int8-convolution"), {NULL}},
    {"middle: ragged convolution",
     EXAMPLE("int8-convolution"),
     {"schedule.middle.tile.i=16", "schedule.middle.tile.j=24", "schedule.middle.tile.f=48"}},
    {"spill: on a grid",
     EXAMPLE("multicast-product"),
     {"schedule.partial_sums=spill", "schedule.order=[k,i,j]", "schedule.tile.i=128"}},
    {"spill: in chunks",
     PRODUCT(CELL, "i: 2000, j: 2000, k: 2000", ABC) CUBES,
     {"schedule.partial_sums=spill", "schedule.order=[i,k,j]"}},
    {"references: rank update", PRODUCT(CELL, "i: 2000, j: 2000, k: 2000", UPDATE) CUBES, {NULL}},
    {"references: 7-point stencil", STENCIL "schedule: {tile: {i: 8, j: 8, k: 64}}", {NULL}},
};

static void lay_out(const Scenario *scenario) {
  g_auto(Plan) plan;
  plan_lay_out(&plan, scenario);
}

static void plan_and_predict(const Scenario *scenario) {
  g_auto(Plans) plans;
  g_autoptr(GError) error = NULL;
  double bound;
  if (!plans_init(&plans, scenario, &error)) g_error("%s", error->message);
  plans_predict(&plans, &bound);
}

static double microseconds(void (*work)(const Scenario *), const Scenario *scenario) {
  double least = INFINITY;
  for (int batch = 0; batch < BATCHES; batch++) {
    const clock_t began = clock();
    int64_t calls = 0;
    while (clock() - began < BATCH_CLOCKS)
      for (const int64_t end = 2 * calls + 1; calls < end; calls++) work(scenario);
    least = fmin(least, 1e6 * (double)(clock() - began) / CLOCKS_PER_SEC / (double)calls);
  }
  return least;
}

int main(int argc, char **argv) {
  static Scenario scenario;
  puts("| schedule | µs to lay out | µs to plan and predict |\n|---|--:|--:|");
  for (const Case *row = CASES; row < CASES + G_N_ELEMENTS(CASES); row++) {
    if (argc > 1 && strstr(row->name, argv[1]) == NULL) continue;
    g_autoptr(GError) error = NULL;
    const bool is_file = g_str_has_suffix(row->file_or_text, ".yaml");
    if (!(is_file ? scenario_load_file : scenario_load_text)(&scenario, row->file_or_text, row->sets, &error))
      g_error("%s: %s", row->name, error->message);
    printf("| %s | %.1f | %.1f |\n", row->name, microseconds(lay_out, &scenario),
           microseconds(plan_and_predict, &scenario));
  }
}
