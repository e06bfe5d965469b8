// Prints the CPU time of a simulated step with each feature, on a stencil that never recurs.
#include "result/result.h"
#include "scenario/keys.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { REPEATS = 3 };

#define PLATFORM                                                                                                       \
  "platform: {preset: cell, cores: 16, host: {launch: 137}, dma: {per_line: 10},"                                      \
  " network: {per_byte: 0.1, synchronisation: 50}, middle: {size: 1000GiB, per_byte: 0.22, setup: 400}}\n"
#define STENCIL "kernel: {preset: stencil, params: {k: 2}, loops: {i: 16011, j: 16021}, compute: 1}\n"

static const struct {
  const char *name, *sets[4];
} FEATURES[] = {
    {"none", {NULL}},
    {"exchange", {"schedule.sharing=exchange"}},
    {"middle memory", {"schedule.middle.tile.i=8000"}},
    {"shared engine", {"platform.dma.shared_channels=8"}},
    {"affine bounds, a triangle", {"kernel.loops.i=22011", "kernel.loops.j=0..i"}},
    {"affine bounds, a band of boundary tiles", {"kernel.loops.i=3000000", "kernel.loops.j=i..i+20"}},
    {"one buffer", {"schedule.buffers=1"}},
    {"host staging", {"platform.host.staging.per_byte=1"}},
    {"shared engine with a limited queue", {"platform.dma.shared_channels=8", "platform.dma.queue=16"}},
    {"4 clusters with shared engines", {"platform.clusters=4", "platform.dma.shared_channels=8"}},
    {"1,024 clusters of one core", {"platform.clusters=1024", "platform.cores=1"}},
    {"64 clusters with links", {"platform.clusters=64", "platform.cluster.link_per_byte=1"}},
};

static double nanoseconds_for_a_step(const char *const *sets) {
  static Scenario scenario;
  g_autoptr(GError) error = NULL;
  double least = INFINITY;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    Result result;
    const clock_t began = clock();
    if (!scenario_load_text(&scenario, PLATFORM STENCIL "schedule: {tile: {i: 16, j: 16}}", sets, &error) ||
        !result_evaluate(&scenario, &(ResultOptions){0}, &result, &error))
      g_error("%s", error->message);
    least = fmin(least, 1e9 * (double)(clock() - began) / CLOCKS_PER_SEC / (double)result.simulation.simulated_steps);
  }
  return least;
}

int main(void) {
  puts("| feature | ns a step | × plain |\n|---|--:|--:|");
  const double plain = nanoseconds_for_a_step(FEATURES[0].sets);
  for (size_t f = 0; f < G_N_ELEMENTS(FEATURES); f++) {
    const double cost = f == 0 ? plain : nanoseconds_for_a_step(FEATURES[f].sets);
    printf("| %s | %.0f | %.1f |\n", FEATURES[f].name, cost, cost / plain);
  }
}
