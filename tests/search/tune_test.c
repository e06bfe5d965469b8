#include "scenario/write.h"
#include "search/tune_summary.h"
#include "support/evaluate.h"
#include "support/tuning_problem.h"

// A tile of s takes T = 100 + s and C = 2s, so the computation regime starts at s = 100, where 10 tiles take
// 2T + C + 9C = 2400. A smaller tile makes 11 puts that queue, and a larger one only lengthens the first get and last
// put.
static const char STREAM[] =
    "platform: {cores: 1, scratchpad: {size: 4000}, dma: {setup: 100}, bus: {per_byte: 0.25}}\n"
    "kernel: {preset: vop, loops: {i: 1000}, compute: 2}\n"
    "schedule: {buffers: 2}\n";

static Scenario tuned(Scenario scenario) {
  g_autoptr(GError) error = NULL;
  const TuneOptions options = {.free = choices_open(&scenario)};
  ck_assert_msg(tune_schedule(&scenario, &options, &error), "%s", error->message);
  return scenario;
}

static TuneSummary *summarised(Scenario scenario, bool pareto) {
  g_autoptr(GError) error = NULL;
  TuneSummary *summary = tune_summary_new(
      &scenario, &(TuneSummaryOptions){.tune.free = choices_open(&scenario), .pareto = pareto}, &error);
  ck_assert_msg(summary != NULL, "%s", error->message);
  return summary;
}

static const Candidate *named(const TuneSummary *summary, const char *name) {
  for (guint c = 0; c < summary->candidates->len; c++)
    if (strcmp(tune_summary_candidate(summary, c)->name, name) == 0) return tune_summary_candidate(summary, c);
  ck_abort_msg("there is no candidate %s", name);
  return NULL;
}

START_TEST(the_winner_stands_beside_the_rules_of_thumb) {
  g_autoptr(TuneSummary) summary = summarised(scenario_from_yaml(STREAM), false);
  ck_assert_int_eq(tune_summary_candidate(summary, 0)->schedule.tile[0], 100);
  assert_close(tune_summary_candidate(summary, 0)->result.simulation.makespan_cycles, 2400);
  ck_assert_int_eq(named(summary, "thesis")->schedule.tile[0], 100);
  // 2 arrays × 2 buffers × 4 bytes × 250 = 4000, and 4 tiles take 2 × 350 + 4 × 500.
  ck_assert_int_eq(named(summary, "largest_fit")->schedule.tile[0], 250);
  assert_close(named(summary, "largest_fit")->result.simulation.makespan_cycles, 2700);
}
END_TEST

// With 2 × 2 buffers of 4 bytes, 250 elements fit. Rows of 100 halve 30, 15, 8, 4, 2; a row of 600 halves twice.
START_TEST(io_tiling_halves_from_the_outermost_loop) {
  const char *const square = "kernel={preset: stencil, loops: {i: 30, j: 100}}";
  g_autoptr(TuneSummary) rows = summarised(scenario_from_yaml(STREAM, square), false);
  ck_assert_int_eq(named(rows, "io_tiling")->schedule.tile[0], 2);
  ck_assert_int_eq(named(rows, "io_tiling")->schedule.tile[1], 100);
  const char *const wide = "kernel={preset: stencil, loops: {i: 3, j: 600}}";
  g_autoptr(TuneSummary) parts = summarised(scenario_from_yaml(STREAM, wide), false);
  ck_assert_int_eq(named(parts, "io_tiling")->schedule.tile[0], 1);
  ck_assert_int_eq(named(parts, "io_tiling")->schedule.tile[1], 150);
}
END_TEST

// One blocking core does best with one tile: a get of the 16 × 16 box, 16 × 17 / 2 iterations, and a put of 16.
START_TEST(a_bounded_nest_is_tuned) {
  const Scenario best = tuned(
      scenario_from_yaml("platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {setup: 1000}, bus: {per_byte: 1}}\n"
                         "kernel: {loops: {i: 16, j: 0..i}, compute: 1, arrays: {L: {element: 1, read: [i, j]}, Y: "
                         "{element: 1, write: [i]}}}\n"
                         "schedule: {buffers: 1}"));
  assert_close(tuning_makespan(&best), 1256 + 136 + 1016);
}
END_TEST

START_TEST(the_close_range_ends_where_a_sweep_says) {
  Scenario scenario = scenario_from_yaml(STREAM, "platform.cores=3", "kernel.loops.i=19997", "kernel.compute=4");
  g_autoptr(TuneSummary) summary = summarised(scenario, false);
  const Candidate *best = tune_summary_candidate(summary, 0);
  TileRange swept = {0};
  scenario.schedule = best->schedule;
  for (int64_t *tile = scenario.schedule.tile, size = 1; size <= 250; size++) {
    *tile = size;
    if (tuning_makespan(&scenario) > 1.01 * best->result.simulation.makespan_cycles) continue;
    swept = (TileRange){swept.least > 0 ? swept.least : size, size};
  }
  ck_assert_int_lt(swept.least, swept.most);
  ck_assert_int_eq(summary->close[0].least, swept.least);
  ck_assert_int_eq(summary->close[0].most, swept.most);
}
END_TEST

// With free commands and nothing to compute, every schedule that keeps the bus busy takes 4 × 997 cycles.
START_TEST(ties_go_to_fewer_cores_and_less_scratchpad) {
  const Scenario best = tuned(scenario_from_yaml("platform: {cores: 6, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}\n"
                                                 "kernel: {preset: fetch, loops: {i: 997}}"));
  assert_close(tuning_makespan(&best), 3988);
  ck_assert_int_eq(best.schedule.cores, 1);
  ck_assert_int_eq(best.schedule.buffers, 1);
  ck_assert_int_eq(best.schedule.tile[0], 1);
}
END_TEST

// 64 commands of 4 bytes each wait 1000 cycles after their data. Only with all in flight is that paid just once.
START_TEST(deep_buffering_is_found) {
  const Scenario best = tuned(
      scenario_from_yaml("platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {latency: 1000}, bus: {per_byte: 1}}\n"
                         "kernel: {preset: fetch, loops: {i: 64}}\nschedule: {tile: {i: 1}}"));
  ck_assert_int_eq(best.schedule.buffers, 64);
  assert_close(tuning_makespan(&best), 1256);
}
END_TEST

// With j outermost, a column of B stays while i runs: 4 gets of B and 32 of the small A, against 32 and 8.
START_TEST(the_order_is_chosen) {
  const Scenario best = tuned(scenario_from_yaml("platform: {cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}\n"
                                                 "kernel: {preset: gemm, loops: {i: 8, j: 64, k: 8}, compute: 0}\n"
                                                 "schedule: {tile: {i: 1, j: 16, k: 8}, buffers: 1}"));
  ck_assert_int_eq(best.schedule.order[0], 1);
  assert_close(tuning_makespan(&best), 4 * (4 * 128 + 32 * 8 + 8 * 64));
}
END_TEST

static const char HALO[] = "platform: {cores: 4, scratchpad: {size: 4KiB, scope: cluster}, bus: {per_byte: 1}}\n"
                           "kernel: {preset: fir, params: {k: 100}, loops: {i: 5000}, compute: 1}\n";

START_TEST(a_strategy_with_an_unknown_cost_is_skipped) {
  g_autoptr(TuneSummary) summary = summarised(scenario_from_yaml(HALO), false);
  ck_assert_int_eq(tune_summary_candidate(summary, 0)->schedule.sharing, SHARING_REPLICATE);
  ck_assert_int_eq(tune_summary_candidate(summary, 0)->schedule.fetch, FETCH_LIBERAL);
  ck_assert_uint_eq(summary->skipped->len, 4);
  assert_contains((char *)summary->skipped->pdata[3], "times as fast if platform.");
  assert_contains((char *)summary->skipped->pdata[1], "sharing: buffer, since platform.core.copy_per_byte");
}
END_TEST

START_TEST(a_strategy_with_a_known_cost_can_win) {
  const char *const cores = "schedule.cores=4";
  ck_assert_int_eq(tuned(scenario_from_yaml(HALO, cores, "platform.core.copy_per_byte=0.01")).schedule.sharing,
                   SHARING_BUFFER);
  ck_assert_int_eq(tuned(scenario_from_yaml(HALO, cores, "platform.cluster.barrier=1")).schedule.fetch,
                   FETCH_COLLABORATIVE);
}
END_TEST

// Each core has 40 whole rows to compute, beside which its first get and last put are under 1%.
START_TEST(an_unknown_line_cost_leaves_tiles_of_one_line) {
  g_autoptr(TuneSummary) summary =
      summarised(scenario_from_yaml("platform: {preset: cell}\n"
                                    "kernel: {preset: stencil, params: {k: 2}, loops: {i: 320, j: 200}, compute: 900}"),
                 false);
  ck_assert_int_eq(tune_summary_candidate(summary, 0)->schedule.tile[1], 200);
  assert_contains((char *)summary->skipped->pdata[0], "platform.dma.per_line");
}
END_TEST

static const char *const LEAST[][2] = {
    {"schedule.buffers=auto", "is 408 bytes"}, // (101 + 1) × 4
    {"schedule.buffers=2", "is 816 bytes"},
    {"schedule.cores=4", "is 1632 bytes"},
    {"schedule.tile.i=10", "is 480 bytes"}, // (110 + 10) × 4
};

START_TEST(when_nothing_fits_it_names_the_least_scratchpad) {
  Scenario scenario = scenario_from_yaml(HALO, "platform.scratchpad.size=407", LEAST[_i][0]);
  g_autoptr(GError) error = NULL;
  ck_assert(!tune_schedule(&scenario, &(TuneOptions){.free = choices_open(&scenario)}, &error));
  ck_assert_int_eq(error->code, ERROR_INFEASIBLE);
  assert_contains(error->message, LEAST[_i][1]);
}
END_TEST

START_TEST(auto_frees_only_its_own_keys) {
  Scenario scenario = scenario_from_yaml(HALO, "schedule.tile.i=auto");
  ck_assert(tune_automatic(&scenario, false, NULL));
  ck_assert_int_eq(scenario.schedule.cores, 4);
  ck_assert_int_eq(scenario.schedule.buffers, 2);
  ck_assert_int_eq(scenario.schedule.tile[0], 14); // the largest that fits: 4 × 2 × (114 + 14) × 4 = 4096
}
END_TEST

START_TEST(the_pareto_front_trades_scratchpad_for_time) {
  g_autoptr(TuneSummary) summary = summarised(scenario_from_yaml(STREAM), true);
  const Candidate *first = named(summary, "pareto"),
                  *last = tune_summary_candidate(summary, summary->candidates->len - 1);
  ck_assert_int_eq(first->result.scratchpad_bytes, 16);
  ck_assert_int_eq(last->result.scratchpad_bytes, 1600);
  ck_assert_int_gt(last - first, 10);
  for (const Candidate *point = first; point < last; point++) {
    ck_assert_int_lt(point->result.scratchpad_bytes, point[1].result.scratchpad_bytes);
    ck_assert_double_gt(result_makespan(&point->result), result_makespan(&point[1].result));
  }
}
END_TEST

START_TEST(an_interrupted_search_has_a_simulated_best) {
  const Scenario scenario = scenario_from_yaml(STREAM);
  static const volatile sig_atomic_t interrupted = 1;
  const TuneOptions options = {.free = choices_open(&scenario), .interrupted = &interrupted};
  g_autoptr(TuneSummary) summary =
      tune_summary_new(&scenario, &(TuneSummaryOptions){.tune = options, .pareto = true}, NULL);
  ck_assert(summary->interrupted && tune_summary_candidate(summary, 0)->result.simulated);
  ck_assert_int_le(summary->simulations, 3);
}
END_TEST

START_TEST(it_is_within_half_a_percent_of_an_exhaustive_sweep) {
  Scenario problem;
  const TuneOptions options = {.free = tuning_problem(1000 + _i, 1 + _i % 3, &problem)};
  Scenario best = problem;
  ck_assert(tune_schedule(&best, &options, NULL));
  const double ceiling = tuning_makespan(&best) / 1.005;
  ck_assert_double_eq(tuning_exhaust(&problem, &options.free, ceiling), ceiling);
}
END_TEST

// A sweep of all 142 schedules puts 8 × 3, with j outside, 1.6% ahead of 6 × 4. It owes that to an accident of timing.
START_TEST(a_lucky_schedule_does_not_win) {
  const Scenario scenario = scenario_from_yaml(
      "platform: {cores: 4, scratchpad: {size: 376}, dma: {issue: 20.3, setup: 195, latency: 205}, bus: {per_byte: "
      "0.513}}\nkernel: {loops: {i: 66, j: 63}, compute: 22.2, arrays: {A: {element: 2, read: [i..i+4, j..j+4]}, B: "
      "{element: 8, write: [i, j]}}}\nschedule: {cores: 4, buffers: 1, grid: none, sharing: replicate}");
  Scenario best = tuned(scenario), lucky = best;
  memcpy(lucky.schedule.tile, (int64_t[]){8, 3}, 2 * sizeof(int64_t));
  memcpy(lucky.schedule.order, (int[]){1, 0}, 2 * sizeof(int));
  ck_assert_double_lt(tuning_makespan(&lucky) * 1.01, tuning_makespan(&best));
  for (int direction = 0; direction < DIRECTIONS; direction++)
    best.platform.bus.costs[direction].per_byte.points[0].value *= 1.01;
  lucky.platform = best.platform;
  ck_assert_double_gt(tuning_makespan(&lucky), tuning_makespan(&best) * 1.01);
}
END_TEST

START_TEST(a_larger_scratchpad_never_tunes_slower) {
  double fastest = INFINITY;
  for (int64_t size = 3000; size < 300000; size *= 3) {
    Scenario scenario = scenario_from_yaml("platform: {preset: cell, dma: {per_line: 50}}\n"
                                           "kernel: {preset: gemm, loops: {i: 211, j: 307, k: 149}, compute: 0.5}");
    scenario.platform.scratchpad.size = size;
    scenario = tuned(scenario);
    ck_assert_double_le(tuning_makespan(&scenario), 1.005 * fastest);
    fastest = fmin(fastest, tuning_makespan(&scenario));
  }
}
END_TEST

Suite *tune_suite(void) {
  Suite *suite = suite_create("tune");
  TCase *cases = tcase_create("search");
  tcase_add_test(cases, the_winner_stands_beside_the_rules_of_thumb);
  tcase_add_test(cases, io_tiling_halves_from_the_outermost_loop);
  tcase_add_test(cases, a_bounded_nest_is_tuned);
  tcase_add_test(cases, the_close_range_ends_where_a_sweep_says);
  tcase_add_test(cases, ties_go_to_fewer_cores_and_less_scratchpad);
  tcase_add_test(cases, deep_buffering_is_found);
  tcase_add_test(cases, the_order_is_chosen);
  tcase_add_test(cases, a_strategy_with_an_unknown_cost_is_skipped);
  tcase_add_test(cases, a_strategy_with_a_known_cost_can_win);
  tcase_add_test(cases, an_unknown_line_cost_leaves_tiles_of_one_line);
  tcase_add_loop_test(cases, when_nothing_fits_it_names_the_least_scratchpad, 0, G_N_ELEMENTS(LEAST));
  tcase_add_test(cases, auto_frees_only_its_own_keys);
  tcase_add_test(cases, the_pareto_front_trades_scratchpad_for_time);
  tcase_add_test(cases, an_interrupted_search_has_a_simulated_best);
  tcase_add_loop_test(cases, it_is_within_half_a_percent_of_an_exhaustive_sweep, 0, 6);
  tcase_add_test(cases, a_lucky_schedule_does_not_win);
  tcase_add_test(cases, a_larger_scratchpad_never_tunes_slower);
  suite_add_tcase(suite, cases);
  return suite;
}
