#include "support/frozen.h"

#include "result/estimate.h"
#include "scenario/keys.h"
#include "support/random_scenario.h"

#include <math.h>

// A run's kind is its number modulo KINDS. The first FEATURES kinds have one feature each.
enum { KIND_PLAIN = FEATURES, KIND_TRIANGULAR, KIND_LANES, KIND_RELATION, KIND_DESIGN, KIND_PRESET, KIND_MANY_CORES };
enum { KINDS = 2 * FEATURES };

static void load(const char *yaml, Scenario *scenario) {
  g_autoptr(GError) error = NULL;
  if (!scenario_load_text(scenario, yaml, NULL, &error)) g_error("%s: %s", yaml, error->message);
}

static void draw_lanes(GRand *random, Scenario *scenario) {
  const int rows = g_rand_int_range(random, 40, 300), columns = g_rand_int_range(random, 40, 300);
  const int height = 1 << g_rand_int_range(random, 0, 4), card = g_rand_boolean(random);
  g_autofree char *yaml =
      g_strdup_printf("platform: {preset: %s}\nkernel: {preset: stencil, loops: {i: %d, j: %d}, compute: 2}\n"
                      "schedule: {access: %s, tile: {i: %d, j: 32}}",
                      card ? "tesla-c1060" : "tesla-c2050", rows, columns, rows % 2 ? "direct" : "staged", height);
  load(yaml, scenario);
}

static void draw_relation(GRand *random, Scenario *scenario) {
  const int size = g_rand_int_range(random, 20, 90), block = g_rand_int_range(random, 1, 6);
  g_autofree char *yaml = g_strdup_printf(
      "platform: {preset: cell, decoder: {plateau: 6}}\nkernel: {compute: 1, redistribution: {size: %d, processors: 4, "
      "from: \"BLOCK,*\", to: \"*,CYCLIC(%d)\"}}\nschedule: {cores: 4, encoding: %s, tile: {sender: 1, pair: 64}}",
      size, block, size % 2 ? "commands" : "dmrlec");
  load(yaml, scenario);
}

static void draw_scenario(uint32_t number, Scenario *scenario) {
  static const char *const PRESETS[] = {"cell", "p2012", "tests/cases/frozen-platforms/wormhole.yaml",
                                        "tests/cases/frozen-platforms/blackhole.yaml", NULL};
  const uint32_t kind = number % KINDS, round = number / KINDS;
  g_autoptr(GRand) random = g_rand_new_with_seed(number);
  const RandomOptions options = {.features = kind < FEATURES ? 1U << kind : 0,
                                 .mixed = kind >= KIND_PRESET,
                                 .triangular = kind == KIND_TRIANGULAR,
                                 .presets = kind == KIND_PRESET ? PRESETS : NULL,
                                 .most_cores = kind == KIND_MANY_CORES ? 128 : 0,
                                 .most_steps = round % 4 == 3 ? 400 : 30,
                                 .costs = round % 3};
  if (kind == KIND_LANES)
    draw_lanes(random, scenario);
  else if (kind == KIND_RELATION)
    draw_relation(random, scenario);
  else
    random_scenario(number, &options, scenario);
}

static double decades(GRand *random, double low, double high) {
  return pow(10, g_rand_double_range(random, low, high));
}

static FrozenFigures run_design(uint32_t number, const ResultOptions *options) {
  g_autoptr(GRand) random = g_rand_new_with_seed(number);
  g_autofree Design *design = g_new0(Design, 1);
  design->pcie_rate = decades(random, 9, 10);
  design->lmem_rate = decades(random, 9, 11);
  design->chunks = (int64_t)decades(random, 0, 3.5);
  design->phase_count = g_rand_int_range(random, 1, 4);
  for (Phase *phase = design->phases; phase < design->phases + design->phase_count; phase++) {
    *phase = (Phase){.clock = 2e8, .utilisation = 1, .pipes = 1, .bits = 24, .full_bits = 32, .compression = 1};
    phase->ticks = decades(random, 4, 6);
    for (int path = 0; path < STREAM_PATHS; path++)
      phase->bytes[path] = g_rand_boolean(random) ? decades(random, 2, 8) : 0;
  }
  Estimate estimates[4];
  g_assert(estimate_design(design, options, estimates, NULL));
  return (FrozenFigures){{estimates[design->phase_count].simulated_seconds}};
}

FrozenFigures frozen_run(uint32_t number, double nudge, bool every_event) {
  const ResultOptions options = {.machine.every_event = every_event};
  if (number % KINDS == KIND_DESIGN) return run_design(number, &options);
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  draw_scenario(number, scenario);
  scenario->kernel.compute *= 1 + nudge;
  scenario->platform.host.launch *= 1 + 3 * nudge;
  scenario->platform.middle.setup *= 1 - nudge;
  scenario->platform.dma.costs[DIRECTION_GET].setup *= 1 - nudge;
  Result result;
  g_autoptr(GError) error = NULL;
  if (!result_evaluate(scenario, &options, &result, &error)) g_error("run %u: %s", number, error->message);
  const Simulation *run = &result.simulation;
  FrozenFigures figures = {{run->makespan_cycles}};
  // None of these runs has tiles that wait.
  for (int activity = 0; activity < ACTIVITY_TILE_WAIT; activity++)
    figures.cycles[1 + activity] = run->activity_cycles[activity];
  for (int d = 0; d < DIRECTIONS; d++) figures.cycles[1 + ACTIVITY_TILE_WAIT + d] = run->bus_busy_cycles[d];
  return figures;
}

double frozen_difference(const FrozenFigures *a, const FrozenFigures *b) {
  double largest = 0;
  for (int figure = 0; figure < FROZEN_FIGURES; figure++)
    largest = fmax(largest, fabs(a->cycles[figure] - b->cycles[figure]));
  return largest / a->cycles[0];
}
