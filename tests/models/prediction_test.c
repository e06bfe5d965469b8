// Where a closed form exists, the prediction and the simulator must both give it. A lone transfer takes T = 200.
#include "machine/small_machine.h"
#include "models/breakdown.h"
#include "scenario/keys.h"
#include "support/program.h"
#include "support/random_scenario.h"

#define assert_exact(evaluation, cycles)                                                                               \
  do {                                                                                                                 \
    const Result evaluated = evaluation;                                                                               \
    assert_makespan(evaluated, cycles);                                                                                \
    assert_close(evaluated.predicted_cycles, cycles);                                                                  \
  } while (0)

START_TEST(double_buffering_is_the_thesis_formula) {
  // 2T + C + 9 × max(T, C), with C = 300 and with C = 100.
  assert_exact(evaluate_1d("vop", 1000, "kernel.compute=3"), 400 + 300 + 9 * 300);
  assert_exact(evaluate_1d("vop", 1000, "kernel.compute=1"), 400 + 100 + 9 * 200);
  // Four cores in lockstep make T = 100 + 4 × 100.
  assert_exact(evaluate_1d("vop", 4000, "kernel.compute=3", "platform.cores=4"), 1000 + 300 + 9 * 500);
}
END_TEST

START_TEST(blocking_overlaps_nothing) {
  assert_exact(evaluate_1d("vop", 1000, "kernel.compute=3", "schedule.buffers=1"), 10 * (400 + 300));
}
END_TEST

START_TEST(an_extra_tile_has_the_bus_to_itself) {
  // Three first gets take 100 + 300, the first core computes twice, and its last put is alone.
  assert_exact(evaluate_1d("vop", 400, "kernel.compute=10", "platform.cores=3"), 400 + 2 * 1000 + 200);
}
END_TEST

START_TEST(a_ragged_put_waits_for_the_one_before) {
  // The second put runs from 800 to 1000, past the half tile's computation, and the half put takes 100 + 50.
  assert_exact(evaluate_1d("vop", 250, "kernel.compute=3"), 1000 + 150);
}
END_TEST

START_TEST(a_short_tile_exposes_the_next_get) {
  // Rows of a whole tile (C = 1000, T = 200) and a tenth (C = 100, T = 110). The tenth hides only 100 of the next get.
  assert_exact(evaluate_yaml(SMALL_MACHINE "kernel: {preset: fetch2d, loops: {i: 50, j: 110}, compute: 10}\n"
                                           "schedule: {tile: {i: 1, j: 100}}"),
               200 + 50 * 1100 + 49 * 100);
}
END_TEST

START_TEST(round_trips_are_counted_whole) {
  // With four buffers, step 9 follows steps 1 and 5: the first get, and then three trips of 200 + 1000.
  assert_exact(evaluate_1d("fetch", 1000, "platform.dma.latency=1000", "schedule.buffers=4"), 200 + 3 * 1200);
  // So do the puts.
  assert_exact(evaluate_1d("fill", 1000, "platform.dma.latency=1000", "schedule.buffers=4"), 200 + 3 * 1200);
}
END_TEST

START_TEST(a_burst_goes_at_the_pace_of_its_issue) {
  assert_exact(evaluate_1d("fetch", 800, "platform.dma.issue=300", "platform.dma.latency=50", "schedule.buffers=8"),
               8 * 300 + 200 + 50);
}
END_TEST

START_TEST(one_channel_serves_every_command_in_turn) {
  assert_exact(evaluate_1d("vop", 1000, "kernel.compute=1", "platform.dma.channels=1"), 20 * 200);
}
END_TEST

START_TEST(a_reduction_puts_once) {
  // Three steps of two gets each, the last computation, and the put.
  assert_exact(evaluate_gemm("{i: 10, j: 10, k: 30}", "schedule.buffers=2"), 3 * 400 + 100 + 200);
}
END_TEST

START_TEST(staggered_cores_meet_or_miss) {
  // Far apart, the last core is alone. Close together, the bus is busy from the first core's first byte.
  assert_exact(evaluate_1d("fetch", 400, "platform.cores=4", "platform.host.launch=1000"), 4000 + 200);
  assert_exact(evaluate_1d("fetch", 400, "platform.cores=4", "platform.host.launch=10"), 10 + 100 + 4 * 100);
}
END_TEST

START_TEST(a_shared_channel_serves_the_cores_in_turn) {
  assert_exact(evaluate_1d("fetch", 400, "platform.cores=4", "platform.dma.shared_channels=1"), 4 * 200);
}
END_TEST

START_TEST(shared_channels_move_a_split_command_side_by_side) {
  // Four commands of 100 bytes each way, which set up together and then take 100 cycles.
  assert_exact(evaluate_1d("vop", 100, "kernel.compute=0", "platform.dma.shared_channels=4",
                           "platform.dma.max_command=100", "platform.dma.per_byte=1"),
               200 + 200);
}
END_TEST

START_TEST(a_late_starter_with_a_short_tile_finds_the_bus_idle) {
  // Each get is over before the next core starts. The tenth core's is short, and pays for a command like the others.
  assert_exact(
      evaluate_1d("fetch", 910, "platform.cores=10", "platform.host.launch=1000", "platform.bus.per_command=600"),
      10 * 1000 + 100 + 600);
}
END_TEST

START_TEST(a_seldom_fetched_array_hides_no_round_trip_of_the_others) {
  // A and B take 400 + 2,000 + 100 cycles from their gets to a free buffer, which two buffers give 100 times over.
  const Result result = evaluate_gemm("{i: 20, j: 10, k: 1000}", "kernel.arrays.C.read=[i, j]",
                                      "schedule.array_buffers.C=1", "platform.dma.get.latency=2000");
  ck_assert_double_eq_tol(result.simulation.makespan_cycles, 100 * 2500, 2 * 2500);
  ck_assert_double_eq_tol(result.predicted_cycles, 100 * 2500, 2 * 2500);
}
END_TEST

START_TEST(a_slow_host_sets_the_pace) {
  // The producer's ten tiles, and then the last one's get, computation, put and consumer.
  assert_exact(evaluate_1d("vop", 1000, "kernel.compute=1", "platform.host.staging.setup=500"),
               10 * 500 + 200 + 100 + 200 + 500);
}
END_TEST

START_TEST(the_number_of_tiles_does_not_matter) {
  const Scenario scenario = scenario_from_yaml(
      SMALL_MACHINE "kernel: {preset: vop, loops: {i: 1e15}, compute: 3}\nschedule: {tile: {i: 100}}");
  double cycles = 0;
  ck_assert(result_predict(&scenario, &cycles, NULL));
  ck_assert_double_eq_tol(cycles, 400 + 300 * 1e13, 2);
}
END_TEST

START_TEST(worked_examples_are_exact_or_within_a_percent) {
  // In these the cores' phases differ, by a launch, a ragged tile or a half-duplex bus.
  static const char *const OUT_OF_PHASE[] = {
      "half-duplex", "issue-on-puts", "more-cores-than-tiles", "ragged-2d", "slow-bus", "staggered-start", "units",
      NULL};
  g_autofree char *expected = NULL;
  ck_assert(g_file_get_contents("tests/cases/expected.csv", &expected, NULL, NULL));
  ck_assert_int_gt(csv_text_rows(expected), 0);
  for (int row = 0; row < (int)csv_text_rows(expected); row++) {
    g_autofree char *name = csv_text_cell(expected, row, "case");
    g_autofree char *path = g_strdup_printf("tests/cases/%s.yaml", name);
    Scenario scenario;
    double cycles = 0;
    ck_assert(scenario_load_file(&scenario, path, NULL, NULL) && result_predict(&scenario, &cycles, NULL));
    const double error = fabs(cycles / csv_text_number(expected, row, "makespan_cycles") - 1);
    ck_assert_msg(error < (g_strv_contains(OUT_OF_PHASE, name) ? 0.01 : 1e-6), "%s is off by %g", name, error);
  }
}
END_TEST

START_TEST(the_parts_name_each_term) {
  const Scenario scenario = scenario_from_yaml(
      SMALL_MACHINE "kernel: {preset: vop, loops: {i: 1000}, compute: 3}\nschedule: {tile: {i: 100}}",
      "platform.host.launch=70");
  g_auto(Plan) plan = {0};
  ck_assert(plan_init(&plan, &scenario, NULL));
  const PredictionParts parts = model_predict_parts(&plan);
  assert_close(parts.start, 70);
  assert_close(parts.fill, 200);
  ck_assert_int_eq(parts.steps, 10);
  assert_close(parts.period, 300);
  assert_close(parts.drain, 200);
  ck_assert_int_eq(parts.pace, PACE_CORE);
}
END_TEST

START_TEST(the_prediction_scales_with_the_costs) {
  for (uint32_t seed = 0; seed < 300; seed++) {
    Scenario scenario;
    random_scenario(seed, &(RandomOptions){0}, &scenario);
    double before = 0, after = 0;
    ck_assert(result_predict(&scenario, &before, NULL));
    Platform *platform = &scenario.platform;
    scenario.kernel.compute *= 4;
    platform->host.launch *= 4;
    platform->core.overhead *= 4;
    for (int d = 0; d < DIRECTIONS; d++) {
      const DmaCosts *dma = &platform->dma.costs[d];
      platform->dma.costs[d] =
          (DmaCosts){4 * dma->issue, 4 * dma->setup, 4 * dma->per_line, 4 * dma->per_byte, 4 * dma->latency};
      Curve *alpha = &platform->bus.costs[d].per_byte;
      for (int point = 0; point < alpha->count; point++) alpha->points[point].value *= 4;
    }
    ck_assert(result_predict(&scenario, &after, NULL));
    assert_close(after, 4 * before);
  }
}
END_TEST

START_TEST(a_free_network_does_not_hide_the_senders_latency) {
  // The sender waits 1,000 cycles for each of its 128 gets in turn.
  const Result result =
      evaluate_yaml("platform: {cores: 4, scratchpad: {size: 1MiB}, dma: {latency: 1000}, bus: {per_byte: 0}, "
                    "network: {per_byte: 0, synchronisation: 0}}\n"
                    "kernel: {loops: {i: 32, j: 4096}, arrays: {X: {element: 4, read: [j]}, Y: {element: 4, write: "
                    "[i]}}, compute: 0.1}\n"
                    "schedule: {grid: {i: 4}, multicast: true, tile: {i: 8, j: 32}, buffers: 8}");
  ck_assert_double_ge(result.simulation.makespan_cycles, 128 * 1000);
  assert_close(result.predicted_cycles, result.simulation.makespan_cycles);
}
END_TEST

START_TEST(channels_beyond_the_queue_change_no_prediction) {
  static const char YAML[] = "platform: {cores: 4, scratchpad: {size: 1MiB}, dma: {queue: 1}, bus: {per_byte: 2}, "
                             "network: {per_byte: 0.1, synchronisation: 1}}\n"
                             "kernel: {loops: {i: 64, j: 256}, compute: 2, arrays: {A: {element: 4, read: [i, j]}, "
                             "X: {element: 1, read: [j]}, B: {element: 8, write: [i]}}}\n"
                             "schedule: {buffers: 1, tile: {i: 4, j: 4}, grid: {i: 2, j: 2}, multicast: true}";
  assert_close(evaluate_yaml(YAML, "platform.dma.shared_channels=4").predicted_cycles,
               evaluate_yaml(YAML, "platform.dma.shared_channels=1").predicted_cycles);
}
END_TEST

START_TEST(a_wavefront_pays_for_staging_on_every_wait) {
  const Result result = evaluate_yaml(
      "platform: {cores: 4, scratchpad: {size: 1MiB}, bus: {per_byte: 0.1}, host: {staging: {setup: 5000}}}\n"
      "kernel: {loops: {i: 1..64, j: 1..64}, compute: 2, "
      "arrays: {A: {element: 8, read: [[i-1,j],[i,j-1]], write: [i,j]}}}\n"
      "schedule: {tile: {i: 16, j: 16}}");
  // Seven tiles follow each other, and each stages a get and a put.
  ck_assert_double_ge(result.simulation.makespan_cycles, 14 * 5000);
  ck_assert_double_eq_tol(result.predicted_cycles / result.simulation.makespan_cycles, 1, 0.02);
}
END_TEST

Suite *prediction_suite(void) {
  Suite *suite = suite_create("prediction");
  TCase *tests = tcase_create("prediction");
  tcase_add_test(tests, double_buffering_is_the_thesis_formula);
  tcase_add_test(tests, blocking_overlaps_nothing);
  tcase_add_test(tests, an_extra_tile_has_the_bus_to_itself);
  tcase_add_test(tests, a_ragged_put_waits_for_the_one_before);
  tcase_add_test(tests, a_short_tile_exposes_the_next_get);
  tcase_add_test(tests, round_trips_are_counted_whole);
  tcase_add_test(tests, a_burst_goes_at_the_pace_of_its_issue);
  tcase_add_test(tests, one_channel_serves_every_command_in_turn);
  tcase_add_test(tests, a_reduction_puts_once);
  tcase_add_test(tests, staggered_cores_meet_or_miss);
  tcase_add_test(tests, a_shared_channel_serves_the_cores_in_turn);
  tcase_add_test(tests, a_seldom_fetched_array_hides_no_round_trip_of_the_others);
  tcase_add_test(tests, shared_channels_move_a_split_command_side_by_side);
  tcase_add_test(tests, a_late_starter_with_a_short_tile_finds_the_bus_idle);
  tcase_add_test(tests, a_slow_host_sets_the_pace);
  tcase_add_test(tests, the_number_of_tiles_does_not_matter);
  tcase_add_test(tests, worked_examples_are_exact_or_within_a_percent);
  tcase_add_test(tests, the_parts_name_each_term);
  tcase_add_test(tests, the_prediction_scales_with_the_costs);
  tcase_add_test(tests, a_free_network_does_not_hide_the_senders_latency);
  tcase_add_test(tests, channels_beyond_the_queue_change_no_prediction);
  tcase_add_test(tests, a_wavefront_pays_for_staging_on_every_wait);
  suite_add_tcase(suite, tests);
  return suite;
}
