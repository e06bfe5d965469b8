// The tuner on the shipped presets, at real sizes.
#include "support/evaluate.h"
#include "support/program.h"

static void assert_no_row_is_faster(const char *csv) {
  for (int row = 1; row < csv_text_rows(csv); row++) {
    g_autofree char *simulated = csv_text_cell(csv, row, "makespan_cycles");
    ck_assert_double_ge(csv_text_number(csv, row, *simulated ? "makespan_cycles" : "predicted_cycles"),
                        csv_text_number(csv, 0, "makespan_cycles"));
  }
}

static const double TIE = 1.001;

// Each problem, and a schedule that a person might pick. The last two are bound by computation, where many tie.
static const char *const PROBLEMS[][2] = {
    {"batched-gemm.yaml", "{b: 1, i: 128, j: 32}"},
    {"gemm-in-blocks.yaml", "{i: 16, j: 16, k: 1}"},
    {"causal-attention.yaml --set kernel.loops.i=2048", "{h: 1, i: 1024, j: 128}"},
    {"convolution.yaml", "{i: 3, j: 6, f: 32, r: 1, s: 1, c: 128}"},
    {"two-references.yaml", "{i: 32, j: 32, k: 16}"},
    {"all-pairs.yaml", "{i: 1024, j: 1024}"},
};

START_TEST(the_winner_beats_its_own_table_and_a_round_tile) {
  g_autofree char *tuned = program_output(NULL, "dmatile tune " FAULT_CASES "%s --format csv", PROBLEMS[_i][0]);
  g_autofree char *round = program_output(NULL, "dmatile run " FAULT_CASES "%s --set 'schedule.tile=%s' --format csv",
                                          PROBLEMS[_i][0], PROBLEMS[_i][1]);
  assert_no_row_is_faster(tuned);
  ck_assert_double_le(csv_text_number(tuned, 0, "makespan_cycles"),
                      csv_text_number(round, 0, "makespan_cycles") * (_i < 4 ? 1 : TIE));
}
END_TEST

START_TEST(no_point_of_the_front_is_faster_than_the_winner) {
  g_autofree char *csv =
      program_output(NULL, "dmatile tune " FAULT_CASES
                           "all-pairs.yaml --pareto --set kernel.compute=0.1 --set kernel.params.n=5000 --format csv");
  ck_assert_int_gt(csv_text_rows(csv), 6);
  assert_no_row_is_faster(csv);
  for (int row = 0; row < csv_text_rows(csv); row++) {
    g_autofree char *candidate = csv_text_cell(csv, row, "candidate");
    if (strcmp(candidate, "pareto") == 0) ck_assert_double_gt(csv_text_number(csv, row, "makespan_cycles"), 0);
  }
}
END_TEST

START_TEST(an_unknown_cost_that_hides_a_better_schedule_is_refused) {
  static const char *const COMMANDS[][2] = {
      {"tune " FAULT_CASES "unknown-line-cost.yaml", "platform.dma.per_line: this cost is unknown"},
      {"run " FAULT_CASES "unknown-line-cost.yaml --set schedule.tile=auto --set platform.preset=cell",
       "platform.dma.per_line: this cost is unknown"},
  };
  g_auto(Ran) ran = program_run(NULL, "dmatile %s", COMMANDS[_i][0]);
  assert_fails(ran, 2, COMMANDS[_i][1]);
}
END_TEST

#define ON_A_CLUSTER                                                                                                   \
  "dmatile tune " FAULT_CASES "two-references.yaml --set platform.preset=p2012 --set kernel.params.n=512 --set "       \
  "kernel.compute=0.25 --set 'schedule={buffers: 2, partial_sums: keep, grid: none}' --analytic --format csv"

START_TEST(a_strategy_that_would_gain_much_is_shown_with_its_gain) {
  g_auto(Ran) unknown = program_run(NULL, ON_A_CLUSTER);
  g_autofree char *known = program_output(NULL, ON_A_CLUSTER " --set platform.cluster.barrier=0");
  const double gain =
      csv_text_number(unknown.out, 0, "predicted_cycles") / csv_text_number(known, 0, "predicted_cycles");
  g_autofree char *note = g_strdup_printf("%.1f times as fast if platform.cluster.barrier were 0", gain);
  ck_assert_double_gt(gain, 1.5);
  assert_contains(unknown.err, note);
}
END_TEST

START_TEST(only_legal_schedules_compete) {
  // One core that blocks runs the chain of 65,535 iterations at 10, and moves each element twice at 4 × 0.22.
  g_autofree char *chain =
      program_output(NULL, "dmatile tune " FAULT_CASES "prefix-sum.yaml --set schedule.tile=auto --format csv");
  ck_assert_double_eq_tol(csv_text_number(chain, 0, "makespan_cycles"), 65535 * 11.76, 0.005 * 65535 * 11.76);
  // Sixteen such chains go to eight cores, though no row fits the scratchpad.
  g_autofree char *rows = program_output(
      NULL, "echo '{platform: {preset: cell, dma: {per_line: 50}}, kernel: {loops: {b: 16, i: 1..65535}, "
            "arrays: {A: {element: 4, read: [b, i-1..i], write: [b, i]}}, compute: 10}}' | "
            "dmatile tune /dev/stdin --format csv");
  assert_csv_cell(rows, 0, "active_cores", "8");
  // Two time steps in one tile need the whole array, which does not fit.
  g_auto(Ran) ran =
      program_run(NULL, "dmatile tune " FAULT_CASES "time-loop.yaml --set schedule.tile=auto --set schedule.tile.t=2");
  assert_fails(ran, 2, "no schedule that keeps the dependence of A along the loop");
}
END_TEST

START_TEST(the_order_is_written_as_the_loops_run) {
  g_autofree char *csv = program_output(NULL, "dmatile tune " FAULT_CASES "reduction-first.yaml --format csv");
  assert_csv_cell(csv, 0, "schedule.order", "j i k");
}
END_TEST

// Every tile that deals the work out evenly comes within a tie of the time to compute.
START_TEST(among_ties_the_winner_has_round_sizes_and_two_buffers) {
  g_autofree char *csv = program_output(
      NULL, "echo '{platform: {preset: cell, dma: {per_line: 50}}, kernel: {preset: gemm, loops: {i: 2048, j: 2048, "
            "k: 2048}, compute: 2}}' | dmatile tune /dev/stdin --format csv");
  ck_assert_double_le(csv_text_number(csv, 0, "makespan_cycles"), 2048.0 * 2048 * 2048 * 2 / 8 * 1.003);
  ck_assert_double_le(csv_text_number(csv, 0, "schedule.buffers"), 2);
  for (const char *loop = "ijk"; *loop != '\0'; loop++) {
    g_autofree char *column = g_strdup_printf("schedule.tile.%c", *loop);
    ck_assert_int_eq(2048 % (int)csv_text_number(csv, 0, column), 0);
  }
}
END_TEST

// Features combined, on a hundred cores and ragged sizes, against the grid that an expert would write.
START_TEST(a_ragged_product_on_blackhole_beats_an_expert) {
  static const char PRODUCT[] =
      "echo '{platform: {preset: blackhole}, kernel: {loops: {i: 3000, j: 2500, k: 1800}, multiple: {i: 32, j: 32, k: "
      "32}, compute: 0.0005, arrays: {A: {element: 2, read: [i, k]}, B: {element: 2, read: [k, j]}, C: {element: 2, "
      "local_element: 4, write: [i, j]}}}}' | dmatile";
  g_autofree char *tuned = program_output(NULL, "%s tune /dev/stdin --format csv", PRODUCT);
  g_autofree char *expert =
      program_output(NULL,
                     "%s run /dev/stdin --format csv --set 'schedule={grid: {i: 12, j: 10}, multicast: true, tile: "
                     "{i: 256, j: 256, k: 256}}'",
                     PRODUCT);
  assert_csv_cell(tuned, 0, "schedule.multicast", "true");
  ck_assert_double_le(csv_text_number(tuned, 0, "makespan_cycles"), csv_text_number(expert, 0, "makespan_cycles"));
  ck_assert_double_le(csv_text_number(tuned, 0, "any_schedule_bound_cycles"),
                      csv_text_number(tuned, 0, "makespan_cycles"));
}
END_TEST

Suite *real_sizes_suite(void) {
  Suite *suite = suite_create("real_sizes");
  TCase *tests = tcase_create("real_sizes");
  tcase_add_loop_test(tests, the_winner_beats_its_own_table_and_a_round_tile, 0, G_N_ELEMENTS(PROBLEMS));
  tcase_add_test(tests, no_point_of_the_front_is_faster_than_the_winner);
  tcase_add_loop_test(tests, an_unknown_cost_that_hides_a_better_schedule_is_refused, 0, 2);
  tcase_add_test(tests, a_strategy_that_would_gain_much_is_shown_with_its_gain);
  tcase_add_test(tests, only_legal_schedules_compete);
  tcase_add_test(tests, the_order_is_written_as_the_loops_run);
  tcase_add_test(tests, among_ties_the_winner_has_round_sizes_and_two_buffers);
  tcase_add_test(tests, a_ragged_product_on_blackhole_beats_an_expert);
  suite_add_tcase(suite, tests);
  return suite;
}
