// Tiles that wait for tiles. Every transfer takes 100 cycles, and so does the computation of a tile.
#include "support/evaluate.h"
#include "support/program.h"

#define PLATFORM "platform: {cores: 4, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0}}\n"

static const char CHAIN[] =
    PLATFORM "kernel: {loops: {i: 1..400}, arrays: {A: {element: 4, read: [i-1..i], write: [i]}}, compute: 1}\n"
             "schedule: {tile: {i: 100}}";

static void assert_takes(Result result, double cycles) {
  assert_close(result.simulation.makespan_cycles, cycles);
  assert_close(result.predicted_cycles, cycles);
}

START_TEST(a_get_waits_for_the_put_that_it_needs) {
  const Result result = evaluate_yaml(CHAIN);
  assert_takes(result, 4 * 300);
  assert_close(result.simulation.activity_cycles[ACTIVITY_TILE_WAIT], 3 * 300);
  assert_close(result.simulation.activity_cycles[ACTIVITY_GET_WAIT], 100);
}
END_TEST

// The second core's first put is ready at 200, but the first core has the old values for its second tile only at 400.
START_TEST(a_put_waits_for_the_gets_of_the_old_values) {
  assert_takes(evaluate_yaml(CHAIN, "kernel.arrays.A.read=[i..i+1]", "schedule={cores: 2, buffers: 1}"),
               400 + 100 + 300);
  assert_takes(evaluate_yaml(CHAIN, "kernel.arrays.A.read=[i]", "schedule={cores: 2, buffers: 1}"), 2 * 300);
}
END_TEST

// Four by four tiles have seven diagonals. In chunks of rows the cores follow each other just as well.
START_TEST(a_wavefront_takes_a_step_for_each_diagonal) {
  const char *const yaml = PLATFORM "kernel: {loops: {i: 1..40, j: 1..40}, arrays: {A: {element: 4, read: [i-1..i, "
                                    "j-1..j], write: [i, j]}}, compute: 1}\n"
                                    "schedule: {tile: {i: 10, j: 10}}";
  assert_takes(evaluate_yaml(yaml, "schedule.grid.j=4"), 7 * 300);
  assert_takes(evaluate_yaml(yaml), 7 * 300);
  // The second of two cores begins with the third row, when the first has the second row's first tile.
  assert_takes(evaluate_yaml(yaml, "schedule={cores: 2, buffers: 1}"), (5 + 8) * 300);
}
END_TEST

// Tile k of time step t needs tile k - 1 of that step and tile k + 1 of the one before, so it begins at 2t + k.
START_TEST(time_steps_follow_each_other_two_tiles_apart) {
  const char *const yaml = PLATFORM
      "kernel: {loops: {t: 3, i: 1..400}, arrays: {A: {element: 4, read: [i-1..i+1], write: [i]}}, compute: 1}\n"
      "schedule: {tile: {t: 1, i: 100}}";
  const Result result = evaluate_yaml(yaml);
  assert_takes(result, (2 * 2 + 3 + 1) * 300);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 3 * 4 * 102 * 4);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 3 * 400 * 4);
  assert_takes(evaluate_yaml(yaml, "kernel.loops.t=500"), (2 * 499 + 3 + 1) * 300);
}
END_TEST

// A get that waits for the host's staging holds the only channel, and later commands must still be served.
START_TEST(staged_transfers_wait_on_one_channel) {
  const Result result =
      evaluate_yaml(CHAIN, "platform={dma: {channels: 1, max_command: 256}, host: {staging: {setup: 50}}}");
  // A tile has two commands each way, and is staged once each way.
  assert_close(result.simulation.makespan_cycles, 4 * (50 + 200 + 100 + 200 + 50));
}
END_TEST

START_TEST(the_report_and_the_timeline_show_the_wait) {
  g_autofree char *text = program_output(NULL, "echo '%s' | dmatile run /dev/stdin --gantt", CHAIN);
  assert_contains(text, "waiting for tiles  75.0%");
  assert_contains(text, "|^^^^^^^^");
}
END_TEST

// One core computes for 510 × 510 × 10 cycles, and the chunks of the case's own schedule take longer than that.
START_TEST(the_tuner_finds_the_grid_for_a_wavefront) {
  g_autofree char *csv =
      program_output(NULL, "dmatile tune " FAULT_CASES "gauss-seidel.yaml --set schedule.tile=auto --format csv");
  assert_csv_cell(csv, 0, "active_cores", "8");
  ck_assert_double_lt(csv_text_number(csv, 0, "makespan_cycles"), 510 * 510 * 10 / 4.0);
}
END_TEST

// With one buffer, 100,000 rows of four tiles have 100,003 diagonals of 300 cycles. The last row has half the
// computation.
START_TEST(a_long_wavefront_is_extrapolated_from_short_ones) {
  const Scenario scenario = scenario_from_yaml(
      PLATFORM
      "kernel: {loops: {i: 1..999995, j: 1..40}, arrays: {A: {element: 4, read: [i-1..i, j-1..j], write: [i, j]}}, "
      "compute: 1}\n"
      "schedule: {tile: {i: 10, j: 10}, grid: {j: 4}, buffers: 1}");
  Result result;
  ck_assert(result_evaluate(&scenario, &(ResultOptions){.machine.tolerance = 0.001}, &result, NULL));
  ck_assert(result.simulation.extrapolated);
  ck_assert_int_lt(result.simulation.simulated_steps, 400000 / 10);
  assert_close(result.simulation.makespan_cycles, 100003 * 300 - 50);
  assert_close(result.simulation.activity_cycles[ACTIVITY_COMPUTE], 100000 * 100 - 50);
  ck_assert(!evaluate_once(&scenario).simulation.extrapolated);
}
END_TEST

// The model samples so long a chain. A second buffer hides nothing, since each get waits for the put before it.
START_TEST(a_long_chain_on_one_core_is_predicted) {
  assert_takes(evaluate_yaml(CHAIN, "kernel.loops.i=1..500000", "kernel.compute=0.1", "schedule.cores=1"), 5000 * 210);
}
END_TEST

Suite *waiting_suite(void) {
  Suite *suite = suite_create("waiting");
  TCase *tests = tcase_create("waiting");
  tcase_add_test(tests, a_get_waits_for_the_put_that_it_needs);
  tcase_add_test(tests, a_put_waits_for_the_gets_of_the_old_values);
  tcase_add_test(tests, a_wavefront_takes_a_step_for_each_diagonal);
  tcase_add_test(tests, time_steps_follow_each_other_two_tiles_apart);
  tcase_add_test(tests, staged_transfers_wait_on_one_channel);
  tcase_add_test(tests, the_report_and_the_timeline_show_the_wait);
  tcase_add_test(tests, the_tuner_finds_the_grid_for_a_wavefront);
  tcase_add_test(tests, a_long_wavefront_is_extrapolated_from_short_ones);
  tcase_add_test(tests, a_long_chain_on_one_core_is_predicted);
  suite_add_tcase(suite, tests);
  return suite;
}
